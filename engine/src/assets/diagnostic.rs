//! Faults in input, and the world's list of them.

use std::fmt;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{Place, Printable};
use crate::World;

/// How much a fault spoils.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// One item is left out or ignored; the rest is used.
    Warning,
    /// The input cannot be used.
    Error,
}

/// What is wrong with some input, where, and how to fix it.
#[derive(Clone)]
pub struct Diagnostic(Box<Parts>);

#[derive(Clone)]
struct Parts {
    severity: Severity,
    code: Option<&'static str>,
    message: String,
    place: Option<Place>,
    help: Option<String>,
}

impl Diagnostic {
    /// A fault that spoils the whole input.
    pub fn error(message: impl Into<String>) -> Self {
        Self::warning(message).with_severity(Severity::Error)
    }

    /// A fault that spoils one item.
    pub fn warning(message: impl Into<String>) -> Self {
        Self(Box::new(Parts {
            severity: Severity::Warning,
            code: None,
            message: message.into(),
            place: None,
            help: None,
        }))
    }

    /// Says where it is.
    #[must_use]
    pub fn at(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    /// Places it in the file at `path`, unless it has a place already.
    pub(crate) fn or_in_file(mut self, path: &Path) -> Self {
        self.0.place.get_or_insert_with(|| Place::file(path));
        self
    }

    /// Sets its code, for tools. An existing code is kept, since it was set nearer to the cause.
    #[must_use]
    pub fn with_code(mut self, code: &'static str) -> Self {
        self.0.code.get_or_insert(code);
        self
    }

    /// Says how to fix it.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Suggests the one of `known` that `written` was most likely meant to be, if any is close.
    #[must_use]
    pub fn with_suggestion<'a>(
        self,
        written: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        match super::closest(written, known) {
            Some(meant) => self.with_help(format!("did you mean `{meant}`?")),
            None => self,
        }
    }

    /// Changes how much it spoils.
    #[must_use]
    pub fn with_severity(mut self, severity: Severity) -> Self {
        self.0.severity = severity;
        self
    }

    /// Appends the consequence to the message.
    #[must_use]
    pub fn with_outcome(mut self, outcome: &str) -> Self {
        self.0.message = format!("{}; {outcome}", self.0.message);
        self
    }

    /// Whether it spoils the whole input.
    pub fn is_error(&self) -> bool {
        self.0.severity == Severity::Error
    }

    /// Its kind, such as `"unknown-field"`, if it has been given one. Unlike a message, it is stable.
    pub fn code(&self) -> Option<&'static str> {
        self.0.code
    }

    /// The cause, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where it is.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// The likely fix.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = if self.is_error() { "error" } else { "warning" };
        write!(f, "{label}: {}", Printable(self.message()))?;
        if let Some(place) = self.place() {
            write!(f, "\n  --> {place}")?;
        }
        self.help().map_or(Ok(()), |help| write!(f, "\n  help: {}", Printable(help)))
    }
}

// As `Display`, since this is what a failed test or `main` prints.
impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Diagnostic {}

/// A file, and an offset into it.
type Spot = (PathBuf, Option<usize>);

/// The faults found so far, each once. Past 1,000 unread warnings, further ones are only counted.
#[derive(Default)]
pub struct Diagnostics {
    kept: Vec<Diagnostic>,
    seen: FxHashSet<(Option<Spot>, String)>,
    omitted: usize,
}

impl Diagnostics {
    const CAPACITY: usize = 1000;

    /// Keeps a fault, unless the same one was reported before.
    pub fn report(&mut self, fault: Diagnostic) {
        if self.kept.len() >= Self::CAPACITY && !fault.is_error() {
            self.omitted += 1;
            return;
        }
        // Forgetting costs a repeated report; remembering everything would grow without end.
        if self.seen.len() >= 4 * Self::CAPACITY {
            self.seen.clear();
        }
        let place = fault.place().map(|place| (place.path().to_owned(), place.offset()));
        if self.seen.insert((place, fault.message().to_owned())) {
            self.kept.push(fault);
        }
    }

    /// Keeps a fault even if the same one was reported before, as when a file is saved broken twice.
    pub(crate) fn report_again(&mut self, fault: Diagnostic) {
        self.seen.retain(|(_, message)| message != fault.message());
        self.report(fault);
    }

    /// Takes the faults out, ending with a note of how many were only counted.
    pub fn take(&mut self) -> Vec<Diagnostic> {
        let omitted = std::mem::take(&mut self.omitted);
        if omitted > 0 {
            let note = Diagnostic::warning(format!("{omitted} more faults are not shown"));
            self.kept.push(note.with_code("too-many"));
        }
        std::mem::take(&mut self.kept)
    }
}

impl World {
    /// The faults found in files so far, which did not stop them from loading.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics.kept
    }

    /// The faults found so far, to take out or add to.
    pub fn diagnostics_mut(&mut self) -> &mut Diagnostics {
        &mut self.diagnostics
    }
}
