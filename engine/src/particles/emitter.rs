//! The emitter component, and the commands that a game gives it.

mod driven;

use serde::{Deserialize, Serialize};

use super::births::Births;
use super::{Burst, EmitterSettings, RateCurve, Run};
use crate::time::Clock;
use crate::{Time, seconds};

/// A component that gives off particles. [`Particles`](super::Particles) works out where they are.
///
/// By itself it runs on game time, and goes on ageing while an inactive entity hides it. Another
/// system may give it runs on clocks of their own, and it then shows the youngest of those.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Emitter {
    /// What it gives off.
    pub settings: EmitterSettings,
    /// The rate that it was made with. The further the rate is from this, the softer its changes.
    pub(super) steady_rate: f32,
    own: Run,
    /// Whether `own` came from [`adopt_run`](Self::adopt_run).
    is_adopted: bool,
    /// By key, in the order that they were added.
    runs: Vec<(u64, Run)>,
    /// By key; with none, one has outlived what gave it.
    #[serde(default)]
    pub(super) rates: Vec<(Option<u64>, RateCurve)>,
    #[serde(default)]
    is_layer: bool,
    /// After how long the settings' bursts come round again.
    #[serde(default)]
    pub(super) period: Option<Time>,
}

impl Emitter {
    /// An emitter that starts now, unless its settings turn `autoplay` off.
    pub fn new(settings: EmitterSettings, clock: &Clock) -> Self {
        let own = Run { has_started: settings.autoplay, ..Run::own(Time::ZERO, clock) };
        let (is_adopted, runs, rates, is_layer, period) = Default::default();
        let steady_rate = settings.rate;
        Self { steady_rate, settings, own, is_adopted, runs, rates, is_layer, period }
    }

    /// Whether it has been started, by itself or by a run.
    pub fn has_started(&self, clock: &Clock) -> bool {
        self.shown(clock).has_started
    }

    /// The time since it last started.
    pub fn age(&self, clock: &Clock) -> Time {
        self.shown(clock).age(clock)
    }

    /// Whether it has nothing more to emit, and a whole lifetime has passed since its last birth.
    pub fn is_drained(&self, clock: &Clock) -> bool {
        Births::new(self, clock).are_over()
    }

    /// Clears its particles and starts again by itself, dropping every run that it was given.
    pub fn restart(&mut self, clock: &Clock) {
        self.clear(clock);
        self.own.has_started = true;
    }

    /// Clears its particles and emits no more, dropping every run that it was given.
    pub fn clear(&mut self, clock: &Clock) {
        self.runs.clear();
        self.own = Run { has_started: false, ..Run::own(Time::ZERO, clock) };
        self.is_adopted = false;
    }

    /// Stops emitting, and lets the particles in the air live out their lives.
    pub fn drain(&mut self, clock: &Clock) {
        let run = self.shown_mut(clock);
        let stop = run.stop(clock).unwrap_or(Time::FOREVER).min(run.age(clock));
        (run.length, run.overrun, run.is_sustained) = (Some(stop), Time::ZERO, false);
    }

    /// Freezes its own time, or lets that go on. A run that it was given keeps its pace.
    pub fn set_paused(&mut self, paused: bool, clock: &Clock) {
        if self.own.on_game_time {
            let rate = if paused { 0.0 } else { 1.0 };
            self.own.age = self.own.age.with_rate(clock.game_time(), rate);
        }
    }

    /// Gives off `count` particles now, up to a million, whether or not it is emitting.
    pub fn burst(&mut self, count: u32, clock: &Clock) {
        let lifetime = seconds(self.settings.longest_life().into());
        let run = self.shown_mut(clock);
        let age = run.age(clock);
        // After a rewind, the bursts from here on are about to be asked for again.
        run.bursts.retain(|(burst, asked)| {
            burst.time > age - lifetime && (burst.time < age || *asked == clock.now())
        });
        run.bursts.push((Burst::new(age, count), clock.now()));
    }

    fn youngest(&self, clock: &Clock) -> Option<usize> {
        (0..self.runs.len()).rev().min_by_key(|&at| self.runs[at].1.age(clock))
    }

    pub(super) fn shown(&self, clock: &Clock) -> &Run {
        self.youngest(clock).map_or(&self.own, |at| &self.runs[at].1)
    }

    pub(super) fn shown_mut(&mut self, clock: &Clock) -> &mut Run {
        self.youngest(clock).map_or(&mut self.own, |at| &mut self.runs[at].1)
    }
}
