//! Gives a run's answers as its holds come due, and reports the holds that got none.

use std::collections::BTreeSet;

use cueline_engine::journal::Entry;
use cueline_engine::{Diagnostic, Time, World};

use super::choices::{Answers, listed, spelled};
use super::holds::{HOLD, Holds, Release, waiting};
use crate::Sequencing;

pub(super) struct Chooser {
    pub answers: Answers,
    pub holds: Holds,
    has_begun: bool,
    /// The choices that have taken their first option, each of which is reported once.
    defaulted: BTreeSet<String>,
}

impl Chooser {
    pub fn new(answers: Answers) -> Self {
        Self { answers, holds: Holds::default(), has_begun: false, defaulted: BTreeSet::new() }
    }

    /// Call this with every journal entry, in order.
    pub fn note(&mut self, entry: &Entry) {
        if entry.text("name").is_some_and(|name| self.answers.covers(name)) {
            self.holds.note(entry);
        }
    }

    /// The instant that a step from `now` may not pass. It is no further than a hold lasts, so that
    /// one which begins inside the step cannot be overrun.
    pub fn next_stop(&self, now: Time) -> Option<Time> {
        let next_due = self.holds.releases.first().map_or(now + HOLD, |release| release.due);
        (!self.answers.is_empty()).then_some(next_due)
    }

    /// Whether a director waits at a hold for an answer that has not been given before.
    pub fn has_new_answer(&self, world: &World) -> bool {
        let mut due = self.holds.releases.iter().filter(|release| release.status(world).is_some());
        due.any(|release| self.answers.has_unused(&release.hold))
    }

    /// Releases the holds that are due, and says whether there were any.
    pub fn give_due(&mut self, world: &mut World) -> bool {
        if self.answers.is_empty() {
            return false;
        }
        // A restored world may be at a hold, of which the journal says nothing.
        if !std::mem::replace(&mut self.has_begun, true) {
            self.holds.schedule_waiting(world, |hold| self.answers.covers(hold));
        }
        self.holds.schedule(world, Time::ZERO);
        let due = self.holds.take_due(world.clock().now());
        due.iter().for_each(|release| self.give(world, release));
        !due.is_empty()
    }

    fn give(&mut self, world: &mut World, release: &Release) {
        let Some(status) = release.status(world) else { return };
        let value = match self.answers.take(&release.hold).map(|answer| answer.value(&status)) {
            Some(Ok(value)) => value,
            Some(Err(fault)) => return world.diagnostics_mut().report(fault),
            None => {
                if let [first, _, ..] = &status.options[..]
                    && self.defaulted.insert(release.hold.to_string())
                {
                    let (name, first) = (&release.hold, spelled(first));
                    let fault = Diagnostic::warning(format!("the choice `{name}` has no answer"))
                        .with_outcome(&format!("its first option, `{first}`, is taken"));
                    world.diagnostics_mut().report(fault.with_code(UNANSWERED));
                }
                status.options.first().map(|option| option.value.clone())
            }
        };
        if let Some(mut director) = world.director(release.director) {
            director.release(None, value);
        }
        world.settle_directors();
    }

    /// A warning for each director that waits at a hold with no answer to come.
    pub fn unanswered(&self, world: &World) -> Vec<Diagnostic> {
        let stuck = waiting(world).filter(|(director, ..)| !self.holds.will_release(*director));
        let describe = |(director, hold, status): (_, _, crate::Status)| {
            let what = match &status.options[..] {
                [] => format!("the hold `{hold}`"),
                options => format!("the choice `{hold}` ({})", listed(options.iter().map(spelled))),
            };
            let (path, time) = (world.path(director), status.time.as_seconds());
            let message = format!("`{path}` stopped at {what}, {time:.3} s into its timeline");
            Diagnostic::warning(message).with_outcome("it got no answer").with_code(UNANSWERED)
        };
        stuck.map(describe).collect()
    }
}

/// The code of a warning about a hold that got no answer.
const UNANSWERED: &str = "unanswered-hold";
