//! The hidden folder in which changes to another are prepared.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::{Draft, RANDOM_LENGTH, is_random_name};

/// Held for as long as a workspace is in use, which tells it from one that a killed run left.
const LOCK: &str = "lock";

/// Removed, with all that it holds, when it is dropped.
pub(super) struct Workspace {
    path: PathBuf,
    lock: Option<File>,
}

impl Workspace {
    /// One from which files can be renamed into `folder`, an absolute path. It lies beside the
    /// folder if it can, so that a killed run leaves nothing inside.
    pub fn new(folder: &Path) -> io::Result<Self> {
        let (parent, prefix) = (folder.parent().unwrap_or(folder), prefix(folder));
        for leftover in Self::all_in(parent, folder).chain(Self::all_in(folder, folder)) {
            let lock = File::options().write(true).open(leftover.join(LOCK));
            if lock.is_ok_and(|lock| matches!(lock.try_lock(), Err(TryLockError::WouldBlock))) {
                return Err(io::Error::other("another run is writing to it"));
            }
            fs::remove_dir_all(leftover).ok();
        }
        let mut path = tempfile::Builder::new()
            .prefix(&prefix)
            .rand_bytes(RANDOM_LENGTH)
            .tempdir_in(if folder.exists() { folder } else { parent })?
            .keep();
        // This fails where the way back would: out of a mount point, or into a read-only parent.
        let beside = parent.join(path.file_name().unwrap_or_default());
        if fs::rename(&path, &beside).is_ok() {
            path = beside;
        }
        let mut workspace = Self { path, lock: None };
        // A file system with no locks can still be written to.
        workspace.lock.insert(File::create(workspace.path.join(LOCK))?).try_lock().ok();
        Ok(workspace)
    }

    /// The workspaces for `folder` that lie in `place`.
    pub fn all_in(place: &Path, folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
        let (entries, prefix) =
            (fs::read_dir(place).into_iter().flatten().flatten(), prefix(folder));
        let named = entries.filter(move |entry| is_random_name(&entry.file_name(), &prefix));
        named.filter(|entry| entry.file_type().is_ok_and(|it| it.is_dir())).map(|it| it.path())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        // Windows cannot remove a folder while a file in it is open.
        self.lock = None;
        fs::remove_dir_all(&self.path).ok();
    }
}

/// The folder's name is cut short, to stay within the limit of 255 bytes.
fn prefix(folder: &Path) -> String {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    format!("{}{}-", Draft::PREFIX, &name[..name.floor_char_boundary(200)])
}
