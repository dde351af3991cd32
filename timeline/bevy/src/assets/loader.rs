//! Fetching a file with all that it reaches.
//!
//! The engine reads files at once, and Bevy fetches them in its own time. So the loader rehearses:
//! it loads in a spare world, notes which files were missed, fetches those and tries again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use bevy_asset::io::Reader;
use bevy_asset::{AssetLoader, AssetPath, LoadContext};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;

use super::{CuelineAsset, Files};
use crate::engine::animation::{Animator, Model};
use crate::engine::scene::Prefab;
use crate::engine::{self, Diagnostic};
use crate::timeline::{Strings, Subtitles, Timeline};

/// What the game has registered, since its own tracks and params may name files too.
#[derive(Resource, Clone, Default)]
pub(crate) struct Setups(Arc<RwLock<Vec<Setup>>>);

type Setup = Box<dyn Fn(&mut engine::App) + Send + Sync>;

impl Setups {
    pub fn add(&self, setup: impl Fn(&mut engine::App) + Send + Sync + 'static) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).push(Box::new(setup));
    }

    fn new_app(&self) -> engine::App {
        let mut app = engine::App::new();
        crate::timeline::install(&mut app);
        self.0.read().unwrap_or_else(PoisonError::into_inner).iter().for_each(|it| it(&mut app));
        app
    }
}

#[derive(TypePath)]
pub(super) struct Loader {
    pub files: Files,
    pub setups: Setups,
    pub spawns_models: bool,
}

/// Each file that has been asked for, with its bytes if it is there.
type Fetched = BTreeMap<PathBuf, Option<Arc<[u8]>>>;

impl AssetLoader for Loader {
    type Asset = CuelineAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<CuelineAsset, BevyError> {
        let (path, mut bytes) = (context.path().clone(), Vec::new());
        reader.read_to_end(&mut bytes).await?;
        let source = path.source().clone_owned();
        let beside =
            |file: &Path| AssetPath::from_path_buf(file.into()).with_source(source.clone());
        let mut fetched = Fetched::from([(path.path().into(), Some(bytes.into()))]);
        let models = loop {
            let (outcome, missed) = self.rehearse(path.path(), &fetched);
            if missed.is_empty() {
                break outcome?;
            }
            for file in missed {
                // As for Bevy's own assets, nothing outside the assets folder is read.
                let bytes = match beside(&file) {
                    outside if outside.is_unapproved() => None,
                    inside => context.read_asset_bytes(inside).await.ok(),
                };
                fetched.insert(file, bytes.map(Arc::from));
            }
        };
        let models = models.iter().filter(|_| self.spawns_models);
        let _models = models.map(|it| context.load(beside(it).with_label("Scene0"))).collect();
        let files = fetched.into_iter().filter_map(|(file, bytes)| {
            let bytes = self.files.add(beside(&file), bytes?);
            Some((file, bytes))
        });
        Ok(CuelineAsset { files: files.collect(), path, _models })
    }

    fn extensions(&self) -> &[&str] {
        &["timeline.json", "scene.json", "prefab.json", "effect.json", "strings.json"]
    }
}

impl Loader {
    /// Gives the models that `path` spawns, and the files that it wants and have not been fetched.
    fn rehearse(
        &self,
        path: &Path,
        fetched: &Fetched,
    ) -> (Result<BTreeSet<PathBuf>, Diagnostic>, BTreeSet<PathBuf>) {
        let missed = Arc::new(Mutex::new(BTreeSet::new()));
        let (fetched, log, mut app) = (fetched.clone(), missed.clone(), self.setups.new_app());
        let assets = app.world_mut().assets_mut();
        assets.set_project_folder("");
        assets.set_file_source(move |file| {
            fetched.get(file).cloned().unwrap_or_else(|| {
                log.lock().ok()?.insert(file.to_owned());
                None
            })
        });
        let outcome = load(app.world_mut(), path).map(|()| spawned_models(app.world_mut()));
        (outcome, missed.lock().map(|it| it.clone()).unwrap_or_default())
    }
}

fn load(world: &mut engine::World, path: &Path) -> Result<(), Diagnostic> {
    let name = path.to_string_lossy().to_lowercase();
    let is = |suffixes: &[&str]| suffixes.iter().any(|suffix| name.ends_with(suffix));
    if is(&[".scene.json"]) {
        world.spawn_scene(path)?;
    } else if is(&[".prefab.json"]) {
        world.load::<Prefab>(path)?;
    } else if is(&[".strings.json"]) {
        world.load::<Strings>(path)?;
    } else if is(&[".glb", ".gltf", ".vrm"]) {
        world.load::<Model>(path)?;
    } else if is(&[".json"]) && !is(&[".anim.json"]) {
        world.load::<Timeline>(path)?;
    }
    // A voice is read only in its own language, and may have mouth cues beside it.
    world.languages().iter().for_each(|language| world.set_language(language));
    Ok(())
}

fn spawned_models(world: &mut engine::World) -> BTreeSet<PathBuf> {
    for prefab in Vec::from_iter(world.assets().all::<Prefab>()) {
        prefab.spawn(world, "", None);
    }
    let animators = world.ecs_mut().query_mut::<&Animator>().into_iter();
    animators.filter_map(|it| Some(it.model()?.path().to_owned())).collect()
}
