//! `actions.json` in the project folder.

use crate::Project;

fn project(actions: &str) -> Project {
    let timeline = r#"{ "tracks": [{ "type": "rumble" }, { "type": "signal", "markers": [
        { "t": 1, "action": "roar" },
        { "t": 2, "action": "pay", "params": { "coins": 3 } },
        { "t": 3, "action": "tip", "params": { "coins": "many" } }] }] }"#;
    let scene =
        r#"{ "entities": [{ "name": "Shop", "director": { "timeline": "a.timeline.json" } }] }"#;
    Project::new()
        .with("a.timeline.json", timeline)
        .with("a.scene.json", scene)
        .with("skip.json", r#"[{ "at": 0.5, "op": "skip", "entity": "Shop" }]"#)
        .with("actions.json", actions)
}

#[test]
fn a_trace_skips_and_checks_params_as_the_game_would() {
    let actions = r#"{ "tracks": ["rumble"], "actions": { "pay": { "lasting": true },
        "tip": { "params": { "properties": { "coins": { "type": "integer" } } } } } }"#;
    let run = project(actions).run("trace a.scene.json --script skip.json --json");
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    assert!(run.stdout.contains(r#""pay""#) && !run.stdout.contains("roar"), "{}", run.stdout);
    assert_eq!(run.stderr.matches("warning").count(), 1, "{}", run.stderr);
    assert!(run.stderr.contains("`coins`: expected a whole number"), "{}", run.stderr);
    assert!(run.stderr.contains("a.timeline.json:4:"), "{}", run.stderr);
}

#[test]
fn a_broken_file_is_refused_with_its_place() {
    let run = project("{ \"actions\": [\n{ \"name\" \"pay\" }] }").run("trace a.scene.json");
    assert_eq!(run.status, Some(2));
    assert!(run.stderr.contains("actions.json:2:"), "{}", run.stderr);
}
