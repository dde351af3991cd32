//! A cutscene sequencer with one evaluator, so that play, scrub, seek and skip always agree, at
//! any frame rate.
//!
//! A [`Timeline`] holds tracks on a time axis, and a [`Director`] plays one against its own subtree
//! of entities. [`install`] adds the sequencer to an [`App`](cueline_engine::App), and
//! [`testing::Headless`] does that and the rest for a test:
//!
//! ```
//! use cueline_timeline::{seconds, testing::Headless};
//!
//! let mut game = Headless::new();
//! game.add_file("gate.timeline.json", r#"{ "duration": 6, "tracks": [{ "type": "signal", "markers": [
//!     { "t": 1, "action": "roar" },
//!     { "t": 3, "action": "shake" },
//!     { "t": 5, "action": "openGate", "lasting": true } ] }] }"#);
//! game.add_file("ruin.scene.json", r#"{ "entities": [
//!     { "name": "Ruin", "director": { "timeline": "gate.timeline.json" } } ] }"#);
//! game.spawn_scene("ruin.scene.json")?;
//!
//! game.run_for(seconds(2.5));
//! game.director("Ruin")?.skip();
//! assert_eq!(game.journal().markers(), ["roar", "openGate"]);
//! # Ok::<(), cueline_timeline::Diagnostic>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Play and command directors | [`Sequencing`], [`DirectorHandle`] |
//! | Make timelines in code, or edit their files | [`builder`], [`document`] |
//! | Add a kind of track | [`tracks`] |
//! | Show dialogue, or spawn effects | [`Subtitles`], [`effects`] |
//! | Test, check or export a cutscene | [`testing`], [`lint`], [`export`] |
//! | Write a tool | [`inspect`], [`schema`], [`manifest`] |
//!
//! What the manual shows keeps working from release to release. The items that are hidden from these
//! pages serve Cueline's own command and editor.

// The same bits on every machine: see `clippy.toml`.
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod binding;
pub mod builder;
mod compile;
mod director;
pub mod document;
pub mod effects;
mod events;
pub mod export;
pub mod inspect;
mod install;
pub mod lint;
pub mod manifest;
mod object;
mod patch;
mod playback;
mod save;
pub mod schema;
mod sequencer;
mod sequencing;
mod stack;
mod strings;
pub mod testing;
pub mod tracks;
mod unattended;

pub use compile::{Choice, Timeline};
pub use cueline_engine::{self as engine, Diagnostic, Time, seconds};
pub use director::{Director, DirectorState, OnSequence, Position, Status};
pub use events::{Counters, Notice, Subscription, Wait, WaitOutcome};
pub use install::install;
pub use playback::{DirectorClock, Looping};
pub use sequencing::{DirectorHandle, Sequencing};
pub use strings::Strings;
pub use tracks::dialogue::{Subtitle, SubtitleStyle, Subtitles};
#[doc(hidden)]
pub use tracks::{
    camera::viewfinder::{Framed, Viewfinder},
    path::room_between,
};
