//! String tables as they are written, to read and to edit.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cueline_engine::Diagnostic;
use cueline_engine::assets::Place;
use cueline_timeline::document::{Document, escape};
use cueline_timeline::lint::{Phrase, Texts};
use serde_json::{Map, Value, json};

use super::sheet::Translation;
use crate::paths::identity;

/// The tables that timelines use, each once however its path is spelt.
pub struct Tables {
    pub all: Vec<Table>,
    /// Indices into `all`.
    by_path: BTreeMap<PathBuf, usize>,
}

/// A table, with one of its languages taken out to be worked on.
pub struct Table {
    document: Document,
    /// The language, as the file spells it.
    language: String,
    entries: Map<String, Value>,
}

pub fn is_same_language(one: &str, other: &str) -> bool {
    one.replace('_', "-").eq_ignore_ascii_case(&other.replace('_', "-"))
}

impl Tables {
    /// A table that does not exist is made when it is saved.
    pub fn open(texts: &[Texts], language: &str) -> Result<Self, Diagnostic> {
        let (mut all, mut by_path, mut by_file) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
        for path in texts.iter().filter_map(|it| it.table.as_ref()) {
            let index = *by_file.entry(identity(path)).or_insert(all.len());
            if index == all.len() {
                all.push(Table::open(path, language)?);
            }
            by_path.insert(path.clone(), index);
        }
        Ok(Self { all, by_path })
    }

    /// Which of them a timeline uses.
    pub fn index_of(&self, texts: &Texts) -> Option<usize> {
        self.by_path.get(texts.table.as_ref()?).copied()
    }

    /// What a timeline's table has for `id`.
    pub fn get(&self, texts: &Texts, id: &str) -> Translation {
        self.index_of(texts).map(|at| self.all[at].get(id)).unwrap_or_default()
    }
}

impl Table {
    fn open(path: &Path, language: &str) -> Result<Self, Diagnostic> {
        let document = match path.exists() {
            true => Document::open(path)?,
            false => Document::from_text(path, "{\n  \"languages\": {\n  }\n}\n")?,
        };
        let refuse = |why: String| Err(Diagnostic::error(why).at(Place::file(path)));
        let Some(languages) = document.value()["languages"].as_object() else {
            return refuse("this is no string table: it has no `languages`".to_owned());
        };
        let (language, entries) = match languages.iter().find(|it| is_same_language(it.0, language))
        {
            Some((name, Value::Object(entries))) => (name.clone(), entries.clone()),
            Some((name, _)) => return refuse(format!("the language `{name}` is not an object")),
            None => (language.replace('_', "-"), Map::new()),
        };
        Ok(Self { document, language, entries })
    }

    /// The ids that it has in any language.
    pub fn ids(&self) -> impl Iterator<Item = &String> {
        let languages = self.document.value()["languages"].as_object().into_iter().flatten();
        languages.filter_map(|(_, entries)| entries.as_object()).flat_map(Map::keys)
    }

    pub fn get(&self, id: &str) -> Translation {
        let Some(entry) = self.entries.get(id) else { return Translation::default() };
        let words = |it: &Value| match it {
            Value::Number(number) => number.to_string(),
            _ => it.as_str().filter(|it| !it.trim().is_empty()).unwrap_or_default().to_owned(),
        };
        Translation {
            text: words(entry.get("text").unwrap_or(entry)),
            speaker: words(&entry["speaker"]),
            voice: words(&entry["voice"]),
            source: words(&entry["source"]),
        }
    }

    /// Sets the fields that are not empty, and keeps the rest.
    pub fn set(&mut self, id: &str, phrase: &Phrase, new: &Translation) {
        // Without its empty text, an entry would not count as one that is still to be translated.
        let blank = || if phrase.text.is_empty() { json!({}) } else { json!({ "text": "" }) };
        let entry = self.entries.entry(id).or_insert_with(blank);
        if !entry.is_object() {
            *entry = json!({ "text": entry.take() });
        }
        let Translation { text, speaker, voice, source } = new;
        let fields = [("text", text), ("speaker", speaker), ("voice", voice), ("source", source)];
        for (key, value) in fields.into_iter().filter(|(_, value)| !value.is_empty()) {
            entry[key] = value.as_str().into();
        }
    }

    /// The table with its changes, unless there are none.
    pub fn edited(mut self) -> Result<Option<Document>, Diagnostic> {
        if self.entries.is_empty() {
            return Ok(None);
        }
        self.document.set(&format!("/languages/{}", escape(&self.language)), self.entries)?;
        Ok(self.document.is_modified().then_some(self.document))
    }
}
