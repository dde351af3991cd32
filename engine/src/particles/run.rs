//! An emitter's time, from one start onward.

use serde::{Deserialize, Serialize};

use super::Burst;
use super::trail::Trail;
use crate::Time;
use crate::time::{Anchor, Clock};

/// One playing of an [`Emitter`](super::Emitter) from its start, on a clock that something else
/// keeps.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    pub(super) age: Anchor,
    /// Whether `age` is against game time, as an emitter's own is, or the unscaled clock.
    pub(super) on_game_time: bool,
    /// False for an emitter that waits to be started, and shows only the bursts that it is given.
    pub(super) has_started: bool,
    pub(super) seed: Option<u32>,
    pub(super) tag: Option<u64>,
    pub(super) length: Option<Time>,
    /// How far beyond `length` it was sustained.
    pub(super) overrun: Time,
    pub(super) is_sustained: bool,
    /// The bursts requested by code, each with the instant of its request.
    pub(super) bursts: Vec<(Burst, Time)>,
    pub(super) trail: Trail,
}

impl Run {
    /// A run whose time since its start is `age`, against the world's unscaled clock.
    pub fn new(age: Anchor) -> Self {
        Self {
            age,
            on_game_time: false,
            has_started: true,
            seed: None,
            tag: None,
            length: None,
            overrun: Time::ZERO,
            is_sustained: false,
            bursts: Vec::new(),
            trail: Trail::default(),
        }
    }

    /// Uses `seed`, if there is one, in place of the emitter's.
    #[must_use]
    pub fn with_seed(self, seed: Option<u32>) -> Self {
        Self { seed, ..self }
    }

    /// Stops emitting at the age of `length`, if there is one.
    #[must_use]
    pub fn with_length(self, length: Option<Time>) -> Self {
        Self { length, ..self }
    }

    /// Marks it for [`Emitter::tagged_run`](super::Emitter::tagged_run) to find.
    #[must_use]
    pub fn with_tag(self, tag: u64) -> Self {
        Self { tag: Some(tag), ..self }
    }

    /// Gives it a new pace.
    pub fn follow(&mut self, age: Anchor) {
        self.age = age;
    }

    /// Puts it at a new age, forgetting where the emitter has been and how long it was sustained.
    pub fn jump(&mut self, age: Anchor) {
        (self.age, self.overrun) = (age, Time::ZERO);
        self.trail.clear();
    }

    /// Keeps it emitting beyond its length, until [`release`](Self::release).
    pub fn sustain(&mut self) {
        self.is_sustained = true;
    }

    /// Has its emission end at the age of `age`, or at its length if that is later.
    pub fn release(&mut self, age: Time) {
        self.is_sustained = false;
        self.overrun = self.length.map_or(Time::ZERO, |length| (age - length).max(Time::ZERO));
    }

    pub(super) fn own(age: Time, clock: &Clock) -> Self {
        Self { on_game_time: true, ..Self::new(Anchor::new(clock.game_time(), age, 1.0)) }
    }

    pub(super) fn age(&self, clock: &Clock) -> Time {
        self.age.time_at(if self.on_game_time { clock.game_time() } else { clock.now() })
    }

    /// The age at which it stops emitting, if that is known.
    pub(super) fn stop(&self, clock: &Clock) -> Option<Time> {
        // Exactly at its end it has stopped, whichever way its time runs.
        let stop = self.length.map(|length| length + self.overrun);
        stop.filter(|&stop| !self.is_sustained || stop == self.age(clock))
    }
}
