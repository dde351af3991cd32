//! The opening: the least that it takes to play a cutscene.
//!
//! The scene gives `Opening` a director with `"playing": false`, and the game starts it. The dolly,
//! the title, the music and the blend into the game's camera are all in `opening.timeline.json`.

use cueline_engine::{Diagnostic, World};
use cueline_timeline::{DirectorState, Sequencing};

use super::beat::Beat;
use crate::cutscene;

pub const BEAT: Beat = Beat { name: "opening", start: "Player", is_done, play, skip };

fn is_done(world: &World) -> bool {
    let status = world.find("Opening").ok().and_then(|opening| world.director_status(opening));
    status.is_some_and(|status| status.state == DirectorState::Finished)
}

fn play(world: &mut World) -> Result<(), Diagnostic> {
    cutscene::play(world, "Opening")?;
    Ok(())
}

fn skip(world: &mut World) -> Result<(), Diagnostic> {
    cutscene::play(world, "Opening")?.skip();
    Ok(())
}
