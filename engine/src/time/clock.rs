//! The world's clock and time scale.

use serde::{Deserialize, Serialize};

use super::audio_clock::AudioClock;
use super::{Anchor, MAX_SPEED, Time};
use crate::World;

/// Where the simulation stands: its tick, its instant and its time scale.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Clock {
    tick: u64,
    now: Time,
    step_start: Time,
    pub(super) step_end: Time,
    game: Anchor,
    /// During a cutscene's slow motion: the game's own time scale, and what multiplies it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    slowed: Option<(f64, f64)>,
    #[serde(default)]
    pub(super) audio: AudioClock,
}

impl Default for Clock {
    fn default() -> Self {
        let zero = Time::ZERO;
        Self {
            tick: 0,
            now: zero,
            step_start: zero,
            step_end: zero,
            game: Anchor::new(zero, zero, 1.0),
            slowed: None,
            audio: AudioClock::default(),
        }
    }
}

impl Clock {
    /// The number of the current or latest step. The first is 1.
    #[inline]
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The present instant, in unscaled time since the world began.
    ///
    /// It is the step's start for [`Stage::Game`](crate::Stage::Game), an event's own instant for
    /// an action, and the step's end from then on.
    #[inline]
    pub fn now(&self) -> Time {
        self.now
    }

    /// The instant at which the current or latest step ends.
    #[inline]
    pub fn step_end(&self) -> Time {
        self.step_end
    }

    /// The present instant in game time, which follows the time scale.
    #[inline]
    pub fn game_time(&self) -> Time {
        self.game.time_at(self.now)
    }

    /// The length of the current step in game time, at the present time scale.
    pub fn delta(&self) -> Time {
        self.unscaled_delta().scaled(self.rate())
    }

    /// The length of the current step as it was given.
    pub fn unscaled_delta(&self) -> Time {
        self.step_end - self.step_start
    }

    /// The time scale that the game has set: 1 by default, 0 when frozen.
    #[inline]
    pub fn scale(&self) -> f64 {
        self.slowed.map_or(self.rate(), |(scale, _)| bounded(scale))
    }

    /// How fast game time runs: the time scale, times any slow motion of a cutscene.
    #[inline]
    pub fn rate(&self) -> f64 {
        self.game.rate()
    }

    pub(crate) fn begin_step(&mut self, dt: Time, new_tick: bool) {
        self.tick += u64::from(new_tick);
        self.step_start = self.now;
        self.step_end = self.now + dt.max(Time::ZERO);
    }
}

impl World {
    /// The world's clock.
    #[inline]
    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    /// Sets how fast game time runs from now on. It is kept within 0 and [`MAX_SPEED`].
    pub fn set_time_scale(&mut self, scale: f64) {
        self.set_rate(bounded(scale), self.clock.slowed.map_or(1.0, |(_, factor)| factor));
    }

    /// Multiplies the time scale from now on, and leaves the game's own setting as it is.
    #[doc(hidden)]
    pub fn set_slow_motion(&mut self, factor: f64) {
        self.set_rate(self.clock.scale(), bounded(factor));
    }

    fn set_rate(&mut self, scale: f64, factor: f64) {
        let (rate, slowed) = (bounded(scale * factor), (factor != 1.0).then_some((scale, factor)));
        if (rate, slowed) != (self.clock.rate(), self.clock.slowed) {
            (self.clock.game, self.clock.slowed) =
                (self.clock.game.with_rate(self.clock.now, rate), slowed);
            self.touch();
        }
    }

    /// Moves the present to `instant`, for a system that delivers events inside a step.
    /// It never moves back, nor past the step's end.
    #[doc(hidden)]
    #[inline]
    pub fn advance_to(&mut self, instant: Time) {
        self.clock.now = instant.min(self.clock.step_end).max(self.clock.now);
    }
}

fn bounded(scale: f64) -> f64 {
    if scale.is_nan() { 0.0 } else { scale.clamp(0.0, MAX_SPEED) }
}
