//! A file as it was written, to edit and save without losing anything.
//!
//! A [`Document`] is the text itself. An edit changes only the characters that it must, so
//! comments, key order, layout, unknown fields and malformed items all stay.
//!
//! ```
//! # use cueline_timeline::document::Document;
//! let mut gate = Document::from_text("gate.timeline.json", "{ \"duration\": 6 /* slow */ }")?;
//! gate.set("/duration", 8)?;
//! assert_eq!(gate.text(), "{ \"duration\": 8 /* slow */ }");
//! gate.undo();
//! assert_eq!(gate.get("/duration"), Some(6.into()));
//! # Ok::<(), cueline_timeline::Diagnostic>(())
//! ```

mod arranging;
mod container;
mod difference;
mod edit;
mod history;
mod items;
mod layout;
mod retiming;
mod tidy;
mod track_texts;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use cueline_engine::Diagnostic;
use cueline_engine::assets::{
    Encoding, Place, Source, check_version, parse_json, parse_value, read_file, write_file,
};
use serde_json::Value;

pub use self::arranging::{change_instants, shifted};
use self::difference::diff;
use self::edit::{Edit, Edits, unescape};
use self::history::{History, Replaced};
pub use self::items::{ItemAt, Timing, WrittenTrack, read_number, write_time};
pub use self::tidy::tidy;
pub use crate::object::escape;

/// The text of a timeline, or of any other JSON asset, with undoable edits and a guarded save.
///
/// Places in it are JSON Pointers, such as `/tracks/0/markers/2/t`.
#[derive(Debug)]
pub struct Document {
    path: PathBuf,
    text: String,
    /// `text` parsed, on first use.
    value: OnceLock<Value>,
    /// Where each track is in `text`, on first use.
    track_ranges: OnceLock<Vec<Range<usize>>>,
    revision: u64,
    encoding: Encoding,
    /// What the file held when it was opened or last saved; `None` if there was no file.
    on_disk: Option<Vec<u8>>,
    history: History,
}

impl Document {
    /// Opens a file. Broken JSON, and a version newer than this release's, are refused.
    /// An older one is upgraded, so that a save writes the current version.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let bytes = read_file(path.as_ref())?;
        let source = Source::decode(path.as_ref(), &bytes)?;
        Ok(Self {
            on_disk: Some(bytes),
            encoding: source.encoding(),
            ..Self::from_text(path, source.text())?
        })
    }

    /// A document that has yet to be saved at `path`.
    pub fn from_text(path: impl AsRef<Path>, text: &str) -> Result<Self, Diagnostic> {
        check(path.as_ref(), text)?;
        Ok(Self {
            path: path.as_ref().to_owned(),
            text: text.to_owned(),
            value: OnceLock::new(),
            track_ranges: OnceLock::new(),
            revision: 0,
            encoding: Encoding::Utf8,
            on_disk: None,
            history: History::default(),
        })
    }

    /// As [`from_text`](Self::from_text), laid out by [`tidy`].
    pub fn from_value(path: impl AsRef<Path>, value: &Value) -> Result<Self, Diagnostic> {
        Self::from_text(path, &tidy(&value.to_string()))
    }

    /// Where it is saved.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The whole document as plain JSON.
    pub fn value(&self) -> &Value {
        self.value.get_or_init(|| parse_value(&self.text).unwrap_or_default())
    }

    /// The value at `pointer`, if there is one.
    pub fn get(&self, pointer: &str) -> Option<Value> {
        self.value().pointer(pointer).cloned()
    }

    /// A counter that grows on every change to the text, undo included.
    #[doc(hidden)]
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Replaces the value at `pointer`, or adds it as the last field of an object. The parts of it
    /// that do not change keep their text.
    pub fn set(&mut self, pointer: &str, value: impl Into<Value>) -> Result<(), Diagnostic> {
        self.apply(match self.value().pointer(pointer) {
            Some(old) => diff(pointer, old, &value.into()),
            None => vec![(pointer.to_owned(), Edit::Set(value.into()))],
        })
    }

    /// As [`set`](Self::set), and makes any objects that are missing on the way to `pointer`.
    pub fn put(&mut self, pointer: &str, value: impl Into<Value>) -> Result<(), Diagnostic> {
        let is_missing = |parent| self.value().pointer(parent).is_none_or(Value::is_null);
        match pointer.rsplit_once('/').filter(|&(parent, _)| is_missing(parent)) {
            Some((parent, key)) => self.put(parent, Value::from_iter([(unescape(key), value)])),
            None => self.set(pointer, value),
        }
    }

    /// Puts a value into a list, before the element at `pointer`; or last, if that ends in `/-`.
    pub fn insert(&mut self, pointer: &str, value: impl Into<Value>) -> Result<(), Diagnostic> {
        self.apply(vec![(pointer.to_owned(), Edit::Insert(value.into()))])
    }

    /// Adds a value to the end of the list at `pointer`, creating it if needed. Returns its index.
    pub fn push(&mut self, pointer: &str, value: impl Into<Value>) -> Result<usize, Diagnostic> {
        match self.value().pointer(pointer).filter(|list| !list.is_null()) {
            Some(list) => {
                let index = list.as_array().map_or(0, Vec::len);
                self.insert(&format!("{pointer}/-"), value).map(|()| index)
            }
            None => self.put(pointer, vec![value.into()]).map(|()| 0),
        }
    }

    /// Removes the field or the element at `pointer`.
    pub fn remove(&mut self, pointer: &str) -> Result<(), Diagnostic> {
        self.apply(vec![(pointer.to_owned(), Edit::Remove)])
    }

    /// Replaces the whole text, as one step.
    #[doc(hidden)]
    pub fn set_text(&mut self, text: &str) -> Result<(), Diagnostic> {
        check(&self.path, text)?;
        let replaced = self.history.change(&mut self.text, text);
        self.note_change(replaced);
        Ok(())
    }

    /// Adds the text at the pointer `from`, comments and all, to the end of the list at `list`.
    #[doc(hidden)]
    pub fn push_copy(&mut self, list: &str, from: &str) -> Result<usize, Diagnostic> {
        self.group(|this| {
            if this.value().pointer(list).is_none_or(Value::is_null) {
                this.put(list, Value::Array(Vec::new()))?;
            }
            let index = this.value().pointer(list).and_then(Value::as_array).map_or(0, Vec::len);
            this.apply(vec![(format!("{list}/-"), Edit::Copy(from.into()))]).map(|()| index)
        })
    }

    /// Has it be saved at `path` from now on, where its file has been moved.
    #[doc(hidden)]
    pub fn set_path(&mut self, path: &Path) {
        self.path = path.into();
    }

    /// What a save would write.
    #[doc(hidden)]
    pub fn bytes(&self) -> Vec<u8> {
        self.encoding.encode(&self.text)
    }

    /// Makes all that `edits` does one undo step. If it fails, none of it is done.
    pub fn group<T>(
        &mut self,
        edits: impl FnOnce(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let (before, history) = (self.text.clone(), std::mem::take(&mut self.history));
        let outcome = edits(self);
        let after = std::mem::replace(&mut self.text, before);
        self.history = history;
        match &outcome {
            Ok(_) => _ = self.history.change(&mut self.text, &after),
            Err(_) => self.note_change(None),
        }
        outcome
    }

    /// Makes the last two undo steps one, as for a drag that edits on every move of the pointer.
    #[doc(hidden)]
    pub fn join_last_steps(&mut self) {
        self.history.join_last(&mut self.text);
    }

    /// How many steps can be undone.
    #[doc(hidden)]
    pub fn undo_steps(&self) -> usize {
        self.history.undo_steps()
    }

    /// Undoes the last step. Returns false if there is none.
    pub fn undo(&mut self) -> bool {
        self.history.undo(&mut self.text).map(|it| self.note_change(Some(it))).is_some()
    }

    /// Redoes the last undone step. Returns false if there is none.
    pub fn redo(&mut self) -> bool {
        self.history.redo(&mut self.text).map(|it| self.note_change(Some(it))).is_some()
    }

    /// Whether something else has changed or made its file since it was opened or saved.
    pub fn has_changed_on_disk(&self) -> bool {
        read_file(&self.path).is_ok_and(|bytes| Some(bytes) != self.on_disk)
    }

    /// Takes its text from the file again, as a step that can be undone.
    pub fn reload(&mut self) -> Result<(), Diagnostic> {
        let fresh = Self::open(&self.path)?;
        self.history.change(&mut self.text, &fresh.text);
        (self.on_disk, self.encoding) = (fresh.on_disk, fresh.encoding);
        self.note_change(None);
        Ok(())
    }

    /// Lets the next save replace the file as it now is, though it has changed.
    #[doc(hidden)]
    pub fn overrule_disk(&mut self) {
        self.on_disk = read_file(&self.path).ok();
    }

    /// Whether saving would change the file.
    pub fn is_modified(&self) -> bool {
        self.on_disk.as_ref() != Some(&self.bytes())
    }

    /// Writes it in the encoding that it came in: all of it or, on any failure, none of it.
    /// It refuses to overwrite a file that something else has changed or made meanwhile.
    pub fn save(&mut self) -> Result<(), Diagnostic> {
        let bytes = self.bytes();
        write_file(&self.path, &bytes, |existing| {
            if Some(read_file(existing)?) == self.on_disk {
                return Ok(());
            }
            let path = self.path.display();
            let message =
                format!("cannot save `{path}`: it has changed on disk since it was opened");
            Err(Diagnostic::error(message)
                .at(Place::file(&self.path))
                .with_help("open it again, and redo the edits"))
        })?;
        self.on_disk = Some(bytes);
        Ok(())
    }

    fn apply(&mut self, edits: Edits) -> Result<(), Diagnostic> {
        if edits.is_empty() {
            return Ok(());
        }
        if self.apply_to_one_track(&edits).is_some() {
            return Ok(());
        }
        let edited = edit::apply(&self.text, edits)
            .map_err(|(pointer, why)| self.fault(format!("cannot edit `{pointer}`: {why}")))?;
        self.set_text(&edited)
    }

    fn note_change(&mut self, replaced: Option<Replaced>) {
        if replaced.and_then(|it| self.read_one_track(it)).is_none() {
            (self.value, self.track_ranges) = Default::default();
        }
        self.revision += 1;
    }

    fn fault(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(Place::file(&self.path))
    }
}

fn check(path: &Path, text: &str) -> Result<(), Diagnostic> {
    parse_json(&Source::new(path, text.to_owned(), Encoding::Utf8), &mut Vec::new(), |root| {
        root.entries()?
            .filter(|(key, _)| *key == "version")
            .try_for_each(|(_, version)| check_version(version))
    })
}
