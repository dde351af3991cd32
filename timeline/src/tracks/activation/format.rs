//! How files and builders write `activation` tracks.

use std::ops::Range;

use cueline_engine::format::{self, Items, Record};

use crate::compile::format::Stretch;
use crate::object::Object;

/// Switches the target on during its spans.
#[derive(Record)]
#[record(builder = ActivationTrack, track = super::KIND)]
#[record(schema = { "x-color": "#8cb054", "x-first": { "start": 0, "end": 2 } })]
pub(super) struct ActivationTrackFormat<'a> {
    /// Between spans the target is off, or as it was before the run.
    #[field([("inactive", true), ("authored", false)], key = "outside", default = true)]
    #[set(authored_outside = "authored")]
    pub is_off_outside: bool,
    /// When the target is on.
    pub spans: Items<'a, SpanFormat>,
}

/// A time during which the target is on.
#[derive(Record)]
pub(super) struct SpanFormat {
    #[field(flatten)]
    pub during: Stretch,
}

impl ActivationTrack {
    /// An empty track on `target`; `""` is the director.
    pub fn new(target: &str) -> Self {
        Self::default().target(target)
    }

    /// Adds a span.
    pub fn span(self, range: Range<f64>) -> Self {
        Self(self.0.push("spans", Object::during(range)))
    }
}
