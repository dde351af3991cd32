//! Morph targets, clips from another model, and sockets, on a small figure made here.

mod humanoids;
mod morphs;
mod retargeting;
mod shots;
mod sockets;

use cueline_engine::Diagnostic;
use cueline_engine::animation::Skeleton;
use cueline_tests::{rounded, try_scene};
use cueline_timeline::testing::Headless;
use serde_json::{Value, json};

/// Hips at `height`, with a hand half that far along X, and two meshes. Over the second that its
/// clip `rise` lasts, the hips go up by `height` and turn a quarter about Y, and the face's weights
/// go from 0 to 0.5 and 1. `names` are those of hips, hand and face; `targets`, the face's.
fn figure(height: f32, names: [&str; 3], targets: [&str; 2]) -> Value {
    let accessor = |first: u32, count: u32, kind: &str| json!({ "bufferView": 0, "byteOffset": 4 * first, "count": count, "type": kind, "componentType": 5126 });
    let mesh = |names: &[&str]| {
        json!({ "extras": { "targetNames": names },
        "primitives": [{ "attributes": {}, "targets": vec![json!({}); names.len()] }] })
    };
    let channel = |sampler: u32, node: u32, path: &str| json!({ "sampler": sampler, "target": { "node": node, "path": path } });
    json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "name": names[0], "translation": [0, height, 0], "children": [1] },
            { "name": names[1], "translation": [height / 2.0, 0, 0] },
            { "name": names[2], "mesh": 0 }, { "name": "Beard", "mesh": 1, "extras": "any JSON" }],
        "meshes": [mesh(&targets), mesh(&["smile"])],
        "buffers": [{ "uri": "keys.bin", "byteLength": 80 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 80 }],
        "accessors": [accessor(0, 2, "SCALAR"), accessor(2, 2, "VEC3"), accessor(8, 2, "VEC4"), accessor(16, 4, "SCALAR")],
        "animations": if height == 1.0 { json!([{ "name": "rise",
            "samplers": [{ "input": 0, "output": 1 }, { "input": 0, "output": 2 }, { "input": 0, "output": 3 }],
            "channels": [channel(0, 0, "translation"), channel(1, 0, "rotation"), channel(2, 2, "weights")] }]) } else { json!([]) },
    })
}

/// `Stage` plays `tracks` for two seconds. Its child `Actor` has `fields`, and may use `one.gltf`,
/// which has the clip, or `giant.gltf` and `stranger.gltf`, which have none.
fn try_stage(mut fields: Value, tracks: Value) -> Result<Headless, Diagnostic> {
    let (names, half) = (["Hips", "Hand", "Face"], std::f32::consts::FRAC_1_SQRT_2);
    let keys = [
        &[0., 1.][..],
        &[0., 1., 0., 0., 2., 0.],
        &[0., 0., 0., 1., 0., half, 0., half],
        &[0., 0., 0.5, 1.],
    ];
    let mut game = Headless::new();
    game.add_file(
        "keys.bin",
        keys.concat().into_iter().flat_map(f32::to_le_bytes).collect::<Vec<_>>(),
    );
    game.add_file("one.gltf", figure(1.0, names, ["blink", "smile"]).to_string());
    game.add_file("giant.gltf", figure(3.0, names, ["smile", "frown"]).to_string());
    game.add_file("stranger.gltf", figure(2.0, ["a", "b", "c"], ["d", "e"]).to_string());
    game.add_file("torch.prefab.json", r#"{ "root": { "name": "Torch" } }"#);
    game.add_file("main.timeline.json", json!({ "duration": 2, "tracks": tracks }).to_string());
    fields["name"] = "Actor".into();
    let stage = json!([{ "name": "Stage", "director": { "timeline": "main.timeline.json" }, "children": [fields] }]);
    try_scene(game, &stage.to_string(), &[])
}

#[track_caller]
fn stage(fields: Value, tracks: Value) -> Headless {
    let game = try_stage(fields, tracks).unwrap();
    assert_eq!(faults(&game), "");
    game
}

fn faults(game: &Headless) -> String {
    game.world().diagnostics().iter().map(Diagnostic::to_string).collect()
}

fn playing(clip: &str) -> Value {
    json!({ "type": "animation", "target": "Actor", "clips": [{ "start": 0, "clip": clip }] })
}

fn skeleton<T>(game: &Headless, ask: impl FnOnce(&Skeleton) -> T) -> T {
    ask(&game.world().get::<Skeleton>(game.world().find("Stage/Actor").unwrap()).unwrap())
}

/// Those of the face, then the beard's.
fn weights(game: &Headless) -> Vec<f32> {
    let all = skeleton(game, |it| [it.morph_weights(2), it.morph_weights(3)].concat());
    all.into_iter().map(rounded).collect()
}
