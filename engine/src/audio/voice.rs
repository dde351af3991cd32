//! One playing of a sound: its age over time, and its stops.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Playback;
use crate::Time;
use crate::time::Anchor;

/// 30 ms: a fade that is heard as an immediate stop, but makes no click.
pub const STOP_FADE: Time = Time::from_flicks(Time::SECOND.flicks() * 3 / 100);

/// Names a voice. It is never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct VoiceId(pub(super) u64);

/// A voice that is sounding, or paused in the middle of its sound.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct VoiceStatus<'a> {
    /// Its name, to stop it by.
    pub id: VoiceId,
    /// What it plays.
    pub playback: &'a Playback,
    /// Its offset into the file.
    pub position: Time,
    /// Whether it stands still.
    pub is_paused: bool,
    /// The instant at which it falls silent, as things stand. `None` if it is paused or endless.
    pub ends_at: Option<Time>,
}

/// When a voice was told to stop, and how long it fades from then.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Stop {
    pub instant: Time,
    pub fade: Time,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Voice {
    pub playback: Arc<Playback>,
    pub sound_length: Time,
    /// The age at which it ends.
    pub length: Time,
    /// Its age, each from its own instant until the next one's. All but the last are recent past.
    pub ages: SmallVec<[Anchor; 2]>,
    /// A later stop may cut an earlier one's fade short, so their gains multiply.
    pub stops: SmallVec<[Stop; 1]>,
    /// Whether its age may yet be set back, so that it is kept after its end.
    pub is_driven: bool,
    /// What `audio.play` called it, perhaps nothing. `None` if something else started it.
    pub name: Option<Arc<str>>,
    /// How far the `audio` clock has moved its age, in all.
    #[serde(default)]
    pub shifted: Time,
}

impl Voice {
    pub fn age(&self) -> Anchor {
        self.ages.last().copied().unwrap_or_default()
    }

    /// Sets how its age runs, from the anchor's instant on.
    pub fn set_age(&mut self, age: Anchor) {
        self.ages.retain(|earlier| earlier.instant() < age.instant());
        self.ages.push(age);
    }

    /// Moves its age, past and present, as if it had always been `by` further on.
    pub fn shift(&mut self, by: Time) {
        self.ages.iter_mut().for_each(|age| *age = age.shifted(by));
        self.shifted += by;
    }

    /// The stretches in which it sounds, in order, as things stand.
    pub fn sounding(&self) -> impl Iterator<Item = Range<Time>> {
        let changes = self.ages.iter().skip(1).map(Anchor::instant).chain([Time::FOREVER]);
        let moving = self.ages.iter().zip(changes).filter(|(age, _)| age.rate() > 0.0);
        let spans = moving.map(|(age, change)| {
            let is_endless = self.length == Time::FOREVER;
            let end = if is_endless { change } else { age.instant_of(self.length).min(change) };
            age.instant_of(Time::ZERO).max(age.instant())..end.min(self.stopped_by())
        });
        spans.filter(|span| !span.is_empty())
    }

    /// The instant by which its stops have silenced it.
    pub fn stopped_by(&self) -> Time {
        self.stops.iter().map(|stop| stop.instant + stop.fade).min().unwrap_or(Time::FOREVER)
    }

    /// Whether it is silent from `instant` on, as things stand.
    pub fn is_over_by(&self, instant: Time) -> bool {
        let age = self.age();
        self.stopped_by() <= instant
            || age.instant() <= instant && (age.rate() < 0.0 || age.time_at(instant) >= self.length)
    }

    pub fn status(&self, id: VoiceId, now: Time) -> Option<VoiceStatus<'_>> {
        let (age, playback) = (self.age().time_at(now), &*self.playback);
        let is_stopped = self.stops.iter().any(|stop| stop.fade <= STOP_FADE);
        let is_ahead = |&end: &Time| now < end && end < Time::FOREVER;
        (!is_stopped && !self.is_over_by(now) && age >= Time::ZERO).then(|| VoiceStatus {
            id,
            playback,
            position: match playback.clip_in + age.scaled(playback.pitch) {
                position if playback.looping => position.wrapped(self.sound_length),
                position => position,
            },
            is_paused: self.age().rate() == 0.0,
            ends_at: self.sounding().last().map(|it| it.end).filter(is_ahead),
        })
    }
}
