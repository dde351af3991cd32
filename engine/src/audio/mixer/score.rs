//! The one way from the world to kira: a copy of what sounds, handed to the mixer.

use std::cell::LazyCell;

use super::part::Part;
use crate::audio::bus::MASTER;
use crate::audio::ducking::Turn;
use crate::audio::state::{Audio, MEMORY};
use crate::audio::{Ducking, space};
use crate::{Time, World};

/// What sounds from one reading of the world to the next, and on from there if nothing changes.
#[derive(Default)]
pub(in crate::audio) struct Score {
    pub from: Time,
    pub until: Time,
    /// In the order of their ids.
    pub parts: Vec<Part>,
    /// The volumes of each bus. The first is the master's.
    pub buses: Vec<Vec<(Time, f32)>>,
    pub ducks: Vec<(Ducking, Vec<Turn>)>,
}

impl Score {
    pub fn read(world: &World, from: Time) -> Self {
        let until = world.clock().now();
        let mut score = Self { from: from.min(until), until, ..Self::default() };
        let Some(audio) = world.resource::<Audio>() else { return score };
        let horizon = score.from - MEMORY;
        let turns =
            audio.ducks.iter().map(|duck| (duck.rule.clone(), duck.turns(audio.voices.values())));
        score.ducks = turns.collect();
        let listener = LazyCell::new(|| world.view());
        let mut names = vec![MASTER];
        for (&id, voice) in audio.voices.iter().filter(|(_, voice)| !voice.is_over_by(horizon)) {
            let Some(sound) = world.assets().get(&voice.playback.sound) else { continue };
            let name = &*voice.playback.bus;
            let bus = names.iter().position(|&other| other == name).unwrap_or_else(|| {
                names.push(name);
                names.len() - 1
            });
            let mut part = Part::new(id, voice.clone(), sound, bus);
            let ears = voice
                .playback
                .source
                .and_then(|_| space::gains(world, (*listener)?, &voice.playback));
            part.ears = ears.map(|ears| [ears; 2]);
            let lowers = |rule: &Ducking| *rule.by != *name && [name, MASTER].contains(&&*rule.bus);
            part.ducks = (0..score.ducks.len()).filter(|&at| lowers(&score.ducks[at].0)).collect();
            score.parts.push(part);
        }
        let volumes = |name| audio.buses.get(name).map(|bus| bus.since(horizon).to_vec());
        score.buses = names.into_iter().map(|name| volumes(name).unwrap_or_default()).collect();
        score
    }
}

/// The mixer swaps its score for a fresh one, so that nothing is freed on the audio thread.
#[derive(Default)]
pub(in crate::audio) struct Mailbox {
    pub score: Score,
    pub is_fresh: bool,
}
