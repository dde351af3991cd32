//! Tests that draw, and look at the pixels. They need a GPU, for which lavapipe will do.
#![cfg(test)]

mod lighting;
mod models;
mod particles;
mod ribbon;
mod sprites;
mod subtitles;
mod support;
mod surfaces;
mod text;
mod transitions;
mod views;
