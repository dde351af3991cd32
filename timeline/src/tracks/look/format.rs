//! How files and builders write `look` tracks.

use std::ops::Range;
use std::sync::Arc;

use cueline_engine::format::{self, Items, Record};
use cueline_engine::glam::Vec3;
use serde::Serialize;

use crate::object::Object;
use crate::tracks::fade::{Fade, fade_builder};
use crate::tracks::goal::{SPOT, Spot};

/// Turns its target's face, or the whole of a target that has none.
#[derive(Record)]
#[record(builder = LookTrack, track = super::KIND)]
#[record(schema = { "x-color": "#58b7a8", "x-first": { "start": 0, "end": 2, "at": [0, 1.5, 3], "easeIn": 0.4, "easeOut": 0.4 } })]
pub(super) struct LookTrackFormat<'a> {
    /// The joint that looks, if not the head.
    #[set(&str)]
    pub joint: Option<Arc<str>>,
    /// How far it turns to the side, in degrees.
    #[field(1.0..=150.0, default = 70.0)]
    #[set(f64)]
    pub limit: f32,
    /// What it looks at. Those that overlap crossfade.
    #[add(clip: LookClip)]
    pub clips: Items<'a, LookClipFormat>,
}

/// One look.
#[derive(Record)]
#[record(builder = LookClip)]
pub(super) struct LookClipFormat {
    /// Identifies it to tools.
    _id: Option<String>,
    #[field(flatten)]
    pub fade: Fade,
    /// What it looks at. A character means its eyes.
    #[field(SPOT)]
    pub at: Spot,
    /// What is added to that, in the director's space.
    #[field(default)]
    #[set(Vec3)]
    pub offset: Vec3,
}

impl LookTrack {
    /// An empty track on `target`.
    pub fn new(target: &str) -> Self {
        Self::default().target(target)
    }
}

impl LookClip {
    /// Looks at a target or a point.
    pub fn new(range: Range<f64>, at: impl Serialize) -> Self {
        Self(Object::during(range).with("at", at))
    }
}
fade_builder!(LookClip);
