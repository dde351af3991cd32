//! Cutscenes in the game's own save.

mod adopted;

use std::marker::PhantomData;

use bevy_asset::{AssetPath, AssetServer, Handle};
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::engine::serde_json::{self, Value};
use crate::engine::snapshot::{Commit, Part, Snapshot};
use crate::engine::{self, Diagnostic};
use crate::host::{self, both};
use crate::timeline::Sequencing;
use crate::{CuelineAsset, assets, clock, director, frame, mirror};

/// Every cutscene at one instant, with the entities that they touch. Make it a field of the game's
/// own save, in any serde format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Save {
    /// The assets that it needs.
    files: Vec<String>,
    snapshot: Snapshot,
}

/// Triggered when a [restore](crate::CuelineCommands::restore_cutscenes) is over. Load the rest of
/// the game then. On an error, cutscenes go on as they were.
#[derive(Event, Clone, Debug)]
pub struct Restored(pub Result<(), Diagnostic>);

impl Save {
    /// Takes one, in an exclusive system or a command. It is refused in an observer of a marker,
    /// and while a director or another save is loading, since those would be missing from it.
    pub fn take(bevy: &mut World) -> Result<Self, Diagnostic> {
        let refuse = |why: &str| Diagnostic::error(format!("cannot save cutscenes: {why}"));
        let taken = host::lend(bevy, |app| {
            let engine = app.world_mut();
            if both(engine, |_, bevy| bevy.contains_resource::<Restoring>()) == Some(true) {
                return Err(refuse("another save is being restored"));
            }
            both(engine, mirror::read);
            frame::obey(engine);
            let files = both(engine, |engine, bevy| {
                director::loading(bevy).next().is_none().then(|| assets::in_use(engine, bevy))
            });
            let files = files.flatten().ok_or_else(|| refuse("one is still loading"))?;
            Ok(Self { files, snapshot: engine.snapshot()? })
        });
        taken.unwrap_or_else(|| Err(refuse("a step is under way; do it in a system")))
    }
}

/// A save whose files are on their way.
#[derive(Resource)]
struct Restoring(Snapshot, Vec<Handle<CuelineAsset>>);

/// The mirror's resource that keeps the files of the latest restore loaded.
struct RestoredFiles(#[expect(dead_code, reason = "it is only held")] Vec<Handle<CuelineAsset>>);

pub(crate) fn install(engine: &mut engine::World) {
    engine.save_part("@bevy", adopted::Adopted);
}

pub(crate) fn begin_restoring(bevy: &mut World, Save { files, snapshot }: Save) {
    let paths = files.iter().filter_map(|file| AssetPath::try_parse(file).ok());
    let files = paths.map(|path| bevy.resource::<AssetServer>().load(path.into_owned())).collect();
    bevy.insert_resource(Restoring(snapshot, files));
}

/// Whether a save still waits for its files. If they have all come, it is restored.
pub(crate) fn is_restoring(engine: &mut engine::World) -> bool {
    let waits = |_: &mut _, bevy: &mut World| {
        let Restoring(_, files) = bevy.get_resource()?;
        Some(files.iter().any(|it| assets::is_loading(bevy, it)) || director::is_fetching(bevy))
    };
    let waits = both(engine, waits).flatten();
    if waits == Some(false) {
        restore(engine);
    }
    waits == Some(true)
}

fn restore(engine: &mut engine::World) -> Option<()> {
    let Restoring(snapshot, files) = both(engine, |_, bevy| bevy.remove_resource())??;
    let outcome = engine.snapshot().and_then(|present| {
        // The save may know nothing of an entity that a timeline holds now.
        stop_all(engine);
        both(engine, mirror::write);
        engine.restore(&snapshot).or_else(|fault| engine.restore(&present).and(Err(fault)))
    });
    match &outcome {
        Ok(()) => engine.insert_resource(RestoredFiles(files)),
        Err(fault) => engine.diagnostics_mut().report(fault.clone()),
    }
    clock::forget_scale(engine);
    both(engine, |engine, bevy| {
        mirror::write(engine, bevy);
        host::visit(engine, bevy, |bevy| bevy.trigger(Restored(outcome)));
        mirror::read(engine, bevy);
    })
}

fn stop_all(engine: &mut engine::World) {
    for twin in Vec::from_iter(engine.entities()) {
        if let Some(mut director) = engine.director(twin) {
            director.stop();
        }
    }
}

pub(crate) fn add_resource<R>(engine: &mut engine::World, key: &'static str)
where
    R: Resource<Mutability = Mutable> + Serialize + DeserializeOwned,
{
    engine.save_part(key, SavedResource::<R>(PhantomData));
}

/// It is stored as a list of one or of none, since a resource may itself be written as null.
struct SavedResource<R>(PhantomData<fn() -> R>);

impl<R: Resource + Serialize + DeserializeOwned> Part for SavedResource<R> {
    fn save(&self, engine: &mut engine::World) -> Result<Value, String> {
        let saved =
            both(engine, |_, bevy| serde_json::to_value(bevy.get_resource::<R>().as_slice()));
        let saved = saved.transpose().map_err(|why| why.to_string())?.unwrap_or_default();
        // A number that is not finite is written as null, and the save would then never open.
        self.load(engine, &saved)
            .map(|_| saved)
            .map_err(|why| format!("it would not load again: {why}"))
    }

    fn load(&self, _: &mut engine::World, saved: &Value) -> Result<Commit, String> {
        let saved = Option::<Vec<R>>::deserialize(saved).map_err(|why| why.to_string())?;
        Ok(Box::new(move |engine| {
            both(engine, |_, bevy| match saved.map(|mut list| list.pop()) {
                Some(Some(resource)) => bevy.insert_resource(resource),
                Some(None) => _ = bevy.remove_resource::<R>(),
                // The save is from before the game had it.
                None => {}
            });
        }))
    }
}
