//! Each player of a director, with the timeline that it is to play from now on.

use std::rc::Rc;
use std::sync::Arc;

use cueline_engine::{Time, World};
use rustc_hash::FxHashMap;

use crate::compile::{Edge, EdgeKind, ItemIndex, Role, Timeline};
use crate::patch::Matching;
use crate::playback::{Id, Window};
use crate::sequencer::Sequencer;

pub(super) struct Pair {
    pub id: Id,
    pub old: Arc<Timeline>,
    pub new: Arc<Timeline>,
    pub matching: Rc<Matching>,
    pub clip: Option<Clip>,
    pub is_live: bool,
    /// Its old time, and the edges there that it had met.
    pub time: Time,
    met: Vec<Edge>,
    /// The old spans that were open, in order.
    open: Vec<u32>,
    /// Its new time, if that is known exactly: on the way to the hold that the director waits at.
    pub held_at: Option<Time>,
}

/// A child's clip in its parent's new timeline.
#[derive(Clone, Copy)]
pub(super) struct Clip {
    /// The index of the parent's pair.
    pub parent: usize,
    pub span: u32,
    pub window: Window,
    pub lap: i64,
}

impl Pair {
    pub fn is_changed(&self) -> bool {
        !Arc::ptr_eq(&self.old, &self.new)
    }

    /// Whether an old item's start, or its end, lay before the playhead.
    pub fn was_behind(&self, item: ItemIndex, is_end: bool) -> bool {
        let time = match item {
            ItemIndex::Flow(index) => self.old.flow[index as usize].time,
            ItemIndex::Point(index) => self.old.points[index as usize].time,
            ItemIndex::Span(index) if is_end => self.old.spans[index as usize].end,
            ItemIndex::Span(index) => self.old.spans[index as usize].start,
        };
        time < self.time || time == self.time && (!self.is_live || self.had_met(item, is_end))
    }

    /// Whether the playhead stood on this edge of an old item, and had met it.
    pub fn had_met(&self, item: ItemIndex, is_close: bool) -> bool {
        self.met.iter().any(|edge| (edge.item(), edge.kind == EdgeKind::Close) == (item, is_close))
    }

    pub fn was_open(&self, item: ItemIndex) -> bool {
        matches!(item, ItemIndex::Span(span) if self.open.binary_search(&span).is_ok())
    }

    /// The parent's time at a time of the new timeline, in the present lap.
    pub fn parent_time(&self, time: Time) -> Option<(usize, Time)> {
        let clip = self.clip?;
        Some((clip.parent, clip.window.parent_time(self.new.duration() * clip.lap + time)))
    }
}

/// Parents first. A child whose clip is gone has none.
pub(super) struct Pairs {
    pub all: Vec<Pair>,
    matchings: FxHashMap<[*const Timeline; 2], Rc<Matching>>,
}

impl Pairs {
    pub fn new(
        sequencer: &Sequencer,
        world: &mut World,
        root: Id,
        timeline: Arc<Timeline>,
    ) -> Self {
        let mut pairs = Self { all: Vec::new(), matchings: FxHashMap::default() };
        pairs.add(sequencer, root, timeline, None);
        let mut parent = 0;
        while let Some(id) = pairs.all.get(parent).map(|pair| pair.id) {
            for (&span, &child) in sequencer.players[id].children.iter() {
                if let Some((timeline, clip)) =
                    pairs.successor(sequencer, world, (parent, span), child)
                {
                    pairs.add(sequencer, child, timeline, Some(clip));
                }
            }
            parent += 1;
        }
        pairs
    }

    fn add(&mut self, sequencer: &Sequencer, id: Id, new: Arc<Timeline>, clip: Option<Clip>) {
        let player = &sequencer.players[id];
        let pair = Pair {
            id,
            matching: self.matching(&player.timeline, &new),
            old: player.timeline.clone(),
            new,
            clip,
            is_live: player.is_live(),
            time: player.time,
            met: player.edges_here().0.to_vec(),
            open: sequencer.open_spans(id).to_vec(),
            held_at: None,
        };
        self.all.push(pair);
    }

    /// The timeline and the clip that a child has under its parent's new timeline.
    fn successor(
        &self,
        sequencer: &Sequencer,
        world: &mut World,
        (parent, old_span): (usize, u32),
        child: Id,
    ) -> Option<(Arc<Timeline>, Clip)> {
        let (pair, player) = (&self.all[parent], &sequencer.players[child]);
        let span = pair.matching.new_index(ItemIndex::Span(old_span))?;
        let item = &pair.new.spans[span as usize];
        let Role::Child(nest) = &item.role else { return None };
        let (outer, own) = (&sequencer.states[pair.id], &sequencer.states[child]);
        let target = &pair.new.tracks[item.track as usize].target;
        if outer.resolve(world, target).ok() != Some(own.entity) {
            return None;
        }
        let timeline = match (&nest.timeline, own.director) {
            (Some(file), None) => {
                world.assets().get(file).unwrap_or_else(|| player.timeline.clone())
            }
            (None, Some(director)) => sequencer.players[director].timeline.clone(),
            _ => return None,
        };
        let window = Window::new(item, nest, timeline.duration());
        let lap = player.link.as_ref().filter(|_| window.loops).map_or(0, |link| link.lap);
        Some((timeline, Clip { parent, span, window, lap }))
    }

    pub fn matching(&mut self, old: &Arc<Timeline>, new: &Arc<Timeline>) -> Rc<Matching> {
        let known = self.matchings.entry([old, new].map(Arc::as_ptr));
        known.or_insert_with(|| Rc::new(Matching::new(old, new))).clone()
    }

    /// The pair at `index` and each one above it, with the new time that `time` maps to there.
    pub fn outward(&self, index: usize, time: Time) -> impl Iterator<Item = (usize, Time)> {
        std::iter::successors(Some((index, time)), |&(at, time)| self.all[at].parent_time(time))
    }

    /// Maps a new time of the pair at `index` to the outermost timeline.
    pub fn outermost_time(&self, index: usize, time: Time) -> Time {
        self.outward(index, time).last().map_or(time, |(_, time)| time)
    }
}
