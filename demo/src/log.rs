//! The game's own entries in the journal.

use cueline_engine::World;
use cueline_engine::journal::Details;

/// Writes an event of the game's own in the journal, among those of the timelines.
pub fn record(world: &mut World, what: &str) {
    world.record_event(Details::event("game").with("phase", what));
}
