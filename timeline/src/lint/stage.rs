//! The scene with all that its timelines would ever spawn, so that one binding shows every target.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use cueline_engine::assets::{Handle, Place};
use cueline_engine::scene::Prefab;
use cueline_engine::{Diagnostic, Entity, World};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::fault;
use super::setup::settings_of;
use super::tree::{Playing, Tree};
use crate::Director;
use crate::compile::{Role, Span, Timeline};
use crate::effects::Effect;
use crate::sequencer::MAX_DEPTH;

/// Prefabs that spawn prefabs can double at each level.
const MAX_ENTITIES: u32 = 250_000;

#[derive(Default)]
pub(super) struct Stage {
    /// One for each director that runs by its own clock, and for each timeline that none reaches.
    pub trees: Vec<Tree>,
    /// Every timeline that is loaded, by path.
    pub timelines: Vec<Arc<Timeline>>,
    pub instances: IndexMap<Entity, Instance, FxBuildHasher>,
    /// The clips that cannot spawn.
    pub faults: Vec<Diagnostic>,
    /// Each instance by its parent, name and prefab.
    spawned: FxHashMap<(Entity, Arc<str>, Handle<Prefab>), Entity>,
    /// The empty entities on which timelines that nothing plays are bound.
    bare: Vec<(Entity, Handle<Timeline>)>,
}

/// What has been spawned for the clips that put one prefab in one place.
pub(super) struct Instance {
    prefab: Handle<Prefab>,
    /// Of the first such clip.
    pub place: Place,
    /// How many prefabs deep it is, from 1.
    pub depth: usize,
    /// How many of each its prefab has.
    pub entities: u64,
    pub effects: u64,
}

impl Stage {
    pub fn spawn_all(world: &mut World) -> Self {
        let mut stage = Self { timelines: world.assets().all().collect(), ..Self::default() };
        stage.timelines.sort_by(|one, other| one.handle.path().cmp(other.handle.path()));
        stage.fill(world);
        let played: FxHashSet<_> = stage.playings().map(|it| Arc::as_ptr(&it.1.timeline)).collect();
        for timeline in stage.timelines.iter().filter(|it| !played.contains(&Arc::as_ptr(*it))) {
            let entity = world.spawn(&format!("({})", timeline.name()), None, ());
            stage.bare.push((entity, timeline.handle.clone()));
        }
        if !stage.bare.is_empty() {
            stage.fill(world);
        }
        stage
    }

    /// Despawns all that was added.
    pub fn despawn_all(self, world: &mut World) {
        for entity in self.instances.into_keys().chain(self.bare.into_iter().map(|it| it.0)) {
            if world.ecs().contains(entity) {
                world.despawn(entity);
            }
        }
    }

    /// Every playing, with its tree.
    pub fn playings(&self) -> impl Iterator<Item = (&Tree, &Playing)> {
        self.trees.iter().flat_map(|tree| tree.playings.iter().map(move |it| (tree, it)))
    }

    /// Whether `entity` is a part of something that a timeline spawns.
    pub fn is_spawned(&self, world: &World, entity: Entity) -> bool {
        self.instance_around(world, entity).is_some()
    }

    /// The nearest instance that `entity` is a part of.
    pub fn instance_around(&self, world: &World, entity: Entity) -> Option<(Entity, &Instance)> {
        world.lineage(entity).find_map(|above| Some((above, self.instances.get(&above)?)))
    }

    /// What has been spawned for a span, if it is a prefab clip.
    pub fn instance_of(
        &self,
        world: &World,
        playing: &Playing,
        span: &Span,
    ) -> Option<(Entity, &Instance)> {
        let Role::Spawn(spawn) = &span.role else { return None };
        let (parent, handle) = (playing.target(span.track)?, spawn.prefab.clone()?);
        let name =
            spawn.name.clone().or_else(|| Some(world.assets().get(&handle)?.name().into()))?;
        let entity = *self.spawned.get(&(parent, name, handle))?;
        Some((entity, self.instances.get(&entity)?))
    }

    /// Each instance may bring directors, and targets under which more can be spawned.
    fn fill(&mut self, world: &mut World) {
        for round in 0.. {
            crate::effects::notice(world);
            let trees = self.grow(world);
            let before = self.instances.len();
            if round <= MAX_DEPTH {
                trees.iter().flat_map(|tree| &tree.playings).for_each(|it| self.spawn(world, it));
            }
            if self.instances.len() == before {
                self.trees = outermost(trees);
                return;
            }
        }
    }

    fn grow(&self, world: &mut World) -> Vec<Tree> {
        let mut directors: Vec<_> =
            world.entities().filter_map(|it| Some((it, settings_of(world, it)?, false))).collect();
        directors.extend(self.bare.iter().map(|(entity, timeline)| {
            (*entity, Director::new(timeline.clone()).paused().settings, true)
        }));
        let grow = |(entity, settings, is_bare)| Tree::grow(world, entity, settings, is_bare);
        directors.into_iter().filter_map(grow).collect()
    }

    fn spawn(&mut self, world: &mut World, playing: &Playing) {
        for span in playing.distinct_spans() {
            let Role::Spawn(spawn) = &span.role else { continue };
            let Some((track, Some(parent))) = playing.track(span.track) else { continue };
            let Some(handle) = &spawn.prefab else { continue };
            let Some(prefab) = world.assets().get(handle) else { continue };
            let name = spawn.name.clone().unwrap_or_else(|| prefab.name().into());
            let is_alike = |it| self.instances.get(&it).is_some_and(|it| it.prefab == *handle);
            let around = self.instance_around(world, playing.entity);
            let depth = 1 + around.map_or(0, |(_, instance)| instance.depth);
            let key = (parent, name.clone(), handle.clone());
            if world.lineage(playing.entity).any(is_alike) {
                // An `if` may be what ends the recursion.
                if track.condition.is_none() && playing.conditions.is_empty() {
                    let message = format!("the prefab `{name}` spawns itself, in a cycle");
                    let fault = fault("cycle", message, &spawn.place);
                    self.faults.push(fault.with_help("remove the clip, or give its track an `if`"));
                }
            } else if depth > MAX_DEPTH {
                let message = format!("prefabs are nested deeper than the limit of {MAX_DEPTH}");
                let fault = fault("spawn-limit", message, &spawn.place);
                let help = "spawn some of them side by side, from one timeline";
                self.faults.push(fault.with_outcome("nothing is spawned").with_help(help));
            } else if world.ecs().len() > MAX_ENTITIES {
                let message = format!("prefabs bring the scene past {MAX_ENTITIES} entities");
                let fault = fault("too-many", message, &spawn.place);
                self.faults.push(fault.with_outcome("what this one holds is not checked"));
            } else if let Entry::Vacant(vacancy) = self.spawned.entry(key) {
                let entity = prefab.spawn(world, &name, Some(parent));
                let is_effect = |&it: &Entity| world.get::<Effect>(it).is_some();
                let instance = Instance {
                    prefab: handle.clone(),
                    place: spawn.place.clone(),
                    depth,
                    entities: world.subtree(entity).count() as u64,
                    effects: world.subtree(entity).filter(is_effect).count() as u64,
                };
                vacancy.insert(entity);
                self.instances.insert(entity, instance);
            }
        }
    }
}

/// Leaves out the directors that others drive. Of those that drive each other, the first stays.
fn outermost(trees: Vec<Tree>) -> Vec<Tree> {
    let order: FxHashMap<_, _> =
        trees.iter().enumerate().map(|(at, it)| (it.director, at)).collect();
    let mut drives = FxHashSet::default();
    for (driver, tree) in trees.iter().enumerate() {
        drives.extend(tree.driven().filter_map(|it| Some((driver, *order.get(&it)?))));
    }
    let prevails =
        |&&(driver, child): &&(usize, usize)| driver < child || !drives.contains(&(child, driver));
    let driven: FxHashSet<_> = drives.iter().filter(prevails).map(|(_, child)| *child).collect();
    trees.into_iter().enumerate().filter(|(at, _)| !driven.contains(at)).map(|it| it.1).collect()
}
