//! Writing an export's files, each whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use cueline_engine::Diagnostic;
use cueline_engine::assets::Draft;

/// Begins a file, and makes the folders that it needs.
pub(super) fn begin_file(path: &Path) -> Result<Draft, Diagnostic> {
    let folders = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    folders.and_then(|()| Draft::new(path)).map_err(|error| cannot_write(path, &error))
}

pub(super) fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<(), Diagnostic> {
    let draft = begin_file(path)?;
    let mut writer = BufWriter::new(draft.file());
    let written = write(&mut writer).and_then(|()| writer.flush());
    drop(writer);
    written.and_then(|()| draft.publish()).map_err(|error| cannot_write(path, &error))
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
        let outcome = write_whole(&path, |file| {
            file.write_all(b"half")?;
            Err(io::Error::other("the disk is full"))
        });
        assert!(outcome.unwrap_err().message().ends_with("frame.png`: the disk is full"));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
