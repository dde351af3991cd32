//! Seek, scrub, skip, stop and restart; clocks, `next` and muting.

use cueline_engine::seconds;
use cueline_tests::recipes::*;
use cueline_tests::{Probe, STAGE, scene};
use cueline_timeline::testing::Headless;
use cueline_timeline::{DirectorState, Sequencing};

/// Four seconds of sliding, with `flash` for show at 1, lasting markers at 2 and 4, and a box from 1 to 3.
fn gate(settings: &str) -> Headless {
    let markers = signal(
        r#"{ "t": 1, "action": "flash" }, { "t": 2, "action": "open", "lasting": true },
        { "t": 4, "action": "lock", "lasting": true }"#,
    );
    play(
        settings,
        &timeline(4.0, &[SLIDE, &markers, &spawning(r#""start": 1, "duration": 2"#)]),
        "",
    )
}

#[test]
fn a_forward_seek_delivers_lasting_markers_and_journals_the_spans_that_it_passes() {
    let mut game = gate("");
    game.at(0.5).director("Stage").unwrap().seek(seconds(3.5));
    assert_eq!(story(&game, 0.5), "0.5 spawn, 0.5 marker open, 0.5 despawn");
    assert_eq!((game.journal().caused_by("seek").entries().len(), game.x("Stage")), (3, 35.0));
}

#[test]
fn a_marker_at_exactly_the_sought_time_fires_when_the_playhead_moves() {
    let mut game = gate("");
    game.at(0.5).director("Stage").unwrap().pause().seek(seconds(2.0));
    game.at(5.0).director("Stage").unwrap().play();
    assert_eq!(story(game.at(5.5), 0.5), "0.5 spawn, 5 marker open");
}

#[test]
fn a_backward_seek_journals_only_the_spans_that_differ() {
    for (to, expected) in [(0.5, ""), (1.5, "3.5 spawn")] {
        let mut game = gate("");
        game.at(3.5).director("Stage").unwrap().seek(seconds(to));
        assert_eq!(story(&game, 3.5), expected);
    }
}

#[test]
fn a_seek_to_the_present_time_does_not_fire_its_marker_again() {
    let mut game = gate("");
    game.at(2.0).director("Stage").unwrap().seek(seconds(2.0));
    assert_eq!(game.at(2.5).journal().markers(), ["flash", "open"]);
}

#[test]
fn a_seek_is_clamped_and_starts_a_director_but_leaves_it_paused() {
    let mut game = gate(r#""playing": false"#);
    game.at(1.0).director("Stage").unwrap().seek(seconds(99.0));
    assert_eq!(story(game.at(2.0), 0.0), "1 start, 1 spawn, 1 marker open, 1 despawn");
    assert_eq!(
        (game.playhead("Stage"), game.status("Stage").unwrap().state),
        (4.0, DirectorState::Paused)
    );
    game.director("Stage").unwrap().seek(seconds(-5.0));
    assert_eq!(game.playhead("Stage"), 0.0);
}

#[test]
fn a_seek_or_a_scrub_revives_a_finished_director_with_no_new_start() {
    let (mut sought, mut scrubbed) = (gate(""), gate(""));
    sought.at(5.0).director("Stage").unwrap().seek(seconds(3.5));
    scrubbed.at(5.0).director("Stage").unwrap().scrub(seconds(3.5));
    for mut game in [sought, scrubbed] {
        assert_eq!(story(game.at(9.0), 5.0), "5.5 marker lock, 5.5 end");
    }
}

#[test]
fn a_scrub_shows_the_state_and_tells_nobody() {
    let mut game = gate(r#""playing": false"#);
    for (time, x, has_box) in
        [(2.5, 25.0, true), (3.5, 35.0, false), (1.0, 10.0, true), (0.0, 0.0, false)]
    {
        game.director("Stage").unwrap().scrub(seconds(time));
        assert_eq!((game.x("Stage"), game.has("Stage/Box")), (x, has_box));
    }
    assert_eq!(story(&game, 0.0), "");
}

#[test]
fn each_lasting_marker_of_a_skip_sees_the_state_at_its_own_instant() {
    let kid =
        timeline(2.0, &[SLIDE, &signal(r#"{ "t": 1.5, "action": "inner", "lasting": true }"#)]);
    let markers = signal(
        r#"{ "t": 1, "action": "a", "lasting": true }, { "t": 3, "action": "b", "lasting": true }"#,
    );
    let mut game = play("", &timeline(4.0, &[SLIDE, &markers, &nesting(r#""start": 1"#)]), &kid);
    let (tell, seen) = std::sync::mpsc::channel();
    game.world_mut().on_marker(move |world, notice| {
        let x = world.get::<cueline_engine::Transform>(notice.director()).unwrap().position.x;
        tell.send(format!("{} {x}", notice.action())).unwrap();
    });
    game.director("Stage").unwrap().skip();
    assert_eq!(seen.try_iter().collect::<Vec<_>>(), ["a 10", "inner 15", "b 30"]);
}

#[test]
fn a_markers_own_lasting_field_goes_over_its_actions() {
    let markers = signal(
        r#"{ "t": 1, "action": "setVariable", "params": { "name": "a", "value": 1 } },
        { "t": 2, "action": "setVariable", "params": { "name": "b", "value": 1 }, "lasting": false },
        { "t": 3, "action": "director.pause" }"#,
    );
    let mut game = play("", &timeline(4.0, &[&markers]), "");
    game.director("Stage").unwrap().skip();
    assert_eq!(story(&game, 0.0), "0 start, 0 marker setVariable, 0 end");
    assert_eq!(game.world().variables().get("b"), None);
}

#[test]
fn a_skip_runs_the_laps_that_remain_or_ends_an_endless_loop() {
    for (settings, opens) in [(r#""loop": true, "laps": 4"#, 3), (r#""loop": true"#, 1)] {
        let mut game = gate(settings);
        game.at(4.5).director("Stage").unwrap().skip();
        assert_eq!(game.journal().caused_by("skip").markers(), ["open", "lock"].repeat(opens));
        assert_eq!(game.status("Stage").unwrap().state, DirectorState::Finished);
    }
}

#[test]
fn the_wraps_of_a_skip_do_not_count_toward_the_limit() {
    let mut game = gate(r#""loop": true, "laps": 1500"#);
    game.director("Stage").unwrap().skip();
    assert_eq!((game.journal().markers().len(), game.journal().warnings().len()), (3000, 0));
}

#[test]
fn a_skip_does_nothing_to_an_unskippable_timeline_or_a_finished_director() {
    let mut game = play("", r#"{ "duration": 2, "skippable": false }"#, "");
    game.at(1.0).director("Stage").unwrap().skip();
    assert_eq!(story(game.at(3.0), 0.0), "0 start, 2 end");
    let mut game = gate("");
    game.at(5.0).director("Stage").unwrap().skip().stop();
    assert_eq!((story(&game, 5.0).as_str(), game.playhead("Stage")), ("", 4.0));
}

#[test]
fn a_once_marker_is_spent_until_the_next_start() {
    let mut game =
        play("", &timeline(4.0, &[&signal(r#"{ "t": 1, "action": "hi", "once": true }"#)]), "");
    game.at(2.0).director("Stage").unwrap().seek(seconds(0.0));
    game.at(4.0).director("Stage").unwrap().restart();
    assert_eq!(story(game.at(6.0), 0.5), "1 marker hi, 4 cancel, 4 start, 5 marker hi");
}

#[test]
fn stop_ends_spans_then_cancels_children_then_itself() {
    let main = timeline(4.0, &[&nesting(r#""start": 0"#), &spawning(r#""start": 0"#)]);
    let mut game = play("", &main, &timeline(4.0, &[]));
    game.at(1.0).director("Stage").unwrap().stop();
    assert_eq!(story(game.at(9.0), 1.0), "1 despawn, 1 Kid cancel, 1 cancel");
    assert_eq!(game.journal().caused_by("stop").entries().len(), 3);
}

#[test]
fn stop_clears_what_a_scrub_showed_with_no_entries() {
    let mut game = gate(r#""playing": false"#);
    game.director("Stage").unwrap().scrub(seconds(2.0)).stop();
    assert_eq!((game.has("Stage/Box"), game.playhead("Stage")), (false, 0.0));
    assert_eq!(story(&game, 0.0), "");
}

#[test]
fn restart_clears_what_a_finished_run_left_spawned() {
    let mut game = play("", &timeline(2.0, &[&spawning(r#""start": 1"#)]), "");
    assert!(game.at(3.0).has("Stage/Box"));
    game.director("Stage").unwrap().restart();
    assert_eq!([3.5, 4.0].map(|t| game.at(t).has("Stage/Box")), [false, true]);
}

#[test]
fn a_director_that_starts_late_begins_inside_its_spans_with_no_earlier_marker() {
    assert_eq!(story(gate(r#""time": 2.5"#).at(1.0), 0.0), "0 start, 0 spawn, 0.5 despawn");
}

#[test]
fn an_unscaled_director_plays_while_the_game_is_frozen() {
    let mut game = gate(r#""clock": "unscaled""#);
    game.world_mut().set_time_scale(0.0);
    assert_eq!(story(game.at(4.0), 3.5), "4 marker lock, 4 end");
}

#[test]
fn one_advance_of_a_manual_clock_does_every_lap_at_its_speed() {
    let mut game = gate(r#""clock": "manual", "loop": true, "speed": 2"#);
    game.director("Stage").unwrap().advance(seconds(2.5));
    assert_eq!(game.journal().markers(), ["flash", "open", "lock", "flash"]);
    game.director("Stage").unwrap().pause().advance(seconds(1.0));
    assert_eq!(game.x("Stage"), 10.0);
}

/// `main` lasts a second, and goes on to `win` if `won`, or else to `lose`.
fn fork() -> Headless {
    let main = r#"{ "duration": 1, "next": [
        { "timeline": "win.timeline.json", "if": { "variable": "won" } }, { "timeline": "lose.timeline.json" }] }"#;
    let [win, lose] = ["cheer", "sigh"]
        .map(|action| timeline(2.0, &[&signal(&format!(r#"{{ "t": 0, "action": "{action}" }}"#))]));
    scene(
        STAGE,
        &[("main.timeline.json", main), ("win.timeline.json", &win), ("lose.timeline.json", &lose)],
    )
}

#[test]
fn next_starts_the_first_timeline_whose_condition_holds_within_the_same_step() {
    for (won, action) in [(true, "cheer"), (false, "sigh")] {
        let mut game = fork();
        game.at(0.5).world_mut().set_variable("won", won);
        assert_eq!(story(game.at(1.0), 1.0), format!("1 end, 1 start, 1 marker {action}"));
    }
}

#[test]
fn after_a_skip_the_next_timeline_plays_on_and_is_the_one_that_restarts() {
    let mut game = fork();
    game.at(0.5).director("Stage").unwrap().skip();
    assert_eq!(story(game.at(3.0), 0.5), "0.5 end, 0.5 start, 0.5 marker sigh, 2.5 end");
    game.director("Stage").unwrap().restart();
    assert_eq!(story(game.at(9.0), 3.0), "3 start, 3 marker sigh, 5 end");
}

#[test]
fn muting_during_play_ends_and_begins_spans_at_once() {
    let mut game = gate("");
    game.at(1.25).director("Stage").unwrap().set_muted("boxes", true);
    game.at(1.5).director("Stage").unwrap().set_muted("boxes", false);
    assert_eq!(story(&game, 1.25), "1.25 despawn, 1.5 spawn");
}

#[test]
fn a_track_whose_condition_turns_false_ends_its_child_and_undoes_it() {
    let track =
        nesting(r#""start": 0"#).replacen('{', r#"{ "if": { "not": { "variable": "off" } },"#, 1);
    let off = signal(
        r#"{ "t": 1.001, "action": "setVariable", "params": { "name": "off", "value": true } }"#,
    );
    let mut game = play("", &timeline(4.0, &[&track, &off]), &timeline(4.0, &[SLIDE]));
    assert_eq!(story(game.at(2.0), 1.0), "1.001 marker setVariable, 1.001 Kid end");
    assert_eq!(game.x("Stage/Kid"), 0.0);
}

#[test]
fn a_detached_prefab_is_handed_over_by_a_skip_and_then_forgotten() {
    let kid = timeline(1.0, &[&spawning(r#""start": 0, "detach": true"#)]);
    let mut game = play("", &timeline(4.0, &[SLIDE, &nesting(r#""start": 0"#)]), &kid);
    assert!(game.at(2.0).has("Stage/Kid/Box"), "it waits for the outermost director");
    game.director("Stage").unwrap().skip().restart().stop();
    assert_eq!(game.position("Box"), [40.0, 0.0, 0.0]);
}

#[test]
fn a_clip_of_no_length_begins_and_ends_at_once() {
    let mut game = play("", &timeline(2.0, &[&spawning(r#""start": 1, "duration": 0"#)]), "");
    assert_eq!(story(game.at(1.0), 1.0), "1 spawn, 1 despawn");
}

#[test]
fn what_waits_for_a_resume_falls_in_the_next_step() {
    let mut game = gate("");
    game.set_step(seconds(1.0));
    game.at(1.0).director("Stage").unwrap().seek(seconds(2.0));
    let markers = game.at(2.0).journal().of_kind("@marker");
    let stamps: Vec<_> = markers.entries().iter().map(|entry| (entry.tick(), entry.at())).collect();
    assert_eq!(stamps, [(1, seconds(1.0)), (2, seconds(1.0))]);
}

#[test]
fn a_skip_of_a_paused_director_leaves_its_next_timeline_waiting() {
    let mut game = fork();
    game.at(0.5).director("Stage").unwrap().pause().skip();
    game.at(2.0).director("Stage").unwrap().play();
    assert_eq!(story(game.at(3.0), 0.5), "0.5 end, 2 start, 2 marker sigh");
}

#[test]
fn an_empty_timeline_that_is_its_own_next_is_cut_short() {
    let mut game = play("", r#"{ "duration": 0, "next": "main.timeline.json" }"#, "");
    game.app_mut().step_simulation(seconds(1.0));
    assert_eq!(game.journal().warnings(), ["turn-limit"]);
}

#[test]
fn a_skip_delivers_a_command_to_another_director() {
    let entities = r#"[{ "name": "Stage", "director": { "timeline": "main.timeline.json" }, "children": [
        { "name": "Band", "director": { "timeline": "tune.timeline.json", "playing": false } }] }]"#;
    let main = timeline(
        4.0,
        &[
            r#"{ "type": "signal", "target": "Band", "markers": [{ "t": 3, "action": "director.play" }] }"#,
        ],
    );
    let mut game = scene(entities, &[("main.timeline.json", &main), ("tune.timeline.json", "{}")]);
    game.at(1.0).director("Stage").unwrap().skip();
    assert_eq!(story(game.at(2.0), 1.0), "1 marker director.play, 1 end, 1 Band start");
}

#[test]
fn what_an_ended_child_has_left_follows_the_variables() {
    let key = spawning(r#""start": 0"#).replacen('{', r#"{ "if": { "variable": "won" },"#, 1);
    let mut game = play("", &timeline(9.0, &[&nesting(r#""start": 0"#)]), &timeline(1.0, &[&key]));
    game.at(2.0).world_mut().set_variable("won", true);
    assert!(game.at(3.0).has("Stage/Kid/Box"));
    game.world_mut().set_variable("won", false);
    assert!(!game.at(4.0).has("Stage/Kid/Box"));
}
