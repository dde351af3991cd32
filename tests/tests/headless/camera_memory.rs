//! Cameras and what the game moves: damping, blend outs, and the game's own turning camera.

use cueline_engine::glam::{Quat, Vec3};
use cueline_engine::{Stage, Transform, seconds};
use cueline_tests::{Probe, scene_in};
use cueline_timeline::testing::{Headless, Law, Laws};
use serde_json::{Value, json};

/// The game gives the entity at `path` the transform that `place` has for each instant.
fn moving(
    path: &'static str,
    place: fn(f32) -> Transform,
    duration: f64,
    shots: &Value,
) -> Headless {
    let entities = r#"[{ "name": "View", "camera": {} },
        { "name": "S", "director": { "timeline": "a.timeline.json" }, "children": [{ "name": "Runner" }] }]"#;
    let mut game = Headless::new();
    game.app_mut().add_system(Stage::Game, move |world| {
        let (entity, time) = (world.find(path).unwrap(), world.clock().step_end().as_seconds());
        *world.get_mut(entity).unwrap() = place(time as f32);
    });
    let timeline =
        json!({ "duration": duration, "tracks": [{ "type": "camera", "shots": shots }] });
    scene_in(game, entities, &[("a.timeline.json", &timeline.to_string())])
}

fn steady(time: f32) -> Transform {
    Transform::at(Vec3::X * 6.0 * time)
}

/// From 0.31 s to 2.01 s, so that no step begins or ends with it.
fn following(damping: f64) -> Value {
    let camera = json!({ "follow": { "target": "Runner", "damping": damping } });
    json!([{ "start": 0.31, "end": 2.01, "camera": camera, "blendOut": 2 }])
}

fn x(game: &mut Headless, instant: f64) -> f32 {
    game.at(instant).world().view().unwrap().position.x
}

/// Where an ideal follower of [`steady`] is.
fn trailing(instant: f32, damping: f32) -> f32 {
    6.0 * (instant - damping * (1.0 - (-(instant - 0.31) / damping).exp()))
}

#[test]
fn damping_and_a_blend_out_are_exact_for_steady_motion_at_any_step_size_and_after_a_save() {
    for (damping, step) in
        [0.0, 0.5].into_iter().flat_map(|it| [(it, 0.25), (it, 1.0 / 24.0), (it, 1.0 / 144.0)])
    {
        let make = || {
            let mut game = moving("S/Runner", steady, 2.01, &following(damping.into()));
            game.set_step(seconds(step));
            game
        };
        let mut game = make();
        let half_way_out = trailing(2.01, damping) / 2.0;
        for (instant, wanted) in [
            (0.5, trailing(0.5, damping)),
            (0.75, trailing(0.75, damping)),
            (2.0, trailing(2.0, damping)),
            (2.5, 1.51 * half_way_out),
            (3.01, half_way_out),
        ] {
            let snapshot = game.world_mut().snapshot().unwrap();
            game = make();
            game.world_mut().restore(&snapshot).unwrap();
            let found = x(&mut game, instant);
            assert!((found - wanted).abs() < 1e-3, "{damping} {step} {instant}: {found} {wanted}");
        }
    }
}

#[test]
fn a_scrub_has_the_lag_that_play_has_there() {
    let mut game = moving("S/Runner", steady, 9.0, &following(0.5));
    game.at(2.0).director("S").unwrap().scrub(seconds(0.5));
    assert!((12.0 - x(&mut game, 2.0) - (3.0 - trailing(0.5, 0.5))).abs() < 1e-3);
}

#[test]
fn the_laws_hold_behind_a_subject_that_the_game_moves_or_accelerates() {
    for place in [steady, |time| steady(time * time)] {
        for (damping, duration) in [(0.0, 2.01), (0.5, 2.01), (0.5, 3.0)] {
            let laws = Laws::of(|| Ok(moving("S/Runner", place, duration, &following(damping))));
            laws.until(seconds(3.5)).check().unwrap().assert_kept();
        }
    }
}

#[test]
fn the_laws_compare_the_view_behind_a_steady_subject_and_in_a_blend_out() {
    for until in [1.5, 2.5] {
        // The view is the only thing that this game gets wrong.
        let make = || {
            let mut game = moving("S/Runner", steady, 2.01, &following(0.5));
            game.app_mut().add_system(Stage::Late, move |world| {
                let (is_late, tick) =
                    (world.clock().now() > seconds(until - 0.1), world.clock().tick());
                let screen = world.resource_or_default::<cueline_engine::screen::Screen>();
                screen.shot.iter_mut().filter(|_| is_late).for_each(|it| it.fov = tick as f32);
            });
            Ok(game)
        };
        let verdict = Laws::of(make).until(seconds(until)).only(Law::AnyStepSize).check().unwrap();
        assert!(verdict.breaches()[0].to_string().contains("camera.fov"), "{until}");
    }
}

#[test]
fn a_blend_does_not_flip_when_the_games_camera_turns_through_the_opposite_heading() {
    // It faces directly away from the shot at 2 s.
    let turning = |time: f32| Transform {
        rotation: Quat::from_rotation_y((180.0 + 20.0 * (time - 2.0)).to_radians()),
        ..Transform::IDENTITY
    };
    let blend_in = json!([{ "start": 1, "end": 9, "camera": {}, "blend": 2 }]);
    let blend_out = json!([{ "start": 0, "end": 1, "camera": {}, "blendOut": 2 }]);
    for (duration, shots) in
        [(9.0, &blend_in), (9.0, &blend_out), (1.5, &blend_out), (2.5, &blend_out)]
    {
        let make = || moving("View", turning, duration, shots);
        let mut game = make();
        let turns = Vec::from_iter(
            (15..100)
                .map(|frame| game.at(f64::from(frame) / 30.0).world().view().unwrap().rotation),
        );
        assert!(turns.windows(2).all(|it| it[0].angle_between(it[1]) < 0.1), "{duration} {shots}");
        Laws::of(|| Ok(make())).until(seconds(2.75)).check().unwrap().assert_kept();
    }
}

#[test]
fn a_subject_that_the_game_puts_in_place_as_a_shot_begins_is_not_trailed() {
    let mut game = moving("S/Runner", |time| steady(time.floor().min(1.0)), 9.0, &{
        let mut shots = following(0.5);
        shots[0]["start"] = json!(0.9);
        shots
    });
    game.set_step(seconds(0.25));
    assert_eq!(x(&mut game, 1.0), 6.0);
}

/// A shot at X = 8 ends a second in, and `next` comes half a second into its blend out.
fn chained(after: &Value) -> Headless {
    let entities = r#"[{ "name": "View", "camera": {} },
        { "name": "S", "director": { "timeline": "a.timeline.json" } }]"#;
    let first = json!({ "duration": 1.5, "next": "b.timeline.json", "tracks": [{ "type": "camera", "shots": [
        { "start": 0, "end": 1, "camera": { "position": [8, 0, 0] }, "blendOut": { "duration": 4, "ease": "linear" } }] }] });
    let files = [("a.timeline.json", &*first.to_string()), ("b.timeline.json", &after.to_string())];
    scene_in(Headless::new(), entities, &files)
}

#[test]
fn a_blend_out_follows_the_playhead_of_the_next_timeline() {
    let mut game = chained(&json!({ "duration": 9 }));
    assert!((x(&mut game, 3.0) - 4.0).abs() < 1e-4);
    assert_eq!(x(&mut game, 8.0), 0.0);
    let snapshot = game.world_mut().snapshot().unwrap();
    game = chained(&json!({ "duration": 9 }));
    game.world_mut().restore(&snapshot).unwrap();
    game.director("S").unwrap().scrub(seconds(1.5));
    assert!((x(&mut game, 8.0) - 4.0).abs() < 1e-4);
}

#[test]
fn the_laws_hold_for_a_blend_out_that_outlasts_a_next() {
    let shots =
        json!([{ "start": 1, "end": 2, "camera": { "position": [0, 5, 0] }, "blend": 0.5 }]);
    for after in [
        json!({ "duration": 1 }),
        json!({ "duration": 5 }),
        json!({ "duration": 3, "tracks": [{ "type": "camera", "shots": shots }] }),
    ] {
        Laws::of(|| Ok(chained(&after))).until(seconds(7.0)).check().unwrap().assert_kept();
    }
}
