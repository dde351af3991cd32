//! What lies in a part that a jump left out.

use cueline_engine::seconds;
use cueline_tests::recipes::*;
use cueline_tests::{Probe, scene};
use cueline_timeline::testing::{Headless, Laws};

use crate::root_motion::walker::walker;

const JUMP: &str =
    r#"{ "t": 1, "jump": "on", "if": { "variable": "ran" } }, { "t": 4, "label": "on" }"#;
/// Two metres from 2 s to 3 s, and two more from 5 s to 6 s.
const WALK: &str = r#"{ "type": "animation", "target": "Kid", "clips": [
    { "start": 2, "duration": 1, "clip": "walk", "rootMotion": true },
    { "start": 5, "duration": 1, "clip": "walk", "rootMotion": true }] }"#;

fn game(settings: &str, tracks: &[&str], kid: &str) -> Headless {
    let entities = format!(
        r#"[{{ "name": "Stage", "children": [{{ "name": "Kid", "model": "walker.gltf" }}],
            "director": {{ "timeline": "main.timeline.json", {settings} }} }}]"#
    );
    let (main, model) = (timeline(8.0, tracks), walker(Default::default(), 1.0).to_string());
    let files =
        [("main.timeline.json", &*main), ("kid.timeline.json", kid), ("walker.gltf", &model), BOX];
    let mut game = scene(&entities, &files);
    game.world_mut().set_variable("ran", true);
    game
}

fn branching(settings: &str, jump: &str) -> Headless {
    game(settings, &[&flow(jump), WALK, SLIDE, &spawning(r#""start": 2, "detach": true"#)], "")
}

/// How far `Kid` has walked, and whether there is a box.
fn left(game: &Headless) -> (f32, bool) {
    (game.position("Stage/Kid")[2], game.has("Stage/Box") || game.has("Box"))
}

fn scrubbed(game: &mut Headless, time: f64) -> (f32, bool) {
    game.director("Stage").unwrap().pause().scrub(seconds(time));
    left(game)
}

#[test]
fn root_motion_and_prefabs_that_were_jumped_over_count_for_nothing_and_keys_still_do() {
    let mut game = branching("", JUMP);
    assert_eq!((left(game.at(1.5)), game.x("Stage")), ((0.0, false), 45.0));
    assert_eq!(left(game.at(9.0)), (2.0, false));
    assert_eq!(story(&game, 0.0), "0 start, 1 jump on, 5 end");
}

#[test]
fn a_jump_that_delivers_leaves_nothing_out() {
    let mut game = branching("", &JUMP.replace(r#""if""#, r#""deliver": true, "if""#));
    assert_eq!(left(game.at(9.0)), (4.0, true));
}

#[test]
fn what_reaches_out_of_the_part_counts_whole() {
    let mut game = branching(
        "",
        &JUMP.replace(r#""t": 4"#, r#""t": 2.5"#).replace(r#""t": 1"#, r#""t": 2.25"#),
    );
    assert_eq!(left(game.at(9.0)), (4.0, true));
}

#[test]
fn jumps_that_lead_one_to_another_leave_out_one_part() {
    let hops = r#"{ "t": 1, "jump": "a" }, { "t": 2.5, "label": "a" },
        { "t": 2.5, "jump": "b" }, { "t": 4, "label": "b" }"#;
    assert_eq!(left(branching("", hops).at(9.0)), (2.0, false));
}

#[test]
fn a_nested_timeline_that_was_jumped_over_leaves_only_its_keys() {
    let walk = WALK.replace(r#""target": "Kid", "#, "").replace(r#""start": 2"#, r#""start": 0"#);
    let raise =
        r#"{ "type": "property", "property": "values.height", "keys": [{ "t": 1, "value": 3 }] }"#;
    let kid = timeline(1.5, &[&walk, raise, &spawning(r#""start": 1"#)]);
    let mut game = game("", &[&flow(JUMP), &nesting(r#""start": 2"#)], &kid);
    assert_eq!((game.at(9.0).position("Stage/Kid")[2], game.has("Stage/Kid/Box")), (0.0, false));
    assert_eq!(game.value("Stage/Kid", "height"), 3.0);
}

#[test]
fn a_scrub_goes_by_the_record_behind_the_playhead_and_by_the_variables_ahead() {
    let mut game = branching("", JUMP);
    game.at(2.0).world_mut().set_variable("ran", false);
    assert_eq!(scrubbed(&mut game, 7.0), (2.0, false));
    assert_eq!(scrubbed(&mut game, 2.5), (1.0, true), "a jump that overshoots is ignored");
    assert_eq!(scrubbed(&mut game, 7.0), (2.0, false));
    assert_eq!([0.5, 7.0].map(|time| scrubbed(&mut game, time)), [(0.0, false), (4.0, true)]);
    game.world_mut().set_variable("ran", true);
    assert_eq!(scrubbed(&mut game, 4.5), (2.0, true), "it was passed");
}

#[test]
fn a_part_that_is_played_after_a_scrub_into_it_counts() {
    let mut game = branching("", JUMP);
    game.director("Stage").unwrap().scrub(seconds(1.5));
    assert_eq!(left(game.at(3.0)), (2.0, true));
    assert_eq!(scrubbed(&mut game, 7.0), (4.0, true));
}

#[test]
fn a_seek_a_skip_and_a_late_start_leave_out_the_same() {
    let [mut sought, mut skipped] = [(); 2].map(|()| branching("", JUMP));
    sought.director("Stage").unwrap().seek(seconds(7.0));
    skipped.director("Stage").unwrap().skip();
    let late = left(branching(r#""time": 7"#, JUMP).at(0.5));
    assert_eq!([left(&sought), left(&skipped), late], [(2.0, false); 3]);
}

#[test]
fn each_lap_chooses_anew() {
    let mut game = branching(r#""loop": true"#, JUMP);
    game.at(4.0).world_mut().set_variable("ran", false);
    assert_eq!(left(game.at(5.0 + 4.5)), (2.0, true));
}

#[test]
fn the_laws_hold() {
    Laws::of(|| Ok(branching("", JUMP))).check().unwrap().assert_kept();
}
