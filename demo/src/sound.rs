//! The sound that belongs to no timeline: footsteps, and the music between cutscenes.
//!
//! Speech lowers the music with no code, by the `ducking` rule at the top of the scene.

use std::path::Path;

use cueline_engine::assets::Handle;
use cueline_engine::audio::{Playback, Sound, VoiceId};
use cueline_engine::{Diagnostic, World, seconds};
use serde::{Deserialize, Serialize};

use crate::cutscene;

#[derive(Clone, Copy)]
pub enum Effect {
    Step,
    Chime,
    Fail,
}

struct Sounds {
    step: Handle<Sound>,
    chime: Handle<Sound>,
    fail: Handle<Sound>,
    wander: Handle<Sound>,
}

/// The voice that plays the wandering music. Snapshots keep voices, so its id stays good.
#[derive(Default, Serialize, Deserialize)]
pub struct Music(Option<VoiceId>);

pub fn load(world: &mut World, assets: &Path) -> Result<(), Diagnostic> {
    let mut load = |name| world.load(assets.join(format!("sounds/{name}.ogg")));
    let sounds = Sounds {
        step: load("step")?,
        chime: load("chime")?,
        fail: load("fail")?,
        wander: load("wander")?,
    };
    world.insert_resource(sounds);
    Ok(())
}

pub fn play(world: &mut World, effect: Effect) {
    let Some(sounds) = world.resource::<Sounds>() else { return };
    // No two footsteps are quite alike. The clock stands in for chance, so that a replay agrees.
    let wobble = libm::sin(world.clock().now().as_seconds() * 37.0);
    let (sound, volume, pitch) = match effect {
        Effect::Step => (&sounds.step, 0.4, 1.0 + 0.1 * wobble),
        Effect::Chime => (&sounds.chime, 0.8, 1.0),
        Effect::Fail => (&sounds.fail, 0.8, 1.0),
    };
    let mut playback = Playback::new(sound.clone());
    (playback.volume, playback.pitch) = (volume, pitch);
    world.play_sound(playback);
}

/// The wandering music gives way to any timeline's, and comes back once the cutscene is over.
pub fn wander(world: &mut World) -> Result<(), Diagnostic> {
    let Music(own) = *world.resource_or_default();
    let has_rival = world.voices().any(|it| &*it.playback.bus == "music" && Some(it.id) != own);
    if let Some(voice) = own.filter(|_| has_rival) {
        world.stop_voice(voice, seconds(1.5));
        world.insert_resource(Music(None));
    } else if own.is_none()
        && !has_rival
        && cutscene::running(world).is_none()
        && let Some(sounds) = world.resource::<Sounds>()
    {
        let mut music = Playback::new(sounds.wander.clone());
        (music.bus, music.looping, music.is_free) = ("music".into(), true, true);
        (music.volume, music.fade_in) = (0.5, seconds(3.0));
        let voice = world.play_sound(music);
        world.insert_resource(Music(Some(voice)));
    }
    Ok(())
}
