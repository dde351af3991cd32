//! The rates that an emitter had when its live particles were born.

use serde::{Deserialize, Serialize};

use crate::Time;
use crate::time::Anchor;

/// A rate over time, as a track gives it. With one, each particle belongs to the rate of its birth,
/// so a rate that falls leaves those in the air alone.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RateCurve {
    /// The time on the points' axis, against the unscaled clock.
    pub(super) playhead: Anchor,
    pub(super) points: Vec<(Time, f32)>,
}

impl RateCurve {
    /// Straight lines through `points`, which are in order, on the axis that `playhead` reads.
    pub fn new(playhead: Anchor, points: Vec<(Time, f32)>) -> Self {
        Self { playhead, points }
    }

    pub(super) fn at(&self, time: Time, before: f32) -> f32 {
        let next = self.points.partition_point(|point| point.0 <= time);
        match (next.checked_sub(1).map(|at| self.points[at]), self.points.get(next)) {
            (Some(from), Some(to)) => {
                from.1 + (to.1 - from.1) * (time - from.0).fraction_of(to.0 - from.0) as f32
            }
            (Some(last), None) => last.1,
            (None, Some(first)) if first.0 <= Time::ZERO => first.1,
            (None, _) => before,
        }
    }

    /// The greatest rate between two times.
    pub(super) fn peak(&self, from: Time, to: Time, before: f32) -> f32 {
        let [first, last] = [from, to].map(|end| self.points.partition_point(|it| it.0 <= end));
        let ends = self.at(from, before).max(self.at(to, before));
        self.points[first..last.max(first)].iter().fold(ends, |peak, point| peak.max(point.1))
    }
}
