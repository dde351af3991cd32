//! The plugin in a Bevy app with no window.

mod actors;
mod camera;
mod files;
mod fixtures;
mod lifetimes;
mod markers;
mod parity;
mod properties;
mod saves;
mod time;
