//! Tracing an entity back to its file, so that a snapshot can build it again.

use std::sync::Arc;

use hecs::EntityBuilder;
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
    /// Each name on the way down, with how many of its siblings had that name before it.
    route: Vec<(Arc<str>, u32)>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum OriginFile {
    Scene(Handle<Scene>),
    Prefab(Handle<Prefab>),
}

impl Origin {
    pub(super) fn new(file: OriginFile, route: Vec<(Arc<str>, u32)>) -> Self {
        Self(Arc::new(Parts { file, route }))
    }

    /// The components that each origin's file gives it. One that it no longer has is reported.
    pub fn build_all(world: &mut World, origins: &[Option<&Self>]) -> Vec<EntityBuilder> {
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
        let build =
            |origin: &Option<&Self>| match origin.map(|origin| (origin, templates.get(origin))) {
                Some((_, Some(template))) => template.build(world),
                Some((origin, None)) => {
                    world.diagnostics.report(origin.lost());
                    EntityBuilder::new()
                }
                None => EntityBuilder::new(),
            };
        origins.iter().map(build).collect()
    }

    fn lost(&self) -> Diagnostic {
        let names: Vec<_> = self.0.route.iter().map(|(name, _)| &**name).collect();
        let path = match &self.0.file {
            OriginFile::Scene(handle) => handle.path(),
            OriginFile::Prefab(handle) => handle.path(),
        };
        Diagnostic::warning(format!("this file no longer has the snapshot's `{}`", names.join("/")))
            .with_outcome("it has only its saved components")
            .at(Place::file(path))
    }
}
