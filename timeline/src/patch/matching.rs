//! Pairs the items of two versions of a timeline: by id, then by name and content, and then by
//! their neighbours.

use cueline_engine::Time;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::identity::{Identity, identities};
use crate::compile::{ItemIndex, Timeline};

/// Which item of a new timeline each item of an old one has become.
pub(crate) struct Matching {
    new_of: FxHashMap<ItemIndex, ItemIndex>,
    old_of: FxHashMap<ItemIndex, ItemIndex>,
    /// By rising old time.
    pub landmarks: Vec<Landmark>,
    /// The share of the old items that are known again by id, name or content, from 0 to 1.
    pub likeness: f64,
}

/// An instant that is in both versions, and tells how the time around it has moved. An item that
/// has moved alone is not a landmark, unless it is a part of the story.
#[derive(Clone, Copy)]
pub(crate) struct Landmark {
    /// In the old timeline. `None` for a key, and for the timeline's own start and end.
    pub item: Option<ItemIndex>,
    pub is_end: bool,
    pub old: Time,
    pub new: Time,
    track: Option<u32>,
    is_story: bool,
}

impl Landmark {
    fn shift(&self) -> Time {
        self.new - self.old
    }
}

impl Matching {
    pub fn new(old: &Timeline, new: &Timeline) -> Self {
        let mut sides = Sides::new(old, new);
        sides.pair(|it, _| Some([it.id?, 0]));
        sides.pair(|it, _| Some([it.content, it.context]));
        sides.pair(|it, _| Some([it.content, 0]));
        sides.pair(|it, _| matches!(it.item, Some(ItemIndex::Flow(_))).then_some([it.name, 0]));
        let likeness = sides.pairs().count() as f64 / sides.old.len().max(1) as f64;
        let neighbours = Neighbours::new(sides.landmarks());
        sides.pair(|it, is_new| Some([it.name, neighbours.before(it.start, is_new)]));
        // A marker with another action is another marker, wherever it is.
        sides.pair(|it, is_new| (!it.is_marker).then(|| [0, neighbours.before(it.start, is_new)]));

        let mut new_of: FxHashMap<_, _> =
            sides.pairs().filter_map(|(old, new)| old.item.zip(new.item)).collect();
        let new_holds: FxHashMap<_, _> = waits(new).collect();
        for (span, hold) in waits(old) {
            let found = new_of.get(&span).and_then(|span| new_holds.get(span)).copied();
            new_of.extend(found.map(|new| (hold, new)));
        }
        let old_of = new_of.iter().map(|(&old, &new)| (new, old)).collect();
        Self { new_of, old_of, landmarks: sides.landmarks(), likeness }
    }

    pub fn new_of(&self, old: ItemIndex) -> Option<ItemIndex> {
        self.new_of.get(&old).copied()
    }

    pub fn old_of(&self, new: ItemIndex) -> Option<ItemIndex> {
        self.old_of.get(&new).copied()
    }

    /// The index that an old item has among the new ones of its kind.
    pub fn new_index(&self, old: ItemIndex) -> Option<u32> {
        let (ItemIndex::Flow(index) | ItemIndex::Span(index) | ItemIndex::Point(index)) =
            self.new_of(old)?;
        Some(index)
    }
}

/// Each span that waits, with its hold.
fn waits(timeline: &Timeline) -> impl Iterator<Item = (ItemIndex, ItemIndex)> {
    let holds = (0..).zip(&timeline.flow);
    holds.filter_map(|(at, it)| Some((ItemIndex::Span(it.hold()?.awaited?), ItemIndex::Flow(at))))
}

/// The items of both versions, and the pairs found so far.
struct Sides {
    old: Vec<Identity>,
    new: Vec<Identity>,
    durations: (Time, Time),
    /// For each old item.
    partners: Vec<Option<usize>>,
    /// For each new item.
    is_taken: Vec<bool>,
}

impl Sides {
    fn new(old: &Timeline, new: &Timeline) -> Self {
        let durations = (old.duration(), new.duration());
        let (old, new) = (identities(old), identities(new));
        Self {
            partners: vec![None; old.len()],
            is_taken: vec![false; new.len()],
            old,
            new,
            durations,
        }
    }

    fn pairs(&self) -> impl Iterator<Item = (&Identity, &Identity)> {
        self.old.iter().zip(&self.partners).filter_map(|(old, new)| Some((old, &self.new[(*new)?])))
    }

    /// Pairs the items still alone that have the same class and `key`, in order of time.
    fn pair(&mut self, key: impl Fn(&Identity, bool) -> Option<[u64; 2]>) {
        let mut groups = IndexMap::<_, [Vec<usize>; 2], FxBuildHasher>::default();
        let old = self.old.iter().enumerate().filter(|&(at, _)| self.partners[at].is_none());
        let new = self.new.iter().enumerate().filter(|&(at, _)| !self.is_taken[at]);
        for (is_new, (at, item)) in old.map(|it| (false, it)).chain(new.map(|it| (true, it))) {
            if let Some(key) = key(item, is_new) {
                groups.entry((item.class, key)).or_default()[usize::from(is_new)].push(at);
            }
        }
        groups.retain(|_, [old, new]| !old.is_empty() && !new.is_empty());
        let (even, uneven): (Vec<_>, Vec<_>) =
            groups.into_values().partition(|[a, b]| a.len() == b.len());
        for [old, new] in even {
            old.into_iter().zip(new).for_each(|(old, new)| self.join(old, new));
        }
        if uneven.is_empty() {
            return;
        }
        // Some were added or removed, so each goes to the one nearest to where it is expected.
        let landmarks = self.landmarks();
        let expected = |time: Time| {
            let before = &landmarks[..landmarks.partition_point(|it| it.old <= time)];
            time + before.last().map_or(Time::ZERO, Landmark::shift)
        };
        for [old, new] in uneven {
            let old_times: Vec<_> = old.iter().map(|&at| expected(self.old[at].start)).collect();
            let new_times: Vec<_> = new.iter().map(|&at| self.new[at].start).collect();
            if old.len() < new.len() {
                for (at, old) in nearest(&old_times, &new_times).zip(old) {
                    self.join(old, new[at]);
                }
            } else {
                for (at, new) in nearest(&new_times, &old_times).zip(new) {
                    self.join(old[at], new);
                }
            }
        }
    }

    fn join(&mut self, old: usize, new: usize) {
        let ids = self.old[old].id.zip(self.new[new].id);
        if !(self.old[old].is_marker && ids.is_some_and(|(old, new)| old != new)) {
            (self.partners[old], self.is_taken[new]) = (Some(new), true);
        }
    }

    fn landmarks(&self) -> Vec<Landmark> {
        let limit = |is_end, (old, new)| Landmark {
            item: None,
            is_end,
            old,
            new,
            track: None,
            is_story: true,
        };
        let mut all = vec![limit(false, (Time::ZERO, Time::ZERO))];
        for (old, new) in self.pairs() {
            let (item, track, is_story) = (old.item, Some(old.track), old.is_story);
            let at = |is_end, (old, new)| Landmark { item, is_end, old, new, track, is_story };
            all.push(at(false, (old.start, new.start)));
            all.extend(old.end.zip(new.end).map(|ends| at(true, ends)));
        }
        all.retain(|it| (Time::ZERO..=self.durations.0).contains(&it.old));
        all.push(limit(true, self.durations));
        all.sort_by_key(|it| it.old);
        let runs = all.chunk_by(|one, next| one.shift() == next.shift());
        let is_shared =
            |run: &&[Landmark]| run.iter().any(|it| it.is_story || it.track != run[0].track);
        runs.filter(is_shared).flatten().copied().collect()
    }
}

/// For each of `few` in turn, the nearest of `many` that keeps the order and leaves enough for the rest.
fn nearest<'a>(few: &'a [Time], many: &'a [Time]) -> impl Iterator<Item = usize> + 'a {
    let mut next = 0;
    few.iter().enumerate().map(move |(at, &time)| {
        let (mut best, last) = (next, many.len() - (few.len() - at));
        let distance = |other: usize| (many[other] - time).flicks().abs();
        for other in (next..=last).take_while(|&other| other == next || many[other - 1] < time) {
            best = if distance(other) < distance(best) { other } else { best };
        }
        next = best + 1;
        best
    })
}

/// The landmarks by their old and by their new times, each with a number of its own.
struct Neighbours([Vec<(Time, u64)>; 2]);

impl Neighbours {
    fn new(landmarks: Vec<Landmark>) -> Self {
        Self([false, true].map(|is_new| {
            let time = |it: &Landmark| if is_new { it.new } else { it.old };
            let mut times: Vec<_> = landmarks.iter().map(time).zip(0..).collect();
            times.sort_unstable();
            times
        }))
    }

    /// The last landmark at or before `time`.
    fn before(&self, time: Time, is_new: bool) -> u64 {
        let times = &self.0[usize::from(is_new)];
        times[..times.partition_point(|it| it.0 <= time)].last().map_or(0, |it| it.1)
    }
}
