//! The active spans of each kind of track, and the answers that tracks get about playheads.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::ops::Range;

use cueline_engine::assets::Handle;
use cueline_engine::profile::Source;
use cueline_engine::properties::{Property, Value};
use cueline_engine::screen::Screen;
use cueline_engine::time::Anchor;
use cueline_engine::{Diagnostic, Entity, Time, World};
use smallvec::SmallVec;

use super::Sequencer;
use super::profiling::source_of;
use crate::compile::{
    Evaluator, Follows, ItemKey, Playhead, Playheads, ReadInstances, SpanRef, TrackKind, TrackKinds,
};
use crate::playback::{DirectorClock, Id};
use crate::strings::Strings;

/// Each kind of track that has ever had a span begun, in order, with the players of its active spans.
#[derive(Default)]
pub(crate) struct ActiveSpans(Vec<(TrackKind, BTreeMap<ItemKey, Id>)>);

impl ActiveSpans {
    pub fn insert(&mut self, kind: TrackKind, key: ItemKey, id: Id) {
        self.of_kind(kind).insert(key, id);
    }

    pub fn remove(&mut self, key: ItemKey) {
        self.0.iter_mut().for_each(|(_, spans)| _ = spans.remove(&key));
    }

    pub fn start_presenting(&mut self, kind: TrackKind) {
        self.of_kind(kind);
    }

    pub fn kinds(&self) -> impl Iterator<Item = TrackKind> {
        self.0.iter().map(|it| it.0)
    }

    fn of_kind(&mut self, kind: TrackKind) -> &mut BTreeMap<ItemKey, Id> {
        let known = self.0.iter().position(|(other, _)| other.id == kind.id);
        let at = known.unwrap_or_else(|| {
            let at = self.0.partition_point(|(other, _)| other.order <= kind.order);
            self.0.insert(at, (kind, BTreeMap::new()));
            at
        });
        &mut self.0[at].1
    }

    /// The names of the kinds that have a late pass, which may go on after their last span.
    pub fn presenting(&self, world: &World) -> Vec<String> {
        let kinds = world.resource::<TrackKinds>().into_iter().flat_map(TrackKinds::all);
        kinds
            .filter(|(_, kind)| self.0.iter().any(|it| it.0.id == kind.id))
            .map(|it| it.0.to_owned())
            .collect()
    }

    pub fn go_on_presenting(&mut self, world: &World, names: &[String]) {
        let kinds = world.resource::<TrackKinds>().into_iter().flat_map(TrackKinds::all);
        kinds
            .filter(|(name, _)| names.iter().any(|it| it == name))
            .for_each(|(_, kind)| _ = self.of_kind(kind));
    }

    /// Every active span, oldest first.
    pub fn all(&self) -> BTreeMap<ItemKey, Id> {
        self.0.iter().flat_map(|(_, spans)| spans.clone()).collect()
    }

    pub fn player_of(&self, key: ItemKey) -> Option<Id> {
        self.0.iter().find_map(|(_, spans)| spans.get(&key)).copied()
    }

    /// Clears the state that each kind of track keeps for a director.
    pub fn forget(&self, world: &mut World, director: Entity) {
        self.0.iter().for_each(|(kind, _)| (kind.forget)(Some(director), world));
    }

    /// Takes over from the sequencer that a restore replaces, whose kinds have to clear what they show.
    pub fn succeed(&mut self, old: &Self, world: &mut World) {
        for &(kind, _) in &old.0 {
            self.of_kind(kind);
            (kind.forget)(None, world);
        }
    }
}

impl Sequencer {
    /// Runs the late pass of each kind.
    pub(super) fn present(&self, world: &mut World) {
        if !self.active.0.is_empty() {
            *world.resource_or_default() = Screen::default();
        }
        for (kind, _) in &self.active.0 {
            world.begin_zone("present", |world| {
                let spans = self.active_spans(kind.id).into_iter();
                let mut all = Vec::from_iter(
                    spans.map(|it| source_of(world, &self.players, &self.states, (it.0, it.1))),
                );
                all.extend(all.is_empty().then(|| Source::new("sequencer", "idle kinds")));
                all
            });
            (kind.present)(Playheads(self), world);
            world.end_zone();
        }
    }

    pub(super) fn playhead(&self, id: Id) -> Playhead<'_> {
        Playhead { evaluator: self, id }
    }

    fn by_priority(&self, mut spans: Vec<SpanRef>) -> Vec<SpanRef> {
        let started = |id: Id| self.players.transport_of(id).start_order;
        let own = |id: Id, span: u32| (self.players[id].span(span).start, span);
        spans.sort_by(|&(one, its, _), &(other, theirs, _)| {
            (started(one).cmp(&started(other)))
                .then_with(|| self.players.compare_layers(one, other))
                .then_with(|| own(one, its).cmp(&own(other, theirs)))
        });
        spans
    }
}

impl Evaluator for Sequencer {
    fn span(&self, id: Id, span: u32) -> (&dyn Any, usize, Range<Time>) {
        let timeline = &self.players[id].timeline;
        let span = &timeline.spans[span as usize];
        (&*timeline.tracks[span.track as usize].kind, span.item as usize, span.start..span.end)
    }

    fn active_spans(&self, kind: TypeId) -> Vec<SpanRef> {
        let keys = self.active.0.iter().filter(|it| it.0.id == kind).flat_map(|it| &it.1);
        let spans = keys.filter_map(|(&key, &id)| {
            let state = self.states.get(id)?;
            Some((id, state.open[state.find_key(key)?].span, Some(key)))
        });
        self.by_priority(spans.collect())
    }

    fn spans_at(&self, kind: TypeId, root: Id, time: Time, drives: bool) -> Vec<SpanRef> {
        let mut spans = Vec::new();
        for id in self.players.family(root) {
            let Some(time) = self.players.local_time(id, time) else { continue };
            let timeline = &self.players[id].timeline;
            timeline.span_index.around(time, &mut |index| {
                let span = &timeline.spans[index as usize];
                if timeline.tracks[span.track as usize].statics.id == kind
                    && self.states[id].tracks.get(span.track as usize).is_some_and(|it| it.is_on)
                    && span.is_effect() != drives
                    && (span.start..span.end).contains(&time)
                {
                    spans.push((id, index, None));
                }
            });
        }
        self.by_priority(spans)
    }

    fn written_order(&self, id: Id, span: u32) -> (u64, Time, SmallVec<[u32; 8]>) {
        let (start, route) = self.rank(id, span);
        (self.players.transport_of(id).order, start, route)
    }

    fn lingering(&self) -> Vec<Id> {
        let mut roots = Vec::from_iter(self.lingering_roots());
        roots.sort_unstable_by_key(|&root| (self.start_order(root), root));
        roots.dedup();
        roots
    }

    fn tracks(&self, kind: TypeId, root: Id) -> Vec<(Id, &dyn Any)> {
        let tracks = self.players.family(root).into_iter().flat_map(|id| {
            let own = self.players[id].timeline.tracks.iter().filter(|it| it.statics.id == kind);
            own.map(move |it| (id, &*it.kind as &dyn Any))
        });
        tracks.collect()
    }

    fn with_departed(&self, world: &mut World, root: Id, time: Time, read: ReadInstances<'_>) {
        if self.has_departed(root, time) {
            self.dress_rehearsal(root).at(world, time, |world, take| read(world, &take.extras));
        }
    }

    fn spawned_after(&self, world: &World, root: Id, time: Time) -> Vec<Entity> {
        self.instances_since(root, time).filter(|&it| world.ecs().contains(it)).collect()
    }

    fn start_order(&self, id: Id) -> u64 {
        self.players.transport_of(id).start_order
    }

    fn gaps(&self, id: Id) -> Vec<Range<Time>> {
        let taken = self.players.transport_of(id).branches.iter().filter(|it| !it.overshoots);
        taken.map(|it| it.over.clone()).collect()
    }

    fn held(&self, id: Id, now: Time) -> Time {
        let transport = self.players.transport_of(id);
        let hold = transport.hold.and(transport.recent_holds.last());
        let hold = hold.filter(|it| it.released.is_none());
        hold.map_or(Time::ZERO, |it| it.run.time_at(transport.now(now)))
    }

    fn entity(&self, id: Id) -> Entity {
        self.states[id].entity
    }

    fn root(&self, id: Id) -> Id {
        self.players[id].root
    }

    fn director(&self, id: Id) -> Entity {
        self.directors[self.players[id].root].carrier
    }

    fn time(&self, id: Id, now: Time) -> Time {
        self.players.sample_time(id, now)
    }

    fn root_time(&self, id: Id, time: Time) -> Time {
        self.players.outermost_time(id, time)
    }

    fn local_time(&self, id: Id, root_time: Time) -> Option<Time> {
        self.players.local_time(id, root_time)
    }

    fn gain(&self, id: Id, range: Range<Time>, follows: Follows) -> Time {
        let end =
            self.players.outermost_time(id, range.end.min(self.players[id].timeline.duration()));
        self.players.gain(id, range.start, end, follows)
    }

    fn age(&self, id: Id, span: u32) -> Option<Anchor> {
        self.states[id].item_clock(span).map(|clock| clock.age)
    }

    fn is_on_game_time(&self, id: Id) -> bool {
        self.players.transport_of(id).clock == DirectorClock::Game
    }

    fn is_disabled(&self, world: &World, id: Id) -> bool {
        self.is_disabled_child(world, id)
    }

    fn strings(&self, id: Id) -> Option<&Handle<Strings>> {
        self.players.lineage(id).find_map(|id| self.players[id].timeline.strings.as_ref())
    }

    fn find(&self, world: &mut World, id: Id, target: &str) -> Option<Entity> {
        self.states[id].resolve(world, target).ok()
    }

    fn why_not_found(&self, world: &mut World, id: Id, target: &str) -> Option<Diagnostic> {
        self.lost_target(world, id, target)
    }

    fn value_at(
        &self,
        world: &World,
        root: Id,
        (entity, property): (Entity, &Property),
        time: Time,
    ) -> Option<Value> {
        let time_of = |id: Id| {
            let then = self.players.local_time(id, time).filter(|_| self.players[id].root == root);
            then.unwrap_or_else(|| self.players.sample_time(id, world.clock().now()))
        };
        self.properties.peek(world, &self.players, (entity, property.id()), &time_of)
    }
}
