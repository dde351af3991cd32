//! The speakers' faces: mouths that follow their lines, and blinks.

use std::sync::Arc;

use cueline_engine::animation::Face;
use cueline_engine::assets::Place;
use cueline_engine::audio::{Mouth, Sound};
use cueline_engine::{Entity, Time, World};
use smallvec::SmallVec;

use super::line::{Line, Overrun};
use super::{DialogueTrack, spelling};
use crate::tracks::{ActiveItem, Playheads, TrackContext};

/// One blink falls somewhere in each period, in seconds.
const BLINK_PERIOD: f64 = 3.8;
const SHUTTING: f64 = 0.07;
const OPENING: f64 = 0.15;
const LINES_AHEAD: usize = 3;

/// A name that lines give as their `speaker`, and whose face that is.
pub(super) struct Speaker {
    pub name: Arc<str>,
    pub target: Arc<str>,
    pub place: Place,
}

pub(super) fn present(playheads: Playheads<'_>, world: &mut World) {
    let mut faces = SmallVec::<[(Entity, Face); 8]>::new();
    for active in playheads.active::<DialogueTrack>() {
        let (track, age) = (active.track, active.age(world).unwrap_or_default());
        let line = track.lines.get(active.item);
        let is_meant =
            |it: &&Speaker| line.is_none_or(|line| line.written.speaker.as_ref() == Some(&it.name));
        for speaker in track.speakers.iter().filter(is_meant) {
            let Some(entity) = active.playhead.find(world, &speaker.target) else { continue };
            let at = faces.iter().position(|it| it.0 == entity).unwrap_or(faces.len());
            faces.resize(faces.len().max(at + 1), (entity, Face::default()));
            match line {
                Some(line) => faces[at].1.mouth = mouth(line, &active, age, world),
                None => faces[at].1.blink = blink(track.seed, &speaker.name, age),
            }
        }
    }
    world.show_faces(&faces);
}

/// As an item begins, has the voices of the next lines analysed, so that no step need wait for that.
pub(super) fn look_ahead(track: &DialogueTrack, item: usize, context: &TrackContext<'_>) {
    let first = if item < track.lines.len() { item } else { 0 };
    for line in track.lines.iter().skip(first).take(LINES_AHEAD) {
        let wording = line.wording(context.world, context.playhead.strings());
        let sound =
            wording.voice.as_ref().and_then(|it| context.world.assets().get(&it.playback.sound));
        sound.into_iter().for_each(Sound::analyse_ahead);
    }
}

fn mouth(line: &Line, active: &ActiveItem<'_, DialogueTrack>, age: Time, world: &World) -> Mouth {
    let wording = line.wording(world, active.playhead.strings());
    let voiced = wording.voice.as_ref().and_then(|voice| {
        Some(world.assets().get(&voice.playback.sound)?.mouth(age.scaled(voice.playback.pitch)))
    });
    let spelled = || {
        spelling::mouth(
            wording.text.as_deref().unwrap_or_default(),
            line.last_time - line.start,
            age,
        )
    };
    // A voice that begins at once, or is cut off, must not snap the mouth.
    let left = if line.overrun == Overrun::Hold {
        Time::SECOND
    } else {
        line.last_time - active.playhead.time(world)
    };
    let share = age.min(left).fraction_of(Mouth::BLEND).clamp(0.0, 1.0) as f32;
    Mouth(voiced.unwrap_or_else(spelled).0.map(|weight| weight * share))
}

fn blink(seed: u32, name: &str, age: Time) -> f32 {
    let (period, within) =
        ((age.as_seconds() / BLINK_PERIOD) as u64, age.as_seconds() % BLINK_PERIOD);
    let mix =
        |hash: u64, part: u64| (hash ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    let hash = name.bytes().map(u64::from).chain([seed.into(), period, 0]).fold(1, mix);
    let since = within - 0.3 - (hash % 1000) as f64 / 1000.0 * (BLINK_PERIOD - 1.0);
    (since / SHUTTING).min(1.0 - (since - SHUTTING) / OPENING).max(0.0) as f32
}
