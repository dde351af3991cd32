//! A transition from a set that the new scene switches off, despawns or changes.

use cueline_engine::Transform;
use cueline_engine::actions::Action;
use cueline_engine::glam::Vec3;
use cueline_engine::properties::Color;
use cueline_engine::visual::{Material, Shape};
use cueline_tests::{Probe, scene, scene_in};
use cueline_timeline::seconds;
use cueline_timeline::testing::Headless;
use serde_json::{Value, json};

use crate::support::{assert_near, color_at, renderer, share_that_differs, shoot};

/// Two sets in one place, each with its own camera and sky. The second wipes in from 2 s to 4 s.
fn two_sets() -> Headless {
    let set = |name: &str, color: &str, sky: &str, z: f32| {
        json!({ "name": name, "environment": { "sky": sky, "horizon": sky, "ground": sky }, "children": [
            { "name": "Camera", "camera": {}, "transform": { "position": [0, 0, z + 4.0] } },
            { "name": "Sun", "light": { "type": "sun", "intensity": 0 } },
            { "name": "Wall", "shape": { "size": [9, 1, 0.1] }, "transform": { "position": [0, 0, z] },
                "material": { "color": color, "unlit": true } }] })
    };
    let entities = json!([{ "name": "Stage", "director": { "timeline": "sets.timeline.json" },
        "children": [set("Old", "#bc0000", "#404040", 0.0), set("New", "#0000bc", "#808080", 1.0)] }]);
    let timeline = r#"{ "duration": 6, "tracks": [
        { "type": "activation", "target": "Old", "spans": [{ "start": 0, "end": 2 }] },
        { "type": "activation", "target": "New", "spans": [{ "start": 2, "end": 6 }] },
        { "type": "screen", "scenes": [
            { "start": 2, "end": 6, "transition": { "type": "wipe", "duration": 2 } }] }] }"#;
    scene(&entities.to_string(), &[("sets.timeline.json", timeline)])
}

#[test]
fn each_side_of_a_wipe_has_its_own_set_in_play_and_in_a_scrub() {
    let Some(mut renderer) = renderer() else { return };
    let played = shoot(&mut renderer, two_sets().at(3.0));
    assert_near(color_at(&played, 2.0, 0.0), [188, 0, 0]);
    assert_near(color_at(&played, 2.0, 1.5), [64; 3]);
    assert_near(color_at(&played, -2.0, 0.0), [0, 0, 188]);
    assert_near(color_at(&played, -2.0, 1.5), [128; 3]);

    let mut game = two_sets();
    game.at(5.0).director("Stage").unwrap().scrub(seconds(3.0));
    assert!(shoot(&mut renderer, &game) == played);
}

/// Before a fade at 2 s, tracks move and colour one prefab, and another is the camera. At its start
/// these end, a third begins, and markers hide, move, paint, despawn and spawn a thing each.
fn changing_set(transition: bool) -> Headless {
    let thing = |name: &str, x: f32| {
        json!({ "name": name, "shape": { "size": 0.5 }, "transform": { "position": [x, 0, 0] },
            "material": { "color": "#bc0000", "unlit": true } })
    };
    let model =
        json!({ "name": "Model", "model": "actor.glb", "transform": { "position": [1, -1.5, 0] } });
    let entities = json!([{ "name": "Stage", "director": { "timeline": "a.timeline.json" },
        "children": [thing("Hidden", -2.0), thing("Moved", -1.0), thing("Painted", 0.0), thing("Gone", 2.0), model] }]);
    let marker = |target: &str, action: &str| json!({ "type": "signal", "target": target, "markers": [{ "t": 2, "action": action }] });
    let keys = |property: &str, to: Value| json!({ "type": "property", "target": "Guest", "property": property, "keys": [{ "t": 1, "value": to }] });
    let scenes =
        Vec::from_iter(transition.then(
            || json!({ "start": 2, "end": 6, "transition": { "type": "fade", "duration": 2 } }),
        ));
    let timeline = json!({ "duration": 6, "tracks": [
        { "type": "control", "clips": [{ "start": 0, "duration": 2, "prefab": "guest.prefab.json" },
            { "start": 0, "duration": 2, "prefab": "eye.prefab.json" },
            { "start": 2, "duration": 4, "prefab": "guest.prefab.json", "name": "Late" }] },
        keys("transform.position", json!([-1, 1, 0])), keys("material.color", json!("#00bc00")),
        { "type": "signal", "target": "Hidden", "markers": [{ "t": 2, "action": "setActive", "params": { "value": false } }] },
        marker("Moved", "move"), marker("Painted", "paint"), marker("Gone", "despawn"), marker("Model", "despawn"), marker("Painted", "spawn"),
        { "type": "camera", "shots": [{ "start": 0, "end": 2, "camera": "Eye" }, { "start": 2, "end": 6, "camera": { "position": [0, 1, 9] } }] },
        { "type": "screen", "scenes": scenes }] });
    let mut game = Headless::new();
    game.add_file("actor.glb", include_bytes!("../../../assets/models/traveller.glb").to_vec());
    let world = game.world_mut();
    world.add_action(Action::new("move", |call| {
        call.world.get_mut::<Transform>(call.target).unwrap().position.y = -1.0
    }));
    world.add_action(Action::new("paint", |call| {
        call.world.get_mut::<Material>(call.target).unwrap().color = Color::WHITE
    }));
    world.add_action(Action::new("despawn", |call| call.world.despawn(call.target)));
    world.add_action(Action::new("spawn", |call| {
        let shape = *call.world.get::<Shape>(call.target).unwrap();
        call.world.spawn("New", None, (shape, Transform::at(Vec3::Y)));
    }));
    let eye =
        r#"{ "root": { "name": "Eye", "camera": {}, "transform": { "position": [0, 0, 4] } } }"#;
    let guest = json!({ "root": thing("Guest", 1.0) }).to_string();
    let files = [
        ("a.timeline.json", &*timeline.to_string()),
        ("guest.prefab.json", &guest),
        ("eye.prefab.json", eye),
    ];
    scene_in(game, &entities.to_string(), &files)
}

#[test]
fn a_transition_starts_from_what_was_showing_before_its_prefabs_and_markers() {
    let Some(mut renderer) = renderer() else { return };
    let showing = shoot(&mut renderer, changing_set(true).at(1.99));
    assert!(
        share_that_differs(&showing, &shoot(&mut renderer, changing_set(false).at(2.0))) > 0.05
    );
    assert!(shoot(&mut renderer, changing_set(true).at(2.0)) == showing);
}

#[test]
fn the_old_picture_is_the_same_in_one_step_after_a_scrub_and_after_a_save() {
    let Some(mut renderer) = renderer() else { return };
    // A save does not keep a model that an action has despawned.
    let make = || {
        let mut game = changing_set(true);
        let model = game.world().find("Stage/Model").unwrap();
        game.world_mut().set_active(model, false);
        game
    };
    let (mut played, mut stepped, mut loaded) = (make(), make(), make());
    let wanted = shoot(&mut renderer, played.at(2.5));
    stepped.app_mut().step_simulation(seconds(2.5));
    loaded.world_mut().restore(&played.world_mut().snapshot().unwrap()).unwrap();
    played.at(5.0).director("Stage").unwrap().scrub(seconds(2.5));
    for game in [stepped, loaded, played] {
        assert!(shoot(&mut renderer, &game) == wanted);
    }
}
