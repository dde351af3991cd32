//! Waiting for a director from code.

use std::collections::BTreeMap;
use std::sync::Arc;

use cueline_engine::World;
use cueline_engine::journal::Details;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::playback::Id;

/// A wait for a marker or for an end: a plain number, to copy, store and [`poll`](Self::poll).
///
/// Its outcome is kept for good, so it does not matter how late or how often it is polled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[must_use = "a wait does nothing unless it is polled"]
pub struct Wait(u64);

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

/// Set in the number of a wait for a marker.
const FOR_MARKER: u64 = 1 << 52;

/// A letter for each wait there has been, kept as runs of one letter. Since all that end as they
/// were meant to have the same, they take no room.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub(crate) struct Outcomes {
    count: u64,
    /// By the first wait of each run.
    runs: BTreeMap<u64, char>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    Runs(u64, Vec<(u64, char)>),
    /// In version 1 of snapshots.
    Letters(String),
}

impl From<Outcomes> for Stored {
    fn from(Outcomes { count, runs }: Outcomes) -> Self {
        Self::Runs(count, runs.into_iter().collect())
    }
}

impl From<Stored> for Outcomes {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::Runs(count, runs) => {
                Self { count: count.min(FOR_MARKER / 2), runs: runs.into_iter().collect() }
            }
            Stored::Letters(letters) => {
                let mut outcomes = Self::default();
                letters.chars().for_each(|letter| _ = outcomes.push(letter));
                outcomes
            }
        }
    }
}

impl Outcomes {
    fn get(&self, index: u64) -> Option<char> {
        self.runs.range(..=index).next_back().filter(|_| index < self.count).map(|it| *it.1)
    }

    fn push(&mut self, letter: char) -> u64 {
        self.count += 1;
        self.set(self.count - 1, letter);
        self.count - 1
    }

    fn set(&mut self, index: u64, letter: char) {
        let before = index.checked_sub(1).and_then(|it| self.get(it));
        for (index, before, own) in
            [(index + 1, Some(letter), self.get(index + 1)), (index, before, Some(letter))]
        {
            match own.filter(|_| own != before) {
                Some(own) => self.runs.insert(index, own),
                None => self.runs.remove(&index),
            };
        }
    }
}

const OPEN: char = '.';

impl Wait {
    /// Its outcome; `None` while it has none yet. One from after a restored snapshot is cancelled.
    pub fn poll(self, world: &World) -> Option<WaitOutcome> {
        match world.resource::<Outcomes>().and_then(|outcomes| outcomes.get(self.index())) {
            Some(written) => self.letters().into_iter().find(|it| it.0 == written).map(|it| it.1),
            None => Some(WaitOutcome::Cancelled),
        }
    }

    pub(crate) fn new(world: &mut World, is_for_marker: bool) -> Self {
        let index = world.resource_or_default::<Outcomes>().push(OPEN);
        Self(if is_for_marker { index | FOR_MARKER } else { index })
    }

    pub(crate) fn settle(self, world: &mut World, outcome: WaitOutcome) {
        let outcomes = world.resource_or_default::<Outcomes>();
        let letter = self.letters().into_iter().find(|it| it.1 == outcome);
        if let Some((letter, _)) = letter.filter(|_| outcomes.get(self.index()) == Some(OPEN)) {
            outcomes.set(self.index(), letter);
        }
    }

    fn index(self) -> u64 {
        self.0 & !FOR_MARKER
    }

    fn letters(self) -> [(char, WaitOutcome); 3] {
        let [reached, completed] = if self.0 & FOR_MARKER == 0 { ['r', 'e'] } else { ['e', 'r'] };
        [
            (reached, WaitOutcome::Reached),
            (completed, WaitOutcome::Completed),
            ('x', WaitOutcome::Cancelled),
        ]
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_say_what_a_letter_for_each_wait_would() {
        let (mut outcomes, mut letters) = (Outcomes::default(), Vec::new());
        for turn in 0..600_usize {
            let (at, letter) =
                (turn * 7919 % (letters.len() + 1), ['.', 'e', 'r', 'x'][turn * turn / 5 % 4]);
            match letters.get_mut(at).filter(|_| turn % 3 > 0) {
                Some(own) => {
                    *own = letter;
                    outcomes.set(at as u64, letter);
                }
                None => {
                    letters.push(letter);
                    outcomes.push(letter);
                }
            }
            assert_eq!(Vec::from_iter((0..).map_while(|it| outcomes.get(it))), letters);
            assert_eq!(outcomes.runs.len(), letters.chunk_by(char::eq).count());
        }
        let old: Outcomes = serde_json::from_value(String::from_iter(letters).into()).unwrap();
        assert_eq!(old.runs, outcomes.runs);
    }
}
