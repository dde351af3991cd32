//! Saving a file so that no failure leaves half of it.

mod folder;
mod stand_in;
mod workspace;

use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

pub use self::folder::FolderDraft;
use super::{Diagnostic, Place, tidy};

/// How many letters and digits end the name of a draft.
const RANDOM_LENGTH: usize = 6;

/// Puts `bytes` at `path` in one step: all of them or, on any failure, none. If a file is there
/// already, `may_replace` is given its path, and may refuse.
#[doc(hidden)]
pub fn write_file(
    path: &Path,
    bytes: &[u8],
    may_replace: impl FnOnce(&Path) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    let mut draft = Draft::holding(path, bytes).map_err(|why| cannot_save(path, &why))?;
    // Checked last, so that another writer has the least time to create the file unnoticed.
    if draft.destination.exists() {
        may_replace(&draft.destination)?;
    }
    draft.publish().map_err(|why| cannot_save(path, &why))
}

/// Writes files that must stay in step, making their folders. None takes its name until all are on disk.
#[doc(hidden)]
pub fn write_files(files: &[(PathBuf, Vec<u8>)]) -> Result<(), Diagnostic> {
    let mut drafts = Vec::new();
    for (path, bytes) in files {
        let folder = fs::create_dir_all(path.with_file_name(""));
        drafts.push((
            path,
            folder
                .and_then(|()| Draft::holding(path, bytes))
                .map_err(|why| cannot_save(path, &why))?,
        ));
    }
    drafts
        .into_iter()
        .try_for_each(|(path, mut draft)| draft.publish().map_err(|why| cannot_save(path, &why)))
}

/// Where `path` leads once its folders are made: `new/../a` is `a`, which may exist already.
#[doc(hidden)]
pub fn destination(path: &Path) -> PathBuf {
    Some(tidy(path)).filter(|path| !path.as_os_str().is_empty()).unwrap_or_else(|| ".".into())
}

fn cannot_save(path: &Path, why: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot save `{}`: {why}", path.display())).at(Place::file(path))
}

/// A file being written, which takes its name only once it is whole, and is removed if it is
/// dropped before that.
#[doc(hidden)]
pub struct Draft {
    file: NamedTempFile,
    destination: PathBuf,
}

impl Draft {
    /// How the name of a draft begins. One is left behind if the process is killed.
    pub const PREFIX: &str = ".saving-";

    /// An empty file beside `path`, with the permissions of the one that it is to replace.
    pub fn new(path: &Path) -> io::Result<Self> {
        // Renaming over a link would replace the link, and leave the file that it leads to as it was.
        let destination = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let permissions = permissions_to_keep(&destination)?;
        let folder = destination.parent().filter(|folder| !folder.as_os_str().is_empty());
        // Created with ordinary permissions: by default only its owner can read a temporary file.
        let file = tempfile::Builder::new()
            .prefix(Self::PREFIX)
            .rand_bytes(RANDOM_LENGTH)
            .make_in(folder.unwrap_or(Path::new(".")), |path| File::create_new(path))?;
        if let Some(permissions) = permissions {
            file.as_file().set_permissions(permissions)?;
        }
        Ok(Self { file, destination })
    }

    fn holding(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        let draft = Self::new(path)?;
        draft.file().write_all(bytes)?;
        draft.file().sync_all().map(|()| draft)
    }

    /// Whether a file of this name is a draft.
    pub fn is_name(name: &OsStr) -> bool {
        is_random_name(name, Self::PREFIX)
    }

    /// The file, to write to.
    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    /// Where the file is until it is published.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// Gives the file its name. After a failure it can still be [kept](Self::keep_beside).
    pub fn publish(&mut self) -> io::Result<()> {
        rename(self.file.path(), &self.destination).map(|()| self.file.disable_cleanup(true))
    }

    /// Gives the file a free name like its own, such as `intro-new.mp4`, and returns its path.
    pub fn keep_beside(mut self) -> PathBuf {
        self.file.disable_cleanup(true);
        let named = |number: u32| {
            let mut name = self.destination.file_stem().unwrap_or_default().to_owned();
            name.push(if number == 1 { "-new".to_owned() } else { format!("-new-{number}") });
            let suffix = self.destination.extension().unwrap_or_default();
            self.destination.with_file_name(name).with_added_extension(suffix)
        };
        let free = (1..).map(named).find(|path| path.symlink_metadata().is_err());
        free.filter(|free| rename(self.path(), free).is_ok()).unwrap_or_else(|| self.path().into())
    }
}

fn is_random_name(name: &OsStr, prefix: &str) -> bool {
    let rest = name.to_str().and_then(|name| name.strip_prefix(prefix));
    rest.is_some_and(|it| {
        it.len() == RANDOM_LENGTH && it.bytes().all(|c| c.is_ascii_alphanumeric())
    })
}

/// Those of the file at `path`, if there is one. Fails if that may not be replaced.
fn permissions_to_keep(path: &Path) -> io::Result<Option<Permissions>> {
    match path.metadata().ok() {
        Some(old) if !old.is_file() => Err(io::Error::other("it is not a plain file")),
        Some(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
        old => Ok(old.map(|old| old.permissions())),
    }
}

fn rename(from: &Path, to: &Path) -> io::Result<()> {
    retry_while_busy(|| fs::rename(from, to), std::thread::sleep)
}

/// Windows refuses to rename or replace a file that another program has open. A virus scanner or
/// an indexer soon lets go, so this tries again for about a second.
fn retry_while_busy(
    mut attempt: impl FnMut() -> io::Result<()>,
    mut wait: impl FnMut(Duration),
) -> io::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    let is_busy = |why: &io::Error| {
        why.kind() == ErrorKind::PermissionDenied
            || cfg!(windows) && why.raw_os_error() == Some(SHARING_VIOLATION)
    };
    for doublings in 0..7 {
        match attempt() {
            Err(why) if is_busy(&why) => wait(Duration::from_millis(8 << doublings)),
            outcome => return outcome,
        }
    }
    attempt()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a rename that first fails so many times succeeds, and how many waits it takes.
    fn outcome(kind: ErrorKind, failures: usize) -> (bool, usize) {
        let (mut failures, mut waits) = (std::iter::repeat_n(kind, failures), 0);
        let attempt = || failures.next().map_or(Ok(()), |kind| Err(kind.into()));
        (retry_while_busy(attempt, |_| waits += 1).is_ok(), waits)
    }

    #[test]
    fn only_a_file_in_use_is_waited_for_and_not_for_ever() {
        assert_eq!(outcome(ErrorKind::PermissionDenied, 3), (true, 3));
        assert_eq!(outcome(ErrorKind::PermissionDenied, 99), (false, 7));
        assert_eq!(outcome(ErrorKind::NotFound, 1), (false, 0));
    }
}
