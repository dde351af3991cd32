//! Running until something happens, and stopping on its instant.

use cueline_engine::journal::Entry;
use cueline_engine::{Diagnostic, Time};

use super::Headless;
use crate::DirectorState::{Finished, Held};
use crate::sequencer::until_next_event;
use crate::{DirectorState, Status};

/// How often one step is cut at an event. Directors that restart each other at one instant would
/// otherwise have it cut at every flick.
const MAX_CUTS: usize = 1024;

impl Headless {
    /// Runs until a marker with this `action` next fires, in any timeline, and stops on its
    /// instant. It fails if `limit` passes first.
    pub fn run_until_marker(&mut self, action: &str, limit: Time) -> Result<(), Diagnostic> {
        let is_it =
            |entry: &Entry| entry.kind() == "@marker" && entry.text("action") == Some(action);
        let before = self.journal().markers().len();
        if self.run_watching(limit, |game, from| game.entries_from(from).any(is_it)) {
            return Ok(());
        }
        let fired = self.journal().markers().split_off(before);
        let help = match fired.last_chunk::<8>().map_or(&fired[..], |last| last) {
            [] => "no marker fired meanwhile".to_owned(),
            last => format!("the last to fire were `{}`", last.join("`, `")),
        };
        let message = format!("no marker `{action}` fired within {} s", limit.as_seconds());
        Err(Diagnostic::error(message).with_help(help).with_suggestion(action, fired))
    }

    /// Runs until the director at `path` is on a label of its present timeline, whether it plays
    /// or jumps there. It fails if there is no such label, or if `limit` passes first.
    pub fn run_until_label(
        &mut self,
        path: &str,
        label: &str,
        limit: Time,
    ) -> Result<(), Diagnostic> {
        let timeline = self.status(path)?.timeline;
        let time = timeline.label(label)?;
        // A jump, a wrap or an end may take the playhead off the label within the same instant.
        let was_there = |entry: &Entry| {
            let is_jump = entry.text("phase") == Some("jump") && entry.text("name") == Some(label);
            (entry.text("director"), entry.text("timeline")) == (Some(path), Some(timeline.name()))
                && (is_jump || entry.playhead() == Some(time))
        };
        let is_there = |status: &Status| {
            status.time == time && std::sync::Arc::ptr_eq(&status.timeline, &timeline)
        };
        self.run_until_goal(path, &format!("reach the label `{label}`"), limit, |game, from| {
            game.status(path).is_ok_and(|status| is_there(&status))
                || game.entries_from(from).any(was_there)
        })
    }

    /// Runs until the director at `path` waits at a hold, and gives its status, which has the
    /// hold's name and options. It fails if `limit` passes first.
    pub fn run_until_held(&mut self, path: &str, limit: Time) -> Result<Status, Diagnostic> {
        self.run_until_goal(path, "come to a hold", limit, |game, _| game.is_in(path, Held))?;
        self.status(path)
    }

    /// Runs until the director at `path` has finished, with any `next` timelines, and stops on
    /// that instant. It fails if `limit` passes first.
    pub fn run_to_end(&mut self, path: &str, limit: Time) -> Result<(), Diagnostic> {
        self.run_until_goal(path, "finish", limit, |game, _| game.is_in(path, Finished))
    }

    fn is_in(&self, path: &str, state: DirectorState) -> bool {
        self.status(path).is_ok_and(|status| status.state == state)
    }

    /// Runs for up to `limit`, asking `is_reached` at each event. That is given the index of the
    /// first entry of the journal that it has not yet been asked about.
    fn run_watching(&mut self, limit: Time, is_reached: impl Fn(&Self, usize) -> bool) -> bool {
        let (deadline, mut seen) = (self.now() + limit, self.world().journal().iter().len());
        let (mut step_end, mut cuts) = (self.now(), 0);
        self.give_commands();
        while !is_reached(self, seen) {
            let now = self.now();
            if now >= deadline {
                return false;
            }
            seen = self.world().journal().iter().len();
            let is_first_part = now == step_end;
            if is_first_part {
                (step_end, cuts) = (deadline.min(now + self.step), 0);
            }
            cuts += 1;
            crate::Sequencing::settle_directors(self.world_mut());
            let wait = until_next_event(self.world()).filter(|_| cuts <= MAX_CUTS);
            let end = wait.map_or(step_end, |wait| (now + wait).clamp(now + Time::FLICK, step_end));
            self.take_part_of_step(end, is_first_part);
        }
        true
    }

    fn entries_from(&self, index: usize) -> impl Iterator<Item = &Entry> {
        self.world().journal().iter().skip(index)
    }

    /// As `run_watching`, with an error that says what the director at `path` did instead.
    fn run_until_goal(
        &mut self,
        path: &str,
        goal: &str,
        limit: Time,
        is_reached: impl Fn(&Self, usize) -> bool,
    ) -> Result<(), Diagnostic> {
        self.status(path)?;
        if self.run_watching(limit, is_reached) {
            return Ok(());
        }
        let instead = self.status(path).map_or("it is gone".to_owned(), |status| {
            let hold = status.hold.map(|name| format!(" by `{name}`")).unwrap_or_default();
            format!("it is {}{hold} at {} s", status.state.name(), status.time.as_seconds())
        });
        let limit = limit.as_seconds();
        Err(Diagnostic::error(format!("`{path}` did not {goal} within {limit} s: {instead}")))
    }
}
