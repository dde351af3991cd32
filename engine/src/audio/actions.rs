//! `audio.play` and `audio.stop`, for sound that outlasts whatever started it.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::bus::usual_spelling;
use super::playback::MAX_VOLUME;
use super::state::Audio;
use super::{Playback, STOP_FADE, Sound, VoiceId};
use crate::actions::{Action, Call};
use crate::assets::{Handle, Loose};
use crate::format::{self, Record};
use crate::{Time, World, seconds};

/// Starts a sound that outlives the timeline.
#[derive(Deserialize, Record)]
#[record(serde, name = "AudioPlayParams")]
struct Play {
    /// The sound file.
    #[field(format::SOUND, as = String)]
    clip: Handle<Sound>,
    /// What to stop it by. It takes over from a sound of that name.
    name: Option<String>,
    /// The bus that it goes through.
    #[field(format::BUS, default = USUAL_BUS.to_owned())]
    bus: Option<String>,
    /// Multiplies its amplitude.
    #[field(0.0..=MAX_VOLUME as f64, as = f32, default = 1.0)]
    volume: Option<Volume>,
    /// Repeats it until it is stopped.
    #[field(default)]
    r#loop: Option<bool>,
    /// Seconds that it takes to rise.
    #[field(format::LENGTH, as = Time, default)]
    fade: Option<Fade>,
}

/// Stops sounds that `audio.play` started.
#[derive(Deserialize, Record)]
#[record(serde, name = "AudioStopParams")]
struct Stop {
    /// The sound to stop. Without it, all of them.
    name: Option<String>,
    /// Seconds that it takes to fall.
    #[field(format::LENGTH, as = Time, default = STOP_FADE)]
    fade: Option<Fade>,
}

const USUAL_BUS: &str = "sfx";

#[derive(Deserialize)]
#[serde(try_from = "f32")]
struct Volume(f32);

impl TryFrom<f32> for Volume {
    type Error = &'static str;

    fn try_from(volume: f32) -> Result<Self, Self::Error> {
        let is_allowed = (0.0..=MAX_VOLUME).contains(&volume);
        is_allowed.then_some(Self(volume)).ok_or("expected a volume from 0 to 1,000")
    }
}

#[derive(Deserialize)]
#[serde(try_from = "f64")]
struct Fade(Time);

impl TryFrom<f64> for Fade {
    type Error = &'static str;

    fn try_from(fade: f64) -> Result<Self, Self::Error> {
        (fade >= 0.0).then(|| Self(seconds(fade))).ok_or("expected a fade of 0 seconds or more")
    }
}

pub(super) fn install(world: &mut World) {
    let loops = |params: &Value, _| Loose::new(&params["loop"]).read().unwrap_or(false);
    world.add_action(Action::described("audio.play", play).lasting_if(loops));
    world.add_action(Action::described("audio.stop", stop).lasting());
}

fn play(call: &mut Call<'_>, params: Play) {
    let world = &mut *call.world;
    if world.assets.get(&params.clip).is_none() {
        // It was reported when it failed to load.
        return;
    }
    let path = params.clip.path();
    let in_project = world.assets.project_folder().and_then(|it| path.strip_prefix(it).ok());
    let bus = params.bus.as_deref().filter(|bus| !bus.is_empty());
    let playback = Playback {
        label: in_project.unwrap_or(path).to_string_lossy().into(),
        bus: usual_spelling(bus.unwrap_or(USUAL_BUS)).into(),
        volume: params.volume.map_or(1.0, |volume| volume.0),
        looping: params.r#loop.unwrap_or(false),
        fade_in: params.fade.map_or(Time::ZERO, |fade| fade.0),
        is_free: true,
        ..Playback::new(params.clip)
    };
    let name = params.name.unwrap_or_default();
    let loops_it = |other: &Playback| {
        playback.looping
            && other.looping
            && other.sound == playback.sound
            && other.bus == playback.bus
    };
    let rival = started(world)
        .find(|&(_, its_name, other)| its_name == name && (!name.is_empty() || loops_it(other)));
    if let Some((rival, _, other)) = rival {
        if loops_it(other) && other.volume == playback.volume {
            return;
        }
        stop_one(world, rival, playback.fade_in);
    }
    let id = world.play_sound(playback);
    if let Some(voice) = world.voice_mut(id) {
        voice.name = Some(name.into());
    }
}

fn stop(call: &mut Call<'_>, Stop { name, fade }: Stop) {
    let name = name.filter(|name| !name.is_empty());
    let voices = call.world.resource::<Audio>().into_iter().flat_map(|audio| &audio.voices);
    let is_meant = |its: &Arc<str>| name.as_ref().is_none_or(|name| **name == **its);
    // One that is already fading counts, since this fade may be shorter.
    let meant = voices.filter(|(_, voice)| voice.name.as_ref().is_some_and(is_meant));
    for id in meant.map(|(&id, _)| id).collect::<Vec<_>>() {
        stop_one(call.world, id, fade.as_ref().map_or(Time::ZERO, |fade| fade.0));
    }
}

fn stop_one(world: &mut World, id: VoiceId, fade: Time) {
    world.stop_voice(id, fade.max(STOP_FADE));
}

/// The voices of `audio.play` that have neither ended nor been stopped, with their names.
fn started(world: &World) -> impl Iterator<Item = (VoiceId, &str, &Playback)> {
    let voices = world.resource::<Audio>().into_iter().flat_map(|audio| &audio.voices);
    voices
        .filter(|(_, voice)| voice.stops.is_empty() && !voice.is_over_by(world.clock.now()))
        .filter_map(|(&id, voice)| Some((id, voice.name.as_deref()?, &*voice.playback)))
}
