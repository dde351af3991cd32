//! Playheads that gather no rounding error.

use serde::{Deserialize, Serialize};

use super::Time;

/// A playhead kept as its last change of rate: "at this instant it read this, and moves so fast".
///
/// Nothing is summed step by step, so a reading depends only on the instant asked about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    instant: Time,
    time: Time,
    rate: f64,
}

impl Anchor {
    /// A playhead that reads `time` at `instant`, and moves `rate` times as fast as its clock.
    pub const fn new(instant: Time, time: Time, rate: f64) -> Self {
        Self { instant, time, rate }
    }

    /// The clock's instant when the rate last changed.
    #[inline]
    pub fn instant(&self) -> Time {
        self.instant
    }

    /// How fast the playhead moves; 0 when it stands still.
    #[inline]
    pub fn rate(&self) -> f64 {
        self.rate
    }

    /// What the playhead reads at `instant`.
    #[inline]
    pub fn time_at(&self, instant: Time) -> Time {
        self.time + (instant - self.instant).scaled(self.rate)
    }

    /// The instant at which the playhead reads `time`.
    #[inline]
    pub fn instant_of(&self, time: Time) -> Time {
        self.instant + (time - self.time).divided(self.rate)
    }

    /// The same playhead, moving at `rate` from `instant` on.
    #[must_use]
    pub fn with_rate(&self, instant: Time, rate: f64) -> Self {
        Self::new(instant, self.time_at(instant), rate)
    }

    /// The same playhead with `offset` added to every reading: a wrap that rounds nothing.
    #[doc(hidden)]
    #[must_use]
    pub fn shifted(&self, offset: Time) -> Self {
        Self { time: self.time + offset, ..*self }
    }

    /// The same playhead bouncing off `wall`: a turn that rounds nothing.
    #[doc(hidden)]
    #[must_use]
    pub fn mirrored(&self, wall: Time) -> Self {
        Self { time: wall + (wall - self.time), rate: -self.rate, ..*self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seconds;

    #[test]
    fn is_exact_after_ten_hours_at_an_awkward_rate() {
        let anchor = Anchor::new(seconds(1.0), Time::ZERO, 0.1);
        assert_eq!(anchor.time_at(seconds(36_001.0)), seconds(3600.0));
        assert_eq!(anchor.instant_of(seconds(3600.0)), seconds(36_001.0));
    }

    #[test]
    fn a_mirrored_playhead_meets_the_wall_at_the_same_instant() {
        let anchor = Anchor::new(Time::ZERO, Time::ZERO, 2.0).mirrored(seconds(4.0));
        assert_eq!(anchor.instant_of(seconds(4.0)), seconds(2.0));
        assert_eq!(anchor.time_at(seconds(3.0)), seconds(2.0));
    }
}
