//! `activation` tracks: switching an entity on and off.

pub(super) mod format;

use std::ops::Range;
use std::sync::Arc;

use cueline_engine::assets::{Fields, Loader};
use cueline_engine::format::{Definitions, Record};
use cueline_engine::properties::Value;
use cueline_engine::{Diagnostic, Time};

use self::format::ActivationTrackFormat;
use super::{BuiltIn, Driver, Drives, Schedule, Track};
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
        let format = ActivationTrackFormat::from_fields(track)?;
        if format.is_off_outside {
            schedule.drive_throughout(OUTSIDE);
        }
        let spans = format.spans.read(|span, _| Ok(span.during.range()));
        spans.iter().for_each(|span| schedule.drive(span.clone(), INSIDE));
        Ok(Self { flags: [Arc::new(Value::Flag(false)), Arc::new(Value::Flag(true))], spans })
    }

    fn describe(definitions: &mut Definitions) -> serde_json::Value {
        ActivationTrackFormat::describe(definitions)
    }

    fn items(&self) -> Option<Vec<Item>> {
        Some(self.spans.iter().map(|span| Item::stretch(span.start, span.end, "active")).collect())
    }

    fn drive(&self, item: usize, drives: &mut Drives<'_>) {
        drives.add(drives.target(), &drives.world().active_property(), self.flags[item].clone());
    }
}
