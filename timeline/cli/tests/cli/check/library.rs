use cueline_engine::actions::Action;
use cueline_timeline::lint::{self, Lint};
use cueline_timeline::seconds;
use cueline_timeline::testing::Headless;
use serde_json::json;

use super::{MISSPELT, SCENE};

#[test]
fn a_spawned_world_is_checked_and_then_plays_as_it_would_have() {
    let spawning =
        r#"{ "type": "control", "clips": [{ "start": 1, "prefab": "p.prefab.json" }] },"#;
    let start = || {
        let mut game = Headless::new();
        game.add_file("ruin.scene.json", SCENE);
        game.add_file("p.prefab.json", r#"{ "root": { "name": "Dust" } }"#);
        game.add_file("a.timeline.json", MISSPELT.replacen('[', &format!("[{spawning}"), 1));
        game.spawn_scene("ruin.scene.json").unwrap();
        game
    };
    let (mut checked, mut untouched) = (start(), start());
    // Before the instance is there, and while it is.
    for _ in 0..2 {
        let report = lint::check_world(checked.world_mut());
        let found: Vec<_> = report.findings().iter().map(|it| (it.code(), it.pointer())).collect();
        assert_eq!(found, [("lost-target", Some("/tracks/1/target"))]);
        assert_eq!(checked.world().entities().count(), untouched.world().entities().count());
        checked.run_for(seconds(2.0));
        untouched.run_for(seconds(2.0));
    }
    let journal =
        |game: &Headless| format!("{:?}", game.world().journal().iter().collect::<Vec<_>>());
    assert_eq!(journal(&checked), journal(&untouched));
}

#[test]
fn a_game_can_check_with_its_own_actions() {
    let timeline = r#"{ "tracks": [{ "type": "signal", "markers": [
        { "t": 1, "action": "pay", "params": "lots" }] }] }"#;
    let lint = Lint::new().with_file("a.timeline.json", timeline);
    assert!(lint.check(["a.timeline.json"]).is_clean());
    let lint = lint.with_setup(|world| world.add_action(Action::typed("pay", |_, _: u32| {})));
    assert_eq!(lint.check(["a.timeline.json"]).findings()[0].code(), "wrong-params");
}

#[test]
fn every_preset_is_clean() {
    let entities =
        cueline_timeline::effects::preset_names().map(|it| json!({ "name": it, "effect": it }));
    let scene = json!({ "entities": entities.collect::<Vec<_>>() });
    let report = Lint::new().with_file("a.scene.json", scene.to_string()).check(["a.scene.json"]);
    assert!(report.is_clean() && report.files() == 1, "{:#?}", report.findings());
}

#[test]
fn timelines_that_double_at_each_level_are_checked_only_so_far() {
    let mut lint = Lint::new().with_file("40.timeline.json", "{}");
    for level in 0..40 {
        let clip = json!({ "start": 0, "subdirector": true, "timeline": format!("{}.timeline.json", level + 1) });
        let track = json!({ "type": "control", "clips": [clip] });
        let timeline = json!({ "tracks": [track, track] });
        lint = lint.with_file(format!("{level}.timeline.json"), timeline.to_string());
    }
    let scene = SCENE.replace("a.timeline", "0.timeline");
    let report = lint.with_file("a.scene.json", scene).check(["a.scene.json"]);
    let mut codes: Vec<_> = report.findings().iter().map(|it| it.code()).collect();
    codes.sort_unstable();
    codes.dedup();
    assert_eq!(codes, ["depth-limit", "too-many"]);
}
