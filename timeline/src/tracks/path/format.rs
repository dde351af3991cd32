//! How files and builders write `path` tracks.

use std::sync::Arc;

use cueline_engine::assets::Fields;
use cueline_engine::format::{self, Codec, Custom, Items, LENGTH, POSITIVE, Record};
use cueline_engine::{Diagnostic, Time};
use serde::Serialize;

use crate::object::Object;
use crate::tracks::goal::{SPOT, Spot};

/// Takes its target along a curve, and leaves it there.
#[derive(Record)]
#[record(builder = PathTrack, track = super::KIND)]
#[record(schema = { "x-color": "#7fb35a", "x-first": { "start": 0, "end": 2, "points": [[0, 0, 2]] } })]
pub(super) struct PathTrackFormat<'a> {
    /// Each sets out from where the target then is.
    #[add(clip: PathClip)]
    pub clips: Items<'a, PathClipFormat>,
}

/// One way from where the target is.
#[derive(Record)]
#[record(builder = PathClip, check = PathClipFormat::check)]
pub(super) struct PathClipFormat {
    /// Identifies it to tools.
    _id: Option<String>,
    /// When it sets out.
    pub start: Time,
    /// When it has arrived and turned. Without it, as soon as its speed allows.
    #[set(f64)]
    pub end: Option<Time>,
    /// What it goes through, read at its start. With none, it turns on the spot.
    #[field(POINTS, default)]
    pub points: Vec<Spot>,
    /// The looping clip that it walks with.
    #[field(format::CLIP)]
    #[set(&str)]
    pub gait: Option<Arc<str>>,
    /// What it turns to at the end.
    #[field(SPOT)]
    #[set(impl Serialize)]
    pub face: Option<Spot>,
    /// Metres a second, if it has no `end`. Without it, the gait's, or 1.
    #[field(POSITIVE)]
    #[set(f64)]
    pub speed: Option<f32>,
    /// Metres short of its last point that it stops. Without it, 0, or within reach of a character.
    #[field(format::AMOUNT)]
    #[set(f64)]
    pub stop: Option<f32>,
    /// Whether it faces the way that it goes.
    #[field(default = true)]
    #[set(without_turning = false)]
    pub turn: bool,
    /// Seconds to get up to speed. Without it, one step of the gait.
    #[field(LENGTH)]
    #[set(f64)]
    pub ease_in: Option<Time>,
    /// Seconds to slow down. Without it, one step of the gait.
    #[field(LENGTH)]
    #[set(f64)]
    pub ease_out: Option<Time>,
    /// Its share over what is underneath.
    #[field(format::SHARE, default = 1.0)]
    #[set(f64)]
    pub weight: f32,
}

const POINTS: Custom<Vec<Spot>> = Custom {
    read: |json| json.list()?.map(|point| SPOT.read(point)).collect(),
    schema: |all| format::list_of(SPOT.schema(all)),
    write: |_| None,
};

impl PathClipFormat {
    fn check(&self, fields: &mut Fields<'_>) -> Result<(), Diagnostic> {
        if self.end.is_some_and(|end| end < self.start) {
            return Err(fields.at("end").fault("the clip ends before it starts"));
        }
        Ok(())
    }
}

impl PathTrack {
    /// An empty track on `target`.
    pub fn new(target: &str) -> Self {
        Self::default().target(target)
    }
}

impl PathClip {
    /// Sets out at `start`.
    pub fn new(start: f64) -> Self {
        Self(Object::at("start", start))
    }

    /// Adds a point or a target to go through.
    pub fn through(self, point: impl Serialize) -> Self {
        Self(self.0.push("points", serde_json::to_value(point).map_err(|why| why.to_string())))
    }
}
