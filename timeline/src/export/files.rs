use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use cueline_engine::Diagnostic;
use tempfile::NamedTempFile;

/// A file being written, which takes its name only once it is whole.
pub(super) struct Draft {
    file: NamedTempFile,
    path: PathBuf,
}

impl Draft {
    /// Makes the folders that `path` needs.
    pub fn new(path: &Path) -> Result<Self, Diagnostic> {
        // Renaming over a link would replace the link, not the file that it leads to.
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if real.exists() && !real.is_file() {
            return Err(cannot_write(path, &io::Error::other("it is not a plain file")));
        }
        let file = std::fs::create_dir_all(folder_of(&real)).and_then(|()| file_beside(&real));
        Ok(Self { file: file.map_err(|error| cannot_write(path, &error))?, path: real })
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    /// Where the file is until it is published.
    #[cfg(feature = "render")]
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// A file for work in progress, on the same disk. It is removed when it is dropped.
    #[cfg(feature = "render")]
    pub fn scratch(&self) -> Result<NamedTempFile, Diagnostic> {
        file_beside(&self.path).map_err(|error| cannot_write(&self.path, &error))
    }

    /// Writes the file, and publishes it.
    pub fn finish(
        self,
        write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
    ) -> Result<(), Diagnostic> {
        let mut writer = BufWriter::new(self.file());
        let written = write(&mut writer).and_then(|()| writer.flush());
        drop(writer);
        written.map_err(|error| cannot_write(&self.path, &error))?;
        self.publish()
    }

    /// Gives the file its name.
    pub fn publish(self) -> Result<(), Diagnostic> {
        let Self { file, path } = self;
        file.persist(&path).map(drop).map_err(|failure| cannot_write(&path, &failure.error))
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn file_beside(path: &Path) -> io::Result<NamedTempFile> {
    // Made as any file is, since a temporary one is by default private to its owner.
    let create = |path: &Path| File::create_new(path);
    tempfile::Builder::new().prefix(".writing-").make_in(folder_of(path), create)
}

pub(super) fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    let cause = match error.kind() {
        io::ErrorKind::AlreadyExists => "a file is in the way of its folder".to_owned(),
        _ => error.to_string(),
    };
    Diagnostic::error(format!("cannot write `{}`: {cause}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("frame.png");
        std::fs::write(&path, "old").unwrap();
        let outcome = Draft::new(&path).unwrap().finish(|file| {
            file.write_all(b"half")?;
            Err(io::Error::other("the disk is full"))
        });
        assert!(outcome.unwrap_err().message().ends_with("frame.png`: the disk is full"));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
