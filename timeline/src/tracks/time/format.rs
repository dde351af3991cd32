//! How files and builders write `time` tracks.

use std::ops::Range;

use cueline_engine::Time;
use cueline_engine::format::{self, Items, LENGTH, Record};

use crate::compile::MAX_RATE;
use crate::compile::format::Stretch;
use crate::object::Object;

/// Slow motion and fast motion.
#[derive(Record)]
#[record(builder = TimeTrack, track = super::KIND)]
#[record(schema = { "x-color": "#8fa3b8", "x-first": { "start": 0, "end": 1, "rate": 0.25 } })]
pub(super) struct TimeTrackFormat<'a> {
    /// Where the playhead runs at another rate. The rates of those that overlap multiply.
    #[add(clip: TimeClip)]
    pub clips: Items<'a, TimeClipFormat>,
}

/// A change of pace.
#[derive(Record)]
#[record(builder = TimeClip)]
pub(super) struct TimeClipFormat {
    #[field(flatten)]
    pub during: Stretch,
    /// How fast the playhead runs, against its speed.
    #[field(1.0 / MAX_RATE..=MAX_RATE)]
    pub rate: f64,
    /// Seconds of the timeline in which it comes to that rate.
    #[field(LENGTH, default)]
    #[set(f64)]
    pub ease_in: Time,
    /// Seconds of the timeline in which it returns.
    #[field(LENGTH, default)]
    #[set(f64)]
    pub ease_out: Time,
    /// Slows the rest of the game's world too.
    #[field(default)]
    #[set(with_world = true)]
    pub world: bool,
}

impl TimeTrack {
    /// An empty track.
    pub fn new() -> Self {
        Self::default()
    }
}

impl TimeClip {
    /// Runs the playhead at `rate` within `range`.
    pub fn new(range: Range<f64>, rate: f64) -> Self {
        Self(Object::during(range).set("rate", rate))
    }
}
