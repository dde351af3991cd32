//! Compares the sound device's clock with the steps that the world is given.

use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use crate::Time;

/// How close sound is kept to the world's clock, when frames and buffers are short.
pub(super) const TOLERANCE: Time = Time::from_flicks(Time::SECOND.flicks() / 20);

/// Whether the mix is heard as it is made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pace {
    Offline,
    RealTime,
}

/// What the mixer tells of its device, in flicks.
#[derive(Default)]
pub(super) struct Odometer {
    /// How much sound it has made.
    pub run: AtomicI64,
    /// How much it was last asked for at once, which is how coarsely `run` moves.
    pub buffer: AtomicI64,
}

#[derive(Default)]
pub(super) struct Pacing {
    /// Where the device should be by the `audio` clock. `None` while it is not running.
    expected: Option<Time>,
    last_run: Time,
    /// How far the world has been stepped since the device last moved.
    waited: Time,
}

impl Pacing {
    const MARGIN: Time = Time::from_flicks(Time::SECOND.flicks() / 200);

    /// What the `audio` clock must gain on a coming `step` to be level with the device.
    pub fn gain(&mut self, odometer: &Odometer, step: Time) -> Time {
        if step <= Time::ZERO {
            return Time::ZERO;
        }
        let [run, buffer] =
            [&odometer.run, &odometer.buffer].map(|flicks| Time::from_flicks(flicks.load(Relaxed)));
        self.expected = self.expected.map(|expected| expected + step);
        if std::mem::replace(&mut self.last_run, run) == run {
            // A device that has stalled or been unplugged must not stop the picture.
            self.waited += step;
            self.expected = self.expected.filter(|_| self.waited <= TOLERANCE + buffer);
            return Time::ZERO;
        }
        self.waited = Time::ZERO;
        let gain = run - *self.expected.get_or_insert(run);
        if gain.max(-gain) <= buffer + Self::MARGIN {
            return Time::ZERO;
        }
        self.expected = Some(run);
        gain
    }
}
