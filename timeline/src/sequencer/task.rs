//! What the sequencer has under way, and the types that its modules pass to each other.

use cueline_engine::{Entity, Time};

use crate::director::Command;
use crate::playback::{Due, Id, Mode};

pub(super) enum Task {
    Command(Entity, Command),
    Move(Move),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Goal {
    /// Until its clock reads this.
    Instant(Time),
    /// Until just short of this time, or of this label at that time.
    Time(Time, Option<u32>),
    /// Until it ends or is held.
    End,
    /// Until the clip that it takes its time from is this old.
    Age(Time),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    pub root: Id,
    pub order: u64,
    pub generation: u32,
    pub goal: Goal,
    pub mode: Mode,
    pub wraps: u32,
}

/// The next thing that a director does.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Next {
    Start,
    /// Its speed has changed sign since it last moved.
    Turn,
    Chain,
    Step(Due),
    /// Its pace changes at this time.
    Pace(Time),
}

/// A step that was not taken, because too many like it were.
pub(crate) struct TooManyIterations;

/// How a timeline that was playing came to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    End,
    Cancel,
}

/// How a playhead comes to a child's clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entry {
    /// By meeting its start, or in reverse its end, so that even a child of no length plays.
    Edge,
    /// By being put somewhere, which may be before it, in it or after it.
    Placed,
}

/// What may have changed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scope {
    /// `None` for every track.
    pub track: Option<u32>,
    /// Whether the playhead was put somewhere new, so that its children must be put somewhere too.
    pub moved: bool,
}

impl Scope {
    pub const ALL: Self = Self { track: None, moved: false };
    pub const MOVED: Self = Self { track: None, moved: true };

    pub fn includes(self, track: u32) -> bool {
        self.track.is_none_or(|only| only == track)
    }
}
