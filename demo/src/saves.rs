//! Quick save and quick load, at any instant.
//!
//! A snapshot has every playhead, hold, voice and spawned prefab, so the middle of a cutscene is no
//! special case. What the game adds to it is listed in `empty_app`, in `lib.rs`.

#[cfg_attr(target_family = "wasm", path = "saves/browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "saves/disk.rs")]
mod storage;

use std::path::{Path, PathBuf};

use cueline_engine::input::Key;
use cueline_engine::{Diagnostic, World};

use crate::hud;
use crate::log::record;

struct SaveFile(Option<PathBuf>);

pub fn keep_in(world: &mut World, file: Option<PathBuf>) {
    world.insert_resource(SaveFile(file));
}

pub fn obey_keys(world: &mut World) -> Result<(), Diagnostic> {
    let (outcome, failure) = match [Key::F5, Key::F9].map(|key| world.input().was_pressed(key)) {
        [true, _] => (file(world).and_then(|file| save(world, &file)), "The game was not saved"),
        [_, true] => (file(world).and_then(|file| load(world, &file)), "The save was not loaded"),
        _ => return Ok(()),
    };
    if let Err(fault) = outcome {
        hud::tell(world, failure, Some(fault.message()));
    }
    Ok(())
}

fn file(world: &World) -> Result<PathBuf, Diagnostic> {
    let file = world.resource::<SaveFile>().and_then(|file| file.0.clone());
    file.ok_or_else(|| Diagnostic::error("there is no home folder; name a file with `--save`"))
}

fn save(world: &mut World, file: &Path) -> Result<(), Diagnostic> {
    world.assets().check_output(file)?;
    storage::write(file, &world.snapshot()?)?;
    hud::tell(world, "Saved", None);
    record(world, "saved");
    Ok(())
}

fn load(world: &mut World, file: &Path) -> Result<(), Diagnostic> {
    let Some(snapshot) = storage::read(file)? else {
        hud::tell(world, "There is no save yet. F5 makes one", None);
        return Ok(());
    };
    // A damaged save is refused, and the world is left as it was.
    world.restore(&snapshot)?;
    hud::tell(world, "Loaded", None);
    record(world, "loaded");
    Ok(())
}
