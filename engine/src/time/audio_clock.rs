//! The `audio` clock: unscaled time, plus whatever the loop says that the sound device has gained.

use serde::{Deserialize, Serialize};

use super::{Clock, Time};
use crate::World;

/// How long the clock takes to catch up: 10 µs, which is too short to see or hear.
const SPRINT: Time = Time::from_flicks(Time::SECOND.flicks() / 100_000);
const MOST_OWED: Time = Time::from_flicks(Time::SECOND.flicks() * 86_400);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct AudioClock {
    /// What it has yet to gain, or to lose.
    owed: Time,
    #[serde(skip)]
    correction: Option<Correction>,
}

/// The stretch at the start of a step in which the clock runs at another rate.
#[derive(Clone, Copy, Debug)]
struct Correction {
    from: Time,
    until: Time,
    rate: f64,
}

impl Clock {
    /// How fast the `audio` clock runs against unscaled time: 1, except while it is
    /// [corrected](World::correct_audio_clock).
    #[doc(hidden)]
    #[inline]
    pub fn audio_rate(&self) -> f64 {
        self.audio.correction.filter(|it| self.now() < it.until).map_or(1.0, |it| it.rate)
    }

    /// What the `audio` clock has gained on unscaled time since `instant`, in the correction that
    /// is under way.
    #[doc(hidden)]
    pub fn audio_gain_since(&self, instant: Time) -> Time {
        self.audio.correction.map_or(Time::ZERO, |Correction { from, rate, .. }| {
            (self.now() - from.max(instant)).scaled(rate - 1.0)
        })
    }

    pub(crate) fn is_correcting_audio(&self) -> bool {
        self.audio.correction.is_some()
    }
}

impl World {
    /// Says that the sound device has run `gain` further than the steps have, or less far if that is
    /// negative. The `audio` clock makes it up from the next step on.
    /// [`Speaker::keep_time`](crate::audio::Speaker::keep_time) calls this for you.
    pub fn shift_audio_clock(&mut self, gain: Time) {
        let owed = &mut self.clock.audio.owed;
        *owed = (*owed + gain).clamp(-MOST_OWED, MOST_OWED);
    }

    /// Called by the event system as a step begins. If the `audio` clock has been shifted, this
    /// runs `deliver` up to the end of the interval in which the clock catches up.
    ///
    /// The clock gains by running very fast for a moment, and loses by running at half speed. So it
    /// never goes back, and every event on the way has an instant.
    #[doc(hidden)]
    #[inline]
    pub fn correct_audio_clock(&mut self, mut deliver: impl FnMut(&mut Self)) {
        let (from, end, owed) = (self.clock.now(), self.clock.step_end, self.clock.audio.owed);
        if owed == Time::ZERO || end - from < SPRINT {
            return;
        }
        let (length, gain) = if owed > Time::ZERO {
            (SPRINT, owed)
        } else {
            let loss = (-owed).min((end - from).divided(2.0));
            ((loss * 2).min(end - from), -loss)
        };
        let (until, rate) = (from + length, (length + gain).fraction_of(length));
        self.clock.audio =
            AudioClock { owed: owed - gain, correction: Some(Correction { from, until, rate }) };
        self.clock.step_end = until;
        deliver(self);
        // Once more, for the change of rate at the stretch's end.
        self.advance_to(until);
        deliver(self);
        (self.clock.audio.correction, self.clock.step_end) = (None, end);
    }
}
