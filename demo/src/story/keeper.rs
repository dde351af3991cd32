//! The keeper: dialogue, and a choice that changes the ending.
//!
//! `keeper.timeline.json` was staged from `screenplays/keeper.fountain`, and then edited. Its hold has
//! two options. `choice.rs` answers the hold, which stores the answer in the variable `vow`. No code
//! reads that: the timeline branches on it, and so does the lighthouse's `next`.

use cueline_engine::{Diagnostic, World};

use super::beat::Beat;
use crate::cutscene::is_set;
use crate::{cutscene, hud};

pub const BEAT: Beat = Beat { name: "keeper", start: "Cottage/Mark", is_done, play, skip };

fn is_done(world: &World) -> bool {
    is_set(world, "metKeeper")
}

fn play(world: &mut World) -> Result<(), Diagnostic> {
    let mark = world.find("Cottage/Mark")?;
    hud::set_goal(world, "Speak to the keeper", Some(mark));
    if hud::offer(world, "Speak", mark)? {
        cutscene::play(world, "Cottage")?;
    }
    Ok(())
}

fn skip(world: &mut World) -> Result<(), Diagnostic> {
    cutscene::play(world, "Cottage")?.skip();
    Ok(())
}
