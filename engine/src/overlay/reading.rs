//! The `text` component as files write it.

use glam::{Vec2, Vec3};
use serde_json::json;

use super::{Font, Spot, Text};
use crate::Diagnostic;
use crate::assets::{Json, Loader};
use crate::format::{self, Custom, Record, Schema};
use crate::scene::Blueprint;

const ANCHORS: [(&str, Spot); 10] = [
    ("center", Spot::CENTER),
    ("topLeft", Spot::TOP_LEFT),
    ("top", Spot::TOP),
    ("topRight", Spot::TOP_RIGHT),
    ("left", Spot::LEFT),
    ("right", Spot::RIGHT),
    ("bottomLeft", Spot::BOTTOM_LEFT),
    ("bottom", Spot::BOTTOM),
    ("bottomRight", Spot::BOTTOM_RIGHT),
    ("world", Spot::world(Vec3::ZERO)),
];

/// Words, on the screen or in the world.
#[derive(Record)]
#[record(lenient, short = "content")]
pub(super) struct TextFormat<'a> {
    #[field(flatten)]
    text: Text,
    /// Where on the screen it hangs, or `world` for the entity's place.
    #[field(ANCHORS, default = Spot::CENTER)]
    anchor: Spot,
    /// Right and down from the anchor.
    #[field(OFFSET, default)]
    offset: Vec2,
    /// A `.ttf`, `.otf` or `.ttc` file.
    #[field(Schema(|_| json!({ "type": "string", "x-asset": "font" })))]
    font: Option<Json<'a>>,
    /// An installed font, used if there is no `font`.
    family: Option<&'a str>,
}

const OFFSET: Custom<Vec2> = Custom {
    read: |json| {
        let is_pair = |list: &Vec<f32>| list.len() == 2;
        json.read_if("two numbers, right and down", is_pair).map(|it| Vec2::from_slice(&it))
    },
    schema: |_| format::vector(2),
    write: |offset| offset.to_array().into_iter().map(format::number).collect(),
};

pub(super) fn read_text(json: Json<'_>, loader: &mut Loader<'_>) -> Result<Blueprint, Diagnostic> {
    let TextFormat { text, anchor, offset, font, family } = json.read()?;
    let file = font.and_then(|reference| loader.refer(reference));
    let font = file.as_ref().map(Font::file).or(family.map(Font::family));
    Ok(Blueprint::of(Text { spot: Spot { offset, ..anchor }, font, ..text }))
}
