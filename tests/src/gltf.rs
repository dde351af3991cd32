//! Putting small glTF files together.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

/// A file that has these nodes and nothing else.
pub fn with_nodes(nodes: Value) -> Value {
    json!({ "asset": { "version": "2.0" }, "nodes": nodes, "buffers": [], "bufferViews": [], "accessors": [], "animations": [] })
}

/// Adds an accessor of floats, and gives its index.
pub fn add(file: &mut Value, kind: &str, numbers: &[f32]) -> Value {
    let width =
        if kind == "MAT4" { 16 } else { 1 + KINDS.iter().take_while(|&&it| it != kind).count() };
    let bytes: Vec<u8> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
    let buffer =
        push(file, "buffers", json!({ "byteLength": bytes.len(), "uri": data_uri(&bytes) }));
    let view = push(file, "bufferViews", json!({ "buffer": buffer, "byteLength": bytes.len() }));
    let count = numbers.len() / width;
    push(
        file,
        "accessors",
        json!({ "bufferView": view, "componentType": 5126, "type": kind, "count": count }),
    )
}

const KINDS: [&str; 4] = ["SCALAR", "VEC2", "VEC3", "VEC4"];

/// Adds a clip with keys at `times`. Each channel is a pointer, such as `/nodes/2/rotation`, and its numbers.
pub fn add_clip(file: &mut Value, name: &str, times: &[f32], channels: &[(&str, &[f32])]) {
    let (input, mut samplers, mut targets) = (add(file, "SCALAR", times), Vec::new(), Vec::new());
    for (pointer, numbers) in channels {
        let target = match Vec::from_iter(pointer.split('/'))[..] {
            ["", "nodes", node, path] => json!({ "node": node.parse::<u32>().ok(), "path": path }),
            _ => {
                json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": pointer } } })
            }
        };
        targets.push(json!({ "sampler": samplers.len(), "target": target }));
        samplers.push(json!({ "input": input, "output": add(file, "SCALAR", numbers) }));
    }
    push(file, "animations", json!({ "name": name, "samplers": samplers, "channels": targets }));
}

fn push(file: &mut Value, list: &str, entry: Value) -> Value {
    let mut entries = file[list].as_array_mut().map(std::mem::take).unwrap_or_default();
    let index = entries.len();
    entries.push(entry);
    file[list] = entries.into();
    index.into()
}

/// A URI that holds `bytes`.
pub fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", STANDARD.encode(bytes))
}
