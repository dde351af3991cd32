//! A particle effect: an effect file of ours, and a dark scene to see it in.

use std::collections::BTreeSet;

use cueline_engine::Diagnostic;
use cueline_engine::assets::{Fields, Json};
use cueline_engine::glam::DVec3;
use serde_json::{Value, json};

use super::asset::Asset;
use super::layer::{Layer, Member};
use super::tracks::{self, Actor};
use super::{check_version, read_numbers};
use crate::Import;
use crate::lookup::{elements, field};

pub(super) fn convert(root: Json<'_>, import: &mut Import) -> Result<(), Diagnostic> {
    root.object(|file| {
        check_version(file, 1)?;
        file.allow(&["id"]);
        let name = file.lenient("name").unwrap_or_else(|| import.stem());
        let asset = file.need::<Json<'_>>("timeline")?.object(Asset::read)?;
        let mut entities: Vec<_> =
            asset.slots.iter().map(|it| json!({ "name": it.name })).collect();
        let mut actors: Vec<_> =
            asset.slots.iter().map(|it| Actor::new(it.name.clone(), None)).collect();
        let mut points = keyed_positions(&asset);
        let mut seed: u32 = file.get_or("seed", 0)?;
        file.items("layers", |layer| {
            let slot = asset.read_slot(layer)?;
            if actors[slot].layer.is_some() {
                return Err(layer.whole().fault("an earlier layer has the same slot"));
            }
            seed = seed.wrapping_add(1);
            let (layer, position) = read_layer(layer, seed, &mut entities[slot])?;
            actors[slot].layer = Some(layer);
            points.push(position);
            Ok(())
        });
        for (slot, _) in asset.slots.iter().zip(&actors).filter(|(_, it)| it.layer.is_none()) {
            let fault = slot.json.fault(format!("no layer fills the slot `{}`", slot.name));
            slot.json.report(fault.with_outcome("an empty one stands in"));
        }
        report_textures(root);

        let timeline = tracks::convert(&asset, &mut actors);
        actors.into_iter().zip(&mut entities).for_each(|(actor, it)| actor.declare_values(it));
        let effect = json!({ "version": 1, "name": name, "loop": asset.repeats,
                             "layers": entities, "timeline": timeline });
        let reference = import.add(&import.stem(), ".effect.json", &effect);
        import.put(
            Import::SCENE,
            &json!({ "entities": [{
            "name": "Stage",
            "effect": reference,
            "environment": { "sky": "#0c1428", "horizon": "#232a40", "ground": "#15151a" },
            "children": [camera(&points)],
        }] }),
        );
        Ok(())
    })
}

fn read_layer(
    layer: &mut Fields<'_>,
    seed: u32,
    entity: &mut Value,
) -> Result<(Layer, DVec3), Diagnostic> {
    layer.allow(&["id", "name"]);
    let position = layer.json("position").map_or(Ok([0.0; 3]), read_numbers)?;
    let is_enabled = layer.get_or("enabled", true)?;
    (entity["active"], entity["transform"]) = (is_enabled.into(), json!({ "position": position }));
    let content: Json<'_> = layer.need("content")?;
    Ok((content.object(|it| Layer::read(it, is_enabled, seed, entity))?, position.into()))
}

/// A texture is an id in the game's own project, so none can be found from the effect's file.
fn report_textures(root: Json<'_>) {
    let texture_of = |layer| {
        let content = field(layer, "content")?;
        field(field(field(content, "emitter").unwrap_or(content), "sprite")?, "texture")
    };
    let mut seen = BTreeSet::new();
    for json in elements(root, "layers").filter_map(texture_of) {
        if let Some(id) = json.as_str().filter(|&id| seen.insert(id)) {
            let fault = json.fault(format!("the texture `{id}` is not in the file"));
            let help = "give its layers a `texture` and a `flipbook` in the effect's file";
            json.report(fault.with_outcome("a soft dot stands in for its frames").with_help(help));
        }
    }
}

/// The corners of a box round each stretch of travel.
fn keyed_positions(asset: &Asset<'_>) -> Vec<DVec3> {
    let tracks = asset.tracks.iter().filter(|it| Member::of(it.property) == Some(Member::Position));
    let sections = tracks.flat_map(|it| &it.curve.sections).filter(|it| it.lanes.len() == 3);
    let corners = sections.flat_map(|section| {
        [f64::min, f64::max].map(|pick| {
            let extreme =
                |axis: usize| section.lanes[axis].keys.iter().map(|key| key.1).reduce(pick);
            DVec3::from([0, 1, 2].map(|axis| extreme(axis).unwrap_or(0.0)))
        })
    });
    corners.collect()
}

/// Looks along −Z, from far enough to see `points` and two metres round them in a wide picture.
fn camera(points: &[DVec3]) -> Value {
    const FOV: f64 = 40.0;
    let corner =
        |pick: fn(DVec3, DVec3) -> DVec3| points.iter().copied().reduce(pick).unwrap_or_default();
    let (low, high) = (corner(DVec3::min), corner(DVec3::max));
    let reach = (high - low) / 2.0 + 2.0;
    let distance = reach.y.max(reach.x * 9.0 / 16.0) / libm::tan((FOV / 2.0).to_radians());
    let position = (low.midpoint(high).with_z(high.z + distance) * 100.0).round() / 100.0;
    json!({ "name": "Camera", "camera": { "main": true, "fov": FOV },
            "transform": { "position": position.to_array() } })
}
