//! Frame rates, NTSC's among them, and the instants of their frames.

use super::Time;

/// Frames a second, as an exact fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameRate {
    frames: u64,
    seconds: u64,
}

impl FrameRate {
    /// Sixty frames a second.
    pub const SIXTY: Self = Self { frames: 60, seconds: 1 };
    /// Thirty frames a second.
    pub const THIRTY: Self = Self { frames: 30, seconds: 1 };

    /// The rate that people mean by `fps`: 29.97 and its kin are the NTSC fractions over 1001.
    ///
    /// `None` unless it lies between 0.001 and 1,000,000.
    pub fn from_fps(fps: f64) -> Option<Self> {
        if !(0.001..=1e6).contains(&fps) {
            return None;
        }
        let ntsc =
            [24, 30, 48, 60, 120].into_iter().find(|&n| (n as f64 / 1.001 - fps).abs() < 0.005);
        Some(match ntsc {
            Some(nominal) => Self { frames: nominal * 1000, seconds: 1001 },
            None if fps.fract() == 0.0 => Self { frames: fps as u64, seconds: 1 },
            None => Self { frames: (fps * 1e6).round() as u64, seconds: 1_000_000 },
        })
    }

    /// The rate as a number.
    pub fn fps(self) -> f64 {
        self.frames as f64 / self.seconds as f64
    }

    /// The instant at which frame number `frame` begins, to the nearest flick. Frame 0 is at 0.
    pub fn frame_start(self, frame: u64) -> Time {
        let scaled =
            i128::from(frame) * i128::from(self.seconds) * i128::from(Time::SECOND.flicks());
        let flicks = (scaled + i128::from(self.frames / 2)) / i128::from(self.frames);
        Time::from_flicks(flicks.min(i128::from(Time::FOREVER.flicks())) as i64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_never_drift() {
        let start = |fps, frame| FrameRate::from_fps(fps).unwrap().frame_start(frame);
        assert_eq!(start(29.97, 30_000), Time::SECOND * 1001);
        assert_eq!(start(11.0, 11 * 36_000), Time::SECOND * 36_000);
        assert_eq!(start(12.5, 25), Time::SECOND * 2);
    }

    #[test]
    fn impossible_rates_are_refused() {
        for fps in [0.0, -1.0, f64::NAN, f64::INFINITY] {
            assert_eq!(FrameRate::from_fps(fps), None);
        }
    }
}
