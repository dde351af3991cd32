use cueline_engine::animation::Skeleton;
use cueline_tests::{Probe, rounded};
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
fn with_no_clip_a_fade_starts_from_the_rest_weight() {
    let mut track = holding("smile", 1.0);
    track["easeIn"] = 1.into();
    assert_eq!(weights(stage(actor(), json!([track])).at(0.25)), [0.0, 0.25, 0.25]);
}

#[test]
fn a_fade_goes_from_and_back_to_the_weight_that_the_clip_gives() {
    let mut fading = holding("smile", 0.2);
    for (key, seconds) in [("start", 0.25), ("easeIn", 0.5), ("end", 1.75), ("easeOut", 0.5)] {
        fading[key] = seconds.into();
    }
    let own = json!({ "model": "one.gltf", "animator": { "play": "rise",
        "clips": [{ "name": "rise", "loop": false }] } });
    for mut game in [
        stage(actor(), json!([playing("rise"), fading])),
        stage(actor(), json!([fading, playing("rise")])),
        stage(own, json!([fading])),
    ] {
        for (time, smile) in [(0.25, 0.25), (0.5, 0.35), (1.0, 0.2), (1.5, 0.6), (1.75, 1.0)] {
            assert_eq!(weights(game.at(time))[1], smile, "at {time}");
        }
    }
}

#[test]
fn an_additive_track_adds_to_the_blended_clips_and_keeps_what_it_showed() {
    let (mut added, mut half, mut masked) =
        (holding("smile", 0.1), playing("rise"), playing("rise"));
    (added["blend"], added["after"]) = ("additive".into(), "keep".into());
    (half["weight"], masked["mask"]) = (0.5.into(), json!(["Hips"]));
    let make = || try_stage(actor(), json!([half, masked, added]));
    let mut game = make().unwrap();
    assert_eq!(weights(game.at(0.5))[1], 0.35);
    assert_eq!(weights(game.at(3.0))[1], 0.6);
    Laws::of(make).check().unwrap().assert_kept();
}

#[test]
fn a_nested_timeline_that_is_cut_in_mid_fade_keeps_the_laws() {
    let mut fading = holding("smile", 0.0);
    (fading["easeIn"], fading["after"]) = (1.into(), "keep".into());
    let make = || {
        let mut game = try_stage(actor(), json!([]))?;
        game.add_file("fade.timeline.json", json!({ "tracks": [fading] }).to_string());
        let clip = json!({ "start": 0, "duration": 0.5, "subdirector": true, "timeline": "fade.timeline.json" });
        let tracks = json!([playing("rise"), { "type": "control", "clips": [clip] }]);
        game.add_file(
            "outer.timeline.json",
            json!({ "duration": 2, "tracks": tracks }).to_string(),
        );
        let outer = json!({ "name": "Outer", "director": { "timeline": "outer.timeline.json" },
            "children": [{ "name": "Actor", "model": "one.gltf" }] });
        game.add_file("outer.scene.json", json!({ "entities": [outer] }).to_string());
        game.spawn_scene("outer.scene.json").map(|()| game)
    };
    let mut game = make().unwrap();
    let world = game.at(1.5).world();
    let skeleton = world.get::<Skeleton>(world.find("Outer/Actor").unwrap()).unwrap();
    assert_eq!(rounded(skeleton.morph_weights(2)[1]), 0.25);
    Laws::of(make).check().unwrap().assert_kept();
}

#[test]
fn a_keyframe_clip_in_gameplay_fades_from_the_weight_that_the_last_clip_gives() {
    let mut game = stage(actor(), json!([]));
    let frown = json!({ "trait": "morph", "field": "smile", "keys": [{ "t": 0, "v": 0.2 }] });
    game.add_file("frown.anim.json", json!({ "tracks": [frown] }).to_string());
    let clips = json!([{ "name": "rise", "loop": false },
        { "name": "frown", "clip": "frown.anim.json", "fadeDuration": 1 }]);
    let free = json!({ "name": "Free", "model": "one.gltf", "animator": { "play": "rise", "clips": clips } });
    game.add_file("free.scene.json", json!({ "entities": [free] }).to_string());
    game.spawn_scene("free.scene.json").unwrap();
    let free = game.world().find("Free").unwrap();
    game.at(1.0).world_mut().play_clip(free, "frown").unwrap();
    for (time, smile) in [(1.25, 0.8), (1.75, 0.4), (3.0, 0.2)] {
        let skeleton = game.at(time).world().get::<Skeleton>(free).unwrap();
        assert_eq!(rounded(skeleton.morph_weights(2)[1]), smile, "at {time}");
    }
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

#[test]
fn a_rig_gives_a_morph_target_a_role() {
    let track = json!({ "type": "property", "target": "Actor", "property": "morph.mouthOpen", "keys": [{ "t": 0, "value": 0.5 }] });
    let mut game =
        stage(json!({ "model": "one.gltf", "rig": { "mouthOpen": "smile" } }), json!([track]));
    assert_eq!(weights(game.at(0.1)), [0.0, 0.5, 0.5]);
}
