//! The trees of players, and time from one level to another.

use std::cmp::Ordering;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use cueline_engine::Time;

use smallvec::SmallVec;

use super::agenda::Agendas;
use super::children::Children;
use super::player::Link;
use super::{Id, Life, Player, Side, Slots, Transport, Window};
use crate::compile::{Flow, Follows, Timeline};

/// Where one of a parent's child clips lies relative to its playhead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stand {
    Ahead,
    Within,
    Past,
}

/// Every player there is, in trees.
#[derive(Default)]
pub(crate) struct Players {
    players: Slots<Player>,
    /// For the outermost ones.
    pub transports: Slots<Transport>,
    free: Vec<Id>,
    allocated: u32,
    /// How many outermost players are live, and the most that ever were.
    pub live_roots: usize,
    pub peak_live_roots: usize,
    /// How many players are within another.
    pub nested: u32,
    pub(super) agendas: Agendas,
}

impl Index<Id> for Players {
    type Output = Player;

    #[inline]
    #[track_caller]
    fn index(&self, id: Id) -> &Player {
        &self.players[id]
    }
}

impl IndexMut<Id> for Players {
    #[inline]
    #[track_caller]
    fn index_mut(&mut self, id: Id) -> &mut Player {
        if !self.agendas.is_empty() {
            self.note_change(id);
        }
        &mut self.players[id]
    }
}

impl Players {
    #[cold]
    fn note_change(&mut self, mut id: Id) {
        while let Some(parent) = self.get(id).and_then(Player::parent) {
            self.agendas.note_change(parent, id);
            id = parent;
        }
    }

    fn allocate(&mut self) -> Id {
        self.free.pop().unwrap_or_else(|| {
            self.allocated += 1;
            Id(self.allocated - 1)
        })
    }

    #[inline]
    pub fn get(&self, id: Id) -> Option<&Player> {
        self.players.get(id)
    }

    #[inline]
    pub fn outermost_mut(&mut self, root: Id) -> (&mut Player, &mut Transport) {
        (&mut self.players[root], &mut self.transports[root])
    }

    /// A director's order of creation, which tells it from a later one that reuses its id.
    #[inline]
    pub fn order(&self, root: Id) -> u64 {
        self.transports[root].order
    }

    /// The transport of the outermost player above this one.
    #[inline]
    pub fn transport_of(&self, id: Id) -> &Transport {
        &self.transports[self[id].root]
    }

    /// The flow item of the hold that a director waits at.
    pub fn held_at(&self, root: Id) -> Option<&Flow> {
        self.transports[root].hold.map(|(id, index)| self[id].flow(index))
    }

    /// One more than the greatest id in use.
    pub fn id_limit(&self) -> usize {
        self.allocated as usize
    }

    pub fn add_root(&mut self, timeline: Arc<Timeline>, time: Time, transport: Transport) -> Id {
        let id = self.allocate();
        self.players.insert(id, Player::new(timeline, id, time));
        self.transports.insert(id, transport);
        id
    }

    /// Adds an idle child for a span of `parent`.
    pub fn add_child(
        &mut self,
        parent: Id,
        span: u32,
        window: Window,
        timeline: Arc<Timeline>,
    ) -> Id {
        let id = self.allocate();
        let (root, track) = (self[parent].root, self[parent].timeline.spans[span as usize].track);
        let parent_time = window.start;
        let link = Some(Box::new(Link { parent, span, track, window, lap: 0, parent_time }));
        let child = Player { link, ..Player::new(timeline, root, Time::ZERO) };
        self.players.insert(id, child);
        self[parent].children.to_mut().insert(span, id);
        self.transports[root].nested += 1;
        self.nested += 1;
        id
    }

    /// Gives a player another timeline, in which each of its children has this span and window.
    pub fn replace_timeline(
        &mut self,
        id: Id,
        timeline: Arc<Timeline>,
        clips: Vec<(Id, u32, Window)>,
    ) {
        let mut children = Children::default();
        for (child, span, window) in clips {
            if let Some(link) = &mut self[child].link {
                (link.span, link.track, link.window) =
                    (span, timeline.spans[span as usize].track, window);
            }
            children.to_mut().insert(span, child);
        }
        let live = children.values().copied().filter(|&child| self[child].is_live()).collect();
        let player = &mut self[id];
        (player.timeline, player.children, player.live) = (timeline, children, live);
    }

    /// Removes a player whose children are gone.
    pub fn remove(&mut self, id: Id) {
        self.set_life(id, Life::Idle);
        if let Some(Player { link: Some(link), root, .. }) = self.players.remove(id) {
            self[link.parent].children.to_mut().remove(&link.span);
            self.transports[root].nested -= 1;
            self.nested -= 1;
        }
        self.transports.remove(id);
        self.agendas.remove(id);
        self.free.push(id);
    }

    pub fn set_life(&mut self, id: Id, life: Life) {
        if self[id].root == id {
            self.live_roots =
                self.live_roots + usize::from(life == Life::Live) - usize::from(self[id].is_live());
            self.peak_live_roots = self.peak_live_roots.max(self.live_roots);
        }
        (self[id].life, self[id].is_closing) = (life, false);
        let Some((parent, span)) = self[id].clip() else { return };
        let found = self[parent].live.binary_search_by_key(&Some(span), |&other| {
            self[other].link.as_ref().map(|link| link.span)
        });
        let root = self[id].root;
        match (found, life) {
            (Err(at), Life::Live) => {
                self[parent].live.insert(at, id);
                self.transports[root].live_nested += 1;
            }
            (Ok(at), Life::Idle | Life::Ended) => {
                self[parent].live.remove(at);
                self.transports[root].live_nested -= 1;
            }
            _ => {}
        }
    }

    /// A player, then its parent, and so on out.
    pub fn lineage(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |&id| self[id].parent())
    }

    /// Whether `id` is nested, at any depth, within `outer`.
    pub fn is_within(&self, id: Id, outer: Id) -> bool {
        self.lineage(id).skip(1).any(|above| above == outer)
    }

    /// The links from a player out to its outermost player.
    fn links(&self, id: Id) -> impl Iterator<Item = &Link> {
        self.lineage(id).filter_map(|id| self[id].link.as_deref())
    }

    /// A player and all within it, parents first.
    pub fn family(&self, id: Id) -> SmallVec<[Id; 8]> {
        let mut family = SmallVec::from_elem(id, 1);
        let mut visited = 0;
        while let Some(&member) = family.get(visited) {
            family.extend(self[member].children.values().copied());
            visited += 1;
        }
        family
    }

    /// The spans that lead from the outermost player to `span` of this one. They sort depth-first.
    pub fn route(&self, id: Id, span: u32) -> SmallVec<[u32; 8]> {
        let outward = self.links(id).map(|link| link.span);
        let mut route: SmallVec<_> = std::iter::once(span).chain(outward).collect();
        route.reverse();
        route
    }

    /// Which of two players of one tree goes over the other: a child over its parent, and among
    /// children the one whose clip starts later, then the later clip.
    pub fn compare_layers(&self, one: Id, other: Id) -> Ordering {
        if one == other {
            return Ordering::Equal;
        }
        let clips = |id| -> SmallVec<[_; 8]> {
            self.links(id).map(|link| (link.window.start, link.span)).collect()
        };
        clips(one).iter().rev().cmp(clips(other).iter().rev())
    }

    /// The outermost player's time when this one's is `time`, in its present lap.
    pub fn outermost_time(&self, id: Id, time: Time) -> Time {
        self.lineage(id).fold(time, |time, id| match (&self[id], &self[id].link) {
            (_, None) => time,
            (player, Some(link)) if time == player.time && player.life == Life::Ended => {
                link.parent_time
            }
            (player, Some(link)) => link.window.parent_time(player.lap_start() + time),
        })
    }

    /// How much more than its own time an item of a player has aged, from its `start` until the
    /// outermost player's time is `until`.
    pub fn gain(&self, id: Id, start: Time, until: Time, follows: Follows) -> Time {
        let Some(pacing) = &self.transport_of(id).pacing else { return Time::ZERO };
        let speed = self.links(id).map(|link| link.window.speed).product();
        pacing
            .map
            .gain(self.outermost_time(id, start.max(Time::ZERO))..until, follows)
            .scaled(speed)
    }

    /// When an ended player ended, in its outermost player's time.
    pub fn end_time(&self, id: Id) -> Time {
        self.outermost_time(id, self[id].time)
    }

    /// A player's time when its outermost player's is `outer`; `None` if it is not playing then.
    pub fn local_time(&self, id: Id, outer: Time) -> Option<Time> {
        let duration = self[id].timeline.duration();
        let Some(Link { parent, window, .. }) = self[id].link.as_deref() else {
            return (Time::ZERO..=duration).contains(&outer).then_some(outer);
        };
        let outer = self.local_time(*parent, outer)?;
        let time = (window.start..window.end).contains(&outer).then(|| window.child_time(outer))?;
        Some(if window.loops { time.wrapped(duration) } else { time })
    }

    /// A player's present time, when its outermost player's clock reads `now`.
    pub fn time_at(&self, id: Id, now: Time) -> Time {
        let player = &self[id];
        match player.parent() {
            _ if !player.is_live() => player.time,
            Some(parent) => player.time_under(self.time_at(parent, now)),
            None => self.transports[id].playhead(now, player.time),
        }
    }

    /// The time at which to sample a player's tracks: a flick short of the present at a hold.
    pub fn sample_time(&self, id: Id, now: Time) -> Time {
        self[id].shown_time(self.time_at(id, now), self.transport_of(id).short)
    }

    /// Whether a player's outermost director is paused, held, disabled or frozen.
    #[inline]
    pub fn stands_still(&self, id: Id) -> bool {
        self.transport_of(id).anchor.rate() == 0.0
    }

    /// Moves a player and its live children on to `time`, meeting nothing on the way.
    pub fn move_on(&mut self, id: Id, time: Time) {
        self[id].move_on(time);
        for index in 0..self[id].live.len() {
            let child = self[id].live[index];
            let child_time = self[child].time_under(time);
            self[child].link.iter_mut().for_each(|link| link.parent_time = time);
            self.move_on(child, child_time);
        }
    }

    /// Puts a player and its live children on one side of their present instant.
    pub fn set_side(&mut self, id: Id, side: Side) {
        self[id].side = side;
        (0..self[id].live.len()).for_each(|index| self.set_side(self[id].live[index], side));
    }

    /// Turns a player and its live children round where they are.
    pub fn turn(&mut self, id: Id) {
        let player = &mut self[id];
        let passed = player.passed.max(player.passed_before_turn);
        player.backward = !player.backward;
        player.relocate(player.time, Side::Before);
        player.passed_before_turn = passed;
        (0..self[id].live.len()).for_each(|index| self.turn(self[id].live[index]));
    }

    pub fn stand(&self, parent: Id, window: &Window, is_live: bool) -> Stand {
        let parent = &self[parent];
        match parent.has_reached(parent.side, window.start, window.end, is_live) {
            (false, _) => Stand::Ahead,
            (true, false) if parent.is_live() => Stand::Within,
            (true, _) => Stand::Past,
        }
    }

    /// Puts a child where its parent's time says, with every edge of that instant still ahead.
    pub fn place(&mut self, id: Id, side: Side) {
        let Some(link) = &self[id].link else { return };
        let (window, parent) = (link.window, &self[link.parent]);
        let parent_backward = parent.backward && self[id].is_live();
        let parent_time = parent.time.min(window.end);
        let backward = parent_backward != (window.speed < 0.0);
        let (unwrapped, duration) = (window.child_time(parent_time), self[id].timeline.duration());
        let mut lap =
            if window.loops { unwrapped.flicks().div_euclid(duration.flicks()) } else { 0 };
        // On a seam it is at the start of the lap ahead, unless there is to be no such lap.
        let is_last = unwrapped == window.exit(parent_backward).1 && window.first != window.last;
        if window.loops && unwrapped == duration * lap && backward != is_last {
            lap -= 1;
        }
        let child = &mut self[id];
        child.set_lap(lap, parent_time);
        child.backward = backward;
        child.relocate(unwrapped - duration * lap, side);
    }
}
