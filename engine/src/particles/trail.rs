//! Where a moving emitter was when each of its particles was born.

use std::collections::VecDeque;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::Affine3A;
use serde::{Deserialize, Serialize};

use super::motion::Row;
use crate::Time;

/// How many places are kept for one lifetime, however short the steps are.
const DETAIL: f64 = 512.0;

/// Where an emitter has been at each age, oldest first: the only history that particles have.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Trail(VecDeque<(Time, Affine3A)>);

impl Trail {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Notes the place at `age`, and forgets what no particle of this `lifetime` needs.
    pub fn record(&mut self, age: Time, place: Affine3A, lifetime: Time) {
        let places = &mut self.0;
        while places.back().is_some_and(|(latest, _)| *latest >= age) {
            places.pop_back();
        }
        if let Some(at) = places.len().checked_sub(2) {
            let (before, latest) = (places[at], places[at + 1]);
            let stands = before.1 == place && latest.1 == place;
            if stands || latest.0 - before.0 < lifetime.divided(DETAIL) {
                places.pop_back();
            }
        }
        places.push_back((age, place));
        while places.get(1).is_some_and(|(next, _)| *next <= age - lifetime) {
            places.pop_front();
        }
    }

    /// A reader for an emitter that is at `place` at `age`; `None` if it has never been elsewhere.
    pub fn read(&self, age: Time, place: Affine3A) -> Option<Retrace<'_>> {
        let unread = self.0.partition_point(|(then, _)| *then < age);
        let here = (0.0, place);
        let start = Retrace { trail: self, age, place, unread, later: here, earlier: here };
        self.0.range(..unread).any(|(_, then)| *then != place).then_some(start)
    }
}

/// Walks back along a trail. It is quickest when asked about ever earlier times.
pub(super) struct Retrace<'a> {
    trail: &'a Trail,
    age: Time,
    place: Affine3A,
    unread: usize,
    /// The two places around the latest question, and how many seconds ago each was.
    later: (f32, Affine3A),
    earlier: (f32, Affine3A),
}

impl Retrace<'_> {
    /// The columns of [`place`](Self::place) for sixteen times.
    #[inline(always)]
    pub fn places<S: Simd>(&mut self, simd: S, agos: &Row, out: &mut [Row; 12]) {
        let ((near, from), (far, to)) = (&self.later, &self.earlier);
        if !agos.iter().fold(true, |all, ago| all & (near <= ago) & (ago < far)) {
            return self.places_apart(agos, out);
        }
        let share = (f32x16::load_array_ref(simd, agos) - *near) / (far - near);
        let (from, change) = (from.to_cols_array(), difference(from, to).to_cols_array());
        for at in 0..12 {
            out[at] = (share * change[at] + from[at]).to_array();
        }
    }

    #[inline(never)]
    fn places_apart(&mut self, agos: &Row, out: &mut [Row; 12]) {
        let mut place = (f32::NAN, [0.0; 12]);
        for (lane, &ago) in agos.iter().enumerate() {
            if ago != place.0 {
                place = (ago, self.place(ago).to_cols_array());
            }
            out.iter_mut().zip(place.1).for_each(|(row, number)| row[lane] = number);
        }
    }

    /// Where the emitter was `ago` seconds back. Before the trail it stood at the trail's start.
    #[inline]
    fn place(&mut self, ago: f32) -> Affine3A {
        if ago < self.later.0 {
            self.unread = self.trail.0.partition_point(|(then, _)| *then < self.age);
            (self.later, self.earlier) = ((0.0, self.place), (0.0, self.place));
        }
        while ago > self.earlier.0 && self.unread > 0 {
            self.unread -= 1;
            let (then, place) = self.trail.0[self.unread];
            self.later = self.earlier;
            self.earlier = ((self.age - then).as_seconds() as f32, place);
        }
        let ((near, from), (far, to)) = (self.later, self.earlier);
        if ago >= far {
            return to;
        }
        let share = (ago - near) / (far - near);
        let change = difference(&from, &to);
        Affine3A {
            matrix3: from.matrix3 + change.matrix3 * share,
            translation: from.translation + change.translation * share,
        }
    }
}

#[inline(always)]
fn difference(from: &Affine3A, to: &Affine3A) -> Affine3A {
    Affine3A { matrix3: to.matrix3 - from.matrix3, translation: to.translation - from.translation }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::seconds;

    #[test]
    fn stays_short_at_tiny_steps_and_reads_in_any_order() {
        let at = |time: f64| Affine3A::from_translation(Vec3::X * time as f32);
        let mut trail = Trail::default();
        for time in (0..=40_000).map(|step| f64::from(step) / 10_000.0) {
            trail.record(seconds(time), at(time), Time::SECOND);
        }
        assert!(trail.0.len() <= 515, "{}", trail.0.len());
        let mut retrace = trail.read(seconds(4.0), at(4.0)).unwrap();
        for ago in [0.0, 0.75, 0.25, 1.0] {
            assert!((retrace.place(ago).translation.x - (4.0 - ago)).abs() < 1e-4);
        }
    }
}
