//! From an entity's traits to components.

use cueline_engine::assets::{Json, Speed, parse_value};
use cueline_engine::glam::DVec3;
use cueline_engine::{Diagnostic, Time};
use serde_json::{Value, json};

use super::omissions::Record;
use super::project::{Kind, Project};
use super::{looks, particles};
use crate::lookup::as_number;
use crate::lookup::{field, value};

/// One entity, without its children.
pub(super) fn read_entity(
    written: Json<'_>,
    project: &mut Project<'_>,
) -> Result<Value, Diagnostic> {
    written.entries().map(drop)?;
    let mut outer = Record::new(written);
    outer.pass(&["id", "localId"]);
    let (label, traits) = (outer.text("name"), outer.take::<Json<'_>>("traits"));
    outer.finish("entities", &mut project.omissions);
    let attributes = traits.and_then(|traits| field(traits, "EntityAttributes"));
    let own_name = attributes.and_then(|it| value(it, "name")).filter(|it: &&str| !it.is_empty());
    let name = own_name.or(label).unwrap_or_default();
    let mut entity = json!({ "name": name.replace(['/', '\\'], "_") });
    if entity["name"] != name {
        project.omissions.note("a slash in a name becomes `_`", name, written);
    }
    let Some(traits) = traits else { return Ok(entity) };
    for (kind, json) in traits.entries()? {
        let mut record = Record::new(json);
        match kind {
            "EntityAttributes" => {
                record.pass(&["name", "parentId", "guid", "sortOrder", "layer", "editorFolder"]);
                if record.take("isActive") == Some(false) {
                    entity["active"] = false.into();
                }
            }
            "Transform" => transform(&mut record, &mut entity),
            "Director" => director(&mut record, name, project, &mut entity),
            "OnSequence" => {
                let hooks = ["onStart", "onEnd"].map(|key| Some((key, record.text(key)?)));
                entity["onSequence"] = hooks.into_iter().flatten().collect();
            }
            "Animator" => entity["animator"] = animator(&mut record, name, project),
            "ParticleEmitter" => entity["emitter"] = emitter(&mut record, name, project),
            "Camera" => entity["camera"] = looks::camera(&mut record),
            "Light" => looks::light(&mut record, field(traits, "Transform"), &mut entity),
            "Renderable3DPrimitive" | "Renderable3D" => {
                looks::shape(&mut record, name, &mut project.omissions, &mut entity);
            }
            "UIElement" => looks::text(&mut record, field(traits, "UIAnchor"), &mut entity),
            "Time" => record.pass_if("timeScale", 1.0),
            "UIAnchor" | "RenderableUI" => continue,
            _ => {
                project.omissions.note(format!("the trait `{kind}` is left out, on"), name, json);
                continue;
            }
        }
        record.finish(&format!("`{kind}`"), &mut project.omissions);
    }
    Ok(entity)
}

pub(super) fn vector(record: &mut Record<'_>, keys: [&'static str; 3], usual: f64) -> DVec3 {
    keys.map(|key| record.take(key).unwrap_or(usual)).into()
}

fn transform(record: &mut Record<'_>, entity: &mut Value) {
    let parts = [
        ("position", vector(record, ["x", "y", "z"], 0.0), 0.0),
        ("rotation", vector(record, ["rx", "ry", "rz"], 0.0).map(f64::to_degrees), 0.0),
        ("scale", vector(record, ["sx", "sy", "sz"], 1.0), 1.0),
    ];
    for (key, part, usual) in parts {
        if part != DVec3::splat(usual) {
            entity["transform"][key] = part.to_array().into();
        }
    }
}

fn director(record: &mut Record<'_>, name: &str, project: &mut Project<'_>, entity: &mut Value) {
    let options = [
        ("time", record.take("time").map(|time: Time| time.as_seconds().into())),
        ("speed", record.take("speed").map(|Speed(speed)| speed.into())),
        ("playing", record.take::<bool>("playing").map(Value::from)),
        ("loop", record.take::<bool>("loop").map(Value::from)),
    ];
    let Some(id) = record.text("timeline") else { return };
    let Some(timeline) = project.refer(id, record.json, Kind::Timeline) else {
        let fault = record
            .json
            .fault(format!("cannot find the timeline `{id}`; `{name}` gets no director"));
        return record
            .json
            .report(fault.with_help("name the folder that holds it with `--assets`"));
    };
    entity["director"] = json!({ "timeline": timeline });
    for (key, option) in options {
        option.into_iter().for_each(|option: Value| entity["director"][key] = option);
    }
}

fn animator(record: &mut Record<'_>, name: &str, project: &mut Project<'_>) -> Value {
    record.pass_if("time", 0.0);
    record.pass_if("speed", 1.0);
    let loops = record.take("loop").unwrap_or(true);
    let (mut clips, at) = (Vec::new(), record.json);
    let bank = record.take::<Json<'_>>("clips").map(read_bank).unwrap_or_default();
    for entry in &bank {
        let (called, id) = (entry["name"].as_str(), entry["clip"].as_str());
        let found = id.and_then(|id| project.refer(id, at, Kind::Clip));
        let (Some(called), Some(file)) = (called, found) else {
            let clip = format!("{name}: {}", called.unwrap_or_default());
            project.omissions.note("clips that cannot be found are left out", &clip, at);
            continue;
        };
        let mut clip = json!({ "name": called, "clip": file });
        // A free clip loops by default, and `true` would make a timeline's blocks loop as well.
        let quoted = || entry["loop"].as_str()?.trim().to_lowercase().parse().ok();
        if !entry["loop"].as_bool().or_else(quoted).unwrap_or(loops) {
            clip["loop"] = false.into();
        }
        if let Some(fade) = as_number(&entry["fadeDuration"]) {
            clip["fadeDuration"] = fade.into();
        }
        if as_number(&entry["speed"]).is_some_and(|speed| speed != 1.0) {
            project.omissions.note("clips play at speed 1 in place of their own", called, at);
        }
        clips.push(clip);
    }
    let active = record.text("clip").or_else(|| bank.first()?["name"].as_str());
    let is_playing = record.take("playing").unwrap_or(true);
    let play = active.filter(|&name| is_playing && clips.iter().any(|clip| clip["name"] == name));
    let mut animator = json!({ "clips": clips });
    play.into_iter().for_each(|name| animator["play"] = name.into());
    record
        .take::<f64>("fadeDuration")
        .into_iter()
        .for_each(|it| animator["fadeDuration"] = it.into());
    animator
}

/// An animator's list of clips, which Modoki saves as JSON inside a string.
fn read_bank(written: Json<'_>) -> Vec<Value> {
    let outcome = match written.as_str() {
        Some("") => Ok(json!([])),
        Some(text) => parse_value(text).map_err(|why| why.message),
        None => Ok(written.to_value()),
    };
    let outcome = outcome.and_then(|it| serde_json::from_value(it).map_err(|why| why.to_string()));
    outcome.unwrap_or_else(|why| {
        written
            .report(written.fault(format!("the list of clips is broken: {why}; it is left out")));
        Vec::new()
    })
}

fn emitter(record: &mut Record<'_>, name: &str, project: &mut Project<'_>) -> Value {
    let found = record.text("effect").and_then(|id| project.read(id, record.json, particles::read));
    found.unwrap_or_else(|| {
        let message = "a plain emitter stands in for a particle effect that cannot be found, on";
        project.omissions.note(message, name, record.json);
        particles::stand_in()
    })
}
