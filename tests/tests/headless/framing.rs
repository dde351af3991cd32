//! Framed shots, blends that keep their bearings, and the supervisor's advice.

use cueline_engine::glam::{Vec2, Vec3};
use cueline_engine::scene::View;
use cueline_engine::{Stage, Transform};
use cueline_tests::{Probe, try_scene};
use cueline_timeline::lint::check_world;
use cueline_timeline::testing::{Headless, Laws};
use serde_json::{Value, json};

/// `A` faces a smaller `B` along X. A wall stands behind `B`, and the game moves `Runner`.
fn set(tracks: Value) -> Headless {
    let entities = json!([{ "name": "View", "camera": {} }, { "name": "S", "director": { "timeline": "a.timeline.json" }, "children": [
        { "name": "A", "model": "actor.glb", "transform": { "rotation": [0, 90, 0] } },
        { "name": "B", "model": "actor.glb", "transform": { "position": [2, 0, 0], "rotation": [0, -90, 0], "scale": 0.7 } },
        { "name": "Wall", "shape": { "size": [1, 9, 9] }, "transform": { "position": [20, 0, 0] } }, { "name": "Runner" }] }]);
    let mut game = Headless::new();
    game.add_file("actor.glb", crate::acting::traveller());
    game.app_mut().add_system(Stage::Game, |world| {
        let (runner, time) =
            (world.find("S/Runner").unwrap(), world.clock().step_end().as_seconds());
        world.get_mut::<Transform>(runner).unwrap().position.z = 6.0 * time as f32;
    });
    let timeline = json!({ "duration": 9, "tracks": tracks }).to_string();
    try_scene(game, &entities.to_string(), &[("a.timeline.json", &timeline)]).unwrap()
}

/// A shot of a second for each camera.
fn shots(cameras: Value) -> Value {
    let shot =
        |(at, camera): (usize, &Value)| json!({ "start": at, "end": at + 1, "camera": camera });
    json!({ "type": "camera", "shots": Vec::from_iter(cameras.as_array().unwrap().iter().enumerate().map(shot)) })
}

fn long_shot(camera: Value) -> Value {
    json!({ "type": "camera", "shots": [{ "start": 0, "end": 9, "camera": camera }] })
}

fn view(game: &mut Headless, instant: f64) -> View {
    game.at(instant).world().view().unwrap()
}

/// Where a character's eyes are in the whole picture, from its top left.
fn on_screen(game: &Headless, who: &str) -> Vec2 {
    let (world, view) = (game.world(), game.world().view().unwrap());
    let seen =
        view.rotation.inverse() * (world.eyes(world.find(who).unwrap()).unwrap() - view.position);
    seen.truncate()
        / Vec2::new(world.aspect(), -1.0)
        / (-2.0 * seen.z * (view.fov.to_radians() / 2.0).tan())
        + 0.5
}

#[test]
fn the_eyes_sit_at_screen_in_any_shape_of_picture_and_within_a_letterbox() {
    let shot = long_shot(
        json!({ "frame": "B", "size": "close", "screen": [0.3, 0.25], "lens": 85, "height": 20 }),
    );
    let bars = json!({ "type": "screen", "scenes": [{ "start": 0, "end": 9, "letterbox": 2 }] });
    for (size, tracks, y) in [
        ([16, 9], json!([shot]), 0.25),
        ([9, 16], json!([shot]), 0.25),
        ([1, 1], json!([shot, bars]), 0.375),
    ] {
        let mut game = set(tracks);
        game.world_mut().set_picture_size(size);
        assert!((view(&mut game, 2.0).fov - 16.07).abs() < 0.01);
        assert!(on_screen(&game, "S/B").abs_diff_eq(Vec2::new(0.3, y), 1e-3), "{size:?}");
    }
}

#[test]
fn a_shot_that_is_blended_from_keeps_the_letterbox_that_it_had() {
    let camera = json!({ "frame": ["A", "B"], "size": "full" });
    let shots = json!({ "type": "camera", "shots": [{ "start": 0, "end": 9, "blendOut": 1, "camera": camera }] });
    let bars = json!({ "type": "screen", "scenes": [{ "start": 0, "end": 9, "letterbox": true }] });
    Laws::of(|| Ok(set(json!([shots, bars]))))
        .until(cueline_engine::seconds(9.5))
        .check()
        .unwrap()
        .assert_kept();
}

#[test]
fn the_shots_of_a_pair_keep_to_one_side_and_get_no_advice() {
    let cameras = json!([{ "frame": ["A", "B"], "size": "full" }, { "frame": "A", "over": "B" }, { "frame": "B", "over": "A" },
        { "frame": "A", "size": "close" }, { "frame": "B", "size": "close" }, { "frame": ["B", "A"] }]);
    let mut game = set(json!([shots(cameras)]));
    let report = check_world(game.world_mut());
    assert!(report.is_clean() && report.advice().is_empty(), "{report:#?}");
    for (at, who) in (0..).zip(["S/A", "S/A", "S/B", "S/A", "S/B", "S/B"]) {
        assert!(view(&mut game, f64::from(at) + 0.5).position.z > 0.0, "{at}");
        let place = on_screen(&game, who);
        assert!(
            (place.x < 0.5) == (who == "S/A") && (0.05..0.7).contains(&place.y),
            "{at}: {place}"
        );
    }
    assert!(
        view(&mut set(json!([long_shot(json!({ "frame": ["A", "B"], "side": "right" }))])), 1.0)
            .position
            .z
            < 0.0
    );
}

#[test]
fn keys_push_in_and_rack_the_focus() {
    let keys =
        json!([{ "t": 2, "focus": "A" }, { "t": 4, "size": "close", "focus": "B", "roll": 10 }]);
    let mut game = set(json!([long_shot(
        json!({ "frame": "A", "size": "full", "angle": 0, "lens": 100, "fStop": 2, "keys": keys })
    )]));
    let [first, middle, last] = [0.1, 2.0, 5.0].map(|at| view(&mut game, at));
    assert!(
        first.position.x > middle.position.x + 1.0 && middle.position.x > last.position.x + 1.0
    );
    assert!((middle.focus.unwrap() - middle.position.x).abs() < 0.5 && last.f_stop == Some(2.0));
    assert!(
        (last.focus.unwrap() - (last.position.x - 2.0)).abs() < 0.5
            && (last.rotation * Vec3::X).y > 0.17
    );
}

#[test]
fn the_camera_does_not_bob_with_a_walk_and_keeps_the_laws() {
    let walks = [
        json!({ "type": "animation", "target": "A", "clips": [{ "start": 0, "clip": "run", "loop": true }] }),
        json!({ "type": "path", "target": "A", "clips": [{ "start": 1, "points": [[9, 0, 0]], "gait": "walk" }] }),
    ];
    for walk in walks {
        let tracks = json!([walk, long_shot(json!({ "frame": "A" }))]);
        let (mut game, mut heights) = (set(tracks.clone()), [Vec::new(), Vec::new()]);
        for frame in 60..150 {
            heights[0].push(view(&mut game, f64::from(frame) / 30.0).position.y);
            heights[1].push(game.world().eyes(game.world().find("S/A").unwrap()).unwrap().y);
        }
        let [camera, eyes] = heights.map(|it| {
            it.iter().copied().fold(0.0, f32::max) - it.iter().copied().fold(9.0, f32::min)
        });
        assert!(eyes > 0.01 && camera < 0.1 * eyes, "{camera} of {eyes}");
        let standing = || {
            let mut game = set(tracks.clone());
            game.app_mut().add_system(Stage::Game, |world| {
                *world.get_mut(world.find("S/Runner").unwrap()).unwrap() = Transform::IDENTITY
            });
            Ok(game)
        };
        Laws::of(standing).check().unwrap().assert_kept();
    }
}

#[test]
fn a_shot_over_a_shoulder_holds_both_heads_apart_in_any_shape_of_picture() {
    for (size, (far, near)) in
        [[16, 9], [1, 1], [9, 16]].into_iter().flat_map(|it| [(it, ("A", "B")), (it, ("B", "A"))])
    {
        let mut game = set(json!([long_shot(json!({ "frame": far, "over": near }))]));
        game.world_mut().set_picture_size(size);
        let [far, near] =
            [far, near].map(|who| on_screen(game.at(1.0), &format!("S/{who}")).x - 0.5);
        assert!(
            far.abs() < 0.25 && near.abs() < 0.5 && (far - near).abs() > 0.35,
            "{size:?}: {far} {near}"
        );
    }
}

#[test]
fn a_blend_keeps_the_horizon_level_and_never_flips() {
    let keys = json!([{ "t": 5, "lookAt": [-2, 0, 9] }]);
    for to in [
        json!({ "lookAt": [2, 0, 9], "keys": keys }),
        json!({ "position": [0, 9, 0], "lookAt": [0, 0, 0] }),
        json!({ "rotation": [0, 140, 0] }),
    ] {
        let from = json!({ "position": [0, 5, 5], "lookAt": [0, 0, 0] });
        let mut game = set(
            json!([{ "type": "camera", "shots": [{ "start": 0, "end": 1, "camera": from }, { "start": 1, "end": 9, "camera": to, "blend": 4 }] }]),
        );
        let turns = Vec::from_iter(
            (25..160).map(|frame| view(&mut game, f64::from(frame) / 30.0).rotation),
        );
        assert!(turns.iter().all(|it| (*it * Vec3::X).y.abs() < 1e-4));
        assert!(turns.windows(2).all(|it| it[0].angle_between(it[1]) < 0.05), "{to}");
    }
}

#[test]
fn each_fault_of_camera_work_gets_advice_and_is_no_finding() {
    let typed = |position: [f32; 3]| json!({ "position": position, "lookAt": "A" });
    let (close, gap) = (
        json!({ "frame": "A", "size": "close" }),
        |start: f64| json!({ "start": start, "end": 3, "camera": "../View" }),
    );
    for (code, mut track) in [
        ("subject-outside", shots(json!([{ "frame": "A", "screen": [1.5, 0.5] }]))),
        ("subject-hidden", shots(json!([typed([30.0, 1.0, 1.0])]))),
        ("camera-inside", shots(json!([typed([20.0, 1.0, 1.0])]))),
        (
            "crosses-line",
            shots(
                json!([{ "frame": "A", "over": "B" }, { "frame": "B", "over": "A", "side": "left" }]),
            ),
        ),
        (
            "crosses-line",
            shots(
                json!([{ "position": [3, 1.5, 1.5], "lookAt": [0, 1.5, 0] }, { "position": [-1, 1, -1.5], "lookAt": [2, 1, 0] }]),
            ),
        ),
        ("jump-cut", shots(json!([close, { "frame": "A", "size": "close", "angle": 35 }]))),
        ("short-shot", json!({ "type": "camera", "shots": [gap(2.8)] })),
        (
            "shot-gap",
            json!({ "type": "camera", "shots": [{ "start": 0, "end": 1, "camera": close }, gap(1.1)] }),
        ),
    ] {
        let advice = |track: &Value| {
            let report = check_world(set(json!([track])).world_mut());
            assert!(report.is_clean(), "{report:#?}");
            Vec::from_iter(report.advice().iter().map(|it| it.code()))
        };
        assert_eq!(advice(&track), [code]);
        track["shots"].as_array_mut().unwrap().last_mut().unwrap()["deliberate"] = true.into();
        assert!(advice(&track).is_empty());
    }
}

#[test]
fn settings_that_cannot_count_are_refused() {
    for camera in [
        json!({ "size": "close" }),
        json!({ "frame": "A", "position": [0, 0, 1] }),
        json!({ "fov": 30, "lens": 50 }),
        json!({ "frame": [] }),
    ] {
        assert!(
            !set(json!([long_shot(camera.clone())])).world().diagnostics().is_empty(),
            "{camera}"
        );
    }
}
