//! Stepping a scene for an export.

use cueline_engine::audio::Recorder;

use cueline_engine::{App, Time, World};

use crate::unattended::{HOLD, Holds, Output, Rest, Script, Trace};

/// One run of a scene with nobody at the controls, which every kind of export steps alike.
pub(super) struct Take<'a> {
    app: &'a mut App,
    trace: Trace,
    rest: Rest,
    recorder: Option<Recorder>,
    releases_holds: bool,
    holds: Holds,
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
        let releases_holds = script.is_none();
        let trace = Trace::new(script.unwrap_or_default());
        let mut take = Self {
            app,
            trace,
            rest: Rest::default(),
            recorder,
            releases_holds,
            holds: Holds::default(),
        };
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

    pub fn is_at_rest(&self) -> bool {
        let is_waiting = |director| self.holds.will_release(director);
        self.trace.is_done() && self.rest.is_reached_given(self.app.world(), is_waiting)
    }

    /// Takes one step to `instant`, split where a hold is due to be released.
    pub fn advance_to(&mut self, instant: Time, show: &mut dyn FnMut(Output)) {
        while let Some(now) = Some(self.app.world().clock().now()).filter(|&now| now < instant) {
            // No longer than a hold, so that one that begins inside the step cannot be overrun.
            let due = self.holds.next_due().unwrap_or(now + HOLD);
            let end = instant.min(due);
            let has_command = self.trace.next_instant().is_some_and(|next| next <= end);
            self.step(end - now, show);
            let due = self.holds.take_due(end);
            due.iter().for_each(|release| release.give(self.app.world_mut()));
            if has_command || !due.is_empty() {
                self.refresh(show);
            }
        }
    }

    /// A command moves playheads at once, but what they drive follows only in a step.
    fn refresh(&mut self, show: &mut dyn FnMut(Output)) {
        self.app.continue_step(Time::ZERO);
        self.step(Time::ZERO, show);
    }

    fn step(&mut self, dt: Time, show: &mut dyn FnMut(Output)) {
        self.trace.step(self.app, dt, |output| {
            if let Output::Entry(entry) = &output {
                self.rest.note(entry);
                if self.releases_holds {
                    self.holds.note(entry);
                }
            }
            show(output);
        });
        if let Some(recorder) = &mut self.recorder {
            recorder.update(self.app.world());
            recorder.take_diagnostics().into_iter().map(Output::Diagnostic).for_each(show);
        }
        self.holds.take_up(self.app.world(), Time::ZERO);
    }
}
