//! `activation` tracks: switching an entity on and off.

use std::ops::Range;
use std::sync::Arc;

use cueline_engine::assets::{Fields, Loader};
use cueline_engine::properties::Value;
use cueline_engine::{Diagnostic, Time};

use super::BuiltIn;
use super::{Driver, Drives, Schedule, Track, read_range};
use crate::compile::Item;

pub(super) const KIND: BuiltIn = BuiltIn::new::<ActivationTrack>("activation");

const OUTSIDE: usize = 0;
const INSIDE: usize = 1;

/// Owns its target's active flag: on inside any span, and off or as authored outside.
pub(super) struct ActivationTrack {
    flags: [Arc<dyn Driver>; 2],
    spans: Vec<Range<Time>>,
}

impl Track for ActivationTrack {
    fn read(
        track: &mut Fields<'_>,
        schedule: &mut Schedule,
        _: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        if track.word("outside", &[("inactive", true), ("authored", false)])? {
            schedule.drive_throughout(OUTSIDE);
        }
        let spans = track.items("spans", |span| {
            span.allow(&["id"]);
            read_range(span).inspect(|range| schedule.drive(range.clone(), INSIDE))
        });
        Ok(Self { flags: [Arc::new(Value::Flag(false)), Arc::new(Value::Flag(true))], spans })
    }

    fn items(&self) -> Option<Vec<Item>> {
        Some(self.spans.iter().map(|span| Item::stretch(span.start, span.end, "active")).collect())
    }

    fn drive(&self, item: usize, drives: &mut Drives<'_>) {
        drives.add(drives.target(), &drives.world().active_property(), self.flags[item].clone());
    }
}
