//! Waiting for a director from code.

use std::sync::Arc;

use cueline_engine::World;
use cueline_engine::journal::Details;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::playback::Id;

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

/// The waits that have no outcome yet, by director. Each has the marker that it waits for, unless
/// that is the end.
#[derive(Default)]
pub(crate) struct Waits(FxHashMap<Id, Vec<OpenWait>>);

type OpenWait = (Wait, Option<Arc<str>>);

impl Waits {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn on(&self, director: Id) -> &[OpenWait] {
        self.0.get(&director).map_or(&[], Vec::as_slice)
    }

    pub fn add(&mut self, director: Id, wait: Wait, marker: Option<Arc<str>>) {
        self.0.entry(director).or_default().push((wait, marker));
    }

    /// Settles a director's waits for a marker that has fired.
    pub fn reach(&mut self, world: &mut World, director: Id, marker: &Details) {
        let Some(waits) = self.0.get_mut(&director) else { return };
        let is_called = |name: &str| {
            ["action", "item"].iter().any(|key| marker.get(key).is_some_and(|it| it == name))
        };
        let reached = waits.extract_if(.., |(_, name)| name.as_deref().is_some_and(is_called));
        reached.for_each(|(wait, _)| wait.settle(world, WaitOutcome::Reached));
        if waits.is_empty() {
            self.0.remove(&director);
        }
    }

    /// Settles all of a director's waits.
    pub fn end(&mut self, world: &mut World, director: Id, outcome: WaitOutcome) {
        self.0.remove(&director).into_iter().flatten().for_each(|it| it.0.settle(world, outcome));
    }
}
