//! Actions that despawn, seek, restart and start directors, their own among them.

use cueline_engine::actions::{Action, Call};
use cueline_engine::seconds;
use cueline_tests::recipes::*;
use cueline_tests::{Probe, scene};
use cueline_timeline::testing::Headless;
use cueline_timeline::{DirectorHandle, Sequencing};

/// Four seconds with a box throughout, the lasting action `act` at 1, `after` at the same instant,
/// and `late` at 3.
fn acting(act: fn(&mut Call<'_>)) -> Headless {
    let markers = signal(
        r#"{ "t": 1, "action": "act", "lasting": true }, { "t": 1, "action": "after" },
        { "t": 3, "action": "late", "lasting": true }"#,
    );
    let mut game =
        play("", &timeline(4.0, &[&markers, &spawning(r#""start": 0, "duration": 4"#)]), "");
    game.world_mut().add_action(Action::new("act", act));
    game
}

fn own<'a>(call: &'a mut Call<'_>) -> DirectorHandle<'a> {
    call.world.director(call.caller).unwrap()
}

#[test]
fn an_action_that_despawns_its_director_in_mid_skip_cancels_the_rest() {
    let mut game = acting(|call| call.world.despawn(call.caller));
    game.at(0.5).director("Stage").unwrap().skip();
    assert_eq!(story(game.at(9.0), 0.5), "0.5 marker act, 0.5 despawn, 0.5 cancel");
    assert_eq!(game.world().entities().count(), 0);
}

#[test]
fn an_action_of_a_child_may_despawn_the_outermost_director() {
    let kid =
        timeline(2.0, &[&signal(r#"{ "t": 1, "action": "act" }, { "t": 1, "action": "after" }"#)]);
    let mut game = play("", &timeline(4.0, &[&nesting(r#""start": 0"#)]), &kid);
    let stage = game.world().find("Stage").unwrap();
    game.world_mut().add_action(Action::new("act", move |call| call.world.despawn(stage)));
    assert_eq!(story(game.at(9.0), 1.0), "1 Kid marker act, 1 Kid cancel, 1 cancel");
}

#[test]
fn an_action_that_seeks_its_director_does_so_at_its_own_instant() {
    let mut game = acting(|call| _ = own(call).seek(seconds(3.5)));
    game.set_step(seconds(9.0));
    assert_eq!(story(game.at(9.0), 1.0), "1 marker act, 1 marker late, 1.5 despawn, 1.5 end");
}

#[test]
fn an_action_that_skips_its_director_is_not_delivered_again() {
    let mut game = acting(|call| _ = own(call).skip());
    assert_eq!(story(game.at(9.0), 1.0), "1 marker act, 1 marker late, 1 despawn, 1 end");
}

#[test]
fn an_action_that_stops_its_director_drops_the_rest_of_the_instant() {
    let mut game = acting(|call| _ = own(call).stop());
    assert_eq!(story(game.at(9.0), 1.0), "1 marker act, 1 despawn, 1 cancel");
}

#[test]
fn an_action_that_restarts_its_director_makes_a_loop_at_any_step_size() {
    for step in [0.01, 9.0] {
        let mut game = acting(|call| _ = own(call).restart());
        game.set_step(seconds(step));
        assert_eq!(story(game.at(2.5), 2.0), "2 marker act, 2 despawn, 2 cancel, 2 start, 2 spawn");
    }
}

#[test]
fn a_lasting_action_that_seeks_back_ends_the_skip_that_delivered_it() {
    let mut game = acting(|call| _ = own(call).seek(seconds(0.25)));
    game.at(0.5).director("Stage").unwrap().skip();
    assert_eq!((story(&game, 0.5).as_str(), game.playhead("Stage")), ("0.5 marker act", 0.25));
}

/// `A` plays, and `B` waits. Each restarts the other at `t` of its two seconds.
fn relay(t: f64) -> Headless {
    let entities = r#"[{ "name": "A", "director": { "timeline": "t.timeline.json", "bindings": { "other": "B" } } },
        { "name": "B", "director": { "timeline": "t.timeline.json", "bindings": { "other": "A" }, "playing": false } }]"#;
    let both = format!(
        r#"{{ "duration": 2, "slots": [{{ "name": "other" }}], "tracks": [
            {{ "type": "signal", "target": "$other", "markers": [{{ "t": {t}, "action": "director.restart" }}] }}] }}"#
    );
    scene(entities, &[("t.timeline.json", &both)])
}

#[test]
fn a_director_that_an_action_starts_runs_from_that_instant() {
    let mut game = relay(1.5);
    game.set_step(seconds(9.0));
    let starts = game.at(4.0).journal().filter(|entry| entry.text("phase") == Some("start"));
    assert_eq!(starts.lines(), ["0 A start", "1.5 B start", "3 A start"]);
}

#[test]
fn directors_that_restart_each_other_at_one_instant_are_cut_short() {
    let mut game = relay(0.0);
    game.app_mut().step_simulation(seconds(1.0));
    assert_eq!(game.journal().warnings(), ["turn-limit"]);
    assert_eq!(game.journal().of_director("A").markers().len(), 1024);
}

#[test]
fn a_subscriber_may_restart_a_director_as_it_ends() {
    let mut game = play("", &timeline(1.0, &[]), "");
    game.world_mut()
        .on_sequence_end(|world, end| _ = world.director(end.director()).unwrap().restart());
    assert_eq!(story(game.at(2.5), 0.0), "0 start, 1 end, 1 start, 2 end, 2 start");
}

#[test]
fn an_action_may_despawn_what_its_timeline_spawned() {
    let mut game = acting(|call| call.world.despawn(call.world.find("Stage/Box").unwrap()));
    assert!(!game.at(2.0).has("Stage/Box"));
    assert_eq!(story(game.at(9.0), 4.0), "4 despawn, 4 end");
}

#[test]
fn an_action_that_keeps_setting_itself_off_loses_the_rest_of_each_step_but_not_its_loop() {
    let acts: [fn(&mut Call<'_>); 5] = [
        |call| _ = own(call).seek(seconds(0.999_999)),
        |call| _ = own(call).scrub(seconds(0.999_999)),
        |call| _ = own(call).scrub(seconds(0.5)).scrub(seconds(1.0)),
        |call| _ = own(call).scrub(seconds(0.0)).skip(),
        |call| _ = own(call).restart().skip(),
    ];
    for (index, act) in acts.into_iter().enumerate() {
        let mut game = acting(act);
        game.set_step(seconds(9.0));
        assert_eq!(game.at(18.0).journal().warnings(), ["turn-limit"; 2], "{index}");
        assert!(!game.journal().markers().contains(&"late"), "{index}");
    }
}

#[test]
fn scrubs_from_outside_a_step_are_not_limited() {
    let mut game = acting(|_| {});
    game.at(2.0);
    for frame in 0..=2000 {
        game.director("Stage").unwrap().scrub(seconds(f64::from(frame) / 1000.0));
    }
    assert_eq!((game.playhead("Stage"), game.journal().warnings().len()), (2.0, 0));
}
