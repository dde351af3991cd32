//! `cueline verify`, and saving and resuming a trace.

use crate::Project;

pub fn gate(lasting: bool) -> Project {
    let timeline = format!(
        r#"{{ "duration": 2, "tracks": [{{ "type": "signal", "markers": [{{ "t": 1, "action": "setVariable",
            "params": {{ "name": "open", "value": true }}, "lasting": {lasting} }}] }}] }}"#
    );
    let scene =
        r#"{ "entities": [{ "name": "Root", "director": { "timeline": "a.timeline.json" } }] }"#;
    Project::new().with("a.timeline.json", timeline).with("a.scene.json", scene)
}

#[test]
fn a_sound_scene_passes_and_a_change_that_a_skip_loses_is_named() {
    let sound = gate(true).run("verify a.scene.json");
    assert_eq!((sound.status, sound.stdout.matches(" holds in ").count()), (Some(0), 5));
    let lossy = gate(false).run("verify a.scene.json");
    assert_eq!(lossy.status, Some(1));
    assert!(
        lossy.stdout.contains("`Root` skipped from 0 s\n  field:    state.variables.open"),
        "{}",
        lossy.stdout
    );
}

#[test]
fn a_resumed_trace_prints_the_rest_of_an_unbroken_one() {
    let script = r#"[{ "at": 0.25, "op": "setSpeed", "entity": "Root", "value": 2 }, { "at": 0.5, "op": "save", "value": "half.json" }]"#;
    let project = gate(true).with("script.json", script);
    let whole = project.run("trace a.scene.json --json --script script.json").stdout;
    let rest =
        project.run("trace a.scene.json --json --script script.json --resume half.json").stdout;
    assert!(rest.lines().count() == 2 && whole.ends_with(&rest), "{whole}\n{rest}");
}

#[test]
fn a_damaged_snapshot_is_refused_by_name() {
    let run = gate(true)
        .with("half.json", r#"{ "version": 1, "snap"#)
        .run("trace a.scene.json --resume half.json");
    assert!(run.status == Some(2) && run.stderr.contains("half.json:1:"), "{}", run.stderr);
}
