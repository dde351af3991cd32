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

mod edit;
mod history;

use std::path::{Path, PathBuf};

use cueline_engine::Diagnostic;
use cueline_engine::assets::{
    Encoding, Place, Source, check_version, parse_json, read_file, write_file,
};
use serde_json::Value;

use self::edit::Edit;
use self::history::History;

/// The text of a timeline, or of any other JSON asset, with undoable edits and a guarded save.
///
/// Places in it are JSON Pointers, such as `/tracks/0/markers/2/t`.
#[derive(Debug)]
pub struct Document {
    path: PathBuf,
    text: String,
    encoding: Encoding,
    /// What the file held when it was opened or last saved; `None` if there was no file.
    on_disk: Option<Vec<u8>>,
    history: History,
}

impl Document {
    /// Opens a file. Broken JSON, and a version newer than this release's, are refused.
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
            encoding: Encoding::Utf8,
            on_disk: None,
            history: History::default(),
        })
    }

    /// Where it is saved.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The value at `pointer`, if there is one.
    pub fn get(&self, pointer: &str) -> Option<Value> {
        let source = Source::new(&self.path, self.text.clone(), self.encoding);
        parse_json(&source, &mut Vec::new(), |root| Ok(root.to_value()))
            .ok()?
            .pointer_mut(pointer)
            .map(Value::take)
    }

    /// Replaces the value at `pointer`, or adds it as the last field of an object.
    pub fn set(&mut self, pointer: &str, value: impl Into<Value>) -> Result<(), Diagnostic> {
        self.edit(pointer, Edit::Set(value.into()))
    }

    /// Puts a value into a list, before the element at `pointer`; or last, if that ends in `/-`.
    pub fn insert(&mut self, pointer: &str, value: impl Into<Value>) -> Result<(), Diagnostic> {
        self.edit(pointer, Edit::Insert(value.into()))
    }

    /// Removes the field or the element at `pointer`.
    pub fn remove(&mut self, pointer: &str) -> Result<(), Diagnostic> {
        self.edit(pointer, Edit::Remove)
    }

    /// Takes back the last edit. False if there is none.
    pub fn undo(&mut self) -> bool {
        self.history.undo(&mut self.text)
    }

    /// Makes again the last edit that was taken back. False if there is none.
    pub fn redo(&mut self) -> bool {
        self.history.redo(&mut self.text)
    }

    /// Whether saving would change the file.
    pub fn is_modified(&self) -> bool {
        self.on_disk.as_ref() != Some(&self.encoding.encode(&self.text))
    }

    /// Writes it in the encoding that it came in: all of it or, on any failure, none of it.
    /// It refuses to overwrite a file that something else has changed or made meanwhile.
    pub fn save(&mut self) -> Result<(), Diagnostic> {
        let bytes = self.encoding.encode(&self.text);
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

    fn edit(&mut self, pointer: &str, edit: Edit) -> Result<(), Diagnostic> {
        let refuse = |why| {
            Diagnostic::error(format!("cannot edit `{pointer}`: {why}")).at(Place::file(&self.path))
        };
        let edited = edit.apply(&self.text, pointer).map_err(refuse)?;
        check(&self.path, &edited)?;
        self.history.change(&mut self.text, &edited);
        Ok(())
    }
}

fn check(path: &Path, text: &str) -> Result<(), Diagnostic> {
    parse_json(&Source::new(path, text.to_owned(), Encoding::Utf8), &mut Vec::new(), |root| {
        root.entries()?
            .filter(|(key, _)| *key == "version")
            .try_for_each(|(_, version)| check_version(version))
    })
}
