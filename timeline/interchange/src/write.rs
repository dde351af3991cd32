//! Putting an import on disk.

use std::path::{Path, PathBuf};

use cueline_engine::Diagnostic;
use cueline_engine::assets::{FolderDraft, destination, find_same_file};

use crate::Import;

/// What [`Import::write`] does about a file that is there already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Existing {
    /// Nothing at all is written, and the error has the code `file-exists`.
    Refuse,
    /// It is replaced, unless it is a link, a folder or one of the files being imported.
    Replace,
}

impl Import {
    /// Writes the files into `folder`, which is made if need be, and gives the scene's path.
    /// The folder gets all of them or none, and its other files stay.
    pub fn write(
        &self,
        folder: impl AsRef<Path>,
        existing: Existing,
    ) -> Result<PathBuf, Diagnostic> {
        let (scene, folder) = (folder.as_ref().join(Self::SCENE), destination(folder.as_ref()));
        let mut pending = Vec::new();
        for (name, bytes) in self.files() {
            let path = folder.join(name);
            if find_same_file(&path, self.originals()).is_none() {
                check_free(&path, existing)?;
                pending.push((name, bytes));
            } else if !std::fs::read(&path).is_ok_and(|there| there == bytes) {
                return Err(refusal(&path, "is a file that is being imported")
                    .with_help("choose another folder"));
            }
        }
        // The scene goes last, so that one which is there has all its assets.
        pending.sort_by_key(|&(name, _)| name == Self::SCENE);
        let mut draft = FolderDraft::new(&folder)?;
        pending.iter().try_for_each(|(name, bytes)| draft.write(Path::new(name), bytes))?;
        // Asked again as late as can be, to leave another writer the least time.
        pending.iter().try_for_each(|(name, _)| check_free(&folder.join(name), existing))?;
        draft.publish().map(|()| scene)
    }
}

fn check_free(path: &Path, existing: Existing) -> Result<(), Diagnostic> {
    match path.symlink_metadata() {
        Err(_) => Ok(()),
        Ok(there) if !there.is_file() => {
            Err(refusal(path, "is a link or a folder")
                .with_help("remove it, or choose another folder"))
        }
        Ok(_) if existing == Existing::Refuse => Err(refusal(path, "exists already")
            .with_code("file-exists")
            .with_help("choose another folder")),
        Ok(_) => Ok(()),
    }
}

fn refusal(path: &Path, why: &str) -> Diagnostic {
    Diagnostic::error(format!("`{}` {why}, and is left as it is", path.display()))
}
