//! Restoring into a scene file that has changed: new entities spawn, and removed ones stay gone.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use hecs::Entity;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::Scene;
use super::origin::{Origin, OriginFile, Route};
use super::template::Template;
use crate::World;
use crate::assets::{Handle, closest};

/// A scene that had been spawned when a snapshot was taken.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SavedScene {
    pub file: Handle<Scene>,
    digest: String,
    /// Its entities that the game had despawned. A version 1 snapshot does not know.
    removed: Option<BTreeSet<Route>>,
    /// Its variables that the game had unset.
    unset: Vec<String>,
}

impl SavedScene {
    pub fn all(world: &World) -> Vec<Self> {
        let mut origins = world.ecs.query::<&Origin>();
        let living: FxHashSet<&Origin> = origins.iter().collect();
        let save = |file: &Handle<Scene>| {
            let scene = world.assets.get(file)?;
            let gone = descendants(&scene.entities).filter(|it| !living.contains(it));
            let names = scene.variables.iter().map(|(name, _)| name);
            Some(Self {
                file: file.clone(),
                digest: format!("{:016x}", scene.digest),
                removed: Some(gone.map(|origin| origin.route().clone()).collect()),
                unset: names.filter(|it| world.variables.get(it).is_none()).cloned().collect(),
            })
        };
        world.scenes.iter().filter_map(save).collect()
    }
}

/// The origin of each of these and of all below them, parents first.
fn descendants(siblings: &[Template]) -> impl Iterator<Item = &Origin> {
    let mut pending: Vec<_> = siblings.iter().rev().collect();
    std::iter::from_fn(move || {
        let template = pending.pop()?;
        pending.extend(template.children.iter().rev());
        template.origin.as_ref()
    })
}

/// A scene whose file has changed since a snapshot.
pub(crate) struct ScenePatch {
    saved: SavedScene,
    scene: Arc<Scene>,
    /// Maps the old route of each renamed or moved entity to its new route.
    moved: BTreeMap<Route, Route>,
}

impl ScenePatch {
    /// `None` if the scene is as it was, or is gone. `origins` are those of the snapshot's entities.
    pub fn find<'a>(
        world: &World,
        saved: SavedScene,
        origins: impl Iterator<Item = &'a Origin>,
    ) -> Option<Self> {
        let scene = world.assets.get(&saved.file)?;
        if saved.digest == format!("{:016x}", scene.digest) {
            return None;
        }
        let living =
            origins.filter(|it| it.scene() == Some(&saved.file)).map(|it| it.route().clone());
        let old: BTreeSet<_> = living.chain(saved.removed.iter().flatten().cloned()).collect();
        let new: BTreeSet<_> = descendants(&scene.entities).map(Origin::route).collect();
        let mut added: BTreeSet<&Route> =
            new.iter().copied().filter(|it| !old.contains(*it)).collect();
        let mut moved = BTreeMap::<Route, Route>::new();
        for lost in old.iter().filter(|route| !new.contains(route)) {
            let Some((own, above)) = lost.split_last() else { continue };
            let above = moved.get(above).map_or(above, |route| route);
            if let Some(found) = successor(above, own, &added) {
                added.remove(found);
                moved.insert(lost.clone(), found.clone());
            }
        }
        Some(Self { saved, scene, moved })
    }

    /// Gives an entity that the patch has renamed or moved its new origin.
    pub fn move_origin(&self, origin: &mut Origin) {
        let route =
            self.moved.get(origin.route()).filter(|_| origin.scene() == Some(&self.saved.file));
        if let Some(route) = route {
            *origin = Origin::new(OriginFile::Scene(self.saved.file.clone()), route.clone());
        }
    }

    /// Adds to a restored world what is new in the scene.
    pub fn apply(&self, world: &mut World) {
        for (name, value) in &self.scene.variables {
            if world.variables.get(name).is_none() && !self.saved.unset.contains(name) {
                world.set_variable(name, value.clone());
            }
        }
        let mut origins = world.ecs.query::<(&Origin, Entity)>();
        let mut known: FxHashMap<_, _> = origins
            .iter()
            .filter(|(origin, _)| origin.scene() == Some(&self.saved.file))
            .map(|(origin, entity)| (origin.route().clone(), Some(entity)))
            .collect();
        drop(origins);
        for route in self.saved.removed.iter().flatten() {
            known.entry(self.moved.get(route).unwrap_or(route).clone()).or_insert(None);
        }
        let old_routes = self.moved.iter().map(|(old, new)| (new, old)).collect();
        self.apply_to(world, &self.scene.entities, None, &known, &old_routes);
    }

    /// `known` has the snapshot's entities by their routes, with `None` for those that were removed.
    fn apply_to(
        &self,
        world: &mut World,
        siblings: &[Template],
        parent: Option<Entity>,
        known: &FxHashMap<Route, Option<Entity>>,
        old_routes: &FxHashMap<&Route, &Route>,
    ) {
        for template in siblings {
            let Some(route) = template.origin.as_ref().map(Origin::route) else { continue };
            let holder = |world: &mut World| parent.map(|parent| template.holder(world, parent));
            let entity = match known.get(route) {
                Some(&Some(entity)) => entity,
                None if self.saved.removed.is_some() => {
                    let holder = holder(world);
                    template.spawn_alone(world, &template.name, holder)
                }
                _ => continue,
            };
            if let Some([above @ .., (name, _)]) = old_routes.get(route).map(|it| it.as_slice()) {
                if **name == *world.name(entity) {
                    world.set_name(entity, &template.name);
                }
                if self.moved.get(above).map_or(above, |it| it) != &route[..route.len() - 1] {
                    let holder = holder(world);
                    world.set_parent(entity, holder);
                }
            }
            self.apply_to(world, &template.children, Some(entity), known, old_routes);
        }
    }
}

/// Which of the `added` routes a lost entity has: the one under the same parent whose name is the
/// same or nearly so, or else the only one of its name.
fn successor<'a>(
    above: &[(Arc<str>, u32)],
    own: &(Arc<str>, u32),
    added: &BTreeSet<&'a Route>,
) -> Option<&'a Route> {
    let name = |route: &'a Route| route.last().map_or("", |(name, _)| &**name);
    let is_sibling = |route: &&Route| route.split_last().is_some_and(|(_, its)| its == above);
    let siblings: Vec<_> = added.iter().copied().filter(is_sibling).collect();
    let meant = closest(&own.0, siblings.iter().map(|&it| name(it)));
    let mut namesakes = added.iter().copied().filter(|&it| *name(it) == *own.0);
    let same = siblings.iter().find(|it| it.last() == Some(own)).copied();
    same.or_else(|| namesakes.next().filter(|_| namesakes.next().is_none()))
        .or_else(|| siblings.into_iter().find(|&it| Some(name(it)) == meant))
}
