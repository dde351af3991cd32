//! `cueline trace`.

use serde_json::{Value, json};

use crate::{Project, Run};

fn gate() -> Project {
    let timeline = r#"{ "name": "Gate", "duration": 2, "tracks": [
        { "type": "property", "property": "transform.position.y",
          "keys": [{ "t": 0, "value": 0 }, { "t": 2, "value": 4 }] },
        { "type": "signal", "markers": [{ "t": 1.01, "action": "roar" }] }] }"#;
    let scene =
        r#"{ "entities": [{ "name": "Ruin", "director": { "timeline": "gate.timeline.json" } }] }"#;
    Project::new().with("gate.timeline.json", timeline).with("ruin.scene.json", scene)
}

fn lines(run: &Run) -> Vec<Value> {
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn column(run: &Run, key: &str) -> Value {
    lines(run).iter().map(|line| line[key].clone()).collect()
}

#[test]
fn it_prints_a_table_until_the_directors_finish() {
    let run = gate().run("trace ruin.scene.json");
    let table = [
        "  tick  seconds  director playhead  event",
        "     1    0.000  Ruin        0.000  start \"Gate\"",
        "    61    1.010  Ruin        1.010  marker roar",
        "   120    2.000  Ruin        2.000  end \"Gate\"",
    ];
    assert_eq!(run.stdout.lines().collect::<Vec<_>>(), table);
    assert_eq!((run.status, &*run.stderr), (Some(0), ""));
}

#[test]
fn json_is_one_entry_a_line() {
    let marker = json!({ "tick": 61, "at": 1.01, "type": "@marker", "director": "Ruin",
        "timeline": "Gate", "t": 1.01, "action": "roar", "target": "Ruin" });
    assert_eq!(lines(&gate().run("trace ruin.scene.json --json"))[1], marker);
}

#[test]
fn the_step_size_changes_ticks_but_not_instants() {
    for (step, ticks) in [("--fps 24", [1, 25, 48]), ("--dt 0.5", [1, 3, 4]), ("--dt 9", [1, 1, 1])]
    {
        let run = gate().run(&format!("trace ruin.scene.json --json {step}"));
        assert_eq!(column(&run, "tick"), json!(ticks), "{step}");
        assert_eq!(column(&run, "at"), json!([0.0, 1.01, 2.0]), "{step}");
    }
}

#[test]
fn until_cuts_the_last_step_to_fit() {
    let run = gate().run("trace ruin.scene.json --json --dt 9 --until 1.01");
    assert_eq!(column(&run, "type"), json!(["@sequence", "@marker"]));
}

#[test]
fn an_endless_loop_is_traced_once_round() {
    let scene = r#"{ "entities": [
        { "name": "Ruin", "director": { "timeline": "gate.timeline.json", "loop": true } }] }"#;
    let run = gate().with("loop.scene.json", scene).run("trace loop.scene.json --json");
    assert_eq!(column(&run, "at"), json!([0.0, 1.01]));
}

#[test]
fn a_script_splits_a_step_at_each_command_in_order_of_time() {
    let script = r#"[{ "at": 3, "op": "play", "entity": "Ruin" }, { "at": 2, "op": "dump" },
        { "at": 0.5, "op": "pause", "entity": "Ruin" }]"#;
    let run =
        gate().with("s.json", script).run("trace ruin.scene.json --json --dt 9 --script s.json");
    assert_eq!(column(&run, "at"), json!([0.0, 2.0, 3.51, 4.5]));
    assert_eq!(column(&run, "tick"), json!([1, 1, 1, 1]));
    let ruin = &lines(&run)[1]["entities"][0];
    assert_eq!(ruin["position"], json!([0.0, 1.0, 0.0]));
    assert_eq!(ruin["director"], json!({ "time": 0.5, "state": "paused" }));
}

#[test]
fn warnings_go_to_standard_error_and_the_trace_goes_on() {
    let script = r#"[{ "at": 1, "op": "puase", "entity": "Ruin" },
        { "at": 1, "op": "pause", "entity": "Riun" }]"#;
    let run = gate().with("s.json", script).run("trace ruin.scene.json --json --script s.json");
    assert_eq!(column(&run, "at"), json!([0.0, 1.01, 2.0]));
    for part in ["s.json:1:", "`pause`?", "s.json:2:", "`Ruin`"] {
        assert!(run.stderr.contains(part), "no {part} in {}", run.stderr);
    }
}

#[test]
fn a_lone_timeline_is_played_on_a_stage() {
    let run = gate().run("trace gate.timeline.json");
    assert!(run.stdout.contains("Stage") && run.stdout.contains("marker roar"), "{}", run.stderr);
}

#[test]
fn input_that_cannot_be_used_exits_with_2_and_names_its_cause() {
    let project = gate().with("broken.json", "[\n  @").with("a.prefab.json", r#"{ "root": {} }"#);
    for (arguments, cause) in [
        ("nowhere.scene.json", "no such file"),
        ("broken.json", "broken.json:2:3"),
        ("a.prefab.json", "a scene is"),
        ("ruin.scene.json --script broken.json", "broken.json:2:3"),
        ("ruin.scene.json --fps 0", "--fps"),
        ("ruin.scene.json --dt -1", "--dt"),
        ("ruin.scene.json --until nan", "--until"),
        ("ruin.scene.json --assets nowhere", "no folder"),
    ] {
        let run = project.run(&format!("trace {arguments}"));
        assert_eq!((run.status, &*run.stdout), (Some(2), ""), "{arguments}");
        assert!(run.stderr.contains(cause), "{arguments}: {}", run.stderr);
    }
}

#[test]
fn a_shot_that_is_played_twice_is_not_taken_for_a_loop() {
    let shot = |start| {
        format!(r#"{{ "start": {start}, "subdirector": true, "timeline": "b.timeline.json" }}"#)
    };
    let clips = [shot(0), shot(1)].join(",");
    let run = Project::new()
        .with(
            "a.scene.json",
            r#"{ "entities": [{ "name": "A", "director": { "timeline": "a.timeline.json" } }] }"#,
        )
        .with(
            "a.timeline.json",
            format!(r#"{{ "tracks": [{{ "type": "control", "clips": [{clips}] }}] }}"#),
        )
        .with("b.timeline.json", r#"{ "duration": 1 }"#)
        .run("trace a.scene.json");
    assert!(run.stdout.lines().last().unwrap().contains("5.000  end"), "{}", run.stdout);
}
