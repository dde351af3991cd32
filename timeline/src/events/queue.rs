//! The queue of directors that have something due.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cueline_engine::Time;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i32x16};

use crate::playback::Id;

/// An instant, doubled, plus one for events that wait until all else at that instant is done.
type Moment = i64;

/// A director's moment, its order of creation and its id.
type Entry = (Moment, u64, Id);

const NEVER: Moment = Moment::MAX;
/// How many directors are tested at once, and how many are brought into the cache at once.
const CHUNK: usize = 64;
const RUN: usize = 32;
/// So many of a chunk are listed whether or not they are due, since a branch would be guessed wrong.
const USUAL_HITS: usize = 4;

/// A moment to the nearest few milliseconds below, in a type that any processor compares in bulk.
fn rough(moment: Moment) -> i32 {
    (moment >> 21).min(i32::MAX.into()) as i32
}

/// When each director next has something to do.
///
/// A step scans one flat array for those that are due in it and sorts only them, which costs far
/// less than keeping every director in a heap.
#[derive(Default)]
pub(crate) struct EventQueue {
    /// By id, each with its order of creation.
    due: Vec<(Moment, u64)>,
    roughly_due: Vec<[i32; CHUNK]>,
    /// Room for a scan to list every id, and a few more.
    found: Vec<u32>,
    /// The last moment of the step under way.
    step_end: Option<Moment>,
    /// Those that were due when the step began, latest first.
    sorted: Vec<Entry>,
    /// Room to sort in.
    keys: Vec<u64>,
    /// Where in `sorted` the last run of [`upcoming`](Self::upcoming) begins.
    warm_from: usize,
    /// Those that became due since.
    added: BinaryHeap<Reverse<Entry>>,
}

impl EventQueue {
    /// `arrival` is an instant, and whether the event waits.
    #[inline(always)]
    pub fn set(&mut self, root: Id, order: u64, arrival: Option<(Time, bool)>) {
        let moment = arrival.map_or(NEVER, |(instant, waits)| {
            instant.min(Time::FOREVER).flicks() * 2 + i64::from(waits)
        });
        let index = root.0 as usize;
        if index >= self.due.len() {
            self.grow(index);
        }
        self.due[index] = (moment, order);
        self.roughly_due[index / CHUNK][index % CHUNK] = rough(moment);
        if self.step_end.is_some_and(|end| moment <= end) {
            self.added.push(Reverse((moment, order, root)));
        }
    }

    #[cold]
    fn grow(&mut self, index: usize) {
        self.roughly_due.resize(index / CHUNK + 1, [rough(NEVER); CHUNK]);
        self.due.resize(self.roughly_due.len() * CHUNK, (NEVER, 0));
        self.found.resize(self.due.len() + USUAL_HITS, 0);
    }

    pub fn is_in_step(&self) -> bool {
        self.step_end.is_some()
    }

    pub fn has_due(&self, root: Id) -> bool {
        self.due.get(root.0 as usize).is_some_and(|&(moment, _)| moment != NEVER)
    }

    pub fn begin_step(&mut self, end: Time) {
        let end = end.min(Time::FOREVER - Time::FLICK).flicks() * 2;
        (self.step_end, self.warm_from) = (Some(end), usize::MAX);
        let count = dispatch!(Level::new(), simd => self.scan(simd, rough(end)));
        // Plain numbers sort much faster: how long before the end each is due, and then its id.
        self.keys.clear();
        self.keys.extend(self.found[..count].iter().filter_map(|&root| {
            let lead = u64::try_from(end - self.due[root as usize].0).ok()?;
            Some(lead.min(u32::MAX.into()) << 32 | u64::from(root))
        }));
        self.keys.sort_unstable();
        self.sorted.extend(self.keys.iter().map(|&key| {
            let (moment, order) = self.due[key as u32 as usize];
            (moment, order, Id(key as u32))
        }));
        // That leaves ties to settle, among which is all that is over three seconds before the end.
        let lead = |entry: &Entry| (end - entry.0).min(u32::MAX.into());
        let ties = self.sorted.chunk_by_mut(|one, other| lead(one) == lead(other));
        ties.filter(|it| it.len() > 1).for_each(|it| it.sort_unstable_by_key(|&it| Reverse(it)));
    }

    /// Lists in `found` those that are roughly due by `end`, and counts them.
    #[inline(always)]
    fn scan<S: Simd>(&mut self, simd: S, end: i32) -> usize {
        let mut count = 0;
        for (first, chunk) in (0..).step_by(CHUNK).zip(&self.roughly_due) {
            let mut hits = 0;
            for (part, due) in chunk.as_chunks().0.iter().enumerate() {
                hits |= i32x16::load_array_ref(simd, due).simd_le(end).to_bitmask() << (16 * part);
            }
            let mut listed = count;
            count += hits.count_ones() as usize;
            loop {
                for id in &mut self.found[listed..][..USUAL_HITS] {
                    *id = first + hits.trailing_zeros();
                    hits &= hits.wrapping_sub(1);
                }
                listed += USUAL_HITS;
                if hits == 0 {
                    break;
                }
            }
        }
        count
    }

    /// Whether the last run of [`upcoming`](Self::upcoming) is used up, with more to come.
    #[inline]
    pub fn needs_warming(&self) -> bool {
        (1..=self.warm_from).contains(&self.sorted.len())
    }

    /// The next run of directors that are about to be due.
    pub fn upcoming(&mut self) -> impl Iterator<Item = Id> + Clone {
        self.warm_from = self.sorted.len().saturating_sub(RUN);
        self.sorted[self.warm_from..].iter().map(|entry| entry.2)
    }

    /// The next director that is due within the step, and its instant. `None` ends the step.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(Id, Time)> {
        loop {
            let sorted = self.sorted.last().copied();
            let next = match self.added.peek() {
                Some(&Reverse(added)) if sorted.is_none_or(|sorted| added < sorted) => {
                    self.added.pop().map(|_| added)
                }
                _ => self.sorted.pop().and(sorted),
            };
            let Some((moment, order, root)) = next else {
                self.step_end = None;
                return None;
            };
            let index = root.0 as usize;
            if self.due[index] == (moment, order) {
                self.due[index].0 = NEVER;
                self.roughly_due[index / CHUNK][index % CHUNK] = rough(NEVER);
                return Some((root, Time::from_flicks(moment >> 1)));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seconds;

    #[test]
    fn directors_come_by_instant_and_then_by_age_in_a_step_of_any_length() {
        for length in [0.01, 2.9, 3.1, 3600.0] {
            let mut queue = EventQueue::default();
            let instant = |id: u32| seconds(length * f64::from(id * 7 % 23) / 20.0);
            let order = |id: u32| u64::from(id * 37 % 200);
            (0..200).for_each(|id| queue.set(Id(id), order(id), Some((instant(id), false))));
            queue.begin_step(seconds(length));
            let mut due = Vec::from_iter((0..200).filter(|&id| instant(id) <= seconds(length)));
            due.sort_by_key(|&id| (instant(id), order(id)));
            let popped = std::iter::from_fn(|| queue.pop()).map(|(root, _)| root.0);
            assert_eq!(Vec::from_iter(popped), due, "in a step of {length} s");
        }
    }
}
