use cueline_engine::particles::Particles;
use cueline_engine::seconds;
use cueline_tests::{Probe, rounded};
use cueline_timeline::testing::{Headless, Laws};
use serde_json::{Value, json};

use super::{faults, playing, stage, try_stage};

/// It holds a wand a metre above its hand, whose one particle stays on the wand.
fn actor(joint: &str) -> Value {
    json!({ "model": "one.gltf", "transform": { "position": [10, 0, 0] }, "children": [
        { "name": "Wand", "joint": joint, "transform": { "position": [0, 1, 0] },
          "emitter": { "rate": 0, "bursts": [{ "count": 1 }], "lifetime": 100, "velocity": [0, 0, 0],
            "space": "local", "autoplay": false } }] })
}

fn tracks() -> Value {
    json!([playing("rise"),
        { "type": "control", "target": "Actor/Hand", "clips": [{ "start": 0.25, "duration": 1.5, "prefab": "torch.prefab.json" }] },
        { "type": "control", "target": "Actor/Hand/Wand", "clips": [{ "start": 0.25, "particle": true }] }])
}

/// Half way through the clip, the hand has risen by half a metre and turned by 45°.
#[track_caller]
fn assert_half_way(game: &Headless) {
    let torch = game.world().world_transform(game.world().find("Stage/Actor/Hand/Torch").unwrap());
    assert_eq!(torch.translation.to_array().map(rounded), [10.3536, 1.5, -0.3536]);
    let mut particles = Particles::default();
    particles.gather(game.world());
    assert_eq!(particles.all()[0].position.to_array().map(rounded), [10.3536, 2.5, -0.3536]);
}

#[test]
fn a_prefab_and_an_emitter_follow_a_joint_in_play_in_a_scrub_and_from_a_snapshot() {
    let make = || stage(actor("Hand"), tracks());
    assert_half_way(make().at(0.5));

    let mut scrubbed = make();
    scrubbed.at(1.9).director("Stage").unwrap().scrub(seconds(0.5));
    assert_half_way(&scrubbed);

    let mut restored = make();
    restored.world_mut().restore(&make().at(0.3).world_mut().snapshot().unwrap()).unwrap();
    assert_half_way(restored.at(0.5));
}

#[test]
fn a_misspelt_joint_is_reported_and_leaves_the_child_on_its_parent() {
    let track = json!({ "type": "activation", "target": "Actor/Hisp", "spans": [] });
    let mut game = try_stage(actor("Hnad"), json!([track])).unwrap();
    let said = faults(game.at(0.1));
    assert!(said.contains("did you mean `Hand`?") && said.contains("a node `Hips`"), "{said}");
    assert!(game.has("Stage/Actor/Wand"));
}

#[test]
fn sockets_keep_the_laws() {
    Laws::of(|| try_stage(actor("Hand"), tracks())).check().unwrap().assert_kept();
    let unheld = || try_stage(json!({ "model": "one.gltf" }), json!([tracks()[0], tracks()[1]]));
    Laws::of(unheld).check().unwrap().assert_kept();
}

#[test]
fn the_laws_hold_for_a_shot_that_looks_at_a_joint() {
    let entities = r#"[{ "name": "Stage", "director": { "timeline": "main.timeline.json" },
        "children": [{ "name": "Hero", "model": "walker.gltf" }] }]"#;
    let shot = r#"{ "duration": 2, "tracks": [{ "type": "camera", "shots": [
        { "start": 1, "end": 2, "camera": { "position": [0, 1, 2], "lookAt": "Hero/hand" } }] }] }"#;
    let model = crate::root_motion::walker::walker(Default::default(), 1.0).to_string();
    let files = [("main.timeline.json", shot), ("walker.gltf", &model)];
    let laws = cueline_timeline::testing::Laws::of(|| Ok(cueline_tests::scene(entities, &files)));
    laws.check().unwrap().assert_kept();
}
