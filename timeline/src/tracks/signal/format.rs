//! How files and builders write `signal` tracks.

use cueline_engine::assets::Json;
use cueline_engine::format::{self, Items, Record};

use crate::compile::Direction;
use crate::compile::format::Instant;
use crate::object::Object;

/// Calls actions.
#[derive(Record)]
#[record(builder = SignalTrack, track = super::KIND)]
#[record(schema = { "x-color": "#d6ce68", "x-first": { "t": 0, "action": "signal" } })]
pub(super) struct SignalTrackFormat<'a> {
    /// Its calls.
    #[add(marker: Marker)]
    pub markers: Items<'a, MarkerFormat<'a>>,
}

/// One call of an action.
#[derive(Record)]
#[record(builder = Marker)]
pub(super) struct MarkerFormat<'a> {
    #[field(flatten)]
    pub at: Instant,
    /// The action to call.
    #[field(format::ACTION)]
    pub action: &'a str,
    /// What the action is given.
    #[set(impl serde::Serialize)]
    pub params: Option<Json<'a>>,
    /// Fires once in a run, and not on every lap.
    #[field(default)]
    #[set(once = true)]
    pub once: bool,
    /// Whether a skip delivers it. Without it, as the action was registered.
    #[set(bool)]
    pub lasting: Option<bool>,
    /// Which way the playhead must be moving.
    #[field(DIRECTIONS, default = Direction::Forward)]
    #[set(in_reverse = "reverse")]
    #[set(both_ways = "both")]
    pub direction: Direction,
}

const DIRECTIONS: [(&str, Direction); 3] =
    [("forward", Direction::Forward), ("reverse", Direction::Reverse), ("both", Direction::Both)];

impl SignalTrack {
    /// An empty track.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Marker {
    /// Calls `action` at `time`.
    pub fn new(time: f64, action: &str) -> Self {
        Self(Object::at("t", time).with("action", action))
    }
}
