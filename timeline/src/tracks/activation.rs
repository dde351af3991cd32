//! `activation` tracks: switching an entity on and off.

pub(super) mod format;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use cueline_engine::assets::{Fields, Loader};
use cueline_engine::format::{Definitions, Record};
use cueline_engine::properties::Value;
use cueline_engine::{Diagnostic, Entity, Time, World};

use self::format::ActivationTrackFormat;
use super::{BuiltIn, Driver, Drives, Playhead, Schedule, Track};
use crate::compile::Item;

pub(super) const KIND: BuiltIn = BuiltIn::new::<ActivationTrack>("activation");

const OUTSIDE: usize = 0;
const INSIDE: usize = 1;

/// Owns its target's active flag: on inside any span, and off or as authored outside.
pub(super) struct ActivationTrack {
    target: Arc<str>,
    flags: [Arc<dyn Driver>; 2],
    spans: Vec<Range<Time>>,
}

/// The flags that a director's tracks have switched since just before `start`, as they were then.
pub(super) fn active_before(
    world: &mut World,
    playhead: Playhead<'_>,
    start: Time,
) -> BTreeMap<Entity, bool> {
    let before = playhead.root_time(start) - Time::FLICK;
    if before < Time::ZERO {
        return BTreeMap::new();
    }
    let mut was_on = BTreeMap::new();
    // What is in a span now was off, unless it was in one then too.
    for (time, is_then) in [(playhead.root().time(world), false), (before, true)] {
        let spans = playhead.driving_at::<ActivationTrack>(time);
        for span in spans.into_iter().filter(|it| it.item == INSIDE) {
            was_on.extend(span.playhead.find(world, &span.track.target).map(|it| (it, is_then)));
        }
    }
    was_on.retain(|&entity, was_on| world.is_active(entity) != *was_on);
    was_on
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
        let target = track.get_or("target", "")?.into();
        Ok(Self {
            target,
            flags: [Arc::new(Value::Flag(false)), Arc::new(Value::Flag(true))],
            spans,
        })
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
