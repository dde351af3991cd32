//! Saving a file so that no failure leaves half of it.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::{Diagnostic, Place};

/// Puts `bytes` at `path` in one step: all of them or, on any failure, none. If a file is there
/// already, `may_replace` is given its path, and may refuse.
#[doc(hidden)]
pub fn write_file(
    path: &Path,
    bytes: &[u8],
    may_replace: impl FnOnce(&Path) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    Staged::new(path, bytes)?.publish(may_replace)
}

/// A whole file on disk that has not taken its name yet. Staging several before publishing any
/// lets a full disk change none. Not part of the stable API.
#[doc(hidden)]
pub struct Staged {
    /// Closed, since a process may hold only so many open.
    file: TempPath,
    destination: PathBuf,
    as_given: PathBuf,
}

impl Staged {
    /// Writes `bytes` beside `path`.
    pub fn new(path: &Path, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let write = |draft: Draft| {
            draft.file().write_all(bytes)?;
            draft.file().sync_all().map(|()| draft)
        };
        let Draft { file, destination } =
            Draft::new(path).and_then(write).map_err(|why| cannot_save(path, &why))?;
        Ok(Self { file: file.into_temp_path(), destination, as_given: path.to_owned() })
    }

    /// Gives the file its name. `may_replace` is as for [`write_file`].
    pub fn publish(
        self,
        may_replace: impl FnOnce(&Path) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        // Asked as late as can be, to leave another writer the least time.
        if self.destination.exists() {
            may_replace(&self.destination)?;
        }
        self.file.persist(&self.destination).map_err(|why| cannot_save(&self.as_given, &why.error))
    }
}

fn cannot_save(path: &Path, why: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot save `{}`: {why}", path.display())).at(Place::file(path))
}

/// A file being written, which takes its name only once it is whole, and is removed if it is
/// dropped before that. Not part of the stable API.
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
        let old = destination.metadata().ok();
        match &old {
            Some(old) if !old.is_file() => return Err(io::Error::other("it is not a plain file")),
            Some(old) if old.permissions().readonly() => {
                return Err(io::Error::other("it is read-only"));
            }
            _ => {}
        }
        let folder = destination.parent().filter(|folder| !folder.as_os_str().is_empty());
        // Made as any file is, since a temporary one is by default for its owner's eyes alone.
        let file = tempfile::Builder::new()
            .prefix(Self::PREFIX)
            .make_in(folder.unwrap_or(Path::new(".")), |path| File::create_new(path))?;
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { file, destination })
    }

    /// The file, to write to.
    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    /// Where the file is until it is published.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// Gives the file its name.
    pub fn publish(self) -> io::Result<()> {
        self.file.persist(&self.destination).map(drop).map_err(|failure| failure.error)
    }
}
