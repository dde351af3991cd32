//! The one way from the world to kira: a copy of what sounds, handed to the mixer.

use std::convert::Infallible;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use kira::AudioManager;
use kira::backend::Backend;
use kira::sound::SoundData;

use super::Sound;
use super::bus::MASTER;
use super::mixer::{Mixer, Part};
use super::state::{Audio, MEMORY};
use crate::{Diagnostic, Time, World};

/// What sounds from one reading of the world to the next, and on from there if nothing changes.
#[derive(Default)]
pub(super) struct Score {
    pub from: Time,
    pub until: Time,
    /// In the order of their ids.
    pub parts: Vec<Part>,
    /// The volumes of each bus. The first is the master's.
    pub buses: Vec<Vec<(Time, f32)>>,
}

impl Score {
    pub fn read(world: &World, from: Time) -> Self {
        let until = world.clock().now();
        let mut score = Self { from: from.min(until), until, ..Self::default() };
        let Some(audio) = world.resource::<Audio>() else { return score };
        let horizon = score.from - MEMORY;
        let mut names = vec![MASTER];
        for (&id, voice) in audio.voices.iter().filter(|(_, voice)| !voice.is_over_by(horizon)) {
            let Some(sound) = world.assets().get(&voice.playback.sound) else { continue };
            let name = &*voice.playback.bus;
            let bus = names.iter().position(|&other| other == name).unwrap_or_else(|| {
                names.push(name);
                names.len() - 1
            });
            score.parts.push(Part::new(id, voice.clone(), sound, bus));
        }
        let volumes = |name| audio.buses.get(name).map(|bus| bus.since(horizon).to_vec());
        score.buses = names.into_iter().map(|name| volumes(name).unwrap_or_default()).collect();
        score
    }
}

/// The mixer swaps its score for a fresh one, so that nothing is freed on the audio thread.
#[derive(Default)]
pub(super) struct Mailbox {
    pub score: Score,
    pub is_fresh: bool,
}

/// Whether the mix is heard as it is made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pace {
    Offline,
    RealTime,
}

/// The simulation's end of a mixer.
pub(super) struct Feed {
    mailbox: Arc<Mutex<Mailbox>>,
    pace: Pace,
    /// The sounds met so far, each with whether it has been decoded and checked.
    sounds: Vec<(Weak<Sound>, bool)>,
    pub faults: Vec<Diagnostic>,
}

impl Feed {
    /// The longest sound that a frame waits for. Longer ones are decoded on a thread.
    const SHORT: Time = Time::from_flicks(Time::SECOND.flicks() * 10);

    /// Starts a mixer on a new manager's main track.
    pub fn start<B: Backend>(manager: &mut AudioManager<B>, pace: Pace) -> Self {
        let mailbox = Arc::<Mutex<Mailbox>>::default();
        // This fails only on a track that is full, and this is the track's one sound.
        manager.play(Mixer::new(mailbox.clone(), pace)).ok();
        Self { mailbox, pace, sounds: Vec::new(), faults: Vec::new() }
    }

    pub fn send(&mut self, mut score: Score) {
        self.sounds.retain(|(sound, _)| sound.strong_count() > 0);
        score.parts.iter().for_each(|part| self.prepare(&part.sound));
        let mut mailbox = self.mailbox.lock().unwrap_or_else(PoisonError::into_inner);
        if mailbox.is_fresh && mailbox.score.until == score.from {
            score.from = mailbox.score.from.max(score.from - MEMORY);
        }
        std::mem::swap(&mut mailbox.score, &mut score);
        mailbox.is_fresh = true;
    }

    fn prepare(&mut self, sound: &Arc<Sound>) {
        let known = self.sounds.iter().position(|(other, _)| other.as_ptr() == Arc::as_ptr(sound));
        let index = known.unwrap_or_else(|| {
            let in_background = || {
                let sound = sound.clone();
                std::thread::Builder::new().spawn(move || sound.decode()).is_ok()
            };
            if self.pace == Pace::Offline || sound.length() <= Self::SHORT || !in_background() {
                sound.decode();
            }
            self.sounds.push((Arc::downgrade(sound), false));
            self.sounds.len() - 1
        });
        if sound.frames().is_some() && !std::mem::replace(&mut self.sounds[index].1, true) {
            self.faults.extend(sound.late_fault());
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
