//! Tracing an entity back to its file, so that a snapshot can build it again.

use std::path::Path;
use std::sync::Arc;

use hecs::{Component, EntityBuilder};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::template::Template;
use super::{Prefab, Scene};
use crate::assets::{Handle, Place};
use crate::{Diagnostic, World};

/// A component that says where a file describes its entity, so that a snapshot need not.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Origin(Arc<Parts>);

#[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Parts {
    #[serde(flatten)]
    file: OriginFile,
    route: Route,
}

/// Each name on the way down to an entity, with how many of its siblings had that name before it.
pub(crate) type Route = Vec<(Arc<str>, u32)>;

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum OriginFile {
    Scene(Handle<Scene>),
    Prefab(Handle<Prefab>),
}

impl Origin {
    pub(super) fn new(file: OriginFile, route: Route) -> Self {
        Self(Arc::new(Parts { file, route }))
    }

    pub(super) fn route(&self) -> &Route {
        &self.0.route
    }

    /// The scene that it is in, unless it is in a prefab.
    pub fn scene(&self) -> Option<&Handle<Scene>> {
        if let OriginFile::Scene(scene) = &self.0.file { Some(scene) } else { None }
    }

    pub fn path(&self) -> &Path {
        match &self.0.file {
            OriginFile::Scene(handle) => handle.path(),
            OriginFile::Prefab(handle) => handle.path(),
        }
    }

    /// The components that each origin's file gives it, if it still has that entity.
    pub fn build_all(world: &mut World, origins: &[Option<&Self>]) -> Vec<Option<EntityBuilder>> {
        let files: FxHashSet<_> = origins.iter().flatten().map(|origin| &origin.0.file).collect();
        let (mut scenes, mut prefabs) = (Vec::new(), Vec::new());
        for file in files {
            match file {
                OriginFile::Scene(handle) => scenes.extend(world.assets.get(handle)),
                OriginFile::Prefab(handle) => prefabs.extend(world.assets.get(handle)),
            }
        }
        let mut templates = FxHashMap::default();
        scenes.iter().for_each(|scene| Template::index(&scene.entities, &mut templates));
        prefabs
            .iter()
            .for_each(|prefab| Template::index(std::slice::from_ref(&prefab.root), &mut templates));
        origins.iter().map(|origin| Some(templates.get((*origin)?)?.build(world))).collect()
    }

    /// The same place in another scene.
    pub fn in_scene(&self, scene: &Handle<Scene>) -> Self {
        Self::new(OriginFile::Scene(scene.clone()), self.0.route.clone())
    }

    /// What `read` makes of the component that each origin's file gives it.
    pub fn read_all<C: Component, T>(
        world: &mut World,
        origins: &[Option<&Self>],
        read: impl Fn(&C) -> T,
    ) -> Vec<Option<T>> {
        let builders = Self::build_all(world, origins).into_iter();
        builders.map(|builder| builder?.get::<&C>().map(&read)).collect()
    }

    /// The warning for an entity that its file no longer has.
    pub fn lost(&self) -> Diagnostic {
        let names: Vec<_> = self.0.route.iter().map(|(name, _)| &**name).collect();
        Diagnostic::warning(format!("this file no longer has the snapshot's `{}`", names.join("/")))
            .with_outcome("it has only its saved components")
            .at(Place::file(self.path()))
    }
}
