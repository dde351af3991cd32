//! Reading an entity's components from a file, by the keys that they are registered under.

use std::sync::Arc;

use hecs::{Component, Entity, EntityBuilder};
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use super::origin::{Origin, OriginFile};
use crate::animation::{Animator, AnimatorSpec, Skeleton};
use crate::assets::{Fields, Json, Loader, Place};
use crate::{Diagnostic, World};

/// A component as a file describes it, ready to be added to any number of entities.
pub struct Blueprint(Add);

type Add = Box<dyn Fn(&mut EntityBuilder, &mut World) + Send + Sync>;

impl Blueprint {
    /// Gives each entity a copy of `component`.
    pub fn of(component: impl Component + Clone) -> Self {
        Self::new(move |entity, _| {
            entity.add(component.clone());
        })
    }

    /// Runs `add` for each entity about to be spawned, when all that its file reaches is loaded.
    pub fn new(add: impl Fn(&mut EntityBuilder, &mut World) + Send + Sync + 'static) -> Self {
        Self(Box::new(add))
    }
}

type Reader = Arc<dyn Fn(Json<'_>, &mut Loader<'_>) -> Result<Blueprint, Diagnostic> + Send + Sync>;

type Test = fn(&hecs::World, Entity) -> bool;

#[derive(Clone, Default)]
pub(crate) struct ComponentReaders {
    known: Arc<Vec<(&'static str, Reader, Test)>>,
    stand_ins: Arc<Vec<Arc<str>>>,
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

    /// Lets files have a component under `key` whose code is not here, unless one is known. It is
    /// not read, but meets a slot's demand.
    #[doc(hidden)]
    pub fn add_stand_in_component(&mut self, key: &str) {
        if self.has_component(Entity::DANGLING, key).is_none() {
            Arc::make_mut(&mut self.component_readers.stand_ins).push(key.into());
        }
    }

    /// The keys under which components have been added.
    #[doc(hidden)]
    pub fn component_keys(&self) -> impl Iterator<Item = &str> {
        let ComponentReaders { known, stand_ins } = &self.component_readers;
        known.iter().map(|(key, ..)| *key).chain(stand_ins.iter().map(|key| &**key))
    }

    /// Whether `entity` has the component that files write under `key`; `None` for an unknown key.
    pub fn has_component(&self, entity: Entity, key: &str) -> Option<bool> {
        let built_in: [(&str, Test); 2] = [
            ("animator", |ecs, entity| ecs.satisfies::<&Animator>(entity)),
            ("model", |ecs, entity| ecs.satisfies::<&Skeleton>(entity)),
        ];
        let mut known =
            self.component_readers.known.iter().map(|(key, _, test)| (*key, *test)).chain(built_in);
        known
            .find(|(other, _)| other.eq_ignore_ascii_case(key))
            .map(|(_, test)| test(&self.ecs, entity))
            .or_else(|| {
                let is_among =
                    |keys: &[Arc<str>]| keys.iter().any(|it| it.eq_ignore_ascii_case(key));
                is_among(&self.component_readers.stand_ins)
                    .then(|| self.get::<StandIns>(entity).is_some_and(|own| is_among(&own.0)))
            })
    }
}

/// An entity and its children as a file describes them.
pub(crate) struct Template {
    pub name: Arc<str>,
    active: bool,
    /// The node of its parent's model that it hangs from.
    joint: Option<(Arc<str>, Place)>,
    components: Vec<Blueprint>,
    pub(super) children: Vec<Template>,
    pub(super) origin: Option<Origin>,
}

impl Template {
    pub fn read(fields: &mut Fields<'_>, loader: &mut Loader<'_>) -> Result<Self, Diagnostic> {
        fields.allow(&["id"]);
        fields.advise("a game lists its own components in `actions.json`");
        let name: Arc<str> = fields.lenient("name").unwrap_or_default();
        if name.contains(['/', '\\']) {
            let fault = fields
                .whole()
                .fault(format!("no path can lead to `{name}`, since its name has a slash"));
            fields.whole().report(fault);
        }
        let readers = loader.world().component_readers.clone();
        let read = |(key, read, _): &(&'static str, Reader, Test)| {
            fields.lenient_with(key, |json| read(json, loader))
        };
        let mut components: Vec<_> = readers.known.iter().filter_map(read).collect();
        let stand_ins: Vec<_> =
            readers.stand_ins.iter().filter(|key| fields.allow_named(key)).cloned().collect();
        if !stand_ins.is_empty() {
            components.push(Blueprint::of(StandIns(stand_ins)));
        }
        components.extend(AnimatorSpec::read(fields, loader));
        let active = fields.lenient("active").unwrap_or(true);
        let children = fields.items("children", |child| {
            let joint = child.lenient_with("joint", |json| Ok((json.read()?, json.place())));
            Ok(Self { joint, ..Self::read(child, loader)? })
        });
        Ok(Self { name, active, joint: None, components, children, origin: None })
    }

    /// An entity with nothing but children.
    pub fn group(children: Vec<Self>) -> Self {
        Self {
            name: "".into(),
            active: true,
            components: Vec::new(),
            children,
            origin: None,
            joint: None,
        }
    }

    /// Tells these siblings, and all below them, where in `file` they stand.
    pub fn locate(siblings: &mut [Self], file: &OriginFile, above: &[(Arc<str>, u32)]) {
        let mut namesakes = FxHashMap::<Arc<str>, u32>::default();
        for template in siblings {
            let earlier = namesakes.entry(template.name.clone()).or_default();
            let route: Vec<_> =
                above.iter().cloned().chain([(template.name.clone(), *earlier)]).collect();
            *earlier += 1;
            Self::locate(&mut template.children, file, &route);
            template.origin = Some(Origin::new(file.clone(), route));
        }
    }

    /// Notes these siblings, and all below them, by their origins.
    pub fn index<'a>(siblings: &'a [Self], index: &mut FxHashMap<&'a Origin, &'a Self>) {
        for template in siblings {
            index.extend(template.origin.iter().map(|origin| (origin, template)));
            Self::index(&template.children, index);
        }
    }

    /// Its own components, without its children.
    pub fn build(&self, world: &mut World) -> EntityBuilder {
        let mut builder = EntityBuilder::new();
        self.components.iter().for_each(|blueprint| (blueprint.0)(&mut builder, world));
        if let Some(origin) = &self.origin {
            builder.add(origin.clone());
        }
        builder
    }

    pub fn spawn(&self, world: &mut World, name: &str, parent: Option<Entity>) -> Entity {
        let entity = self.spawn_alone(world, name, parent);
        for child in &self.children {
            let holder = child.holder(world, entity);
            child.spawn(world, &child.name, Some(holder));
        }
        entity
    }

    /// As [`spawn`](Self::spawn), without its children.
    pub(super) fn spawn_alone(
        &self,
        world: &mut World,
        name: &str,
        parent: Option<Entity>,
    ) -> Entity {
        let mut builder = self.build(world);
        let entity = world.spawn(name, parent, builder.build());
        world.set_active(entity, self.active);
        entity
    }

    /// The entity to spawn it under: the one that follows its joint, or else `parent`.
    pub(super) fn holder(&self, world: &mut World, parent: Entity) -> Entity {
        let Some((joint, place)) = &self.joint else { return parent };
        world.socket(parent, joint).unwrap_or_else(|| {
            let message = format!("`{}` has no model with a node `{joint}`", world.name(parent));
            let mut fault = Diagnostic::warning(message).with_outcome("`joint` is ignored");
            if let Some(meant) = world.likely_node(parent, joint) {
                fault = fault.with_help(format!("did you mean `{meant}`?"));
            }
            world.diagnostics.report(fault.at(place.clone()));
            parent
        })
    }
}
