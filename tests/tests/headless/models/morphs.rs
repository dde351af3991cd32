use cueline_tests::Probe;
use cueline_timeline::testing::Laws;
use serde_json::{Value, json};

use super::{faults, playing, stage, try_stage, weights};

fn actor() -> Value {
    json!({ "model": "one.gltf" })
}

fn holding(name: &str, weight: f32) -> Value {
    json!({ "type": "property", "target": "Actor", "property": format!("morph.{name}"),
        "after": "restore", "keys": [{ "t": 0, "value": weight }] })
}

#[test]
fn a_name_or_an_index_sets_every_mesh_that_has_it() {
    assert_eq!(weights(stage(actor(), json!([holding("smile", 0.75)])).at(1.0)), [0.0, 0.75, 0.75]);
    assert_eq!(weights(stage(actor(), json!([holding("0", 0.75)])).at(1.0)), [0.75, 0.0, 0.75]);
}

#[test]
fn a_property_covers_the_clip_and_gives_the_weight_back_to_it() {
    let actor = json!({ "model": "one.gltf", "animator": { "play": "rise" } });
    let mut game = stage(actor, json!([holding("smile", 0.0)]));
    assert_eq!(weights(game.at(0.5)), [0.25, 0.0, 0.0]);
    assert_eq!(weights(game.at(2.5)), [0.25, 0.5, 0.0]);
}

#[test]
fn a_fade_starts_from_the_rest_weight() {
    let mut track = holding("smile", 1.0);
    track["easeIn"] = 1.into();
    assert_eq!(weights(stage(actor(), json!([track])).at(0.25)), [0.0, 0.25, 0.25]);
}

#[test]
fn a_snapshot_keeps_a_weight_that_the_game_set() {
    let mut game = stage(actor(), json!([]));
    let world = game.world_mut();
    let (actor, blink) = (world.find("Stage/Actor").unwrap(), world.property("morph.blink"));
    blink.unwrap().set(world, actor, &cueline_engine::properties::Value::Number(0.5));
    let mut other = stage(self::actor(), json!([]));
    other.world_mut().restore(&world.snapshot().unwrap()).unwrap();
    assert_eq!(weights(&other), [0.5, 0.0, 0.0]);
}

#[test]
fn an_unknown_target_is_reported_with_the_likely_one() {
    let mut game =
        try_stage(actor(), json!([holding("smiel", 1.0), holding("blink", 1.0)])).unwrap();
    assert_eq!(weights(game.at(1.0)), [1.0, 0.0, 0.0]);
    let said = faults(&game);
    for part in ["main.timeline.json", "no `morph.smiel`", "did you mean `smile`?"] {
        assert!(said.contains(part), "{said}");
    }
}

#[test]
fn morphs_keep_the_laws() {
    let make = || try_stage(actor(), json!([playing("rise"), holding("smile", 0.3)]));
    Laws::of(make).check().unwrap().assert_kept();
}
