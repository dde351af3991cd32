//! Reading an entity's components from a file, by the keys that they are registered under.

use std::sync::Arc;

use hecs::{Component, Entity, EntityBuilder};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::assets::{Fields, Json, Loader};
use crate::format::{self, Codec, Definitions, Plain};
use crate::{Diagnostic, World};

/// A component as a file describes it, ready to be added to any number of entities.
pub struct Blueprint(pub(super) Add);

type Add = Box<dyn Fn(&mut EntityBuilder, &mut World) + Send + Sync>;

impl Blueprint {
    /// Gives each entity a copy of `component`.
    pub fn of(component: impl Component + Clone) -> Self {
        Self::new(move |entity, _| _ = entity.add(component.clone()))
    }

    /// Runs `add` for each entity about to be spawned, when all that its file reaches is loaded.
    pub fn new(add: impl Fn(&mut EntityBuilder, &mut World) + Send + Sync + 'static) -> Self {
        Self(Box::new(add))
    }
}

type Reader = Arc<dyn Fn(Json<'_>, &mut Loader<'_>) -> Result<Blueprint, Diagnostic> + Send + Sync>;

type Test = fn(&hecs::World, Entity) -> bool;

#[derive(Default)]
pub(crate) struct ComponentReaders {
    known: Arc<Vec<(&'static str, Reader, Test)>>,
    stand_ins: Arc<Vec<Arc<str>>>,
    /// Readers of several keys of an entity at once, and those keys.
    groups: Arc<Vec<GroupReader>>,
    group_keys: Arc<Vec<(&'static str, Test)>>,
    /// Readers of fields at the top of a scene's file.
    pub of_scenes: Vec<(SettingReader, Describe)>,
    /// For each key or group of keys, the part of an entity's schema that is about it.
    pub described: Vec<Description>,
}

type Description = Box<dyn Fn(&mut Definitions) -> Value + Send + Sync>;
type SettingReader = fn(&mut Fields<'_>) -> SceneSetting;
type Describe = fn(&mut Definitions) -> Value;

type GroupReader = fn(&mut Fields<'_>, &mut Loader<'_>) -> Option<Blueprint>;

/// What a scene does to the world when it is spawned.
pub(crate) type SceneSetting = Box<dyn Fn(&mut World) + Send + Sync>;

impl ComponentReaders {
    pub fn add_group<const N: usize>(
        &mut self,
        read: GroupReader,
        describe: Describe,
        keys: [(&'static str, Test); N],
    ) {
        self.described.push(Box::new(describe));
        Arc::make_mut(&mut self.groups).push(read);
        Arc::make_mut(&mut self.group_keys).extend(keys);
    }

    /// The components that an entity is written with.
    pub(super) fn read(fields: &mut Fields<'_>, loader: &mut Loader<'_>) -> Vec<Blueprint> {
        let Self { known, stand_ins, groups, .. } = &*loader.world().component_readers;
        let (known, stand_ins, groups) = (known.clone(), stand_ins.clone(), groups.clone());
        let read = |(key, read, _): &(&'static str, Reader, Test)| {
            fields.lenient_with(key, |json| read(json, loader))
        };
        let mut components: Vec<_> = known.iter().filter_map(read).collect();
        let stand_ins: Vec<_> =
            stand_ins.iter().filter(|key| fields.allow_named(key)).cloned().collect();
        if !stand_ins.is_empty() {
            components.push(Blueprint::of(StandIns(stand_ins)));
        }
        components.extend(groups.iter().filter_map(|read| read(fields, loader)));
        components
    }
}

/// The keys of the stand-in components that an entity was written with.
#[derive(Clone)]
struct StandIns(Vec<Arc<str>>);

impl World {
    /// Lets entities in scene and prefab files have a `C` under `key`, read with serde. Its
    /// [`Handle`](crate::assets::Handle)s are written as references, and load with the file.
    pub fn add_component<C: Component + Clone + DeserializeOwned>(&mut self, key: &'static str) {
        self.add_component_reader::<C>(key, |json, loader| {
            loader.deserialize::<C>(json).map(Blueprint::of)
        });
    }

    /// As [`add_component`](Self::add_component), for one that refers to assets or checks itself.
    pub fn add_component_reader<C: Component>(
        &mut self,
        key: &'static str,
        read: impl Fn(Json<'_>, &mut Loader<'_>) -> Result<Blueprint, Diagnostic>
        + Send
        + Sync
        + 'static,
    ) {
        let readers = Arc::make_mut(&mut self.component_readers.known);
        readers.retain(|(other, ..)| *other != key);
        readers.push((key, Arc::new(read), |ecs, entity| ecs.satisfies::<&C>(entity)));
    }

    /// Adds a component that is read as its type says, and saved as it is.
    pub(crate) fn add_plain_component<C>(&mut self, key: &'static str, description: &'static str)
    where
        C: Component + Clone + Serialize + DeserializeOwned,
        Plain: for<'a> Codec<'a, C>,
    {
        self.save_component::<C>(key);
        self.add_component_reader::<C>(key, |json, _| Plain.read(json).map(Blueprint::of));
        self.describe_component(key, description, format::schema_of::<C>);
    }

    /// Gives the component under `key` its place in the schema of entities.
    #[doc(hidden)]
    pub fn describe_component(
        &mut self,
        key: &'static str,
        description: &'static str,
        schema: Describe,
    ) {
        let describe =
            move |all: &mut _| format::derive::field(key, description, schema(all), None, false);
        self.component_readers.described.push(Box::new(describe));
    }

    /// Accepts an unregistered component under `key`, for tools that lack the game's code. Its
    /// value is not read, but it satisfies a slot that requires it.
    #[doc(hidden)]
    pub fn add_stand_in_component(&mut self, key: &str) {
        if self.has_component(Entity::DANGLING, key).is_none() {
            Arc::make_mut(&mut self.component_readers.stand_ins).push(key.into());
        }
    }

    /// The keys under which components have been added.
    #[doc(hidden)]
    pub fn component_keys(&self) -> impl Iterator<Item = &str> {
        let ComponentReaders { known, stand_ins, .. } = &*self.component_readers;
        known.iter().map(|(key, ..)| *key).chain(stand_ins.iter().map(|key| &**key))
    }

    /// Whether `entity` has the component that files write under `key`; `None` for an unknown key.
    pub fn has_component(&self, entity: Entity, key: &str) -> Option<bool> {
        let ComponentReaders { known, group_keys, stand_ins, .. } = &*self.component_readers;
        let mut tests =
            known.iter().map(|(key, _, test)| (*key, *test)).chain(group_keys.iter().copied());
        if let Some((_, test)) = tests.find(|(other, _)| other.eq_ignore_ascii_case(key)) {
            return Some(test(&self.ecs, entity));
        }
        let has_key = |keys: &[Arc<str>]| keys.iter().any(|it| it.eq_ignore_ascii_case(key));
        has_key(stand_ins).then(|| self.get::<StandIns>(entity).is_some_and(|own| has_key(&own.0)))
    }
}
