//! Finds the shapes of a mouth in the sound of speech.
//!
//! A vowel is told by where its energy lies among the frequencies of the first two formants. The
//! lips close when the energy above 500 Hz drops, as it does for m and b, which are loud below that.
//! Each second is analysed when first needed, from its own samples alone.

use std::array::from_fn;
use std::sync::OnceLock;

use super::decode::Reader;
use super::{Mouth, Viseme};
use crate::Time;

/// Frames a second.
const RATE: usize = 100;
/// Fifteen bands a quarter of an octave apart from 250 Hz, and a wide one for hiss.
const BANDS: usize = 16;
/// For the five vowels: the centres of the lower and of the upper bands, in octaves above 250 Hz.
const VOWELS: [[f32; 2]; 5] = [[1.5, 2.45], [0.45, 3.2], [0.5, 2.75], [1.0, 2.92], [1.08, 2.35]];
/// How far vowels of one kind differ in those.
const SPREAD: [f32; 2] = [0.3, 0.17];
/// A level is judged against the loudest within so many frames, or against this, in decibels.
const CONTEXT: isize = 150;
const QUIETEST_PEAK: f32 = -45.0;
/// How far below that peak the mouth is shut, and wholly open.
const SHUT: f32 = 32.0;
const OPEN: f32 = 6.0;

#[derive(Clone, Copy)]
struct Frame {
    /// In decibels: of the bands that a closed mouth muffles, and of hiss.
    level: f32,
    hiss: f32,
    vowels: [f32; 5],
}

const SILENCE: Frame = Frame { level: -200.0, hiss: -200.0, vowels: [0.2; 5] };

/// The frames of one sound, by the second.
pub(super) struct Analysis(Box<[OnceLock<Box<[Frame; RATE]>>]>);

impl Analysis {
    pub fn new(length: Time) -> Self {
        Self((0..=length.flicks() / Time::SECOND.flicks()).map(|_| OnceLock::new()).collect())
    }

    pub fn mouth(&self, time: Time, sample_rate: u32, reader: impl Fn() -> Reader) -> Mouth {
        let frame = |at: isize| {
            let second = usize::try_from(at).ok().map(|at| (at / RATE, at % RATE));
            let found = second.and_then(|(second, at)| {
                Some(
                    &self.0.get(second)?.get_or_init(|| analyse(reader(), sample_rate, second))[at],
                )
            });
            found.unwrap_or(&SILENCE)
        };
        let place = (time + Mouth::LEAD).as_seconds() * RATE as f64 - 0.5;
        let (at, share) = (place.floor() as isize, (place - place.floor()) as f32);
        let [one, other] = [at, at + 1].map(|at| shape(at, frame));
        Mouth(from_fn(|it| one.0[it] + (other.0[it] - one.0[it]) * share))
    }
}

fn shape<'a>(at: isize, frame: impl Fn(isize) -> &'a Frame) -> Mouth {
    let around = |reach: isize| at - reach..=at + reach;
    let peak = around(CONTEXT).map(|it| frame(it).level).fold(QUIETEST_PEAK, f32::max);
    let strength = |level: f32| ((level - peak + SHUT) / (SHUT - OPEN)).clamp(0.0, 1.0);
    // The least of three frames, so that a short closure survives the smoothing.
    let voice =
        |at: isize| strength(frame(at - 1).level.min(frame(at).level).min(frame(at + 1).level));
    let voiced = around(2).map(voice).sum::<f32>() / 5.0;
    let hissing = |it| {
        ((frame(it).hiss - frame(it).level + 8.0) / 6.0).clamp(0.0, 1.0)
            * (2.0 * strength(frame(it).hiss)).min(1.0)
    };
    let hiss = around(3).map(hissing).sum::<f32>() / 7.0;

    let mut mouth = Mouth::default();
    for it in around(3) {
        (0..5).for_each(|vowel| mouth.0[vowel] += frame(it).vowels[vowel] * (voice(it) + 1e-3));
    }
    let sum: f32 = mouth.0.iter().sum();
    mouth.0 = mouth.0.map(|it| it / sum * voiced * (1.0 - hiss));
    mouth.0[Viseme::Ss as usize] = hiss;
    // A short gap between two sounds is made by the lips. A long one is a pause.
    let loudest =
        |from: isize| (from..from + 12).map(|it| strength(frame(it).level)).fold(0.0, f32::max);
    let pressed = loudest(at - 12).min(loudest(at + 1)) * (1.0 - 3.0 * voiced).max(0.0);
    mouth.0[Viseme::Pp as usize] = pressed * (1.0 - hiss);
    mouth
}

fn analyse(mut reader: Reader, sample_rate: u32, second: usize) -> Box<[Frame; RATE]> {
    // Two frames before the first let the filters settle, and give it a neighbour.
    let edge =
        |frame: usize| (second * RATE + frame).saturating_sub(2) * sample_rate as usize / RATE;
    let samples = reader.read(edge(0), edge(RATE + 2) - edge(0));
    let mut filters = Filters::new(sample_rate as f32);
    let energies: [[f32; BANDS]; RATE + 2] = from_fn(|frame| {
        let own = &samples[edge(frame) - edge(0)..edge(frame + 1) - edge(0)];
        filters.energies(own.iter().map(|it| 0.5 * (it.left + it.right)))
    });
    Box::new(from_fn(|frame| describe(&energies[frame + 1], &energies[frame + 2])))
}

fn describe(before: &[f32; BANDS], energy: &[f32; BANDS]) -> Frame {
    let decibels = |bands: std::ops::Range<usize>| {
        10.0 * libm::log10f(bands.map(|it| before[it] + energy[it]).sum::<f32>() / 2.0 + 1e-20)
    };
    // Speech falls by about 6 dB an octave.
    let even = |band: usize| energy[band] * libm::exp2f(octaves(band) * 2.0) + 1e-12;
    let centre = |bands: std::ops::Range<usize>, weight: &dyn Fn(usize) -> f32| {
        bands.clone().map(|it| weight(it) * octaves(it)).sum::<f32>()
            / bands.map(weight).sum::<f32>()
    };
    let formants = [centre(0..9, &even), centre(7..15, &|it| even(it).sqrt())];
    let nearness = VOWELS.map(|vowel| {
        let distance: f32 =
            (0..2).map(|it| (formants[it] - vowel[it]) / SPREAD[it]).map(|it| it * it).sum();
        ((0.3 + distance) * (0.3 + distance)).recip()
    });
    let sum: f32 = nearness.iter().sum();
    Frame { level: decibels(4..15), hiss: decibels(15..16), vowels: nearness.map(|it| it / sum) }
}

fn octaves(band: usize) -> f32 {
    band as f32 / 4.0
}

/// Two band-pass filters in a row for each band, side by side so that they vectorise.
struct Filters {
    gain: [f32; BANDS],
    feedback: [[f32; BANDS]; 2],
    state: [[[f32; BANDS]; 2]; 2],
}

impl Filters {
    fn new(sample_rate: f32) -> Self {
        let bands: [_; BANDS] = from_fn(|band| {
            let (hertz, quality) =
                if band < 15 { (250.0 * libm::exp2f(octaves(band)), 5.0) } else { (5000.0, 1.2) };
            let (sin, cos) = libm::sincosf(std::f32::consts::TAU * (hertz / sample_rate).min(0.45));
            let width = sin / (2.0 * quality);
            [width, -2.0 * cos, 1.0 - width].map(|it| it / (1.0 + width))
        });
        let [gain, one, other] = from_fn(|part| bands.map(|it| it[part]));
        Self { gain, feedback: [one, other], state: Default::default() }
    }

    fn energies(&mut self, samples: impl ExactSizeIterator<Item = f32>) -> [f32; BANDS] {
        let (mut sums, count) = ([0.0; BANDS], samples.len().max(1) as f32);
        for (sample, sign) in samples.zip([1e-9, -1e-9].into_iter().cycle()) {
            // The trace of noise keeps silence from decaying into slow, subnormal numbers.
            let mut signal =
                [if sample.is_finite() { sample.clamp(-4.0, 4.0) } else { 0.0 }; BANDS];
            for [first, second] in &mut self.state {
                for band in 0..BANDS {
                    let input = signal[band] * self.gain[band];
                    signal[band] = input + first[band] + sign;
                    first[band] = second[band] - self.feedback[0][band] * signal[band];
                    second[band] = -input - self.feedback[1][band] * signal[band];
                }
            }
            (0..BANDS).for_each(|band| sums[band] += signal[band] * signal[band]);
        }
        sums.map(|sum| sum / count)
    }
}
