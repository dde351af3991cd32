//! Two actors with the same limbs and clips: `Rigged` has a glTF model, and `Keyed` has child
//! entities and keyframe clips. Tests of animation try each rule on both.

use base64::prelude::{BASE64_STANDARD, Engine};
use cueline_engine::animation::Skeleton;
use cueline_engine::glam::{Affine3A, Quat};
use cueline_engine::{Diagnostic, Transform};
use cueline_timeline::testing::Headless;
use serde_json::{Value, json};

use crate::{found, rounded, try_scene};

/// The actors' names. They are children of `Stage`.
pub const TWINS: [&str; 2] = ["Keyed", "Rigged"];
/// The limbs' paths. In the model, `Hand` is in another block of sixteen joints than its parent.
const LIMBS: [&str; 3] = ["Leg", "Arm", "Arm/Hand"];
/// Each clip lasts two seconds, and takes each limb's x from one number to another.
const SLIDES: [(&str, f32, f32); 4] =
    [("low", 10.0, 10.0), ("high", 20.0, 20.0), ("walk", 0.0, 2.0), ("lift", 5.0, 9.0)];
/// These turn each limb about X or Y, from one angle to another in radians.
const TURNS: [(&str, usize, f32, f32); 2] = [("lean", 0, 1.0, 1.0), ("twist", 1, 0.5, 1.5)];

fn keyframes(field: &str, from: f32, to: f32) -> Value {
    let slope = (to - from) / 2.0;
    let keys = json!([{ "t": 0, "v": from, "outTangent": slope }, { "t": 2, "v": to, "inTangent": slope }]);
    let tracks = LIMBS
        .map(|path| json!({ "path": path, "trait": "Transform", "field": field, "keys": keys }));
    json!({ "duration": 2, "tracks": tracks })
}

/// `Leg` and `Arm` also have a morph weight, which the slides move as they do x.
fn model() -> Value {
    let (mut numbers, mut accessors) = (Vec::<f32>::new(), Vec::new());
    let mut accessor = |kind: &str, count: usize, values: &[f32]| {
        accessors.push(json!({ "bufferView": 0, "byteOffset": numbers.len() * 4,
            "componentType": 5126, "count": count, "type": kind }));
        numbers.extend(values);
        accessors.len() - 1
    };
    let (times, corners) = (accessor("SCALAR", 2, &[0.0, 2.0]), accessor("VEC3", 3, &[0.0; 9]));
    let channel = |sampler: usize, node: usize, path: &str| json!({ "sampler": sampler, "target": { "node": node, "path": path } });
    let mut animations = Vec::new();
    for (name, from, to) in SLIDES {
        let outputs = [
            accessor("VEC3", 2, &[from, 0.0, 0.0, to, 0.0, 0.0]),
            accessor("SCALAR", 2, &[from, to]),
        ];
        let slides = (0..3).map(|node| channel(0, node, "translation"));
        let channels: Value =
            slides.chain((0..2).map(|node| channel(1, node, "weights"))).collect();
        let samplers = outputs.map(|output| json!({ "input": times, "output": output }));
        animations.push(json!({ "name": name, "samplers": samplers, "channels": channels }));
    }
    for (name, axis, from, to) in TURNS {
        let keys = [from, to].map([Quat::from_rotation_x, Quat::from_rotation_y][axis]);
        let output = accessor("VEC4", 2, keys.map(|key| key.to_array()).as_flattened());
        let channels = [0, 1, 2].map(|node| channel(0, node, "rotation"));
        animations.push(json!({ "name": name, "samplers": [{ "input": times, "output": output }], "channels": channels }));
    }
    let mut nodes = vec![
        json!({ "name": "Leg", "mesh": 0 }),
        json!({ "name": "Arm", "mesh": 0, "children": [2] }),
        json!({ "name": "Hand" }),
    ];
    nodes.resize(18, json!({}));
    let bytes: Vec<u8> = numbers.into_iter().flat_map(f32::to_le_bytes).collect();
    let uri = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&bytes));
    let positions = json!({ "POSITION": corners });
    json!({ "asset": { "version": "2.0" }, "nodes": nodes, "scenes": [{ "nodes": [0, 1] }],
        "meshes": [{ "primitives": [{ "attributes": positions, "targets": [positions] }] }],
        "buffers": [{ "byteLength": bytes.len(), "uri": uri }],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "accessors": accessors, "animations": animations })
}

/// Each of these animation tracks, once for each twin.
pub fn on_both(tracks: Value) -> Vec<Value> {
    let aimed = |track: &Value, target: &str| {
        let mut track = track.clone();
        (track["type"], track["target"]) = ("animation".into(), target.into());
        track
    };
    let tracks = tracks.as_array().into_iter().flatten();
    tracks.flat_map(|track| TWINS.map(|target| aimed(track, target))).collect()
}

/// A world in which `Stage` plays `main`, which may nest `kid` as `kid.timeline.json`. Both twins'
/// animators have the fields of `animator`.
pub fn twins(animator: &Value, main: &Value, kid: &Value) -> Result<Headless, Diagnostic> {
    let slides = SLIDES.map(|(name, from, to)| (name, keyframes("x", from, to)));
    let turns = TURNS.map(|(name, axis, from, to)| (name, keyframes(["rx", "ry"][axis], from, to)));
    let (mut files, mut entries) = (Vec::new(), Vec::new());
    for (name, clip) in slides.into_iter().chain(turns) {
        entries.push(json!({ "name": name, "clip": format!("{name}.anim.json") }));
        files.push((format!("{name}.anim.json"), clip.to_string()));
    }
    let others =
        [("main.timeline.json", main), ("kid.timeline.json", kid), ("twin.gltf", &model())];
    files.extend(others.map(|(name, json)| (name.to_owned(), json.to_string())));
    let mut keyed = animator.clone();
    keyed["clips"] = entries.into();
    let entities = json!([{ "name": "Stage", "director": { "timeline": "main.timeline.json" }, "children": [
        { "name": "Keyed", "animator": keyed,
          "children": [{ "name": "Leg" }, { "name": "Arm", "children": [{ "name": "Hand" }] }] },
        { "name": "Rigged", "animator": animator, "model": "twin.gltf" }] }]);
    let files: Vec<_> = files.iter().map(|(name, text)| (&**name, &**text)).collect();
    try_scene(Headless::new(), &entities.to_string(), &files)
}

/// The local transforms of the leg, the arm and the hand: of `Keyed`, then of `Rigged`.
pub fn limbs(game: &Headless) -> [[Transform; 3]; 2] {
    let keyed = LIMBS.map(|path| found(game.transform(&format!("Stage/Keyed/{path}"))));
    let skeleton = game.world().get::<Skeleton>(found(game.world().find("Stage/Rigged")));
    let node = |node| skeleton.as_ref().map_or(Affine3A::ZERO, |it| it.node_matrix(node));
    [keyed, [node(0), node(1), node(1).inverse() * node(2)].map(Transform::from_affine)]
}

/// Checks x of the leg, the arm and the hand on both twins, to four places.
#[track_caller]
pub fn assert_limbs(game: &Headless, expected: [f32; 3]) {
    let found = limbs(game).map(|limbs| limbs.map(|limb| rounded(limb.position.x)));
    assert_eq!(found, [expected; 2], "at {}", game.world().clock().now());
}
