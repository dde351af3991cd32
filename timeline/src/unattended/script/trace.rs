//! Stepping an app under a script.

use cueline_engine::assets::Severity;
use cueline_engine::journal::Entry;
use cueline_engine::{App, Diagnostic, Time, World};

use super::op::Op;
use super::{Script, Scripted};
use crate::unattended::{state, state_with_particles};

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
///
/// Not part of the stable API.
#[doc(hidden)]
pub struct Trace {
    /// The next one last.
    commands: Vec<Scripted>,
    dump: fn(&World) -> serde_json::Value,
}

impl Trace {
    /// A run of `script`. Commands whose instant has passed are given at once.
    pub fn new(script: Script) -> Self {
        Self { commands: script.commands.into_iter().rev().collect(), dump: state }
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

    /// The instant of the next command.
    pub(crate) fn next_instant(&self) -> Option<Time> {
        self.commands.last().map(|command| command.at)
    }

    /// The instant of the last command.
    pub(crate) fn last_instant(&self) -> Option<Time> {
        self.commands.first().map(|command| command.at)
    }

    /// Takes one step of length `dt`, split at each command that falls inside it. A command is
    /// given after the events of its instant. With a `dt` of zero it only gives those that are due.
    pub fn step(&mut self, app: &mut App, dt: Time, mut show: impl FnMut(Output)) {
        let end = app.world().clock().now() + dt;
        self.give_commands(app, &mut show);
        let mut is_first_part = true;
        while let Some(now) = Some(app.world().clock().now()).filter(|&now| now < end) {
            let part = self.commands.last().map_or(end, |command| command.at.min(end)) - now;
            if std::mem::take(&mut is_first_part) {
                app.step_simulation(part)
            } else {
                app.continue_step(part)
            }
            self.give_commands(app, &mut show);
        }
    }

    fn give_commands(&mut self, app: &mut App, show: &mut impl FnMut(Output)) {
        let world = app.world_mut();
        loop {
            world.diagnostics_mut().take().into_iter().map(Output::Diagnostic).for_each(&mut *show);
            world.journal_mut().drain().map(Output::Entry).for_each(&mut *show);
            if !self.give_next(world, show) {
                return;
            }
        }
    }

    /// Gives the next command, if its instant has come. It shows only what a `dump` found, or why
    /// the command failed.
    pub(crate) fn give_next(&mut self, world: &mut World, show: &mut impl FnMut(Output)) -> bool {
        let Some(command) = self.commands.pop_if(|command| command.at <= world.clock().now())
        else {
            return false;
        };
        match command.op.run(world) {
            Ok(()) if matches!(command.op, Op::Dump) => show(Output::State((self.dump)(world))),
            Ok(()) => {}
            Err(fault) => show(Output::Diagnostic(
                fault
                    .with_severity(Severity::Warning)
                    .at(command.place)
                    .with_outcome("the command does nothing"),
            )),
        }
        true
    }
}
