//! Generated characters, as glTF files with their keys in a data URI.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cueline_engine::Transform;
use serde_json::{Value, json};

use crate::crowd::{KEY_SPACING, KEYS, PERIOD};
use crate::inputs::{in_seconds, numbers};

const FLOAT: u32 = 5126;

/// `joints` are each a node and its parent. `key` is given the indices of a clip, a joint and a key.
pub fn gltf(
    joints: Vec<(Value, Option<usize>)>,
    clips: &[String],
    key: impl Fn(usize, usize, usize) -> Transform,
) -> Value {
    let (mut bytes, mut accessors) = (Vec::new(), Vec::new());
    let mut store = |shape: &str, floats: Vec<f32>| {
        accessors.push(json!({
            "bufferView": 0, "byteOffset": bytes.len(),
            "componentType": FLOAT, "type": shape, "count": KEYS,
        }));
        bytes.extend(floats.into_iter().flat_map(f32::to_le_bytes));
        accessors.len() - 1
    };
    let times = (0..KEYS as u32).map(|index| in_seconds(index * KEY_SPACING) as f32);
    let times = store("SCALAR", times.collect());

    let mut animations = Vec::new();
    for (clip, name) in clips.iter().enumerate() {
        let (mut channels, mut samplers) = (Vec::new(), Vec::new());
        for joint in 0..joints.len() {
            for (path, shape, part) in [
                ("translation", "VEC3", 0..3),
                ("rotation", "VEC4", 3..7),
                ("scale", "VEC3", 7..10),
            ] {
                let keys = (0..KEYS).map(|index| numbers(key(clip, joint, index)));
                let values =
                    store(shape, keys.flat_map(|key| key[part.clone()].to_vec()).collect());
                let target = json!({ "node": joint, "path": path });
                channels.push(json!({ "sampler": samplers.len(), "target": target }));
                samplers.push(json!({ "input": times, "output": values }));
            }
        }
        animations.push(json!({ "name": name, "channels": channels, "samplers": samplers }));
    }
    accessors[times]["min"] = json!([0]);
    accessors[times]["max"] = json!([in_seconds(PERIOD)]);

    let node = |joint: usize| {
        let children = Vec::from_iter((0..joints.len()).filter(|&it| joints[it].1 == Some(joint)));
        let mut node = joints[joint].0.clone();
        if !children.is_empty() {
            node["children"] = json!(children);
        }
        node
    };
    let uri = format!("data:application/octet-stream;base64,{}", STANDARD.encode(&bytes));
    json!({
        "asset": { "version": "2.0" },
        "nodes": (0..joints.len()).map(node).collect::<Vec<_>>(),
        "animations": animations,
        "accessors": accessors,
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "byteLength": bytes.len(), "uri": uri }],
    })
}
