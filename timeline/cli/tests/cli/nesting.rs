//! JSON at its limit of 512 levels, and past it, through the commands that read it.

use crate::Project;

/// A file whose deepest value is inside `levels` objects and lists.
fn timeline(levels: usize) -> String {
    let params = "{\"a\":".repeat(levels - 5) + "1" + &"}".repeat(levels - 5);
    let value = &params[5..params.len() - 1];
    format!(
        r#"{{ "duration": 1, "tracks": [{{ "type": "signal", "markers": [
        {{ "t": 0.25, "action": "setVariable", "params": {{ "name": "saved", "value": {value} }} }},
        {{ "t": 0.5, "action": "deep", "params": {params} }}] }}] }}"#
    )
}

fn project(levels: usize) -> Project {
    let chain = r#"{ "name": "A", "children": ["#.repeat(255) + &"]}".repeat(255);
    let scene = format!(
        r#"{{ "entities": [{{ "name": "Stage", "director": {{ "timeline": "a.timeline.json" }} }},
        {chain}] }}"#
    );
    Project::new().with("a.scene.json", scene).with("a.timeline.json", timeline(levels))
}

const COMMANDS: [&str; 6] = [
    "trace a.scene.json --json",
    "check a.scene.json",
    "verify a.scene.json",
    "deps a.scene.json",
    "pack a.scene.json --out packed",
    "fmt a.timeline.json a.scene.json",
];

#[test]
fn objects_nest_512_deep() {
    let project = project(512);
    for command in COMMANDS {
        let run = project.run(command);
        assert_eq!(run.status, Some(0), "{command}: {}{}", run.stdout, run.stderr);
    }
    let journal = project.run(COMMANDS[0]).stdout;
    assert!(journal.contains(&("{\"a\":".repeat(507) + "1")));
}

#[test]
fn one_level_more_is_refused_by_name() {
    let project = project(513);
    for command in COMMANDS {
        let run = project.run(command);
        let said = run.stdout + &run.stderr;
        assert!(
            matches!(run.status, Some(1 | 2)) && said.contains("limit of 512"),
            "{command}: {said}"
        );
    }
}
