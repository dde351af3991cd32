//! The simulation's end of a mixer: it gets each voice's samples ready, and posts the score.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use kira::backend::Backend;
use kira::sound::SoundData;
use kira::{AudioManager, Frame};

use super::mixer::{Mixer, Part};
use super::pacing::Odometer;
use super::score::{Mailbox, Pace, Score};
use super::state::MEMORY;
use super::stream::Stream;
use super::{Playback, Sound, VoiceId};
use crate::{Diagnostic, Time};

pub(super) struct Feed {
    mailbox: Arc<Mutex<Mailbox>>,
    pace: Pace,
    voices: BTreeMap<VoiceId, Kept>,
    /// The sounds whose damage has been reported.
    damaged: Vec<Weak<Sound>>,
    pub odometer: Arc<Odometer>,
    pub faults: Vec<Diagnostic>,
}

/// What a voice keeps from one score to the next.
struct Kept {
    playback: Arc<Playback>,
    stream: Option<Arc<Stream>>,
    ears: Option<Frame>,
}

impl Feed {
    /// The longest sound that is decoded whole in real time. Longer ones are streamed.
    const SHORT: Time = Time::from_flicks(Time::SECOND.flicks() * 10);

    /// Starts a mixer on a new manager's main track.
    pub fn start<B: Backend>(manager: &mut AudioManager<B>, pace: Pace) -> Self {
        let (mailbox, odometer) = (Arc::<Mutex<Mailbox>>::default(), Arc::<Odometer>::default());
        // This fails only on a track that is full, and this is the track's one sound.
        manager.play(Mixer::new(mailbox.clone(), odometer.clone(), pace)).ok();
        let (voices, damaged, faults) = Default::default();
        Self { mailbox, pace, voices, damaged, odometer, faults }
    }

    pub fn send(&mut self, mut score: Score) {
        self.damaged.retain(|sound| sound.strong_count() > 0);
        let mut earlier = std::mem::take(&mut self.voices);
        for part in &mut score.parts {
            let playback = part.voice.playback.clone();
            // After a load, an id may mean another voice.
            let kept = earlier.remove(&part.id).filter(|it| Arc::ptr_eq(&it.playback, &playback));
            let (stream, ears) = kept.map_or((None, None), |kept| (kept.stream, kept.ears));
            part.place_from(ears);
            self.supply(part, stream, score.from);
            let (stream, ears) = (part.stream.clone(), part.ears.map(|[_, last]| last));
            self.voices.insert(part.id, Kept { playback, stream, ears });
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

    /// Sees that a part has the samples which it needs from the instant `from` on.
    fn supply(&mut self, part: &mut Part, stream: Option<Arc<Stream>>, from: Time) {
        let (voice, sound) = (&part.voice, &part.sound);
        if self.pace == Pace::Offline || sound.length() <= Self::SHORT {
            sound.decode();
        }
        if sound.frames().is_none() {
            let due = part.first_needed(from);
            part.stream = match (stream, due) {
                (Some(stream), Some(due)) => {
                    stream.prepare(Some(due).filter(|_| !voice.playback.is_free));
                    Some(stream)
                }
                (None, Some(due)) => Some(Stream::start(sound, voice.playback.looping, due)),
                (stream, None) => stream,
            };
        }
        if !self.damaged.iter().any(|other| other.as_ptr() == Arc::as_ptr(sound))
            && let Some(fault) = sound.late_fault(part.stream.as_ref().and_then(|it| it.damage()))
        {
            self.damaged.push(Arc::downgrade(sound));
            self.faults.push(fault);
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
