//! Real files made by other people and tools. Each test is skipped where they are absent.

use std::fs;
use std::path::Path;

use cueline_engine::animation::{KeyframeClip, Skeleton};
use cueline_engine::glam::Affine3A;
use cueline_engine::properties::Value;
use cueline_engine::{World, seconds};
use cueline_tests::{Probe, corpus, scene};
use cueline_timeline::document::Document;
use cueline_timeline::testing::Headless;
use serde_json::{Value as Json, json};

/// The JSON of a `.gltf`, or of a `.glb`, whose first chunk it is.
fn gltf_json(path: &Path) -> Json {
    let bytes = fs::read(path).unwrap();
    let text = if bytes.starts_with(b"glTF") { &bytes[20..] } else { &bytes[..] };
    serde_json::Deserializer::from_slice(text).into_iter().next().unwrap().unwrap()
}

fn pose(game: &Headless) -> Vec<(Affine3A, Vec<f32>)> {
    let skeleton = game.world().get::<Skeleton>(game.world().find("Actor").unwrap()).unwrap();
    let node = |node| (skeleton.node_matrix(node), skeleton.morph_weights(node).to_vec());
    (0..skeleton.model().node_count()).map(node).collect()
}

#[test]
fn every_model_loads_and_its_clips_move_it_through_finite_poses() {
    let Some(folder) = corpus("gltf") else { return };
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let models: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|it| it == "gltf" || it == "glb"))
        .collect();
    assert!(!models.is_empty());
    for path in models {
        let file = gltf_json(&path);
        let clips = file["animations"].as_array().map_or(0, Vec::len);
        let block = |clip| json!({ "start": 2 * clip, "clip": format!("#{clip}") });
        let timeline = json!({ "duration": 2 * clips, "tracks": [
            { "type": "animation", "clips": (0..clips).map(block).collect::<Json>() }] });
        let actor = json!([{ "name": "Actor", "model": path, "director": { "timeline": "all.timeline.json" } }]);
        let mut game = scene(&actor.to_string(), &[("all.timeline.json", &timeline.to_string())]);
        game.set_step(seconds(1.0));
        let poses: Vec<_> = (0..=4 * clips).map(|half| pose(game.at(half as f64 / 2.0))).collect();
        assert_eq!(poses[0].len(), file["nodes"].as_array().unwrap().len(), "{path:?}");
        assert!(poses.iter().flatten().all(|(matrix, _)| matrix.is_finite()), "{path:?}");
        assert_eq!(poses.iter().skip(1).any(|pose| *pose != poses[1]), clips > 0, "{path:?}");
        assert!(game.world().diagnostics().is_empty(), "{:?}", game.world().diagnostics());
    }
}

/// One track of a keyframe clip, sampled as Modoki gives it: a colour is the number `0xRRGGBB`.
fn sample(clip: &Json, track: usize, times: &[f64]) -> Vec<f64> {
    // A named value takes any kind of key, and is not rounded to `f32` as a transform is.
    let mut track = clip["tracks"][track].clone();
    (track["trait"], track["field"]) = ("values".into(), "v".into());
    let mut world = World::new();
    world
        .assets_mut()
        .add_file("one.anim.json", json!({ "tracks": [track] }).to_string().into_bytes());
    let handle = world.load::<KeyframeClip>("one.anim.json").unwrap();
    let clip = world.assets().get(&handle).unwrap();
    let at = |&time: &f64| {
        let mut value = Value::Unset;
        clip.channels()[0].apply(seconds(time), &mut value);
        match value.to_json() {
            Json::String(color) => u32::from_str_radix(&color[1..], 16).unwrap().into(),
            number => number.as_f64().unwrap(),
        }
    };
    times.iter().map(at).collect()
}

#[test]
fn keyframe_curves_match_modokis_own_samples() {
    let Some(path) = corpus("modoki/expected/curves.json") else { return };
    let cases: Vec<Json> = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    assert!(!cases.is_empty());
    let numbers = |list: &Json| serde_json::from_value::<Vec<f64>>(list.clone()).unwrap();
    for case in cases {
        let times = numbers(&case["times"]);
        for (track, expected) in case["expected"].as_array().unwrap().iter().enumerate() {
            let (ours, theirs) =
                (sample(&case["clip"], track, &times), numbers(&expected["values"]));
            assert_eq!(ours.len(), theirs.len());
            for ((ours, theirs), time) in ours.iter().zip(theirs).zip(&times) {
                let field = &expected["field"];
                assert!((ours - theirs).abs() < 1e-5, "{field} at {time}: {ours}, not {theirs}");
            }
        }
    }
}

#[test]
fn an_edit_of_a_modoki_timeline_changes_one_line() {
    for name in ["particle-demo/showcase", "postfx-demo/postfx-tour"] {
        let Some(path) = corpus(&format!("modoki/{name}.timeline.json")) else { return };
        let (before, mut document) =
            (fs::read_to_string(&path).unwrap(), Document::open(&path).unwrap());
        document.set("/duration", 999).unwrap();
        assert_eq!(document.text().lines().count(), before.lines().count());
        assert_eq!(
            document.text().lines().zip(before.lines()).filter(|(new, old)| new != old).count(),
            1
        );
    }
}
