//! How files and builders write `property` tracks.

use std::ops::Range;

use cueline_engine::Time;
use cueline_engine::animation::Ease;
use cueline_engine::assets::Json;
use cueline_engine::format::{self, Items, LENGTH, Record};
use cueline_engine::properties::VALUE;
use serde::Serialize;

use crate::compile::format::{ADDITIVE, Instant, PROPERTY};
use crate::object::Object;

/// Animates one property of the target.
#[derive(Record)]
#[record(builder = PropertyTrack, track = super::KIND)]
#[record(schema = { "x-color": "#6ec482", "x-first": { "t": 0, "value": 0 } })]
pub(super) struct PropertyTrackFormat<'a> {
    /// What it animates, such as `transform.position.y` or `values.<name>`.
    #[field(PROPERTY)]
    pub property: Json<'a>,
    /// `additive` adds to what is underneath.
    #[field(ADDITIVE, key = "blend", default)]
    #[set(additive = "additive")]
    pub additive: bool,
    /// Of tracks on one property, the higher goes on top.
    #[field(default)]
    #[set(i32)]
    pub priority: i32,
    /// When it begins to count.
    #[field(default)]
    pub start: Time,
    /// When it ceases to count. Without it, the timeline's end.
    pub end: Option<Time>,
    /// Seconds of blending from what is underneath.
    #[field(LENGTH, default)]
    #[set(f64)]
    pub ease_in: Time,
    /// Seconds of blending back to what is underneath.
    #[field(LENGTH, default)]
    #[set(f64)]
    pub ease_out: Time,
    /// In whose space the keys of `transform.position` or `transform.rotation` lie.
    #[field(format::TARGET)]
    #[set(&str)]
    pub origin: Option<Json<'a>>,
    /// Its values over time.
    pub keys: Items<'a, KeyFormat<'a>>,
}

/// A property's value at one time.
#[derive(Record)]
pub(super) struct KeyFormat<'a> {
    #[field(flatten)]
    pub at: Instant,
    /// Its value, of the property's kind.
    #[field(VALUE)]
    pub value: Json<'a>,
    /// The way from this key to the next.
    #[field(default)]
    pub ease: Ease,
}

impl PropertyTrack {
    /// A track with no keys for `property` of `target`; `""` is the director.
    pub fn new(target: &str, property: &str) -> Self {
        Self::default().field("property", property).target(target)
    }

    /// Adds a key that is left linearly. A value is a number, a vector, a flag or a word.
    pub fn key(self, time: f64, value: impl Serialize) -> Self {
        Self(self.0.push("keys", key(time, value)))
    }

    /// Adds a key that is left with `ease`.
    pub fn eased_key(self, time: f64, value: impl Serialize, ease: Ease) -> Self {
        Self(self.0.push("keys", key(time, value).set("ease", ease)))
    }

    /// Makes it count only within `range`.
    pub fn during(self, range: Range<f64>) -> Self {
        Self(self.0.set("start", range.start).set("end", range.end))
    }
}

fn key(time: f64, value: impl Serialize) -> Object {
    Object::at("t", time).with("value", value)
}
