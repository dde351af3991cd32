//! When events fire, in what order, and who hears of them.

use std::sync::mpsc;

use cueline_engine::actions::Action;
use cueline_engine::{Transform, World, seconds};
use cueline_tests::{Probe, STAGE, scene, scene_in, stage, try_scene};
use cueline_timeline::testing::{Headless, summary};
use cueline_timeline::{Notice, Sequencing};
use serde_json::json;

#[test]
fn markers_at_both_ends_fire_and_those_outside_never_do() {
    let timeline = r#"{ "duration": 1, "tracks": [{ "type": "signal", "markers": [
        { "t": 1, "action": "last" }, { "t": 1.5, "action": "late" },
        { "t": 0, "action": "first" }, { "t": -1, "action": "early" }] }] }"#;
    let files = [("main.timeline.json", timeline)];
    let mut game = try_scene(Headless::new(), STAGE, &files).unwrap();
    assert_eq!(
        game.at(3.0).journal().lines(),
        ["0 Stage start", "0 Stage marker first", "1 Stage marker last", "1 Stage end"]
    );
}

#[test]
fn one_instant_runs_ends_then_beginnings_then_markers_whatever_the_track_order() {
    let timeline = r#"{ "tracks": [
        { "type": "signal", "markers": [{ "t": 1, "action": "b" }, { "t": 1, "action": "a" }] },
        { "type": "control", "clips": [{ "start": 1, "prefab": "box.prefab.json", "name": "New" }] },
        { "type": "control", "clips": [{ "start": 0, "duration": 1, "prefab": "box.prefab.json" }] },
        { "type": "signal", "markers": [{ "t": 1, "action": "c" }] }] }"#;
    let prefab = r#"{ "root": { "name": "Box" } }"#;
    let mut game = scene(STAGE, &[("main.timeline.json", timeline), ("box.prefab.json", prefab)]);
    assert_eq!(
        game.at(1.0).journal().since(seconds(1.0)).lines(),
        [
            "1 Stage despawn",
            "1 Stage spawn",
            "1 Stage marker b",
            "1 Stage marker a",
            "1 Stage marker c"
        ]
    );
}

#[test]
fn one_step_delivers_by_instant_then_by_the_order_directors_were_made() {
    let timeline = r#"{ "duration": 9, "tracks": [{ "type": "signal", "markers": [
        { "t": 1, "action": "one" }, { "t": 2, "action": "two" }] }] }"#;
    let mut game = scene(
        r#"[{ "name": "Slow", "director": { "timeline": "count.timeline.json" } },
            { "name": "Fast", "director": { "timeline": "count.timeline.json", "speed": 2 } }]"#,
        &[("count.timeline.json", timeline)],
    );
    game.app_mut().step_simulation(seconds(2.0));
    assert_eq!(
        game.journal().of_kind("@marker").lines(),
        ["0.5 Fast marker one", "1 Slow marker one", "1 Fast marker two", "2 Slow marker two"]
    );
}

#[test]
fn a_wrap_does_the_end_then_the_start_and_a_once_marker_fires_on_one_lap() {
    let timeline = r#"{ "duration": 1, "tracks": [{ "type": "signal", "markers": [
        { "t": 0, "action": "top" }, { "t": 0.5, "action": "hello", "once": true },
        { "t": 1, "action": "tail" }] }] }"#;
    let mut game = scene(
        r#"[{ "name": "Stage", "director": { "timeline": "lap.timeline.json", "loop": true } }]"#,
        &[("lap.timeline.json", timeline)],
    );
    assert_eq!(game.at(2.0).journal().markers(), ["top", "hello", "tail", "top", "tail", "top"]);
}

#[test]
fn a_timeline_of_no_length_starts_fires_and_ends_even_on_a_loop() {
    let timeline = r#"{ "duration": 0, "tracks": [
        { "type": "signal", "markers": [{ "t": 0, "action": "pop" }] }] }"#;
    let mut game = scene(
        r#"[{ "name": "Stage", "director": { "timeline": "pop.timeline.json", "loop": true } }]"#,
        &[("pop.timeline.json", timeline)],
    );
    let journal = game.at(1.0).journal();
    assert_eq!(journal.lines(), ["0 Stage start", "0 Stage marker pop", "0 Stage end"]);
}

#[test]
fn each_event_reaches_the_journal_then_subscribers_then_its_action() {
    let (mut game, (heard, log)) = (Headless::new(), mpsc::channel::<String>());
    let subscriber = || {
        let heard = heard.clone();
        move |world: &mut World, notice: &Notice| {
            assert_eq!(world.journal().iter().next_back(), Some(notice.entry()));
            heard.send(summary(notice.entry())).unwrap();
        }
    };
    game.world_mut().on_sequence_start(subscriber());
    game.world_mut().on_marker(subscriber());
    game.world_mut().on_sequence_end(subscriber());
    for name in ["dim", "roar", "undim"] {
        let heard = heard.clone();
        game.world_mut().add_action(Action::new(name, move |_| heard.send(name.into()).unwrap()));
    }
    let entities = r#"[{ "name": "Stage", "director": { "timeline": "roar.timeline.json" },
        "onSequence": { "onStart": "dim", "onEnd": "undim" } }]"#;
    let timeline =
        r#"{ "tracks": [{ "type": "signal", "markers": [{ "t": 1, "action": "roar" }] }] }"#;
    scene_in(game, entities, &[("roar.timeline.json", timeline)]).at(5.0);
    let log: Vec<_> = log.try_iter().collect();
    assert_eq!(log, ["start", "dim", "marker roar", "roar", "end", "undim"]);
}

#[test]
fn an_action_gets_its_params_and_sees_its_target_at_the_markers_instant() {
    let mut game = Headless::new();
    game.world_mut().add_action(Action::new("measure", |call| {
        let x = call.world.get::<Transform>(call.target).unwrap().position.x;
        call.world.set_variable(call.params["into"].as_str().unwrap(), x);
    }));
    let timeline = r#"{ "tracks": [
        { "type": "property", "target": "Prop", "property": "transform.position.x",
          "keys": [{ "t": 0, "value": 0 }, { "t": 4, "value": 40 }] },
        { "type": "signal", "target": "Prop",
          "markers": [{ "t": 1, "action": "measure", "params": { "into": "seen" } }] }] }"#;
    let mut game = scene_in(game, STAGE, &[("main.timeline.json", timeline)]);
    game.app_mut().step_simulation(seconds(3.0));
    assert_eq!(game.world().variables().get("seen"), Some(&json!(10.0)));
}

#[test]
fn a_marker_that_pauses_leaves_the_playhead_on_itself_and_the_rest_waits() {
    let mut game = stage(
        r#"{ "tracks": [{ "type": "signal", "markers": [
            { "t": 1.005, "action": "director.pause" }, { "t": 1.005, "action": "rest" }] }] }"#,
    );
    assert_eq!(game.at(2.0).playhead("Stage"), 1.005);
    game.director("Stage").unwrap().play();
    assert_eq!(
        game.at(3.0).journal().of_kind("@marker").lines(),
        ["1.005 Stage marker director.pause", "2 Stage marker rest"]
    );
}

#[test]
fn built_in_actions_set_variables_and_flags() {
    let mut game = stage(
        r#"{ "tracks": [{ "type": "signal", "target": "Prop", "markers": [
            { "t": 1, "action": "setVariable", "params": { "name": "coins", "value": 3 } },
            { "t": 1, "action": "setActive", "params": { "value": false } }] }] }"#,
    );
    assert!(game.at(0.9).is_active("Stage/Prop"));
    assert!(!game.at(1.0).is_active("Stage/Prop"));
    assert_eq!(game.world().variables().get("coins"), Some(&json!(3)));
}

#[test]
fn an_action_that_despawns_its_director_cancels_it_at_that_instant() {
    let mut game = Headless::new();
    game.world_mut().add_action(Action::new("quit", |call| call.world.despawn(call.caller)));
    let timeline = r#"{ "tracks": [{ "type": "signal", "markers": [
        { "t": 1, "action": "quit" }, { "t": 1, "action": "never" }] }] }"#;
    let mut game = scene_in(game, STAGE, &[("main.timeline.json", timeline)]);
    let journal = game.at(5.0).journal();
    assert_eq!(journal.lines(), ["0 Stage start", "1 Stage marker quit", "1 Stage cancel"]);
}

#[test]
fn a_muted_track_and_one_whose_condition_fails_do_nothing() {
    let mut game = stage(
        r#"{ "tracks": [
            { "type": "signal", "muted": true, "markers": [{ "t": 3, "action": "muted" }] },
            { "type": "signal", "if": { "variable": "night" },
              "markers": [{ "t": 1, "action": "early" }, { "t": 3, "action": "owl" }] }] }"#,
    );
    game.at(2.0).world_mut().set_variable("night", true);
    assert_eq!(game.at(5.0).journal().markers(), ["owl"]);
}
