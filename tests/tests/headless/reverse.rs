//! Playing backward, and ping-pong.

use cueline_engine::seconds;
use cueline_tests::recipes::*;
use cueline_tests::{Probe, scene};
use cueline_timeline::testing::Headless;

const BACKWARD: &str = r#""time": 4, "speed": -1"#;

/// Four seconds of sliding, with a marker for each direction.
fn tape(settings: &str) -> Headless {
    let markers = signal(
        r#"{ "t": 1, "action": "on" }, { "t": 2, "action": "back", "direction": "reverse" },
        { "t": 3, "action": "both", "direction": "both" }"#,
    );
    play(settings, &timeline(4.0, &[SLIDE, &markers]), "")
}

#[test]
fn a_marker_fires_only_in_its_direction() {
    assert_eq!(tape("").at(9.0).journal().markers(), ["on", "both"]);
    let mut game = tape(BACKWARD);
    assert_eq!(story(game.at(9.0), 0.0), "0 start, 1 marker both, 2 marker back, 4 end");
    assert!(game.journal().entries().iter().all(|entry| entry.is_reverse()));
}

#[test]
fn a_span_begins_at_its_end_and_ends_at_its_start() {
    let mut game =
        play(BACKWARD, &timeline(4.0, &[&spawning(r#""start": 1, "duration": 1.5"#)]), "");
    assert_eq!(story(game.at(9.0), 0.0), "0 start, 1.5 spawn, 3 despawn, 4 end");
}

#[test]
fn a_director_reversed_at_zero_has_not_started_and_loses_nothing() {
    let mut game = tape(r#""speed": -1"#);
    game.at(2.0).director("Stage").unwrap().set_speed(1.0);
    assert_eq!(story(game.at(3.0), 0.0), "2 start, 3 marker on");
}

#[test]
fn flow_items_and_next_are_ignored() {
    let items =
        flow(r#"{ "t": 1, "label": "a" }, { "t": 2, "hold": "wait" }, { "t": 3, "jump": "a" }"#);
    let main = format!(r#"{{ "duration": 4, "next": "kid.timeline.json", "tracks": [{items}] }}"#);
    assert_eq!(story(play(BACKWARD, &main, "{}").at(9.0), 0.0), "0 start, 4 end");
}

#[test]
fn a_loop_wraps_from_zero_to_the_end() {
    let mut game = tape(r#""time": 4, "speed": -1, "loop": true, "laps": 2"#);
    assert_eq!(game.at(4.5).x("Stage"), 35.0);
    assert_eq!(story(game.at(9.0), 4.0), "5 marker both, 6 marker back, 8 end");
}

#[test]
fn a_finished_director_that_is_turned_round_starts_again_from_where_it_is() {
    let mut game = tape("");
    game.at(5.0).director("Stage").unwrap().set_speed(-2.0);
    assert_eq!(story(game.at(9.0), 5.0), "5 start, 5.5 marker both, 6 marker back, 7 end");
}

#[test]
fn turning_round_on_a_marker_does_not_fire_it_again() {
    let mut game = tape("");
    game.at(3.0).director("Stage").unwrap().set_speed(-1.0);
    assert_eq!(game.at(9.0).journal().markers(), ["on", "both", "back"]);
}

#[test]
fn each_pass_of_ping_pong_is_a_lap() {
    let mut game = tape(r#""loop": "pingpong", "laps": 2"#);
    assert_eq!(story(game.at(20.0), 2.0), "3 marker both, 5 marker both, 6 marker back, 8 end");
    assert_eq!(game.x("Stage"), 0.0);
}

#[test]
fn a_skip_of_ping_pong_ends_where_watching_would() {
    for (laps, x) in [(2, 0.0), (3, 40.0)] {
        let mut game = tape(&format!(r#""loop": "pingpong", "laps": {laps}"#));
        game.at(0.5).director("Stage").unwrap().skip();
        assert_eq!((story(&game, 0.5).as_str(), game.x("Stage")), ("0.5 end", x));
    }
}

#[test]
fn going_back_past_a_clip_undoes_what_its_child_wrote_and_spawned() {
    let kid = timeline(2.0, &[SLIDE, &spawning(r#""start": 0.5"#)]);
    let mut game = play("", &timeline(4.0, &[&nesting(r#""start": 1, "clipIn": 0.25"#)]), &kid);
    game.at(3.5).director("Stage").unwrap().set_speed(-1.0);
    let seen = [4.0, 5.0, 6.5].map(|t| (game.at(t).x("Stage/Kid"), game.has("Stage/Kid/Box")));
    assert_eq!(seen, [(20.0, true), (12.5, true), (0.0, false)]);
}

#[test]
fn a_seek_keeps_the_direction() {
    let mut game = tape(BACKWARD);
    game.at(0.5).director("Stage").unwrap().seek(seconds(2.5));
    assert_eq!(story(game.at(9.0), 0.5), "1 marker back, 3 end");
}

#[test]
fn a_restart_on_the_way_back_of_ping_pong_plays_forward() {
    let mut game = tape(r#""loop": "pingpong""#);
    game.at(5.5).director("Stage").unwrap().restart();
    assert_eq!(game.at(6.0).x("Stage"), 5.0);
}

#[test]
fn a_child_in_reverse_starts_at_its_end_and_fires_its_reverse_markers() {
    let markers = signal(
        r#"{ "t": 0.5, "action": "on" }, { "t": 1.5, "action": "back", "direction": "reverse" }"#,
    );
    let mut game =
        play(BACKWARD, &timeline(4.0, &[&nesting(r#""start": 1"#)]), &timeline(2.0, &[&markers]));
    assert_eq!(
        story(game.at(9.0), 0.0),
        "0 start, 1 Kid start, 1.5 Kid marker back, 3 Kid end, 4 end"
    );
}

#[test]
fn a_marker_at_the_turn_of_ping_pong_fires_once() {
    let markers = signal(r#"{ "t": 1, "action": "turn", "direction": "both" }"#);
    let mut game = play(r#""loop": "pingpong""#, &timeline(1.0, &[&markers]), "");
    assert_eq!(story(game.at(3.5), 0.5), "1 marker turn, 3 marker turn");
}

#[test]
fn of_two_overlapping_clips_of_one_child_the_same_one_has_it_both_ways() {
    let kid = timeline(2.0, &[SLIDE]);
    let clips = [(1.0, 9.0), (2.0, 9.0), (1.5, 1.0), (1.0, 1.0), (3.5, 9.0), (2.0, 1.0)].map(
        |(start, length)| {
            format!(r#"{{ "start": {start}, "duration": {length}, "subdirector": true }}"#)
        },
    );
    for (one, other) in clips.iter().flat_map(|one| clips.iter().map(move |other| (one, other))) {
        let track =
            format!(r#"{{ "type": "control", "target": "Kid", "clips": [{one}, {other}] }}"#);
        let main = timeline(6.0, &[&track]);
        let entities = r#"[{ "name": "Stage",
            "director": { "timeline": "main.timeline.json", "loop": "pingpong" },
            "children": [{ "name": "Kid", "director": { "timeline": "kid.timeline.json" } }] }]"#;
        let mut game =
            scene(entities, &[("main.timeline.json", &main), ("kid.timeline.json", &kid)]);
        let instants = || (0..12).map(|half| 0.25 + 0.5 * f64::from(half));
        let there: Vec<_> = instants().map(|at| game.at(at).x("Stage/Kid")).collect();
        let snapshot = game.world_mut().snapshot().unwrap();
        for _ in 0..2 {
            let mut back: Vec<_> = instants().map(|at| game.at(6.0 + at).x("Stage/Kid")).collect();
            back.reverse();
            assert_eq!(back, there, "{one}, {other}");
            game.world_mut().restore(&snapshot).unwrap();
        }
    }
}
