//! What the world knows of sound. Every change is kept with its instant for a while, so that a back
//! end can place it on its own sample.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use super::bus::Bus;
use super::ducking::Duck;
use super::voice::{Stop, Voice};
use super::{Playback, VoiceId, VoiceStatus};
use crate::time::Anchor;
use crate::{Time, World};

/// How long before the start of the latest tick the past is still known.
pub(super) const MEMORY: Time = Time::from_flicks(Time::SECOND.flicks() / 4);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Audio {
    pub(super) voices: BTreeMap<VoiceId, Voice>,
    pub(super) buses: BTreeMap<Arc<str>, Bus>,
    #[serde(default)]
    pub(super) ducks: Vec<Duck>,
    started: u64,
}

/// Drops what no back end can still need. It is called as a tick begins.
pub(crate) fn forget_the_past(world: &mut World) {
    let horizon = world.clock.now() - MEMORY;
    let Some(audio) = world.resource_mut::<Audio>() else { return };
    audio.ducks.retain_mut(|duck| duck.settle(audio.voices.values(), horizon));
    audio.voices.retain(|_, voice| {
        while voice.ages.get(1).is_some_and(|next| next.instant() <= horizon) {
            voice.ages.remove(0);
        }
        voice.is_driven || !voice.is_over_by(horizon)
    });
    for bus in audio.buses.values_mut() {
        bus.volumes.drain(..bus.volumes.len() - bus.since(horizon).len());
    }
}

impl World {
    /// Starts a voice at this instant. It runs on unscaled time until it ends or is stopped.
    /// A sound that failed to load ends at once.
    pub fn play_sound(&mut self, playback: Playback) -> VoiceId {
        let (now, playback) = (self.clock.now(), playback.sane());
        let sound_length = self.assets.get(&playback.sound).map_or(Time::ZERO, |it| it.length());
        let voice = Voice {
            length: playback.length(sound_length).unwrap_or(Time::FOREVER),
            playback: Arc::new(playback),
            sound_length,
            ages: smallvec![Anchor::new(now, Time::ZERO, 1.0)],
            stops: SmallVec::new(),
            is_driven: false,
            name: None,
            shifted: Time::ZERO,
        };
        let audio = self.resource_or_default::<Audio>();
        audio.started += 1;
        audio.voices.insert(VoiceId(audio.started), voice);
        VoiceId(audio.started)
    }

    /// Fades a voice out from this instant, linearly over `fade` of unscaled time. Use
    /// [`STOP_FADE`](super::STOP_FADE) for a plain stop. One that is paused ends at once.
    pub fn stop_voice(&mut self, id: VoiceId, fade: Time) {
        let now = self.clock.now();
        let Some(audio) = self.resource_mut::<Audio>() else { return };
        let Some(voice) = audio.voices.get_mut(&id) else { return };
        let Some(earlier) = voice.ages.iter().rfind(|age| age.instant() < now) else {
            // It has not been heard, as when a seek passes over a cue.
            audio.voices.remove(&id);
            return;
        };
        let is_sounding = earlier.rate() > 0.0 && voice.age().rate() > 0.0;
        let fade = if is_sounding { fade.clamp(Time::ZERO, Time::LIMIT) } else { Time::ZERO };
        if now + fade < voice.stopped_by() {
            voice.stops.push(Stop { instant: now, fade });
        }
        voice.is_driven = false;
    }

    /// Has a voice's age follow `age`, an anchor on the unscaled clock, from this instant on.
    ///
    /// A rate of 0 pauses it, 2 plays it twice as fast and an octave higher, and below 0 it is
    /// silent. It is kept, even past its end, until it is stopped or [released](Self::release_voice).
    pub fn drive_voice(&mut self, id: VoiceId, age: Anchor) {
        let (now, is_correcting) = (self.clock.now(), self.clock.is_correcting_audio());
        if let Some(voice) = self.voice_mut(id).filter(|voice| voice.stops.is_empty()) {
            if is_correcting {
                // The world is coming to where the device already is, so nothing should be heard.
                voice.shift(age.time_at(now) - voice.age().time_at(now));
            }
            // A new anchor is rounded to its own sample, which could be heard as a tick.
            if !is_correcting || age.rate() != voice.age().rate() {
                let rate = if age.rate().is_finite() { age.rate() } else { 0.0 };
                voice.set_age(age.with_rate(now, rate));
            }
            voice.is_driven = true;
        }
    }

    /// Leaves a [driven](Self::drive_voice) voice to run to its end. One that is not moving
    /// forward ends at once.
    pub fn release_voice(&mut self, id: VoiceId) {
        match self.voice_mut(id) {
            Some(voice) if voice.age().rate() > 0.0 => voice.is_driven = false,
            _ => self.stop_voice(id, Time::ZERO),
        }
    }

    /// The voices that are sounding or paused, oldest first. One that was stopped with a fade no
    /// longer than [`STOP_FADE`](super::STOP_FADE) counts as gone.
    pub fn voices(&self) -> impl Iterator<Item = VoiceStatus<'_>> {
        let voices = self.resource::<Audio>().into_iter().flat_map(|audio| &audio.voices);
        voices.filter_map(|(&id, voice)| voice.status(id, self.clock.now()))
    }

    pub(super) fn voice_mut(&mut self, id: VoiceId) -> Option<&mut Voice> {
        self.resource_mut::<Audio>()?.voices.get_mut(&id)
    }
}
