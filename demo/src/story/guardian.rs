//! The guardian: the largest cutscene, and no more code than the smallest.
//!
//! `guardian/master.timeline.json` plays a timeline for each shot. The game commands the master
//! alone, and a pause, a skip or a save reaches all that is nested in it. The gate needs no code for
//! a skip either: its track ends open, and the marker that sets `gateOpen` is lasting.

use cueline_engine::{Diagnostic, World};

use super::beat::Beat;
use crate::cutscene::is_set;
use crate::{cutscene, hero, hud};

pub const BEAT: Beat = Beat { name: "guardian", start: "Gate/Mark", is_done, play, skip };

/// How near the mark wakes it, in metres. The path is narrower, so nobody slips past.
const TRIGGER: f32 = 1.5;

fn is_done(world: &World) -> bool {
    is_set(world, "gateOpen")
}

fn play(world: &mut World) -> Result<(), Diagnostic> {
    let mark = world.find("Gate/Mark")?;
    hud::set_goal(world, "Cross to the gate", Some(mark));
    if hero::distance_to(world, mark)? < TRIGGER {
        // Each shot inherits the master's `hero` slot.
        cutscene::play(world, "Gate")?;
    }
    Ok(())
}

fn skip(world: &mut World) -> Result<(), Diagnostic> {
    cutscene::play(world, "Gate")?.skip();
    Ok(())
}
