//! Tells the tracks of open spans how their time runs, for whatever keeps a clock of its own.

use std::sync::Arc;

use cueline_engine::journal::Details;
use cueline_engine::time::Anchor;
use cueline_engine::{Entity, Time, World};

use super::Sequencer;
use super::records::{ItemClock, Open};
use crate::compile::{Follows, ItemKey, Passage, Span, Track, TrackContext};
use crate::playback::{Id, Policy};

type Hook = fn(&dyn Track, usize, &mut TrackContext<'_>);

impl Sequencer {
    /// How the move under way passes an item. Only play can do that in more than one way.
    pub(super) fn passage(&self, in_play: Passage) -> Passage {
        match self.mode.policy {
            Policy::Play => in_play,
            Policy::Deliver | Policy::Pass => Passage::Jumped,
            Policy::Seek | Policy::Scrub => Passage::Sought,
            Policy::Skip => Passage::Skipped,
        }
    }

    /// Notes that a playhead has jumped, so that its spans lose the time gained during holds.
    pub(super) fn note_displacement(&mut self, world: &mut World, root: Id) {
        let passage = Some(self.passage(Passage::Jumped));
        if passage == Some(Passage::Sought) {
            self.active.forget(world, self.directors[root].carrier);
        }
        let displaced = &mut self.directors[root].displaced;
        *displaced = passage.max(*displaced);
    }

    /// Queues an update of a director's item clocks, before the present instant is over.
    #[inline]
    pub(super) fn follow_soon(&mut self, root: Id) {
        let transport = &self.players.transports[root];
        if transport.active_items > 0 && self.unfollowed.last() != Some(&(root, transport.order)) {
            self.unfollowed.push((root, transport.order));
        }
    }

    /// A new clock, level with the playhead, for an item that starts at `start`.
    pub(super) fn new_item_clock(
        &mut self,
        world: &World,
        id: Id,
        start: Time,
        follows: Follows,
    ) -> ItemClock {
        let (age, rate) = self.level_age(world, id, start, follows);
        self.serial += 1;
        ItemClock {
            key: ItemKey(self.serial),
            age: Anchor::new(world.clock().now(), age, rate),
            is_disabled: self.is_disabled_child(world, id),
        }
    }

    /// Tells the track of an open span that it has begun, and from now on how its time runs.
    pub(super) fn begin_item(
        &mut self,
        world: &mut World,
        (id, index): (Id, u32),
        target: Option<Entity>,
        passage: Passage,
    ) {
        let span = self.players[id].span(index);
        let (item, start, root) = ((id, span.track, span.item), span.start, self.players[id].root);
        let Ok(at) = self.states[id].find_open(index) else { return };
        let clock = self.new_item_clock(world, id, start, span.follows);
        self.directors[root].level_rate.take_if(|rate| *rate != clock.age.rate() || id != root);
        match self.states[id].open[at].clock.replace(Box::new(clock)) {
            Some(earlier) => self.active.remove(earlier.key),
            None => self.players.transports[root].active_items += 1,
        }
        let kind = self.players[id].track(item.1).statics;
        self.active.insert(kind, clock.key, id);
        self.follow_soon(root);
        self.call_track(world, item, target, clock, passage, Track::begin);
    }

    /// Tells the track of the open span at `at` that it has ended, if it was told that it began.
    pub(super) fn end_item(&mut self, world: &mut World, id: Id, at: usize, passage: Passage) {
        let open = &self.states[id].open[at];
        let Some(&clock) = open.clock.as_deref() else { return };
        let (index, target) = (open.span, open.instance.or(open.target));
        let span = self.players[id].span(index);
        let (item, root) = ((id, span.track, span.item), self.players[id].root);
        if self.players.transports[root].hold.is_some() {
            // It may have been waiting for this span.
            self.follow_soon(root);
        }
        self.players.transports[root].active_items -= 1;
        self.free_clip_directors(world, (id, index));
        self.call_track(world, item, target, clock, passage, Track::end);
        self.states[id].open[at].clock = None;
        self.active.remove(clock.key);
    }

    /// Moves an open span to its track's new target, if the track asks for that.
    pub(super) fn change_target(
        &mut self,
        world: &mut World,
        (id, index): (Id, u32),
        target: Option<Entity>,
    ) {
        let Ok(at) = self.states[id].find_open(index) else { return };
        let (timeline, open) = (&self.players[id].timeline, &self.states[id].open[at]);
        let kind = &timeline.tracks[timeline.spans[index as usize].track as usize].kind;
        if open.target == target || open.clock.is_none() || !kind.follows_target() {
            return;
        }
        self.end_item(world, id, at, Passage::Stopped);
        self.states[id].open[at].target = target;
        self.begin_item(world, (id, index), target, Passage::Jumped);
    }

    /// Whether a nested timeline's entity is disabled, other than through its outermost director.
    /// A disabled outermost director stands still, and goes on showing its nested timelines.
    pub(super) fn is_disabled_child(&self, world: &World, id: Id) -> bool {
        let (root, entity) = (self.players[id].root, self.states[id].entity);
        if self.players.transports[root].is_clip_effect() {
            return !world.is_enabled(entity);
        }
        root != id && is_disabled_within(world, entity, self.states[root].entity)
    }

    pub(super) fn call_track(
        &mut self,
        world: &mut World,
        (id, track, item): (Id, u32, u32),
        target: Option<Entity>,
        clock: ItemClock,
        passage: Passage,
        hook: Hook,
    ) {
        let mut context = self.track_context(world, id, target, clock, passage);
        hook(&*self.players[id].track(track).kind, item as usize, &mut context);
        let TrackContext { warnings, keeps_old_set, .. } = context;
        if keeps_old_set {
            let root = self.players[id].root;
            self.scene_start = Some((root, self.players[root].time));
        }
        for fault in warnings {
            self.warn(world, id, fault.code().unwrap_or("unfit-track"), fault);
        }
    }

    pub(super) fn track_context<'a>(
        &'a self,
        world: &'a mut World,
        id: Id,
        target: Option<Entity>,
        ItemClock { key, age, is_disabled }: ItemClock,
        passage: Passage,
    ) -> TrackContext<'a> {
        let (director, last_time) = (self.states[id].entity, self.last_time(id));
        let (playhead, warnings) = (self.playhead(id), Vec::new());
        TrackContext {
            world,
            director,
            target,
            key,
            age,
            last_time,
            passage,
            is_disabled,
            playhead,
            warnings,
            keeps_old_set: false,
        }
    }

    /// What the journal is told when a span begins or ends.
    pub(super) fn span_event(
        &self,
        world: &World,
        id: Id,
        span: &Span,
        is_begin: bool,
    ) -> Option<Arc<Details>> {
        let track = &self.players[id].track(span.track).kind;
        let ask = || track.event(span.item as usize, is_begin, self.playhead(id), world);
        let written = if is_begin { &span.begin_event } else { &span.end_event };
        span.is_effect().then(ask).flatten().map(Arc::new).or_else(|| written.clone())
    }

    /// Tells the track of every active span that the language or a file has changed.
    pub(super) fn follow_all(&mut self, world: &mut World) {
        for (key, id) in self.active.all() {
            if let Some(at) = self.states[id].find_key(key) {
                self.call_follow(world, id, at, Passage::Played);
                self.follow_soon(self.players[id].root);
            }
        }
    }

    /// Calls [`Track::follow`] for each open span of a director whose time now runs differently.
    pub(super) fn update_items(&mut self, world: &mut World, root: Id) {
        let (displacement, now) = (self.take_displacement(root), world.clock().now());
        let plain_rate = self.plain_rate(world, root, displacement);
        let level_rate = std::mem::replace(&mut self.directors[root].level_rate, plain_rate);
        let is_level = plain_rate.is_some() && plain_rate == level_rate;
        for id in self.players.family(root).into_iter().filter(|_| !is_level) {
            let is_disabled = self.is_disabled_child(world, id);
            for at in 0..self.states[id].open.len() {
                let Open { span, clock: Some(_), .. } = self.states[id].open[at] else { continue };
                let span = self.players[id].span(span);
                let (elapsed, rate) = self.level_age(world, id, span.start, span.follows);
                let Some(clock) = self.states[id].open[at].clock.as_deref_mut() else { continue };
                let (passage, age) = displacement.carry(world, span, clock, elapsed);
                let told = (clock.age.time_at(now), clock.age.rate(), clock.is_disabled);
                if (age, rate, is_disabled) != told || passage == Passage::Skipped {
                    (clock.age, clock.is_disabled) = (Anchor::new(now, age, rate), is_disabled);
                    self.call_follow(world, id, at, passage);
                }
            }
        }
        self.update_clip_rates(world, root, is_level);
    }

    /// Calls [`Track::follow`] for the open span at `at`.
    pub(super) fn call_follow(&mut self, world: &mut World, id: Id, at: usize, passage: Passage) {
        let open = &self.states[id].open[at];
        let Some(&clock) = open.clock.as_deref() else { return };
        let span = self.players[id].span(open.span);
        let (item, target) = ((id, span.track, span.item), open.instance.or(open.target));
        self.call_track(world, item, target, clock, passage, Track::follow);
    }

    /// Whether a free span is open with some of its own length still to run.
    pub(super) fn runs_free(&self, world: &World, id: Id, index: u32) -> bool {
        let (span, clock) = (self.players[id].span(index), self.states[id].item_clock(index));
        let age = |clock: &ItemClock| clock.age.time_at(world.clock().now());
        span.is_free && clock.is_some_and(|clock| age(clock) < span.end - span.start)
    }
}

/// Whether an entity is disabled, other than through `director` and what is above that.
pub(super) fn is_disabled_within(world: &World, entity: Entity, director: Entity) -> bool {
    let is_own = |it| world.lineage(director).all(|above| above != it);
    world.lineage(entity).any(|it| !world.is_active(it) && is_own(it))
}
