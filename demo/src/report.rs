//! The journal and the warnings, as lines for a terminal or a browser's console.

use std::io::{self, Write};

use cueline_engine::World;
use cueline_engine::assets::Printable;
use cueline_engine::journal::Entry;
use cueline_timeline::testing::summary;

/// Reads the journal without draining it, since the learners' overlay shows it too.
#[derive(Default)]
pub struct Report {
    /// How many entries there had been at the last call.
    seen: u64,
}

impl Report {
    /// What has happened since the last call.
    pub fn news<'a>(&mut self, world: &'a World) -> impl Iterator<Item = String> + use<'a> {
        let journal = world.journal();
        let old = self.seen.saturating_sub(journal.dropped()) as usize;
        self.seen = journal.dropped() + journal.iter().len() as u64;
        journal.iter().skip(old).map(line)
    }

    /// Prints the warnings and the [`news`](Self::news).
    pub fn print_news(&mut self, world: &mut World) {
        for warning in world.diagnostics_mut().take() {
            eprintln!("{warning}");
        }
        // The game goes on when nobody reads its output any more.
        self.news(world).for_each(|line| _ = writeln!(io::stdout(), "{line}"));
    }
}

fn line(entry: &Entry) -> String {
    let subject = match entry.kind() {
        "@sequence" => entry.text("timeline"),
        "@control" => entry.text("prefab").or(entry.text("target")),
        "@line" => entry.text("text").filter(|_| entry.text("phase") != Some("end")),
        _ => entry.text("message"),
    };
    let (at, director) = (entry.at().as_seconds(), entry.text("director").unwrap_or("-"));
    let line = format!("{at:6.2}  {director:26} {} {}", summary(entry), subject.unwrap_or(""));
    Printable(line.trim_end()).to_string()
}
