//! What a track may ask about the timelines that are playing.

use std::any::{Any, TypeId};
use std::ops::Range;

use cueline_engine::animation::LocalPose;
use cueline_engine::assets::Handle;
use cueline_engine::properties::{Property, Value};
use cueline_engine::time::Anchor;
use cueline_engine::{Diagnostic, Entity, Time, World};
use smallvec::SmallVec;

use super::{Follows, Id, ItemKey, Track, TrackKinds};
use crate::strings::Strings;

/// Every timeline that is playing, as [`Track::present`] sees them.
#[derive(Clone, Copy)]
pub struct Playheads<'a>(pub(crate) &'a dyn Evaluator);

/// One playing of one timeline: a director's own, or one that a sub-director clip plays.
#[derive(Clone, Copy)]
pub struct Playhead<'a> {
    pub(crate) evaluator: &'a dyn Evaluator,
    pub(crate) id: Id,
}

/// An item of [`Schedule::span`](super::Schedule::span) that a playhead is in.
#[non_exhaustive]
pub struct ActiveItem<'a, T> {
    /// Its track.
    pub track: &'a T,
    /// The number that the track gave it.
    pub item: usize,
    /// When it starts and ends, in its own timeline.
    pub range: Range<Time>,
    /// The playhead that is in it.
    pub playhead: Playhead<'a>,
    /// As [`TrackContext::key`](super::TrackContext::key). `None` for an item of another time.
    pub key: Option<ItemKey>,
    span: u32,
}

/// A player, one of its spans, and that span's key if it is active.
pub(crate) type SpanRef = (Id, u32, Option<ItemKey>);

pub(crate) type ReadInstances<'a> = &'a mut dyn FnMut(&mut World, &[Entity]);

/// The sequencer, as far as the types here need it.
pub(crate) trait Evaluator {
    fn span(&self, id: Id, span: u32) -> (&dyn Any, usize, Range<Time>);
    /// These two are in order of priority.
    fn active_spans(&self, kind: TypeId) -> Vec<SpanRef>;
    fn spans_at(&self, kind: TypeId, root: Id, time: Time, drives: bool) -> Vec<SpanRef>;
    fn written_order(&self, id: Id, span: u32) -> (u64, Time, SmallVec<[u32; 8]>);
    fn lingering(&self) -> Vec<Id>;
    fn tracks(&self, kind: TypeId, root: Id) -> Vec<(Id, &dyn Any)>;

    fn entity(&self, id: Id) -> Entity;
    fn with_departed(&self, world: &mut World, root: Id, time: Time, read: ReadInstances<'_>);
    fn spawned_after(&self, world: &World, root: Id, time: Time) -> Vec<Entity>;
    fn start_order(&self, id: Id) -> u64;
    fn gaps(&self, id: Id) -> Vec<Range<Time>>;
    fn held(&self, id: Id, now: Time) -> Time;
    fn root(&self, id: Id) -> Id;
    fn director(&self, id: Id) -> Entity;
    fn time(&self, id: Id, now: Time) -> Time;
    fn root_time(&self, id: Id, time: Time) -> Time;
    fn local_time(&self, id: Id, root_time: Time) -> Option<Time>;
    fn gain(&self, id: Id, range: Range<Time>, follows: Follows) -> Time;
    fn age(&self, id: Id, span: u32) -> Option<Anchor>;
    fn is_on_game_time(&self, id: Id) -> bool;
    fn is_disabled(&self, world: &World, id: Id) -> bool;
    fn strings(&self, id: Id) -> Option<&Handle<Strings>>;
    fn find(&self, world: &mut World, id: Id, target: &str) -> Option<Entity>;
    fn why_not_found(&self, world: &mut World, id: Id, target: &str) -> Option<Diagnostic>;
    fn value_at(
        &self,
        world: &World,
        root: Id,
        of: (Entity, &Property),
        time: Time,
    ) -> Option<Value>;
}

impl<'a> Playheads<'a> {
    /// The items of one kind of track that have begun and not ended. The last has the highest
    /// priority: that of the director which started last, then of the innermost timeline, then the
    /// item which starts last.
    pub fn active<T: Track>(self) -> Vec<ActiveItem<'a, T>> {
        self.items(self.0.active_spans(TypeId::of::<T>()))
    }

    /// The outermost timelines that have a track which [lingers](Track::lingers), in order of priority.
    pub(crate) fn lingering(self) -> impl DoubleEndedIterator<Item = Playhead<'a>> {
        self.0.lingering().into_iter().map(move |id| Playhead { evaluator: self.0, id })
    }

    /// The key of each active item, with a name that is the same at each of its passings.
    pub(crate) fn item_names(self, world: &World) -> impl Iterator<Item = (String, String)> {
        let kinds = world.resource::<TrackKinds>().into_iter().flat_map(TrackKinds::ids);
        kinds.flat_map(move |kind| self.0.active_spans(kind)).filter_map(move |(id, span, key)| {
            let (director, route) =
                (world.path(self.0.director(id)), self.0.written_order(id, span).2);
            Some((key?.into(), format!("@item {route:?} of {director}")))
        })
    }

    fn items<T: Track>(self, spans: Vec<SpanRef>) -> Vec<ActiveItem<'a, T>> {
        let item = |(id, span, key)| {
            let ((track, item, range), playhead) =
                (self.0.span(id, span), Playhead { evaluator: self.0, id });
            Some(ActiveItem { track: track.downcast_ref()?, item, range, playhead, key, span })
        };
        spans.into_iter().filter_map(item).collect()
    }
}

impl<'a> Playhead<'a> {
    /// This and all the others.
    pub fn all(self) -> Playheads<'a> {
        Playheads(self.evaluator)
    }

    /// The entity that its timeline plays on.
    pub fn entity(self) -> Entity {
        self.evaluator.entity(self.id)
    }

    /// The playhead of the outermost timeline, which may be this one.
    pub fn root(self) -> Self {
        Self { id: self.evaluator.root(self.id), ..self }
    }

    /// The entity that has the outermost timeline's `Director`.
    pub fn director(self) -> Entity {
        self.evaluator.director(self.id)
    }

    /// The time that its timeline shows. At a hold that is one flick short of the hold.
    pub fn time(self, world: &World) -> Time {
        self.evaluator.time(self.id, world.clock().now())
    }

    /// The outermost timeline's time at a `time` of this one, in its present lap.
    pub fn root_time(self, time: Time) -> Time {
        self.evaluator.root_time(self.id, time)
    }

    /// Its own time at a time of the outermost timeline; `None` if it is not playing then.
    pub fn local_time(self, root_time: Time) -> Option<Time> {
        self.evaluator.local_time(self.id, root_time)
    }

    /// How much longer than `range` a sound has to last, because lines are stretched there.
    pub(crate) fn stretch_within(self, range: Range<Time>) -> Time {
        self.evaluator.gain(self.id, range, Follows::TimeClips)
    }

    /// Greater for a director that was started later, and so has priority.
    pub(crate) fn start_order(self) -> u64 {
        self.evaluator.start_order(self.id)
    }

    /// The parts of the outermost timeline that its jumps have passed over, earliest first.
    pub(crate) fn gaps(self) -> Vec<Range<Time>> {
        self.evaluator.gaps(self.id)
    }

    /// How far the outermost playhead would have run since its present hold began.
    pub(crate) fn held(self, world: &World) -> Time {
        self.evaluator.held(self.id, world.clock().now())
    }

    /// If instances of its director ended just after `root_time`, it puts them back as they were
    /// then, for as long as `read` takes.
    pub(crate) fn with_departed(self, world: &mut World, root_time: Time, read: ReadInstances<'_>) {
        self.evaluator.with_departed(world, self.root().id, root_time, read);
    }

    /// The instances that its director spawned just after `root_time`.
    pub(crate) fn spawned_after(self, world: &World, root_time: Time) -> Vec<Entity> {
        self.evaluator.spawned_after(world, self.root().id, root_time)
    }

    /// The tracks of one kind in all the timelines that its director has begun.
    pub(crate) fn tracks<T: Track>(self) -> Vec<(Self, &'a T)> {
        let tracks = self.evaluator.tracks(TypeId::of::<T>(), self.root().id).into_iter();
        tracks.filter_map(|(id, it)| Some((Self { id, ..self }, it.downcast_ref()?))).collect()
    }

    /// Whether its director follows the game's time scale.
    pub fn is_on_game_time(self) -> bool {
        self.evaluator.is_on_game_time(self.id)
    }

    /// Whether it is a nested timeline on a disabled entity, which should not be heard or seen.
    pub fn is_disabled(self, world: &World) -> bool {
        self.evaluator.is_disabled(world, self.id)
    }

    /// Its timeline's string table, or else the one that it inherits from a parent.
    pub fn strings(self) -> Option<&'a Handle<Strings>> {
        self.evaluator.strings(self.id)
    }

    /// The entity that a target of its timeline means, such as `"$hero/Hand"`.
    pub fn find(self, world: &mut World, target: &str) -> Option<Entity> {
        self.evaluator.find(world, self.id, target)
    }

    /// The warning for a target that leads nowhere, and that no clip is going to spawn.
    pub fn why_not_found(self, world: &mut World, target: &str) -> Option<Diagnostic> {
        self.evaluator.why_not_found(world, self.id, target)
    }

    /// What tracks give a property at a time of the outermost timeline; `None` if none is writing it.
    pub fn value_at(
        self,
        world: &World,
        entity: Entity,
        property: &Property,
        root_time: Time,
    ) -> Option<Value> {
        self.evaluator.value_at(world, self.root().id, (entity, property), root_time)
    }

    /// The joints of an entity's model at a time of the outermost timeline; `None` if no track poses it.
    pub fn pose_at(self, world: &World, entity: Entity, root_time: Time) -> Option<LocalPose> {
        match self.value_at(world, entity, &world.pose_property(), root_time)? {
            Value::Pose(pose) => world.local_pose(entity, &pose),
            _ => None,
        }
    }

    /// As [`Playheads::active`], for its director alone and at a time of the outermost timeline.
    pub fn active_at<T: Track>(self, root_time: Time) -> Vec<ActiveItem<'a, T>> {
        self.all().items(self.evaluator.spans_at(
            TypeId::of::<T>(),
            self.root().id,
            root_time,
            false,
        ))
    }

    /// The same, for the items of [`Schedule::drive`](super::Schedule::drive).
    pub(crate) fn driving_at<T: Track>(self, root_time: Time) -> Vec<ActiveItem<'a, T>> {
        self.all().items(self.evaluator.spans_at(
            TypeId::of::<T>(),
            self.root().id,
            root_time,
            true,
        ))
    }
}

impl<T> ActiveItem<'_, T> {
    /// Its present [`age`](super::TrackContext::age). `None` for an item of another time.
    pub fn age(&self, world: &World) -> Option<Time> {
        let age = self.key.and(self.playhead.evaluator.age(self.playhead.id, self.span))?;
        Some(age.time_at(world.clock().now()))
    }

    /// The game time that it takes to reach its age at its present pace, if it is running.
    pub(crate) fn age_in_game_time(&self, world: &World) -> Option<Time> {
        let age = self.key.and(self.playhead.evaluator.age(self.playhead.id, self.span))?;
        let clock = world.clock();
        (age.rate() > 0.0).then(|| age.time_at(clock.now()).scaled(clock.rate() / age.rate()))
    }

    /// A key that sorts items by director, oldest first, then by start, and then in track order.
    pub fn written_order(&self) -> impl Ord + use<T> {
        self.playhead.evaluator.written_order(self.playhead.id, self.span)
    }
}
