//! Saving, and files that something else changes meanwhile.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cueline_engine::assets::{Place, read_file, write_file};
use cueline_engine::{Diagnostic, Time, seconds};
use cueline_timeline::document::Document;

use super::Workbench;
use super::blank::free_name;

/// With the time between two frames of a still editor, it is under two seconds.
const AUTOSAVE_DELAY: f64 = 1.5;
const WATCH_PERIOD: Time = Time::SECOND;
/// Added to the name of a file, for the copy that has its unsaved edits.
const UNSAVED: &str = "unsaved";

#[derive(Default)]
pub struct Saving {
    is_manual: bool,
    /// How long ago the first edit was since a save was last tried.
    since_edit: Option<Time>,
    since_watch: Time,
    conflict: Option<PathBuf>,
    /// The fault of the last reload, so that a file which stays broken is reported once.
    told: Option<String>,
    /// For each file that could not be saved, the copy that has its edits.
    copies: BTreeMap<PathBuf, PathBuf>,
}

impl Saving {
    pub fn note_edit(&mut self) {
        self.since_edit.get_or_insert(Time::ZERO);
    }
}

impl Workbench {
    /// Writes each file that has changed. It writes none if one of them would not load, or has a
    /// [`conflict`](Self::conflict).
    pub fn save(&mut self) -> Result<(), Diagnostic> {
        self.settle();
        let modified = || self.files.all().filter(|it| it.is_modified());
        let is_ours =
            |path: &Path| path == self.scene().path() || modified().any(|it| it.path() == path);
        if let Some((_, fault)) = self.stage.refusals.iter().find(|(path, _)| is_ours(path)) {
            return Err(fault.clone().with_outcome("nothing is saved until that is mended"));
        }
        self.saving.conflict =
            modified().find(|it| it.has_changed_on_disk()).map(|it| it.path().into());
        if let Some(path) = &self.saving.conflict {
            let message = format!("cannot save `{}`: it has changed on disk", path.display());
            return Err(Diagnostic::error(message).at(Place::file(path)));
        }
        // The scene goes last, so that it never refers to a timeline that is not there.
        let paths: Vec<PathBuf> = modified().rev().map(|it| it.path().into()).collect();
        paths.iter().try_for_each(|path| self.files.open(path)?.save())?;
        self.saving.since_edit = None;
        self.remove_copies(|_| true);
        Ok(())
    }

    /// Whether an edit has yet to be saved.
    pub fn has_unsaved_work(&self) -> bool {
        self.files.revision() > 0 && self.files.all().any(Document::is_modified)
    }

    /// Whether it saves by itself, within two seconds of an edit. It does by default.
    pub fn is_autosaving(&self) -> bool {
        !self.saving.is_manual
    }

    /// Turns the autosave on or off.
    pub fn set_autosaving(&mut self, autosaving: bool) {
        self.saving.is_manual = !autosaving;
    }

    /// A file that has changed both here and on disk. Settle it with
    /// [`reload_theirs`](Self::reload_theirs) or [`keep_mine`](Self::keep_mine).
    pub fn conflict(&self) -> Option<&Path> {
        self.saving.conflict.as_deref()
    }

    /// Takes the conflicting file from the disk. An undo brings the edits back.
    pub fn reload_theirs(&mut self) -> Result<(), Diagnostic> {
        if let Some(path) = self.saving.conflict.clone() {
            self.reload(&path)?;
        }
        self.saving.conflict = None;
        Ok(())
    }

    /// Keeps the edits, to be saved. What is on disk is first copied beside it, as `NAME.theirs`.
    pub fn keep_mine(&mut self) -> Result<(), Diagnostic> {
        let Some(path) = self.saving.conflict.clone() else { return Ok(()) };
        write_beside(&path, "theirs", &read_file(&path)?)?;
        self.files.open(&path)?.overrule_disk();
        self.saving.conflict = None;
        self.saving.note_edit();
        Ok(())
    }

    /// Keeps unsaved work when there is no time to ask. It saves if the autosave is on. If that is
    /// off, or the save fails, each edited file is written beside its own as `NAME.unsaved`.
    pub(crate) fn rescue(&mut self) -> Vec<Diagnostic> {
        if !self.has_unsaved_work() || self.is_autosaving() && self.save().is_ok() {
            return Vec::new();
        }
        self.write_copies()
            .into_iter()
            .map(|copy| copy.map_or_else(|fault| fault, |it| rescued(&it)))
            .collect()
    }

    /// Writes each edited file beside its own, so that a kill loses nothing though it is not saved.
    fn write_copies(&mut self) -> Vec<Result<PathBuf, Diagnostic>> {
        let modified = Vec::from_iter(
            self.files.all().filter(|it| it.is_modified()).map(|it| it.path().to_owned()),
        );
        self.remove_copies(|file| !modified.iter().any(|it| it == file));
        let write = |file: PathBuf| {
            let bytes = self.files.open(&file)?.bytes();
            let copy = match self.saving.copies.get(&file) {
                Some(copy) => write_file(copy, &bytes, |_| Ok(())).map(|()| copy.clone())?,
                None => write_beside(&file, UNSAVED, &bytes)?,
            };
            self.saving.copies.insert(file, copy.clone());
            Ok(copy)
        };
        modified.into_iter().map(write).collect()
    }

    /// Removes the copies that this workbench has written of the files that `are_done`.
    pub(crate) fn remove_copies(&mut self, are_done: impl Fn(&Path) -> bool) {
        let done = self.saving.copies.extract_if(.., |file, _| are_done(file));
        done.for_each(|(_, copy)| _ = std::fs::remove_file(copy));
    }

    /// Tells of a copy that a [`rescue`](Self::rescue) left.
    pub(crate) fn find_rescued(&self) -> Option<Diagnostic> {
        let paths = self.files.all().map(Document::path).chain(self.world().assets().paths());
        paths
            .map(|it| it.with_added_extension(UNSAVED))
            .find(|it| it.exists())
            .map(|it| rescued(&it))
    }

    pub(super) fn tend_files(&mut self, dt: Time) -> Result<(), Diagnostic> {
        self.saving.since_watch += dt;
        self.saving.since_edit = self.saving.since_edit.map(|since| since + dt);
        if self.saving.since_watch >= WATCH_PERIOD {
            self.saving.since_watch = Time::ZERO;
            self.library.forget();
            let fault = self.watch_disk().err();
            let told =
                std::mem::replace(&mut self.saving.told, fault.as_ref().map(Diagnostic::to_string));
            fault.filter(|_| told != self.saving.told).map_or(Ok(()), Err)?;
        }
        if self.saving.since_edit.take_if(|since| *since >= seconds(AUTOSAVE_DELAY)).is_none() {
            return Ok(());
        }
        let saved =
            if self.is_autosaving() && self.conflict().is_none() { self.save() } else { Ok(()) };
        let copied = self.write_copies().into_iter().try_for_each(|it| it.map(drop));
        saved.and(copied)
    }

    /// A file with no edits here simply follows the disk.
    fn watch_disk(&mut self) -> Result<(), Diagnostic> {
        let changed = self.files.all().filter(|it| it.has_changed_on_disk());
        let changed: Vec<(PathBuf, _)> =
            changed.map(|it| (it.path().into(), it.is_modified())).collect();
        self.saving.conflict = changed.iter().find(|it| it.1).map(|it| it.0.clone());
        changed.iter().filter(|it| !it.1).try_for_each(|(path, _)| self.reload(path))
    }

    fn reload(&mut self, path: &Path) -> Result<(), Diagnostic> {
        self.change_any(|files| files.open(path)?.reload())?;
        self.select_items([]);
        Ok(())
    }
}

/// Writes a new file whose name is that of `path` with `suffix`, and a number if that is taken.
fn write_beside(path: &Path, suffix: &str, bytes: &[u8]) -> Result<PathBuf, Diagnostic> {
    let copy = |suffix: &str| path.with_added_extension(suffix);
    let copy = copy(&free_name(suffix, "", |suffix| copy(suffix).exists()));
    let taken = |_: &Path| Err(Diagnostic::error(format!("`{}` exists", copy.display())));
    write_file(&copy, bytes, taken)?;
    Ok(copy)
}

fn rescued(copy: &Path) -> Diagnostic {
    let name = copy.file_name().unwrap_or_default().display();
    Diagnostic::warning(format!("the editor was ended with unsaved edits, which are in `{name}`"))
        .at(Place::file(copy))
        .with_help("rename it over the original to keep them, or delete it")
}
