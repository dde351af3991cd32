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
mod pacing;
mod playback;
mod recorder;
mod resample;
mod score;
mod sound;
mod space;
mod speaker;
mod state;
mod stream;
mod voice;

pub(crate) use bus::volume_property;
pub use ducking::Ducking;
pub use playback::Playback;
pub use recorder::Recorder;
pub use sound::Sound;
pub use speaker::Speaker;
pub(crate) use state::{forget_the_past, install, sounds_in_use};
pub use voice::{STOP_FADE, VoiceId, VoiceStatus};
