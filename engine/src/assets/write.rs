//! Saving a file so that no failure leaves half of it.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{Diagnostic, Place};

/// Puts `bytes` at `path` in one step: all of them or, on any failure, none. If a file is there
/// already, `may_replace` is given its path, and may refuse.
#[doc(hidden)]
pub fn write_file(
    path: &Path,
    bytes: &[u8],
    may_replace: impl FnOnce(&Path) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    let failed = |why: io::Error| {
        Diagnostic::error(format!("cannot save `{}`: {why}", path.display())).at(Place::file(path))
    };
    let draft = Draft::new(path).map_err(failed)?;
    draft.file().write_all(bytes).and_then(|()| draft.file().sync_all()).map_err(failed)?;
    // Asked as late as can be, to leave another writer the least time.
    if draft.destination.exists() {
        may_replace(&draft.destination)?;
    }
    draft.publish().map_err(failed)
}

/// A file being written, which takes its name only once it is whole, and is removed if it is
/// dropped before that. Not part of the stable API.
#[doc(hidden)]
pub struct Draft {
    file: NamedTempFile,
    destination: PathBuf,
}

impl Draft {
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
            .prefix(".saving-")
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
