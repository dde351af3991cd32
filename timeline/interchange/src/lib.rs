//! Brings other systems' cutscenes into Cueline, and takes edits back out.
//!
//! [`Import`] converts a file of any [`Format`] in memory, and [`OtioExport`] writes a timeline as an
//! OpenTimelineIO edit. Each lists what it could not carry over.
//!
//! ```no_run
//! use cueline_interchange::{Existing, Import};
//!
//! let import = Import::read("intro.cutscene.json")?;
//! import.losses().iter().for_each(|loss| eprintln!("{loss}"));
//! import.write("intro", Existing::Refuse)?;
//! # Ok::<(), cueline_engine::Diagnostic>(())
//! ```

// The same bits on every machine: see `clippy.toml`.
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod epok;
mod format;
mod import;
mod lookup;
mod marks;
mod modoki;
mod names;
mod otio;
mod playcanvas;
mod scenegod;
mod sounds;
mod stage;
mod write;
mod zylem;

pub use format::Format;
pub use import::Import;
pub use otio::OtioExport;
pub use write::Existing;
