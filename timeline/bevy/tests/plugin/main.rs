//! The plugin in a Bevy app with no window.
#![cfg(test)]

mod actors;
mod camera;
mod files;
mod fixtures;
mod lifetimes;
mod markers;
mod parity;
mod properties;
#[cfg(feature = "render")]
mod render;
mod saves;
mod time;
#[cfg(feature = "ui")]
mod ui;
