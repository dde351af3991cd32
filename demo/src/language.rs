//! Choosing the language. It is one call, and every cutscene follows it.

use cueline_engine::input::Key;
use cueline_engine::{Diagnostic, World};
use cueline_timeline::Subtitles;

use crate::hud;

/// The language that the timelines are written in, which therefore has no table.
const WRITTEN: &str = "en";

pub fn obey_key(world: &mut World) -> Result<(), Diagnostic> {
    if world.input().was_pressed(Key::L) {
        // Subtitles and options change at once, even in mid-line.
        let mut later = world.languages();
        later.retain(|other| Some(other.as_str()) > world.language());
        world.set_language(later.first().map_or("", String::as_str));
        hud::tell(world, "English", None);
    }
    Ok(())
}

pub fn choose(world: &mut World, language: &str) -> Result<(), Diagnostic> {
    if language.split(['-', '_']).next().is_some_and(|it| it.eq_ignore_ascii_case(WRITTEN)) {
        return Ok(());
    }
    world.set_language(language);
    world.check_language()
}
