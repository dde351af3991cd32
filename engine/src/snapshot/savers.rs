//! Opting components and resources in to snapshots.

use std::any::{Any, TypeId};
use std::marker::PhantomData;
use std::sync::Arc;

use hecs::{Component, Entity, EntityRef};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::MovedFiles;
use crate::World;

/// The second half of restoring a [`Part`], which changes the world and cannot fail.
pub type Commit = Box<dyn FnOnce(&mut World)>;

/// A system's own state in snapshots, where a plain resource will not do.
pub trait Part: Send + Sync + 'static {
    /// Gives the state. This comes before entities are read, so it may bring them up to date.
    fn save(&self, world: &mut World) -> Result<Value, String>;

    /// Checks a saved state, which is null if the snapshot has none. It may load assets, but must
    /// change nothing else. The commit is run once the entities are in place.
    fn load(&self, world: &mut World, saved: &Value) -> Result<Commit, String>;

    /// Tells `moved` what the files that a saved state names are called now. It is only asked if
    /// some are missing.
    fn find_moved_files(&self, _world: &mut World, _saved: &Value, _moved: &mut MovedFiles) {}

    /// Called when a restore has put the entities in place, before it gives them their state.
    fn entities_restored(&self, _world: &mut World, _saved: &Value) {}

    /// Called before any part is saved, and once every part has been restored.
    fn settle(&self, _world: &mut World) {}
}

pub(super) trait ComponentSaver: Send + Sync {
    fn save(&self, entity: EntityRef<'_>) -> Option<Result<Value, String>>;

    /// With `None`, the entity did not have the component.
    fn load(&self, entity: Entity, saved: Option<&Value>) -> Result<Commit, String>;
}

#[derive(Clone, Default)]
pub(crate) struct Savers {
    pub(super) components: Vec<(&'static str, TypeId, Arc<dyn ComponentSaver>)>,
    pub(super) parts: Vec<(&'static str, Arc<dyn Part>)>,
}

impl World {
    /// Saves every `C` in snapshots, under a `key` that must stay the same from release to release.
    /// Keys that begin with `@` are the engine's.
    pub fn save_component<C: Component + Serialize + DeserializeOwned>(
        &mut self,
        key: &'static str,
    ) {
        self.add_saver::<C>(key, Whole::<C>(PhantomData));
    }

    /// Saves the resource of type `R` in snapshots, under a `key` as for a component.
    pub fn save_resource<R: Any + Send + Serialize + DeserializeOwned>(
        &mut self,
        key: &'static str,
    ) {
        self.save_part(key, Resource::<R>(PhantomData));
    }

    /// Saves the state of `part` in snapshots, under a `key` as for a component.
    pub fn save_part(&mut self, key: &'static str, part: impl Part) {
        self.savers.parts.retain(|(other, _)| *other != key);
        self.savers.parts.push((key, Arc::new(part)));
    }

    /// Saves only the state of each `C` in snapshots. Its other fields come from its file.
    pub(crate) fn save_state<C: Component, S: Serialize + DeserializeOwned + 'static>(
        &mut self,
        key: &'static str,
        get: fn(&C) -> S,
        set: fn(&mut C, S),
    ) {
        self.add_saver::<C>(key, State { get, set });
    }

    fn add_saver<C: Component>(&mut self, key: &'static str, saver: impl ComponentSaver + 'static) {
        self.savers.components.retain(|(other, ..)| *other != key);
        self.savers.components.push((key, TypeId::of::<C>(), Arc::new(saver)));
    }
}

pub(super) fn encode<T: Serialize + DeserializeOwned>(value: &T) -> Result<Value, String> {
    fn has_null(json: &Value) -> bool {
        match json {
            Value::Array(list) => list.iter().any(has_null),
            Value::Object(fields) => fields.values().any(has_null),
            other => other.is_null(),
        }
    }
    let json = serde_json::to_value(value).map_err(|why| why.to_string())?;
    // A number that is not finite is written as null, and the snapshot would then never open.
    if has_null(&json) {
        decode::<T>(&json).map_err(|why| {
            format!("it would not load again, as with a number that is not finite: {why}")
        })?;
    }
    Ok(json)
}

pub(super) fn decode<T: DeserializeOwned>(json: &Value) -> Result<T, String> {
    T::deserialize(json)
        .or_else(|_| serde_path_to_error::deserialize(json).map_err(|why| why.to_string()))
}

struct Whole<C>(PhantomData<fn() -> C>);

impl<C: Component + Serialize + DeserializeOwned> ComponentSaver for Whole<C> {
    fn save(&self, entity: EntityRef<'_>) -> Option<Result<Value, String>> {
        entity.get::<&C>().map(|component| encode(&*component))
    }

    fn load(&self, entity: Entity, saved: Option<&Value>) -> Result<Commit, String> {
        let component = saved.map(decode::<C>).transpose()?;
        Ok(Box::new(move |world| match component {
            Some(component) => _ = world.ecs.insert_one(entity, component),
            None if world.ecs.satisfies::<&C>(entity) => _ = world.ecs.remove_one::<C>(entity),
            None => {}
        }))
    }
}

struct State<C, S> {
    get: fn(&C) -> S,
    set: fn(&mut C, S),
}

impl<C: Component, S: Serialize + DeserializeOwned + 'static> ComponentSaver for State<C, S> {
    fn save(&self, entity: EntityRef<'_>) -> Option<Result<Value, String>> {
        entity.get::<&C>().map(|component| encode(&(self.get)(&component)))
    }

    fn load(&self, entity: Entity, saved: Option<&Value>) -> Result<Commit, String> {
        let (state, set) = (saved.map(decode::<S>).transpose()?, self.set);
        Ok(Box::new(move |world| {
            if let Some((component, state)) = world.get_mut::<C>(entity).zip(state) {
                set(component, state);
            }
        }))
    }
}

struct Resource<R>(PhantomData<fn() -> R>);

impl<R: Any + Send + Serialize + DeserializeOwned> Part for Resource<R> {
    /// A list of one or of none, since a resource may itself be written as null.
    fn save(&self, world: &mut World) -> Result<Value, String> {
        world.resource::<R>().into_iter().map(encode).collect()
    }

    fn load(&self, _: &mut World, saved: &Value) -> Result<Commit, String> {
        // A snapshot from before the game had this resource leaves it as it is.
        let resource = decode::<Option<Vec<R>>>(saved)?.map(|mut list| list.pop());
        Ok(Box::new(move |world| match resource {
            Some(Some(resource)) => world.insert_resource(resource),
            Some(None) => _ = world.remove_resource::<R>(),
            None => {}
        }))
    }
}
