//! The simulation's end of a mixer: it gets each voice's samples ready, and posts the score.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use kira::backend::Backend;
use kira::sound::SoundData;
use kira::{AudioManager, Frame};

use super::mixer::{Grid, Mailbox, Mixer, Part, Score};
use super::pacing::{Odometer, Pace};
use super::state::MEMORY;
use super::stream::Stream;
use super::{Playback, Sound, VoiceId};
use crate::{Diagnostic, Time};

pub(super) struct Feed {
    mailbox: Arc<Mutex<Mailbox>>,
    pace: Pace,
    grid: Grid,
    voices: BTreeMap<VoiceId, Kept>,
    /// The sounds whose damage has been reported.
    damaged: Vec<Weak<Sound>>,
    pub odometer: Arc<Odometer>,
    faults: Vec<Diagnostic>,
}

/// What a voice keeps from one score to the next.
struct Kept {
    playback: Arc<Playback>,
    sound: Arc<Sound>,
    stream: Option<Arc<Stream>>,
    ears: Option<Frame>,
}

impl Feed {
    /// The longest sound that is decoded whole. Longer ones are streamed.
    const SHORT: Time = Time::from_flicks(Time::SECOND.flicks() * 10);
    /// The same in samples, for a file whose rate is above 192 kHz.
    const SHORT_FRAMES: usize = 1_920_000;

    /// Starts a mixer on a new manager's main track.
    pub fn start<B: Backend>(manager: &mut AudioManager<B>, pace: Pace, sample_rate: u32) -> Self {
        let (mailbox, odometer) = (Arc::<Mutex<Mailbox>>::default(), Arc::<Odometer>::default());
        let grid = Grid::new(sample_rate.into());
        // This fails only on a track that is full, and this is the track's one sound.
        manager.play(Mixer::new(mailbox.clone(), odometer.clone(), pace, grid)).ok();
        let (voices, damaged, faults) = Default::default();
        Self { mailbox, pace, grid, voices, damaged, odometer, faults }
    }

    pub fn send(&mut self, mut score: Score) {
        self.note_damage();
        let mut earlier = std::mem::take(&mut self.voices);
        for part in &mut score.parts {
            let playback = part.voice.playback.clone();
            // After a load, an id may mean another voice.
            let kept = earlier.remove(&part.id).filter(|it| Arc::ptr_eq(&it.playback, &playback));
            let (stream, ears) = kept.map_or((None, None), |kept| (kept.stream, kept.ears));
            part.place_from(ears);
            self.supply(part, stream, score.from);
            let (stream, ears) = (part.stream.clone(), part.ears.map(|[_, last]| last));
            self.voices.insert(part.id, Kept { playback, sound: part.sound.clone(), stream, ears });
        }
        let mut mailbox = self.mailbox.lock().unwrap_or_else(PoisonError::into_inner);
        if mailbox.is_fresh && mailbox.score.until == score.from {
            score.from = mailbox.score.from.max(score.from - MEMORY);
        }
        std::mem::swap(&mut mailbox.score, &mut score);
        mailbox.is_fresh = true;
    }

    /// Does at once what the streams' threads would soon do.
    pub fn read_ahead(&self) {
        self.voices.values().flat_map(|kept| &kept.stream).for_each(|stream| stream.read_ahead());
    }

    /// Takes the warnings about damage that came to light when a sound was decoded.
    pub fn take_faults(&mut self) -> Vec<Diagnostic> {
        self.note_damage();
        std::mem::take(&mut self.faults)
    }

    /// Sees that a part has the filters and the samples which it needs from the instant `from` on.
    fn supply(&self, part: &mut Part, stream: Option<Arc<Stream>>, from: Time) {
        let (voice, sound) = (&part.voice, &part.sound);
        voice.ages.iter().for_each(|age| part.step(age, self.grid).prepare());
        if self.should_decode_whole(part) {
            sound.decode();
        }
        if sound.frames().is_some() {
            return;
        }
        let Playback { looping, is_free, .. } = *voice.playback;
        part.stream = match (stream, part.first_needed(from), self.pace) {
            (None, Some(due), Pace::Offline) => Some(Stream::new(sound, looping, due)),
            (None, Some(due), Pace::RealTime) => Some(Stream::start(sound, looping, due)),
            (Some(stream), Some(due), Pace::RealTime) => {
                stream.prepare(Some(due).filter(|_| !is_free));
                Some(stream)
            }
            (stream, ..) => stream,
        };
    }

    fn should_decode_whole(&self, part: &Part) -> bool {
        let frames = part.sound.frame_count();
        // A stream would decode such a loop again on each of many laps a second.
        let is_racing = || {
            let step = part.step(&part.voice.age(), self.grid);
            part.voice.playback.looping
                && step.0 * self.grid.frame_of(Time::SECOND) as f64 > frames as f64
        };
        part.sound.length() <= Self::SHORT && frames <= Self::SHORT_FRAMES
            || self.pace == Pace::Offline && is_racing()
    }

    fn note_damage(&mut self) {
        self.damaged.retain(|sound| sound.strong_count() > 0);
        for Kept { sound, stream, .. } in self.voices.values() {
            if !self.damaged.iter().any(|other| other.as_ptr() == Arc::as_ptr(sound))
                && let Some(fault) = sound.late_fault(stream.as_ref().and_then(|it| it.damage()))
            {
                self.damaged.push(Arc::downgrade(sound));
                self.faults.push(fault);
            }
        }
    }
}

impl SoundData for Mixer {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn kira::sound::Sound>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}
