//! The `text` component as files write it.

use glam::{Vec2, Vec3};

use super::{Align, Edge, Font, HEIGHT, Spot, Text};
use crate::Diagnostic;
use crate::assets::ranges::within;
use crate::assets::{Json, Loader};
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
const ALIGNS: [(&str, Align); 4] = [
    ("center", Align::Center),
    ("start", Align::Start),
    ("left", Align::Left),
    ("right", Align::Right),
];
const EDGES: [(&str, Edge); 3] =
    [("outline", Edge::Outline), ("shadow", Edge::Shadow), ("none", Edge::None)];

pub(super) fn read_text(json: Json<'_>, loader: &mut Loader<'_>) -> Result<Blueprint, Diagnostic> {
    if let Some(content) = json.as_str() {
        return Ok(Blueprint::of(Text::new(content)));
    }
    let text = json.object(|fields| {
        let usual = Text::new("");
        let spot = fields.lenient_with("anchor", |json| json.word(&ANCHORS)).unwrap_or(usual.spot);
        let offset = fields.lenient_with("offset", offset).unwrap_or_default();
        let file = fields.json("font").and_then(|reference| loader.refer(reference));
        let family = fields.lenient("family").map(Font::family);
        let size = number(|size| (0.0..=HEIGHT).contains(&size), "a size from 0 to 720");
        let positive = number(|length| length > 0.0, "a number above 0");
        Ok(Text {
            content: fields.lenient("content").unwrap_or(usual.content),
            spot: Spot { offset, ..spot },
            size: fields.lenient_with("size", size).unwrap_or(usual.size),
            color: fields.lenient("color").unwrap_or(usual.color),
            opacity: fields.lenient_with("opacity", within(0.0..=1.0)).unwrap_or(usual.opacity),
            width: fields.lenient_with("width", &positive),
            align: fields.lenient_with("align", |json| json.word(&ALIGNS)).unwrap_or_default(),
            edge: fields.lenient_with("edge", |json| json.word(&EDGES)).unwrap_or_default(),
            edge_color: fields.lenient("edgeColor").unwrap_or(usual.edge_color),
            panel: fields.lenient("panel"),
            font: file.as_ref().map(Font::file).or(family),
            distance: fields.lenient_with("distance", &positive),
        })
    })?;
    Ok(Blueprint::of(text))
}

fn number(
    is_sound: fn(f32) -> bool,
    wanted: &'static str,
) -> impl Fn(Json<'_>) -> Result<f32, Diagnostic> {
    move |json| Some(json.read()?).filter(|&it| is_sound(it)).ok_or_else(|| json.expected(wanted))
}

fn offset(json: Json<'_>) -> Result<Vec2, Diagnostic> {
    match json.read::<Vec<f32>>()?[..] {
        [right, down] => Ok(Vec2::new(right, down)),
        _ => Err(json.expected("two numbers, right and down")),
    }
}
