//! The text component and its style.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Font, Spot};
use crate::properties::Color;

/// Words and how to show them: a component, or a mark on the [`Overlay`](super::Overlay).
///
/// It faces the viewer and is drawn over the scene, even when it is placed in the world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Text {
    /// The words, in any script. A line feed starts a paragraph; nothing else is markup.
    pub content: Arc<str>,
    /// Where it is. The middle of the picture by default.
    pub spot: Spot,
    /// The height of the font's em, in overlay units. 28 by default.
    pub size: f32,
    /// White by default.
    pub color: Color,
    /// From 0 to 1, the default. It fades the edge and the panel too.
    pub opacity: f32,
    /// The width at which lines wrap, in overlay units. They always wrap to fit the picture.
    pub width: Option<f32>,
    /// How the lines lie within the widest of them.
    pub align: Align,
    /// What sets the letters off from what is behind them.
    pub edge: Edge,
    /// Black by default.
    pub edge_color: Color,
    /// The colour of a rounded panel that fits behind it. None by default.
    pub panel: Option<Color>,
    /// By default, the first of [`World::set_fonts`](crate::World::set_fonts), or else the built-in one.
    pub font: Option<Font>,
    /// For text in the world: how many metres from the camera it has its `size`, growing as it
    /// comes nearer. By default it has that size at any distance.
    pub distance: Option<f32>,
}

/// How the lines of a [`Text`] lie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Align {
    /// Centred.
    #[default]
    Center,
    /// On the side where each paragraph's script starts: the right, for Arabic and Hebrew.
    Start,
    /// On the left.
    Left,
    /// On the right.
    Right,
}

/// What keeps a [`Text`] legible on any background.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Edge {
    /// A line all round.
    #[default]
    Outline,
    /// A copy, a little down and to the right.
    Shadow,
    /// Nothing.
    None,
}

impl Text {
    /// `content`, with every other field at its default.
    pub fn new(content: impl Into<Arc<str>>) -> Self {
        Self {
            content: content.into(),
            spot: Spot::CENTER,
            size: 28.0,
            color: Color::WHITE,
            opacity: 1.0,
            width: None,
            align: Align::default(),
            edge: Edge::default(),
            edge_color: Color::BLACK,
            panel: None,
            font: None,
            distance: None,
        }
    }
}

macro_rules! setters {
    ($($name:ident($field:ident: $type:ty);)*) => {
        impl Text {$(
            #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
            #[must_use]
            pub fn $name(self, $field: $type) -> Self {
                Self { $field: $field.into(), ..self }
            }
        )*}
    };
}

setters! {
    at(spot: Spot);
    with_size(size: f32);
    with_color(color: Color);
    with_opacity(opacity: f32);
    with_width(width: f32);
    with_align(align: Align);
    with_edge(edge: Edge);
    with_edge_color(edge_color: Color);
    with_panel(panel: Color);
    with_font(font: Font);
    with_distance(distance: f32);
}
