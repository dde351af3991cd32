//! The braziers: one timeline, three subtrees.
//!
//! Each brazier has a director of its own, and all three play `brazier.timeline.json`. Its targets,
//! such as `Fire`, are found below whichever brazier plays it. It is loaded once, and shared.

use cueline_engine::properties::Value;
use cueline_engine::scene::Values;
use cueline_engine::{Diagnostic, World};

use super::beat::Beat;
use crate::{cutscene, hud};

pub const BEAT: Beat =
    Beat { name: "braziers", start: "Route/braziers/East/3", is_done, play, skip };

const BRAZIERS: [&str; 3] = ["Braziers/East", "Braziers/West", "Braziers/North"];

/// A variable would be shared by all three, so the timeline sets `values.lit` on its own entity.
fn is_lit(world: &World, brazier: &str) -> bool {
    let values = world.find(brazier).ok().and_then(|brazier| world.get::<Values>(brazier));
    values.is_some_and(|values| values.get("lit") == Some(&Value::Number(1.0)))
}

fn is_done(world: &World) -> bool {
    BRAZIERS.iter().all(|brazier| is_lit(world, brazier))
}

fn play(world: &mut World) -> Result<(), Diagnostic> {
    let dark: Vec<_> = BRAZIERS.into_iter().filter(|brazier| !is_lit(world, brazier)).collect();
    for (index, brazier) in dark.iter().enumerate() {
        let mark = world.find(&format!("{brazier}/Mark"))?;
        if index == 0 {
            hud::set_goal(world, "Light the three braziers", Some(mark));
            hud::set_tally(world, BRAZIERS.len() - dark.len(), BRAZIERS.len());
        }
        if hud::offer(world, "Light the brazier", mark)? {
            cutscene::play(world, brazier)?;
            break;
        }
    }
    Ok(())
}

fn skip(world: &mut World) -> Result<(), Diagnostic> {
    for brazier in BRAZIERS {
        cutscene::play(world, brazier)?.skip();
    }
    Ok(())
}
