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
        let folder =
            real.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // Made as any file is, since a temporary one is by default private to its owner.
        let create = |path: &Path| File::create_new(path);
        let file = std::fs::create_dir_all(folder)
            .and_then(|()| tempfile::Builder::new().prefix(".writing-").make_in(folder, create));
        Ok(Self { file: file.map_err(|error| cannot_write(path, &error))?, path: real })
    }

    pub fn finish(
        self,
        write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
    ) -> Result<(), Diagnostic> {
        let mut writer = BufWriter::new(self.file.as_file());
        let written = write(&mut writer).and_then(|()| writer.flush());
        drop(writer);
        written
            .and_then(|()| self.file.persist(&self.path).map(drop).map_err(io::Error::from))
            .map_err(|error| cannot_write(&self.path, &error))
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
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
