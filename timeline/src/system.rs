//! Directors in a world: scheduling them, moving their playheads, and making the world agree.
//!
//! [`moves`] is the one routine that moves a playhead; play, seek and skip are its policies.
//! [`fit`] makes the spans agree with a playhead that has been put somewhere, as by a scrub.

mod actions;
mod agenda;
mod binding;
mod changes;
mod children;
mod commands;
mod director;
mod fit;
mod flow;
mod followers;
mod handle;
mod host;
mod instances;
mod life;
mod lone_markers;
mod moves;
mod params;
mod sampling;
mod sequencer;
mod sinks;
mod spans;
mod steps;
mod survey;

pub use commands::Position;
pub use director::{Director, OnSequence};
pub use handle::{DirectorHandle, DirectorState, Status};
pub(crate) use host::next_event;
pub use host::{Sequencing, install};
pub use sinks::Notice;
