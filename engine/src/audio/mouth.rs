//! The shapes of a mouth.

use std::ops::Range;

use crate::Time;

/// A shape of the mouth, as the `viseme_*` morph targets name them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named after its sound")]
pub enum Viseme {
    Aa,
    Ih,
    Ou,
    E,
    Oh,
    Pp,
    Ff,
    Th,
    Dd,
    Kk,
    Ch,
    Ss,
    Nn,
    Rr,
}

/// How much of each [`Viseme`] shows. The weights sum to 1 at most, and the rest is silence.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mouth(pub [f32; 14]);

impl Mouth {
    /// How far each viseme opens the jaw.
    pub const OPENINGS: [f32; 14] =
        [1.0, 0.4, 0.35, 0.65, 0.7, 0.0, 0.05, 0.2, 0.25, 0.35, 0.2, 0.08, 0.25, 0.3];
    /// How far ahead of its sound a shape is.
    pub const LEAD: Time = Time::from_flicks(Time::SECOND.flicks() * 3 / 100);
    /// The least time that a shape lasts.
    pub const BLEND: Time = Time::from_flicks(Time::SECOND.flicks() * 7 / 100);

    /// How far open it is, from 0 to 1.
    pub fn opening(&self) -> f32 {
        self.0.iter().zip(Self::OPENINGS).map(|(weight, opening)| weight * opening).sum()
    }

    /// The mouth at `time`, from shapes that follow each other. `near` is given a stretch of time,
    /// and answers with at least the shapes that are in it.
    pub fn of_shapes<I>(time: Time, near: impl FnOnce(Range<Time>) -> I) -> Self
    where
        I: Iterator<Item = (Range<Time>, Viseme)>,
    {
        let (from, mut mouth) = (time - Self::BLEND.scaled(0.5), Self::default());
        for (range, viseme) in near(from..from + Self::BLEND) {
            let within = range.end.min(from + Self::BLEND) - range.start.max(from);
            mouth.0[viseme as usize] += within.fraction_of(Self::BLEND).max(0.0) as f32;
        }
        mouth
    }
}
