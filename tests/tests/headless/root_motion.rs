//! Root motion: the entity goes where its clips' root joint would have gone.

mod layers;
pub mod walker;

use std::f32::consts::FRAC_PI_2;

use cueline_engine::animation::Skeleton;
use cueline_engine::glam::{Affine3A, Quat, Vec3};
use cueline_engine::seconds;
use cueline_tests::{Probe, corpus, try_scene};
use cueline_timeline::testing::{Headless, Laws};
use serde_json::{Value, json};

use self::walker::walker;

const HERO: &str = "Stage/Hero";

fn with(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

fn block(clip: &str, more: Value) -> Value {
    with(json!({ "start": 0, "clip": clip, "loop": true, "rootMotion": true }), more)
}

fn track(blocks: &[Value]) -> Value {
    json!({ "type": "animation", "target": "Hero", "clips": blocks })
}

fn facing(degrees: f32) -> Quat {
    Quat::from_rotation_y(degrees.to_radians())
}

/// `Stage` plays `timeline` on `Hero`, and has a `Mark` at x = 10 that faces +X.
fn staged(model: &Value, hero: Value, timeline: Value) -> Headless {
    staged_with(model, hero, timeline, &[])
}

fn staged_with(model: &Value, hero: Value, timeline: Value, more: &[(&str, &str)]) -> Headless {
    let hero = with(json!({ "name": "Hero", "model": "walker.gltf" }), hero);
    let mark = json!({ "name": "Mark", "transform": { "position": [10, 0, 0], "rotation": facing(90.0) } });
    let stage = json!([{ "name": "Stage", "director": { "timeline": "main.timeline.json" },
        "transform": { "position": [0, 3, 0], "scale": [2, 2, 2] }, "children": [hero, mark] }]);
    let corner = json!({ "duration": 1, "tracks": [track(&[block("corner", json!({}))])] });
    let slide =
        json!({ "tracks": [{ "trait": "Transform", "field": "y", "keys": [{ "t": 0, "v": 7 }] }] });
    let [model, timeline, corner, slide] =
        [model, &timeline, &corner, &slide].map(Value::to_string);
    let files = [
        ("walker.gltf", &*model),
        ("main.timeline.json", &timeline),
        ("corner.timeline.json", &corner),
        ("slide.anim.json", &slide),
    ];
    let files = [&files, more].concat();
    let mut game = try_scene(Headless::new(), &stage.to_string(), &files).unwrap();
    game.set_step(seconds(0.37));
    game
}

fn playing(hero: Value, tracks: &[Value]) -> Headless {
    staged(&walker(Quat::IDENTITY, 1.0), hero, json!({ "duration": 6, "tracks": tracks }))
}

fn blocks(blocks: &[Value]) -> Headless {
    playing(json!({}), &[track(blocks)])
}

#[track_caller]
fn assert_stands(game: &Headless, [x, z]: [f32; 2], degrees: f32) {
    let hero = game.transform(HERO).unwrap();
    assert!(hero.position.abs_diff_eq(Vec3::new(x, 0.0, z), 1e-3), "{hero:?}");
    assert!((hero.rotation * Vec3::Z).abs_diff_eq(facing(degrees) * Vec3::Z, 1e-3), "{hero:?}");
    assert!(game.world().diagnostics().is_empty(), "{:?}", game.world().diagnostics());
}

fn node_in_world(game: &Headless, name: &str) -> Affine3A {
    let hero = game.world().find(HERO).unwrap();
    let skeleton = game.world().get::<Skeleton>(hero).unwrap();
    let node = skeleton.model().node_named(name).unwrap();
    game.world().world_transform(hero) * skeleton.node_matrix(node)
}

#[test]
fn laps_that_turn_walk_round_a_square() {
    let mut game = blocks(&[block("corner", json!({}))]);
    assert_stands(game.at(1.0), [0.0, 1.0], 90.0);
    assert_stands(game.at(2.5), [1.0, 0.5], 225.0);
    assert_stands(game.at(4.0), [0.0, 0.0], 0.0);
    assert_stands(game.at(9.0), [1.0, 1.0], 180.0);
}

#[test]
fn a_billion_laps_are_summed_at_once() {
    let fast = track(&[block("walk", json!({ "speed": 1e6 }))]);
    let timeline = json!({ "duration": 2000, "tracks": [fast] });
    let mut game = staged(&walker(Quat::IDENTITY, 1.0), json!({}), timeline);
    game.set_step(seconds(1000.0));
    assert_eq!(game.at(1000.0).transform(HERO).unwrap().position.z, 2e9);
    assert_stands(blocks(&[block("corner", json!({ "speed": 1001 }))]).at(1.0), [0.0, 1.0], 90.0);
}

#[test]
fn trims_speeds_and_held_ends_count_only_what_plays() {
    for (settings, z) in [
        (json!({ "clipIn": 0.25, "clipOut": 0.5 }), 6.0),
        (json!({ "clipIn": 0.25, "loop": false }), 1.5),
        (json!({ "clipOut": 0.5, "loop": false }), 1.0),
        (json!({ "clipIn": 0.5, "clipOut": 0.5 }), 0.0),
        (json!({ "speed": -0.7 }), -4.2),
        (json!({ "speed": -1, "clipIn": 0.75, "loop": false }), -1.5),
        (json!({ "speed": 0 }), 0.0),
        (json!({ "start": 1, "duration": 1.25 }), 2.5),
        (json!({ "duration": 2, "easeIn": 0.5, "easeOut": 1 }), 2.5),
    ] {
        assert_stands(blocks(&[block("walk", settings)]).at(3.0), [0.0, z], 0.0);
    }
    assert_stands(blocks(&[block("corner", json!({ "speed": -1 }))]).at(1.0), [1.0, 0.0], -90.0);
}

#[test]
fn each_block_sets_out_from_where_the_last_one_arrived() {
    let mut game = blocks(&[
        block("corner", json!({ "duration": 1 })),
        block("run", json!({ "start": 2, "duration": 1, "rootMotion": false })),
        block("walk", json!({ "start": 3, "duration": 3 })),
        block("run", json!({ "start": 4, "duration": 1 })),
    ]);
    assert_stands(game.at(3.0), [0.0, 1.0], 90.0);
    assert_stands(game.at(6.0), [8.0, 1.0], 90.0);
}

#[test]
fn a_crossfade_blends_the_speeds() {
    let mut game =
        blocks(&[block("walk", json!({ "duration": 2 })), block("run", json!({ "start": 1 }))]);
    for faded in [0.0, 0.123, 0.5, 0.99, 1.0] {
        let z = 2.0 + 2.0 * faded + faded * faded;
        assert_stands(game.at(1.0 + f64::from(faded)), [0.0, z], 0.0);
    }
    assert_stands(game.at(3.0), [0.0, 9.0], 0.0);
}

#[test]
fn a_weight_scales_travel_and_turns_of_any_size() {
    let halved = |clip| {
        playing(json!({}), &[with(track(&[block(clip, json!({}))]), json!({ "weight": 0.5 }))])
    };
    assert_stands(halved("walk").at(3.0), [0.0, 3.0], 0.0);
    assert_stands(halved("spin").at(1.0), [0.0, 0.0], 135.0);
}

#[test]
fn the_body_is_drawn_where_it_would_be_without_root_motion_whatever_is_above_the_root() {
    let z_up = Quat::from_rotation_x(-FRAC_PI_2);
    for (tilt, size, scale) in [
        (Quat::IDENTITY, 1.0, [1, 1, 1]),
        (z_up, 0.01, [3, 3, 3]),
        (facing(40.0) * z_up, -2.0, [-1, 1, 1]),
    ] {
        let [mut carried, mut plain] = [true, false].map(|on| {
            let hero = json!({ "transform": { "position": [1, 2, 3], "rotation": facing(30.0), "scale": scale } });
            let tracks = [track(&[block("corner", json!({ "rootMotion": on }))])];
            staged(&walker(tilt, size), hero, json!({ "duration": 1, "tracks": tracks }))
        });
        for time in [0.2, 0.5, 0.9] {
            for node in ["hand", "foot", "heel"] {
                let [one, other] =
                    [&mut carried, &mut plain].map(|it| node_in_world(it.at(time), node));
                assert!(one.abs_diff_eq(other, 2e-3), "{node}: {one} is not {other} at {time}");
            }
            let hero = carried.world().world_transform(carried.world().find(HERO).unwrap());
            let hips = (hero.inverse() * node_in_world(&carried, "hips")).translation;
            assert!(hips.with_y(0.0).length() < 1e-4 && hips.y > 1.0, "{hips}");
        }
    }
}

#[test]
fn a_roll_or_a_somersault_does_not_spin_the_entity() {
    for (clip, degrees) in [("flip", 90.0), ("roll", 0.0), ("topple", 0.0)] {
        let [mut carried, mut plain] = [true, false]
            .map(|on| blocks(&[block(clip, json!({ "loop": false, "rootMotion": on }))]));
        for time in (1..=100).map(|step| f64::from(step) / 100.0) {
            let heading = carried.at(time).transform(HERO).unwrap().rotation;
            let error = heading.angle_between(facing(degrees * time as f32)).to_degrees();
            assert!(error < 6.0, "{clip} is {error}° off at {time}");
            let [one, other] = [&carried, plain.at(time)].map(|it| node_in_world(it, "hand"));
            assert!(one.abs_diff_eq(other, 2e-3), "{clip}: {one} is not {other} at {time}");
        }
    }
}

#[test]
fn it_sets_out_from_the_origin_or_else_as_the_entity_stood() {
    let hero = || json!({ "transform": { "position": [5, 0, 5], "rotation": facing(180.0) } });
    let walk = track(&[block("walk", json!({ "start": 1 }))]);
    let mut game = playing(hero(), &[with(walk.clone(), json!({ "origin": "Mark" }))]);
    assert_stands(game.at(0.5), [5.0, 5.0], 180.0);
    assert_stands(game.at(3.0), [14.0, 0.0], 90.0);
    assert_stands(playing(hero(), &[walk]).at(3.0), [5.0, 1.0], 180.0);
}

#[test]
fn property_tracks_go_over_it_without_steering_it_and_restore_undoes_it() {
    let turn = json!({ "type": "property", "target": "Hero", "property": "transform.rotation",
        "keys": [{ "t": 0, "value": facing(45.0) }] });
    let walk = with(track(&[block("walk", json!({}))]), json!({ "after": "restore" }));
    let mut game = playing(json!({}), &[turn, walk]);
    assert_stands(game.at(3.0), [0.0, 6.0], 45.0);
    assert_stands(game.at(7.0), [0.0, 0.0], 45.0);
}

fn nested_corners() -> Headless {
    let shot =
        |start| json!({ "start": start, "subdirector": true, "timeline": "corner.timeline.json" });
    playing(json!({}), &[json!({ "type": "control", "clips": [shot(0), shot(1), shot(3)] })])
}

#[test]
fn nested_timelines_carry_on_from_each_other() {
    let mut game = nested_corners();
    assert_stands(game.at(1.5), [0.5, 1.0], 135.0);
    assert_stands(game.at(7.0), [1.0, 0.0], 270.0);
}

#[test]
fn the_entity_stays_put_in_a_hold() {
    let hold = json!({ "type": "flow", "items": [{ "t": 1.5, "hold": "wait" }] });
    let mut game = playing(json!({}), &[track(&[block("walk", json!({}))]), hold]);
    assert_stands(game.at(4.2), [0.0, 3.0], 0.0);
    let hips = node_in_world(&game, "hips").translation;
    assert!((hips.z - 6.0).abs() < 1e-3, "{hips}");
}

#[test]
fn it_keeps_every_law() {
    let blended = || {
        let blocks = [
            block("corner", json!({ "duration": 2.3, "speed": 1.3 })),
            block("run", json!({ "start": 1.7, "duration": 2, "easeOut": 0.4 })),
            block("spin", json!({ "start": 4, "speed": -0.7, "easeIn": 0.3 })),
        ];
        playing(json!({ "transform": { "rotation": facing(20.0) } }), &[track(&blocks)])
    };
    Laws::of(|| Ok(blended())).check().unwrap().assert_kept();
    Laws::of(|| Ok(nested_corners())).check().unwrap().assert_kept();
}

#[test]
fn what_cannot_travel_is_reported_at_its_place_and_the_rest_plays() {
    let hero = json!({ "animator": { "clips": [{ "name": "slide", "clip": "slide.anim.json" }] } });
    let blocks = [
        block("wave", json!({})),
        block("slide", json!({ "start": 1 })),
        block("walk", json!({ "start": 2 })),
    ];
    let mut game = playing(hero, &[with(track(&blocks), json!({ "origin": "Nowhere" }))]);
    assert_eq!(game.at(3.0).position(HERO), [0.0, 7.0, 2.0]);
    let faults = format!("{:?}", game.world().diagnostics());
    for expected in [
        "`wave` moves no joint",
        "`slide` is a keyframe clip",
        "cannot find the origin `Nowhere`",
        "main.timeline.json",
    ] {
        assert!(faults.contains(expected), "{expected}: {faults}");
    }
}

#[test]
fn additive_layers_add_their_travel_unless_their_mask_leaves_out_the_root() {
    let layered = |settings| {
        let upper = with(track(&[block("run", json!({}))]), settings);
        playing(json!({}), &[track(&[block("walk", json!({}))]), upper])
    };
    assert_stands(layered(json!({ "blend": "additive" })).at(1.5), [0.0, 9.0], 0.0);
    let mut masked = layered(json!({ "mask": ["hand"] }));
    assert_eq!(masked.at(1.5).position(HERO), [0.0, 0.0, 3.0]);
    assert!(format!("{:?}", masked.world().diagnostics()).contains("outside the track's `mask`"));
}

#[test]
fn real_models_are_drawn_as_they_would_be_without_it() {
    for (file, clip, node) in [
        ("Knight.glb", "Dodge_Forward", "head"),
        ("CesiumMan.gltf", "#0", "Skeleton_neck_joint_2"),
        ("RobotExpressive.glb", "Death", "Foot.L"),
        ("Fox.glb", "Run", "b_Head_05"),
    ] {
        let Some(path) = corpus(&format!("gltf/{file}")) else { return };
        let [mut carried, mut plain] = [true, false].map(|on| {
            let blocks = [block(clip, json!({ "rootMotion": on, "loop": false }))];
            playing(json!({ "model": path }), &[track(&blocks)])
        });
        let [one, other] = [&mut carried, &mut plain].map(|it| node_in_world(it.at(0.3), node));
        assert!(one.abs_diff_eq(other, 0.02), "{file}: {one} is not {other}");
        assert_ne!(carried.position(HERO), [0.0; 3], "{file}");
    }
}
