//! Playing, hearing of and waiting for timelines from code.

use std::sync::{Arc, Mutex};

use cueline_engine::actions::Action;
use cueline_engine::{Entity, World};
use cueline_tests::{Probe, STAGE, scene, stage};
use cueline_timeline::testing::Headless;
use cueline_timeline::{Director, Sequencing, Timeline, WaitOutcome};

const SWING: &str = r#"{ "name": "Swing", "duration": 2, "tracks": [
    { "type": "property", "property": "transform.position.x", "keys": [{ "t": 0, "value": 0 }, { "t": 2, "value": 20 }] },
    { "type": "signal", "markers": [{ "t": 1, "action": "creak" }] }] }"#;

/// A door, and a director for `timeline` that is yet to be played.
fn door(timeline: &str) -> (Headless, Entity, Director) {
    let mut game = scene(
        r#"[{ "name": "Door" }]"#,
        &[
            ("swing.timeline.json", timeline),
            ("dust.prefab.json", r#"{ "root": { "name": "Dust" } }"#),
        ],
    );
    let timeline = game.world_mut().load::<Timeline>("swing.timeline.json").unwrap();
    let door = game.world().find("Door").unwrap();
    (game, door, Director::new(timeline))
}

#[test]
fn a_timeline_plays_on_its_owner_and_its_handle_then_goes_stale() {
    let (mut game, door, swing) = door(SWING);
    let swing = game.world_mut().play(swing, Some(door)).entity();
    assert_eq!(game.at(1.0).x("Door"), 10.0);
    assert_eq!(
        game.at(3.0).journal().lines(),
        ["0 Door start", "1 Door marker creak", "2 Door end"]
    );
    game.world_mut().spawn("Newcomer", None, ());
    assert!(game.world_mut().director(swing).is_none());
    assert_eq!(game.world().children(Some(door)), []);
}

#[test]
fn with_no_owner_it_plays_through_slots_and_leaves_what_it_spawned() {
    let (mut game, door, swing) = door(
        r#"{ "duration": 1, "tracks": [
        { "type": "property", "target": "$door", "property": "transform.position.x", "keys": [{ "t": 0, "value": 5 }] },
        { "type": "control", "clips": [{ "start": 0, "prefab": "dust.prefab.json" }] }] }"#,
    );
    game.world_mut().play(swing.with_binding("door", door), None);
    assert_eq!(game.at(2.0).x("Door"), 5.0);
    assert!(game.has("Dust") && game.world().children(None).len() == 2);
}

#[test]
fn an_inactive_owner_pauses_it_and_a_despawned_one_cancels_it() {
    let (mut game, door, swing) = door(SWING);
    let end = game.world_mut().play(swing, Some(door)).wait_for_end();
    game.at(0.5).world_mut().set_active(door, false);
    assert_eq!((game.at(9.0).x("Door"), end.poll(game.world())), (5.0, None));
    game.world_mut().despawn(door);
    assert_eq!(end.poll(game.at(10.0).world()), Some(WaitOutcome::Cancelled));
}

#[test]
fn its_own_markers_command_it_and_not_its_owner() {
    let (mut game, door, swing) = door(&SWING.replace("creak", "director.pause"));
    let swing = game.world_mut().play(swing, Some(door)).entity();
    assert_eq!(game.at(5.0).x("Door"), 10.0);
    game.world_mut().director(swing).unwrap().stop();
    assert!(game.world_mut().director(swing).is_none());
}

#[test]
fn a_wait_keeps_its_outcome_however_late_it_is_polled() {
    let mut game = stage(SWING);
    let mut director = game.director("Stage").unwrap();
    let waits = [
        director.wait_for_marker("creak"),
        director.wait_for_marker("never"),
        director.wait_for_end(),
    ];
    game.at(1.5);
    assert_eq!(waits.map(|wait| wait.poll(game.world())), [Some(WaitOutcome::Reached), None, None]);
    game.at(60.0).director("Stage").unwrap().restart();
    let outcomes = waits.map(|wait| wait.poll(game.world()).unwrap());
    assert_eq!(outcomes, [WaitOutcome::Reached, WaitOutcome::Completed, WaitOutcome::Completed]);
}

#[test]
fn a_skip_completes_a_wait_and_a_stop_cancels_it() {
    let mut game = stage(SWING);
    let stopped = game.at(0.5).director("Stage").unwrap().wait_for_end();
    let skipped = game.director("Stage").unwrap().stop().wait_for_marker("creak");
    let too_late = game.director("Stage").unwrap().skip().wait_for_end();
    let outcomes = [stopped, skipped, too_late].map(|wait| wait.poll(game.world()).unwrap());
    assert_eq!(outcomes, [WaitOutcome::Cancelled, WaitOutcome::Completed, WaitOutcome::Completed]);
}

#[test]
fn a_wait_hears_of_nested_markers_and_lasts_through_next() {
    let main = r#"{ "duration": 3, "next": "swing.timeline.json", "tracks": [{ "type": "control",
        "clips": [{ "start": 0, "subdirector": true, "timeline": "swing.timeline.json" }] }] }"#;
    let mut game = scene(STAGE, &[("main.timeline.json", main), ("swing.timeline.json", SWING)]);
    let creak = game.director("Stage").unwrap().wait_for_marker("creak");
    let end = game.director("Stage").unwrap().wait_for_end();
    assert_eq!(creak.poll(game.at(1.0).world()), Some(WaitOutcome::Reached));
    assert_eq!(end.poll(game.at(4.9).world()), None);
    assert_eq!(end.poll(game.at(5.0).world()), Some(WaitOutcome::Completed));
}

fn count_creaks(world: &mut World) -> (Arc<Mutex<u32>>, cueline_timeline::Subscription) {
    let creaks = Arc::new(Mutex::new(0));
    let counter = creaks.clone();
    (creaks, world.on_marker_named("creak", move |_, _| *counter.lock().unwrap() += 1))
}

#[test]
fn a_subscriber_hears_its_own_marker_until_it_unsubscribes() {
    let mut game =
        stage(&SWING.replace(r#"{ "t": 1,"#, r#"{ "t": 1, "action": "slam" }, { "t": 1,"#));
    let (creaks, subscription) = count_creaks(game.world_mut());
    game.at(2.0).world_mut().unsubscribe(subscription);
    game.director("Stage").unwrap().restart();
    assert_eq!((game.at(4.0).journal().markers().len(), *creaks.lock().unwrap()), (4, 1));
}

#[test]
fn replacing_the_scene_cancels_directors_and_waits_drops_subscribers_and_frees_assets() {
    let mut game = stage(SWING);
    game.add_file("other.timeline.json", SWING);
    game.add_file("other.scene.json", r#"{ "entities": [{ "name": "Other", "director": { "timeline": "other.timeline.json" } }] }"#);
    let (creaks, _) = count_creaks(game.world_mut());
    let end = game.at(0.5).director("Stage").unwrap().wait_for_end();
    let timeline = Arc::downgrade(&game.status("Stage").unwrap().timeline);

    assert!(game.world_mut().replace_scene("missing.scene.json").is_err() && game.has("Stage"));
    game.world_mut().replace_scene("other.scene.json").unwrap();
    let lines = game.at(2.0).journal().lines();
    assert_eq!(
        lines,
        ["0 Stage start", "0.5 Stage cancel", "0.5 Other start", "1.5 Other marker creak"]
    );
    assert_eq!(end.poll(game.world()), Some(WaitOutcome::Cancelled));
    assert_eq!(
        (*creaks.lock().unwrap(), Arc::strong_count(&creaks), timeline.strong_count()),
        (0, 1, 0)
    );
}

#[test]
fn an_action_may_replace_the_scene() {
    let mut game = stage(SWING);
    game.add_file("empty.scene.json", r#"{ "entities": [{ "name": "Void" }] }"#);
    game.world_mut().add_action(Action::new("creak", |call| {
        call.world.replace_scene("empty.scene.json").unwrap()
    }));
    assert_eq!(
        game.at(3.0).journal().lines(),
        ["0 Stage start", "1 Stage marker creak", "1 Stage cancel"]
    );
    assert!(game.has("Void"));
}

#[test]
fn counters_count() {
    let (mut game, door, first) = door(SWING);
    let second = Director::new(game.world_mut().load("swing.timeline.json").unwrap());
    game.world_mut().play(first, Some(door));
    let second = game.world_mut().play(second, Some(door)).entity();
    game.at(0.5).world_mut().director(second).unwrap().skip();
    let counters = game.world().sequencer_counters();
    assert_eq!((counters.active_directors, counters.peak_directors), (1, 2));
    assert_eq!((counters.skips, counters.conflicts, counters.drops), (1, 1, 0));
    assert_eq!(
        (counters.events, counters.samples),
        (game.world().journal().iter().len() as u64, 30)
    );
}

#[test]
fn despawning_the_owner_or_an_actor_through_hecs_cancels_it_and_the_next_save_loads() {
    let needy = SWING.replacen('{', r#"{ "slots": [{ "name": "guard", "required": true }],"#, 1);
    for victim in ["Door", "Guard"] {
        let (mut game, door, director) = door(&needy);
        let guard = game.world_mut().spawn("Guard", None, ());
        let hat = game.world_mut().spawn("Hat", Some(guard), ());
        let end =
            game.world_mut().play(director.with_binding("guard", guard), Some(door)).wait_for_end();
        let world = game.at(0.5).world_mut();
        let gone = world.find(victim).unwrap();
        world.ecs_mut().despawn(gone).unwrap();
        let snapshot = world.snapshot().unwrap();
        world.restore(&snapshot).unwrap();
        assert_eq!(end.poll(world), Some(WaitOutcome::Cancelled), "{victim}");
        assert_eq!(world.ecs().contains(hat), victim == "Door");
    }
}
