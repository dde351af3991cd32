use cueline_engine::glam::Affine3A;
use cueline_tests::{Probe, corpus, rounded};
use cueline_timeline::testing::{Headless, Laws};
use serde_json::{Value, json};

use super::{faults, playing, skeleton, stage, try_stage, weights};

fn giant(animator: Value) -> Value {
    json!({ "model": "giant.gltf", "animator": animator })
}

#[test]
fn a_borrowed_clip_keeps_the_build_of_its_new_model_and_pairs_morphs_by_name() {
    let entry = |entry| json!({ "clips": [entry] });
    for (animator, clip) in [
        (json!({ "clipsFrom": "one.gltf" }), "rise"),
        (json!({ "clipsFrom": "one.gltf" }), "one"),
        (entry(json!({ "name": "rise", "clip": "one.gltf" })), "rise"),
        (entry(json!({ "name": "up", "clip": "one.gltf", "take": "#0" })), "up"),
    ] {
        let mut game = stage(giant(animator), json!([playing(clip)]));
        let hand = skeleton(game.at(1.5), |it| it.node_matrix(1).translation);
        assert_eq!(hand.to_array().map(rounded), [0.0, 6.0, -1.5]);
        assert_eq!(weights(&game), [1.0, 0.0, 0.0]);
    }
}

#[test]
fn a_clip_that_cannot_be_borrowed_says_why() {
    let from = json!({ "clipsFrom": ["one.gltf"] });
    for (actor, why) in [
        (
            json!({ "model": "stranger.gltf", "animator": from }),
            "`rise` of `one.gltf` does not fit `stranger.gltf`",
        ),
        (json!({ "animator": from }), "need a `model`"),
        (
            giant(json!({ "clips": [{ "name": "rize", "clip": "one.gltf" }] })),
            "did you mean `rise`?",
        ),
    ] {
        let said = faults(&try_stage(actor, json!([])).unwrap());
        assert!(said.contains(why) && said.contains("main.scene.json"), "{said}");
    }
}

#[test]
fn borrowed_clips_keep_the_laws() {
    let make = || try_stage(giant(json!({ "clipsFrom": "one.gltf" })), json!([playing("rise")]));
    Laws::of(make).check().unwrap().assert_kept();
}

#[test]
fn a_clip_fitted_to_a_copy_of_its_model_poses_it_as_the_original() {
    let Some(knight) = corpus("gltf/Knight.glb") else { return };
    let pose = |animator: Value, clip| -> Vec<Affine3A> {
        let mut game = Headless::new();
        game.add_file("a.glb", std::fs::read(&knight).unwrap());
        game.add_file("b.glb", std::fs::read(&knight).unwrap());
        let actor = json!({ "name": "Actor", "model": "a.glb", "animator": animator });
        let scene = json!([{ "name": "Stage", "children": [actor] }]).to_string();
        let mut game = cueline_tests::scene_in(game, &scene, &[]);
        let actor = game.world().find("Stage/Actor").unwrap();
        game.world_mut().play_clip(actor, clip).unwrap();
        skeleton(game.at(0.4), |it| {
            (0..it.model().node_count()).map(|at| it.node_matrix(at)).collect()
        })
    };
    let borrowed =
        pose(json!({ "clips": [{ "name": "copy", "clip": "b.glb", "take": "#1" }] }), "copy");
    assert!(pose(json!({}), "#1").iter().zip(borrowed).all(|(own, it)| own.abs_diff_eq(it, 1e-4)));
}
