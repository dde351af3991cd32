//! Narrowing down a journal, to assert on it.

use cueline_engine::Time;
use cueline_engine::journal::{Entry, Journal};

/// What happened, in a few words: `start`, `marker roar`, `cue wind.ogg`, `spawn`, `hold ask`.
pub fn summary(entry: &Entry) -> String {
    let field = |key| entry.text(key).unwrap_or_default();
    let kind = entry.kind().trim_start_matches('@');
    let words = match kind {
        "marker" => [kind, field("action")],
        "cue" => [kind, field("clip")],
        "warning" => [kind, field("code")],
        "flow" => [field("phase"), field("name")],
        "sequence" | "control" => [field("phase"), ""],
        _ => [kind, field("phase")],
    };
    words.join(" ").trim_end().to_owned()
}

/// Some of a journal's entries, to narrow down and assert on.
#[derive(Clone, Debug)]
pub struct JournalView<'a> {
    entries: Vec<&'a Entry>,
}

impl<'a> JournalView<'a> {
    /// All of a journal's entries.
    pub fn new(journal: &'a Journal) -> Self {
        Self { entries: journal.iter().collect() }
    }

    /// Those for which `keep` holds.
    #[must_use]
    pub fn filter(mut self, keep: impl Fn(&Entry) -> bool) -> Self {
        self.entries.retain(|entry| keep(entry));
        self
    }

    /// Those of the director at this entity path.
    #[must_use]
    pub fn of_director(self, path: &str) -> Self {
        self.filter(|entry| entry.text("director") == Some(path))
    }

    /// Those of one `type`, such as `"@control"`.
    #[must_use]
    pub fn of_kind(self, kind: &str) -> Self {
        self.filter(|entry| entry.kind() == kind)
    }

    /// Those at or after an instant.
    #[must_use]
    pub fn since(self, instant: Time) -> Self {
        self.filter(|entry| entry.at() >= instant)
    }

    /// Those that a command made, such as `"skip"`.
    #[must_use]
    pub fn caused_by(self, command: &str) -> Self {
        self.filter(|entry| entry.cause() == Some(command))
    }

    /// The entries, oldest first.
    pub fn entries(&self) -> &[&'a Entry] {
        &self.entries
    }

    /// The action of each marker.
    pub fn markers(&self) -> Vec<&'a str> {
        self.texts("@marker", "action")
    }

    /// The code of each warning.
    pub fn warnings(&self) -> Vec<&'a str> {
        self.texts("@warning", "code")
    }

    /// Each entry as its instant in seconds, its director and its [`summary`]: `1.5 Ruin marker roar`.
    pub fn lines(&self) -> Vec<String> {
        let line = |entry: &&Entry| {
            let seconds = (entry.at().as_seconds() * 1e6).round() / 1e6;
            format!("{seconds} {} {}", entry.text("director").unwrap_or("-"), summary(entry))
        };
        self.entries.iter().map(line).collect()
    }

    fn texts(&self, kind: &str, key: &str) -> Vec<&'a str> {
        let of_kind = self.entries.iter().filter(|entry| entry.kind() == kind);
        of_kind.filter_map(|entry| entry.text(key)).collect()
    }
}
