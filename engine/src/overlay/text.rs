//! The text component and its style.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Font, HEIGHT, Spot};
use crate::format::{self, Record};
use crate::properties::Color;

/// Words and how to show them: a component, or a mark on the [`Overlay`](super::Overlay).
///
/// It faces the viewer and is drawn over the scene, even when it is placed in the world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Record)]
#[record(default = Text::new(""), lenient)]
#[non_exhaustive]
pub struct Text {
    /// The words, in any script. A line feed starts a paragraph; nothing else is markup.
    pub content: Arc<str>,
    /// Where it is. The middle of the picture by default.
    #[field(skip)]
    pub spot: Spot,
    /// The height of the font's em, in overlay units, of which the picture is 720 high.
    #[field(0.0..=HEIGHT as f64)]
    pub size: f32,
    /// The colour of the letters.
    pub color: Color,
    /// Fades the letters, the edge and the panel.
    #[field(format::SHARE)]
    pub opacity: f32,
    /// The width at which lines wrap, in overlay units. They always wrap to fit the picture.
    #[field(format::POSITIVE)]
    pub width: Option<f32>,
    /// How the lines lie within the widest of them. `start` follows each paragraph's direction.
    #[field(ALIGNS)]
    pub align: Align,
    /// What sets the letters off from what is behind them.
    #[field(EDGES)]
    pub edge: Edge,
    /// The colour of the outline or shadow.
    pub edge_color: Color,
    /// The colour of a rounded panel that fits behind it.
    pub panel: Option<Color>,
    /// By default, the first of [`World::set_fonts`](crate::World::set_fonts), or else the built-in one.
    #[field(skip)]
    pub font: Option<Font>,
    /// The language that it is in, such as `ja`. This picks the forms of Han characters, and the
    /// direction of a paragraph that mixes scripts.
    #[field(skip)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<Arc<str>>,
    /// For text in the world: how many metres from the camera it has its `size`, growing as it
    /// comes nearer. By default it has that size at any distance.
    #[field(format::POSITIVE)]
    pub distance: Option<f32>,
}

const ALIGNS: [(&str, Align); 4] = [
    ("center", Align::Center),
    ("start", Align::Start),
    ("left", Align::Left),
    ("right", Align::Right),
];
const EDGES: [(&str, Edge); 3] =
    [("outline", Edge::Outline), ("shadow", Edge::Shadow), ("none", Edge::None)];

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
            language: None,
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
