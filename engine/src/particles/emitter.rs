use serde::{Deserialize, Serialize};

use super::births::Births;
use super::{Burst, EmitterSettings, Run};
use crate::time::{Anchor, Clock};
use crate::{Time, seconds};

/// A component that gives off particles. [`Particles`](super::Particles) works out where they are.
///
/// By itself it runs on game time, and goes on ageing while an inactive entity hides it. While it
/// has [`Run`]s from elsewhere, it shows the youngest of those instead.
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
}

impl Emitter {
    /// An emitter that starts now, unless its settings turn `autoplay` off.
    pub fn new(settings: EmitterSettings, clock: &Clock) -> Self {
        let own = Run { has_started: settings.autoplay, ..Run::own(Time::ZERO, clock) };
        Self { steady_rate: settings.rate, settings, own, is_adopted: false, runs: Vec::new() }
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
        self.own.age = self.own.age.with_rate(clock.game_time(), if paused { 0.0 } else { 1.0 });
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

    /// Adds a run under a `key` of your choosing.
    pub fn add_run(&mut self, key: u64, run: Run) {
        self.remove_run(key);
        self.runs.push((key, run));
    }

    /// The run that was added under `key`.
    pub fn run_mut(&mut self, key: u64) -> Option<&mut Run> {
        self.runs.iter_mut().find(|(other, _)| *other == key).map(|(_, run)| run)
    }

    /// The latest added run that has this tag.
    pub fn tagged_run(&mut self, tag: u64) -> Option<&mut Run> {
        self.runs.iter_mut().map(|(_, run)| run).rfind(|run| run.tag == Some(tag))
    }

    /// Takes a run away, with its particles.
    pub fn remove_run(&mut self, key: u64) -> Option<Run> {
        let at = self.runs.iter().position(|(other, _)| *other == key)?;
        Some(self.runs.remove(at).1)
    }

    /// Makes a run its own, to go on by game time. Of several, the youngest stays.
    pub fn adopt_run(&mut self, key: u64, clock: &Clock) {
        let Some(run) = self.remove_run(key) else { return };
        let age = run.age(clock);
        if !self.is_adopted || age <= self.own.age(clock) {
            let age = Anchor::new(clock.game_time(), age, 1.0);
            (self.own, self.is_adopted) = (Run { age, on_game_time: true, ..run }, true);
        }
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
