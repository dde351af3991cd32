//! Tells an emitter the whole of its `emitter.rate` track, so that it knows the rate at each birth.

use cueline_engine::Time;
use cueline_engine::animation::Curve;
use cueline_engine::particles::{Emitter, RateCurve};

use super::driver::Envelope;
use crate::tracks::{Passage, Schedule, TrackContext};

/// How many straight pieces stand for the curve between two keys.
const PIECES: u32 = 32;

pub(super) struct Rate {
    start: Time,
    points: Vec<(Time, f32)>,
}

impl Rate {
    pub fn new(
        curve: &Curve,
        keys: impl Iterator<Item = Time>,
        envelope: Envelope,
        schedule: &mut Schedule,
    ) -> Self {
        let start = envelope.start.max(Time::ZERO);
        let end = envelope.end.min(schedule.duration()).max(start);
        let mut times: Vec<_> =
            keys.map(|time| time.clamp(start, end)).chain([start, end]).collect();
        times.sort_unstable();
        times.dedup();
        let between = times.array_windows().flat_map(|&[from, to]| {
            let share = |piece| f64::from(piece) / f64::from(PIECES);
            // The last flick before a key keeps a step sharp.
            let last = to - Time::FLICK;
            (0..=PIECES).map(move |piece| from + (last - from).scaled(share(piece)))
        });
        let rate = |time| curve.sample(time).to_json().as_f64().unwrap_or(0.0) as f32;
        schedule.span(start, None, 0);
        Self { start, points: between.chain([end]).map(|time| (time, rate(time))).collect() }
    }

    pub fn begin(&self, context: &mut TrackContext<'_>) {
        let curve = RateCurve::new(context.age.shifted(self.start), self.points.clone());
        change(context, |emitter, key| emitter.add_rate_curve(key, curve));
    }

    pub fn follow(&self, context: &mut TrackContext<'_>) {
        let playhead = context.age.shifted(self.start);
        change(context, |emitter, key| emitter.move_rate_curve(key, playhead));
    }

    pub fn end(&self, context: &mut TrackContext<'_>) {
        let lingers = context.passage == Passage::Outlived;
        change(context, |emitter, key| emitter.remove_rate_curve(key, lingers));
    }
}

fn change(context: &mut TrackContext<'_>, change: impl FnOnce(&mut Emitter, u64)) {
    if let Some(emitter) = context.target.and_then(|target| context.world.get_mut(target)) {
        change(emitter, context.key.into());
    }
}
