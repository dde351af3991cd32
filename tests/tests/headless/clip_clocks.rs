//! Directors that take their time from a clip: those in its prefab, and that of its effect.

use cueline_engine::seconds;
use cueline_tests::recipes::*;
use cueline_tests::{Probe, scene};
use cueline_timeline::DirectorState;
use cueline_timeline::testing::{Headless, Laws};

use crate::audio::wav;

const CLIP: &str = r#""start": 1, "duration": 4"#;
const MARKERS: &str =
    r#"{ "t": 0.5, "action": "flash" }, { "t": 1, "action": "open", "lasting": true }"#;

/// `Stage` plays `tracks` for six seconds. Its `Box` has a director with `settings`, that plays `own`.
fn boxed(tracks: &[&str], settings: &str, own: &str) -> Headless {
    let prefab = format!(
        r#"{{ "root": {{ "name": "Box", "director": {{ "timeline": "own.timeline.json", {settings} }} }} }}"#
    );
    let main = timeline(6.0, tracks);
    let files =
        [("main.timeline.json", &*main), ("box.prefab.json", &prefab), ("own.timeline.json", own)];
    scene(cueline_tests::STAGE, &files)
}

fn sliding(settings: &str) -> Headless {
    boxed(&[&spawning(CLIP)], settings, &timeline(2.0, &[SLIDE, &signal(MARKERS)]))
}

#[test]
fn it_follows_pause_speed_and_reverse_at_its_own_speed() {
    let mut game = sliding(r#""speed": 0.5"#);
    game.at(2.0).director("Stage").unwrap().pause();
    assert_eq!(game.at(9.0).x("Stage/Box"), 5.0);
    game.director("Stage").unwrap().set_speed(2.0).play();
    assert_eq!(game.at(10.0).x("Stage/Box"), 15.0);
    game.director("Stage").unwrap().set_speed(-1.0);
    assert_eq!(game.at(12.5).x("Stage/Box"), 2.5);
    assert_eq!(game.journal().markers(), ["flash", "open"]);
}

#[test]
fn a_skip_delivers_its_lasting_markers_in_order_with_the_cutscene_s() {
    let outer = signal(r#"{ "t": 3, "action": "between", "lasting": true }"#);
    let own = timeline(2.0, &[&signal(MARKERS)]);
    let mut game = boxed(&[&spawning(CLIP), &outer], r#""loop": true"#, &own);
    game.at(0.5).director("Stage").unwrap().skip();
    assert_eq!(game.journal().markers(), ["open", "between", "open"]);
}

#[test]
fn its_last_events_come_before_the_end_of_its_clip() {
    let own = timeline(4.0, &[&signal(r#"{ "t": 4, "action": "open", "lasting": true }"#)]);
    let mut game = boxed(&[&spawning(CLIP)], "", &own);
    assert_eq!(story(game.at(9.0), 5.0), "5 Box marker open, 5 Box end, 5 despawn, 6 end");
}

#[test]
fn a_scrub_shows_its_lap_in_silence_from_anywhere() {
    for from in [0.0, 1.2, 4.9, 5.5] {
        let mut game = sliding(r#""loop": true"#);
        let entries = game.at(from).journal().lines().len();
        game.director("Stage").unwrap().pause().scrub(seconds(3.5));
        assert_eq!((game.x("Stage/Box"), game.journal().lines().len()), (5.0, entries), "{from}");
    }
}

#[test]
fn a_jump_into_its_clip_starts_it_there() {
    let jump = flow(r#"{ "t": 0.5, "jump": "on" }, { "t": 2.5, "label": "on" }"#);
    let mut game = boxed(&[&spawning(CLIP), &jump], "", &timeline(2.0, &[SLIDE, &signal(MARKERS)]));
    assert_eq!(game.at(0.75).x("Stage/Box"), 17.5);
    assert_eq!(story(game.at(2.0), 0.5), "0.5 jump on, 0.5 spawn, 0.5 Box start, 1 Box end");
}

#[test]
fn it_keeps_its_own_playing_flag_and_obeys_commands() {
    let mut game = sliding(r#""playing": false"#);
    game.at(2.0).director("Stage/Box").unwrap().play();
    assert_eq!(game.at(2.5).x("Stage/Box"), 5.0);
    game.director("Stage").unwrap().seek(seconds(3.5));
    assert_eq!(game.x("Stage/Box"), 15.0);
    game.director("Stage/Box").unwrap().seek(seconds(0.2));
    assert_eq!(game.at(3.0).x("Stage/Box"), 7.0);
}

#[test]
fn its_hold_stops_only_itself_and_it_runs_on_through_the_cutscene_s() {
    let own = timeline(9.0, &[SLIDE, &flow(r#"{ "t": 3, "hold": "own" }"#)]);
    let mut game = boxed(&[&spawning(CLIP), &flow(r#"{ "t": 2, "hold": "outer" }"#)], "", &own);
    assert_eq!((game.at(9.0).playhead("Stage"), game.playhead("Stage/Box")), (2.0, 3.0));
    game.director("Stage").unwrap().release(None, None);
    assert_eq!((game.at(10.0).playhead("Stage"), game.playhead("Stage/Box")), (3.0, 3.0));
}

#[test]
fn what_it_did_during_a_hold_is_not_done_again_after_a_jump() {
    let items =
        r#"{ "t": 1.2, "hold": "ask" }, { "t": 1.2, "jump": "on" }, { "t": 1.4, "label": "on" }"#;
    let mut game = boxed(&[&spawning(CLIP), &flow(items)], "", &timeline(2.0, &[&signal(MARKERS)]));
    game.at(5.0).director("Stage").unwrap().release(None, None);
    assert_eq!(game.at(20.0).journal().markers(), ["flash", "open"]);
}

#[test]
fn one_that_outlives_the_timeline_goes_on_by_its_own_clock() {
    for clip in [r#""start": 5"#, r#""start": 5, "detach": true"#] {
        let mut game = boxed(&[&spawning(clip)], r#""clock": "unscaled""#, &timeline(9.0, &[]));
        game.director("Stage").unwrap().set_speed(4.0).skip();
        game.world_mut().set_time_scale(0.0);
        let path = if game.has("Box") { "Box" } else { "Stage/Box" };
        assert_eq!(game.at(2.0).playhead(path), 3.0, "{clip}");
    }
}

#[test]
fn a_skip_through_a_tiny_loop_ends() {
    let mut game = boxed(&[&spawning(CLIP)], r#""loop": true"#, &timeline(1e-7, &[]));
    game.director("Stage").unwrap().skip();
    assert_eq!(game.status("Stage").unwrap().state, DirectorState::Finished);
    assert_eq!(game.journal().warnings(), ["turn-limit"]);
}

#[test]
fn the_laws_hold_with_its_loop_its_flow_and_a_director_that_it_spawns() {
    let items = r#"{ "t": 0.25, "hold": "wait" }, { "t": 1.25, "jump": "on" }, { "t": 1.5, "label": "on" }"#;
    let own = timeline(2.0, &[SLIDE, &signal(MARKERS), &flow(items)]);
    Laws::of(|| Ok(boxed(&[&spawning(CLIP)], r#""loop": true"#, &own)))
        .check()
        .unwrap()
        .assert_kept();
    let doll = timeline(3.0, &[SLIDE, &signal(MARKERS), &spawning(r#""start": 1.5"#)]);
    Laws::of(|| Ok(boxed(&[&spawning(CLIP)], "", &doll))).check().unwrap().assert_kept();
}

/// `Stage` has particle `clips` for `Fx`, whose effect has a sound and markers and lasts 2 s.
fn with_effect(clips: &str, loops: bool) -> Headless {
    let cue = r#"{ "type": "audio", "cues": [{ "t": 0.25, "clip": "hum.wav" }] }"#;
    let own = timeline(2.0, &[SLIDE, cue, &signal(MARKERS)]);
    let effect = format!(
        r#"{{ "loop": {loops}, "layers": [{{ "name": "Jet", "emitter": {{}} }}], "timeline": {own} }}"#
    );
    let track = format!(r#"{{ "type": "control", "target": "Fx", "clips": [{clips}] }}"#);
    let mut game = Headless::new();
    game.add_file("hum.wav", wav(1000, 1, [0.5; 1000]));
    cueline_tests::scene_in(
        game,
        r#"[{ "name": "Stage", "director": { "timeline": "main.timeline.json" }, "children": [
            { "name": "Fx", "effect": { "source": "fx.effect.json", "autoplay": false } }] }]"#,
        &[("main.timeline.json", &timeline(6.0, &[&track])), ("fx.effect.json", &effect)],
    )
}

fn sounding(game: &Headless) -> Vec<f64> {
    game.world().voices().filter(|it| !it.is_paused).map(|it| it.position.as_seconds()).collect()
}

#[test]
fn an_effect_that_a_clip_starts_fires_its_markers_and_plays_its_sound() {
    let mut game =
        with_effect(r#"{ "start": 1, "particle": true }, { "start": 4, "particle": true }"#, false);
    assert_eq!(sounding(game.at(1.75)), [0.5]);
    game.director("Stage").unwrap().pause();
    assert_eq!((sounding(game.at(3.0)), game.journal().markers()), (vec![], vec!["flash"]));
    game.director("Stage").unwrap().play().skip();
    assert_eq!(game.journal().markers(), ["flash", "open", "open"]);
}

#[test]
fn the_end_of_its_clip_ends_a_looping_effect() {
    let clip = r#"{ "start": 1, "duration": 2.75, "particle": true }"#;
    let mut game = with_effect(clip, true);
    assert_eq!(game.at(9.0).journal().markers(), ["flash", "open", "flash"]);
    assert_eq!(game.status("Stage/Fx/Effect").unwrap().state, DirectorState::Finished);
    let again = format!(r#"{clip}, {{ "start": 5, "particle": true }}"#);
    Laws::of(|| Ok(with_effect(&again, true))).check().unwrap().assert_kept();
}
