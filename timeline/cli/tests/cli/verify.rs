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

/// `old/` and `new/`, each with a scene in a folder of its own that plays one timeline.
fn patched(old: &str, new: &str) -> Project {
    let scene =
        r#"{ "entities": [{ "name": "Root", "director": { "timeline": "../a.timeline.json" } }] }"#;
    [("old", old), ("new", new)].into_iter().fold(Project::new(), |project, (folder, tracks)| {
        let timeline = format!("{{ \"duration\": 4, \"tracks\": [\n{tracks}] }}");
        project
            .with(&format!("{folder}/a.timeline.json"), timeline)
            .with(&format!("{folder}/scenes/a.scene.json"), scene)
    })
}

const ASK: &str = r#"{ "type": "flow", "items": [{ "t": 2, "hold": "ask", "variable": "reply",
    "options": [{ "text": "Pay", "value": "pay" }, { "text": "Run", "value": "run" }] }] }"#;
const OPEN: &str = r#"{ "type": "signal", "markers": [
    { "t": 3, "action": "setVariable", "params": { "name": "open", "value": true } }] }"#;
const AGAINST: &str = "verify new/scenes/a.scene.json --against old";

#[test]
fn a_patch_that_only_moves_things_passes() {
    let moved = format!("{}, {}", OPEN.replace("3,", "1,"), ASK.replace("2,", "2.5,"));
    let project = patched(&format!("{ASK}, {OPEN}"), &moved);
    for against in ["", "/scenes", "/scenes/a.scene.json"] {
        let run = project.run(&format!("{AGAINST}{against}"));
        assert!(
            run.status == Some(0) && run.stdout.contains("holds in"),
            "{}{}",
            run.stdout,
            run.stderr
        );
    }
}

#[test]
fn what_a_patch_costs_a_player_is_named_with_its_line() {
    let both = format!("{ASK},\n{OPEN}");
    for (old, new, loss, place) in [
        (OPEN, &*both, "loses the choice `ask`", "new/a.timeline.json:2:"),
        (&*both, OPEN, "loses the choice `ask`", "old/a.timeline.json:2:"),
        (ASK, &*both, "at 5 s loses the lasting marker `setVariable`", "new/a.timeline.json:5:"),
        (
            &*both,
            ASK,
            "no playthrough of the new content reaches\n  field:    state.variables.open",
            "new/a.timeline.json:2:",
        ),
    ] {
        let run = patched(old, new).run(AGAINST);
        let said = run.stdout.replace('\\', "/");
        assert!(
            run.status == Some(1) && said.contains(loss) && said.contains(place),
            "{loss}: {said}"
        );
    }
}

#[test]
fn an_old_folder_without_the_scene_is_refused() {
    let run = patched(ASK, ASK).run(&format!("{AGAINST}er"));
    assert!(
        run.status == Some(2) && run.stderr.contains("`older` has no `a.scene.json`"),
        "{}",
        run.stderr
    );
}
