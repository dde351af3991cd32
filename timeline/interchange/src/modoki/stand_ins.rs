//! The entities that a timeline or a clip names, when it comes without its scene.

use cueline_engine::assets::Json;
use serde_json::{Value, json};

use super::particles;
use crate::Import;
use crate::lookup::{elements, field, has, value};
use crate::stage::{Stage, give_clip, give_shape};

/// Metres between stand-ins that nothing moves.
const SPACING: f64 = 1.5;
/// A longer path gets no stand-in, since the scene would be too deep to read.
const MAX_DEPTH: usize = 200;

pub(super) fn for_clip(clip: Json<'_>) -> Stage {
    let mut stage = Stage::new();
    for (index, track) in elements(clip, "tracks").enumerate() {
        let Some(entity) = reach(&mut stage, value(track, "path").unwrap_or_default()) else {
            continue;
        };
        show(entity, index);
        give_component(entity, value(track, "trait").unwrap_or_default());
    }
    stage
}

pub(super) fn for_timeline(timeline: Json<'_>, import: &mut Import) -> Stage {
    let mut stage = Stage::new();
    for slot in elements(timeline, "slots").filter_map(|slot| value::<&str>(slot, "name")) {
        reach(&mut stage, &format!("${slot}"));
    }
    let tracks = || elements(timeline, "tracks");
    // Keys and cameras expect what they move and look at to start from the origin.
    let is_placed = tracks().any(|track| has(track, "property") || has(track, "shots"));
    let mut shown = 0;
    for track in tracks() {
        let target = value(track, "target").unwrap_or_default();
        let Some(entity) = reach(&mut stage, target) else { continue };
        let kind = value::<&str>(track, "type").unwrap_or_default().to_lowercase();
        if !target.is_empty() && show(entity, shown) {
            if !is_placed {
                let (column, row) = ((shown % 6) as f64, (shown / 6) as f64);
                entity["transform"] =
                    json!({ "position": [column * SPACING, 0, 0.0 - row * SPACING] });
            }
            shown += 1;
        }
        let property = value::<&str>(track, "property").unwrap_or_default();
        give_component(entity, property.split('.').next().unwrap_or_default());
        for clip in elements(track, "clips") {
            match value(clip, "clip") {
                Some(name) if kind == "animation" => give_clip(entity, name, import),
                _ if value(clip, "particle") == Some(true) => {
                    give_component(entity, "emitter");
                    entity["emitter"]["autoplay"] = false.into();
                }
                _ => {}
            }
        }
        for camera in elements(track, "shots").filter_map(|shot| field(shot, "camera")) {
            cast_shot(camera, &mut stage);
        }
    }
    stage
}

fn cast_shot(camera: Json<'_>, stage: &mut Stage) {
    if let Some(entity) = camera.as_str().and_then(|target| reach(stage, target)) {
        give_component(entity, "camera");
    }
    for tether in ["follow", "lookAt"].into_iter().filter_map(|key| field(camera, key)) {
        let target = tether.as_str().or_else(|| value(tether, "target"));
        if let Some(entity) = target.and_then(|target| reach(stage, target)) {
            show(entity, 0);
        }
    }
}

/// Gives a shape to an entity that has none, and says whether it did.
fn show(entity: &mut Value, index: usize) -> bool {
    let is_new = entity.get("shape").is_none();
    if is_new {
        give_shape(entity, index);
    }
    is_new
}

/// Adds the component that a property belongs to, if that is one which an entity may lack.
fn give_component(entity: &mut Value, owner: &str) {
    let owner = owner.to_lowercase();
    let component = match owner.as_str() {
        "emitter" => particles::stand_in(),
        "camera" | "light" | "text" => json!({}),
        _ => return,
    };
    if entity.get(&owner).is_none() {
        entity[owner] = component;
    }
}

/// The entity at `target`, made with all above it if need be. A slot is bound to one of its name.
fn reach<'a>(stage: &'a mut Stage, target: &str) -> Option<&'a mut Value> {
    let steps: Vec<_> =
        target.split(['/', '\\']).filter(|step| !["", "."].contains(step)).collect();
    if steps.len() > MAX_DEPTH || steps.contains(&"..") {
        return None;
    }
    let Some((&first, rest)) = steps.split_first() else { return Some(stage.root()) };
    let name = first.strip_prefix('$').unwrap_or(first);
    if name != first {
        let path = format!("./{}", stage.stand_in(name));
        stage.root()["director"]["bindings"][name] = path.into();
    }
    let mut entity = stage.entity(name);
    for &step in rest {
        let children =
            entity.as_object_mut()?.entry("children").or_insert(json!([])).as_array_mut()?;
        let known = children.iter().position(|child| child["name"] == step);
        entity = match known {
            Some(index) => &mut children[index],
            None => children.push_mut(json!({ "name": step })),
        };
    }
    Some(entity)
}
