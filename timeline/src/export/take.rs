//! Stepping a scene for an export.

use cueline_engine::audio::Recorder;

use cueline_engine::{App, Time, World};

use super::Progress;
use crate::unattended::{Output, Rest, Script, Trace};

/// One run of a scene with nobody at the controls, which every kind of export steps alike.
pub(super) struct Take<'a> {
    app: &'a mut App,
    trace: Trace,
    rest: Rest,
    recorder: Option<Recorder>,
}

impl<'a> Take<'a> {
    /// Brings `app` to the state of its first frame.
    pub fn begin(
        app: &'a mut App,
        script: Option<Script>,
        recorder: Option<Recorder>,
        show: &mut dyn FnMut(Output),
    ) -> Self {
        app.world_mut().journal_mut().set_capacity(usize::MAX);
        let trace = Trace::new(script.unwrap_or_else(Script::releasing_every_hold));
        let mut take = Self { app, trace, rest: Rest::default(), recorder };
        // Directors start only once time moves, so the first frame is the least step after 0.
        take.step(Time::FLICK, show);
        take
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    /// The instant of the script's next command.
    pub fn next_command(&self) -> Option<Time> {
        self.trace.next_instant()
    }

    /// The sound since the last call, if there is a recorder.
    pub fn take_samples(&mut self) -> Vec<[f32; 2]> {
        self.recorder.as_mut().map(Recorder::take_samples).unwrap_or_default()
    }

    /// Ask after every step.
    pub fn is_at_rest(&mut self) -> bool {
        self.trace.is_at_rest(self.app.world(), &mut self.rest)
    }

    /// Takes one step to `instant`.
    pub fn advance_to(&mut self, instant: Time, show: &mut dyn FnMut(Output)) {
        let now = self.app.world().clock().now();
        // A command moves playheads at once, but what they drive follows only in a step.
        if now < instant && self.step(instant - now, show) {
            self.app.continue_step(Time::ZERO);
            self.step(Time::ZERO, show);
        }
    }

    /// Warns of the holds that got no answer, and gives the world as the run left it.
    pub fn finish(self, progress: &mut dyn FnMut(Progress)) -> &'a World {
        let warnings = self.trace.loose_ends(self.app.world());
        warnings.into_iter().map(Output::Diagnostic).map(Progress::Output).for_each(progress);
        self.app.world()
    }

    /// Says whether a command was given.
    fn step(&mut self, dt: Time, show: &mut dyn FnMut(Output)) -> bool {
        let has_given = self.trace.step_and_tell(self.app, dt, |output| {
            if let Output::Entry(entry) = &output {
                self.rest.note(entry);
            }
            show(output);
        });
        if let Some(recorder) = &mut self.recorder {
            recorder.update(self.app.world());
            recorder.take_diagnostics().into_iter().map(Output::Diagnostic).for_each(show);
        }
        has_given
    }
}
