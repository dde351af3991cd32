//! The kinds of track, and the trait through which a game adds its own.
//!
//! A kind reads its items and says where they lie in time. The sequencer does the rest: it decides
//! when each is on, whichever way the playhead moves, and blends, restores and undoes what they write.

mod activation;
pub(crate) mod animation;
mod attach;
mod audio;
mod blend;
mod built_in;
pub(crate) mod camera;
mod control;
pub(crate) mod dialogue;
mod fade;
mod flow;
mod goal;
mod look;
pub(crate) mod path;
mod property;
mod reach;
pub(crate) mod screen;
mod signal;
pub(crate) mod spline;
mod time;

use cueline_engine::World;

use self::built_in::{BuiltIn, built_in, track_builder};
use crate::compile::TrackKinds;
pub use crate::compile::{
    ActiveItem, Check, Claim, Driver, Drives, ItemKey, Passage, Playhead, Playheads, Point,
    Samples, Sampling, Schedule, Span, Track, TrackContext, item_event,
};

// Each may use what the late passes of those before it have done.
built_in!(
    activation, animation, attach, audio, camera, control, dialogue, flow, look, path, property,
    reach, screen, signal, time
);

/// The kinds that a world knows. The built-in ones are there even if nothing has been installed.
pub(crate) fn kinds(world: &mut World) -> &mut TrackKinds {
    struct HasBuiltIn;
    if world.resource::<HasBuiltIn>().is_none() {
        let mut kinds = TrackKinds::default();
        BUILT_IN.iter().for_each(|kind| (kind.register)(&mut kinds, kind.name));
        kinds.append(world.remove_resource().unwrap_or_default());
        world.insert_resource(kinds);
        world.insert_resource(HasBuiltIn);
    }
    world.resource_or_default()
}
