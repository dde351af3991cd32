//! What tools need to know of a kind of track, as its schema says it.

use std::sync::LazyLock;

use cueline_engine::World;
use cueline_engine::format::Definitions;
use cueline_engine::properties::Color;
use serde_json::Value;

use crate::compile::TrackKinds;

/// How an editor shows a kind of track, and starts its items.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct TrackStyle {
    /// Its `type`.
    pub kind: String,
    /// The field that lists its items: its first list of objects.
    pub list: Option<String>,
    /// Its `x-color`.
    pub color: Option<Color>,
    /// Its `x-first`: a new item, at time 0.
    pub first_item: Option<Value>,
}

/// The style of each kind that `world` has.
#[doc(hidden)]
pub fn track_styles(world: &World) -> Vec<TrackStyle> {
    world.resource().map_or_else(|| built_in_styles().to_vec(), styles)
}

/// The style of one kind, whose name may be in any case.
#[doc(hidden)]
pub fn track_style(world: &World, kind: &str) -> Option<TrackStyle> {
    let Some(kinds) = world.resource::<TrackKinds>() else {
        return built_in_styles().iter().find(|it| it.kind.eq_ignore_ascii_case(kind)).cloned();
    };
    kinds.names().find(|it| it.eq_ignore_ascii_case(kind)).map(|it| style(kinds, it))
}

pub(crate) fn built_in_styles() -> &'static [TrackStyle] {
    static STYLES: LazyLock<Vec<TrackStyle>> =
        LazyLock::new(|| styles(crate::tracks::kinds(&mut World::new())));
    &STYLES
}

fn styles(kinds: &TrackKinds) -> Vec<TrackStyle> {
    kinds.names().map(|kind| style(kinds, kind)).collect()
}

fn style(kinds: &TrackKinds, kind: &str) -> TrackStyle {
    let schema = kinds.describe(kind, &mut Definitions::new());
    let holds_objects = |field: &Value| {
        field["type"] == "array" && field["items"].get("type").is_none_or(|it| it == "object")
    };
    let mut fields = schema["properties"].as_object().into_iter().flatten();
    TrackStyle {
        kind: kind.to_owned(),
        list: fields.find(|(_, field)| holds_objects(field)).map(|(key, _)| key.clone()),
        color: schema["x-color"].as_str().and_then(Color::parse),
        first_item: schema.get("x-first").filter(|it| it.is_object()).cloned(),
    }
}
