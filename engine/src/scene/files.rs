use std::path::Path;

use hecs::Entity;
use serde_json::Value;

use super::template::Template;
use crate::assets::{Asset, Json, Loader};
use crate::{Diagnostic, World};

/// A `*.scene.json` file: variables, and trees of entities.
pub struct Scene {
    variables: Vec<(String, Value)>,
    entities: Vec<Template>,
}

impl Asset for Scene {
    const NOUN: &'static str = "scene";
    const SUFFIX: &'static str = ".scene.json";

    fn load(bytes: &[u8], loader: &mut Loader<'_>) -> Result<Self, Diagnostic> {
        loader.read_json(bytes, |fields, loader| {
            let variables = fields.lenient_with("variables", Json::entries).into_iter().flatten();
            let variables =
                variables.map(|(name, value)| (name.to_owned(), value.to_value())).collect();
            match fields.json("entities") {
                Some(entities) => drop(entities.list()?),
                None => {
                    let fault = fields.missing("entities");
                    let has_help = fault.help().is_some();
                    return Err(if has_help {
                        fault
                    } else {
                        fault.with_help("a scene is `{ \"entities\": [ … ] }`")
                    });
                }
            }
            Ok(Self {
                variables,
                entities: fields.items("entities", |entity| Template::read(entity, loader)),
            })
        })
    }
}

/// A `*.prefab.json` file: one tree of entities, to be spawned any number of times.
pub struct Prefab {
    root: Template,
}

impl Asset for Prefab {
    const NOUN: &'static str = "prefab";
    const SUFFIX: &'static str = ".prefab.json";

    fn load(bytes: &[u8], loader: &mut Loader<'_>) -> Result<Self, Diagnostic> {
        loader.read_json(bytes, |fields, loader| {
            Ok(Self {
                root: fields
                    .need::<Json<'_>>("root")?
                    .object(|root| Template::read(root, loader))?,
            })
        })
    }
}

impl Prefab {
    /// The name of its root entity.
    pub fn name(&self) -> &str {
        &self.root.name
    }

    /// Spawns an instance under `parent`, with its root called `name`, and gives that root.
    pub fn spawn(&self, world: &mut World, name: &str, parent: Option<Entity>) -> Entity {
        self.root.spawn(world, name, parent)
    }
}

impl World {
    /// Loads a scene file with all that it reaches, sets its variables and spawns its entities
    /// beside those already here. On an error the world is left as it was.
    pub fn spawn_scene(&mut self, path: impl AsRef<Path>) -> Result<(), Diagnostic> {
        let handle = self.load::<Scene>(path)?;
        let Some(scene) = self.assets.get(&handle) else { return Ok(()) };
        for (name, value) in &scene.variables {
            self.set_variable(name, value.clone());
        }
        for entity in &scene.entities {
            entity.spawn(self, &entity.name, None);
        }
        Ok(())
    }
}
