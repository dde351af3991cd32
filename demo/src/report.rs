//! The journal and the warnings, on the terminal.

use std::io::{self, Write};

use cueline_engine::World;
use cueline_engine::assets::Printable;
use cueline_timeline::testing::summary;

/// Reads the journal without draining it, since the learners' overlay shows it too.
#[derive(Default)]
pub struct Report {
    /// How many entries there had been at the last call.
    seen: u64,
}

impl Report {
    /// Prints what has happened since the last call.
    pub fn print_news(&mut self, world: &mut World) {
        for warning in world.diagnostics_mut().take() {
            eprintln!("{warning}");
        }
        let journal = world.journal();
        for entry in journal.iter().skip(self.seen.saturating_sub(journal.dropped()) as usize) {
            let subject = match entry.kind() {
                "@sequence" => entry.text("timeline"),
                "@control" => entry.text("prefab").or(entry.text("target")),
                "@line" => entry.text("text").filter(|_| entry.text("phase") != Some("end")),
                _ => entry.text("message"),
            };
            let (at, director) = (entry.at().as_seconds(), entry.text("director").unwrap_or("-"));
            let line =
                format!("{at:6.2}  {director:26} {} {}", summary(entry), subject.unwrap_or(""));
            // The game goes on when nobody reads its output any more.
            writeln!(io::stdout(), "{}", Printable(line.trim_end())).ok();
        }
        self.seen = journal.dropped() + journal.iter().len() as u64;
    }
}
