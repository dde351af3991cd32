//! Pause, slow motion and the language. Each is one call, and every cutscene follows it.

use cueline_engine::input::Key;
use cueline_engine::{Diagnostic, World};
use cueline_timeline::Subtitles;
use serde::{Deserialize, Serialize};

use crate::hud;

const SLOW: f64 = 0.25;

/// The language that the timelines are written in, which therefore has no table.
const WRITTEN: &str = "en";

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Pace {
    is_paused: bool,
    is_slow: bool,
}

/// Whether the player has paused the game.
pub fn is_paused(world: &World) -> bool {
    world.resource::<Pace>().is_some_and(|pace| pace.is_paused)
}

pub(crate) fn is_slow(world: &World) -> bool {
    world.resource::<Pace>().is_some_and(|pace| pace.is_slow)
}

pub(crate) fn obey_keys(world: &mut World) -> Result<(), Diagnostic> {
    let [pause, slow, language] =
        [Key::Space, Key::T, Key::L].map(|key| world.input().was_pressed(key));
    if pause || slow {
        let pace = Pace { is_paused: is_paused(world) ^ pause, is_slow: is_slow(world) ^ slow };
        // Pausing one director would leave the sea and the windmill moving. This stops them all.
        world.set_time_scale(match pace {
            Pace { is_paused: true, .. } => 0.0,
            Pace { is_slow: true, .. } => SLOW,
            _ => 1.0,
        });
        world.insert_resource(pace);
    }
    if language {
        // Subtitles and options change at once, even in mid-line.
        let mut later = world.languages();
        later.retain(|other| Some(other.as_str()) > world.language());
        world.set_language(later.first().map_or("", String::as_str));
        hud::tell(world, "English", None);
    }
    Ok(())
}

pub(crate) fn choose_language(world: &mut World, language: &str) -> Result<(), Diagnostic> {
    if language.split(['-', '_']).next().is_some_and(|it| it.eq_ignore_ascii_case(WRITTEN)) {
        return Ok(());
    }
    world.set_language(language);
    world.check_language()
}
