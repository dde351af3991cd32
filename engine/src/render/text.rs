//! Turns words into glyphs: choosing fonts, shaping and wrapping, and an atlas of their pictures.

mod atlas;
mod fonts;
mod language;
mod layout;

pub(super) use atlas::{Atlas, Sprite};
pub(super) use fonts::FontLibrary;
pub(super) use layout::{Layout, Layouts};
