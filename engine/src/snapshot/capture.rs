//! Taking a snapshot.

use std::any::TypeId;

use hecs::Entity;
use serde_json::{Map, Value, json};

use super::Snapshot;
use super::savers::encode;
use crate::properties::{self, Property};
use crate::scene::{Origin, SavedScene};
use crate::{Diagnostic, World};

impl World {
    /// Takes a snapshot. Do so between steps or in a system. Inside an action it is refused: use
    /// [`request_snapshot`](Self::request_snapshot) there.
    pub fn snapshot(&mut self) -> Result<Snapshot, Diagnostic> {
        let refuse = |why| Diagnostic::error(format!("cannot take a snapshot: {why}"));
        self.capture().map(Snapshot::of).map_err(refuse)
    }

    /// What a snapshot would keep of those components of an entity whose keys are wanted.
    #[doc(hidden)]
    pub fn saved_components(
        &self,
        entity: Entity,
        is_wanted: fn(&str) -> bool,
    ) -> Result<Map<String, Value>, String> {
        let Ok(components) = self.ecs.entity(entity) else { return Ok(Map::new()) };
        let savers = self.savers.components.iter().filter(|it| is_wanted(it.0));
        let saved = savers.filter_map(|(key, _, saver)| {
            let value = saver
                .save(components)?
                .map_err(|why| format!("`{key}` of `{}`: {why}", self.path(entity)));
            Some(value.map(|value| ((*key).to_owned(), value)))
        });
        saved.collect()
    }

    /// For each of `entities`, the animatable fields of its components that are not saved whole.
    #[doc(hidden)]
    pub fn saved_fields(&mut self, entities: &[Entity]) -> Vec<Vec<(Property, properties::Value)>> {
        let is_saved = |component| self.savers.components.iter().any(|(_, id, _)| *id == component);
        // A host's components are in no archetype here, so any entity may have those.
        let is_here = |id: &TypeId| self.ecs.archetypes().any(|it| it.has_dynamic(*id));
        let unsaved = self.properties.fields().filter(|it| !is_saved(it.1));
        let all = Vec::from_iter(unsaved.map(|(it, id)| (it, Some(id).filter(is_here))));
        let fields_of = |&entity: &Entity| {
            let own =
                Vec::from_iter(self.ecs.entity(entity).iter().flat_map(|it| it.component_types()));
            let present = all.iter().filter(|it| it.1.is_none_or(|id| own.contains(&id)));
            present.filter_map(|(it, _)| Some((it.clone(), it.get(self, entity)?))).collect()
        };
        entities.iter().map(fields_of).collect()
    }

    /// What a snapshot would keep of the game's own resources, by key.
    #[doc(hidden)]
    pub fn saved_resources(&mut self) -> Result<Map<String, Value>, Diagnostic> {
        self.capture_parts(|key| !key.starts_with('@')).map_err(Diagnostic::error)
    }

    fn capture(&mut self) -> Result<Value, String> {
        if let Some(path) = self.assets.unwritable_path() {
            return Err(format!("the path `{}` is not valid Unicode", path.display()));
        }
        self.notice_despawned();
        self.savers.parts.clone().iter().for_each(|(_, part)| part.settle(self));
        let parts = self.capture_parts(|_| true)?;
        let mut unnamed: Vec<_> = self.ecs.iter().map(|entity| entity.entity()).collect();
        unnamed.retain(|&entity| self.spawn_order(entity).is_none());
        unnamed.sort_unstable();
        let all = Vec::from_iter(self.entities().chain(unnamed));
        let fields = self.saved_fields(&all);
        let entities =
            all.into_iter().zip(fields).map(|(it, fields)| self.capture_entity(it, fields));
        let entities = entities.collect::<Result<_, _>>()?;
        let keys: Vec<_> = self.savers.components.iter().map(|(key, ..)| *key).collect();
        let mut state = json!({
            "folder": self.assets.project_folder().and_then(|folder| folder.to_str()),
            "clock": self.clock,
            "variables": self.variables,
            "scenes": SavedScene::all(self),
            "componentKeys": keys,
            "free": self.ecs.freelist().collect::<Vec<_>>(),
        });
        (state["entities"], state["parts"]) = (entities, parts.into());
        Ok(state)
    }

    fn capture_parts(&mut self, is_wanted: fn(&str) -> bool) -> Result<Map<String, Value>, String> {
        let mut saved = Map::new();
        for (key, part) in self.savers.parts.clone().into_iter().filter(|(key, _)| is_wanted(key)) {
            saved.insert(key.to_owned(), part.save(self).map_err(|why| format!("`{key}`: {why}"))?);
        }
        Ok(saved)
    }

    fn capture_entity(
        &self,
        entity: Entity,
        values: Vec<(Property, properties::Value)>,
    ) -> Result<Value, String> {
        let mut fields = Map::new();
        for (property, value) in values {
            let name = property.field_name();
            let value = encode(&value)
                .map_err(|why| format!("`{name}` of `{}`: {why}", self.path(entity)))?;
            fields.insert(name.to_owned(), value);
        }
        let mut saved = json!({ "id": entity, "node": self.hierarchy.save(entity) });
        saved["origin"] = encode(&self.get::<Origin>(entity).as_deref().cloned())?;
        (saved["components"], saved["fields"]) =
            (self.saved_components(entity, |_| true)?.into(), fields.into());
        Ok(saved)
    }
}
