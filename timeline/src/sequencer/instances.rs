//! The instances of prefab clips.

use std::ops::Range;

use cueline_engine::hecs::Or;
use cueline_engine::particles::Emitter;
use cueline_engine::{Diagnostic, Entity, Time, Transform, World};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Sequencer;
use super::limits::{
    MAX_DEPTH, MAX_ENTITIES, NESTED_MAX_EFFECTS, NESTED_MAX_ENTITIES, NESTED_MAX_INSTANCES,
};
use super::records::JournalState;
use super::wrappers::Wrappers;
use crate::compile::{ItemIndex, Passage, Role};
use crate::director::Director;
use crate::playback::Id;

/// On the root of an instance that a timeline spawned.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Instance {
    /// How many prefabs deep it is.
    depth: usize,
    /// Its director's order of creation.
    director: u64,
    /// When play would spawn it. Siblings keep this order however they came to be, since a target
    /// finds the last of two entities with the same name.
    rank: (Time, SmallVec<[u32; 8]>),
}

impl Sequencer {
    /// In a player's time: when its director spawns and despawns the instance that has `entity`.
    pub(super) fn lifetime(&self, world: &World, id: Id, entity: Entity) -> Option<Range<Time>> {
        let instance = world.lineage(entity).find(|&it| world.get::<Instance>(it).is_some())?;
        self.players.family(self.players[id].root).into_iter().find_map(|owner| {
            let open = self.states[owner].open.iter().find(|it| it.instance == Some(instance))?;
            let span = self.players[owner].span(open.span);
            let [start, end] = [span.start, span.end].map(|time| match owner == id {
                true => Some(time),
                false => self.players.local_time(
                    id,
                    self.players.outermost_time(owner, self.players[owner].timeline.clamp(time)),
                ),
            });
            Some(
                start.unwrap_or(-Time::FOREVER)
                    ..end.filter(|_| span.end < Time::FOREVER).unwrap_or(Time::FOREVER),
            )
        })
    }

    /// Spawns the instance of an open prefab span, under its track's target or else its director.
    pub(super) fn spawn_instance(&mut self, world: &mut World, id: Id, index: u32) {
        let timeline = self.players[id].timeline.clone();
        let span = &timeline.spans[index as usize];
        let (Role::Spawn(spawn), Ok(at)) = (&span.role, self.states[id].find_open(index)) else {
            return;
        };
        let Some(prefab) = spawn.prefab.as_ref().and_then(|prefab| world.assets().get(prefab))
        else {
            return;
        };
        let (root, entity) = (self.players[id].root, self.states[id].entity);
        let target = self.states[id].tracks[span.track as usize].target;
        self.states[id].open[at].target = target;
        if target.is_none()
            && (self.is_spawned_later(world, id, span.track) || !world.ecs().contains(entity))
        {
            return;
        }
        if self.done_early.take(&self.players[id], ItemIndex::Span(index)) {
            // The game has had this one, and has despawned it.
            self.states[id].open[at].instance = Some(Entity::DANGLING);
            return;
        }
        let outer = world.lineage(entity).find_map(|it| Some(world.get::<Instance>(it)?.depth));
        let depth = 1 + outer.unwrap_or(0);
        if let Some(refusal) = refusal(world, depth, self.wrappers) {
            self.counters.drops += 1;
            let fault = Diagnostic::warning(refusal).with_outcome("nothing is spawned");
            return self.warn(world, id, "spawn-limit", fault.at(spawn.place.clone()));
        }
        let parent = target.unwrap_or(entity);
        let director = self.players.order(root);
        let rank = self.rank(id, index);
        let is_later = |sibling: &&Entity| {
            let other = world.get::<Instance>(**sibling);
            other.is_some_and(|other| other.director == director && other.rank > rank)
        };
        let first_later =
            world.children(Some(parent)).iter().rev().take_while(is_later).last().copied();

        let name = spawn.name.as_deref().unwrap_or(prefab.name());
        let instance = prefab.spawn(world, name, Some(parent));
        world.get_mut(instance).into_iter().for_each(|transform| spawn.overrides.apply(transform));
        world.insert(instance, Instance { depth, director, rank });
        if let Some(sibling) = first_later.filter(|&sibling| sibling != instance) {
            world.place_before(instance, sibling);
        }
        self.states[id].open[at].instance = Some(instance);
        if world.is_sought(instance) {
            self.admit_instance(world, id);
        }
        // An item clock has a cost, so only instances with something to time get one.
        let is_timed = |it| {
            world.ecs().satisfies::<Or<&Emitter, &Director>>(it)
                || self.wrappers.is_wrapper(world, it)
        };
        if !world.subtree(instance).any(is_timed) {
            return;
        }
        self.begin_item(world, (id, index), Some(instance), self.passage(Passage::Played));
        self.register(world);
        let wrappers = self.wrappers;
        for entity in world.subtree(instance).filter(|&it| !wrappers.is_led(world, it)) {
            if let Some(&director) = self.by_entity.get(&entity) {
                self.take_clip_clock(world, director, (id, index), false);
            }
        }
    }

    /// A scrub opens its next span with no sync in between, and that may depend on a new instance:
    /// through a slot, or through where an earlier path clip has taken it.
    fn admit_instance(&mut self, world: &mut World, id: Id) {
        self.recast(world, id);
        self.rehearsed.clear();
        let timeline = self.players[id].timeline.clone();
        for index in self.unsettled_spans(world, id) {
            if timeline.spans[index as usize].sampled.is_some() {
                self.redrive(world, id, index, false);
            }
        }
    }

    /// When play comes to a span, and its depth-first order among those of that instant.
    pub(super) fn rank(&self, id: Id, index: u32) -> (Time, SmallVec<[u32; 8]>) {
        let start = self.players.outermost_time(id, self.players[id].span(index).start);
        (start, self.players.route(id, index))
    }

    /// Gives the instance of an open span its clip's present rank.
    pub(super) fn rerank(&self, world: &mut World, id: Id, index: u32, instance: Entity) {
        if let Some(instance) = world.get_mut::<Instance>(instance) {
            instance.rank = self.rank(id, index);
        }
    }

    /// Moves the instances that say `detach` to the top of the scene, where they are, and forgets them.
    pub(super) fn hand_over_instances(&mut self, world: &mut World, root: Id) {
        let mut handed = Vec::new();
        for id in self.players.family(root) {
            for at in 0..self.states[id].open.len() {
                let open = &self.states[id].open[at];
                if matches!(&self.players[id].span(open.span).role, Role::Spawn(spawn) if spawn.detach)
                {
                    if open.clock.is_some() {
                        self.update_items(world, root);
                    }
                    self.end_item(world, id, at, Passage::Outlived);
                    let open = &mut self.states[id].open[at];
                    open.told = JournalState::Forgotten;
                    handed.extend(open.instance.take());
                }
            }
        }
        if handed.is_empty() {
            return;
        }
        self.flush_early(world, root);
        handed.sort_by_cached_key(|&instance| {
            world.get::<Instance>(instance).map(|instance| instance.rank.clone())
        });
        handed.into_iter().for_each(|instance| hand_over(world, instance));
    }
}

/// Moves an instance to the top of the scene, and keeps it where it is in the world.
pub(super) fn hand_over(world: &mut World, instance: Entity) {
    let placed = Transform::from_affine(world.world_transform(instance));
    world.set_parent(instance, None);
    world.get_mut::<Transform>(instance).into_iter().for_each(|transform| *transform = placed);
}

/// Why there may be no new instance `depth` prefabs deep.
fn refusal(world: &World, depth: usize, wrappers: &dyn Wrappers) -> Option<String> {
    let passed = |limit: usize, things: &str| {
        Some(format!("prefabs within prefabs have passed the limit of {limit} {things}"))
    };
    let ecs = world.ecs();
    if depth > MAX_DEPTH {
        Some(format!("prefabs are nested deeper than the limit of {MAX_DEPTH}"))
    } else if ecs.len() > MAX_ENTITIES {
        Some(format!("the world has passed the limit of {MAX_ENTITIES} entities"))
    } else if depth == 1 {
        None
    } else if ecs.len() > NESTED_MAX_ENTITIES {
        passed(NESTED_MAX_ENTITIES as usize, "entities")
    } else if ecs.query::<&Instance>().iter().len() >= NESTED_MAX_INSTANCES {
        passed(NESTED_MAX_INSTANCES, "instances")
    } else if wrappers.count(world) >= NESTED_MAX_EFFECTS {
        passed(NESTED_MAX_EFFECTS, "effects")
    } else {
        None
    }
}
