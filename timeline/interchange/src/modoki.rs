//! Modoki's scenes, prefabs, timelines, keyframe clips and particle effects.

mod entities;
mod looks;
mod omissions;
mod particles;
mod project;
mod search;
mod stand_ins;
mod traits;

use cueline_engine::Diagnostic;
use cueline_engine::assets::Json;
use serde_json::{Value, json};

use self::project::{Kind, Project};
use crate::lookup::{elements, field, has, value};
use crate::stage::Stage;
use crate::{Format, Import};

pub(crate) const PREFAB: Format = Format::new("Modoki prefab", is_prefab, convert_prefab);
pub(crate) const SCENE: Format = Format::new("Modoki scene", is_scene, convert_scene);
pub(crate) const PARTICLES: Format =
    Format::new("Modoki particle effect", is_effect, convert_effect);
pub(crate) const CLIP: Format = Format::new("Modoki clip", is_clip, convert_clip).also_native();
pub(crate) const TIMELINE: Format =
    Format::new("Modoki timeline", is_timeline, convert_timeline).also_native();

/// Seconds for which a file with no length of its own is shown.
const SHOWING: f64 = 5.0;

fn is_prefab(root: Json<'_>) -> bool {
    has(root, "entities") && has(root, "rootLocalId")
        || elements(root, "entities").any(|entity| has(entity, "localId") && has(entity, "traits"))
}

fn is_scene(root: Json<'_>) -> bool {
    let has_traits = |entity| field(entity, "traits").is_some_and(|it| it.entries().is_ok());
    has(root, "entities") && has(root, "resources") && has(root, "createdAt")
        || elements(root, "entities").any(has_traits)
}

fn is_effect(root: Json<'_>) -> bool {
    has(root, "emission") && has(root, "startLifetime")
}

fn is_clip(root: Json<'_>) -> bool {
    has(root, "deformTracks") || elements(root, "tracks").any(|track| has(track, "trait"))
}

fn is_timeline(root: Json<'_>) -> bool {
    let is_other = ["entities", "root", "layers", "timebase"].iter().any(|key| has(root, key));
    let has_tracks = field(root, "tracks").is_some_and(|tracks| tracks.list().is_ok());
    !is_other && (has_tracks || has(root, "duration") && has(root, "frameRate"))
}

fn convert_scene(root: Json<'_>, import: &mut Import) -> Result<(), Diagnostic> {
    let mut project = Project::new(import);
    let mut scene = heading(root, &["id", "name"]);
    let mut entities = entities::read(root, &mut project)?;
    entities.extend(looks::environment(root));
    scene["entities"] = entities.into();
    project.finish();
    import.put(Import::SCENE, &scene);
    Ok(())
}

fn convert_prefab(root: Json<'_>, import: &mut Import) -> Result<(), Diagnostic> {
    let name = Project::new(import).finish_with_source(Kind::Prefab)?;
    let track = json!({ "type": "control", "clips": [{ "start": 0, "prefab": name }] });
    Stage::new().finish(&showing(root, SHOWING, track), import);
    Ok(())
}

fn convert_effect(root: Json<'_>, import: &mut Import) -> Result<(), Diagnostic> {
    let mut project = Project::new(import);
    let mut stage = Stage::new();
    stage.entity("Effect")["emitter"] = particles::read(root, &mut project.omissions);
    stage.entity("Effect")["emitter"]["autoplay"] = false.into();
    stage.root()["environment"] =
        json!({ "sky": "#0c1428", "horizon": "#232a40", "ground": "#15151a" });
    let camera = stage.entity("Camera");
    (camera["camera"], camera["transform"]) =
        (json!({ "main": true }), json!({ "position": [0, 0.5, 5] }));
    project.finish();
    let clips = json!([{ "start": 0, "particle": true }]);
    let track = json!({ "type": "control", "target": "Effect", "clips": clips });
    stage.finish(&showing(root, SHOWING, track), import);
    Ok(())
}

fn convert_clip(root: Json<'_>, import: &mut Import) -> Result<(), Diagnostic> {
    let clip = Project::new(import).finish_with_source(Kind::Clip)?;
    let name =
        value(root, "name").filter(|name: &String| !name.is_empty()).unwrap_or(import.stem());
    let mut stage = stand_ins::for_clip(root);
    stage.root()["animator"] = json!({ "clips": [{ "name": name, "clip": clip }] });
    stage.root()["director"]["loop"] = value(root, "loop").unwrap_or(true).into();
    let track = json!({ "type": "animation", "clips": [{ "start": 0, "clip": name }] });
    stage.finish(&showing(root, value(root, "duration").unwrap_or(1.0), track), import);
    Ok(())
}

fn convert_timeline(root: Json<'_>, import: &mut Import) -> Result<(), Diagnostic> {
    let timeline = Project::new(import).finish_with_source(Kind::Timeline)?;
    stand_ins::for_timeline(root, import).finish_with(&timeline, import);
    Ok(())
}

/// A timeline of one track, named after the file that it shows.
fn showing(root: Json<'_>, duration: f64, track: Value) -> Value {
    let mut timeline = heading(root, &["name"]);
    (timeline["duration"], timeline["tracks"]) = (duration.into(), json!([track]));
    timeline
}

/// Those of `keys` under which `root` has some text.
fn heading(root: Json<'_>, keys: &[&str]) -> Value {
    let text =
        |key: &&str| Some((key.to_string(), value(root, key).filter(|it: &&str| !it.is_empty())?));
    keys.iter().filter_map(text).collect()
}
