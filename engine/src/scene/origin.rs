//! Tracing an entity back to its file, so that a snapshot can build it again.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Prefab, Scene};
use crate::Diagnostic;
use crate::assets::{Handle, Place};

/// A component that says where a file describes its entity, so that a snapshot need not.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Origin(Arc<Parts>);

#[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "StoredParts")]
struct Parts {
    #[serde(flatten)]
    file: OriginFile,
    route: Route,
}

/// Read in place of a flattened field, which serde would first copy.
#[derive(Deserialize)]
struct StoredParts {
    scene: Option<Handle<Scene>>,
    prefab: Option<Handle<Prefab>>,
    route: Route,
}

impl TryFrom<StoredParts> for Parts {
    type Error = &'static str;

    fn try_from(StoredParts { scene, prefab, route }: StoredParts) -> Result<Self, Self::Error> {
        let file = scene.map(OriginFile::Scene).or(prefab.map(OriginFile::Prefab));
        Ok(Self { file: file.ok_or("an origin has no file")?, route })
    }
}

/// The names from the top of a file down to an entity, each with its index among same-named siblings.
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

    pub(super) fn file(&self) -> &OriginFile {
        &self.0.file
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

    /// The same place in another scene.
    pub fn in_scene(&self, scene: &Handle<Scene>) -> Self {
        Self::new(OriginFile::Scene(scene.clone()), self.0.route.clone())
    }

    /// The warning for an entity that its file no longer has.
    pub fn lost(&self) -> Diagnostic {
        let names: Vec<_> = self.0.route.iter().map(|(name, _)| &**name).collect();
        Diagnostic::warning(format!("this file no longer has the snapshot's `{}`", names.join("/")))
            .with_outcome("it has only its saved components")
            .at(Place::file(self.path()))
    }
}
