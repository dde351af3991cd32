//! The sequencer's interface to effects, each of which wraps a director and controls its time.

use cueline_engine::{Entity, Time, World};

use crate::compile::ItemKey;

pub(crate) trait Wrappers: Sync {
    /// Takes account of what has changed in the world, and gives the news for each director.
    fn notice(&self, world: &mut World) -> Vec<(Entity, News)>;
    /// Updates the wrappers for their present ages. The sequencer is idle meanwhile.
    fn settle(&self, world: &mut World);
    fn is_wrapper(&self, world: &World, entity: Entity) -> bool;
    fn count(&self, world: &World) -> usize;
    /// Whether this director's wrapper is paused or disabled.
    fn is_frozen(&self, world: &World, director: Entity) -> bool;
    /// Whether something else keeps the time of this director's wrapper.
    fn is_led(&self, world: &World, director: Entity) -> bool;
    /// The age at which a clip stops this director's wrapper, if that is known.
    fn emission_end(&self, world: &World, director: Entity) -> Option<Time>;
}

/// What has happened to a wrapper, for its director to apply.
#[derive(Clone, Copy)]
pub(crate) enum News {
    /// It has frozen or thawed.
    Frozen,
    /// Another clip plays it now, or none does and it waits.
    Clip { key: Option<ItemKey>, is_silent: bool },
    /// Its clip has ended its emission, or is under way again.
    Emission,
    /// It goes on by itself.
    Freed,
    /// Its clip has been undone, so it shows the playing from before that again. That has come to
    /// this `age`, and may have been cut short there.
    Returned { age: Time, is_cut: bool },
}
