//! Cueline's timeline editor.
//!
//! A [`Workbench`] holds a scene's files, and a world of its own in which to show them. It does all
//! that the editor can, with no UI. An [`Editor`] draws one with egui, and with the `window`
//! feature an `EditorWindow` puts that in the engine's window.
//!
//! ```
//! use cueline_editor::{Setup, Workbench};
//! use cueline_timeline::seconds;
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("gate.scene.json");
//! // A scene that is not there yet begins with a camera, a floor and a director.
//! let mut bench = Workbench::open(&path, Setup::new())?;
//! let track = bench.add_track("signal")?;
//! bench.add_item(track, seconds(2.0))?;
//! bench.edit(|timeline| timeline.set("/tracks/0/markers/0/action", "roar"))?;
//! bench.save()?;
//! # assert!(std::fs::read_to_string(path.with_file_name("gate.timeline.json")).unwrap().contains("roar"));
//! # Ok::<(), cueline_timeline::Diagnostic>(())
//! ```

mod checker;
mod editor;
mod files;
mod library;
mod outline;
mod setup;
mod stage;
mod trail;
#[cfg(feature = "window")]
mod window;
mod workbench;

pub use editor::{Editor, Picture};
pub use egui;
pub use setup::Setup;
#[cfg(feature = "window")]
pub use window::EditorWindow;
pub use workbench::{NewEntity, Workbench};
