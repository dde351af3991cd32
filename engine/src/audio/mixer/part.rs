//! The samples of one voice.

use std::ops::Range;
use std::sync::Arc;

use kira::Frame;
use smallvec::SmallVec;

use super::Grid;
use super::leeway::Leeway;
use super::samples::Samples;
use super::seam::Seam;
use crate::Time;
use crate::audio::ducking::Turn;
use crate::audio::pacing::{Pace, TOLERANCE};
use crate::audio::resample::{Resampler, Step};
use crate::audio::stream::Stream;
use crate::audio::voice::Voice;
use crate::audio::{Ducking, Sound, VoiceId};
use crate::time::Anchor;

/// What all the parts of a score are mixed through.
pub(super) struct Desk<'a> {
    pub grid: Grid,
    pub pace: Pace,
    /// The samples of the step that the score was read after.
    pub step: Range<i64>,
    pub buses: &'a [Vec<(Time, f32)>],
    pub ducks: &'a [(Ducking, Vec<Turn>)],
}

/// A voice as the mixer has it.
pub(in crate::audio) struct Part {
    pub id: VoiceId,
    pub sound: Arc<Sound>,
    /// Where its samples come from, if the sound has not been decoded whole.
    pub stream: Option<Arc<Stream>>,
    pub voice: Voice,
    /// If it is placed in space, the gain of each channel at the start and the end of the step.
    pub ears: Option<[Frame; 2]>,
    /// Which of the score's ducks lower it.
    pub ducks: SmallVec<[usize; 2]>,
    bus: usize,
    /// The flicks by which its age is ahead of the world's. Always 0 offline.
    lead: f64,
    /// How far behind the world it was when it started, resumed or was last pulled into step.
    pub(super) latency: Time,
    /// In real time, the gains that have been reached on the way to `ears`.
    glide: Option<Frame>,
    seam: Seam,
}

impl Part {
    pub fn new(id: VoiceId, voice: Voice, sound: Arc<Sound>, bus: usize) -> Self {
        let (stream, ears, ducks, lead, latency, glide, seam) = Default::default();
        Self { id, sound, stream, voice, ears, ducks, bus, lead, latency, glide, seam }
    }

    /// Has it move from the gains that the step before left. It keeps them if it has lost its place.
    pub fn place_from(&mut self, earlier: Option<Frame>) {
        if let Some(earlier) = earlier {
            self.ears = Some([earlier, self.ears.map_or(earlier, |[_, last]| last)]);
        }
    }

    /// The earliest sample of the file that a score from `from` on may play, if it plays any.
    pub fn first_needed(&self, from: Time) -> Option<usize> {
        let from = from - TOLERANCE;
        let start = self.voice.sounding().find(|span| span.end > from)?.start.max(from);
        let age = self.voice.ages.iter().rfind(|age| age.instant() <= start)?.time_at(start);
        Some(self.position(age.flicks() as f64) as usize)
    }

    /// The place in the file at an age in flicks, in samples, and counting on through a loop.
    #[inline]
    fn position(&self, age: f64) -> f64 {
        let playback = &*self.voice.playback;
        let offset = playback.clip_in.flicks() as f64 + age * playback.pitch;
        offset * f64::from(self.sound.sample_rate()) / Time::SECOND.flicks() as f64
    }

    /// How fast it reads its file while its age runs as `age` does.
    pub fn step(&self, age: &Anchor, grid: Grid) -> Step {
        let file_rate = f64::from(self.sound.sample_rate());
        let ratio = file_rate * grid.flicks_per_frame / Time::SECOND.flicks() as f64;
        Step(age.rate() * self.voice.playback.pitch * ratio)
    }

    /// Goes on from where `earlier` had got to, though the cursor moves from `before` to `after`.
    pub(super) fn continue_from(&mut self, earlier: &Self, grid: Grid, before: i64, after: i64) {
        // After a load, an id may mean another voice.
        if !Arc::ptr_eq(&self.voice.playback, &earlier.voice.playback) {
            return;
        }
        (self.seam, self.glide) = (earlier.seam, earlier.glide);
        // What the `audio` clock has caught up with is no longer a lead.
        self.lead = earlier.lead - (self.voice.shifted - earlier.voice.shifted).flicks() as f64;
        if earlier.voice.age().rate() > 0.0 || earlier.latency > self.latency {
            self.latency = earlier.latency;
        }
        // One that the cursor had not reached is delayed, so that it keeps its beginning.
        let (left, _) = in_force(&earlier.voice.ages, Anchor::instant, grid, before);
        let Some(left) = left.or(earlier.voice.ages.first()) else { return };
        // What changes at `after` itself is news, which the lead must not hide.
        let (found, _) = in_force(&earlier.voice.ages, Anchor::instant, grid, after);
        self.lead += age_at(left, grid, before) - age_at(found.unwrap_or(left), grid, after);
    }

    /// Puts it `target` behind the world if it is too far off. The cursor is `latency` behind.
    pub(super) fn pull_into_step(&mut self, latency: Time, target: Time, leeway: Leeway) {
        let rate = self.voice.age().rate();
        // One that is fading out has nothing left to keep in step with.
        if self.voice.playback.is_free || rate <= 0.0 || self.voice.stopped_by() < Time::FOREVER {
            return;
        }
        let ahead = self.lead - latency.flicks() as f64 * rate;
        let exceeds = |gap: f64, limit: Time| gap > limit.flicks() as f64 * rate.max(1.0);
        // However long the step was, one that is level with the cursor is not late.
        let is_late = self.lead < 0.0 && exceeds(-ahead, leeway.voice_behind(self.latency));
        if is_late || exceeds(ahead, leeway.voice_ahead()) {
            self.lead = (latency - target).flicks() as f64 * rate;
            (self.latency, self.seam.is_torn) = (target, true);
        }
    }

    /// Adds its sound to `out`, which begins at the sample `first`.
    pub(super) fn add_to(
        &mut self,
        mut out: &mut [Frame],
        mut first: i64,
        desk: &Desk<'_>,
        resampler: &mut Resampler,
    ) {
        let Desk { grid, pace, buses, .. } = *desk;
        let (sound, stream) = (self.sound.clone(), self.stream.clone());
        let looping = self.voice.playback.looping;
        let samples = Samples { sound: &sound, stream: stream.as_deref(), looping, pace };
        let (seam_decay, glide_decay) = (grid.decay(0.001), grid.decay(0.02));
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
            let age = age.copied().filter(|age| age.rate() > 0.0 && first < silent_from);
            if let Some(age) = &age {
                resampler.begin(self.step(age, grid), run.len());
                if let Some(stream) = &stream {
                    stream.set_heard(self.position(age_at(age, grid, first) + self.lead) as usize);
                }
            }
            if age.is_some() || pace == Pace::RealTime {
                for (frame, out) in (first..).zip(run) {
                    let sample = age.filter(|_| frame < silent_from).and_then(|age| {
                        let age = age_at(&age, grid, frame) + self.lead;
                        let sample = self.sample(&samples, resampler, age)?;
                        let gain = gain
                            * self.gain_of_stops(grid, frame)
                            * self.gain_of_ducks(desk, frame);
                        Some(self.placed(sample, desk, frame, glide_decay) * gain)
                    });
                    *out += match pace {
                        Pace::Offline => sample.unwrap_or_default(),
                        Pace::RealTime => self.seam.smooth(sample, seam_decay),
                    };
                }
            }
            (out, first) = (rest, first + count);
        }
    }

    /// Its sound at an age in flicks, with its own fades; `None` outside its length, or where a
    /// stream is not ready.
    #[inline]
    fn sample(&self, samples: &Samples<'_>, resampler: &mut Resampler, age: f64) -> Option<Frame> {
        let (playback, length) = (&*self.voice.playback, self.voice.length.flicks() as f64);
        if !(0.0..length).contains(&age) {
            return None;
        }
        let fade = |part: f64, fade: Time| match fade.flicks() as f64 {
            fade if part < fade => part / fade,
            _ => 1.0,
        };
        let gain = fade(age, playback.fade_in) * fade(length - age, playback.fade_out);
        Some(resampler.at(samples, self.position(age))? * gain as f32)
    }

    /// A sample as it is heard from its place. The gains move a little on every sample, since a
    /// jump on every step would be heard as a buzz.
    #[inline]
    fn placed(&mut self, sample: Frame, desk: &Desk<'_>, frame: i64, decay: f32) -> Frame {
        let Some([from, to]) = self.ears else { return sample };
        let Range { start, end } = desk.step;
        let ears = match desk.pace {
            Pace::Offline => {
                from + (to - from) * ((frame - start) as f32 / (end - start).max(1) as f32)
            }
            // A device is never quite within the step, so it chases the latest place instead.
            Pace::RealTime => *self.glide.insert(to + (self.glide.unwrap_or(to) - to) * decay),
        };
        ears * ((sample.left + sample.right) * 0.5)
    }

    /// The lowest gain that any duck gives it.
    #[inline]
    fn gain_of_ducks(&self, desk: &Desk<'_>, frame: i64) -> f32 {
        let Desk { grid, ducks, .. } = *desk;
        let gains = self.ducks.iter().filter_map(|&index| {
            let (rule, turns) = &ducks[index];
            let turn = in_force(turns, |turn| turn.instant, grid, frame).0?;
            let elapsed = (frame - grid.frame_of(turn.instant)) as f64 * grid.flicks_per_frame;
            Some(1.0 - rule.depth * turn.amount_after(elapsed, rule) as f32)
        });
        gains.fold(1.0, f32::min)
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
