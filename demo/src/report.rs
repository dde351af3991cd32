//! The journal and the warnings, on the terminal.

use std::io::{self, Write};

use cueline_engine::World;
use cueline_timeline::testing::summary;

/// Prints what has happened since the last call.
pub fn news(world: &mut World) {
    for warning in world.diagnostics_mut().take() {
        eprintln!("{warning}");
    }
    for entry in world.journal_mut().drain() {
        let (at, director) = (entry.at().as_seconds(), entry.text("director").unwrap_or_default());
        let subject = match entry.kind() {
            "@sequence" => entry.text("timeline"),
            "@control" => entry.text("prefab").or(entry.text("target")),
            _ => entry.text("message"),
        };
        let event = format!("{} {}", summary(&entry), subject.unwrap_or_default());
        // The game goes on when nobody reads its output any more.
        writeln!(io::stdout(), "{at:6.2}  {director:26} {}", event.trim_end()).ok();
    }
}
