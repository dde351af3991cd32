//! Scene and prefab files, and spawning them.

use std::path::Path;

use hecs::{Component, Entity, EntityBuilder};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::origin::{Origin, OriginFile};
use super::readers::SceneSetting;
use super::template::{EntityFormat, Template};
use super::tree::SceneChange;
use crate::assets::{Asset, Fields, Handle, Json, Loader, digest};
use crate::format::{self, Custom, Definitions, Items, Record, Schema};
use crate::{Diagnostic, World};

/// A `*.scene.json` file: variables, and trees of entities.
pub struct Scene {
    /// Of its file, to tell whether that has been patched since a snapshot.
    pub(super) digest: u64,
    pub(super) variables: Vec<(String, Value)>,
    settings: Vec<SceneSetting>,
    pub(super) entities: Vec<Template>,
}

/// Variables and entities.
#[derive(Record)]
#[record(schema = { "required": ["entities"] })]
struct SceneFormat<'a> {
    /// The world's variables at the start, by name.
    #[field(VARIABLES, default, lenient)]
    variables: Vec<(String, Value)>,
    /// The entities at the top of the scene.
    entities: Items<'a, EntityFormat<'a>>,
}

const VARIABLES: Custom<Vec<(String, Value)>> = Custom {
    read: |json| Ok(json.entries()?.map(|(name, it)| (name.to_owned(), it.to_value())).collect()),
    schema: |_| json!({ "type": "object", "additionalProperties": true }),
    write: |_| None,
};

impl Asset for Scene {
    const NOUN: &'static str = "scene";
    const SUFFIX: &'static str = ".scene.json";

    fn load(bytes: &[u8], loader: &mut Loader<'_>) -> Result<Self, Diagnostic> {
        loader.read_json(bytes, |fields, loader| {
            let SceneFormat { variables, entities } = Record::from_fields(fields)?;
            let Some(list) = fields.json("entities") else {
                let fault = fields.missing("entities");
                let help = fault.help().unwrap_or("a scene is `{ \"entities\": [ … ] }`");
                return Err(fault.clone().with_help(help));
            };
            drop(list.list()?);
            let mut entities =
                entities.read(|entity, fields| Template::read(entity, fields, loader));
            Template::locate(&mut entities, &OriginFile::Scene(loader.handle()), &[]);
            let readers = &loader.world().component_readers.of_scenes;
            let settings = readers.iter().map(|(read, _)| read(fields)).collect();
            Ok(Self { digest: digest(bytes), variables, settings, entities })
        })
    }

    fn describe(world: &World, definitions: &mut Definitions) -> Value {
        world.describe_entities(definitions);
        let own = SceneFormat::describe(definitions);
        let settings = world.component_readers.of_scenes.iter().map(|(_, it)| it(definitions));
        settings.rfold(own, |own, setting| format::derive::merge(setting, own))
    }
}

/// A `*.prefab.json` file: one tree of entities, to be spawned any number of times.
pub struct Prefab {
    pub(super) root: Template,
}

/// One tree of entities, to spawn.
#[derive(Record)]
struct PrefabFormat<'a> {
    /// The entity at the top of the tree.
    #[field(Schema(format::schema_of::<EntityFormat<'_>>))]
    root: Json<'a>,
}

/// The suffix and the key of each call of [`World::add_group_file`].
#[derive(Clone, Default)]
struct GroupFiles(Vec<(&'static str, &'static str)>);

impl Asset for Prefab {
    const NOUN: &'static str = "prefab";
    const SUFFIX: &'static str = ".prefab.json";
    const RELOADS: bool = true;

    fn load(bytes: &[u8], loader: &mut Loader<'_>) -> Result<Self, Diagnostic> {
        loader.read_json(bytes, |fields, loader| {
            let group = loader.world().resource::<GroupFiles>().cloned().unwrap_or_default();
            let group = group.0.iter().find(|(suffix, _)| loader.has_suffix(suffix));
            let mut read =
                |it: &mut Fields<'_>| Template::read(Record::from_fields(it)?, it, loader);
            let mut root = match group {
                Some((_, key)) => {
                    fields.allow_any();
                    Template::group(fields.items(key, &mut read))
                }
                None => PrefabFormat::from_fields(fields)?.root.object(read)?,
            };
            let file = OriginFile::Prefab(loader.handle());
            Template::locate(std::slice::from_mut(&mut root), &file, &[]);
            Ok(Self { root })
        })
    }

    fn describe(world: &World, definitions: &mut Definitions) -> Value {
        world.describe_entities(definitions);
        PrefabFormat::describe(definitions)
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
        let handle = self.load_scene(path.as_ref())?;
        self.spawn_loaded(&handle);
        Ok(())
    }

    /// As [`spawn_scene`](Self::spawn_scene), but first despawns every named entity, and frees the
    /// assets that only the old scene used. Variables that the new scene does not set are kept.
    pub fn replace_scene(&mut self, path: impl AsRef<Path>) -> Result<(), Diagnostic> {
        let handle = self.load_scene(path.as_ref())?;
        while let Some(&last) = self.children(None).last() {
            self.despawn(last);
        }
        self.free_assets_but(vec![handle.key()]);
        self.scenes.clear();
        self.scenes_replaced += 1;
        self.spawn_loaded(&handle);
        Ok(())
    }

    /// Releases the assets whose files are gone, and frees those that nothing kept or spawned reaches.
    #[doc(hidden)]
    pub fn unload_missing(&mut self) {
        let kept = std::mem::take(&mut self.assets.kept).into_iter();
        self.assets.kept = kept.filter(|(_, path)| self.assets.has_file(path)).collect();
        let origins = self.ecs.query_mut::<&Origin>().into_iter();
        let files = origins.map(|origin| match origin.file() {
            OriginFile::Scene(handle) => handle.key(),
            OriginFile::Prefab(handle) => handle.key(),
        });
        let files: FxHashSet<_> = files.collect();
        self.scenes.retain(|scene| files.contains(&scene.key()));
        self.free_assets_but(files.into_iter().collect());
    }

    /// Gives `entity` the components that `json` describes, as a scene file would. Its references
    /// are paths from the working folder, and its faults are placed in a file called `name`.
    #[doc(hidden)]
    pub fn insert_described(
        &mut self,
        entity: Entity,
        name: &str,
        json: &Value,
    ) -> Result<(), Diagnostic> {
        let text = json!({ "root": json }).to_string();
        let prefab = self.load_apart(&Handle::<Prefab>::new(Path::new(name)), text.as_bytes())?;
        let mut components = prefab.root.build(self);
        self.ecs_mut().insert(entity, components.build()).ok();
        self.ecs.remove_one::<Origin>(entity).ok();
        // A director that is already playing has to find the model, and the joints below it.
        self.hierarchy.note(SceneChange::Children(Some(entity)));
        Ok(())
    }

    /// Lets a file whose name ends in `suffix` serve as a prefab: a bare root over the entities
    /// listed under `key`. The rest of the file is for the caller's own kind of asset to read.
    #[doc(hidden)]
    pub fn add_group_file(&mut self, suffix: &'static str, key: &'static str) {
        self.resource_or_default::<GroupFiles>().0.push((suffix, key));
    }

    /// How many times the scene has been replaced, for whatever should last only as long as one.
    #[doc(hidden)]
    #[inline]
    pub fn scenes_replaced(&self) -> u64 {
        self.scenes_replaced
    }

    fn spawn_loaded(&mut self, handle: &Handle<Scene>) {
        let Some(scene) = self.assets.get(handle) else { return };
        if !self.scenes.contains(handle) {
            self.scenes.push(handle.clone());
        }
        for (name, value) in &scene.variables {
            self.set_variable(name, value.clone());
        }
        scene.settings.iter().for_each(|apply| apply(self));
        for entity in &scene.entities {
            entity.spawn(self, &entity.name, None);
        }
    }
}

impl Origin {
    /// The components that each origin's file gives it, if it still has that entity.
    pub fn build_all(world: &mut World, origins: &[Option<&Self>]) -> Vec<Option<EntityBuilder>> {
        let files: FxHashSet<_> = origins.iter().flatten().map(|origin| origin.file()).collect();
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

    /// What `read` makes of the component that each origin's file gives it.
    pub fn read_all<C: Component, T>(
        world: &mut World,
        origins: &[Option<&Self>],
        read: impl Fn(&C) -> T,
    ) -> Vec<Option<T>> {
        let builders = Self::build_all(world, origins).into_iter();
        builders.map(|builder| builder?.get::<&C>().map(&read)).collect()
    }
}
