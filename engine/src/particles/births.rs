//! Which particles an emitter has at an age, and how old each is.
//!
//! Summing a changing rate over time would depend on the steps taken. So births lie on a fixed
//! lattice instead. Each second is halved again and again into slots, and each slot has a rank:
//! 0 on the second, 1 on the half, 2 and 3 on the quarters, and so on. A rate keeps the slots that
//! rank below it. A higher rate therefore adds particles between those of a lower one and moves
//! none, and those that rank near a changing rate are faded. Where a [`RateCurve`] tells what the
//! rate was, each slot is judged by the rate of its own instant, and none comes or goes in mid-air.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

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

/// How many births are worked on at once.
pub(super) const RUN: usize = 64;

/// Particles that were born within the longest lifetime. They may have died since.
#[repr(C, align(64))]
pub(super) struct Brood {
    /// Each picks its particle's random numbers.
    pub ids: [u32; RUN],
    /// In seconds.
    pub ages: [f32; RUN],
    /// Each multiplies its particle's alpha. A slot that gave no birth has none above 0.
    pub weights: [f32; RUN],
    pub len: usize,
}

impl Brood {
    pub const EMPTY: Self = Self { ids: [0; RUN], ages: [0.0; RUN], weights: [0.0; RUN], len: 0 };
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
    pub fn each(&self, share: f64, take: &mut impl FnMut(&Brood)) {
        let seed = scramble(self.run.seed.unwrap_or(self.emitter.settings.seed));
        self.stream(seed, share as f32, take);
        for (salt, burst) in self.live_bursts() {
            let first = scramble(seed ^ scramble(fold(burst.time.flicks()) ^ scramble(salt)));
            let ages = [(self.age - burst.time).as_seconds() as f32; RUN];
            let count = (f64::from(burst.count.min(MAX_BURST)) * share) as usize;
            for start in (0..count).step_by(RUN) {
                let ids = std::array::from_fn(|index| first.wrapping_add((start + index) as u32));
                take(&Brood { ids, ages, weights: [1.0; RUN], len: RUN.min(count - start) });
            }
        }
    }

    fn stream(&self, seed: u32, share: f32, take: &mut impl FnMut(&Brood)) {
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
        let (mut brood, mut rates) = (Brood::EMPTY, [rate; RUN]);
        for last in slots.clone().rev().step_by(RUN) {
            let age = |back: usize| {
                part + (((whole << halvings) - last) as f64 + f64::from(back as i32)) * spacing
            };
            if let Some((curve, now)) = self.curve {
                for (back, rate) in rates.iter_mut().enumerate() {
                    let born = now - seconds(age(back));
                    let born = self.emitter.period.map_or(born, |lap| born.wrapped(lap));
                    *rate = curve.at(born, self.emitter.steady_rate) * share;
                }
            }
            let lattice = Lattice { halvings, seed, sharpness, last };
            dispatch!(Level::new(), simd => {
                lattice.judge(simd, &rates, &mut brood);
                for (back, out) in brood.ages.iter_mut().enumerate() {
                    *out = age(back) as f32;
                }
            });
            brood.len = (last - slots.start + 1).min(RUN as i64) as usize;
            take(&brood);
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

/// A run of slots, from `last` backward.
struct Lattice {
    halvings: u32,
    seed: u32,
    sharpness: f32,
    last: i64,
}

impl Lattice {
    /// It has no branch, so that the compiler works on several slots at once.
    #[inline(always)]
    fn judge<S: Simd>(&self, _: S, rates: &[f32; RUN], brood: &mut Brood) {
        let Self { halvings, seed, sharpness, last } = *self;
        for (back, rate) in rates.iter().enumerate() {
            let slot = last - back as i64;
            let rank = ((slot as u32).reverse_bits() >> 1 >> (31 - halvings)) as i32;
            // A fraction that differs each second, so that a rate of 2.5 has a third birth in half.
            let fraction = (((slot as u64 >> halvings) as u32).wrapping_mul(GOLDEN) >> 8) as i32;
            let weight = (rate - rank as f32 - fraction as f32 / (1 << 24) as f32) * sharpness;
            brood.ids[back] = fold(slot << (FINEST - halvings)) ^ seed;
            brood.weights[back] = if weight < 1.0 { weight } else { 1.0 };
        }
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
