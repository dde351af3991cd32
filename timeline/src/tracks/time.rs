//! `time` tracks: slow motion and fast motion.

pub(super) mod format;

use std::ops::Range;

use cueline_engine::assets::{Fields, Loader};
use cueline_engine::format::{Definitions, Record};
use cueline_engine::{Diagnostic, Time};

use self::format::{TimeClipFormat, TimeTrackFormat};
use super::fade::smooth;
use super::{BuiltIn, ItemKey, Schedule, Track, TrackContext};
use crate::compile::Item;

pub(super) const KIND: BuiltIn = BuiltIn::new::<TimeTrack>("time");

/// An ease is this many even rates, so that every edge keeps an exact instant.
const STEPS: i64 = 24;

struct TimeTrack {
    items: Vec<Item>,
    /// By span: the rate that it gives the world.
    world_rates: Vec<f64>,
}

impl Track for TimeTrack {
    fn read(
        track: &mut Fields<'_>,
        schedule: &mut Schedule,
        _: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        let mut world_rates = Vec::new();
        let items = TimeTrackFormat::from_fields(track)?.clips.read(|clip, _| {
            for (range, rate) in steps(&clip).filter(|(range, _)| !range.is_empty()) {
                if clip.world {
                    schedule.span(range.start, Some(range.end), world_rates.len());
                    world_rates.push(rate);
                }
                schedule.add_rate(range, rate, clip.world);
            }
            Ok(Item::stretch(clip.during.start, clip.during.end, format!("×{}", clip.rate)))
        });
        Ok(Self { items, world_rates })
    }

    fn describe(definitions: &mut Definitions) -> serde_json::Value {
        TimeTrackFormat::describe(definitions)
    }

    fn items(&self) -> Option<Vec<Item>> {
        Some(self.items.clone())
    }

    fn begin(&self, _: usize, context: &mut TrackContext<'_>) {
        slow_world(context, None);
    }

    fn end(&self, _: usize, context: &mut TrackContext<'_>) {
        slow_world(context, Some(context.key));
    }
}

fn slow_world(context: &mut TrackContext<'_>, ending: Option<ItemKey>) {
    let active = context.playhead.all().active::<TimeTrack>();
    let rates = active.iter().filter(|it| it.key != ending).map(|it| it.track.world_rates[it.item]);
    context.world.set_slow_motion(rates.product());
}

/// The parts of a clip, each with its rate. Eases that do not fit are shortened alike.
fn steps(clip: &TimeClipFormat) -> impl Iterator<Item = (Range<Time>, f64)> {
    let (Range { start, end }, eases) = (clip.during.range(), clip.ease_in + clip.ease_out);
    let fit = if eases > end - start { (end - start).fraction_of(eases) } else { 1.0 };
    let risen = start + clip.ease_in.scaled(fit);
    let falling = (end - clip.ease_out.scaled(fit)).max(risen);
    let ease = |from: Time, to: Time| {
        let edge = move |step: i64| from + (to - from).scaled(step as f64 / STEPS as f64);
        (0..STEPS).map(move |step| {
            let (one, other) = (edge(step), edge(step + 1));
            let share = f64::from(smooth((step as f32 + 0.5) / STEPS as f32));
            (one.min(other)..one.max(other), 1.0 + (clip.rate - 1.0) * share)
        })
    };
    ease(start, risen).chain([(risen..falling, clip.rate)]).chain(ease(end, falling))
}
