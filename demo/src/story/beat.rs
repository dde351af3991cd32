//! What each beat of the story has to say of itself.

use cueline_engine::{Diagnostic, World};

/// One part of the story.
pub struct Beat {
    /// What `--chapter` calls it.
    pub name: &'static str,
    /// The entity at which the hero stands when the game starts with this beat.
    pub(super) start: &'static str,
    pub(super) is_done: fn(&World) -> bool,
    /// Runs on each step of the beat, except during a cutscene.
    pub(super) play: fn(&mut World) -> Result<(), Diagnostic>,
    /// Leaves the world as playing the beat would.
    pub(super) skip: fn(&mut World) -> Result<(), Diagnostic>,
}
