//! A scene in which tools show one effect.

use std::path::{Path, PathBuf};

use cueline_engine::{Diagnostic, World};

use super::Effects;

/// Supplies a dark scene that shows an effect's file or a preset, on an entity called `Preview`, and
/// gives the path to spawn it by. Nothing is written to disk.
#[doc(hidden)]
pub fn add_preview_scene(world: &mut World, effect: &Path) -> Result<PathBuf, Diagnostic> {
    world.load_effect(effect)?;
    let name = effect.file_name().unwrap_or_default().to_string_lossy();
    let scene = serde_json::json!({ "entities": [
        { "name": "Camera", "camera": { "main": true, "fov": 40 },
          "transform": { "position": [0, 2.1, 4.6], "rotation": [-15, 0, 0] } },
        { "name": "Night",
          "environment": { "sky": "#0c1428", "horizon": "#232a40", "ground": "#15151a" } },
        { "name": "Preview", "effect": name },
    ] });
    let path = effect.with_file_name(format!("{name}.scene.json"));
    world.assets_mut().add_file(&path, scene.to_string().into_bytes());
    Ok(path)
}
