//! The journal's latest entries.

use std::collections::VecDeque;

use cueline_engine::World;
use cueline_engine::journal::Entry;
use cueline_timeline::testing::summary;

use super::lane::file_stem;
use super::panel::{ACCENT, BRIGHT, DIM, Panel};

const LENGTH: usize = 10;

/// A copy, because the game may drain the journal itself.
#[derive(Default)]
pub struct Tail {
    entries: VecDeque<Entry>,
    /// How many entries the journal held or had dropped at the last look.
    seen: u64,
}

impl Tail {
    pub fn follow(&mut self, world: &World) {
        let journal = world.journal();
        let length = journal.iter().len();
        // If the last entry seen is not where it was, the journal was drained and all in it is new.
        let old = self.seen.saturating_sub(journal.dropped()) as usize;
        let last = old.checked_sub(1).and_then(|index| journal.iter().nth(index));
        let old = if last == self.entries.back() { old.min(length) } else { 0 };
        self.entries.extend(journal.iter().skip(old.max(length.saturating_sub(LENGTH))).cloned());
        self.entries.drain(..self.entries.len().saturating_sub(LENGTH));
        self.seen = journal.dropped() + length as u64;
    }

    pub fn draw(&self, panel: &mut Panel) {
        panel.line("JOURNAL", ACCENT);
        for entry in &self.entries {
            let color = if entry.kind() == "@warning" { ACCENT } else { BRIGHT };
            panel.next_row();
            panel.write(0.0..48.0, &format!("{:.2}", entry.at().as_seconds()), DIM);
            panel.write(54.0..165.0, entry.text("director").unwrap_or_default(), DIM);
            panel.write(172.0..panel.width, &describe(entry), color);
        }
    }
}

fn describe(entry: &Entry) -> String {
    let text = |key| entry.text(key).unwrap_or_default();
    let words = match entry.kind() {
        "@cue" => format!("cue {}", file_stem(text("clip"))),
        "@sequence" => format!("{} {}", summary(entry), text("timeline")),
        "@control" => format!("{} {}", summary(entry), file_stem(text("prefab"))),
        "@marker" | "@flow" | "@warning" => summary(entry),
        _ => format!("{} {}", summary(entry), text("item")),
    };
    words.trim_end().to_owned()
}
