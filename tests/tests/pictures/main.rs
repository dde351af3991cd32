//! Tests that draw, and look at the pixels. They need a GPU, for which lavapipe will do.
#![cfg(test)]

mod close_ups;
mod extensions;
mod languages;
mod lighting;
mod models;
mod old_sets;
mod particles;
mod ribbon;
mod shade;
mod sprites;
mod storyboards;
mod subtitles;
mod support;
mod surfaces;
mod text;
mod transitions;
mod views;
