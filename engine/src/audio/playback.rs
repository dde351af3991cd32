//! The settings with which a voice is started.

use std::sync::Arc;

use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::Sound;
use crate::Time;
use crate::assets::Handle;
use crate::time::MAX_SPEED;

/// What a voice plays, and how. Its times count along the voice's age, so they stretch when that
/// runs slowly and do not depend on `pitch`; only `clip_in` is a time in the file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Playback {
    /// The file.
    pub sound: Handle<Sound>,
    /// What to call the sound in a list of voices: its path by default.
    pub label: Arc<str>,
    /// The bus that it goes through: `sfx` by default. A bus exists as soon as it is named.
    pub bus: Arc<str>,
    /// What its samples are multiplied by, from 0 to 1,000: 1 by default.
    pub volume: f32,
    /// How fast the file is read: 1 by default, and 2 for an octave higher.
    pub pitch: f64,
    /// Where in the file it starts: 0 by default.
    pub clip_in: Time,
    /// When it ends, if it has not by itself.
    pub duration: Option<Time>,
    /// Whether the file starts again from 0 at its end: false by default.
    pub looping: bool,
    /// How long it takes to rise from silence, linearly in amplitude: 0 by default.
    pub fade_in: Time,
    /// How long it takes to fall to silence at its end: 0 by default.
    pub fade_out: Time,
    /// Whether a [`Speaker`](super::Speaker) lets it drift from the world's clock, rather than
    /// pull it back into step: false by default.
    pub is_free: bool,
    /// The entity that it is heard from, by a listener at [`World::view`](crate::World::view).
    /// With none, the default, it is not placed in space.
    pub source: Option<Entity>,
    /// The metres within which a `source` is at full volume: 5 by default. At twice that distance
    /// it has half the amplitude.
    pub near: f32,
}

/// The most that a voice or a bus may amplify by.
pub(super) const MAX_VOLUME: f32 = 1000.0;

/// `volume` within its limits.
pub(super) fn sane_volume(volume: f32) -> f32 {
    if volume.is_nan() { 0.0 } else { volume.clamp(0.0, MAX_VOLUME) }
}

impl Playback {
    /// The whole of `sound`, once, as it is.
    pub fn new(sound: Handle<Sound>) -> Self {
        Self {
            label: sound.path().to_string_lossy().into(),
            sound,
            bus: "sfx".into(),
            volume: 1.0,
            pitch: 1.0,
            clip_in: Time::ZERO,
            duration: None,
            looping: false,
            fade_in: Time::ZERO,
            fade_out: Time::ZERO,
            is_free: false,
            source: None,
            near: 5.0,
        }
    }

    /// The age at which it ends, if its file lasts `sound_length`. `None` for an endless loop.
    pub fn length(&self, sound_length: Time) -> Option<Time> {
        if self.looping && sound_length > Time::ZERO {
            return self.duration;
        }
        let natural = (sound_length - self.clip_in).divided(self.pitch).max(Time::ZERO);
        Some(self.duration.map_or(natural, |duration| duration.min(natural)))
    }

    /// The same, with every number within its limits.
    pub(super) fn sane(self) -> Self {
        let pitch = if self.pitch.is_nan() { 1.0 } else { self.pitch };
        Self {
            bus: super::bus::usual_spelling(&self.bus).into(),
            volume: sane_volume(self.volume),
            pitch: pitch.clamp(1.0 / MAX_SPEED, MAX_SPEED),
            near: if self.near.is_nan() { 0.0 } else { self.near.clamp(0.0, f32::MAX) },
            clip_in: self.clip_in.max(Time::ZERO),
            ..self
        }
    }
}
