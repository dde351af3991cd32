//! What a new scene, effect or timeline begins as.

use std::path::{Path, PathBuf};

use cueline_engine::Diagnostic;
use cueline_timeline::document::{Document, tidy};
use cueline_timeline::effects::preset_source;
use cueline_timeline::schema::FileKind;
use serde_json::json;

use crate::files::Files;
use crate::library::{reference, stem};

pub fn files(path: &Path) -> Result<Files, Diagnostic> {
    if FileKind::of(path) == Some(FileKind::Effect) {
        let preset = preset_source(&stem(path)).or(preset_source("fire")).unwrap_or_default();
        return Ok(Files::new(Document::from_text(path, &tidy(preset))?));
    }
    let (path, timeline) = match FileKind::of(path) {
        Some(FileKind::Timeline) => {
            let scene = |name: &str| path.with_file_name(format!("{name}.scene.json"));
            let timeline = if path.exists() { Document::open(path) } else { empty(path) };
            (scene(&free_name(&stem(path), "-", |name| scene(name).exists())), timeline?)
        }
        _ => (path.into(), timeline(path, &stem(path), |_| false)?),
    };
    let scene = json!({ "version": 1, "entities": [
        { "name": "Camera", "transform": { "position": [0, 2.5, 7], "rotation": [-12, 0, 0] },
          "camera": { "main": true } },
        { "name": "Sun", "light": { "type": "sun", "direction": [-0.5, -1, -0.7] } },
        { "name": "Floor", "shape": { "type": "plane", "size": 30 },
          "material": { "color": "#7c8576" } },
        { "name": "Cutscene", "director": { "timeline": reference(timeline.path(), &path) } },
    ] });
    let mut files = Files::new(Document::from_value(path, &scene)?);
    files.add(timeline);
    Ok(files)
}

/// An empty timeline beside `scene`, under a name that no file has.
pub fn timeline(
    scene: &Path,
    name: &str,
    is_open: impl Fn(&Path) -> bool,
) -> Result<Document, Diagnostic> {
    let path = |name: &str| -> PathBuf { scene.with_file_name(format!("{name}.timeline.json")) };
    let name = free_name(name, "-", |name| path(name).exists() || is_open(&path(name)));
    empty(&path(&name))
}

fn empty(path: &Path) -> Result<Document, Diagnostic> {
    Document::from_value(
        path,
        &json!({ "version": 1, "name": stem(path), "duration": 10, "tracks": [] }),
    )
}

/// `name`, or else that with the first number that makes it free.
pub fn free_name(name: &str, separator: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name}{separator}{number}"));
    [name.to_owned()].into_iter().chain(numbered).find(|it| !is_taken(it)).unwrap_or_default()
}
