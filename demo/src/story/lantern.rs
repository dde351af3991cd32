//! The lantern: a timeline that runs beside the player, and then the ending.
//!
//! `challenge.timeline.json` is the clock of a chase: it has the music, the gauge (see `gauge.rs`)
//! and a marker, `timeUp`. The game waits for that marker, so a designer can change the time limit
//! with no code. Then `lantern.timeline.json` lights the lantern, and its `next` picks the ending.

use cueline_engine::{Diagnostic, Entity, World};
use cueline_timeline::{Wait, WaitOutcome};
use serde::{Deserialize, Serialize};

use super::beat::Beat;
use crate::cutscene::is_set;
use crate::log::record;
use crate::sound::{self, Effect};
use crate::{cutscene, hero, hud};

pub const BEAT: Beat = Beat { name: "lantern", start: "Challenge/Mark", is_done, play, skip };

/// In metres: how near the yard's mark starts the chase, and how near a wisp catches it.
const TRIGGER: f32 = 3.0;
const CATCH: f32 = 0.9;

/// How the chase stands. A [`Wait`] is plain data, so a save in mid-chase keeps it.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub enum Chase {
    #[default]
    Ahead,
    On {
        time_up: Wait,
    },
    Lost,
    Won,
}

fn is_done(world: &World) -> bool {
    is_set(world, "theEnd")
}

fn play(world: &mut World) -> Result<(), Diagnostic> {
    let chase = *world.resource_or_default::<Chase>();
    let next = match chase {
        Chase::Ahead => enter_yard(world)?,
        Chase::On { time_up } => catch_wisps(world, time_up)?,
        Chase::Lost => offer_retry(world)?,
        Chase::Won => light_lantern(world)?,
    };
    world.insert_resource(next);
    Ok(())
}

fn enter_yard(world: &mut World) -> Result<Chase, Diagnostic> {
    let mark = world.find("Challenge/Mark")?;
    hud::set_goal(world, "Go through the gate", Some(mark));
    if hero::distance_to(world, mark)? < TRIGGER { start(world) } else { Ok(Chase::Ahead) }
}

fn start(world: &mut World) -> Result<Chase, Diagnostic> {
    show_wisps(world, true)?;
    // It is no cutscene: the player keeps the controls, and cannot skip it.
    let time_up = cutscene::director(world, "Challenge")?.restart().wait_for_marker("timeUp");
    Ok(Chase::On { time_up })
}

fn catch_wisps(world: &mut World, time_up: Wait) -> Result<Chase, Diagnostic> {
    // A wait keeps its outcome, so it does not matter on which step it is polled.
    if let Some(outcome) = time_up.poll(world) {
        show_wisps(world, false)?;
        if outcome == WaitOutcome::Reached {
            sound::play(world, Effect::Fail);
            record(world, "chase lost");
        }
        return Ok(Chase::Lost);
    }
    let (wisps, mut free) = (wisps(world)?, Vec::new());
    for &wisp in &wisps {
        let distance = hero::distance_to(world, wisp)?;
        if world.is_active(wisp) && distance < CATCH {
            world.set_active(wisp, false);
            sound::play(world, Effect::Chime);
            record(world, "wisp caught");
        } else if world.is_active(wisp) {
            free.push((distance, wisp));
        }
    }
    let Some(&(_, nearest)) = free.iter().min_by(|a, b| a.0.total_cmp(&b.0)) else {
        // A stop gives back all that the timeline holds: the music fades, and the gauge goes.
        cutscene::director(world, "Challenge")?.stop();
        record(world, "chase won");
        return Ok(Chase::Won);
    };
    hud::set_goal(world, "Catch the wisps before the flame dies", Some(nearest));
    hud::set_tally(world, wisps.len() - free.len(), wisps.len());
    Ok(Chase::On { time_up })
}

fn offer_retry(world: &mut World) -> Result<Chase, Diagnostic> {
    let mark = world.find("Challenge/Mark")?;
    hud::set_goal(world, "The wisps have fled. Call them back at the gate", Some(mark));
    if hud::offer(world, "Call the wisps", mark)? { start(world) } else { Ok(Chase::Lost) }
}

fn light_lantern(world: &mut World) -> Result<Chase, Diagnostic> {
    let mark = world.find("Lighthouse/Mark")?;
    hud::set_goal(world, "Bring the wisps to the lighthouse", Some(mark));
    if hud::offer(world, "Light the lantern", mark)? {
        cutscene::play(world, "Lighthouse")?;
    }
    Ok(Chase::Won)
}

fn wisps(world: &World) -> Result<Vec<Entity>, Diagnostic> {
    Ok(world.children(Some(world.find("Challenge/Wisps")?)).to_vec())
}

fn show_wisps(world: &mut World, is_shown: bool) -> Result<(), Diagnostic> {
    wisps(world)?.into_iter().for_each(|wisp| world.set_active(wisp, is_shown));
    Ok(())
}

fn skip(world: &mut World) -> Result<(), Diagnostic> {
    world.insert_resource(Chase::Won);
    // A skip stops where the `next` timeline begins, so the ending takes a second one.
    cutscene::play(world, "Lighthouse")?.skip().skip();
    Ok(())
}
