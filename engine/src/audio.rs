//! Sound: voices and buses as plain data in the world, and two back ends that make them heard.
//!
//! The world knows what sounds at every instant, and needs no device for it. A [`Speaker`] plays
//! that on the sound device, and a [`Recorder`] mixes it into samples.
//!
//! ```no_run
//! use cueline_engine::audio::{Playback, Recorder, Sound};
//! use cueline_engine::{App, seconds};
//!
//! let mut app = App::new();
//! let mut recorder = Recorder::new(app.world());
//! let bell = app.world_mut().load::<Sound>("bell.ogg")?;
//! app.world_mut().play_sound(Playback::new(bell));
//! app.step_simulation(seconds(1.0));
//! recorder.update(app.world());
//! assert_eq!(recorder.samples().len(), 48_000);
//! # Ok::<(), cueline_engine::Diagnostic>(())
//! ```

mod actions;
mod bus;
mod container;
mod decode;
mod device;
mod downmix;
mod ducking;
mod feed;
mod mixer;
mod mouth;
mod pacing;
mod playback;
mod recorder;
mod resample;
mod rhubarb;
mod sound;
mod space;
mod speaker;
mod speech;
mod state;
mod stream;
mod voice;
mod volumes;

pub use self::mouth::{Mouth, Viseme};
pub use ducking::Ducking;
pub use playback::Playback;
pub use recorder::Recorder;
pub use sound::Sound;
pub use speaker::Speaker;
pub(crate) use state::forget_the_past;
pub use voice::{STOP_FADE, VoiceId, VoiceStatus};

use self::ducking::SceneSound;
use self::state::Audio;
use crate::World;
use crate::format::Record;

pub(crate) fn install(world: &mut World) {
    world.assets.add_kind::<Sound>();
    world.assets.in_use.push(|world| {
        let voices = world.resource::<Audio>().into_iter().flat_map(|audio| audio.voices.values());
        voices.map(|voice| voice.playback.sound.key()).collect()
    });
    world.component_readers.of_scenes.push((
        |scene| {
            let rules =
                SceneSound::from_fields(scene).map(|it| it.ducking.read(|rule, _| Ok(rule)));
            Box::new(move |world| {
                rules.iter().flatten().for_each(|it| world.set_ducking(it.clone()))
            })
        },
        SceneSound::describe,
    ));
    world.properties.families.push(volumes::volume_property);
    world.save_resource::<Audio>("@audio");
    actions::install(world);
}
