//! How files and builders write `reach` tracks.

use std::ops::Range;
use std::sync::Arc;

use cueline_engine::format::{self, Items, Record, Schema};
use cueline_engine::glam::Vec3;
use serde::Serialize;
use serde_json::json;

use crate::object::Object;
use crate::tracks::fade::{Fade, fade_builder};
use crate::tracks::goal::{SPOT, Spot};

pub(super) const LIMBS: [&str; 4] = ["leftHand", "rightHand", "leftFoot", "rightFoot"];

/// Brings a hand or a foot of its target to a place.
#[derive(Record)]
#[record(builder = ReachTrack, track = super::KIND)]
#[record(schema = { "x-color": "#d98f5c", "x-first": { "start": 0, "end": 2, "to": [0, 1.2, 0.4], "easeIn": 0.4, "easeOut": 0.4 } })]
pub(super) struct ReachTrackFormat<'a> {
    /// The role or the name of the joint at the limb's end.
    #[field(Schema(|_| json!({ "type": "string", "examples": LIMBS })), default = Arc::from("rightHand"))]
    pub limb: Arc<str>,
    /// Where it reaches. Those that overlap crossfade.
    #[add(clip: ReachClip)]
    pub clips: Items<'a, ReachClipFormat>,
}

/// One reach.
#[derive(Record)]
#[record(builder = ReachClip)]
pub(super) struct ReachClipFormat {
    /// Identifies it to tools.
    _id: Option<String>,
    #[field(flatten)]
    pub fade: Fade,
    /// Where the wrist or the ankle goes.
    #[field(SPOT)]
    pub to: Spot,
    /// What is added to that, in the director's space.
    #[field(default)]
    #[set(Vec3)]
    pub offset: Vec3,
    /// Where the elbow or the knee points. Without it, the natural way.
    #[field(SPOT)]
    #[set(impl Serialize)]
    pub hint: Option<Spot>,
    /// Also turns it as the target is turned, with the fingers or the toes along +Z.
    #[field(default)]
    #[set(with_rotation = true)]
    pub rotation: bool,
}

impl ReachTrack {
    /// An empty track for a limb of `target`, such as `rightHand`.
    pub fn new(target: &str, limb: &str) -> Self {
        Self::default().target(target).field("limb", limb)
    }
}

impl ReachClip {
    /// Reaches to a target, a point, or half way between two targets.
    pub fn new(range: Range<f64>, to: impl Serialize) -> Self {
        Self(Object::during(range).with("to", to))
    }
}
fade_builder!(ReachClip);
