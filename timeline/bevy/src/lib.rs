//! Cueline's cutscene sequencer as a Bevy plugin.
//!
//! Add [`CuelinePlugin`], and spawn a [`Director`] over named entities. The manual's page on Bevy
//! has the rest.
//!
//! The sequencer runs in a small world of its own, which *mirrors* the entities that timelines can
//! reach. Each frame copies the game's changes in, takes one step and copies the results out. So
//! this is the same evaluator as everywhere else, and it keeps the same laws.
//!
//! In this crate `World`, `Entity` and `Transform` are Bevy's, and the mirror's begin with `engine::`.

mod assets;
#[cfg(feature = "audio")]
mod audio;
mod camera;
mod clock;
mod commands;
mod convert;
mod cueline;
mod director;
mod events;
mod frame;
mod host;
mod mirror;
mod plugin;
mod reflect;
#[cfg(feature = "render")]
mod render;
mod save;
pub mod testing;
#[cfg(feature = "ui")]
mod ui;

pub use assets::CuelineAsset;
pub use camera::CutsceneCamera;
pub use commands::{CuelineCommands, DirectorCommands, Wait};
pub use cueline::{Cueline, cutscene_is_playing, input_is_locked, variable_is};
pub use cueline_engine as engine;
pub use cueline_timeline as timeline;
pub use director::{CuelineScene, Director};
pub use events::{DirectorFailed, Marker, SequenceEnded, SequenceStarted};
pub use host::both as with_bevy_world;
pub use mirror::{Actor, original, twin};
pub use plugin::{CuelineApp, CuelinePlugin, CuelineSystems};
pub use save::{Restored, Save};
#[cfg(feature = "ui")]
pub use ui::CuelineUi;

/// What most games need.
pub mod prelude {
    pub use crate::timeline::{DirectorClock, DirectorState, Looping, WaitOutcome, seconds};
    pub use crate::{
        Actor, Cueline, CuelineApp, CuelineAsset, CuelineCommands, CuelinePlugin, CuelineScene,
        CuelineSystems, CutsceneCamera, Director, DirectorFailed, Marker, Restored, Save,
        SequenceEnded, SequenceStarted, cutscene_is_playing, input_is_locked, variable_is,
    };
}
