//! What a director can be told to do.

use std::sync::Arc;

use cueline_engine::{Time, seconds};
use serde_json::Value;

use super::status::Status;
use crate::binding::Binding;
use crate::events::Wait;
use crate::playback::{DirectorClock, Mode, Policy};

/// A place on a timeline: a [`Time`], or the name of a label.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Position {
    /// A time, which is kept within the timeline.
    Time(Time),
    /// A label of a flow track.
    Label(Arc<str>),
}

impl Position {
    /// What a file means by a word: a label, or failing that a number in quotes.
    pub(crate) fn from_word(word: &str, director: Option<&Status>) -> Self {
        let is_label = director.is_some_and(|director| director.timeline.label(word).is_ok());
        let time = word.trim().parse().ok().filter(|time: &f64| time.is_finite() && !is_label);
        time.map_or_else(|| word.into(), |time| Self::Time(seconds(time)))
    }
}

impl From<Time> for Position {
    fn from(time: Time) -> Self {
        Self::Time(time)
    }
}

impl From<&str> for Position {
    fn from(label: &str) -> Self {
        Self::Label(label.into())
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Command {
    Play,
    Pause,
    Stop,
    Restart,
    Skip,
    /// Skip, even if the timeline is not skippable.
    Finish,
    Seek(Position),
    Scrub(Position),
    Release {
        name: Option<String>,
        value: Option<Value>,
    },
    SelectOption(Option<usize>),
    Advance(Time),
    SetSpeed(f64),
    SetClock(DirectorClock),
    Wait(Wait, Option<Arc<str>>),
    SetMuted {
        track: String,
        muted: bool,
    },
    Bind {
        slot: String,
        to: Option<Binding>,
    },
    /// Catch up with the clip that it takes its time from, or if it `rewinds` go back with that.
    FollowClip {
        mode: Mode,
        rewinds: bool,
    },
    /// End, since the particle clip that plays it has. That clip is now this old.
    EndWithClip {
        mode: Mode,
        age: Time,
    },
    /// Play again from the start, in silence, for so long; and end there if it `is_cut`.
    Replay {
        age: Time,
        is_cut: bool,
    },
}

impl Command {
    pub fn mode(&self) -> Mode {
        let (policy, cause) = match self {
            Self::Stop => (Policy::Play, "stop"),
            Self::Restart => (Policy::Play, "restart"),
            Self::Release { .. } => (Policy::Play, "release"),
            Self::Skip | Self::Finish => (Policy::Skip, "skip"),
            Self::Seek(_) => (Policy::Seek, "seek"),
            Self::Scrub(_) | Self::Replay { .. } => (Policy::Scrub, "scrub"),
            Self::FollowClip { mode, .. } | Self::EndWithClip { mode, .. } => return *mode,
            _ => return Mode::default(),
        };
        Mode { policy, cause: Some(cause) }
    }
}
