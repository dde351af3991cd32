//! Who writes which property of which entity, and what it was before they did.
//!
//! A property's value is a fold: its baseline, then what ended timelines left, then the live
//! writers in order. Keeping, restoring and undoing are all changes to that list, so they give the
//! same value whichever way the playhead came.

mod channel;
mod heading;
mod morphs;
mod sample_lists;
mod saved;
mod steady;
mod transforms;
mod travel;
mod writer;

use cueline_engine::profile::Source;
use cueline_engine::properties::{ComponentMask, Property, PropertyId, Value};
use cueline_engine::{Entity, Time, World};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use tracing::debug_span;

use self::channel::{Channel, SampleSlot};
use self::heading::Ended;
use self::sample_lists::{SampleLists, Single};
pub(crate) use self::saved::SavedChannel;
pub(crate) use self::travel::{PoseWriter, TravelBlender};
pub(crate) use self::writer::Carries;
use self::writer::{Writer, mask_of};
use crate::compile::Claim;
use crate::playback::{Id, Players};

/// Names a whole field of an entity.
pub(crate) type Key = (Entity, PropertyId);

/// The player and the span of its timeline that made a claim.
pub(crate) type Owner = (Id, u32);

pub(crate) struct PropertyStack {
    /// Dense, so that a step goes through those of a crowd in the order that they lie in memory.
    channels: IndexMap<Key, Channel, FxBuildHasher>,
    /// Channels whose writers changed since they were last written.
    dirty: Vec<Key>,
    /// Entities whose pose layers have changed since their root motion was last blended.
    relayered: Vec<Entity>,
    blender: Option<TravelBlender>,
    lists: SampleLists,
    active: PropertyId,
    pose: PropertyId,
    transform: Vec<PropertyId>,
    scratch: Value,
    pose_scratch: Value,
    /// The second is for poses, so that a list keeps its room from step to step.
    step_scratch: [Value; 2],
}

impl PropertyStack {
    pub fn new(world: &mut World) -> Self {
        let parts = ["transform.position", "transform.rotation", "transform.scale"];
        let transform =
            parts.iter().filter_map(|name| world.property(name).ok()).map(|it| it.id()).collect();
        Self {
            channels: IndexMap::default(),
            dirty: Vec::new(),
            relayered: Vec::new(),
            blender: world.resource().copied(),
            lists: SampleLists::default(),
            active: world.active_property().id(),
            pose: world.pose_property().id(),
            transform,
            scratch: Value::Unset,
            pose_scratch: Value::Unset,
            step_scratch: [const { Value::Unset }; 2],
        }
    }

    /// Adds a writer, live or ended as its player is.
    pub fn add(&mut self, world: &mut World, players: &Players, owner: Owner, claim: Claim) -> Key {
        let key = (claim.entity, claim.property.id());
        world.catch_up_animators(claim.entity);
        let channel = self.channels.entry(key).or_insert_with(|| Channel::new(world, &claim));
        channel.take_hold(world, claim.mask);
        channel.insert(players, Writer::new(owner, claim));
        self.note_layers(key);
        self.mark_dirty(key);
        key
    }

    /// Takes out an owner's writers, as if they had never written.
    pub fn remove(&mut self, world: &mut World, key: Key, owner: Owner) {
        let Some(channel) = self.channels.get_mut(&key) else { return };
        if !channel.take_out(world, |writer| writer.owner == owner).is_empty() {
            self.note_layers(key);
            self.mark_dirty(key);
        }
    }

    /// Moves an owner's writers to where they now belong, since its player has ended or moved.
    pub fn restack(&mut self, world: &mut World, players: &Players, key: Key, owner: Owner) {
        let Some(channel) = self.channels.get_mut(&key) else { return };
        for writer in channel.take_out(world, |writer| writer.owner == owner) {
            channel.insert(players, writer);
        }
        self.note_layers(key);
        self.mark_dirty(key);
    }

    /// Drops what a director leaves here if another is still to restore the property, since that
    /// brings back the value from before either of them.
    pub fn yield_to_restorers(&mut self, world: &mut World, players: &Players, key: Key, root: Id) {
        self.blend_travel(players);
        let Some(channel) = self.channels.get_mut(&key) else { return };
        let is_ours = |writer: &Writer| players[writer.owner.0].root == root;
        let restored =
            mask_of(channel.live().iter().filter(|it| it.claim.restores && !is_ours(it)));
        if !channel.take_out(world, |it| is_ours(it) && it.overlaps(restored)).is_empty() {
            self.mark_dirty(key);
        }
    }

    /// Makes what ended writers left the new baseline: it can no longer be undone.
    pub fn commit(&mut self, world: &mut World, players: &Players, key: Key) {
        self.blend_travel(players);
        let now = world.clock().now();
        let time_of = |id| players.sample_time(id, now);
        self.refresh_headings(world, players, key, Ended::Included, &time_of);
        if self.channels.get(&key).is_some_and(Channel::lacks_clip_weights) {
            self.refresh_morph(world, players, key, Ended::Included, &time_of);
        }
        if let Some(channel) = self.channels.get_mut(&key) {
            channel.bake(world, players);
            self.mark_dirty(key);
        }
    }

    /// Whether `claims` are just those that `owner` has here already.
    pub fn has_exactly(&self, owner: Owner, keys: &[Key], claims: &[Claim]) -> bool {
        let is_held = |(key, claim): (&Key, &Claim)| {
            let mut writers = self.channels.get(key).into_iter().flat_map(|it| &it.writers);
            writers.any(|writer| writer.owner == owner && writer.claim.is_same(claim))
        };
        keys.len() == claims.len() && keys.iter().zip(claims).all(is_held)
    }

    /// A live writer of what `claim` would write that belongs to another director than `root`.
    pub fn rival(&self, players: &Players, root: Id, claim: &Claim) -> Option<Id> {
        let live = self.channels.get(&(claim.entity, claim.property.id()))?.live().iter();
        let overlapping = live.filter(|writer| writer.overlaps(claim.mask));
        overlapping.map(|writer| players[writer.owner.0].root).find(|&other| other != root)
    }

    /// What each writer within `root` writes, and whether it is to be given back.
    pub fn written_by(&self, players: &Players, root: Id) -> Vec<(Entity, Property, bool)> {
        let writers = self.channels.values().flat_map(|channel| &channel.writers);
        let own = writers.filter(|writer| players[writer.owner.0].root == root);
        own.map(|Writer { claim, .. }| (claim.entity, claim.property.whole(), claim.restores))
            .collect()
    }

    /// What some channels held before any timeline wrote them. It is `None` for one that the game
    /// has changed since its last writer ended.
    pub fn baselines(
        &self,
        world: &mut World,
        keys: impl Iterator<Item = Key>,
    ) -> Vec<(Entity, Property, Option<Value>)> {
        let keys: IndexSet<_, FxBuildHasher> = keys.chain(self.dirty.iter().copied()).collect();
        let channels = keys.iter().filter_map(|key| self.channels.get(key));
        let baseline = |channel: &Channel| {
            let mut value = channel.property.get(world, channel.entity)?;
            let is_taken = channel.held == ComponentMask::NONE
                && channel.remains.as_ref().is_some_and(|it| it.left != value);
            (channel.held | mask_of(&channel.writers)).copy(&channel.baseline, &mut value);
            Some((channel.entity, channel.property.clone(), (!is_taken).then_some(value)))
        };
        channels.filter_map(baseline).collect()
    }

    /// Has an entity's active flag written again, if a live track owns it.
    pub fn reassert_active(&mut self, entity: Entity) {
        let key = (entity, self.active);
        if self.channels.get(&key).is_some_and(|channel| !channel.live().is_empty()) {
            self.mark_dirty(key);
        }
    }

    /// Has a channel's sample slot chosen again, since its playhead has stopped or started.
    pub fn relist(&mut self, key: Key) {
        let top = self.channels.get(&key).and_then(|channel| channel.live().last());
        if top.is_some_and(|top| top.curve().is_some()) {
            self.mark_dirty(key);
        }
    }

    fn mark_dirty(&mut self, key: Key) {
        let Some(channel) = self.channels.get_mut(&key) else { return };
        if !std::mem::replace(&mut channel.is_dirty, true) {
            self.dirty.push(key);
        }
    }

    #[inline]
    pub fn is_dirty(&self) -> bool {
        !self.dirty.is_empty()
    }

    /// Writes every channel whose writers changed. One that would switch off an entity for which
    /// `stays_on` holds is left for later.
    pub fn flush(
        &mut self,
        world: &mut World,
        players: &Players,
        stays_on: impl Fn(&World, Entity) -> bool,
    ) {
        let now = world.clock().now();
        let time_of = |id| players.sample_time(id, now);
        self.blend_travel(players);
        let mut dirty = std::mem::take(&mut self.dirty);
        // Those that read where other entities are go last.
        let reads_others = |key: &Key| self.channels.get(key).is_some_and(Channel::reads_others);
        if !dirty.is_sorted_by_key(reads_others) {
            dirty.sort_by_key(reads_others);
        }
        dirty.retain(|&key| {
            self.refresh_inputs(world, players, key, Ended::Included, &time_of);
            let Some(channel) = self.channels.get_mut(&key) else { return false };
            channel.fold_ended(world, players);
            channel.evaluate(world, players, &time_of, &mut self.scratch);
            if key.1 == self.active
                && self.scratch == Value::Flag(false)
                && world.is_active(key.0)
                && stays_on(world, key.0)
            {
                return true;
            }
            channel.write(world, &self.scratch);
            pose_at_once(world, key.0, &self.scratch);
            channel.let_go(world);
            if let Some((moved, slot)) = self.lists.leave(key, std::mem::take(&mut channel.slot)) {
                self.channels.entry(moved).and_modify(|moved| moved.slot = slot);
            }
            match self.channels.get_mut(&key).filter(|channel| !channel.writers.is_empty()) {
                Some(channel) => {
                    let part = self.transform.iter().position(|&part| part == key.1);
                    let part = part.filter(|_| channel.property.is_of_transform());
                    channel.slot = self.lists.take((world, players), key, channel, part)
                }
                None => drop(self.channels.swap_remove(&key)),
            }
            false
        });
        self.dirty = dirty;
    }

    /// What a channel's live writers would give at other times; `None` if it has none.
    pub fn peek(
        &self,
        world: &World,
        players: &Players,
        key: Key,
        time_of: &impl Fn(Id) -> Time,
    ) -> Option<Value> {
        let channel = self.channels.get(&key).filter(|channel| !channel.live().is_empty())?;
        let mut value = Value::Unset;
        channel.evaluate(world, players, time_of, &mut value);
        Some(value)
    }

    /// Writes one channel as of the present instant, if it changes with time.
    pub fn refresh(&mut self, world: &mut World, players: &Players, key: Key) {
        let now = world.clock().now();
        let time_of = |id| players.sample_time(id, now);
        self.refresh_inputs(world, players, key, Ended::Skipped, &time_of);
        if self.write_moving(world, players, key, &time_of) {
            pose_at_once(world, key.0, &self.scratch);
        }
    }

    /// Writes every channel that changes with time, and says how many. `times` is by player, for
    /// those that move.
    pub fn sample(
        &mut self,
        world: &mut World,
        players: &Players,
        times: &[Time],
        source: &dyn Fn(&World, Owner) -> Source,
    ) -> usize {
        let sources = |world: &World, channel: &Channel| {
            Vec::from_iter(channel.live().iter().map(|writer| source(world, writer.owner)))
        };
        world.begin_zone("sample", |world| {
            let is_batched = |it: &&Channel| {
                matches!(it.slot, SampleSlot::Batch(..) | SampleSlot::Transform(..))
            };
            Vec::from_iter(
                self.channels.values().filter(is_batched).flat_map(|it| sources(world, it)),
            )
        });
        let batched = debug_span!("curves").in_scope(|| self.lists.sample_batches(world, times));
        world.end_zone();
        let _drivers = debug_span!("drivers").entered();
        let now = world.clock().now();
        let time_of = |id: Id| match players.stands_still(id) {
            true => players.sample_time(id, now),
            false => times[id.0 as usize],
        };
        for index in 0..self.lists.singles.len() {
            let Single { key, reads_others, last_seen } = self.lists.singles[index];
            if reads_others {
                self.refresh_inputs(world, players, key, Ended::Skipped, &time_of);
            }
            let found = match self.channels.get_index_mut(last_seen as usize) {
                Some((there, channel)) if *there == key => Some(channel),
                _ => self.channels.get_full_mut(&key).map(|(at, _, channel)| {
                    self.lists.singles[index].last_seen = at as u32;
                    channel
                }),
            };
            let Some(channel) = found else { continue };
            let [other, pose] = &mut self.step_scratch;
            world.begin_zone("sample", |world| sources(world, channel));
            match channel.baseline {
                Value::Constraints(_) => channel.write_steady(world, players, &time_of),
                Value::Pose(_) => _ = channel.write_moving(world, players, &time_of, pose),
                _ => _ = channel.write_moving(world, players, &time_of, other),
            }
            world.end_zone();
        }
        // Skeletons are otherwise posed all together, and no track could be named for that.
        if world.profiler().is_some() {
            for channel in self.channels.values().filter(|it| matches!(it.baseline, Value::Pose(_)))
            {
                world.begin_zone("pose", |world| sources(world, channel));
                world.pose_skeleton(channel.entity);
                world.end_zone();
            }
        }
        batched + self.lists.singles.len()
    }

    #[inline]
    pub fn has_moving_globals(&self) -> bool {
        !self.lists.globals.is_empty()
    }

    /// Takes the clock towards `until`, writing the global properties on each whole millisecond.
    ///
    /// They are the buses' volumes. Written at the ends of steps, they would make the mix depend on
    /// the step size.
    #[cold]
    pub fn sweep_globals(&mut self, world: &mut World, players: &Players, until: Time) {
        const PERIOD: Time = Time::from_flicks(Time::SECOND.flicks() / 1000);
        // Only the last ten minutes of a step, so that one of years is still quick.
        let from = world.clock().now().max(world.clock().step_end() - Time::SECOND * 600);
        let mut instant = from - from.wrapped(PERIOD) + PERIOD;
        while instant <= until.min(world.clock().step_end()) {
            world.advance_to(instant);
            for index in 0..self.lists.globals.len() {
                self.refresh(world, players, self.lists.globals[index]);
            }
            instant += PERIOD;
        }
    }

    fn write_moving(
        &mut self,
        world: &mut World,
        players: &Players,
        key: Key,
        time_of: &impl Fn(Id) -> Time,
    ) -> bool {
        let channel = self.channels.get(&key);
        channel.is_some_and(|it| it.write_moving(world, players, time_of, &mut self.scratch))
    }

    /// Brings up to date whatever a channel reads from other channels.
    #[inline]
    fn refresh_inputs(
        &mut self,
        world: &mut World,
        players: &Players,
        key: Key,
        ended: Ended,
        time_of: &impl Fn(Id) -> Time,
    ) {
        self.refresh_origins(world, players, key, time_of);
        self.refresh_headings(world, players, key, ended, time_of);
        self.refresh_morph(world, players, key, ended, time_of);
    }

    /// Brings up to date the transforms that a channel's drivers read.
    fn refresh_origins(
        &mut self,
        world: &mut World,
        players: &Players,
        key: Key,
        time_of: &impl Fn(Id) -> Time,
    ) {
        let channel = self.channels.get(&key).filter(|it| it.origins().next().is_some());
        let Some(channel) = channel else { return };
        let read =
            channel.origins().chain(world.parent(key.0)).flat_map(|entity| world.lineage(entity));
        let read: smallvec::SmallVec<[Entity; 16]> =
            read.filter(|&entity| entity != key.0).collect();
        for &entity in read.iter().rev() {
            world.catch_up_animators(entity);
        }
        for &entity in read.iter().rev() {
            self.refresh_headings(
                world,
                players,
                (entity, self.transform[0]),
                Ended::Skipped,
                time_of,
            );
            for index in 0..self.transform.len() {
                self.write_moving(world, players, (entity, self.transform[index]), time_of);
            }
        }
    }
}

/// Between the ends of steps nothing else would work out the joints.
fn pose_at_once(world: &mut World, entity: Entity, written: &Value) {
    if matches!(written, Value::Pose(_)) {
        world.pose_skeleton(entity);
    }
}

/// Whether a property is one that only a built-in track writes, and that has no name in files.
pub(crate) fn is_reserved(property: &Property) -> bool {
    property.field_name().starts_with('@')
}
