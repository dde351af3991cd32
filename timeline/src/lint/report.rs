//! Findings, and the report that lists them.

use std::fmt;
use std::path::{Path, PathBuf};

use cueline_engine::Diagnostic;
use cueline_engine::assets::{Place, Printable};
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::advice;
use super::places::pointers;

/// A timeline that many directors share may have one fault for each. This many say enough.
const MAX_ALIKE: usize = 10;

/// One fault. It prints as a [`Diagnostic`] does, with its code: `warning[lost-target]: …`.
#[derive(Clone, Debug)]
pub struct Finding {
    diagnostic: Diagnostic,
    pointer: Option<String>,
}

impl Finding {
    /// Its kind, such as `"lost-target"`. Codes stay the same from release to release.
    pub fn code(&self) -> &'static str {
        code_of(&self.diagnostic)
    }

    /// What is wrong, where, and the likely fix.
    pub fn diagnostic(&self) -> &Diagnostic {
        &self.diagnostic
    }

    /// The JSON pointer of its place, such as `/tracks/2/markers/0`. A fault of a whole file, or in
    /// broken JSON, has none.
    pub fn pointer(&self) -> Option<&str> {
        self.pointer.as_deref()
    }

    /// An object with `code`, `severity`, `message`, `file`, `line`, `column`, `pointer` and `help`.
    /// What it lacks is null.
    pub fn to_json(&self) -> Value {
        let place = self.diagnostic.place();
        let (line, column) = place.and_then(Place::line_and_column).unzip();
        json!({
            "code": self.code(),
            "severity": self.severity(),
            "message": self.diagnostic.message(),
            "file": place.map(|place| place.path().to_string_lossy()),
            "line": line,
            "column": column,
            "pointer": self.pointer,
            "help": self.diagnostic.help(),
        })
    }

    fn severity(&self) -> &'static str {
        match () {
            _ if advice::CODES.contains(&self.code()) => "advice",
            _ if self.diagnostic.is_error() => "error",
            _ => "warning",
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fault = &self.diagnostic;
        write!(f, "{}[{}]: {}", self.severity(), self.code(), Printable(fault.message()))?;
        if let Some(place) = fault.place() {
            write!(f, "\n  --> {place}")?;
        }
        fault.help().map_or(Ok(()), |help| write!(f, "\n  help: {}", Printable(help)))
    }
}

/// What a check found.
#[derive(Clone, Debug)]
pub struct Report {
    findings: Vec<Finding>,
    advice: Vec<Finding>,
    files: usize,
    has_unusable_path: bool,
}

impl Report {
    pub(super) fn new(mut faults: Vec<Diagnostic>, files: usize, has_unusable_path: bool) -> Self {
        faults.sort_by_cached_key(|fault| (spot_of(fault), code_of(fault), !fault.is_error()));
        let mut findings = Vec::new();
        for alike in faults.chunk_by(|a, b| (spot_of(a), code_of(a)) == (spot_of(b), code_of(b))) {
            // What refuses one file is only a warning to another that can do without it.
            let gravest = alike.iter().filter(|fault| fault.is_error() == alike[0].is_error());
            let mut seen = FxHashSet::default();
            let distinct = gravest.filter(|fault| seen.insert(fault.message())).take(MAX_ALIKE);
            let finding = |diagnostic| Finding { diagnostic, pointer: None };
            findings.extend(distinct.cloned().map(with_default_help).map(finding));
        }
        for file in findings.chunk_by_mut(|a, b| path_of(&a.diagnostic) == path_of(&b.diagnostic)) {
            let places: Vec<_> = file.iter().map(|it| it.diagnostic.place().cloned()).collect();
            file.iter_mut().zip(pointers(&places)).for_each(|(it, pointer)| it.pointer = pointer);
        }
        let (advice, findings) = findings.into_iter().partition(|it| it.severity() == "advice");
        Self { findings, advice, files, has_unusable_path }
    }

    /// The findings, each once, by file and then by place.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Notes on camera work. They are no faults, so they are not among the findings.
    pub fn advice(&self) -> &[Finding] {
        &self.advice
    }

    /// How many files were checked, counting those that others refer to.
    pub fn files(&self) -> usize {
        self.files
    }

    /// Whether nothing was found.
    pub fn is_clean(&self) -> bool {
        self.findings.is_empty()
    }

    /// Whether a path that was given could not be checked at all: it is missing, foreign, or holds
    /// nothing of Cueline's. A finding says which.
    #[doc(hidden)]
    pub fn has_unusable_path(&self) -> bool {
        self.has_unusable_path
    }

    /// `{ "files": N, "findings": [ … ] }`, each as [`Finding::to_json`] gives it, with any `advice` alike.
    pub fn to_json(&self) -> Value {
        let findings: Vec<_> = self.findings.iter().map(Finding::to_json).collect();
        let mut report = json!({ "files": self.files, "findings": findings });
        if !self.advice.is_empty() {
            report["advice"] = self.advice.iter().map(Finding::to_json).collect();
        }
        report
    }
}

fn code_of(fault: &Diagnostic) -> &'static str {
    fault.code().unwrap_or("malformed")
}

fn path_of(fault: &Diagnostic) -> Option<&Path> {
    fault.place().map(Place::path)
}

fn spot_of(fault: &Diagnostic) -> (Option<PathBuf>, Option<usize>) {
    (path_of(fault).map(Path::to_owned), fault.place().and_then(Place::offset))
}

/// Adds the usual help for its code to a fault that has none.
fn with_default_help(fault: Diagnostic) -> Diagnostic {
    let help = match code_of(&fault) {
        _ if fault.help().is_some() => return fault,
        "ambiguous-id" => "give each file an id of its own, or refer to one by its path",
        "broken-json" => "look for a missing comma, quote or bracket at or before this place",
        "lost-target" => "correct the name, or add the entity to the scene",
        "no-such-label" => "add a flow item with that `label`",
        "too-many" => "mend the others, and check again",
        "unfit-track" => "give the target what the track needs, or aim the track elsewhere",
        "unknown-property" => "a game lists its own properties in `actions.json`",
        "unreadable-file" => "check the path, and that the file may be read",
        "wrong-params" => "give the params that the action takes",
        "wrong-type" => "write a value of the kind that is expected",
        _ => "correct it, or remove it",
    };
    fault.with_help(help)
}
