//! Holds in `trace` and `render`, and `--choose`.

use serde_json::Value;

use crate::Project;
use crate::tools::read;

/// A question that is asked again until the answer is `leave`, and then a hold with no options.
fn project() -> Project {
    let timeline = r#"{ "duration": 4, "tracks": [
        { "type": "flow", "items": [
            { "t": 1, "label": "ask" },
            { "t": 1, "hold": "menu", "variable": "topic", "options": [
                { "text": "Gate", "value": "gate" }, { "id": "bye", "text": "Bye", "value": 2 },
                { "text": "Secret", "value": "secret", "if": { "variable": "hasKey" } }] },
            { "t": 1, "jump": "leave", "if": { "variable": "topic", "equals": 2 } },
            { "t": 2, "jump": "ask" },
            { "t": 3, "label": "leave" },
            { "t": 3.5, "hold": "door" }] },
        { "type": "signal", "markers": [
            { "t": 1.5, "action": "tell" }, { "t": 3.25, "action": "wave" }, { "t": 3.75, "action": "exit" }] },
        { "type": "dialogue", "lines": [{ "start": 3, "end": 3.25, "text": "Farewell" }] }] }"#;
    let scene =
        r#"{ "entities": [{ "name": "Inn", "director": { "timeline": "a.timeline.json" } }] }"#;
    Project::new().with("a.timeline.json", timeline).with("a.scene.json", scene)
}

/// The markers with their instants, and the warnings.
fn trace(project: &Project, options: &str) -> (Vec<String>, String) {
    let run = project.run(format!("trace a.scene.json --json {options}").trim_end());
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    let entries = run.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let markers = entries.filter_map(|it| Some(format!("{} {}", it["action"].as_str()?, it["at"])));
    (markers.collect(), run.stderr)
}

#[test]
fn a_run_that_stops_at_a_hold_says_so() {
    let project = project().with("none.json", "[]");
    let said = "`Inn` stopped at the choice `menu` (`gate`, `2`), 1.000 s into its timeline";
    for arguments in [
        "trace a.scene.json",
        "trace a.scene.json --until 9",
        "render a.scene.json --out a.wav --script none.json",
        "render a.scene.json --out a.srt --script none.json --until 9",
    ] {
        let run = project.run(arguments);
        let is_said = run.stderr.contains(said) && run.stderr.contains("--choose");
        assert!(run.status == Some(0) && is_said, "{arguments}: {}", run.stderr);
    }
    assert!(trace(&project, "--choose menu=2").1.contains("stopped at the hold `door`"));
    let run = project.run("render a.scene.json --out a.srt");
    assert_eq!(run.stderr.matches("its first option, `gate`, is taken").count(), 1);
}

#[test]
fn answers_are_given_in_turn_after_a_second_at_any_step_size() {
    let answers = "--choose menu=gate --choose topic=gate --choose menu=gate --choose menu=bye --choose door=";
    for step in ["--fps 60", "--dt 0.7", "--dt 100"] {
        let (markers, warnings) = trace(&project(), &format!("{step} {answers}"));
        assert_eq!(
            markers,
            ["tell 2.5", "tell 4.5", "tell 6.5", "wave 8.25", "exit 9.75"],
            "{step}"
        );
        assert_eq!(warnings, "");
    }
}

#[test]
fn an_answer_that_always_leads_back_does_not_run_for_ever() {
    assert_eq!(trace(&project(), "--choose menu=gate").0, ["tell 2.5", "tell 4.5"]);
}

#[test]
fn render_takes_the_chosen_branch_with_or_without_a_script() {
    let project = project().with("none.json", "[]");
    for options in ["--fps 2", "--script none.json --choose door="] {
        let run =
            project.run(&format!("render a.scene.json -o a.srt --choose topic=2.0 {options}"));
        assert_eq!((run.status, &*run.stderr), (Some(0), ""));
        assert_eq!(read(&project, "a.srt"), "1\n00:00:02,000 --> 00:00:02,250\nFarewell\n\n");
    }
}

#[test]
fn a_run_that_is_resumed_at_a_hold_takes_its_answer() {
    let project =
        project().with("save.json", r#"[{ "at": 5, "op": "save", "value": "held.json" }]"#);
    trace(&project, "--script save.json");
    assert_eq!(trace(&project, "--resume held.json --choose menu=2").0, ["wave 6.25"]);
}

#[test]
fn an_unknown_hold_or_option_is_refused_with_those_that_there_are() {
    for command in ["trace a.scene.json", "render a.scene.json --out a.wav"] {
        for (choice, cause) in [
            ("meny=gate", "there is no hold `meny`\n  help: the holds are `door`, `menu`"),
            ("menu=gat", "no option `gat`\n  help: its options are `2`, `gate`, `secret`"),
            ("menu", "expected NAME=VALUE"),
        ] {
            let run = project().run(&format!("{command} --choose {choice}"));
            assert!(run.status == Some(2) && run.stderr.contains(cause), "{}", run.stderr);
        }
    }
}

#[test]
fn an_answer_that_cannot_be_given_is_reported() {
    let (markers, warnings) = trace(&project(), "--choose menu=secret --choose door=");
    assert!(markers.is_empty());
    for said in
        ["does not offer `secret` here", "stopped at the choice", "before the answer `door=`"]
    {
        assert!(warnings.contains(said), "{warnings}");
    }
}
