//! The story, as a list of beats.
//!
//! No counter says which beat is on. Cutscenes set variables with lasting markers, and the present
//! beat is the first whose variable is not set. So watching, skipping and loading cannot disagree.

mod beat;
mod braziers;
mod bridge;
mod explore;
mod guardian;
mod keeper;
pub(crate) mod lantern;
mod opening;

use cueline_engine::{Diagnostic, World};
use cueline_timeline::Sequencing;

pub use self::beat::Beat;
use crate::{cutscene, hero, hud};

/// The beats, in order.
pub static BEATS: [Beat; 7] = [
    opening::BEAT,
    explore::BEAT,
    keeper::BEAT,
    braziers::BEAT,
    bridge::BEAT,
    guardian::BEAT,
    lantern::BEAT,
];

/// The first beat that is not done.
pub fn present_beat(world: &World) -> Option<&'static Beat> {
    BEATS.iter().find(|beat| !(beat.is_done)(world))
}

/// Whether the last cutscene has ended, watched or skipped.
pub fn is_over(world: &World) -> bool {
    present_beat(world).is_none() && cutscene::running(world).is_none()
}

/// Starts the story, with the beats before `chapter` skipped.
pub(crate) fn begin(
    world: &mut World,
    chapter: Option<&str>,
    vow: Option<&str>,
) -> Result<(), Diagnostic> {
    let name = chapter.unwrap_or(BEATS[0].name);
    let Some(index) = BEATS.iter().position(|beat| beat.name == name) else {
        let names = BEATS.each_ref().map(|beat| beat.name).join(", ");
        let fault = Diagnostic::error(format!("there is no chapter `{name}`"));
        return Err(fault.with_help(format!("the chapters are {names}")));
    };
    for earlier in &BEATS[..index] {
        (earlier.skip)(world)?;
        // A skip stops at a choice, since only the player can make it.
        if let Some(mut director) = cutscene::question(world).and_then(|it| world.director(it.0)) {
            director.release(None, Some(vow.unwrap_or("stay").into())).skip();
        }
    }
    if index > 0 {
        // A skipped shot would still blend out, across the island. A restored snapshot cuts.
        let here = world.snapshot()?;
        world.restore(&here)?;
    }
    hero::place_at(world, BEATS[index].start)
}

pub(crate) fn advance(world: &mut World) -> Result<(), Diagnostic> {
    hud::clear_hints(world);
    if cutscene::running(world).is_some() {
        return Ok(());
    }
    bridge::offer_to_raise(world)?;
    match present_beat(world) {
        Some(beat) => (beat.play)(world)?,
        None => hud::set_goal(world, "The lantern burns again. Thank you for playing", None),
    }
    Ok(())
}
