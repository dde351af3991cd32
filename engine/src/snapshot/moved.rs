//! Finding the files that have been renamed or moved since a snapshot, through what refers to them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hecs::{Component, Entity};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;

use super::references::{load_all, named, rewrite};
use crate::assets::{ASSET, Asset, tidy};
use crate::scene::{Origin, Scene};
use crate::{Diagnostic, World};

/// The files that a snapshot names and that are not there, with what each has been found to be.
pub struct MovedFiles {
    files: BTreeMap<PathBuf, Option<PathBuf>>,
    origins: FxHashMap<Entity, Origin>,
}

impl MovedFiles {
    /// Says that what referred to `old` now refers to `new`. It counts if `old` is missing.
    pub fn note(&mut self, world: &World, old: &Path, new: &Path) {
        if let Some(found @ None) = self.files.get_mut(&tidy(old)) {
            *found = Some(tidy(new)).filter(|new| world.assets.has_file(new));
        }
    }

    /// The file that the snapshot's `entity` came from.
    pub fn file_of(&self, entity: Entity) -> Option<PathBuf> {
        self.origins.get(&entity).map(|origin| origin.path().to_owned())
    }

    /// What `read` makes of the component that each of the snapshot's `entities` has in its file now.
    pub fn authored<C: Component, T>(
        &self,
        world: &mut World,
        entities: &[Entity],
        read: impl Fn(&C) -> T,
    ) -> Vec<Option<T>> {
        let origins: Vec<_> = entities.iter().map(|entity| self.origins.get(entity)).collect();
        Origin::read_all(world, &origins, read)
    }

    fn has_found_any(&self) -> bool {
        self.files.values().any(Option::is_some)
    }

    /// A scene is what the game refers to: the one that it has spawned, if that is the only new one.
    fn find_scene(&mut self, world: &mut World, state: &Value) {
        let all = named(state);
        let saved: Vec<_> =
            all.iter().filter(|it| it.kind == Scene::NOUN).map(|it| Path::new(it.path)).collect();
        let lost: Vec<_> = saved.iter().filter(|it| self.files.contains_key(**it)).collect();
        let new: Vec<_> =
            world.scenes.iter().filter(|it| !saved.contains(&it.path())).cloned().collect();
        if let ([old], [new]) = (&lost[..], &new[..]) {
            // It must hold at least half of the saved entities, or it is a different level.
            let own = self.origins.values().filter(|it| it.path() == **old);
            let there: Vec<_> = own.map(|origin| origin.in_scene(new)).collect();
            let built = Origin::build_all(world, &there.iter().map(Some).collect::<Vec<_>>());
            if built.iter().flatten().count() * 2 >= there.len() {
                self.note(world, old, new.path());
            }
        }
    }

    /// Compares the assets in saved components with those that the entities' files now give.
    fn find_in_components(&mut self, world: &mut World, state: &Value) {
        let has_lost = |entity: &&Value| {
            let assets = named(&entity["components"]);
            assets.iter().any(|it| self.files.contains_key(Path::new(it.path)))
        };
        let entities: Vec<_> = entities(state).filter(has_lost).collect();
        let origin = |entity: &&Value| self.origins.get(&Entity::deserialize(&entity["id"]).ok()?);
        let builders = Origin::build_all(world, &entities.iter().map(origin).collect::<Vec<_>>());
        let mut scratch = hecs::World::new();
        for (entity, builder) in entities.into_iter().zip(builders) {
            let authored = scratch.spawn(builder.unwrap_or_default().build());
            for (key, _, saver) in &world.savers.components {
                if let Some(Ok(new)) = scratch.entity(authored).ok().and_then(|it| saver.save(it)) {
                    self.compare(world, &entity["components"][key], &new);
                }
            }
        }
    }

    fn compare(&mut self, world: &World, old: &Value, new: &Value) {
        match (old, old[ASSET].as_str().zip(new[ASSET].as_str())) {
            (_, Some((old, new))) => self.note(world, Path::new(old), Path::new(new)),
            (Value::Object(fields), _) => {
                fields.iter().for_each(|(key, old)| self.compare(world, old, &new[key]))
            }
            (Value::Array(list), _) => {
                list.iter().enumerate().for_each(|(at, old)| self.compare(world, old, &new[at]))
            }
            _ => {}
        }
    }

    /// What only code refers to is found if just one loaded file has its name.
    fn find_by_name(&mut self, world: &World) {
        for (old, found) in &mut self.files {
            let is_namesake = |path: &&Path| path.file_name() == old.file_name() && path != old;
            let mut namesakes = world.assets.paths().filter(is_namesake);
            let only = namesakes.next().filter(|&first| namesakes.all(|other| other == first));
            *found = only.filter(|it| world.assets.has_file(it)).map(Path::to_owned);
        }
    }
}

fn entities(state: &Value) -> impl Iterator<Item = &Value> {
    state["entities"].as_array().into_iter().flatten()
}

/// Loads all that `state` names, and has it name the files that have moved by their new paths.
/// Gives a warning for each that cannot be found or read.
pub(super) fn load_assets(world: &mut World, state: &mut Cow<'_, Value>) -> Vec<Diagnostic> {
    if world.assets.project_folder().is_none() {
        world.assets.scene_folder = state["folder"].as_str().map(Into::into);
    }
    let mut warnings = Vec::new();
    // A file that is found may refer to another, so this goes on until no more are.
    loop {
        let mut present = named(state);
        let missing =
            present.extract_if(.., |it| world.assets.is_missing(it.kind, it.path.as_ref()));
        let missing: std::collections::BTreeSet<_> = missing.collect();
        warnings.extend(load_all(world, &present));
        if missing.is_empty() {
            return warnings;
        }
        let origin = |it: &Value| {
            Entity::deserialize(&it["id"]).ok().zip(Origin::deserialize(&it["origin"]).ok())
        };
        let mut moved = MovedFiles {
            files: missing.iter().map(|it| (it.path.into(), None)).collect(),
            origins: entities(state).filter_map(origin).collect(),
        };
        moved.find_scene(world, state);
        moved.find_in_components(world, state);
        for (key, part) in world.savers.parts.clone() {
            part.find_moved_files(world, &state["parts"][key], &mut moved);
        }
        if !moved.has_found_any() {
            moved.find_by_name(world);
        }
        if !moved.has_found_any() {
            warnings.extend(load_all(world, &missing));
            return warnings;
        }
        rewrite(state.to_mut(), &|path| moved.files.get(path).cloned().flatten());
    }
}
