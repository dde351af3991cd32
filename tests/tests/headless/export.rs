//! How an export runs a scene that nobody is playing.

use cueline_engine::audio::Sound;
use cueline_engine::time::FrameRate;
use cueline_engine::{Stage, Time, seconds};
use cueline_tests::{scene, stage};
use cueline_timeline::export::{Export, time_to_rest};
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

#[test]
fn a_finished_file_that_cannot_take_its_name_is_kept_under_another() {
    for suffix in ["wav", "vtt"] {
        let folder = tempfile::tempdir().unwrap();
        let path = |stem: &str| folder.path().join(stem).with_extension(suffix);
        std::fs::write(path("cut-new"), "mine").unwrap();
        let export = Export::until(seconds(0.1));
        export.write(stage("{}").app_mut(), path("wanted"), drop).unwrap();
        // No rename can replace a folder, as none can an open file on Windows.
        let block = |_| std::fs::create_dir_all(path("cut")).unwrap();
        let fault = export.write(stage("{}").app_mut(), path("cut"), block).unwrap_err();
        assert!(fault.message().ends_with(&format!("cut-new-2.{suffix}`")), "{fault}");
        let read = |stem| std::fs::read(path(stem)).unwrap();
        assert_eq!((read("cut-new-2"), read("cut-new")), (read("wanted"), b"mine".into()));
    }
}

#[test]
fn a_file_that_the_game_loads_during_the_export_is_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("late.wav");
    Export::until(seconds(0.1)).write(stage("{}").app_mut(), &path, drop).unwrap();
    let (before, mut game, late) = (std::fs::read(&path).unwrap(), stage("{}"), path.clone());
    game.app_mut().add_system(Stage::Game, move |world| drop(world.load::<Sound>(&late)));
    let fault = Export::until(seconds(0.2)).write(game.app_mut(), &path, drop).unwrap_err();
    assert_eq!(fault.code(), Some("overwrites-input"));
    assert!(std::fs::read(&path).unwrap() == before && folder.path().join("late-new.wav").exists());
}
