//! Reads a sound between its samples, through rubato's windowed sinc filters.
//!
//! A voice's rate can change on any sample, and the mix must not depend on how it is cut into
//! buffers. So the filter is applied at each position by itself, and keeps no state.

use std::ops::Range;
use std::sync::OnceLock;

use kira::Frame;
use rubato::WindowFunction;
use rubato::sinc_interpolator::{AnyInterpolator, SincInterpolator, make_interpolator};

/// The length of the filter for a step of 1 or less. A larger step needs one that much longer.
const TAPS: usize = 128;
/// How many positions between two samples that filter is worked out for.
const PHASES: usize = 256;
/// Steps of up to 2 to this power are filtered. Longer filters would overload the audio thread.
const OCTAVES: usize = 5;
const FILTERS_AN_OCTAVE: usize = 8;
/// The most samples before its position that a filter reads.
pub(super) const REACH: usize = (TAPS << OCTAVES) / 2;

struct Filter {
    sincs: AnyInterpolator<f32>,
    /// Makes up for rubato's rounding, so that a steady level comes out as it went in.
    gain: f32,
}

/// Each takes about 128 KB, and is made when it is first needed.
static FILTERS: [OnceLock<Filter>; OCTAVES * FILTERS_AN_OCTAVE + 1] =
    [const { OnceLock::new() }; _];

/// How many samples of a file go by for each sample of the output.
#[derive(Clone, Copy)]
pub(super) struct Step(pub f64);

impl Step {
    /// Makes its filter, which the audio thread has no time to do.
    pub fn prepare(self) {
        let Some(slot) = FILTERS.get(self.filter_index()) else { return };
        slot.get_or_init(|| {
            let step = libm::exp2(self.filter_index() as f64 / FILTERS_AN_OCTAVE as f64);
            let taps = (TAPS as f64 * step) as usize;
            let window = WindowFunction::BlackmanHarris;
            let cutoff = rubato::calculate_cutoff(TAPS, window);
            let phases = PHASES >> (self.filter_index() / FILTERS_AN_OCTAVE);
            let sincs = make_interpolator::<f32>(taps, step.recip(), Some(cutoff), phases, window);
            let weights = sincs.get_sincs().iter().flat_map(|sinc| sinc.iter());
            let gain = phases as f64 / weights.map(|&weight| f64::from(weight)).sum::<f64>();
            Filter { sincs, gain: gain as f32 }
        });
    }

    /// It is rounded up, so that the cutoff is never too high.
    fn filter_index(self) -> usize {
        (libm::log2(self.0) * FILTERS_AN_OCTAVE as f64 - 1e-6).ceil() as usize
    }
}

/// Where a [`Resampler`] gets its samples.
pub(super) trait Source {
    /// Passes `take` the samples in `range`, in order. `None` if some are not ready.
    fn read(&self, range: Range<i64>, take: impl FnMut(&[Frame])) -> Option<()>;
}

/// Holds the stretch of one sound that the filter is passing over, a channel at a time.
pub(super) struct Resampler {
    left: Vec<f32>,
    right: Vec<f32>,
    start: i64,
    filter: Option<&'static Filter>,
    is_at_file_rate: bool,
    /// How many samples to fetch beyond those needed now.
    ahead: usize,
}

impl Resampler {
    const CAPACITY: usize = 4 * REACH;

    pub fn new() -> Self {
        let [left, right] = [(); 2].map(|()| Vec::with_capacity(Self::CAPACITY));
        Self { left, right, start: 0, filter: None, is_at_file_rate: false, ahead: 0 }
    }

    /// Gets ready to make `count` samples of another sound, a [prepared](Step::prepare) `step` apart.
    pub fn begin(&mut self, step: Step, count: usize) {
        self.left.clear();
        self.filter = FILTERS.get(step.filter_index()).and_then(OnceLock::get);
        self.is_at_file_rate = (step.0 - 1.0).abs() < 1e-9;
        self.ahead = self.filter.map_or(0, |_| (step.0 * count as f64) as usize + 1);
    }

    /// The sound at `position`, which is counted in its own samples and is not negative.
    #[inline]
    pub fn at(&mut self, source: &impl Source, position: f64) -> Option<Frame> {
        let nearest = (position + 0.5) as i64;
        let is_exact = self.is_at_file_rate && (position - nearest as f64).abs() < 1e-4;
        let Some(Filter { sincs, gain }) = self.filter.filter(|_| !is_exact) else {
            let at = self.hold(source, nearest, 1)?;
            return Some(Frame::new(self.left[at], self.right[at]));
        };
        let (taps, phases, whole) = (sincs.nbr_points(), sincs.nbr_sincs(), position as i64);
        let at = self.hold(source, whole - taps as i64 / 2, taps + 1)?;
        let phase = (position - whole as f64) * phases as f64;
        // rubato's last row is for a whole position, and its first for one phase later.
        let row = phase as usize + phases - 1;
        let filtered = |row: usize| {
            let (at, sinc) = (at + row / phases, &*sincs.get_sincs()[row % phases]);
            let left = sincs.get_sinc_dot_product(&self.left, at, sinc);
            Frame::new(left, sincs.get_sinc_dot_product(&self.right, at, sinc))
        };
        let (before, after) = (filtered(row), filtered(row + 1));
        Some((before + (after - before) * (phase - phase as usize as f64) as f32) * *gain)
    }

    /// Makes sure that it holds `count` samples from `first` on, and gives the index of the first.
    #[inline]
    fn hold(&mut self, source: &impl Source, first: i64, count: usize) -> Option<usize> {
        let held = usize::try_from(first.saturating_sub(self.start)).ok();
        if let Some(at) = held.filter(|at| at.saturating_add(count) <= self.left.len()) {
            return Some(at);
        }
        self.left.clear();
        self.right.clear();
        self.start = first;
        let end = first.checked_add((count + self.ahead).min(Self::CAPACITY) as i64)?;
        source.read(first..end, |frames| {
            self.left.extend(frames.iter().map(|frame| frame.left));
            self.right.extend(frames.iter().map(|frame| frame.right));
        })?;
        Some(0)
    }
}
