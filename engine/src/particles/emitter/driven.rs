//! How another system drives an emitter: with runs, rate curves and a leader's time.

use super::Emitter;
use crate::Time;
use crate::particles::births::scramble;
use crate::particles::{RateCurve, Run};
use crate::time::{Anchor, Clock};

#[doc(hidden)]
impl Emitter {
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

    /// The age at which its run stops emitting, if that is known. `duration` may end it sooner.
    #[must_use = "this only asks; `drain` stops an emitter"]
    pub fn stop(&self, clock: &Clock) -> Option<Time> {
        self.shown(clock).stop(clock)
    }

    /// How fast it ages, against the unscaled clock.
    pub fn pace(&self, clock: &Clock) -> f64 {
        let run = self.shown(clock);
        run.age.rate() * if run.on_game_time { clock.rate() } else { 1.0 }
    }

    /// The key of the given run that it shows, and the age at which that stops unless it is sustained.
    pub fn shown_run(&self, clock: &Clock) -> Option<(u64, Option<Time>)> {
        let (key, run) = &self.runs[self.youngest(clock)?];
        Some((*key, run.stop(clock).filter(|_| !run.is_sustained)))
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

    /// Takes a run over, and continues it on game time. If several are adopted, the youngest wins.
    pub fn adopt_run(&mut self, key: u64, clock: &Clock) {
        let Some(run) = self.remove_run(key) else { return };
        let age = run.age(clock);
        if !self.is_adopted || age <= self.own.age(clock) {
            let age = Anchor::new(clock.game_time(), age, 1.0);
            (self.own, self.is_adopted) = (Run { age, on_game_time: true, ..run }, true);
        }
    }
}
