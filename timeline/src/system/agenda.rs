use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cueline_engine::Time;

use crate::playback::{Id, Players};

/// An instant, doubled, plus one for events that wait until all else at that instant is done.
type Moment = i64;
const NEVER: Moment = Moment::MAX;

/// When each director next has something to do.
///
/// A step scans one flat array for those that are due in it and sorts only them, which costs far
/// less than keeping every director in a heap.
#[derive(Default)]
pub(super) struct Agenda {
    /// By id.
    due: Vec<Moment>,
    /// The last moment of the step under way.
    step_end: Option<Moment>,
    /// Those that were due when the step began, latest first, each with its order of creation.
    sorted: Vec<(Moment, u64, Id)>,
    /// Those that became due since.
    added: BinaryHeap<Reverse<(Moment, u64, Id)>>,
}

impl Agenda {
    /// `arrival` is an instant, and whether the event waits.
    #[inline]
    pub fn set(&mut self, root: Id, order: u64, arrival: Option<(Time, bool)>) {
        let moment = arrival.map_or(NEVER, |(instant, waits)| {
            instant.min(Time::FOREVER).flicks() * 2 + i64::from(waits)
        });
        let index = root.0 as usize;
        if index >= self.due.len() {
            self.due.resize(index + 1, NEVER);
        }
        self.due[index] = moment;
        if self.step_end.is_some_and(|end| moment <= end) {
            self.added.push(Reverse((moment, order, root)));
        }
    }

    pub fn has_due(&self, root: Id) -> bool {
        self.due.get(root.0 as usize).is_some_and(|&moment| moment != NEVER)
    }

    pub fn begin_step(&mut self, end: Time, players: &Players) {
        let end = end.min(Time::FOREVER - Time::FLICK).flicks() * 2;
        self.step_end = Some(end);
        // A chunk is tested without branches, since few hold a director that is due.
        for (first, chunk) in (0..).step_by(32).zip(self.due.chunks(32)) {
            let mut hits =
                chunk.iter().rev().fold(0u32, |hits, &moment| hits << 1 | u32::from(moment <= end));
            while hits != 0 {
                let offset = hits.trailing_zeros();
                self.sorted.push((chunk[offset as usize], 0, Id(first + offset)));
                hits &= hits - 1;
            }
        }
        self.sorted
            .iter_mut()
            .for_each(|(_, order, root)| *order = players.transports[*root].order);
        self.sorted.sort_unstable_by_key(|&(moment, order, _)| Reverse((moment, order)));
    }

    /// The next director that is due within the step, and its instant. `None` ends the step.
    #[inline]
    pub fn pop(&mut self, players: &Players) -> Option<(Id, Time)> {
        loop {
            let next = match (self.sorted.last(), self.added.peek()) {
                (Some(sorted), Some(Reverse(added))) if sorted <= added => self.sorted.pop(),
                (_, Some(_)) => self.added.pop().map(|added| added.0),
                (_, None) => self.sorted.pop(),
            };
            let Some((moment, order, root)) = next else {
                self.step_end = None;
                return None;
            };
            if self.due[root.0 as usize] == moment && players.transports[root].order == order {
                self.due[root.0 as usize] = NEVER;
                return Some((root, Time::from_flicks(moment >> 1)));
            }
        }
    }
}
