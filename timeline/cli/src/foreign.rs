//! Other systems' files, as the commands meet them.

use std::path::Path;

use cueline_engine::Diagnostic;
use cueline_engine::assets::Place;
use cueline_interchange::{Format, Import};

use crate::arguments::assets_folder;

/// Converts a file in memory. `assets` is the value of `--assets`.
pub fn read(file: &Path, assets: Option<&Path>) -> Result<Import, Diagnostic> {
    match assets_folder(assets)? {
        Some(folder) => Import::read_with_assets(file, folder),
        None => Import::read(file),
    }
}

/// For a command that works on the files themselves, and so cannot convert one in memory.
pub fn refuse(file: &Path) -> Result<(), Diagnostic> {
    let Some(format) = Format::of_foreign(file) else { return Ok(()) };
    let fault = Diagnostic::error(format!("this file is in a foreign format ({format})"));
    Err(fault.at(Place::file(file)).with_help("run `cueline import` on it first"))
}

/// An import has listed each of these already, at its place in the foreign file.
pub fn is_missing_sound(fault: &Diagnostic) -> bool {
    fault.message().starts_with("cannot find the sound")
}
