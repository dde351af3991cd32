//! The traits that are seen: cameras, lights, shapes and words.

use std::f64::consts::PI;

use cueline_engine::assets::Json;
use cueline_engine::glam::{DQuat, DVec3, EulerRot};
use serde_json::{Value, json};

use super::omissions::{Omissions, Record};
use super::traits::vector;
use crate::lookup::{elements, field, value};

/// Metres, for a light that Modoki gives no limit.
const ENDLESS_RANGE: f64 = 1000.0;

pub(super) fn camera(record: &mut Record<'_>) -> Value {
    // The colour goes to the environment, and our view reaches from 2 cm to infinity.
    record.pass(&["clearColor", "near", "far"]);
    record.pass_if("projection", "perspective");
    json!({ "fov": record.take::<f64>("fov").unwrap_or(50.0), "main": true })
}

pub(super) fn light(record: &mut Record<'_>, transform: Option<Json<'_>>, entity: &mut Value) {
    let kind = match record.text("lightType") {
        Some("ambient") => return record.pass(&["intensity"]),
        Some(kind @ ("point" | "spot")) => kind,
        _ => "sun",
    };
    // Modoki draws with three.js, where it takes an intensity of π to show a surface's own colour.
    let mut light =
        json!({ "type": kind, "intensity": record.take("intensity").unwrap_or(1.0) / PI });
    record.color("color").into_iter().for_each(|color| light["color"] = color.into());
    let range = record.take("distance").filter(|&range: &f64| range > 0.0);
    let half_angle: f64 = record.take("angle").unwrap_or(0.5);
    if kind == "sun" {
        light["shadows"] = record.take("castShadow").unwrap_or(false).into();
    } else {
        light["range"] = range.unwrap_or(ENDLESS_RANGE).into();
    }
    if kind == "spot" {
        light["angle"] = (2.0 * half_angle).to_degrees().into();
    }
    let target = vector(record, ["targetX", "targetY", "targetZ"], 0.0);
    if kind != "point" && target != DVec3::ZERO {
        let part = |keys: [&str; 3]| {
            keys.map(|key| transform.and_then(|it| value(it, key)).unwrap_or(0.0))
        };
        let [x, y, z] = part(["rx", "ry", "rz"]);
        let toward = (target - DVec3::from(part(["x", "y", "z"]))).normalize_or(DVec3::NEG_Z);
        let own = DQuat::from_euler(EulerRot::XYZ, x, y, z).inverse() * toward;
        light["direction"] = own.to_array().into();
    }
    entity["light"] = light;
}

/// A primitive, or a small box in place of a mesh.
pub(super) fn shape(
    record: &mut Record<'_>,
    name: &str,
    omissions: &mut Omissions,
    entity: &mut Value,
) {
    let (kind, usual_size) = match record.text("mesh").unwrap_or("box") {
        "box" | "cube" => ("box", 1.0),
        kind @ ("sphere" | "cylinder" | "cone" | "plane") => (kind, 1.0),
        _ => {
            omissions.note("a box stands in for a mesh, on", name, record.json);
            ("box", 0.4)
        }
    };
    if record.text("material").is_some() {
        omissions.note("a plain colour stands in for a material, on", name, record.json);
    }
    let (size, color) = (record.take("size").unwrap_or(usual_size), record.color("color"));
    if record.take("isVisible") != Some(false) {
        entity["shape"] = json!({ "type": kind, "size": size });
        entity["material"] = json!({ "color": color.as_deref().unwrap_or("#b4b4b4") });
    }
}

/// The words of an element, at its anchor. Its box and the layout of its children are not kept.
pub(super) fn text(record: &mut Record<'_>, anchor: Option<Json<'_>>, entity: &mut Value) {
    let (content, is_visible) = (record.text("text"), record.take("isVisible").unwrap_or(true));
    let (size, color) = (record.take("fontSize").unwrap_or(16.0), record.color("textColor"));
    let opacity: f64 =
        ["opacity", "textOpacity"].map(|key| record.take(key).unwrap_or(1.0)).iter().product();
    let Some(content) = content.filter(|_| is_visible) else { return };
    let place = anchor.and_then(|it| value(it, "anchor")).unwrap_or("center");
    let margin = |side: &str| {
        anchor.filter(|_| place.contains(side)).and_then(|it| value::<f64>(it, side)).unwrap_or(0.0)
    };
    let corner = match place {
        "top-left" => "topLeft",
        "top-right" => "topRight",
        "bottom-left" => "bottomLeft",
        "bottom-right" => "bottomRight",
        "top" | "bottom" | "left" | "right" => place,
        _ => "center",
    };
    entity["text"] = json!({
        "content": content, "anchor": corner, "size": size, "opacity": opacity,
        "color": color.as_deref().unwrap_or("#ffffff"),
        "offset": [margin("left") - margin("right"), margin("top") - margin("bottom")],
    });
}

/// An entity for the camera's clear colour and the ambient light, if the scene has such a colour.
pub(super) fn environment(scene: Json<'_>) -> Option<Value> {
    let all =
        |kind| elements(scene, "entities").filter_map(move |it| field(field(it, "traits")?, kind));
    let clear: u32 = all("Camera").find_map(|camera| value(camera, "clearColor"))?;
    let ambient = all("Light").filter(|light| value(*light, "lightType") == Some("ambient"));
    let intensity: f64 = ambient.map(|light| value(light, "intensity").unwrap_or(1.0)).sum();
    // Our ambient light comes from the backdrop, so a dark one has to count for more.
    let brightest = clear.to_be_bytes()[1..].iter().fold(1, |most, &byte| byte.max(most));
    let share = f64::from(brightest) / 255.0;
    let backdrop = libm::pow(share, 2.2).max(share / 12.92);
    let color = format!("#{:06x}", clear & 0xff_ffff);
    let ambient = (intensity / PI / backdrop).clamp(0.0, 100.0);
    Some(json!({ "name": "Backdrop",
                 "environment": { "sky": color, "horizon": color, "ground": color, "ambient": ambient } }))
}
