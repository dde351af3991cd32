//! What a Modoki file has and we lack, told once however many entities have it.

use std::collections::{BTreeMap, BTreeSet};

use cueline_engine::Diagnostic;
use cueline_engine::assets::{FromJson, Json, Place};

use crate::lookup::{field, value};

/// So many names are listed in one warning.
const LISTED: usize = 8;

#[derive(Default)]
pub(super) struct Omissions(BTreeMap<String, Omission>);

struct Omission {
    first: Place,
    names: BTreeSet<String>,
}

impl Omissions {
    /// Notes that `message` is true of `name`: an entity, or a field.
    pub fn note(&mut self, message: impl Into<String>, name: &str, at: Json<'_>) {
        let new = || Omission { first: at.place(), names: BTreeSet::new() };
        self.0.entry(message.into()).or_insert_with(new).names.insert(format!("`{name}`"));
    }

    pub fn into_warnings(self) -> impl Iterator<Item = Diagnostic> {
        let mut all: Vec<_> = self.0.into_iter().collect();
        all.sort_by_key(|(_, it)| (it.first.path().to_owned(), it.first.line_and_column()));
        all.into_iter().map(|(message, Omission { first, names })| {
            let listed: Vec<_> = names.iter().take(LISTED).map(String::as_str).collect();
            let rest = match names.len() - listed.len() {
                0 => String::new(),
                count => format!(" and {count} more"),
            };
            Diagnostic::warning(format!("{message}: {}{rest}", listed.join(", "))).at(first)
        })
    }
}

/// An object being read, such as a trait. What is never taken from it is an omission.
pub(super) struct Record<'a> {
    pub json: Json<'a>,
    taken: Vec<&'static str>,
}

impl<'a> Record<'a> {
    pub fn new(json: Json<'a>) -> Self {
        Self { json, taken: Vec::new() }
    }

    /// A field, unless it is absent or, which is reported, of another type.
    pub fn take<T: FromJson<'a>>(&mut self, key: &'static str) -> Option<T> {
        self.taken.push(key);
        let outcome = field(self.json, key)?.read::<T>();
        outcome.map_err(|fault| self.json.report(fault.with_outcome("it is ignored"))).ok()
    }

    /// A text field that is not empty, which is how Modoki writes that there is none.
    pub fn text(&mut self, key: &'static str) -> Option<&'a str> {
        self.take(key).filter(|text: &&str| !text.is_empty())
    }

    /// A colour, which Modoki writes as one number, as `#rrggbb`.
    pub fn color(&mut self, key: &'static str) -> Option<String> {
        self.take(key).map(|color: u32| format!("#{:06x}", color & 0xff_ffff))
    }

    /// Accepts fields whose loss changes nothing in play.
    pub fn pass(&mut self, keys: &[&'static str]) {
        self.taken.extend(keys);
    }

    /// Accepts a field as long as it has the one value that we can match.
    pub fn pass_if<T: FromJson<'a> + PartialEq>(&mut self, key: &'static str, usual: T) {
        if value(self.json, key) == Some(usual) {
            self.taken.push(key);
        }
    }

    pub fn finish(self, what: &str, omissions: &mut Omissions) {
        let fields = self.json.entries().into_iter().flatten();
        for (key, json) in fields.filter(|(key, _)| !self.taken.contains(key)) {
            omissions.note(format!("these fields of {what} are left out"), key, json);
        }
    }
}
