//! Animation tracks. Each rule is tried on keyframe clips and on a glTF skeleton alike.

use base64::prelude::{BASE64_STANDARD, Engine};
use cueline_engine::animation::Skeleton;
use cueline_tests::{Probe, rounded, scene};
use serde_json::{Value, json};

/// Each clip lasts two seconds, and takes x from one number to another. At rest, x is 0.
const CLIPS: [(&str, f32, f32); 3] =
    [("low", 10.0, 10.0), ("high", 20.0, 20.0), ("walk", 0.0, 2.0)];

fn keyframe_clip(from: f32, to: f32) -> String {
    let slope = (to - from) / 2.0;
    let keys = json!([{ "t": 0, "v": from, "outTangent": slope }, { "t": 2, "v": to, "inTangent": slope }]);
    json!({ "duration": 2, "tracks": [{ "trait": "Transform", "field": "x", "keys": keys }] })
        .to_string()
}

/// A model of one node. Its buffer holds the two key times, then two positions for each clip.
fn model() -> String {
    let positions = CLIPS.iter().flat_map(|&(_, from, to)| [from, 0.0, 0.0, to, 0.0, 0.0]);
    let bytes: Vec<u8> =
        [0.0, 2.0].into_iter().chain(positions).flat_map(f32::to_le_bytes).collect();
    let mut accessors = vec![json!({ "bufferView": 0, "componentType": 5126, "count": 2,
        "type": "SCALAR", "min": [0], "max": [2] })];
    let mut animations = Vec::new();
    for (index, (name, ..)) in CLIPS.iter().enumerate() {
        accessors.push(json!({ "bufferView": 0, "byteOffset": 8 + 24 * index,
            "componentType": 5126, "count": 2, "type": "VEC3" }));
        animations.push(json!({ "name": name, "samplers": [{ "input": 0, "output": index + 1 }],
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }] }));
    }
    let uri = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&bytes));
    json!({ "asset": { "version": "2.0" }, "nodes": [{ "name": "Hip" }], "scenes": [{ "nodes": [0] }],
        "buffers": [{ "byteLength": bytes.len(), "uri": uri }],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "accessors": accessors, "animations": animations })
    .to_string()
}

/// Plays an animation track with these fields on both kinds of actor, whose animators have this
/// `fadeDuration`, and checks x at each `(instant, x)`.
#[track_caller]
fn assert_poses(fade: f64, track: Value, expected: &[(f64, f32)]) {
    let tracks = ["Keyed", "Rigged"].map(|target| {
        let mut track = track.clone();
        (track["type"], track["target"]) = ("animation".into(), target.into());
        track
    });
    let entries =
        CLIPS.map(|(name, ..)| json!({ "name": name, "clip": format!("{name}.anim.json") }));
    let entities = json!([{ "name": "Stage", "director": { "timeline": "main.timeline.json" }, "children": [
        { "name": "Keyed", "animator": { "fadeDuration": fade, "clips": entries } },
        { "name": "Rigged", "animator": { "fadeDuration": fade }, "model": "actor.gltf" }] }]);
    let [low, high, walk] = CLIPS.map(|(_, from, to)| keyframe_clip(from, to));
    let mut game = scene(
        &entities.to_string(),
        &[
            ("main.timeline.json", &json!({ "duration": 9, "tracks": tracks }).to_string()),
            ("actor.gltf", &model()),
            ("low.anim.json", &low),
            ("high.anim.json", &high),
            ("walk.anim.json", &walk),
        ],
    );
    let rigged = game.world().find("Stage/Rigged").unwrap();
    for &(instant, x) in expected {
        assert_eq!(game.at(instant).x("Stage/Keyed"), x, "keyframes at {instant} s");
        let hip = game.world().get::<Skeleton>(rigged).unwrap().node_matrix(0);
        assert_eq!(rounded(hip.translation.x), x, "skeleton at {instant} s");
    }
}

#[test]
fn a_block_waits_for_its_start_then_plays_from_clip_in_at_its_speed_and_holds() {
    let track = json!({ "clips": [{ "start": 1, "clip": "walk", "clipIn": 0.5, "speed": 0.5 }] });
    assert_poses(0.0, track, &[(0.5, 0.0), (1.0, 0.5), (3.0, 1.5), (8.0, 2.0)]);
}

#[test]
fn a_looping_block_wraps() {
    let track = json!({ "clips": [{ "start": 0, "clip": "walk", "loop": true }] });
    assert_poses(0.0, track, &[(1.5, 1.5), (2.5, 0.5), (7.0, 1.0)]);
}

#[test]
fn overlapping_blocks_crossfade_across_exactly_the_overlap() {
    let track = json!({ "clips": [
        { "start": 0, "duration": 3, "clip": "low" },
        { "start": 1, "duration": 4, "clip": "high" }] });
    assert_poses(0.25, track, &[(1.0, 10.0), (1.5, 12.5), (2.0, 15.0), (3.0, 20.0)]);
}

#[test]
fn the_incoming_blocks_ease_shapes_the_crossfade() {
    let track = json!({ "clips": [
        { "start": 0, "duration": 3, "clip": "low" },
        { "start": 1, "duration": 4, "clip": "high", "ease": "quadIn" }] });
    assert_poses(0.0, track, &[(2.0, 12.5)]);
}

#[test]
fn blocks_that_touch_cut_unless_the_animator_has_a_fade_duration() {
    let track = json!({ "clips": [
        { "start": 0, "duration": 2, "clip": "low" }, { "start": 2, "clip": "high" }] });
    assert_poses(0.0, track.clone(), &[(1.9, 10.0), (2.0, 20.0)]);
    assert_poses(1.0, track, &[(0.1, 10.0), (2.0, 10.0), (2.5, 15.0), (3.0, 20.0)]);
}

#[test]
fn the_outgoing_block_runs_on_through_the_fade() {
    let track = json!({ "clips": [
        { "start": 0, "duration": 1, "clip": "walk" }, { "start": 1, "clip": "low" }] });
    assert_poses(1.0, track, &[(1.5, (1.5 + 10.0) / 2.0)]);
}

#[test]
fn ease_in_fades_the_first_block_from_the_pose_beneath() {
    let track = json!({ "clips": [{ "start": 1, "clip": "low", "easeIn": 2 }] });
    assert_poses(0.0, track, &[(1.0, 0.0), (2.0, 5.0), (3.0, 10.0)]);
}

#[test]
fn a_gap_holds_the_last_pose_or_rests() {
    let clips = json!([{ "start": 0, "duration": 1, "clip": "walk" }]);
    assert_poses(0.0, json!({ "clips": clips }), &[(1.5, 1.0)]);
    assert_poses(0.0, json!({ "clips": clips, "gap": "rest" }), &[(0.5, 0.5), (1.5, 0.0)]);
}
