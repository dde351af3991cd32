//! Epok's timelines, of versions 1 to 3, and its particle effects.

mod asset;
mod curve;
mod effect;
mod layer;
mod switches;
mod tracks;

use cueline_engine::Diagnostic;
use cueline_engine::assets::{Fields, Json};
use serde_json::json;

use self::asset::Asset;
use self::layer::Layer;
use self::tracks::Actor;
use crate::lookup::{field, has};
use crate::stage::Stage;
use crate::{Format, Import};

pub(crate) const TIMELINE: Format = Format::new("Epok timeline", is_timeline, convert_timeline);
pub(crate) const EFFECT: Format = Format::new("Epok particle effect", is_effect, effect::convert);

fn is_timeline(root: Json<'_>) -> bool {
    has(root, "duration_ticks") || has(root, "timebase")
}

fn is_effect(root: Json<'_>) -> bool {
    has(root, "layers") && field(root, "timeline").is_some_and(is_timeline)
}

fn convert_timeline(root: Json<'_>, import: &mut Import) -> Result<(), Diagnostic> {
    let asset = root.object(Asset::read)?;
    let (mut stage, mut slots, mut actors) = (Stage::new(), Vec::new(), Vec::new());
    for (index, slot) in asset.slots.iter().enumerate() {
        let name = stage.target(&slot.name);
        let layer = Layer::stand_in(&asset, index, stage.entity(&slot.name));
        if layer.is_none() {
            stage.stand_in(&slot.name);
        }
        // In a row, so that none hides another.
        if layer.is_none() && index > 0 {
            stage.entity(&slot.name)["transform"] = json!({ "position": [2 * index, 0, 0] });
        }
        stage.root()["director"]["bindings"][&name] = format!("./{name}").into();
        slots.push(json!({ "name": name, "required": slot.is_required }));
        actors.push(Actor::new(format!("${name}"), layer));
    }
    let mut timeline = tracks::convert(&asset, &mut actors);
    timeline["slots"] = slots.into();
    for (slot, actor) in asset.slots.iter().zip(actors) {
        actor.declare_values(stage.entity(&slot.name));
    }
    stage.root()["director"]["onConflict"] = "refuse".into();
    if asset.repeats {
        stage.root()["director"]["loop"] = true.into();
    }
    stage.finish(&timeline, import);
    Ok(())
}

/// Refuses a file that is newer than `newest`.
fn check_version(file: &mut Fields<'_>, newest: u32) -> Result<(), Diagnostic> {
    match file.json("version") {
        Some(json) if json.read::<u32>()? > newest => Err(json
            .expected(&format!("a version up to {newest}"))
            .with_outcome("the file is from a newer Epok than this release reads")),
        _ => Ok(()),
    }
}

fn ticks_to_seconds(ticks: i32) -> f64 {
    f64::from(ticks) / 4096.0
}

/// A list of exactly `N` numbers.
fn read_numbers<const N: usize>(json: Json<'_>) -> Result<[f64; N], Diagnostic> {
    json.read::<Vec<f64>>()?.try_into().map_err(|_| json.expected(&format!("{N} numbers")))
}
