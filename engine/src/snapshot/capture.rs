//! Taking a snapshot.

use std::sync::Arc;

use hecs::Entity;
use serde_json::{Map, Value, json};

use super::Snapshot;
use super::savers::encode;
use crate::properties::Property;
use crate::scene::{Origin, SavedScene};
use crate::{Diagnostic, World};

impl World {
    /// Takes a snapshot. Do so between steps or in a system. Inside an action it is refused: use
    /// [`request_snapshot`](Self::request_snapshot) there.
    pub fn snapshot(&mut self) -> Result<Snapshot, Diagnostic> {
        let refuse = |why| Diagnostic::error(format!("cannot take a snapshot: {why}"));
        let state = self.capture().map_err(refuse)?;
        Ok(Snapshot { state: Arc::new(state), path: None })
    }

    /// What a snapshot would keep of an entity, by key, apart from the engine's own bookkeeping.
    #[doc(hidden)]
    pub fn saved_components(&mut self, entity: Entity) -> Result<Map<String, Value>, Diagnostic> {
        let mut saved = self.capture_components(entity).map_err(Diagnostic::error)?;
        saved.retain(|key, _| !key.starts_with('@'));
        for property in self.unsaved_properties() {
            let value = property.get(self, entity).map(|value| value.to_json());
            saved.extend(value.map(|value| (property.field_name().to_owned(), value)));
        }
        Ok(saved)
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
        let (all, properties): (Vec<_>, _) =
            (self.entities().chain(unnamed).collect(), self.unsaved_properties());
        let entities = all.into_iter().map(|entity| self.capture_entity(entity, &properties));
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

    fn capture_entity(&mut self, entity: Entity, properties: &[Property]) -> Result<Value, String> {
        let mut fields = Map::new();
        for property in properties {
            if let Some(value) = property.get(self, entity) {
                let name = property.field_name();
                let value = encode(&value)
                    .map_err(|why| format!("`{name}` of `{}`: {why}", self.path(entity)))?;
                fields.insert(name.to_owned(), value);
            }
        }
        let mut saved = json!({ "id": entity, "node": self.hierarchy.save(entity) });
        saved["origin"] = encode(&self.get::<Origin>(entity).as_deref().cloned())?;
        (saved["components"], saved["fields"]) =
            (self.capture_components(entity)?.into(), fields.into());
        Ok(saved)
    }

    fn capture_components(&self, entity: Entity) -> Result<Map<String, Value>, String> {
        let Ok(components) = self.ecs.entity(entity) else { return Ok(Map::new()) };
        let saved = self.savers.components.iter().filter_map(|(key, _, saver)| {
            let value = saver
                .save(components)?
                .map_err(|why| format!("`{key}` of `{}`: {why}", self.path(entity)));
            Some(value.map(|value| ((*key).to_owned(), value)))
        });
        saved.collect()
    }

    /// The animatable fields of components that are not saved whole.
    fn unsaved_properties(&self) -> Vec<Property> {
        let is_saved = |component| self.savers.components.iter().any(|(_, id, _)| *id == component);
        let unsaved = self.properties.fields().filter(|&(_, component)| !is_saved(component));
        unsaved.map(|(property, _)| property).collect()
    }
}
