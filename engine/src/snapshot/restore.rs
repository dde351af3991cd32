//! Restoring a snapshot: all is checked first, and only then is the world changed.

use std::collections::BTreeMap;

use hecs::Entity;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::Value;

use super::savers::decode;
use super::{Commit, Snapshot, references};
use crate::assets::Place;
use crate::scene::{Origin, SavedNode, Variables};
use crate::time::Clock;
use crate::{Diagnostic, World, properties};

/// All of a snapshot but what the savers read.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    clock: Clock,
    variables: Variables,
    component_keys: Vec<String>,
    free: Vec<Entity>,
    entities: Vec<SavedEntity>,
}

#[derive(Deserialize)]
struct SavedEntity {
    id: Entity,
    node: Option<SavedNode>,
    origin: Option<Origin>,
    fields: BTreeMap<String, properties::Value>,
}

impl World {
    /// Makes the world what it was at a snapshot, loading any assets that this needs. On an error
    /// the world is left as it was. What has changed in the files since is reported as warnings.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Diagnostic> {
        let placed = |fault: Diagnostic| match &snapshot.path {
            Some(path) if fault.place().is_none() => fault.at(Place::file(path)),
            _ => fault,
        };
        let refuse = |why| placed(Diagnostic::error(format!("cannot restore the snapshot: {why}")));
        let state = references::moved_to(&snapshot.state, self.assets.project_folder());
        let frame: Frame = decode(&state).map_err(refuse)?;
        frame.check().map_err(refuse)?;
        let mut warnings = references::load_all(self, &state);
        let commits = self.prepare(&frame, &state, &mut warnings).map_err(refuse)?;

        warnings.into_iter().for_each(|fault| self.diagnostics.report(placed(fault)));
        self.clock = frame.clock;
        self.variables.restore(frame.variables);
        self.restore_entities(frame.entities, &frame.free);
        commits.into_iter().for_each(|commit| commit(self));
        self.touch();
        self.savers.parts.clone().iter().for_each(|(_, part)| part.settle(self));
        self.pose_skeletons();
        Ok(())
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
            unknown.extend(
                keys(saved).filter(|key| components.iter().all(|(known, ..)| known != key)),
            );
            for (key, _, saver) in &components {
                let name = entity.node.as_ref().map_or("", |node| &node.name);
                commits.push(
                    saver
                        .load(entity.id, saved.get(key))
                        .map_err(|why| format!("`{key}` of `{name}`: {why}"))?,
                );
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
            commits.push(
                part.load(self, &state["parts"][key]).map_err(|why| format!("`{key}`: {why}"))?,
            );
        }
        let stranger = |key| {
            Diagnostic::warning(format!(
                "the snapshot holds `{key}`, which this game does not save"
            ))
        };
        warnings
            .extend(unknown.into_iter().map(|key| stranger(key).with_outcome("it is left out")));
        Ok(commits)
    }

    /// Entities get their old ids in a new `hecs` world, so those spawned from here on do too.
    fn restore_entities(&mut self, saved: Vec<SavedEntity>, free: &[Entity]) {
        let is_here = |entity: &&SavedEntity| {
            self.ecs.contains(entity.id)
                && self.spawn_order(entity.id) == entity.node.as_ref().map(|node| node.serial)
                && self.get::<Origin>(entity.id).as_deref() == entity.origin.as_ref()
        };
        let mut by_id: Vec<_> = saved.iter().map(|entity| (entity, is_here(&entity))).collect();
        by_id.sort_unstable_by_key(|(entity, _)| entity.id.id());
        let origins: Vec<_> = by_id
            .iter()
            .map(|(entity, is_here)| entity.origin.as_ref().filter(|_| !is_here))
            .collect();
        let builders = Origin::build_all(self, &origins);
        let mut old = std::mem::take(&mut self.ecs);
        for ((entity, is_here), mut builder) in by_id.into_iter().zip(builders) {
            match is_here.then(|| old.take(entity.id).ok()).flatten() {
                Some(components) => self.ecs.spawn_at(entity.id, components),
                None => self.ecs.spawn_at(entity.id, builder.build()),
            }
        }
        self.ecs.set_freelist(free);
        self.hierarchy
            .restore(saved.into_iter().filter_map(|entity| Some((entity.id, entity.node?))));
        self.notice_despawned();
    }
}

fn keys(object: &Value) -> impl Iterator<Item = &str> {
    object.as_object().into_iter().flat_map(|fields| fields.keys()).map(String::as_str)
}

impl Frame {
    fn check(&self) -> Result<(), String> {
        let count = self.entities.len() + self.free.len();
        let (mut ids, mut named) = (FxHashSet::default(), FxHashSet::default());
        let mut all = self.entities.iter().map(|entity| entity.id).chain(self.free.iter().copied());
        let is_numbered =
            all.all(|entity| (entity.id() as usize) < count && ids.insert(entity.id()));
        let mut nodes = self
            .entities
            .iter()
            .filter_map(|entity| Some((entity.id, entity.node.as_ref()?.parent)));
        let is_tree = nodes
            .all(|(id, parent)| parent.is_none_or(|it| named.contains(&it)) && named.insert(id));
        if is_numbered && is_tree {
            Ok(())
        } else {
            Err("its entities do not fit together".to_owned())
        }
    }
}
