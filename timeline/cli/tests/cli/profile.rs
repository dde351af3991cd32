//! `cueline profile`.

use serde_json::{Value, json};

use crate::Project;

/// At 1 s a track spawns a prefab of a thousand entities.
fn swarm() -> Project {
    let moths = Vec::from_iter((0..1000).map(|it| json!({ "name": format!("Moth{it}") })));
    let tracks = json!([
        { "type": "property", "property": "transform.position.x", "keys": [{ "t": 0, "value": 0 }, { "t": 2, "value": 1 }] },
        { "type": "control", "name": "Moths \u{1b}[31m", "clips": [{ "start": 1, "duration": 0.5, "prefab": "swarm.prefab.json" }] },
    ]);
    Project::new()
        .with("main.scene.json", r#"{ "entities": [{ "name": "Lamp", "director": { "timeline": "dusk.timeline.json" } }] }"#)
        .with("dusk.timeline.json", json!({ "duration": 2, "tracks": tracks }).to_string())
        .with("swarm.prefab.json", json!({ "root": { "name": "Swarm", "children": moths } }).to_string())
}

#[test]
fn the_track_that_takes_memory_is_named() {
    let run = swarm().run("profile main.scene.json --json");
    let found: Value = serde_json::from_str(&run.stdout).unwrap();
    let tracks = found["tracks"].as_array().unwrap().iter().filter(|it| it["director"] == "Lamp");
    let most = tracks.max_by_key(|it| it["bytes"].as_u64()).unwrap();
    assert!(most["kind"] == "control" && most["bytes"].as_u64() > Some(100_000), "{most}");

    let table = swarm().run("profile main.scene.json").stdout;
    assert!(
        table.contains("Lamp · control · dusk.timeline.json #2 Moths") && !table.contains('\u{1b}'),
        "{table}"
    );
}

#[test]
fn the_budget_gives_the_status() {
    let runs = ["0", "60000", "-1"]
        .map(|it| swarm().run(&format!("profile main.scene.json --budget {it}")));
    assert_eq!(runs.each_ref().map(|it| it.status), [Some(1), Some(0), Some(2)]);
    assert!(runs[0].stderr.contains("the budget is 0 ms"), "{}", runs[0].stderr);
}

#[test]
fn a_trace_has_each_spawn_within_its_step_and_replaces_only_a_trace() {
    let project = swarm().with("notes.json", "{}");
    let statuses = ["t.json", "t.json", "notes.json", "dusk.timeline.json --force"]
        .map(|out| project.run(&format!("profile main.scene.json --out {out}")).status);
    assert_eq!(statuses, [0, 0, 2, 2].map(Some));
    let trace: Value =
        serde_json::from_slice(&std::fs::read(project.path("t.json")).unwrap()).unwrap();
    let spans = |deed: &'static str| {
        let events = trace["traceEvents"].as_array().unwrap().iter();
        let named = events.filter(move |it| it["name"].as_str().unwrap().starts_with(deed));
        named.map(|it| [&it["ts"], &it["dur"]].map(|it| it.as_f64().unwrap()))
    };
    let [[start, length]] = Vec::from_iter(spans("spawn"))[..] else { panic!("not one spawn") };
    assert_eq!(
        spans("step")
            .filter(|[from, span]| *from <= start && start + length <= from + span)
            .count(),
        1
    );
}
