//! A generated glTF whose hips walk and turn.

use base64::prelude::{BASE64_STANDARD, Engine};
use cueline_engine::glam::{Quat, Vec3};
use serde_json::{Value, json};

/// Its nodes are `armature`, which has this rotation and scale, `hips` with `hand`, and `foot`,
/// which is beside the hips. `heel` is outside the armature.
///
/// Each clip lasts a second. `walk` goes 2 along Z and `run` 4. `corner` goes 1 and turns 90° to
/// the left, `spin` turns 270° on the spot, and `wave` only turns the hand. Half way through
/// each of the others, the hips are 0.25 higher and lean forward.
///
/// `flip`, `roll` and `topple` go 1 with a slight lean to one side. The first is a somersault that
/// also turns 90°, the second a whole turn about Z, and the third ends upside down.
pub fn walker(tilt: Quat, scale: f32) -> Value {
    let (mut numbers, mut views, mut accessors) = (Vec::<f32>::new(), Vec::new(), Vec::new());
    let mut store = |kind: &str, data: Vec<f32>| {
        let (offset, length) = (4 * numbers.len(), 4 * data.len());
        let count = data.len() / kind.strip_prefix("VEC").map_or(1, |it| it.parse().unwrap());
        accessors.push(
            json!({ "bufferView": views.len(), "componentType": 5126, "type": kind, "count": count }),
        );
        views.push(json!({ "buffer": 0, "byteOffset": offset, "byteLength": length }));
        numbers.extend(data);
        accessors.len() - 1
    };
    let times = store("SCALAR", vec![0.0, 0.5, 1.0]);
    let mut clips = Vec::new();
    let gaits =
        [("walk", 2.0, 0.0), ("run", 4.0, 0.0), ("corner", 1.0, 90.0), ("spin", 0.0, 270f32)];
    for (name, distance, degrees) in gaits {
        let keys = [(0.0, 0.0), (0.5, 0.25), (1.0, 0.0)];
        let places = keys.map(|(t, bob)| tilt.inverse() * Vec3::new(0.0, 1.0 + bob, distance * t));
        let turns = keys.map(|(t, lean)| {
            let turn = Quat::from_rotation_y(degrees.to_radians() * t);
            tilt.inverse() * turn * Quat::from_rotation_x(lean)
        });
        let places = store("VEC3", places.iter().flat_map(|it| (it / scale).to_array()).collect());
        let turns = store("VEC4", turns.iter().flat_map(Quat::to_array).collect());
        clips.push(json!({ "name": name,
            "samplers": [{ "input": times, "output": places }, { "input": times, "output": turns }],
            "channels": [{ "sampler": 0, "target": { "node": 1, "path": "translation" } },
                         { "sampler": 1, "target": { "node": 1, "path": "rotation" } }] }));
    }
    let waves = [0.0, 1.0, 0.0].into_iter().flat_map(|it| Quat::from_rotation_z(it).to_array());
    let waves = store("VEC4", waves.collect());
    clips.push(json!({ "name": "wave", "samplers": [{ "input": times, "output": waves }],
        "channels": [{ "sampler": 0, "target": { "node": 2, "path": "rotation" } }] }));
    let shares = || (0..=16).map(|key| key as f32 / 16.0);
    let often = store("SCALAR", shares().collect());
    let places = [0.0, 0.5, 1.0].map(|z| tilt.inverse() * Vec3::new(0.0, 1.0, z) / scale);
    let places = store("VEC3", places.iter().flat_map(Vec3::to_array).collect());
    for (name, axis, over, turn) in [
        ("flip", Vec3::X, 360.0, 90f32),
        ("roll", Vec3::Z, 360.0, 0.0),
        ("topple", Vec3::X, 180f32, 0.0),
    ] {
        let turns = shares().flat_map(|t| {
            let lean = Quat::from_axis_angle(axis.cross(Vec3::Y), 0.2 * t * (1.0 - t) + 0.02 * t);
            let over = Quat::from_axis_angle(axis, over.to_radians() * t);
            (tilt.inverse() * Quat::from_rotation_y(turn.to_radians() * t) * over * lean).to_array()
        });
        let turns = store("VEC4", turns.collect());
        clips.push(json!({ "name": name,
            "samplers": [{ "input": times, "output": places }, { "input": often, "output": turns }],
            "channels": [{ "sampler": 0, "target": { "node": 1, "path": "translation" } },
                         { "sampler": 1, "target": { "node": 1, "path": "rotation" } }] }));
    }
    let bytes: Vec<_> = numbers.into_iter().flat_map(f32::to_le_bytes).collect();
    let uri = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&bytes));
    json!({ "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": [0, 4] }],
        "nodes": [
            { "name": "armature", "rotation": tilt, "scale": [scale, scale, scale], "children": [1, 3] },
            { "name": "hips", "children": [2] },
            { "name": "hand", "translation": [0.5 / scale, 0, 0] },
            { "name": "foot", "translation": [0.2 / scale, 0, 0] },
            { "name": "heel", "translation": [0, 0, -0.3] }],
        "skins": [{ "joints": [1, 2, 3, 4] }], "accessors": accessors, "bufferViews": views, "animations": clips,
        "buffers": [{ "byteLength": bytes.len(), "uri": uri }] })
}
