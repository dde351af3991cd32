//! The time that goes by while a playhead stands at a hold, for what keeps moving meanwhile.

use std::ops::Range;

use cueline_engine::Time;
use cueline_engine::time::Anchor;

use super::{DirectorClock, Id, Players, Transport};
use crate::compile::{Follows, History, HoldElapsed, HoldsElapsed};

/// How long after a release it takes to blend back to the timeline's own time.
const RETURN: Time = Time::from_flicks(Time::SECOND.flicks() / 4);
/// How many holds may be blending back at once. The oldest then counts for next to nothing.
const MAX_HOLDS: usize = 8;

/// A hold that is on, or that was released a moment ago.
#[derive(Clone, Debug)]
pub(crate) struct RecentHold {
    /// The time that the outermost timeline showed there.
    pub at: Time,
    /// How far the playhead would have run since, had nothing held it.
    pub run: Anchor,
    /// The time since its release.
    pub released: Option<Anchor>,
}

impl RecentHold {
    fn returned(&self, now: Time) -> f64 {
        self.released.map_or(0.0, |since| since.time_at(now).fraction_of(RETURN).clamp(0.0, 1.0))
    }
}

impl Transport {
    /// Records a hold that has begun at `shown` or has been released, and any change of rate.
    pub fn follow_holds(&mut self, now: Time, scale: f64, shown: Time) {
        let (now, rate) = (self.now(now), self.item_rate(scale, Follows::Nothing).abs());
        let return_rate = if rate == 0.0 { 0.0 } else { rate / self.speed.abs() };
        let (holds, is_held) = (&mut self.recent_holds, self.hold.is_some());
        holds.retain(|hold| hold.returned(now) < 1.0);
        match holds.last_mut().filter(|last| last.released.is_none()) {
            Some(_) if is_held => {}
            Some(last) if last.run.time_at(now) == Time::ZERO => _ = holds.pop(),
            Some(last) => last.released = Some(Anchor::new(now, Time::ZERO, return_rate)),
            None if is_held => {
                holds.drain(..holds.len().saturating_sub(MAX_HOLDS - 1));
                let run = Anchor::new(now, Time::ZERO, rate);
                holds.push(RecentHold { at: shown, run, released: None });
            }
            None => {}
        }
        // Anchoring anew rounds, so it is done only for a change.
        let follow = |anchor: &mut Anchor, rate| {
            if anchor.rate() != rate {
                *anchor = anchor.with_rate(now, rate);
            }
        };
        for hold in holds {
            follow(&mut hold.run, rate);
            hold.released.iter_mut().for_each(|since| follow(since, return_rate));
        }
    }

    /// Moves it to another clock, at the world's instant `now`.
    pub fn set_clock(&mut self, clock: DirectorClock, now: Time) {
        let before = self.now(now);
        self.clock = clock;
        let after = self.now(now);
        for hold in &mut self.recent_holds {
            for anchor in hold.released.iter_mut().chain([&mut hold.run]) {
                *anchor = Anchor::new(after, anchor.time_at(before), anchor.rate());
            }
        }
    }
}

impl History for Players {
    fn has_jumped(&self, id: Id) -> bool {
        !self.transport_of(id).branches.is_empty()
    }

    fn has_left_out(&self, id: Id, stretch: Range<Time>) -> bool {
        self.is_left_out(id, stretch)
    }

    fn has_holds_elapsed(&self, id: Id) -> bool {
        !self.transport_of(id).recent_holds.is_empty()
    }

    fn holds_elapsed(&self, id: Id, now: Time, time: Time) -> HoldsElapsed {
        let transport = self.transport_of(id);
        if transport.recent_holds.is_empty() || time != self.sample_time(id, now) {
            return HoldsElapsed::new();
        }
        let now = transport.now(now);
        let outermost = transport.recent_holds.iter().map(|hold| HoldElapsed {
            at: hold.at,
            run: hold.run.time_at(now),
            returned: hold.returned(now),
        });
        outermost.filter(|it| it.returned < 1.0).filter_map(|it| self.within(id, it)).collect()
    }
}

impl Players {
    /// A hold of the outermost player in the time of `id`, unless it lay outside that one's clip.
    fn within(&self, id: Id, outermost: HoldElapsed) -> Option<HoldElapsed> {
        let Some(link) = &self[id].link else { return Some(outermost) };
        let (window, outer) = (&link.window, self.within(link.parent, outermost)?);
        (window.start..window.end).contains(&outer.at).then(|| HoldElapsed {
            at: window.child_time(outer.at).wrapped(self[id].timeline.duration()),
            run: outer.run.scaled(window.speed),
            ..outer
        })
    }
}
