//! Runs a scene as fast as it can be worked out, and writes pictures, sound, video or subtitles.
//!
//! An [`Export`] says which stretch to take. The scene is always stepped from its start, a frame
//! at a time, so a part has the same frames, samples and subtitles as the whole. No file is ever
//! left half written, and none of the scene's own is replaced. Pictures and video need the `render` feature.

mod cues;
mod ending;
#[cfg(feature = "render")]
mod ffmpeg;
mod files;
#[cfg(feature = "render")]
mod frames;
mod kind;
#[cfg(feature = "render")]
mod pictures;
mod shots;
mod sound;
mod subtitles;
mod take;
#[cfg(feature = "render")]
mod video;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cueline_engine::time::FrameRate;
use cueline_engine::{App, Diagnostic, Time};

pub use self::ending::{rehearse, time_to_rest};
pub use self::kind::Kind;
use self::shots::Panel;
use self::take::Take;
use crate::unattended::{Output, Script};

/// A stretch of a scene to write out. Times are since the world began.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "render"), allow(dead_code))]
pub struct Export {
    from: Time,
    until: Time,
    rate: FrameRate,
    size: Option<[u32; 2]>,
    script: Option<Script>,
    is_still: bool,
    is_the_end: bool,
    panels: Option<Vec<Panel>>,
    stop: Arc<AtomicBool>,
}

/// What an export tells its caller on the way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Progress {
    /// A journal entry, a warning or a `dump`, as a trace would give it.
    Output(Output),
    /// Another frame has been stepped, and written if it was wanted.
    #[non_exhaustive]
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
        Self {
            from: Time::ZERO,
            until: until.clamp(Time::ZERO, Time::LIMIT),
            rate: FrameRate::THIRTY,
            size: None,
            script: None,
            is_still: false,
            is_the_end: false,
            panels: None,
            stop: Arc::default(),
        }
    }

    /// The one frame at `instant`, for a `.png`.
    pub fn at(instant: Time) -> Self {
        Self { is_still: true, ..Self::until(instant) }
    }

    /// Leaves out what comes before `from`.
    #[must_use]
    pub fn starting_at(self, from: Time) -> Self {
        Self { from: from.clamp(Time::ZERO, Time::LIMIT), ..self }
    }

    /// Says that the scene ends where this stretch does, so that any later frames in a folder are
    /// an older run's, and are removed. By default they stay, with a warning.
    #[must_use]
    pub fn ending_the_scene(self) -> Self {
        Self { is_the_end: true, ..self }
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

    /// Once `flag` is set, as by a signal or another thread, the export stops with an error and
    /// removes its unfinished files.
    #[must_use]
    pub fn with_stop_flag(self, flag: Arc<AtomicBool>) -> Self {
        Self { stop: flag, ..self }
    }

    /// Steps `app`, which must not have been stepped yet, and writes the [`Kind`] of file that the
    /// suffix of `path` names. The app's journal and diagnostics are drained into `progress`.
    ///
    /// It refuses to replace a file that the app has loaded. If the finished file cannot take its
    /// name, it is kept under another, which the error gives.
    ///
    /// Video needs the `ffmpeg` program, on the `PATH` or named by `CUELINE_FFMPEG`.
    pub fn write(
        &self,
        app: &mut App,
        path: impl AsRef<Path>,
        mut progress: impl FnMut(Progress),
    ) -> Result<(), Diagnostic> {
        let (path, mut take) = (path.as_ref(), Take::new(self, app, &mut progress));
        let kind = Kind::of(path)?;
        let outcome = match kind {
            _ if self.is_still && kind != Kind::Png => {
                Err(Diagnostic::error(format!("`{}` cannot hold one frame", path.display()))
                    .with_help("give a name that ends in `.png`"))
            }
            _ if self.panels.is_some() && kind != Kind::Png => {
                Err(Diagnostic::error(format!("`{}` cannot hold a storyboard", path.display()))
                    .with_help("give a name that ends in `.png`"))
            }
            Kind::Wav => take.write_wav(path),
            Kind::Srt | Kind::Vtt => take.write_subtitles(path, kind),
            #[cfg(feature = "render")]
            _ => take.write_pictures(path, kind),
            #[cfg(not(feature = "render"))]
            _ => Err(Diagnostic::error("pictures need the `render` feature of `cueline-timeline`")),
        };
        // Ctrl-C reaches ffmpeg too, so report the interruption instead of its failure.
        outcome.map_err(|fault| self.check_stop_flag().err().unwrap_or(fault))
    }

    /// The numbers of the frames that start within the stretch.
    fn frames(&self) -> Result<Range<u64>, Diagnostic> {
        if self.from > self.until {
            let (from, until) = (self.from.as_seconds(), self.until.as_seconds());
            let message =
                format!("nothing to write: the start, {from} s, is after the end, {until:.3} s");
            return Err(Diagnostic::error(message));
        }
        let first_from = |instant: Time| {
            let mut frame = ((instant.as_seconds() * self.rate.fps()) as u64).saturating_sub(1);
            while self.rate.frame_start(frame) < instant {
                frame += 1;
            }
            frame
        };
        Ok(first_from(self.from)..first_from(self.until))
    }

    fn check_stop_flag(&self) -> Result<(), Diagnostic> {
        if self.stop.load(Ordering::Relaxed) {
            return Err(Diagnostic::error("the export was interrupted"));
        }
        Ok(())
    }
}
