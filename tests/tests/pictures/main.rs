//! Tests that draw, and look at the pixels. They need a GPU, for which lavapipe will do.

mod particles;
mod support;
mod text;
