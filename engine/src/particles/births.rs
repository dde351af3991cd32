//! Which particles an emitter has at an age, and how old each is.
//!
//! Summing a changing rate over time would depend on the steps taken. So births lie on a fixed
//! lattice instead. Each second is halved again and again into slots, and each slot has a rank:
//! 0 on the second, 1 on the half, 2 and 3 on the quarters, and so on. A rate keeps the slots that
//! rank below it. A higher rate therefore adds particles between those of a lower one and moves
//! none, and those that rank near a changing rate are faded. Where a [`RateCurve`] tells what the
//! rate was, each slot is judged by the rate of its own instant, and none comes or goes in mid-air.

use std::ops::Range;

use super::settings::{MAX_BURST, MAX_RATE};
use super::{Burst, Emitter, RateCurve, Run};
use crate::time::Clock;
use crate::{Time, seconds};

/// How often a second is halved at the greatest rate.
const FINEST: u32 = 20;
/// The most of a changed rate's particles that are part way through fading.
const FADING: f32 = 0.3;
/// How many laps back a repeating burst is looked for.
const MAX_LAPS: i64 = 1024;
/// 2³² divided by the golden ratio, whose multiples spread evenly.
pub(super) const GOLDEN: u32 = 0x9e37_79b9;

/// A particle that was born within the longest lifetime. It may have died since.
#[derive(Clone, Copy)]
pub(super) struct Birth {
    /// Picks its random numbers.
    pub id: u32,
    /// In seconds.
    pub age: f32,
    /// Multiplies its alpha.
    pub weight: f32,
}

/// An emitter at one instant.
pub(super) struct Births<'a> {
    emitter: &'a Emitter,
    pub run: &'a Run,
    pub age: Time,
    lifetime: Time,
    /// With a curve, the greatest within a lifetime.
    rate: f32,
    /// The curve that gives the rate, and the present time on it.
    curve: Option<(&'a RateCurve, Time)>,
    stop: Time,
}

impl<'a> Births<'a> {
    pub fn new(emitter: &'a Emitter, clock: &Clock) -> Self {
        let (run, settings) = (emitter.shown(clock), &emitter.settings);
        let lifetime = seconds(settings.longest_life().into());
        let curve = Self::curve(emitter, clock);
        let rate = curve.map_or(settings.rate, |(curve, now)| {
            let (from, to) = emitter.period.map_or((now - lifetime, now), |lap| (Time::ZERO, lap));
            curve.peak(from, to, emitter.steady_rate)
        });
        let emits = run.has_started && rate > 0.0;
        Self {
            emitter,
            run,
            age: run.age(clock),
            lifetime,
            curve,
            rate: if emits { rate.min(MAX_RATE) } else { 0.0 },
            stop: run
                .stop(clock)
                .into_iter()
                .chain(settings.duration)
                .min()
                .unwrap_or(Time::FOREVER),
        }
    }

    /// The latest curve that accounts for the present rate. None does under a blend of tracks, say.
    fn curve(emitter: &'a Emitter, clock: &Clock) -> Option<(&'a RateCurve, Time)> {
        emitter.rates.iter().rev().find_map(|(_, curve)| {
            let is_on_own_time = emitter.is_layer() && !emitter.has_runs();
            let now = match is_on_own_time {
                true => emitter.age(clock),
                false => curve.playhead.time_at(clock.now()),
            };
            let keeps_pace = (curve.playhead.rate() == 0.0) == (emitter.pace(clock) == 0.0);
            let rate =
                curve.at(emitter.period.map_or(now, |lap| now.wrapped(lap)), emitter.steady_rate);
            let peak = curve.peak(-Time::FOREVER, Time::FOREVER, emitter.steady_rate);
            let agrees = (rate.clamp(0.0, MAX_RATE) - emitter.settings.rate).abs() <= peak * 0.05;
            (agrees && (keeps_pace || emitter.is_layer())).then_some((curve, now))
        })
    }

    /// About how many there are.
    pub fn count(&self) -> f64 {
        let window = self.window();
        let stream = (window.end - window.start).as_seconds().max(0.0) * f64::from(self.rate);
        let bursts = self.live_bursts().map(|(_, burst)| f64::from(burst.count.min(MAX_BURST)));
        stream + bursts.sum::<f64>()
    }

    pub fn are_over(&self) -> bool {
        let dead = self.age - self.lifetime;
        (self.rate == 0.0 || self.stop <= dead)
            && self.bursts().all(|(_, burst)| burst.time <= dead)
    }

    /// Gives `take` an even `share` of them.
    #[inline(always)]
    pub fn each(&self, share: f64, mut take: impl FnMut(Birth)) {
        let seed = scramble(self.run.seed.unwrap_or(self.emitter.settings.seed));
        self.stream(seed, share as f32, &mut take);
        for (salt, burst) in self.live_bursts() {
            let first = scramble(seed ^ scramble(fold(burst.time.flicks()) ^ scramble(salt)));
            let age = (self.age - burst.time).as_seconds() as f32;
            for index in 0..(f64::from(burst.count.min(MAX_BURST)) * share) as u32 {
                take(Birth { id: first.wrapping_add(index), age, weight: 1.0 });
            }
        }
    }

    #[inline(always)]
    fn stream(&self, seed: u32, share: f32, take: &mut impl FnMut(Birth)) {
        let (rate, window) = (self.rate * share, self.window());
        if rate == 0.0 {
            return;
        }
        let halvings = (rate.ceil() as u32).next_power_of_two().trailing_zeros();
        let second = i128::from(Time::SECOND.flicks());
        let slot_from = |time: Time| {
            ((i128::from(time.flicks()) << halvings) + second - 1).div_euclid(second) as i64
        };
        let slots = slot_from(window.start)..slot_from(window.end);
        // Ages count from the whole second, so they round the same at every rate and after any time.
        let whole = self.age.flicks().div_euclid(Time::SECOND.flicks());
        let part = self.age.wrapped(Time::SECOND).as_seconds();
        let spacing = 1.0 / f64::from(1u32 << halvings);
        let fading = (self.rate - self.emitter.steady_rate).abs().min(FADING * self.rate) * share;
        let fading = if self.curve.is_some() { 0.0 } else { fading };
        let sharpness = 1.0 / fading.max(f32::MIN_POSITIVE);
        for slot in slots.rev() {
            let rank = (slot as u32).reverse_bits().unbounded_shr(32 - halvings);
            // A fraction that differs each second, so that a rate of 2.5 has a third birth in half.
            let fraction = ((slot >> halvings) as u32).wrapping_mul(GOLDEN) >> 8;
            let age = part + ((whole << halvings) - slot) as f64 * spacing;
            let rate = self.curve.map_or(rate, |(curve, now)| {
                let born = now - seconds(age);
                let born = self.emitter.period.map_or(born, |lap| born.wrapped(lap));
                curve.at(born, self.emitter.steady_rate) * share
            });
            let room = rate - rank as f32 - fraction as f32 / (1 << 24) as f32;
            if room > 0.0 {
                take(Birth {
                    id: fold(slot << (FINEST - halvings)) ^ seed,
                    age: age as f32,
                    weight: (room * sharpness).min(1.0),
                });
            }
        }
    }

    /// The ages between which the rate gave births that may still live.
    fn window(&self) -> Range<Time> {
        let oldest = self.age - self.lifetime + Time::FLICK;
        let start = if self.emitter.settings.prewarm { oldest } else { oldest.max(Time::ZERO) };
        start..(self.age + Time::FLICK).min(self.stop)
    }

    /// Every burst of the run, each with a number that tells it from others of its instant.
    fn bursts(&self) -> impl Iterator<Item = (u32, Burst)> {
        let authored = (1..).zip(&self.emitter.settings.bursts).flat_map(|(salt, burst)| {
            let period = self.emitter.period.unwrap_or(Time::ZERO);
            let lap_at = |age: Time| {
                (age - burst.time).flicks().checked_div_euclid(period.flicks()).unwrap_or(0).max(0)
            };
            let last = lap_at(self.age.min(self.stop));
            let first = lap_at(self.age - self.lifetime).clamp(last - MAX_LAPS, last);
            (first..=last)
                .map(move |lap| (salt, Burst::new(burst.time + period * lap, burst.count)))
        });
        let instants = self.run.bursts.chunk_by(|one, other| one.0.time == other.0.time);
        let asked = instants.flat_map(|same| (0..).zip(same).map(|(nth, asked)| (!nth, asked.0)));
        authored.filter(|(_, burst)| self.run.has_started && burst.time <= self.stop).chain(asked)
    }

    fn live_bursts(&self) -> impl Iterator<Item = (u32, Burst)> {
        self.bursts()
            .filter(|(_, burst)| (Time::ZERO..self.lifetime).contains(&(self.age - burst.time)))
    }
}

#[inline(always)]
fn fold(wide: i64) -> u32 {
    wide as u32 ^ ((wide >> 32) as u32).wrapping_mul(GOLDEN)
}

pub(super) fn scramble(number: u32) -> u32 {
    let number = (number ^ number >> 16).wrapping_mul(0x7feb_352d);
    let number = (number ^ number >> 15).wrapping_mul(0x846c_a68b);
    number ^ number >> 16
}
