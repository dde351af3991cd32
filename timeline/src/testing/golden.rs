//! Comparing a journal with a stored one.

use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use cueline_engine::journal::Entry;
use serde_json::Value;

use super::{JournalView, summary};

/// The environment variable that has golden files written instead of compared.
const UPDATE: &str = "CUELINE_UPDATE";
/// How many lines are shown on each side of a difference.
const CONTEXT: usize = 3;

/// A file that holds the journal that a test expects, one entry a line: as JSON if its suffix is
/// `.jsonl`, and otherwise as text for people.
///
/// With `CUELINE_UPDATE=1` in the environment, the file is written instead of compared.
#[derive(Clone, Debug)]
pub struct Golden {
    path: PathBuf,
    has_ticks: bool,
    is_updating: bool,
}

/// Why a journal did not pass its [`Golden`] file. It prints as lines of text, with `{:?}` too, so
/// that `unwrap` and `?` show it well.
#[derive(Clone)]
pub struct Mismatch(String);

impl fmt::Display for Mismatch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl fmt::Debug for Mismatch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Mismatch {}

impl Golden {
    /// The file at `path`. Under `cargo test`, a relative path is from the crate's folder.
    pub fn new(path: impl AsRef<Path>) -> Self {
        let is_updating = std::env::var_os(UPDATE).is_some_and(|on| !on.is_empty() && on != "0");
        Self { path: path.as_ref().to_owned(), has_ticks: true, is_updating }
    }

    /// Leaves out each entry's tick, so that one file serves every step size.
    #[must_use]
    pub fn without_ticks(self) -> Self {
        Self { has_ticks: false, ..self }
    }

    /// Says whether to write the file, whatever the environment says.
    #[doc(hidden)]
    #[must_use]
    pub fn updating(self, is_updating: bool) -> Self {
        Self { is_updating, ..self }
    }

    /// Compares `journal` with the file. The error shows the first line that differs, among its
    /// neighbours. A file that is missing is an error too.
    pub fn check(&self, journal: &JournalView<'_>) -> Result<(), Mismatch> {
        let path = self.path.display();
        let lines: Vec<_> = journal.entries().iter().map(|entry| self.line(entry)).collect();
        if self.is_updating {
            let failed = |cause| Mismatch(format!("cannot write `{path}`: {cause}"));
            return self.write(&lines).map_err(failed);
        }
        let fault = |message: String| {
            Mismatch(format!("{message}\nIf the journal is right, `{UPDATE}=1` writes the file."))
        };
        let text = fs::read_to_string(&self.path)
            .map_err(|cause| fault(format!("cannot read the golden file `{path}`: {cause}")))?;
        let expected: Vec<_> = text.trim_start_matches('\u{feff}').lines().collect();
        let found: Vec<_> = lines.iter().map(String::as_str).collect();
        match (0..expected.len().max(found.len())).find(|&at| expected.get(at) != found.get(at)) {
            None => Ok(()),
            Some(at) => Err(fault(format!(
                "the journal differs from `{path}` at line {}\n{}",
                at + 1,
                difference(&expected, &found, at)
            ))),
        }
    }

    /// As [`check`](Self::check), for a test.
    ///
    /// # Panics
    /// With the difference, if there is one.
    #[track_caller]
    pub fn assert_matches(&self, journal: &JournalView<'_>) {
        if let Err(fault) = self.check(journal) {
            panic!("{fault}");
        }
    }

    fn write(&self, lines: &[String]) -> io::Result<()> {
        self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(&self.path, lines.iter().flat_map(|line| [line, "\n"]).collect::<String>())
    }

    fn line(&self, entry: &Entry) -> String {
        let mut fields = entry.to_json();
        fields.retain(|key, _| self.has_ticks || key != "tick");
        if self.path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("jsonl")) {
            return Value::Object(fields).to_string();
        }
        let (director, summary) = (entry.text("director").unwrap_or("-"), summary(entry));
        let in_summary = match entry.kind() {
            "@marker" => "action",
            "@cue" => "clip",
            "@warning" => "code",
            "@flow" => "name",
            _ => "",
        };
        fields.retain(|key, _| !["at", "type", "director", "phase", in_summary].contains(&&**key));
        let rest: String = fields.iter().map(|(key, value)| format!(" {key}={value}")).collect();
        let line = format!("{} {director} {summary} {rest}", entry.at().as_seconds());
        line.trim_end().replace('\n', "\\n").replace('\r', "\\r")
    }
}

/// The lines that agree just before `at`, then the file's from there, then the journal's.
fn difference(expected: &[&str], found: &[&str], at: usize) -> String {
    let numbered = |mark: &str, lines: &[&str], from: usize, count: usize| -> Vec<String> {
        let shown = lines.iter().enumerate().skip(from).take(count);
        shown.map(|(index, line)| format!("{mark:>8} {:>4} | {line}", index + 1)).collect()
    };
    let mut shown = numbered("", expected, at.saturating_sub(CONTEXT), at.min(CONTEXT));
    for (mark, lines) in [("expected", expected), ("found", found)] {
        shown.extend(numbered(mark, lines, at, 1));
        shown.extend(numbered("", lines, at + 1, CONTEXT));
        shown.extend((lines.len() == at).then(|| format!("{mark:>8}      | (nothing more)")));
    }
    shown.join("\n")
}
