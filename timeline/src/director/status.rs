//! What a director is doing, as the game is told of it.

use std::sync::Arc;

use cueline_engine::Time;

use crate::compile::{Choice, Timeline};

/// What a director is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DirectorState {
    /// Its `playing` flag is set. It may yet be disabled, frozen, or waiting for its driver.
    Playing,
    /// Its `playing` flag is clear.
    Paused,
    /// It waits at a hold.
    Held,
    /// It has reached its end, and has stopped writing.
    Finished,
}

impl DirectorState {
    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Playing => "playing",
            Self::Paused => "paused",
            Self::Held => "held",
            Self::Finished => "finished",
        }
    }
}

/// A director as it stood when asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Status {
    /// The timeline that it plays, which `next` may have changed.
    pub timeline: Arc<Timeline>,
    /// Its playhead. A driven director's is where its driver has put it.
    pub time: Time,
    /// What it is doing.
    pub state: DirectorState,
    /// Its own speed.
    pub speed: f64,
    /// Whether another timeline drives it, so that it ignores commands.
    pub is_driven: bool,
    /// Whether its own playhead has set off since it was made or last stopped.
    pub has_started: bool,
    /// Whether its own clock is carrying it toward a next event.
    pub is_moving: bool,
    /// Whether it is on an endless loop, and has been all the way round: once along for a wrap,
    /// there and back for ping-pong.
    pub(crate) has_gone_round: bool,
    /// The name of the hold that it waits at.
    pub hold: Option<Arc<str>>,
    /// That hold's timeline, and its index among the flow items there.
    pub(crate) held_at: Option<(Arc<Timeline>, u32)>,
    /// Whether that hold is the end of a line, and so lets go by itself when the voice ends.
    pub is_waiting_for_voice: bool,
    /// Whether it takes its time from a clip, and waits at a hold that a skip of that would pass.
    pub(crate) is_held_in_passing: bool,
    /// That hold's options whose `if` holds, in the world's language.
    pub options: Vec<Choice>,
    /// The index of the option that the game has [selected](crate::DirectorHandle::select_option).
    pub selected_option: Option<usize>,
    /// How long its own clock has to run until its next event, unless it stands still.
    pub(crate) until_next_event: Option<Time>,
}
