//! What a patch has moved across the playhead: no marker is lost, and nothing comes twice.

use std::sync::Arc;

use cueline_engine::journal::Details;
use cueline_engine::{Time, World};
use rustc_hash::{FxHashMap, FxHashSet};

use super::pairs::Pairs;
use crate::compile::{Direction, ItemIndex, Role, Timeline};
use crate::patch::event_of;
use crate::playback::Id;
use crate::sequencer::Sequencer;
use crate::sequencer::done_early::Item;

/// A marker that has been delivered, a hold that has been released, or an instance that the game has taken.
pub(super) struct Done {
    old: Item,
    /// What it has become, in the new version of the same timeline.
    new: Option<Item>,
}

impl Sequencer {
    /// The markers and holds that a player has passed in this lap, but for those that a jump left
    /// out, and the instances that the game has taken from it.
    fn items_done(&self, world: &World, id: Id) -> Vec<ItemIndex> {
        let (player, state) = (&self.players[id], &self.states[id]);
        let markers = (0..).zip(&player.timeline.points);
        let markers =
            markers.filter(|(_, it)| it.action.is_some() && it.direction != Direction::Reverse);
        let waiting = self.players.transports[player.root].hold;
        let holds = (0..).zip(&player.timeline.flow).filter(|&(index, item)| {
            item.hold().is_some_and(|it| it.awaited.is_none()) && waiting != Some((id, index))
        });
        let all = (markers.map(|(index, it)| (ItemIndex::Point(index), it.time, it.track)))
            .chain(holds.map(|(index, it)| (ItemIndex::Flow(index), it.time, it.track)));
        let first = player.link.as_ref().map(|link| link.window.first - player.lap_start());
        let passed = all.filter(|&(item, time, track)| {
            let is_met =
                || !player.is_live() || player.edges_here().0.iter().any(|it| it.item() == item);
            !player.backward
                && time >= first.unwrap_or_default().max(Time::ZERO)
                && (time < player.time || time == player.time && is_met())
                && state.is_on(track)
                && !self.players.is_left_out(id, time..time)
        });
        let taken = state.open.iter().filter(|open| open.is_taken(world));
        passed.map(|it| it.0).chain(taken.map(|open| ItemIndex::Span(open.span))).collect()
    }

    /// All that a director has done in its old timelines.
    pub(super) fn list_done(&mut self, world: &World, pairs: &mut Pairs) -> Vec<Done> {
        let root = pairs.all[0].id;
        let mut done = self.done_early.take_all(root);
        for id in self.players.family(root) {
            let items = self.items_done(world, id).into_iter();
            done.extend(items.map(|item| (self.players[id].timeline.clone(), item)));
        }
        let successors: FxHashMap<_, _> =
            pairs.all.iter().map(|it| (Arc::as_ptr(&it.old), it.new.clone())).collect();
        let follow = |old: Item| {
            let successor = successors.get(&Arc::as_ptr(&old.0)).cloned();
            let timeline = successor.or_else(|| world.assets().get(&old.0.handle));
            let new = timeline
                .and_then(|it| Some((it.clone(), pairs.matching(&old.0, &it).new_of(old.1)?)));
            Done { old, new }
        };
        done.into_iter().map(follow).collect()
    }

    /// Fires the lasting markers that are now behind a director and were not `done`, if its mode
    /// delivers any. Notes what was done and is now ahead, so that it is not done again.
    pub(super) fn settle_markers(&mut self, world: &mut World, pairs: &Pairs, done: Vec<Done>) {
        let root = pairs.all[0].id;
        let key = |(timeline, item): &Item| (Arc::as_ptr(timeline), *item);
        let (mut by_item, mut left) = (FxHashMap::<_, Vec<Done>>::default(), Vec::new());
        for done in done {
            match &done.new {
                Some(new) => by_item.entry(key(new)).or_default().push(done),
                None => left.push(done),
            }
        }
        let mut owed = Vec::new();
        for id in self.players.family(root) {
            let timeline = &self.players[id].timeline;
            for item in self.items_done(world, id) {
                let done = by_item.get_mut(&(Arc::as_ptr(timeline), item)).and_then(Vec::pop);
                if let (None, ItemIndex::Point(point)) = (done, item) {
                    owed.push((id, point));
                }
            }
        }
        left.extend(by_item.into_values().flatten());
        left.sort_by(|one, other| {
            (one.old.0.handle.path(), one.old.1).cmp(&(other.old.0.handle.path(), other.old.1))
        });
        // A marker that looks new may be a delivered one that has moved to another file or track.
        owed.retain(|&(id, point)| {
            let new = (self.players[id].timeline.clone(), ItemIndex::Point(point));
            let found = left.iter().position(|done| is_same(&done.old, &new));
            found.map(|at| left.remove(at)).is_none()
        });
        owed.sort_by_cached_key(|&(id, point)| {
            self.players.outermost_time(id, self.players[id].timeline.points[point as usize].time)
        });
        owed.into_iter().for_each(|(id, point)| self.fire(world, id, point));

        let strays = left.iter().any(|done| done.new.is_none()).then(|| new_markers(world, pairs));
        let mut strays = strays.unwrap_or_default();
        for done in left {
            let stray =
                || Some(strays.remove(strays.iter().position(|it| is_same(&done.old, it))?));
            let ahead = done.new.or_else(stray).filter(|item| counts_once(world, item));
            ahead.into_iter().for_each(|item| self.done_early.add(root, item));
        }
    }
}

/// Whether it would matter if an item were done again.
fn counts_once(world: &World, (timeline, item): &Item) -> bool {
    let ItemIndex::Point(index) = item else { return true };
    let point = &timeline.points[*index as usize];
    let action = point.action.and_then(|action| world.action(action));
    let is_lasting = || action.is_some_and(|it| it.is_lasting(point.params(), false));
    point.once || point.lasting.unwrap_or_else(is_lasting)
}

/// Whether two markers have the same id, or else say the same to the same target.
fn is_same(one: &Item, other: &Item) -> bool {
    fn describe((timeline, item): &Item) -> Option<(&Details, &str)> {
        let ItemIndex::Point(index) = item else { return None };
        let target = &timeline.tracks[timeline.points[*index as usize].track as usize].target;
        Some((event_of(timeline, *item)?, target))
    }
    describe(one).zip(describe(other)).is_some_and(|(one, other)| {
        one == other || one.0.get("item").is_some_and(|id| other.0.get("item") == Some(id))
    })
}

/// The markers that one which has left its file may have become, in any timeline that the director
/// can still play: those that the patch added, and those that have an id.
fn new_markers(world: &World, pairs: &Pairs) -> Vec<Item> {
    let reached = |from: Vec<Arc<Timeline>>| {
        let (mut all, mut seen, mut visited) = (from, FxHashSet::default(), 0);
        all.retain(|timeline| seen.insert(timeline.handle.clone()));
        while let Some(timeline) = all.get(visited).cloned() {
            let nested = timeline.spans.iter().filter_map(|span| match &span.role {
                Role::Child(nest) => nest.timeline.as_ref(),
                _ => None,
            });
            let files = nested.chain(timeline.next.iter().map(|(file, _)| file));
            let unseen = files.filter(|&it| seen.insert(it.clone()));
            all.extend(unseen.filter_map(|it| world.assets().get(it)));
            visited += 1;
        }
        (all, seen)
    };
    let (_, old_files) = reached(pairs.all.iter().map(|pair| pair.old.clone()).collect());
    let mut markers = Vec::new();
    for timeline in reached(pairs.all.iter().map(|pair| pair.new.clone()).collect()).0 {
        let pair = pairs.all.iter().find(|pair| Arc::ptr_eq(&pair.new, &timeline));
        let is_new = |&item: &ItemIndex| match pair {
            Some(pair) => pair.matching.old_of(item).is_none(),
            None if !old_files.contains(&timeline.handle) => true,
            None => event_of(&timeline, item).is_some_and(|event| event.get("item").is_some()),
        };
        let points = (0..timeline.points.len() as u32).map(ItemIndex::Point);
        markers.extend(points.filter(is_new).map(|item| (timeline.clone(), item)));
    }
    markers
}
