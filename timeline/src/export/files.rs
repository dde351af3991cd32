//! Writing an export's files, each whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use cueline_engine::assets::Draft;
use cueline_engine::{Diagnostic, World};

use super::Take;

impl Take<'_> {
    /// Begins a file before the run, so that a path which cannot be written fails at once.
    pub(super) fn begin_file(&self, path: &Path) -> Result<Draft, Diagnostic> {
        let assets = self.app.world().assets();
        self.export.script.iter().flat_map(|it| &it.path).for_each(|it| assets.note_input(it));
        assets.check_output(path)?;
        new_draft(path)
    }
}

/// Makes the folders that it needs.
pub(super) fn new_draft(path: &Path) -> Result<Draft, Diagnostic> {
    let folders = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    folders.and_then(|()| Draft::new(path)).map_err(|error| cannot_write(path, &error))
}

/// Fills a draft, and publishes it.
pub(super) fn write_whole(
    world: &World,
    draft: Draft,
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<(), Diagnostic> {
    let mut writer = BufWriter::new(draft.file());
    let written = write(&mut writer).and_then(|()| writer.flush());
    drop(writer);
    written.map_err(|error| cannot_write(path, &error))?;
    publish(world, draft, path)
}

/// Gives a finished file its name or, since it may have taken hours, another. The game may have
/// loaded `path` during the run, and Windows cannot replace a file that a player has open.
pub(super) fn publish(world: &World, mut draft: Draft, path: &Path) -> Result<(), Diagnostic> {
    let is_free = world.assets().check_output(path);
    let outcome = is_free.and_then(|()| {
        let help = "close any program that has the old file open, then rename the new one";
        draft.publish().map_err(|error| cannot_write(path, &error).with_help(help))
    });
    outcome.map_err(|fault| {
        fault.with_outcome(&format!("the result is kept as `{}`", draft.keep_beside().display()))
    })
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
        let app = cueline_engine::App::new();
        let outcome = write_whole(app.world(), new_draft(&path).unwrap(), &path, |file| {
            file.write_all(b"half")?;
            Err(io::Error::other("the disk is full"))
        });
        assert!(outcome.unwrap_err().message().ends_with("frame.png`: the disk is full"));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
