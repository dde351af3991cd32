//! The unit of time.

use std::fmt;
use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use serde::{Deserialize, Serialize};

const PER_SECOND: i64 = 705_600_000;

/// An instant or a length of time, as a count of flicks (705,600,000 a second).
///
/// Every common frame rate and sample rate is a whole number of flicks. Arithmetic saturates.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Time(i64);

/// Seconds, rounded to the nearest flick.
pub fn seconds(seconds: f64) -> Time {
    Time::nearest(seconds * PER_SECOND as f64)
}

impl Time {
    /// No time at all.
    pub const ZERO: Self = Self(0);
    /// The smallest step of time.
    pub const FLICK: Self = Self(1);
    /// One second.
    pub const SECOND: Self = Self(PER_SECOND);
    /// Ten years: the longest time that a file or a command may name.
    pub const LIMIT: Self = Self(PER_SECOND * 315_576_000);
    /// Later than any time a simulation reaches. Its negation is earlier than any.
    pub const FOREVER: Self = Self(1 << 61);

    /// The time of so many flicks.
    pub const fn from_flicks(flicks: i64) -> Self {
        Self(flicks)
    }

    /// The count of flicks.
    pub const fn flicks(self) -> i64 {
        self.0
    }

    /// The nearest number of seconds.
    #[inline]
    pub fn as_seconds(self) -> f64 {
        self.0 as f64 / PER_SECOND as f64
    }

    /// This time multiplied by `factor`, to the nearest flick.
    #[inline]
    pub fn scaled(self, factor: f64) -> Self {
        if factor == 1.0 { self } else { Self::nearest(self.0 as f64 * factor) }
    }

    /// This time divided by `divisor`, to the nearest flick. Dividing by zero gives
    /// [`FOREVER`](Self::FOREVER), unless this time is zero.
    #[inline]
    pub fn divided(self, divisor: f64) -> Self {
        if divisor == 1.0 { self } else { Self::nearest(self.0 as f64 / divisor) }
    }

    /// How far through `whole` this time is: 0 at its start and 1 at its end, or if it is empty.
    #[inline]
    pub fn fraction_of(self, whole: Self) -> f64 {
        if whole.0 > 0 { self.0 as f64 / whole.0 as f64 } else { 1.0 }
    }

    /// This time wrapped into `[0, period)`; zero if the period is empty.
    #[inline]
    pub fn wrapped(self, period: Self) -> Self {
        match period.0 {
            ..=0 => Self::ZERO,
            period if (0..period).contains(&self.0) => self,
            period => Self(self.0.rem_euclid(period)),
        }
    }

    // Not `f64::round`, which is a library call on plain x86-64.
    #[inline]
    fn nearest(flicks: f64) -> Self {
        let rounded = (flicks + 0.5f64.copysign(flicks)) as i64;
        Self(rounded.clamp(-Self::FOREVER.0, Self::FOREVER.0))
    }
}

impl Add for Time {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Time {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Mul<i64> for Time {
    type Output = Self;
    #[inline]
    fn mul(self, count: i64) -> Self {
        Self(self.0.saturating_mul(count))
    }
}

impl Neg for Time {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

impl AddAssign for Time {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Time {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

/// Seconds, to the nearest microsecond.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} s", (self.as_seconds() * 1e6).round() / 1e6 + 0.0)
    }
}

impl fmt::Debug for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} s", self.as_seconds())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_rates_are_exact() {
        for rate in [24, 25, 30, 60, 90, 120, 144, 44_100, 48_000] {
            assert_eq!(seconds(1.0 / rate as f64) * rate, Time::SECOND, "{rate} Hz");
        }
    }

    #[test]
    fn scaling_rounds_to_the_nearest_flick_on_both_sides_of_zero() {
        assert_eq!(Time(10).scaled(0.26), Time(3));
        assert_eq!(Time(-10).scaled(0.26), Time(-3));
        assert_eq!(Time(10).divided(3.0), Time(3));
    }

    #[test]
    fn extremes_saturate() {
        assert_eq!(Time::LIMIT.scaled(1e6), Time::FOREVER);
        assert_eq!(Time::SECOND.divided(0.0), Time::FOREVER);
        assert_eq!(Time::ZERO.divided(0.0), Time::ZERO);
        assert_eq!(seconds(f64::NAN), Time::ZERO);
    }
}
