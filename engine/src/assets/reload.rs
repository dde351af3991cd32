//! Replacing assets whose files have changed.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::EventKind::{Modify, Remove};
use notify::event::ModifyKind;
use rustc_hash::FxHashSet;

use super::batch::digest;
use super::files::tidy;
use super::folders::{Folders, cannot_watch};
use super::store::Key;
use super::{Diagnostic, Severity};
use crate::World;

/// How long a folder must be left alone before it is read, since editors save in several steps.
const SETTLING: Duration = Duration::from_millis(80);

struct Watch {
    events: Receiver<notify::Result<notify::Event>>,
    folders: Folders,
    /// How many assets had been added when `folders` was last brought up to date.
    additions: Option<u64>,
    /// The names of the files touched lately, and when the last one was. `None` stands for any.
    touched: FxHashSet<Option<OsString>>,
    last_touch: Instant,
}

impl World {
    /// Reads an asset again if its file has changed and its kind [reloads](super::Asset::RELOADS),
    /// and says whether it did. It shows from the next step. On an error the old one stays in use.
    pub fn reload(&mut self, path: impl AsRef<Path>) -> Result<bool, Diagnostic> {
        let path = tidy(path.as_ref());
        let mut keys = self.reloadable(|other| other == path).into_iter();
        keys.try_fold(false, |any, key| Ok(self.reload_key(&key)? || any))
    }

    /// From now on, [reloads](Self::reload) each file as it is saved. Faults go to the diagnostics.
    pub fn watch_files(&mut self) -> Result<(), Diagnostic> {
        let (sender, events) = channel();
        let watcher = notify::recommended_watcher(sender).map_err(cannot_watch)?;
        self.insert_resource(Watch {
            events,
            folders: Folders::new(watcher),
            additions: None,
            touched: FxHashSet::default(),
            last_touch: Instant::now(),
        });
        self.reload_changed_files();
        Ok(())
    }

    /// Reloads what has been saved since [`watch_files`](Self::watch_files). Each step does this;
    /// call it to see changes while the world is not being stepped.
    pub fn reload_changed_files(&mut self) {
        let Some(watch) = self.resource::<Watch>() else { return };
        let mut faults = Vec::new();
        if watch.additions != Some(self.assets.additions) {
            self.watch_new_folders(&mut faults);
        }
        let touched = self.resource_mut::<Watch>().and_then(|it| it.take_settled(&mut faults));
        faults.into_iter().for_each(|fault| self.diagnostics.report(fault));
        let Some(touched) = touched else { return };
        let is_touched = |path: &Path| {
            let mut names = spellings(path).map(|path| path.file_name().map(Into::into));
            touched.contains(&None) || names.any(|name| touched.contains(&name))
        };
        for key in self.reloadable(is_touched) {
            if let Err(fault) = self.reload_key(&key) {
                let fault = fault.with_severity(Severity::Warning);
                self.diagnostics
                    .report_again(fault.with_outcome("the last good version stays in use"));
            }
        }
    }

    fn reloadable(&self, is_wanted: impl Fn(&Path) -> bool) -> Vec<Key> {
        let records = self.assets.records.iter();
        let wanted = records.filter(|(key, record)| record.kind.reloads && is_wanted(&key.1));
        let mut keys: Vec<_> = wanted.map(|(key, _)| key.clone()).collect();
        keys.sort_by(|one, other| one.1.cmp(&other.1));
        keys
    }

    fn reload_key(&mut self, key: &Key) -> Result<bool, Diagnostic> {
        let digest = digest(&self.assets.files.read(&key.1)?);
        let Some(record) = self.assets.records.get_mut(key).filter(|it| it.digest != digest) else {
            return Ok(false);
        };
        let (old, kind, folder) = (record.asset.take(), record.kind, record.project_folder.clone());
        let outcome = self.load_kind(kind, &key.1, folder);
        let Some(record) = self.assets.records.get_mut(key) else { return Ok(false) };
        if outcome.is_err() {
            record.asset = old;
            return outcome.map(|()| false);
        }
        self.note_replaced(key);
        Ok(true)
    }

    pub(super) fn note_replaced(&mut self, key: &Key) {
        let Some(record) = self.assets.records.get_mut(key) else { return };
        self.assets.reloads += 1;
        record.replaced = self.assets.reloads;
        self.tell_of_changed_assets();
        self.touch();
    }

    /// Folders are watched and not files, since an editor that saves by renaming replaces the file.
    fn watch_new_folders(&mut self, faults: &mut Vec<Diagnostic>) {
        let keys = self.reloadable(Path::is_file);
        let files = keys.iter().flat_map(|key| spellings(&key.1));
        let folders = files.filter_map(|file| Some(file.parent()?.join("."))).collect();
        let additions = Some(self.assets.additions);
        let Some(watch) = self.resource_mut::<Watch>() else { return };
        watch.additions = additions;
        watch.folders.add(folders, faults);
    }
}

impl Watch {
    fn take_settled(
        &mut self,
        faults: &mut Vec<Diagnostic>,
    ) -> Option<FxHashSet<Option<OsString>>> {
        for event in self.events.try_iter() {
            match event {
                Ok(event) if event.kind.is_access() => continue,
                Ok(event) if !event.need_rescan() => {
                    if matches!(event.kind, Remove(_) | Modify(ModifyKind::Name(_))) {
                        event.paths.iter().for_each(|path| self.folders.note_gone(path));
                    }
                    self.touched
                        .extend(event.paths.iter().map(|path| path.file_name().map(Into::into)));
                }
                _ => _ = self.touched.insert(None),
            }
            self.last_touch = Instant::now();
        }
        if self.folders.renew(faults) {
            self.touched.insert(None);
            self.last_touch = Instant::now();
        }
        let is_settled = !self.touched.is_empty() && self.last_touch.elapsed() >= SETTLING;
        is_settled.then(|| std::mem::take(&mut self.touched))
    }
}

/// A path, and where it leads if it is a link.
fn spellings(path: &Path) -> impl Iterator<Item = PathBuf> {
    let real = path.is_symlink().then(|| path.canonicalize().ok()).flatten();
    std::iter::once(path.to_owned()).chain(real)
}
