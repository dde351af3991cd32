//! Waiting for a director from code, and letting go of one that code played.

use std::sync::Arc;

use cueline_engine::journal::Details;
use cueline_engine::{Entity, World};
use serde::{Deserialize, Serialize};

use super::instances::{Instance, hand_over};
use super::sequencer::Sequencer;
use crate::playback::{Id, Life};

/// A wait for a marker or for an end: a plain number, to copy, store and [`poll`](Self::poll).
///
/// Its outcome is kept for good, in one byte, so it does not matter how late or how often it is polled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[must_use = "a wait does nothing unless it is polled"]
pub struct Wait(usize);

/// How a [`Wait`] came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum WaitOutcome {
    /// The marker fired.
    Reached,
    /// The director finished, watched or skipped. If a marker was waited for, it never fired.
    Completed,
    /// The director was stopped, restarted, refused or despawned.
    Cancelled,
}

/// A letter for each wait there has been.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Outcomes(String);

const OPEN: &str = ".";
const LETTERS: [(&str, WaitOutcome); 3] =
    [("r", WaitOutcome::Reached), ("e", WaitOutcome::Completed), ("x", WaitOutcome::Cancelled)];

impl Wait {
    /// Its outcome; `None` while it has none yet. One from after a restored snapshot is cancelled.
    pub fn poll(self, world: &World) -> Option<WaitOutcome> {
        match world.resource::<Outcomes>().and_then(|outcomes| outcomes.0.get(self.0..=self.0)) {
            Some(written) => LETTERS.iter().find(|(letter, _)| *letter == written).map(|it| it.1),
            None => Some(WaitOutcome::Cancelled),
        }
    }

    pub(crate) fn new(world: &mut World) -> Self {
        let Outcomes(letters) = world.resource_or_default();
        letters.push_str(OPEN);
        Self(letters.len() - 1)
    }

    pub(crate) fn settle(self, world: &mut World, outcome: WaitOutcome) {
        let Outcomes(letters) = world.resource_or_default();
        let letter = LETTERS.iter().find(|(_, other)| *other == outcome);
        if let Some((letter, _)) = letter.filter(|_| letters.get(self.0..=self.0) == Some(OPEN)) {
            letters.replace_range(self.0..=self.0, letter);
        }
    }
}

impl Sequencer {
    pub(super) fn add_wait(
        &mut self,
        world: &mut World,
        root: Id,
        wait: Wait,
        marker: Option<Arc<str>>,
    ) {
        let has_ended = |child: Id| self.players[child].life == Life::Ended;
        if self.is_finished(root) || self.directors[root].driven_by.is_some_and(has_ended) {
            return wait.settle(world, WaitOutcome::Completed);
        }
        self.directors[root].waits.push((wait, marker));
        self.waits += 1;
    }

    /// Settles the waits for a marker that a player has fired, on it and on those that play it.
    pub(super) fn reach_waits(&mut self, world: &mut World, id: Id, marker: &Details) {
        let is_called = |name: &str| {
            ["action", "item"].iter().any(|key| marker.get(key).is_some_and(|it| it == name))
        };
        for director in self.players.lineage(id).filter_map(|id| self.runs[id].director) {
            let waits = &mut self.directors[director].waits;
            for (wait, _) in
                waits.extract_if(.., |(_, name)| name.as_deref().is_some_and(is_called))
            {
                wait.settle(world, WaitOutcome::Reached);
                self.waits -= 1;
            }
        }
    }

    /// Settles all the waits on a director whose play is over.
    pub(super) fn end_play(&mut self, world: &mut World, director: Id, outcome: WaitOutcome) {
        let record = &mut self.directors[director];
        self.waits -= record.waits.len();
        record.waits.drain(..).for_each(|(wait, _)| wait.settle(world, outcome));
        self.retiring.extend(record.is_passing.then_some(record.carrier));
    }

    /// Despawns a director that code played, unless its last actions have set it going again.
    pub(super) fn retire(&mut self, world: &mut World, carrier: Entity) {
        let Some(&root) = self.by_entity.get(&carrier) else { return };
        if !self.is_finished(root)
            && (self.players[root].life != Life::Idle || self.players.transports[root].playing)
        {
            return;
        }
        let mut left = world.children(Some(carrier)).to_vec();
        left.retain(|&child| world.ecs().satisfies::<&Instance>(child));
        left.into_iter().for_each(|instance| hand_over(world, instance));
        world.despawn(carrier);
    }
}
