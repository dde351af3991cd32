//! Free play: the way up from the jetty.
//!
//! The windmill, the banners and the ferry need no code: their directors loop or ping-pong from the
//! start. Walking is in `walking.rs`.

use cueline_engine::{Diagnostic, World};

use super::beat::Beat;
use crate::cutscene::is_set;
use crate::{hero, hud};

pub const BEAT: Beat = Beat { name: "explore", start: "Opening/Mark", is_done, play, skip };

/// From how far the keeper is seen, in metres.
const SIGHT: f32 = 6.0;

fn is_done(world: &World) -> bool {
    is_set(world, "foundCottage")
}

fn play(world: &mut World) -> Result<(), Diagnostic> {
    let mark = world.find("Cottage/Mark")?;
    hud::set_goal(world, "Find someone who lives here", Some(mark));
    // Variables are the game's as much as the timelines', and snapshots keep them.
    world.set_variable("foundCottage", hero::distance_to(world, mark)? < SIGHT);
    Ok(())
}

fn skip(world: &mut World) -> Result<(), Diagnostic> {
    world.set_variable("foundCottage", true);
    Ok(())
}
