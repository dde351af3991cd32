//! The samples of one voice.

use std::sync::Arc;

use kira::{Frame, interpolate_frame};

use super::{Grid, TOLERANCE};
use crate::Time;
use crate::audio::score::Pace;
use crate::audio::voice::Voice;
use crate::audio::{Sound, VoiceId};
use crate::time::Anchor;

/// A voice as the mixer has it.
pub(in crate::audio) struct Part {
    pub id: VoiceId,
    pub sound: Arc<Sound>,
    voice: Voice,
    bus: usize,
    /// The flicks by which its age is ahead of the world's. Always 0 offline.
    lead: f64,
    seam: Seam,
}

impl Part {
    pub fn new(id: VoiceId, voice: Voice, sound: Arc<Sound>, bus: usize) -> Self {
        Self { id, sound, voice, bus, lead: 0.0, seam: Seam::default() }
    }

    /// Goes on from where `earlier` had got to, though the cursor moves from `before` to `after`.
    pub(super) fn continue_from(&mut self, earlier: &Self, grid: Grid, before: i64, after: i64) {
        // After a load, an id may mean another voice.
        if !Arc::ptr_eq(&self.voice.playback, &earlier.voice.playback) {
            return;
        }
        (self.lead, self.seam) = (earlier.lead, earlier.seam);
        let (Some(left), _) = in_force(&earlier.voice.ages, Anchor::instant, grid, before) else {
            return;
        };
        // What changes at `after` itself is news, which the lead must not hide.
        let (found, _) = in_force(&earlier.voice.ages, Anchor::instant, grid, after);
        self.lead += age_at(left, grid, before) - age_at(found.unwrap_or(left), grid, after);
        let tolerance = TOLERANCE.flicks() as f64 * left.rate().max(1.0);
        if self.lead.abs() > tolerance && !self.voice.playback.is_free {
            (self.lead, self.seam.is_torn) = (0.0, true);
        }
    }

    /// Adds its sound to `out`, which begins at the sample `first`.
    pub(super) fn add_to(
        &mut self,
        mut out: &mut [Frame],
        grid: Grid,
        mut first: i64,
        buses: &[Vec<(Time, f32)>],
        pace: Pace,
    ) {
        let Some(frames) = self.sound.frames() else { return };
        let silent_from = grid.frame_of(self.voice.stopped_by());
        while !out.is_empty() {
            let (age, mut next) = in_force(&self.voice.ages, Anchor::instant, grid, first);
            let mut gain = self.voice.playback.volume;
            for bus in std::iter::once(0).chain((self.bus > 0).then_some(self.bus)) {
                let (volume, change) = in_force(&buses[bus], |&(set, _)| set, grid, first);
                gain *= volume.map_or(1.0, |&(_, volume)| volume);
                next = next.min(change);
            }
            let count = next.saturating_sub(first).min(out.len() as i64);
            let (run, rest) = out.split_at_mut(count as usize);
            let age = age.filter(|age| age.rate() > 0.0 && first < silent_from);
            if age.is_some() || pace == Pace::RealTime {
                for (frame, out) in (first..).zip(run) {
                    let sample = age.filter(|_| frame < silent_from).and_then(|age| {
                        let sample = self.sample(frames, age_at(age, grid, frame) + self.lead)?;
                        Some(sample * (gain * self.gain_of_stops(grid, frame)))
                    });
                    *out += match pace {
                        Pace::Offline => sample.unwrap_or_default(),
                        Pace::RealTime => self.seam.smooth(sample),
                    };
                }
            }
            (out, first) = (rest, first + count);
        }
    }

    /// Its sound at an age in flicks, with its own fades; `None` outside its length.
    #[inline]
    fn sample(&self, frames: &[Frame], age: f64) -> Option<Frame> {
        let (playback, length) = (&*self.voice.playback, self.voice.length.flicks() as f64);
        if !(0.0..length).contains(&age) || frames.is_empty() {
            return None;
        }
        let offset = playback.clip_in.flicks() as f64 + age * playback.pitch;
        let position = offset * f64::from(self.sound.sample_rate()) / Time::SECOND.flicks() as f64;
        let (whole, last) = (position as i64, frames.len() as i64 - 1);
        let [before, at, after, beyond] = [-1, 0, 1, 2].map(|step| {
            let index = whole.saturating_add(step);
            let wraps = playback.looping && index > last;
            frames[if wraps { index % (last + 1) } else { index.clamp(0, last) } as usize]
        });
        let fraction = (position - whole as f64).min(1.0) as f32;
        let fade = |part: f64, fade: Time| match fade.flicks() as f64 {
            fade if part < fade => part / fade,
            _ => 1.0,
        };
        let gain = fade(age, playback.fade_in) * fade(length - age, playback.fade_out);
        Some(interpolate_frame(before, at, after, beyond, fraction) * gain as f32)
    }

    #[inline]
    fn gain_of_stops(&self, grid: Grid, frame: i64) -> f32 {
        let gains = self.voice.stops.iter().map(|stop| {
            let (start, end) =
                (grid.frame_of(stop.instant), grid.frame_of(stop.instant + stop.fade));
            if frame < start { 1.0 } else { (end - frame) as f32 / (end - start) as f32 }
        });
        gains.product()
    }
}

/// The last of `changes` made by the sample `frame`, and the sample of the next one.
fn in_force<T>(
    changes: &[T],
    instant: impl Fn(&T) -> Time,
    grid: Grid,
    frame: i64,
) -> (Option<&T>, i64) {
    let made = changes.partition_point(|change| grid.frame_of(instant(change)) <= frame);
    let next = changes.get(made).map_or(i64::MAX, |change| grid.frame_of(instant(change)));
    (changes[..made].last(), next)
}

/// An age in flicks. It is counted from the anchor's nearest sample, so that a file at the output's
/// own rate comes out untouched.
#[inline]
fn age_at(age: &Anchor, grid: Grid, frame: i64) -> f64 {
    let elapsed = (frame - grid.frame_of(age.instant())) as f64 * grid.flicks_per_frame;
    age.time_at(age.instant()).flicks() as f64 + elapsed * age.rate()
}

/// Spreads the step that a cut makes in the wave over a few milliseconds, so that it does not click.
#[derive(Clone, Copy, Default)]
struct Seam {
    last: Option<Frame>,
    offset: Frame,
    is_torn: bool,
}

impl Seam {
    #[inline]
    fn smooth(&mut self, sample: Option<Frame>) -> Frame {
        let level = sample.unwrap_or_default();
        if std::mem::take(&mut self.is_torn) || sample.is_some() != self.last.is_some() {
            self.offset += self.last.unwrap_or_default() - level;
        }
        let is_audible = self.offset.left.abs() + self.offset.right.abs() > 1e-6;
        self.offset = if is_audible { self.offset * 0.98 } else { Frame::ZERO };
        self.last = sample;
        level + self.offset
    }
}
