//! A save as a file.

use std::path::Path;

use cueline_engine::Diagnostic;
use cueline_engine::snapshot::Snapshot;

pub fn write(file: &Path, snapshot: &Snapshot) -> Result<(), Diagnostic> {
    if let Some(folder) = file.parent() {
        std::fs::create_dir_all(folder).map_err(|why| {
            Diagnostic::error(format!("cannot make `{}`: {why}", folder.display()))
        })?;
    }
    // The file is written whole or not at all, so a failure keeps the save before it.
    snapshot.save(file)
}

pub fn read(file: &Path) -> Result<Option<Snapshot>, Diagnostic> {
    file.exists().then(|| Snapshot::open(file)).transpose()
}
