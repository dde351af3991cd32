use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::{CLIPS, JOINTS, KEY_SPACING, KEYS, PERIOD, joint_key, parent};
use crate::inputs::{in_seconds, numbers};

const FLOAT: u32 = 5126;

/// The character as a glTF file, with its keys in a data URI.
pub fn gltf() -> Value {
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
    for (clip, name) in CLIPS.iter().enumerate() {
        let (mut channels, mut samplers) = (Vec::new(), Vec::new());
        for joint in 0..JOINTS {
            for (path, shape, part) in [
                ("translation", "VEC3", 0..3),
                ("rotation", "VEC4", 3..7),
                ("scale", "VEC3", 7..10),
            ] {
                let keys = (0..KEYS).map(|index| numbers(joint_key(clip, joint, index)));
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

    let node = |joint| {
        let children: Vec<_> = (0..JOINTS).filter(|&child| parent(child) == Some(joint)).collect();
        if children.is_empty() { json!({}) } else { json!({ "children": children }) }
    };
    let uri = format!("data:application/octet-stream;base64,{}", STANDARD.encode(&bytes));
    json!({
        "asset": { "version": "2.0" },
        "nodes": (0..JOINTS).map(node).collect::<Vec<_>>(),
        "animations": animations,
        "accessors": accessors,
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "byteLength": bytes.len(), "uri": uri }],
    })
}
