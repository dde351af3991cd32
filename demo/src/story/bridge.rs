//! The bridge: one timeline, played both ways.
//!
//! Forward, `bridge.timeline.json` lowers the deck; at a speed of −1 it raises it. A marker for each
//! direction keeps `bridgeDown` true to what is seen, and the bridge's walkway needs that variable.

use cueline_engine::{Diagnostic, World};

use super::beat::Beat;
use crate::cutscene::is_set;
use crate::{cutscene, hud};

pub const BEAT: Beat = Beat { name: "bridge", start: "Bridge/Mark", is_done, play, skip };

fn is_done(world: &World) -> bool {
    is_set(world, "bridgeDown")
}

fn play(world: &mut World) -> Result<(), Diagnostic> {
    let mark = world.find("Bridge/Mark")?;
    hud::set_goal(world, "Lower the bridge", Some(mark));
    if hud::offer(world, "Lower the bridge", mark)? {
        cutscene::play(world, "Bridge")?.set_speed(1.0);
    }
    Ok(())
}

/// The lever works for the rest of the game. With the bridge up, this is the present beat again.
pub fn offer_to_raise(world: &mut World) -> Result<(), Diagnostic> {
    if is_done(world) && hud::offer(world, "Raise the bridge", world.find("Bridge/Mark")?)? {
        // Turning a finished director round starts it again, from where it stands.
        cutscene::play(world, "Bridge")?.set_speed(-1.0);
    }
    Ok(())
}

fn skip(world: &mut World) -> Result<(), Diagnostic> {
    cutscene::play(world, "Bridge")?.skip();
    Ok(())
}
