//! The queue of directors that have something due.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cueline_engine::Time;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i32x16};

use crate::playback::Id;

/// An instant, doubled, plus one for events that wait until all else at that instant is done.
type Moment = i64;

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
    sorted: Vec<Place>,
    /// Where in `sorted` the last run of [`upcoming`](Self::upcoming) begins.
    warm_from: usize,
    /// Those that became due since.
    added: BinaryHeap<Reverse<(Moment, u64, Id)>>,
}

/// Room for more players than fit in memory, and for 68,000 million directors made in turn.
const ID_BITS: u32 = 28;

/// A moment, an order and an id in one number, which sorts faster than a tuple, latest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place(u128);

impl Place {
    fn new(moment: Moment, order: u64, root: Id) -> Self {
        Self(!((moment as u128) << 64 | u128::from(order) << ID_BITS | u128::from(root.0)))
    }

    fn moment(self) -> Moment {
        (!self.0 >> 64) as Moment
    }

    fn root(self) -> Id {
        Id(!self.0 as u32 & ((1 << ID_BITS) - 1))
    }

    fn order(self) -> u64 {
        !self.0 as u64 >> ID_BITS
    }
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
        self.sorted.extend(self.found[..count].iter().map(|&root| {
            let (moment, order) = self.due[root as usize];
            Place::new(moment, order, Id(root))
        }));
        self.sorted.retain(|place| place.moment() <= end);
        self.sorted.sort_unstable();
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
        self.sorted[self.warm_from..].iter().map(|place| place.root())
    }

    /// The next director that is due within the step, and its instant. `None` ends the step.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(Id, Time)> {
        loop {
            let sorted =
                self.sorted.last().map(|place| (place.moment(), place.order(), place.root()));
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
