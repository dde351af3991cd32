//! How the world differed in the picture that a transition comes from.

use std::collections::BTreeMap;

use hecs::{Component, Entity};
use serde::{Deserialize, Serialize};

use super::Set;
use crate::animation::Skeleton;
use crate::scene::{Camera, View};
use crate::sprite::Sprite;
use crate::visual::{Environment, Light, Material, Shape};
use crate::{Transform, World};

/// The resource that says how entities differed in the picture that a transition comes from. In all
/// else, that picture shows the world as it is now.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OldSet {
    /// The entities whose own active flag was another.
    #[serde(skip)]
    pub was_active: BTreeMap<Entity, bool>,
    /// Whether a cutscene had the camera.
    #[serde(skip)]
    pub was_shot: bool,
    /// Entities that are gone, and that the sequencer can make again.
    #[serde(skip)]
    pub departed: Looks,
    /// What [`World::keeping_old_set`] has seen change.
    changed: Looks,
    #[serde(skip)]
    is_keeping: bool,
}

/// What some entities looked like.
#[derive(Default, Serialize, Deserialize)]
pub struct Looks(BTreeMap<Entity, Look>);

/// A field that is `None` is as the entity has it now.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Look {
    /// Its parent, and its place from that.
    pub place: Option<(Option<Entity>, Transform)>,
    pub is_active: Option<bool>,
    pub spawn_order: Option<u64>,
    pub shape: Option<Shape>,
    pub material: Option<Material>,
    pub light: Option<Light>,
    pub environment: Option<Environment>,
    pub sprite: Option<Sprite>,
    pub camera: Option<Camera>,
    /// With its hidden nodes. Only an entity that is gone has one here.
    #[serde(skip)]
    #[cfg_attr(not(feature = "render"), allow(dead_code))]
    pub model: Option<(Skeleton, Vec<usize>)>,
}

impl Look {
    fn of(world: &World, entity: Entity) -> Self {
        fn copy<C: Component + Clone>(world: &World, entity: Entity) -> Option<C> {
            world.get::<C>(entity).as_deref().cloned()
        }
        Self {
            place: world.local_transform(entity).map(|it| (world.parent(entity), it)),
            is_active: Some(world.is_active(entity)),
            spawn_order: world.spawn_order(entity),
            shape: copy(world, entity),
            material: Some(copy(world, entity).unwrap_or_default()),
            light: copy(world, entity),
            environment: copy(world, entity),
            sprite: copy(world, entity),
            camera: copy(world, entity),
            model: None,
        }
    }

    /// Takes each field that it lacks from `before`, if that differs from `after`. False if none does.
    fn keep(&mut self, before: Self, after: Self) -> bool {
        fn field<T: PartialEq>(own: &mut Option<T>, before: Option<T>, after: Option<T>) -> bool {
            if own.is_none() && before != after {
                *own = before;
            }
            own.is_some()
        }
        field(&mut self.place, before.place, after.place)
            | field(&mut self.is_active, before.is_active, after.is_active)
            | field(&mut self.spawn_order, before.spawn_order, after.spawn_order)
            | field(&mut self.shape, before.shape, after.shape)
            | field(&mut self.material, before.material, after.material)
            | field(&mut self.light, before.light, after.light)
            | field(&mut self.environment, before.environment, after.environment)
            | field(&mut self.sprite, before.sprite, after.sprite)
            | field(&mut self.camera, before.camera, after.camera)
    }
}

impl Looks {
    /// Those of some entities and all below them. It takes their models, so they must be despawned next.
    pub fn take(world: &mut World, roots: &[Entity]) -> Self {
        let all = Vec::from_iter(roots.iter().flat_map(|&root| world.subtree(root)));
        let mut looks = BTreeMap::from_iter(all.into_iter().map(|it| (it, Look::of(world, it))));
        looks.iter_mut().for_each(|(&entity, look)| look.model = take_model(world, entity));
        Self(looks)
    }
}

fn take_model(world: &mut World, entity: Entity) -> Option<(Skeleton, Vec<usize>)> {
    let hidden = world.hidden_nodes(entity);
    Some((world.ecs.remove_one(entity).ok()?, hidden))
}

impl OldSet {
    /// Whether it is the world as it is now.
    pub fn is_empty(&self) -> bool {
        self.was_active.is_empty() && self.departed.0.is_empty() && self.changed.0.is_empty()
    }

    /// The [game's own view](World::main_view) of it.
    pub fn main_view(&self, world: &World) -> Option<View> {
        Set::of(world, self).main_view()
    }

    /// What `read` makes of the world, with the entities that were moved back in their old places.
    pub fn with_old_places<T>(&self, world: &mut World, read: impl FnOnce(&mut World) -> T) -> T {
        let mut swapped = Vec::new();
        for (&entity, look) in &self.changed.0 {
            let old = look.place.filter(|it| it.0 == world.parent(entity));
            let both = world.get_mut::<Transform>(entity).zip(old);
            swapped.extend(both.map(|(own, old)| (entity, std::mem::replace(own, old.1))));
        }
        let answer = read(world);
        for (entity, present) in swapped {
            world.get_mut(entity).into_iter().for_each(|own| *own = present);
        }
        answer
    }

    pub(super) fn look(&self, entity: Entity) -> Option<&Look> {
        self.changed.0.get(&entity).or_else(|| self.departed.0.get(&entity))
    }

    pub(super) fn looks(&self) -> impl Iterator<Item = (Entity, &Look)> {
        self.changed.0.iter().chain(&self.departed.0).map(|(&entity, look)| (entity, look))
    }
}

impl World {
    /// Does `work`, and notes in the [`OldSet`] what it moves, changes, spawns and despawns.
    #[doc(hidden)]
    pub fn keeping_old_set<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = BTreeMap::from_iter(self.entities().map(|it| (it, Look::of(self, it))));
        self.resource_or_default::<OldSet>().is_keeping = true;
        let answer = work(self);
        let mut old = std::mem::take(self.resource_or_default::<OldSet>());
        // A joint gets an entity when it is first named, which changes no picture.
        for new in self.entities().filter(|it| !before.contains_key(it) && !self.is_socket(*it)) {
            old.changed.0.entry(new).or_default().is_active = Some(false);
        }
        for (entity, before) in before {
            let after = self.ecs.contains(entity).then(|| Look::of(self, entity));
            let mut look = old.changed.0.remove(&entity).unwrap_or_default();
            if look.keep(before, after.unwrap_or_default()) {
                old.changed.0.insert(entity, look);
            }
        }
        self.insert_resource(OldSet { is_keeping: false, ..old });
        answer
    }

    /// Keeps the models of entities that are about to be despawned, if the old set wants them.
    pub(crate) fn keep_old_models(&mut self, doomed: &[Entity]) {
        if self.resource::<OldSet>().is_some_and(|old| old.is_keeping) {
            for &entity in doomed {
                let model = take_model(self, entity);
                self.resource_or_default::<OldSet>().changed.0.entry(entity).or_default().model =
                    model;
            }
        }
    }
}
