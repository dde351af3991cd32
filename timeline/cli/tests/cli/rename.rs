//! `cueline rename`.

use crate::tools::{copy_of, files_in, project, read};
use crate::{Project, repository};

const SCENE: &str = r#"{ "entities": [{ "name": "Hero" }, { "name": "Gate",
  "director": { "timeline": "gate.timeline.json", "bindings": { "hero": "Hero" } },
  "children": [{ "name": "Guard", "children": [{ "name": "Spear" }] }, { "name": "Guardian" }] }] }"#;
const TIMELINE: &str = r#"{ "duration": 4, "slots": [{ "name": "hero" }], "tracks": [ // Guard
  { "type": "activation", "target": "Guard/Spear", "spans": [{ "start": 1, "end": 2 }] },
  { "type": "activation", "target": "Guardian", "spans": [{ "start": 1, "end": 2 }] },
  { "type": "camera", "shots": [{ "start": 0, "end": 4, "camera": { "position": [0, 1, 5], "lookAt": "Guard" } }] },
  { "type": "dialogue", "lines": [{ "start": 0, "end": 1, "text": "Guard" }] },
  { "type": "flow", "items": [{ "t": 1, "jump": "out" }, { "t": 3, "label": "out" }] }] }"#;

fn gate() -> Project {
    project(&[("main.scene.json", SCENE), ("gate.timeline.json", TIMELINE)])
}

#[track_caller]
fn rename(project: &Project, arguments: &str) {
    let run = project.run(&format!("rename {arguments}"));
    assert_eq!(run.status, Some(0), "{}", run.stderr);
}

#[test]
fn only_what_refers_to_an_entity_or_a_label_changes() {
    let project = gate();
    rename(&project, "main.scene.json --entity Gate/Guard Warden");
    rename(&project, "main.scene.json --entity Hero Mara");
    rename(&project, "gate.timeline.json --label out away");
    let scene = SCENE.replace("\"Guard\"", "\"Warden\"").replace("Hero", "Mara");
    let timeline = TIMELINE.replace("Guard/", "Warden/").replace("At\": \"Guard", "At\": \"Warden");
    assert_eq!(read(&project, "main.scene.json"), scene);
    assert_eq!(read(&project, "gate.timeline.json"), timeline.replace("\"out\"", "\"away\""));
}

#[test]
fn the_demo_checks_clean_after_renames_and_is_the_same_once_they_are_taken_back() {
    let project = copy_of(&repository().join("assets"));
    let before = files_in(project.0.path());
    let steps = [
        ("timelines/keeper.timeline.json", "timelines/act1/talk.timeline.json"),
        ("models/keeper.glb", "cast/old-man.glb"),
        ("voices/greet1.ogg", "voices/hello.ogg"),
    ];
    steps.iter().for_each(|(from, to)| rename(&project, &format!("{from} {to}")));
    let check = project.run("check scenes/island.scene.json");
    assert_eq!(check.status, Some(0), "{}", check.stderr);
    steps.iter().for_each(|(from, to)| rename(&project, &format!("{to} {from}")));
    assert!(files_in(project.0.path()) == before);
}

#[test]
fn a_rename_that_would_break_something_changes_nothing() {
    let project =
        gate().with("other.scene.json", SCENE).with("taken.timeline.json", "{ \"tracks\": [] }");
    let before = files_in(project.0.path());
    for (arguments, cause) in [
        ("main.scene.json --entity Gate/Guard Warden", "other.scene.json plays this file too"),
        ("main.scene.json --entity Gate/Guard Guardian", "already"),
        ("main.scene.json --entity Gate/Gaurd Warden", "no entity `Gate/Gaurd`"),
        ("main.scene.json --entity Hero a/b", "no path could lead"),
        ("gate.timeline.json --label uot away", "`out`"),
        ("gate.timeline.json taken.timeline.json", "already"),
        ("gate.timeline.json gate.json", "must end as"),
        ("absent.timeline.json new.timeline.json", "absent.timeline.json"),
    ] {
        let run = project.run(&format!("rename {arguments}"));
        assert!(run.status == Some(2) && run.stderr.contains(cause), "{arguments}: {}", run.stderr);
        assert!(files_in(project.0.path()) == before, "{arguments}");
    }
}
