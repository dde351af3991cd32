use serde::{Deserialize, Serialize};

use super::births::{Births, scramble};
use super::{Burst, EmitterSettings, RateCurve, Run};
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
        Self {
            steady_rate: settings.rate,
            settings,
            own,
            is_adopted,
            runs,
            rates,
            is_layer,
            period,
        }
    }

    /// Makes it one of several that [copy their time](Self::copy_time) from another. With a
    /// `period`, its bursts and its rate curves repeat.
    #[must_use]
    pub fn into_layer(self, period: Option<Time>) -> Self {
        Self { is_layer: true, period: period.filter(|&period| period > Time::ZERO), ..self }
    }

    /// Whether it came from [`into_layer`](Self::into_layer).
    pub fn is_layer(&self) -> bool {
        self.is_layer
    }

    /// Makes its own time, seed and end those that `leader` shows. `index` tells layers' seeds apart.
    pub fn copy_time(&mut self, leader: &Self, index: u32, clock: &Clock) {
        let (run, own) = (leader.shown(clock), &mut self.own);
        if run.age(clock) != own.age(clock) || !run.has_started {
            own.trail.clear();
            own.bursts.clear();
        }
        let seed = scramble(run.seed.unwrap_or(leader.settings.seed)).wrapping_add(index);
        *own = Run {
            has_started: run.has_started && self.settings.autoplay,
            seed: Some(scramble(seed) ^ self.settings.seed),
            bursts: std::mem::take(&mut own.bursts),
            trail: std::mem::take(&mut own.trail),
            ..*run
        };
    }

    /// Starts its own time if need be, and makes that `age`, against the unscaled clock.
    pub fn set_age(&mut self, age: Anchor) {
        (self.own.age, self.own.on_game_time, self.own.has_started) = (age, false, true);
    }

    /// Whether it has been started, by itself or by a run.
    pub fn has_started(&self, clock: &Clock) -> bool {
        self.shown(clock).has_started
    }

    /// The age at which its run stops emitting, if that is known. `duration` may end it sooner.
    pub fn stop(&self, clock: &Clock) -> Option<Time> {
        self.shown(clock).stop(clock)
    }

    /// How fast it ages, against the unscaled clock.
    pub fn pace(&self, clock: &Clock) -> f64 {
        let run = self.shown(clock);
        run.age.rate() * if run.on_game_time { clock.scale() } else { 1.0 }
    }

    /// Whether it has been given any run.
    pub fn has_runs(&self) -> bool {
        !self.runs.is_empty()
    }

    /// Tells it where its `rate` comes from, under a `key` of your choosing. A curve counts only
    /// while it agrees with the rate that the settings have.
    pub fn add_rate_curve(&mut self, key: u64, curve: RateCurve) {
        self.rates.retain(|(other, _)| other.is_some_and(|other| other != key));
        self.rates.push((Some(key), curve));
    }

    /// Gives the curve under `key` a new playhead.
    pub fn move_rate_curve(&mut self, key: u64, playhead: Anchor) {
        let curve = self.rates.iter_mut().find(|(other, _)| *other == Some(key));
        curve.into_iter().for_each(|(_, curve)| curve.playhead = playhead);
    }

    /// Takes the curve under `key` away, or if it `lingers` leaves it until another is added.
    pub fn remove_rate_curve(&mut self, key: u64, lingers: bool) {
        self.rates.retain_mut(|(other, _)| other.take_if(|it| *it == key).is_none() || lingers);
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
