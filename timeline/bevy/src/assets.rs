//! Cueline's files as Bevy assets.

mod loader;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use bevy_app::App;
use bevy_asset::prelude::*;
use bevy_asset::{AssetPath, LoadState, UntypedAssetId};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use bevy_world_serialization::WorldAsset;
use rustc_hash::FxHashMap;

use self::loader::Loader;
pub(crate) use self::loader::Setups;
use crate::engine::{self, Diagnostic};
use crate::host::{self, Mirror};

/// A timeline, a scene, a prefab or a model, with every file that it reaches.
#[derive(Asset, TypePath)]
pub struct CuelineAsset {
    path: AssetPath<'static>,
    files: Vec<(PathBuf, Arc<[u8]>)>,
    /// The models that it spawns, so that none is late.
    #[dependency]
    _models: Vec<Handle<WorldAsset>>,
}

/// The files of all loaded assets, which the mirror reads in place of a disk.
#[derive(Resource, Clone, Default)]
pub(crate) struct Files(Arc<Mutex<FxHashMap<PathBuf, File>>>);

struct File {
    /// With its source.
    path: AssetPath<'static>,
    bytes: Weak<[u8]>,
}

impl Files {
    fn lock(&self) -> MutexGuard<'_, FxHashMap<PathBuf, File>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read(&self, path: &Path) -> Option<Arc<[u8]>> {
        self.lock().get(path)?.bytes.upgrade()
    }

    /// Adds a file for as long as the result is kept. Assets that reach the same one share it.
    fn add(&self, path: AssetPath<'static>, bytes: Arc<[u8]>) -> Arc<[u8]> {
        let mut files = self.lock();
        let known = files.get(path.path()).and_then(|file| file.bytes.upgrade());
        let bytes = known.filter(|known| *known == bytes).unwrap_or(bytes);
        files.insert(path.path().into(), File { path, bytes: Arc::downgrade(&bytes) });
        bytes
    }

    /// What the asset server calls a file of the mirror's.
    pub fn asset_path(&self, path: &Path) -> AssetPath<'static> {
        let known = self.lock().get(path).map(|file| file.path.clone());
        known.unwrap_or_else(|| AssetPath::from_path_buf(path.into()))
    }
}

pub(crate) fn install(engine: &mut engine::World, app: &mut App) {
    let (files, setups) = (Files::default(), Setups::default());
    let source = files.clone();
    engine.assets_mut().set_project_folder("");
    engine.assets_mut().set_file_source(move |path| source.read(path));
    let spawns_models = app.world().contains_resource::<Assets<WorldAsset>>();
    app.init_asset::<CuelineAsset>()
        .register_asset_loader(Loader {
            files: files.clone(),
            setups: setups.clone(),
            spawns_models,
        })
        .insert_resource(files)
        .insert_resource(setups);
}

/// Whether an asset or one that it needs is still on its way.
pub(crate) fn is_loading(bevy: &World, id: impl Into<UntypedAssetId>) -> bool {
    let states = bevy.resource::<AssetServer>().get_load_states(id);
    states.is_some_and(|(own, _, all)| own.is_loading() || own.is_loaded() && all.is_loading())
}

/// The mirror's path for an asset that is no longer loading, or why it has none.
pub(crate) fn path(bevy: &World, handle: &Handle<CuelineAsset>) -> Result<PathBuf, Diagnostic> {
    if let Some(asset) = bevy.resource::<Assets<CuelineAsset>>().get(handle) {
        return Ok(asset.path.path().into());
    }
    Err(Diagnostic::error(match bevy.resource::<AssetServer>().load_state(handle) {
        LoadState::Failed(why) => why.to_string(),
        _ => "this handle is not one that the asset server is loading".to_owned(),
    }))
}

/// The assets to load so that all that the mirror now uses can be read again.
pub(crate) fn in_use(engine: &engine::World, bevy: &World) -> Vec<String> {
    let files = bevy.resource::<Files>();
    // What a finished cutscene left spawned outlives that cutscene's asset.
    let orphans = engine.assets().paths().filter(|path| !engine.assets().has_file(path));
    let loaded = bevy.resource::<Assets<CuelineAsset>>().iter().map(|(_, it)| it.path.clone());
    let used: Vec<_> = engine.assets().paths().collect();
    let all =
        loaded.filter(|it| used.contains(&it.path())).chain(orphans.map(|it| files.asset_path(it)));
    let mut all: Vec<_> = all.map(|path| path.to_string().replace('\\', "/")).collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// Has the mirror read again what Bevy has reloaded, and free what Bevy has dropped.
pub(crate) fn follow_changes(engine: &mut engine::World, bevy: &mut World) {
    if !bevy.resource::<Messages<AssetEvent<CuelineAsset>>>().is_empty() {
        host::run(engine, bevy, follow_events);
    }
}

fn follow_events(
    mut engine: Mirror,
    mut events: MessageReader<AssetEvent<CuelineAsset>>,
    assets: Res<Assets<CuelineAsset>>,
) {
    for event in events.read() {
        match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => {
                let Some(asset) = assets.get(id) else { continue };
                for (file, _) in &asset.files {
                    if let Err(fault) = engine.reload(file) {
                        let fault = fault.with_outcome("the last good version stays in use");
                        engine.diagnostics_mut().report(fault);
                    }
                }
            }
            AssetEvent::Removed { .. } => engine.unload_missing(),
            _ => {}
        }
    }
}
