//! What goes to a translator and what comes back, in either format.

use std::path::Path;

use cueline_engine::Diagnostic;
use cueline_engine::assets::Place;
use cueline_timeline::lint::Phrase;

use crate::paths::has_suffix;

#[derive(Clone, Copy)]
pub enum Format {
    Po,
    /// With the separator that it is written with.
    Csv(u8),
}

impl Format {
    pub fn of(path: &Path) -> Result<Self, Diagnostic> {
        let (commas, tabs) = (Self::Csv(b','), Self::Csv(b'\t'));
        let all = [
            (".po", Self::Po),
            (".pot", Self::Po),
            (".csv", commas),
            (".tsv", tabs),
            (".txt", tabs),
        ];
        let found = all.into_iter().find(|(suffix, _)| has_suffix(path, suffix));
        found.map(|(_, format)| format).ok_or_else(|| {
            Diagnostic::error(format!("`{}` is named as neither PO nor CSV", path.display()))
                .with_help("use a `.po`, `.pot`, `.csv`, `.tsv` or `.txt` file")
        })
    }
}

/// The fields of a table's entry. One that is missing is empty.
#[derive(Clone, Default, PartialEq)]
pub struct Translation {
    pub text: String,
    pub speaker: String,
    pub voice: String,
    /// The written text that it was made from.
    pub source: String,
}

/// A phrase that goes out.
pub struct Row<'a> {
    pub id: &'a str,
    pub phrase: &'a Phrase,
    pub file: &'a Path,
    /// What is said before it and after it.
    pub around: [String; 2],
    pub translation: Translation,
}

impl Row<'_> {
    /// Whether its text has changed since it was translated.
    pub fn is_outdated(&self) -> bool {
        let Translation { text, source, .. } = &self.translation;
        !text.is_empty() && !source.is_empty() && source.trim() != self.phrase.text.trim()
    }

    /// How long it shows; empty if there is no limit.
    pub fn seconds(&self) -> String {
        self.phrase.length.map(|it| format!("{:.2}", it.as_seconds())).unwrap_or_default()
    }
}

/// A file that has come back.
#[derive(Default)]
pub struct Returned {
    pub language: Option<String>,
    pub answers: Vec<Answer>,
    /// Speakers' names, as the source and the text. Only PO has them apart from lines.
    pub speakers: Vec<Answer>,
}

/// What has come back for one id.
pub struct Answer {
    pub id: String,
    pub translation: Translation,
    pub doubt: Option<Doubt>,
    pub place: Place,
}

/// A mark that a translation is not ready.
#[derive(Clone, Copy)]
pub enum Doubt {
    /// PO editors take this off when the translator is done.
    Fuzzy,
    /// Spreadsheets do not, so a new text outweighs it.
    Outdated,
}
