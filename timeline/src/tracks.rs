//! The kinds of track, and the trait through which a game adds its own.
//!
//! A kind reads its items and says where they lie in time. The sequencer does the rest: it decides
//! when each is on, whichever way the playhead moves, and blends, restores and undoes what they write.

mod activation;
pub(crate) mod animation;
mod audio;
mod blend;
pub(crate) mod camera;
mod control;
pub(crate) mod dialogue;
mod flow;
mod property;
pub(crate) mod screen;
mod signal;

use cueline_engine::{App, World};

pub use crate::compile::{
    ActiveItem, Check, Claim, Driver, Drives, ItemKey, Passage, Playhead, Playheads, Point,
    Sampling, Schedule, Span, Track, TrackContext, item_event,
};
use crate::compile::{TrackKinds, read_range};

/// Every built-in kind. Each may use what the late passes of those before it have done.
pub(crate) const BUILT_IN: [BuiltIn; 10] = [
    activation::KIND,
    animation::KIND,
    audio::KIND,
    camera::KIND,
    control::KIND,
    dialogue::KIND,
    flow::KIND,
    property::KIND,
    screen::KIND,
    signal::KIND,
];

/// A kind of track that every world has.
pub(crate) struct BuiltIn {
    pub name: &'static str,
    register: fn(&mut TrackKinds, &str),
    /// Adds its systems, and opts its state in to snapshots.
    pub install: fn(&mut App),
}

impl BuiltIn {
    const fn new<T: Track>(name: &'static str) -> Self {
        Self { name, register: TrackKinds::add::<T>, install: |_| {} }
    }
}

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
