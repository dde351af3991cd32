//! The folder that a server is confined to, and the files of it that are open.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Component, Path, PathBuf};

use cueline_engine::Diagnostic;
use cueline_engine::assets::{Place, Source};
use cueline_timeline::document::Document;
use cueline_timeline::manifest;
use cueline_timeline::testing::Headless;
use serde_json::Value;

use crate::paths::{files_under, with_slashes};

pub struct Project {
    /// With no links in it.
    root: PathBuf,
    open: HashMap<PathBuf, OpenFile>,
}

struct OpenFile {
    document: Document,
    origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Found,
    Created,
    /// Its creation has been undone, so there is no file.
    Uncreated,
}

impl Project {
    pub fn open(folder: &Path) -> Result<Self, Diagnostic> {
        let root = folder.canonicalize().ok().filter(|root| root.is_dir());
        let missing = || Diagnostic::error(format!("there is no folder `{}`", folder.display()));
        Ok(Self { root: root.ok_or_else(missing)?, open: HashMap::new() })
    }

    /// Where `written` leads once links are followed, if that is inside the project.
    pub fn resolve(&self, written: &str) -> Result<PathBuf, Diagnostic> {
        let outside = || Diagnostic::error(format!("`{written}` is outside the project folder"));
        let path = self.root.join(written.replace('\\', "/"));
        // A link that leads nowhere counts as there, and so fails to be followed.
        let existing = path.ancestors().find(|it| it.symlink_metadata().is_ok());
        let existing = existing.ok_or_else(outside)?;
        let rest = path.strip_prefix(existing).map_err(|_| outside())?;
        let mut real = existing.canonicalize().map_err(|_| outside())?;
        real.extend(rest);
        let is_plain = rest.components().all(|part| matches!(part, Component::Normal(_)));
        if is_plain && real.starts_with(&self.root) { Ok(real) } else { Err(outside()) }
    }

    /// `text`, which may be JSON, with the project folder left out of the paths in it.
    pub fn shorten(&self, text: &str) -> String {
        let folder = format!("{}{}", self.root.display(), std::path::MAIN_SEPARATOR);
        let quoted = Value::from(folder.as_str()).to_string();
        text.replace(&quoted[1..quoted.len() - 1], "").replace(&folder, "")
    }

    /// The files that are not hidden, built or packed, by their paths from the project folder.
    pub fn files(&self) -> Vec<String> {
        let files = files_under(&self.root, &mut Vec::new());
        files.iter().flat_map(|path| path.strip_prefix(&self.root)).map(with_slashes).collect()
    }

    /// A world that knows what the game adds, if the project has an `actions.json`.
    pub fn game(&self) -> Result<Option<Headless>, Diagnostic> {
        self.resolve(manifest::FILE_NAME)?;
        let mut game = Headless::new();
        Ok(manifest::read(game.world_mut(), &self.root)?.then_some(game))
    }

    pub fn create(&mut self, written: &str, content: &Value) -> Result<(), Diagnostic> {
        let path = self.resolve_json(written)?;
        if path.exists() {
            return Err(fault(&path, format!("`{written}` is there already")));
        }
        let mut document = Document::from_value(&path, content)?;
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder).map_err(|why| fault(folder, why.to_string()))?;
        }
        document.save()?;
        self.open.insert(path, OpenFile { document, origin: Origin::Created });
        Ok(())
    }

    /// The file as it is on disk. If something else has changed it, its undo steps are dropped.
    pub fn read(&mut self, written: &str) -> Result<&Document, Diagnostic> {
        let path = self.resolve_json(written)?;
        let is_stale = |file: &OpenFile| file.document.has_changed_on_disk();
        if !path.exists() {
            // For its error, which says why.
            Document::open(&path)?;
        } else if self.open.get(&path).is_some_and(is_stale) {
            self.open.remove(&path);
        }
        Ok(&self.file(written)?.document)
    }

    /// Makes one undo step and saves it, or else changes nothing.
    pub fn edit<T>(
        &mut self,
        written: &str,
        edits: impl FnOnce(&mut Document) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let document = &mut self.unchanged_file(written, false)?.document;
        document.group(|document| {
            let outcome = edits(document)?;
            document.save().map(|()| outcome)
        })
    }

    /// Gives files new texts, as one undo step of each. If one fails, the others are put back.
    pub fn write(&mut self, files: &[(PathBuf, Vec<u8>)]) -> Result<(), Diagnostic> {
        let names = Vec::from_iter(files.iter().map(|it| it.0.to_string_lossy()));
        names.iter().try_for_each(|it| self.resolve_json(it).map(drop))?;
        for (at, (name, (path, bytes))) in names.iter().zip(files).enumerate() {
            let outcome = Source::decode(path, bytes).and_then(|source| match path.exists() {
                true => self
                    .read(name)
                    .map(drop)
                    .and_then(|()| self.edit(name, |it| it.set_text(source.text()))),
                false => self.create(name, Document::from_text(path, source.text())?.value()),
            });
            outcome.inspect_err(|_| names[..at].iter().for_each(|it| _ = self.undo(it)))?;
        }
        Ok(())
    }

    pub fn undo(&mut self, written: &str) -> Result<(), Diagnostic> {
        let file = self.unchanged_file(written, false)?;
        let path = file.document.path().to_owned();
        if file.document.undo() {
            return file.document.save().inspect_err(|_| _ = file.document.redo());
        }
        if file.origin != Origin::Created {
            return Err(fault(&path, "there is nothing to undo"));
        }
        std::fs::remove_file(&path).map_err(|why| fault(&path, why.to_string()))?;
        file.origin = Origin::Uncreated;
        Ok(())
    }

    pub fn redo(&mut self, written: &str) -> Result<(), Diagnostic> {
        let file = self.unchanged_file(written, true)?;
        if file.origin == Origin::Uncreated {
            return file.document.save().map(|()| file.origin = Origin::Created);
        }
        if !file.document.redo() {
            return Err(fault(file.document.path(), "there is nothing to redo"));
        }
        file.document.save().inspect_err(|_| _ = file.document.undo())
    }

    /// Refuses a file that has changed since it was read: an edit's indices may mean other things now.
    fn unchanged_file(
        &mut self,
        written: &str,
        may_be_uncreated: bool,
    ) -> Result<&mut OpenFile, Diagnostic> {
        let file = self.file(written)?;
        let path = file.document.path();
        if file.document.has_changed_on_disk() {
            let message = format!("`{written}` has changed on disk since it was read");
            return Err(fault(path, message).with_help("`read` it again, then repeat the edit"));
        }
        if !(path.exists() || may_be_uncreated && file.origin == Origin::Uncreated) {
            return Err(fault(path, format!("`{written}` is no longer there")));
        }
        Ok(file)
    }

    fn file(&mut self, written: &str) -> Result<&mut OpenFile, Diagnostic> {
        Ok(match self.open.entry(self.resolve_json(written)?) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let document = Document::open(entry.key())?;
                entry.insert(OpenFile { document, origin: Origin::Found })
            }
        })
    }

    /// Hidden files are other tools' settings, which a cutscene has no business with.
    fn resolve_json(&self, written: &str) -> Result<PathBuf, Diagnostic> {
        let path = self.resolve(written)?;
        let mut parts = path.iter().skip(self.root.iter().count());
        let is_hidden = parts.any(|part| part.to_string_lossy().starts_with('.'));
        if is_hidden || !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")) {
            let message =
                format!("`{written}` cannot be opened: only *.json files that are not hidden can");
            return Err(Diagnostic::error(message));
        }
        Ok(path)
    }
}

fn fault(path: &Path, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).at(Place::file(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_with_backslashes_is_left_out_of_json_too() {
        let project = Project { root: r"C:\game".into(), open: HashMap::new() };
        let path = project.root.join("a.json").display().to_string();
        assert_eq!(project.shorten(&path), "a.json");
        assert_eq!(project.shorten(&Value::from(path).to_string()), r#""a.json""#);
    }
}
