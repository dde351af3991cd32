//! How files and builders write `animation` tracks.

use std::sync::Arc;

use cueline_engine::animation::Ease;
use cueline_engine::assets::{Fields, Json};
use cueline_engine::format::{self, Items, LENGTH, Record, Schema};
use cueline_engine::{Diagnostic, Time};

use crate::compile::format::ADDITIVE;
use crate::object::Object;

/// Plays clips on the target's animator.
#[derive(Record)]
#[record(builder = AnimationTrack, track = super::KIND)]
#[record(schema = { "x-color": "#568cde", "x-first": { "start": 0, "duration": 2, "clip": "" } })]
pub(super) struct AnimationTrackFormat<'a> {
    /// Between clips it keeps the last pose, or shows what is underneath.
    #[field([("hold", false), ("rest", true)], key = "gap", default)]
    #[set(resting_in_gaps = "rest")]
    pub rests_in_gaps: bool,
    /// Its share over earlier tracks on the same target.
    #[field(format::SHARE, default = 1.0)]
    #[set(f64)]
    pub weight: f64,
    /// The joints or entities that it moves, each with all below it. Without it, everything.
    #[field(Schema(format::schema_of::<Vec<String>>), default)]
    #[add(&str)]
    pub mask: Vec<Json<'a>>,
    /// `additive` adds each clip's change since its first frame.
    #[field(ADDITIVE, key = "blend", default)]
    #[set(additive = "additive")]
    pub additive: bool,
    /// Where root motion sets out from.
    #[field(format::TARGET)]
    #[set(&str)]
    pub origin: Option<Json<'a>>,
    /// Its clips. Those that overlap crossfade.
    #[add(clip: AnimationClip)]
    pub clips: Items<'a, AnimationClipFormat>,
}

/// One playing of an animator's clip.
#[derive(Record)]
#[record(builder = AnimationClip, check = AnimationClipFormat::check)]
pub(super) struct AnimationClipFormat {
    /// Identifies it to tools.
    _id: Option<String>,
    /// When it begins.
    pub start: Time,
    /// A clip of the animator, by name or as `#0` for the model's first.
    #[field(format::CLIP)]
    pub clip: Arc<str>,
    /// Seconds that it covers. Without it, it has no end.
    #[field(LENGTH)]
    #[set(f64)]
    pub duration: Option<Time>,
    /// Seconds into the clip at which it starts.
    #[field(LENGTH, default)]
    #[set(f64)]
    pub clip_in: Time,
    /// Seconds into the clip at which it holds or wraps. Without it, the clip's end.
    #[field(LENGTH)]
    #[set(f64)]
    pub clip_out: Option<Time>,
    /// Clip seconds for each timeline second.
    #[field(format::SPEED, default = 1.0)]
    #[set(f64)]
    pub speed: f64,
    /// Wraps in place of holding the last frame. Without it, the animator's entry decides.
    #[set(looping = true)]
    pub r#loop: Option<bool>,
    /// Seconds to fade in. Without it, the animator's `fadeDuration`.
    #[field(LENGTH)]
    #[set(f64)]
    pub ease_in: Option<Time>,
    /// Seconds to fade out.
    #[field(LENGTH, default)]
    #[set(f64)]
    pub ease_out: Time,
    /// The shape of its fades.
    #[field(default)]
    #[set(Ease)]
    pub ease: Ease,
    /// Lets the clip carry the entity along.
    #[field(default)]
    #[set(root_motion = true)]
    pub root_motion: bool,
    /// Has no effect: every clip can be scrubbed.
    _scrub: Option<bool>,
}

impl AnimationClipFormat {
    fn check(&self, fields: &mut Fields<'_>) -> Result<(), Diagnostic> {
        if self.clip_out.is_some_and(|out| out < self.clip_in) {
            return Err(fields.at("clipOut").fault("`clipOut` comes before `clipIn`"));
        }
        Ok(())
    }
}

impl AnimationTrack {
    /// An empty track on `target`; `""` is the director.
    pub fn new(target: &str) -> Self {
        Self::default().target(target)
    }
}

impl AnimationClip {
    /// Plays the target's clip of that name from `start` on.
    pub fn new(start: f64, clip: &str) -> Self {
        Self(Object::at("start", start).with("clip", clip))
    }
}
