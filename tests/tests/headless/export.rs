//! How an export runs a scene that nobody is playing.

use cueline_engine::time::FrameRate;
use cueline_engine::{Time, seconds};
use cueline_tests::{scene, stage};
use cueline_timeline::export::time_to_rest;
use cueline_timeline::testing::{Headless, Script};

const ASKING: &str = r#"{ "duration": 2, "tracks": [{ "type": "flow", "items": [
    { "t": 0, "hold": "ready" },
    { "t": 0.25, "hold": "ask", "variable": "answer", "options": [
        { "text": "Locked", "value": "locked", "if": { "variable": "hasKey" } },
        { "text": "Yes", "value": "yes" }, { "text": "No", "value": "no" }] }] }] }"#;

fn length(game: &mut Headless, script: Option<&str>, fps: f64) -> Time {
    let script = script.map(|text| Script::parse(text).unwrap());
    time_to_rest(game.app_mut(), script, FrameRate::from_fps(fps).unwrap()).unwrap()
}

#[test]
fn each_hold_lasts_a_second_at_any_rate_and_takes_its_first_open_option() {
    for fps in [0.25, 1.0, 30.0] {
        let game = &mut stage(ASKING);
        assert_eq!(length(game, None, fps), seconds(4.0), "at {fps}");
        assert_eq!(game.world().variables().get("answer"), Some(&"yes".into()));
    }
}

#[test]
fn a_nested_hold_is_released_too() {
    let entities = r#"[{ "name": "Outer", "director": { "timeline": "outer.timeline.json" },
        "children": [{ "name": "Inner", "director": { "timeline": "inner.timeline.json" } }] }]"#;
    let outer = r#"{ "duration": 3, "tracks": [{ "type": "control", "target": "Inner",
        "clips": [{ "start": 0.5, "subdirector": true }] }] }"#;
    let files = [("outer.timeline.json", outer), ("inner.timeline.json", ASKING)];
    assert_eq!(length(&mut scene(entities, &files), None, 30.0), seconds(5.0));
}

#[test]
fn under_a_script_only_the_script_releases_holds() {
    let script = r#"[{ "at": 3, "op": "release", "entity": "Stage" }]"#;
    assert_eq!(length(&mut stage(ASKING), Some(script), 4.0), seconds(3.25));
}

#[test]
fn a_scene_that_does_not_rest_within_an_hour_is_an_error() {
    let game = &mut stage(r#"{ "duration": 1e6 }"#);
    let fault = time_to_rest(game.app_mut(), None, FrameRate::from_fps(1.0).unwrap()).unwrap_err();
    assert!(fault.message().contains("an hour"), "{fault}");
}
