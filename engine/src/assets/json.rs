//! Parsing JSON into values that know their line and column.

mod tree;

use std::cell::RefCell;
use std::sync::Arc;

use jsonc_parser::ast::Value as Ast;
use jsonc_parser::common::Ranged;
use serde::de::DeserializeOwned;

pub use self::tree::{SyntaxError, parse_tree, parse_value};
use super::{Diagnostic, Diagnostics, Fields, FromJson, Loose, Place, Source};

/// Parses `source` and hands its root to `read`.
///
/// Warnings that `read` reports are added to `warnings`. The first error, reported or returned,
/// fails the whole file.
#[doc(hidden)]
pub fn parse_json<T>(
    source: &Arc<Source>,
    warnings: &mut Vec<Diagnostic>,
    read: impl FnOnce(Json<'_>) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    check_room_to_parse(source)?;
    let root = parse_tree(source.text()).map_err(|SyntaxError { offset, message }| {
        let fault = Diagnostic::error(message).with_code("broken-json").at(source.place(offset));
        match source.text().get(offset..).and_then(mend_for) {
            Some(help) => fault.with_help(help),
            None => fault,
        }
    })?;
    let file = File { source, faults: RefCell::default() };
    let outcome = read(Json { ast: &root, file: &file });
    let (errors, mut found): (Vec<_>, Vec<_>) =
        file.faults.into_inner().take().into_iter().partition(Diagnostic::is_error);
    found.sort_by_key(|fault| fault.place().and_then(Place::offset).unwrap_or(usize::MAX));
    warnings.append(&mut found);
    match errors.into_iter().next() {
        Some(error) => Err(error),
        None => outcome.map_err(|fault| fault.with_severity(super::Severity::Error)),
    }
}

/// A tree takes up to 80 times the room of its text, so a file within the limit may not fit.
fn check_room_to_parse(source: &Source) -> Result<(), Diagnostic> {
    const ALWAYS_FITS: usize = 12 << 20;
    const BYTES_A_VALUE: usize = 160;
    if source.text().len() <= ALWAYS_FITS {
        return Ok(());
    }
    let values = source.text().bytes().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count();
    super::check_room(values.saturating_mul(BYTES_A_VALUE)).map_err(|why| {
        Diagnostic::error(format!("the file is too large to read: {why}"))
            .with_code("unreadable-file")
            .at(Place::file(source.path()))
    })
}

/// Help for text that is often pasted into JSON by mistake, if `rest` starts with any.
fn mend_for(rest: &str) -> Option<&'static str> {
    let mends: [(&[&str], _); 5] = [
        (&["```"], "remove the Markdown fence around the JSON"),
        (&["“", "”", "‘", "’"], "use straight double quotes"),
        (&["NaN", "Infinity", "-Infinity"], "write a finite number"),
        (&["True", "False", "None"], "write `true`, `false` or `null`"),
        (&["<<<<<<<", "=======", ">>>>>>>"], "resolve the merge conflict"),
    ];
    let opens = |signs: &[&str]| signs.iter().any(|sign| rest.starts_with(sign));
    mends.into_iter().find(|(signs, _)| opens(signs)).map(|(_, mend)| mend)
}

pub(super) struct File<'a> {
    pub source: &'a Arc<Source>,
    pub faults: RefCell<Diagnostics>,
}

/// A JSON value that knows its place in its file.
#[derive(Clone, Copy)]
pub struct Json<'a> {
    pub(super) ast: &'a Ast<'a>,
    pub(super) file: &'a File<'a>,
}

impl<'a> Json<'a> {
    /// Where it starts.
    pub fn place(self) -> Place {
        self.file.source.place(self.ast.start())
    }

    /// A warning about this value, to return or to [`report`](Self::report).
    pub fn fault(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::warning(message).at(self.place())
    }

    /// A warning that says what was `wanted` here, and what was found.
    pub fn expected(self, wanted: &str) -> Diagnostic {
        let found = match self.ast {
            Ast::Object(_) => "an object".to_owned(),
            Ast::Array(list) => format!("a list of {}", list.elements.len()),
            other => {
                let text = other.text(self.file.source.text());
                let shown = &text[..text.floor_char_boundary(40)];
                format!("`{shown}{}`", if shown.len() < text.len() { "…" } else { "" })
            }
        };
        self.fault(format!("expected {wanted}, found {found}")).with_code("wrong-type")
    }

    /// Notes a fault and lets reading go on. An error still fails the file in the end.
    pub fn report(self, fault: Diagnostic) {
        self.file.faults.borrow_mut().report(fault);
    }

    /// Reads it as a `T`.
    pub fn read<T: FromJson<'a>>(self) -> Result<T, Diagnostic> {
        T::from_json(self)
    }

    /// Reads it as a `T` that passes a test. `wanted` says what would.
    pub fn read_if<T: FromJson<'a>>(
        self,
        wanted: &str,
        test: impl FnOnce(&T) -> bool,
    ) -> Result<T, Diagnostic> {
        Some(self.read()?).filter(test).ok_or_else(|| self.expected(wanted))
    }

    /// As [`Fields::items`], for the list that is under `key`.
    pub(crate) fn items<T>(
        self,
        key: &str,
        mut read: impl FnMut(&mut Fields<'a>) -> Result<T, Diagnostic>,
    ) -> Vec<T> {
        let list =
            self.list().map_err(|fault| self.leave_out(fault, &format!("`{key}` is ignored")));
        let mut items = Vec::with_capacity(list.as_ref().map_or(0, ExactSizeIterator::len));
        for item in list.into_iter().flatten() {
            match item.object(&mut read) {
                Ok(item) => items.push(item),
                Err(fault) => self.leave_out(fault, &format!("this item of `{key}` is left out")),
            }
        }
        items
    }

    pub(super) fn leave_out(self, fault: Diagnostic, outcome: &str) {
        self.report(if fault.is_error() { fault } else { fault.with_outcome(outcome) });
    }

    /// Reads it with serde, allowing numbers in quotes and enum words in any case.
    pub fn deserialize<T: DeserializeOwned>(self) -> Result<T, Diagnostic> {
        Loose::new(&self.to_value()).read().map_err(|why| self.fault(why))
    }

    /// A copy that has no place.
    pub fn to_value(self) -> serde_json::Value {
        self.ast.clone().into()
    }

    /// Whether it is `null`.
    pub fn is_null(self) -> bool {
        matches!(self.ast, Ast::NullKeyword(_))
    }

    /// Its text, if it is a string.
    pub fn as_str(self) -> Option<&'a str> {
        self.ast.as_string_lit().map(|string| &*string.value)
    }

    /// Its elements, if it is a list.
    pub fn list(self) -> Result<impl ExactSizeIterator<Item = Json<'a>>, Diagnostic> {
        let list = self.ast.as_array().ok_or_else(|| self.expected("a list"))?;
        Ok(list.elements.iter().map(move |ast| Json { ast, ..self }))
    }

    /// Its keys and their values other than `null`, if it is an object whose keys are free.
    pub fn entries(self) -> Result<impl Iterator<Item = (&'a str, Json<'a>)>, Diagnostic> {
        let object = self.ast.as_object().ok_or_else(|| self.expected("an object"))?;
        let fields = object.properties.iter();
        let entries = fields.map(move |it| (it.name.as_str(), Json { ast: &it.value, ..self }));
        Ok(entries.filter(|(_, value)| !value.is_null()))
    }

    /// Reads it as an object with known fields. If `read` succeeds, the fields that it never asked
    /// for are reported.
    pub fn object<T>(
        self,
        read: impl FnOnce(&mut Fields<'a>) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let object = self.ast.as_object().ok_or_else(|| self.expected("an object"))?;
        let mut fields = Fields::new(self, &object.properties);
        let value = read(&mut fields)?;
        fields.report_unknown();
        Ok(value)
    }

    /// Reads it as one of `words`, in any case, and gives the value paired with that word.
    pub fn word<T: Copy>(self, words: &[(&str, T)]) -> Result<T, Diagnostic> {
        let written = self.as_str().unwrap_or_default().trim();
        let found = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(written));
        found.map(|(_, value)| *value).ok_or_else(|| {
            let names = || words.iter().map(|(word, _)| *word);
            let listed = names().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ");
            self.expected(&format!("one of {listed}")).with_suggestion(written, names())
        })
    }
}
