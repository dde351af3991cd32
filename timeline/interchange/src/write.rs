//! Putting an import on disk.

use std::path::{Path, PathBuf};

use cueline_engine::Diagnostic;
use cueline_engine::assets::Staged;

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
    /// If one cannot be written, none is.
    pub fn write(
        &self,
        folder: impl AsRef<Path>,
        existing: Existing,
    ) -> Result<PathBuf, Diagnostic> {
        let folder = folder.as_ref();
        let originals = self.carried.keys().map(PathBuf::as_path).chain([self.source()]);
        let originals: Vec<_> = originals.filter_map(|path| path.canonicalize().ok()).collect();
        let mut pending = Vec::new();
        for (name, bytes) in self.files() {
            let path = folder.join(name);
            if !path.canonicalize().is_ok_and(|real| originals.contains(&real)) {
                check_free(&path, existing)?;
                pending.push((path, bytes));
            } else if !std::fs::read(&path).is_ok_and(|there| there == bytes) {
                return Err(refusal(&path, "is a file that is being imported")
                    .with_help("choose another folder"));
            }
        }
        std::fs::create_dir_all(folder).map_err(|error| {
            Diagnostic::error(format!("cannot make the folder `{}`: {error}", folder.display()))
        })?;
        // The scene goes last, so that one which is there has all its assets.
        pending.sort_by_key(|(path, _)| path.ends_with(Self::SCENE));
        let staged = pending.iter().map(|(path, bytes)| Ok((path, Staged::new(path, bytes)?)));
        for (path, file) in staged.collect::<Result<Vec<_>, Diagnostic>>()? {
            file.publish(|_| check_free(path, existing))?;
        }
        Ok(folder.join(Self::SCENE))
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
