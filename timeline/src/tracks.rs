//! The kinds of track, and the trait through which a game adds its own.
//!
//! A kind reads its items and says where they lie in time. The sequencer does the rest: it decides
//! when each is on, whichever way the playhead moves, and blends, restores and undoes what they write.

mod activation;
mod animation;
mod audio;
pub(crate) mod camera;
mod control;
mod dialogue;
mod drives;
mod flow;
mod kinds;
mod property;
pub(crate) mod screen;
mod signal;
mod track;

pub use crate::compile::{Point, Schedule, Span};
pub(crate) use animation::{BlendedTravel, Nesting, PoseLayer, clip_weights};
pub(crate) use dialogue::{Line, OpenLines};
pub use drives::{Claim, Driver, Drives, Sampling};
pub(crate) use drives::{Claims, Heading, Layer};
pub(crate) use kinds::TrackKinds;
use track::read_range;
pub use track::{ItemKey, Passage, Track, TrackContext, item_event};

/// Registers what the built-in kinds keep in a world.
pub(crate) fn install(world: &mut cueline_engine::World) {
    world.save_resource::<audio::SpanVoices>("@spanVoices");
    world.save_resource::<OpenLines>("@openLines");
}
