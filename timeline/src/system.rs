//! Directors in a world: scheduling them, moving their playheads, and making the world agree.
//!
//! [`moves`] is the one routine that moves a playhead; play, seek and skip are its policies.
//! [`fit`] makes the spans agree with a playhead that has been put somewhere, as by a scrub.

mod actions;
mod active;
mod adoption;
mod agenda;
mod binding;
mod branches;
mod carrying;
mod changes;
mod children;
mod clip_clocks;
mod commands;
mod counters;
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
mod pace;
mod params;
mod patching;
mod records;
mod reload;
mod retiming;
mod sampling;
mod saving;
mod sequencer;
mod sequencing;
mod setup;
mod shows;
mod sinks;
mod spans;
mod status;
mod steps;
mod subscribers;
mod survey;
mod turns;
mod waiting;
mod waits;

pub(crate) use children::{
    MAX_DEPTH, MAX_LIVE_NESTED_PLAYERS, MAX_NESTED_PLAYERS, MAX_NESTED_PLAYERS_IN_WORLD,
};
pub use commands::Position;
pub use counters::Counters;
pub use director::{Director, OnSequence};
pub use handle::DirectorHandle;
pub(crate) use host::{held_directors, left_out, until_next_event};
pub(crate) use host::{install, sequencer};
pub(crate) use host::{present, sample, written_by};
pub(crate) use instances::{
    MAX_ENTITIES, NESTED_MAX_EFFECTS, NESTED_MAX_ENTITIES, NESTED_MAX_INSTANCES,
};
pub(crate) use sequencer::Sequencer;
pub use sequencing::Sequencing;
pub(crate) use setup::{Setup, WrittenPlaces, is_instance};
pub use sinks::Notice;
pub(crate) use spans::claims_of;
pub use status::{DirectorState, Status};
pub use subscribers::Subscription;
pub use waits::{Wait, WaitOutcome};
