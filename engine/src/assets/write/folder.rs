//! Changing several files of a folder together.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::stand_in::StandIn;
use super::workspace::Workspace;
use super::{cannot_save, destination, permissions_to_keep, rename};
use crate::Diagnostic;

/// Changes to a folder, which shows all of them or none. Its other files stay as they are.
///
/// While the files are renamed into place, a [`StandIn`] with the finished content takes the
/// folder's name. Where there can be none, a failure is still undone, but a kill during the renames
/// is not.
#[doc(hidden)]
pub struct FolderDraft {
    as_given: PathBuf,
    /// Absolute, and with no links.
    folder: PathBuf,
    workspace: Workspace,
    removed: Vec<PathBuf>,
    written: Vec<PathBuf>,
}

/// A change that has been made, and can be undone.
enum Step {
    Moved { from: PathBuf, to: PathBuf },
    MadeFolder(PathBuf),
}

impl FolderDraft {
    /// No changes yet to `folder`, which need not exist. Clears away what a killed run left.
    pub fn new(folder: &Path) -> Result<Self, Diagnostic> {
        let open = || -> io::Result<Self> {
            let real = real_folder(&std::path::absolute(destination(folder))?)?;
            let (workspace, (removed, written)) = (Workspace::new(&real)?, Default::default());
            Ok(Self { as_given: folder.to_owned(), folder: real, workspace, removed, written })
        };
        open().map_err(|why| cannot_write(folder, &why))
    }

    /// What killed runs have left inside `folder`, which [`new`](Self::new) would clear away.
    pub fn leftovers(folder: &Path) -> Vec<PathBuf> {
        let real = folder.canonicalize();
        real.map(|real| Workspace::all_in(folder, &real).collect()).unwrap_or_default()
    }

    /// Has the file `name` removed, with any folder that this empties. Removals come before all
    /// writes, since where case does not count an old name and a new one may be one file.
    pub fn remove(&mut self, name: &Path) {
        self.removed.push(name.to_owned());
    }

    /// Puts `bytes` on disk, to become the file `name`. Files take their names in this order.
    pub fn write(&mut self, name: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
        let write = || {
            let permissions = permissions_to_keep(&self.folder.join(name))?;
            let mut file = File::create_new(self.numbered("new", self.written.len()))?;
            permissions.map_or(Ok(()), |it| file.set_permissions(it))?;
            file.write_all(bytes).and_then(|()| file.sync_all())
        };
        write().map_err(|why| cannot_save(&self.as_given.join(name), &why))?;
        self.written.push(name.to_owned());
        Ok(())
    }

    /// Makes the changes, and the folder if need be.
    pub fn publish(self) -> Result<(), Diagnostic> {
        self.switch().map_err(|why| cannot_write(&self.as_given, &why))
    }

    fn switch(&self) -> io::Result<()> {
        let spare = self.workspace.path().join("folder");
        if !self.folder.exists() {
            fs::create_dir(&spare)?;
            self.apply(&spare, "old", rename)?;
            return rename(&spare, &self.folder);
        }
        if self.removed.is_empty() && self.written.is_empty() {
            return Ok(());
        }
        let change = || self.apply(&spare, "copy", |from, to| fs::hard_link(from, to));
        // The original comes back, since it is the one that has the user's settings and watchers.
        match StandIn::put_up(&self.folder, &spare, change) {
            Ok(stand_in) => self.apply(&spare, "old", rename).and(stand_in.take_down()),
            Err(_) => self.apply(&self.folder, "old", rename),
        }
    }

    fn numbered(&self, role: &str, number: usize) -> PathBuf {
        self.workspace.path().join(format!("{role}-{number}"))
    }

    /// Makes all the changes in `root`, or none. What they displace is numbered as `role`.
    fn apply(
        &self,
        root: &Path,
        role: &str,
        place: fn(&Path, &Path) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut steps = Vec::new();
        let removals = self.removed.iter().map(|name| (name, None));
        let writes =
            (0..).zip(&self.written).map(|(n, name)| (name, Some(self.numbered("new", n))));
        let outcome = removals.chain(writes).enumerate().try_for_each(|(number, (name, new))| {
            let (path, aside) = (root.join(name), self.numbered(role, number));
            let mut change = || {
                if path.symlink_metadata().is_ok_and(|old| !old.is_dir()) {
                    rename(&path, &aside)?;
                    steps.push(Step::Moved { from: path.clone(), to: aside.clone() });
                }
                let mut folders = path.ancestors().skip(1).take_while(|it| *it != root);
                let Some(new) = &new else {
                    // This stops, as it should, at a folder that still holds something.
                    folders.try_for_each(fs::remove_dir).ok();
                    return Ok(());
                };
                for folder in Vec::from_iter(folders.filter(|it| !it.is_dir())).into_iter().rev() {
                    fs::create_dir(folder)?;
                    steps.push(Step::MadeFolder(folder.to_owned()));
                }
                place(new, &path)?;
                steps.push(Step::Moved { from: new.clone(), to: path.clone() });
                Ok(())
            };
            change()
                .map_err(|why: io::Error| io::Error::other(format!("`{}`: {why}", name.display())))
        });
        // One step that cannot be undone is no reason to leave the others.
        outcome.inspect_err(|_| steps.iter().rev().for_each(|step| drop(step.undo())))
    }
}

impl Step {
    fn undo(&self) -> io::Result<()> {
        match self {
            Self::MadeFolder(folder) => fs::remove_dir(folder),
            Self::Moved { from, to } => {
                from.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| rename(to, from))
            }
        }
    }
}

/// `path` with no links in it. The folders above it are made.
fn real_folder(path: &Path) -> io::Result<PathBuf> {
    match (path.parent(), path.file_name()) {
        _ if path.is_dir() => path.canonicalize(),
        (Some(parent), Some(name)) if path.symlink_metadata().is_err() => {
            fs::create_dir_all(parent)?;
            Ok(parent.canonicalize()?.join(name))
        }
        _ => Err(io::Error::other("it is not a folder")),
    }
}

fn cannot_write(folder: &Path, why: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot write to the folder `{}`: {why}", folder.display()))
}
