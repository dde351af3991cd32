//! Stages a screenplay: from a [Fountain](https://fountain.io) file to a timeline with lines, acting
//! and shots, which a person can edit and then stage again.
//!
//! ```no_run
//! use cueline_screenplay::Staging;
//!
//! let staging = Staging::in_scene("talk.fountain", "main.scene.json", Some("Talk"));
//! staging.run(|fault| eprintln!("{fault}"))?.save()?;
//! # Ok::<(), cueline_engine::Diagnostic>(())
//! ```

// The same bits on every machine: see `clippy.toml`.
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod acting;
mod blocking;
mod brief;
mod chance;
mod coverage;
mod direction;
mod fountain;
mod ids;
mod merge;
mod previz;
mod record;
mod repertoire;
mod script;
mod set;
mod sheet;
mod staging;
mod voices;

use std::path::Path;

use cueline_engine::Diagnostic;
use cueline_engine::assets::destination;
use cueline_timeline::document::{Document, tidy};
pub use merge::Prefer;
pub use staging::{Staged, Staging};

/// How the file at `from` refers to the one at `path`.
fn reference(path: &Path, from: &Path) -> String {
    let [path, from] =
        [path, from].map(|it| destination(&std::path::absolute(it).unwrap_or_default()));
    let relative = pathdiff::diff_paths(&path, from.with_file_name("")).unwrap_or(path);
    relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Edits a file, which stays as `cueline fmt` lays it out if it was so.
fn tidily(
    file: &mut Document,
    edit: impl FnOnce(&mut Document) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    let was_tidy = tidy(file.text()) == file.text();
    edit(file)?;
    if was_tidy { file.set_text(&tidy(file.text())) } else { Ok(()) }
}
