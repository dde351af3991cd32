//! How files and builders write `attach` tracks.

use std::sync::Arc;

use cueline_engine::Time;
use cueline_engine::format::{self, Items, LENGTH, Record, Schema};
use cueline_engine::glam::{Quat, Vec3};
use serde_json::json;

use crate::object::Object;

const HOLDER: Schema = Schema(|_| json!({ "type": ["string", "null"], "x-names": "target" }));

/// Has its target follow another entity or a joint, and hands it on.
#[derive(Record)]
#[record(builder = AttachTrack, track = super::KIND)]
#[record(schema = { "x-color": "#b58ad6", "x-first": { "t": 0 } })]
pub(super) struct AttachTrackFormat<'a> {
    /// Each holds until the next.
    #[add(key: AttachKey)]
    pub keys: Items<'a, AttachKeyFormat>,
}

/// A change of what holds the target.
#[derive(Record)]
#[record(builder = AttachKey)]
pub(super) struct AttachKeyFormat {
    /// Identifies it to tools.
    _id: Option<String>,
    /// Its time.
    pub t: Time,
    /// What it follows from then on. With none, it is let go where it is.
    #[field(HOLDER)]
    pub to: Option<Arc<str>>,
    /// Seconds that it takes to get there.
    #[field(LENGTH, default)]
    #[set(f64)]
    pub blend: Time,
    /// Where it is from there, in metres. On a hand, +Z is along the fingers and −Y out of the palm.
    #[field(default)]
    #[set(Vec3)]
    pub offset: Vec3,
    /// How it is turned from there.
    #[field(default)]
    #[set(Vec3)]
    pub rotation: Quat,
    /// Keeps it as it lies at this time, in place of `offset` and `rotation`.
    #[field(default)]
    #[set(keeping_offset = true)]
    pub keep_offset: bool,
}

impl AttachTrack {
    /// An empty track on `target`.
    pub fn new(target: &str) -> Self {
        Self::default().target(target)
    }
}

impl AttachKey {
    /// Attaches it to a target such as `Hero/rightHand`.
    pub fn new(time: f64, to: &str) -> Self {
        Self(Object::at("t", time).with("to", to))
    }

    /// Lets it go.
    pub fn release(time: f64) -> Self {
        Self(Object::at("t", time))
    }
}
