//! The world, with its components and resources. Each module adds methods of its own to it.

use std::any::{Any, TypeId};

use hecs::{Component, Entity};
use rustc_hash::FxHashMap;

use crate::actions::Actions;
use crate::assets::{Assets, Diagnostics, Handle};
use crate::input::Input;
use crate::journal::Journal;
use crate::overlay::Overlay;
use crate::profile::Profiler;
use crate::properties::Properties;
use crate::scene::{ComponentReaders, Hierarchy, Scene, Variables};
use crate::snapshot::Savers;
use crate::time::{Clock, Time};

/// Everything that a simulation is made of: entities, clock, assets, journal and resources.
///
/// Components live in a plain [`hecs::World`], which you may query freely. Spawn, despawn, rename
/// and reparent through this type, so that the hierarchy knows.
// Its large parts are boxed, since a host moves it to and fro for each event.
pub struct World {
    pub(crate) ecs: Box<hecs::World>,
    pub(crate) clock: Clock,
    pub(crate) hierarchy: Box<Hierarchy>,
    pub(crate) variables: Box<Variables>,
    pub(crate) journal: Journal,
    pub(crate) assets: Box<Assets>,
    pub(crate) diagnostics: Box<Diagnostics>,
    pub(crate) actions: Actions,
    pub(crate) properties: Box<Properties>,
    pub(crate) component_readers: Box<ComponentReaders>,
    pub(crate) savers: Box<Savers>,
    /// The scenes that have been spawned since the last was replaced.
    pub(crate) scenes: Vec<Handle<Scene>>,
    pub(crate) scenes_replaced: u64,
    pub(crate) profiler: Option<Box<Profiler>>,
    resources: FxHashMap<TypeId, Box<dyn Any + Send>>,
    revision: u64,
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

impl World {
    /// An empty world, with the built-in actions, properties and components registered.
    pub fn new() -> Self {
        Self::from_ecs(hecs::World::new())
    }

    /// A world around entities that you already have. Give names to those that paths should
    /// find with [`enroll`](Self::enroll).
    pub fn from_ecs(ecs: hecs::World) -> Self {
        let mut world = Self {
            ecs: Box::new(ecs),
            clock: Clock::default(),
            hierarchy: Box::default(),
            variables: Box::default(),
            journal: Journal::default(),
            assets: Box::default(),
            diagnostics: Box::default(),
            actions: Actions::default(),
            properties: Box::default(),
            component_readers: Box::default(),
            savers: Box::default(),
            scenes: Vec::new(),
            scenes_replaced: 0,
            profiler: None,
            resources: FxHashMap::default(),
            revision: 0,
        };
        crate::scene::install(&mut world);
        crate::animation::install(&mut world);
        crate::overlay::install(&mut world);
        crate::particles::install(&mut world);
        crate::sprite::install(&mut world);
        crate::visual::install(&mut world);
        crate::audio::install(&mut world);
        world
    }

    /// The entities and their components.
    #[inline]
    pub fn ecs(&self) -> &hecs::World {
        &self.ecs
    }

    /// The entities and their components, to change.
    #[inline]
    pub fn ecs_mut(&mut self) -> &mut hecs::World {
        self.touch();
        &mut self.ecs
    }

    /// A component of `entity`, if it is alive and has one.
    pub fn get<C: Component>(&self, entity: Entity) -> Option<hecs::Ref<'_, C>> {
        self.ecs.get::<&C>(entity).ok()
    }

    /// A component of `entity` to change, if it is alive and has one.
    pub fn get_mut<C: Component>(&mut self, entity: Entity) -> Option<&mut C> {
        self.ecs.query_one_mut::<&mut C>(entity).ok()
    }

    /// Adds a component to `entity`, replacing one of its type. False if the entity is gone.
    pub fn insert(&mut self, entity: Entity, component: impl Component) -> bool {
        self.ecs_mut().insert_one(entity, component).is_ok()
    }

    /// Stores a value that belongs to no entity, replacing one of its type.
    pub fn insert_resource<R: Any + Send>(&mut self, resource: R) {
        self.resources.insert(TypeId::of::<R>(), Box::new(resource));
    }

    /// Takes out the resource of type `R`, if one was inserted.
    pub fn remove_resource<R: Any>(&mut self) -> Option<R> {
        self.resources.remove(&TypeId::of::<R>())?.downcast().ok().map(|resource| *resource)
    }

    /// The resource of type `R`, if one was inserted.
    #[inline]
    pub fn resource<R: Any>(&self) -> Option<&R> {
        self.resources.get(&TypeId::of::<R>())?.downcast_ref()
    }

    /// The resource of type `R` to change, if one was inserted.
    #[inline]
    pub fn resource_mut<R: Any>(&mut self) -> Option<&mut R> {
        self.resources.get_mut(&TypeId::of::<R>())?.downcast_mut()
    }

    /// The resource of type `R` to change, inserted first if there is none.
    #[inline]
    pub fn resource_or_default<R: Any + Send + Default>(&mut self) -> &mut R {
        let resource =
            self.resources.entry(TypeId::of::<R>()).or_insert_with(|| Box::new(R::default()));
        resource
            .downcast_mut()
            .unwrap_or_else(|| unreachable!("resources are stored by their type"))
    }

    /// A number that grows whenever the hierarchy, an entity's set of components, a variable or
    /// the time scale may have changed. While it is unchanged, cached results stay valid.
    #[doc(hidden)]
    #[inline]
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn begin_step(&mut self, dt: Time, new_tick: bool) {
        self.notice_despawned();
        self.reload_changed_files();
        self.clock.begin_step(dt, new_tick);
        if new_tick {
            crate::audio::forget_the_past(self);
        }
        if let Some(input) = self.resource_mut::<Input>() {
            input.begin_step(new_tick);
        }
        if let Some(overlay) = self.resource_mut::<Overlay>() {
            overlay.clear();
        }
    }

    #[inline]
    pub(crate) fn touch(&mut self) {
        self.revision += 1;
    }
}
