//! The files that a world was made from, so that nothing it writes replaces one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{MutexGuard, PoisonError};

use super::{Assets, Diagnostic, destination};

impl Assets {
    fn inputs(&self) -> MutexGuard<'_, BTreeSet<PathBuf>> {
        self.inputs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Counts a file among the inputs that [`check_output`](Self::check_output) protects.
    #[doc(hidden)]
    pub fn note_input(&self, path: &Path) {
        if !self.files.is_in_memory(path) {
            self.inputs().insert(path.to_owned());
        }
    }

    /// Fails if writing to `path` would replace a file that was loaded, or that a loaded file names.
    /// Links, `..` and a spelling in another case are seen through. The code is `overwrites-input`.
    pub fn check_output(&self, path: impl AsRef<Path>) -> Result<(), Diagnostic> {
        let (path, inputs) = (path.as_ref(), self.inputs());
        let Some(input) = find_same_file(path, inputs.iter()) else { return Ok(()) };
        let alias = if input == path { String::new() } else { format!("`{}`, ", input.display()) };
        let message = format!("cannot write `{}`: it is {alias}one of the inputs", path.display());
        Err(Diagnostic::error(message)
            .with_code("overwrites-input")
            .with_help("choose another name"))
    }
}

/// The first of `others` that is the file at `path`, however each is spelled.
#[doc(hidden)]
pub fn find_same_file<P: AsRef<Path>>(
    path: &Path,
    others: impl IntoIterator<Item = P>,
) -> Option<P> {
    // Only plain files are opened to be compared, since opening a pipe may wait for ever.
    let length = |path: &Path| path.metadata().ok().filter(|it| it.is_file()).map(|it| it.len());
    let path = destination(path);
    let wanted = length(&path)?;
    others.into_iter().find(|other| {
        length(other.as_ref()) == Some(wanted)
            && same_file::is_same_file(&path, other).unwrap_or(false)
    })
}
