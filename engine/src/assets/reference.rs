//! Which file named which, for tools that list or copy what a scene reaches.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::{Assets, Place};

/// The name of the file that marks a folder as a pack. A search for ids does not enter such a
/// folder, since all that it holds is a copy.
#[doc(hidden)]
pub const PACK_MARK: &str = ".cueline-pack";

/// How a [`Reference`] was looked up.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Route {
    /// As a path from the file that holds it.
    Path,
    /// As an id that `assets.json` maps to a path.
    Map,
    /// As the `id` inside a file of the project folder.
    Id,
}

/// One file's mention of another. See [`Assets::note_references`].
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Reference {
    pub(super) place: Place,
    pub(super) written: String,
    pub(super) noun: String,
    pub(super) path: PathBuf,
    pub(super) route: Route,
}

impl Reference {
    /// Where it is written.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// The path or id, as written.
    pub fn written(&self) -> &str {
        &self.written
    }

    /// What kind of file is wanted: an [`Asset::NOUN`](super::Asset::NOUN), or the word for a part
    /// of an asset, such as `"buffer"`.
    pub fn noun(&self) -> &str {
        &self.noun
    }

    /// The file that it leads to. If it leads nowhere, this is where that file was expected:
    /// ask [`Assets::has_file`].
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// How it was looked up.
    pub fn route(&self) -> Route {
        self.route
    }
}

/// `None` until a tool asks, since each reference keeps the text of its file in memory.
#[derive(Default)]
pub(super) struct ReferenceLog(Option<Mutex<Vec<Reference>>>);

impl ReferenceLog {
    pub fn note(&self, describe: impl FnOnce() -> Reference) {
        if let Some(log) = &self.0 {
            log.lock().unwrap_or_else(PoisonError::into_inner).push(describe());
        }
    }
}

impl Assets {
    /// From now on, notes each reference in each file that is read, even by a load that fails.
    #[doc(hidden)]
    pub fn note_references(&mut self) {
        self.log.0.get_or_insert_default();
    }

    /// Takes the references noted so far, in the order met. One may be there more than once.
    #[doc(hidden)]
    pub fn take_references(&mut self) -> Vec<Reference> {
        let log = self.log.0.as_mut().and_then(|log| log.get_mut().ok());
        log.map(std::mem::take).unwrap_or_default()
    }
}
