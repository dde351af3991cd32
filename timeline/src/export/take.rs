//! Stepping a scene for an export.

use cueline_engine::audio::Recorder;
use cueline_engine::{App, Diagnostic, Time};

use super::subtitles::Transcript;
use super::{Export, Progress};
use crate::unattended::{Output, Rest, Script, Trace};

/// One unattended run of a scene. Every kind of export steps it the same way.
pub(super) struct Take<'a> {
    pub export: &'a Export,
    pub app: &'a mut App,
    progress: &'a mut dyn FnMut(Progress),
    pub trace: Trace,
    pub rest: Rest,
    pub recorder: Option<Recorder>,
    pub transcript: Transcript,
}

impl<'a> Take<'a> {
    pub fn new(
        export: &'a Export,
        app: &'a mut App,
        progress: &'a mut dyn FnMut(Progress),
    ) -> Self {
        let trace = Trace::new(export.script.clone().unwrap_or_else(Script::releasing_every_hold));
        export.size.into_iter().for_each(|size| app.world_mut().set_picture_size(size));
        let (rest, recorder, transcript) = Default::default();
        Self { export, app, progress, trace, rest, recorder, transcript }
    }

    /// Checks that the app has not been stepped, and goes to the first frame.
    pub fn begin(&mut self, with_sound: bool) -> Result<(), Diagnostic> {
        if self.app.world().clock().now() > Time::ZERO {
            return Err(Diagnostic::error("an export needs an app that has not been stepped yet"));
        }
        self.recorder = with_sound.then(|| Recorder::new(self.app.world()));
        self.step_to_first_frame();
        Ok(())
    }

    pub fn step_to_first_frame(&mut self) {
        self.app.world_mut().journal_mut().set_capacity(usize::MAX);
        // Directors start only once time moves, so the first frame is the least step after 0.
        self.step(Time::FLICK);
    }

    /// Takes one step to `instant`.
    pub fn advance_to(&mut self, instant: Time) {
        let now = self.app.world().clock().now();
        // A command moves playheads at once, but what they drive follows only in a step.
        if now < instant && self.step(instant - now) {
            self.app.continue_step(Time::ZERO);
            self.step(Time::ZERO);
        }
    }

    pub fn warn(&mut self, warnings: impl IntoIterator<Item = Diagnostic>) {
        for warning in warnings {
            (self.progress)(Progress::Output(Output::Diagnostic(warning)));
        }
    }

    /// Reports progress. Fails if the export has been stopped.
    pub fn end_frame(&mut self, done: u64, total: u64) -> Result<(), Diagnostic> {
        (self.progress)(Progress::Frame { done, total });
        self.export.check_stop_flag()
    }

    /// Warns of the holds that got no answer.
    pub fn finish(&mut self) {
        self.warn(self.trace.loose_ends(self.app.world()));
    }

    /// Returns whether a command was given.
    fn step(&mut self, dt: Time) -> bool {
        let has_given = self.trace.step(self.app, dt, |output| {
            if let Output::Entry(entry) = &output {
                self.rest.note(entry);
                self.transcript.note(entry);
            }
            (self.progress)(Progress::Output(output));
        });
        if let Some(recorder) = &mut self.recorder {
            recorder.update(self.app.world());
            let warnings = recorder.take_diagnostics();
            self.warn(warnings);
        }
        has_given
    }
}
