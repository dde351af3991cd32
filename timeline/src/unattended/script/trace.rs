//! Stepping an app under a script.

use std::path::PathBuf;

use cueline_engine::assets::Severity;
use cueline_engine::journal::Entry;
use cueline_engine::{App, Diagnostic, Time, World};

use super::{Script, Scripted};
use crate::unattended::chooser::Chooser;
use crate::unattended::{Rest, state, state_with_particles};

/// Something that a scripted run has to show.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Output {
    /// An entry of the journal.
    Entry(Entry),
    /// What a `dump` found: see [`state`].
    State(serde_json::Value),
    /// A fault in a file or in the script.
    Diagnostic(Diagnostic),
}

/// Steps an app under a [`Script`], handing over all that happens in order.
///
/// It drains the app's journal and diagnostics as it goes.
#[doc(hidden)]
pub struct Trace {
    /// The next one last.
    commands: Vec<Scripted>,
    dump: fn(&World) -> serde_json::Value,
    chooser: Chooser,
    /// The script's file, until the world has been told not to replace it.
    path: Option<PathBuf>,
}

impl Trace {
    /// A run of `script`. Commands whose instant has passed are given at once.
    pub fn new(script: Script) -> Self {
        let commands = script.commands.into_iter().rev().collect();
        Self { commands, dump: state, chooser: Chooser::new(script.answers), path: script.path }
    }

    /// Has each `dump` list the live particles too.
    #[must_use]
    pub fn with_particles(self) -> Self {
        Self { dump: state_with_particles, ..self }
    }

    /// Whether every command has been given.
    pub fn is_done(&self) -> bool {
        self.commands.is_empty()
    }

    /// Whether the script is done and `world` has nothing new to show. Ask after every step.
    pub fn is_at_rest(&self, world: &World, rest: &mut Rest) -> bool {
        if self.chooser.has_new_answer(world) {
            rest.forget_turns();
        }
        self.is_done() && rest.is_reached(world, |it| self.chooser.holds.will_release(it))
    }

    /// Warnings for the end of a run: the holds that got no answer, and the answers left over.
    pub fn loose_ends(&self, world: &World) -> Vec<Diagnostic> {
        let is_cut_short = self.commands.iter().any(|command| command.op.is_release());
        let unanswered = if is_cut_short { Vec::new() } else { self.chooser.unanswered(world) };
        unanswered.into_iter().chain(self.chooser.answers.unused()).collect()
    }

    /// The instant of the next command.
    pub(crate) fn next_instant(&self) -> Option<Time> {
        self.commands.last().map(|command| command.at)
    }

    /// The instant of the last command.
    pub(crate) fn last_instant(&self) -> Option<Time> {
        self.commands.first().map(|command| command.at)
    }

    /// Takes one step of length `dt`, split at each command and answer that falls inside it. A command
    /// is given after the events of its instant. With a `dt` of zero it only gives those that are due.
    /// Returns whether a command or an answer was given.
    pub fn step(&mut self, app: &mut App, dt: Time, mut show: impl FnMut(Output)) -> bool {
        let end = app.world().clock().now() + dt;
        let mut has_given = self.give_commands(app, &mut show);
        let mut is_first_part = true;
        while let Some(now) = Some(app.world().clock().now()).filter(|&now| now < end) {
            let stops = self.next_instant().into_iter().chain(self.chooser.next_stop(now));
            let part = stops.fold(end, Time::min) - now;
            if std::mem::take(&mut is_first_part) {
                app.step_simulation(part)
            } else {
                app.continue_step(part)
            }
            has_given |= self.give_commands(app, &mut show);
        }
        has_given
    }

    fn give_commands(&mut self, app: &mut App, show: &mut impl FnMut(Output)) -> bool {
        let (world, mut has_given) = (app.world_mut(), false);
        loop {
            world.diagnostics_mut().take().into_iter().map(Output::Diagnostic).for_each(&mut *show);
            let entries = world.journal_mut().drain().inspect(|entry| self.chooser.note(entry));
            entries.map(Output::Entry).for_each(&mut *show);
            if !self.give_next(world, show) && !self.chooser.give_due(world) {
                return has_given;
            }
            has_given = true;
        }
    }

    /// Gives the next command, if its instant has come. It shows only what a `dump` found, or why
    /// the command failed.
    pub(crate) fn give_next(&mut self, world: &mut World, show: &mut impl FnMut(Output)) -> bool {
        let Some(command) = self.commands.pop_if(|command| command.at <= world.clock().now())
        else {
            return false;
        };
        self.path.take().inspect(|path| world.assets().note_input(path));
        match command.op.run(world) {
            Ok(()) if command.op.is_dump() => show(Output::State((self.dump)(world))),
            Ok(()) => {}
            Err(fault) => {
                let fault = fault.with_severity(Severity::Warning).at(command.place);
                show(Output::Diagnostic(fault.with_outcome("the command does nothing")));
            }
        }
        true
    }
}
