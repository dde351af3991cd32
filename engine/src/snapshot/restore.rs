//! Restoring a snapshot: all is checked first, and only then is the world changed.

use std::borrow::Cow;
use std::fmt;

use hecs::{Component, Entity};
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::Value;

use super::entities::SavedEntity;
use super::savers::decode;
use super::{Commit, Snapshot, moved, references};
use crate::scene::{Origin, SavedScene, ScenePatch, Variables};
use crate::time::Clock;
use crate::{Diagnostic, World};

/// All of a snapshot but what the savers read.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Frame {
    clock: Clock,
    variables: Variables,
    scenes: Vec<SavedScene>,
    component_keys: Vec<String>,
    free: Vec<Entity>,
    entities: Vec<SavedEntity>,
}

/// A marker resource, present while restoring a snapshot whose scene files have changed.
struct Patched;

impl World {
    /// Makes the world what it was at a snapshot, loading any assets that this needs. On an error
    /// the world is left as it was. What has changed in the files since is reported as warnings.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Diagnostic> {
        let placed = |fault: Diagnostic| match &snapshot.path {
            Some(path) => fault.or_in_file(path),
            None => fault,
        };
        let refuse = |why| placed(Diagnostic::error(format!("cannot restore the snapshot: {why}")));
        let mut state = references::moved_to(&snapshot.state, self.assets.project_folder());
        let mut warnings = moved::load_assets(self, &mut state);
        let mut frame = match (&state, snapshot.frame.get()) {
            (Cow::Borrowed(_), Some(frame)) => frame.clone(),
            (Cow::Borrowed(state), None) => {
                let frame = Frame::read(state).map_err(refuse)?;
                snapshot.frame.get_or_init(|| frame).clone()
            }
            (Cow::Owned(moved), _) => Frame::read(moved).map_err(refuse)?,
        };
        let commits = self.prepare(&frame, &state, &mut warnings).map_err(refuse)?;

        warnings.into_iter().for_each(|fault| self.diagnostics.report(placed(fault)));
        self.scenes = frame.scenes.iter().map(|scene| scene.file.clone()).collect();
        let patches = frame.take_patches(self);
        self.clock = frame.clock;
        self.variables.restore(frame.variables);
        self.restore_entities(frame.entities, &frame.free);
        for (key, part) in self.savers.parts.clone() {
            part.entities_restored(self, &state["parts"][key]);
        }
        if !patches.is_empty() {
            self.insert_resource(Patched);
        }
        commits.into_iter().for_each(|commit| commit(self));
        self.remove_resource::<Patched>();
        patches.iter().for_each(|patch| patch.apply(self));
        self.touch();
        self.savers.parts.clone().iter().for_each(|(_, part)| part.settle(self));
        self.pose_skeletons();
        self.write_mapped_transforms();
        Ok(())
    }

    /// For a part that is being restored into a scene that has been patched: what `read` makes of
    /// each `C` that the scene now gives to one of the snapshot's entities. Otherwise it gives nothing.
    #[doc(hidden)]
    pub fn read_patched<C: Component, T>(&mut self, read: impl Fn(&C) -> T) -> Vec<(Entity, T)> {
        let entities = self.entities().take_while(|_| self.resource::<Patched>().is_some());
        let in_scene = |entity| {
            let origin = self.get::<Origin>(entity)?;
            origin.scene().is_some().then(|| (entity, Origin::clone(&origin)))
        };
        let (entities, origins): (Vec<_>, Vec<_>) = entities.filter_map(in_scene).unzip();
        let read = Origin::read_all(self, &origins.iter().map(Some).collect::<Vec<_>>(), read);
        entities.into_iter().zip(read).filter_map(|(entity, it)| Some((entity, it?))).collect()
    }

    fn prepare(
        &mut self,
        frame: &Frame,
        state: &Value,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Vec<Commit>, String> {
        let (savers, mut commits) = (self.savers.clone(), Vec::new());
        let mut unknown: FxHashSet<&str> = keys(&state["parts"]).collect();
        unknown.retain(|key| savers.parts.iter().all(|(known, _)| known != key));
        // A component that was not being saved at the time is left as it is.
        let mut components = savers.components;
        components.retain(|(key, ..)| frame.component_keys.iter().any(|saved| saved == key));
        for (index, entity) in frame.entities.iter().enumerate() {
            let saved = &state["entities"][index]["components"];
            let is_unknown = |key: &&str| components.iter().all(|(known, ..)| known != key);
            unknown.extend(keys(saved).filter(is_unknown));
            for (key, _, saver) in &components {
                let name = entity.node.as_ref().map_or("", |node| &node.name);
                // An entity has few, and comparing those is quicker than hashing the key.
                let own = saved.as_object().into_iter().flatten().find(|it| it.0 == key);
                let commit = saver.load(entity.id, own.map(|it| it.1));
                commits.push(commit.map_err(|why| format!("`{key}` of `{name}`: {why}"))?);
            }
            for (name, value) in &entity.fields {
                match (self.property(name), entity.id, value.clone()) {
                    (Ok(property), id, value) => {
                        commits.push(Box::new(move |world| property.set(world, id, &value)))
                    }
                    _ => _ = unknown.insert(name),
                }
            }
        }
        for (key, part) in savers.parts {
            let commit = part.load(self, &state["parts"][key]);
            commits.push(commit.map_err(|why| format!("`{key}`: {why}"))?);
        }
        for key in unknown {
            let message = format!("the snapshot holds `{key}`, which this game does not save");
            warnings.push(Diagnostic::warning(message).with_outcome("it is left out"));
        }
        Ok(commits)
    }
}

fn keys(object: &Value) -> impl Iterator<Item = &str> {
    object.as_object().into_iter().flat_map(|fields| fields.keys()).map(String::as_str)
}

impl fmt::Debug for Frame {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Frame").finish_non_exhaustive()
    }
}

impl Frame {
    fn read(state: &Value) -> Result<Self, String> {
        decode::<Self>(state).and_then(|frame| frame.check().map(|()| frame))
    }

    /// The scenes that have changed. Entities that those have renamed get their new origins.
    fn take_patches(&mut self, world: &World) -> Vec<ScenePatch> {
        let origins = || self.entities.iter().filter_map(|entity| entity.origin.as_ref());
        let scenes = std::mem::take(&mut self.scenes).into_iter();
        let patches: Vec<_> =
            scenes.filter_map(|it| ScenePatch::find(world, it, origins())).collect();
        for origin in self.entities.iter_mut().flat_map(|entity| &mut entity.origin) {
            patches.iter().for_each(|patch| patch.move_origin(origin));
        }
        patches
    }

    fn check(&self) -> Result<(), String> {
        let count = self.entities.len() + self.free.len();
        let (mut ids, mut named) = (FxHashSet::default(), FxHashSet::default());
        let mut all = self.entities.iter().map(|entity| entity.id).chain(self.free.iter().copied());
        let is_numbered =
            all.all(|entity| (entity.id() as usize) < count && ids.insert(entity.id()));
        let mut nodes =
            self.entities.iter().filter_map(|it| Some((it.id, it.node.as_ref()?.parent)));
        let is_tree = nodes
            .all(|(id, parent)| parent.is_none_or(|it| named.contains(&it)) && named.insert(id));
        (is_numbered && is_tree).then_some(()).ok_or("its entities do not fit together".into())
    }
}
