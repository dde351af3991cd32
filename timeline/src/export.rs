//! Runs a scene as fast as it can be worked out, and writes what it shows to files.
//!
//! An [`Export`] says which stretch to take. The scene is always stepped from its start, a frame
//! at a time, so a part has the same frames as the whole. No file is ever left half written.
//! Pictures need the `render` feature.

#[cfg(feature = "render")]
mod files;
#[cfg(feature = "render")]
mod pictures;
mod take;

use cueline_engine::time::FrameRate;
use cueline_engine::{App, Diagnostic, Time, seconds};

use self::take::Take;
use crate::testing::{Output, Script};

/// How long [`time_to_rest`] waits, in seconds.
const PATIENCE: f64 = 3600.0;

/// A stretch of a scene to write out. Times are since the world began.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "render"), allow(dead_code))]
pub struct Export {
    from: Time,
    until: Time,
    rate: FrameRate,
    size: Option<[u32; 2]>,
    script: Option<Script>,
}

/// What an export tells its caller on the way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Progress {
    /// A journal entry, a warning or a `dump`, as a trace would give it.
    Output(Output),
    /// Another frame has been stepped, and written if it was wanted.
    Frame {
        /// How many have been written.
        done: u64,
        /// How many will be.
        total: u64,
    },
}

impl Export {
    /// From the start to `until`, at 30 frames a second, with each hold released after a second by
    /// its first option.
    pub fn until(until: Time) -> Self {
        let until = until.clamp(Time::ZERO, Time::LIMIT);
        Self { from: Time::ZERO, until, rate: FrameRate::THIRTY, size: None, script: None }
    }

    /// Leaves out what comes before `from`.
    #[must_use]
    pub fn starting_at(self, from: Time) -> Self {
        Self { from: from.clamp(Time::ZERO, Time::LIMIT), ..self }
    }

    /// Sets the frame rate.
    #[must_use]
    pub fn with_rate(self, rate: FrameRate) -> Self {
        Self { rate, ..self }
    }

    /// Sets the size of a frame in pixels: 1280x720 by default, and 480x270 on a contact sheet.
    #[must_use]
    pub fn with_size(self, size: [u32; 2]) -> Self {
        Self { size: Some(size), ..self }
    }

    /// Gives the commands of `script` on the way. Only they release holds then.
    #[must_use]
    pub fn with_script(self, script: Script) -> Self {
        Self { script: Some(script), ..self }
    }
}

/// Steps `app` as an [`Export`] with this `script` would, and gives the instant, on a frame of
/// `rate`, by which it has come to [rest](crate::testing::Rest). Export from a fresh app afterwards.
///
/// Fails if it is still going after an hour of its own time.
pub fn time_to_rest(
    app: &mut App,
    script: Option<Script>,
    rate: FrameRate,
) -> Result<Time, Diagnostic> {
    let mut take = Take::begin(app, script, &mut drop);
    let frames = (0..).map(|frame| rate.frame_start(frame));
    let mut instants = frames.take_while(|&instant| instant <= seconds(PATIENCE));
    let end = instants.find(|&instant| {
        take.advance_to(instant, &mut drop);
        take.is_at_rest()
    });
    end.ok_or_else(|| Diagnostic::error("the scene is still going after an hour"))
}
