use std::sync::Arc;

use cueline_engine::audio::Recorder;
use cueline_engine::journal::Entry;
use cueline_engine::{App, Entity, Time, World};

use crate::Sequencing;
use crate::testing::{Output, Rest, Script, Trace};

/// How long a hold lasts when there is no script to release it.
const HOLD: Time = Time::SECOND;

/// One run of a scene with nobody at the controls, which every kind of export steps alike.
pub(super) struct Take<'a> {
    app: &'a mut App,
    trace: Trace,
    rest: Rest,
    recorder: Option<Recorder>,
    releases_holds: bool,
    /// In the order they were reached, which is the order they are due.
    waits: Vec<Wait>,
}

struct Wait {
    director: Entity,
    hold: Arc<str>,
    due: Time,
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
        let mut take =
            Self { app, trace, rest: Rest::default(), recorder, releases_holds, waits: Vec::new() };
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
        let is_waiting = |director| self.waits.iter().any(|wait| wait.director == director);
        self.trace.is_done() && self.rest.is_reached_given(self.app.world(), is_waiting)
    }

    /// Takes one step to `instant`, split where a hold is due to be released.
    pub fn advance_to(&mut self, instant: Time, show: &mut dyn FnMut(Output)) {
        while let Some(now) = Some(self.app.world().clock().now()).filter(|&now| now < instant) {
            // No longer than a hold, so that one that begins inside the step cannot be overrun.
            let due = self.waits.first().map_or(now + HOLD, |wait| wait.due);
            let end = instant.min(due);
            let has_command = self.trace.next_instant().is_some_and(|next| next <= end);
            self.step(end - now, show);
            let due: Vec<_> = self.waits.extract_if(.., |wait| wait.due <= end).collect();
            due.iter().for_each(|wait| wait.release(self.app.world_mut()));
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
        let mut holds = Vec::new();
        self.trace.step(self.app, dt, |output| {
            if let Output::Entry(entry) = &output {
                self.rest.note(entry);
                if self.releases_holds && entry.text("phase") == Some("hold") {
                    holds.push(entry.clone());
                }
            }
            show(output);
        });
        if let Some(recorder) = &mut self.recorder {
            recorder.update(self.app.world());
            recorder.take_diagnostics().into_iter().map(Output::Diagnostic).for_each(show);
        }
        for entry in holds {
            if let Some(wait) = self.wait_for(&entry) {
                self.waits.retain(|earlier| earlier.director != wait.director);
                self.waits.push(wait);
            }
        }
    }

    /// The entry names the timeline that has the hold, but it is the outermost director that waits.
    fn wait_for(&self, entry: &Entry) -> Option<Wait> {
        let (world, due) = (self.app.world(), entry.at() + HOLD);
        let author = entry.text("director").and_then(|path| world.find(path).ok());
        let above = author.into_iter().flat_map(|author| world.lineage(author));
        let is_taken = |entity| self.waits.iter().any(|it| (it.director, it.due) == (entity, due));
        above.chain(world.entities()).find_map(|director| {
            let status = world
                .director_status(director)
                .filter(|status| !status.is_driven && !status.is_waiting_for_voice)?;
            let hold = status.hold.filter(|hold| Some(&**hold) == entry.text("name"))?;
            (!is_taken(director)).then_some(Wait { director, hold, due })
        })
    }
}

impl Wait {
    fn release(&self, world: &mut World) {
        let Some(mut director) = world.director(self.director) else { return };
        if let Some(status) = director.status().filter(|it| it.hold.as_ref() == Some(&self.hold)) {
            director.release(None, status.options.first().map(|option| option.value.clone()));
        }
    }
}
