use serde_json::{Value, json};

use crate::Project;
use crate::tools::{project, put, sound};

fn game() -> Project {
    let project = project(&[
        (
            "a.scene.json",
            r#"{ "entities": [{ "name": "A", "director": { "timeline": "t/one.timeline.json" } }] }"#,
        ),
        ("t/one.timeline.json", r#"{ "next": "second" }"#),
        (
            "t/two.timeline.json",
            r#"{ "id": "second", "next": "one.timeline.json", "tracks": [{ "type": "audio", "cues": [
{ "t": 0, "clip": "../bell.wav" },
{ "t": 1, "clip": "../bell.wav" }] }] }"#,
        ),
    ]);
    put(&project, "bell.wav", sound());
    project
}

#[test]
fn a_scene_s_tree_follows_ids_and_ends_at_a_circle() {
    let run = game().run("deps a.scene.json");
    let wanted = "a.scene.json
  t/one.timeline.json
    t/two.timeline.json
      bell.wav
      t/one.timeline.json (see above)
3 files used, 0 missing
";
    assert_eq!((run.status, run.stdout.as_str()), (Some(0), wanted));
}

#[test]
fn the_users_of_a_sound_are_listed_with_their_lines_up_to_the_scene() {
    let project = game();
    let listed = project.run("deps --users-of ./t/../bell.wav").stdout;
    for place in ["t/two.timeline.json:2:19", "t/two.timeline.json:3:19", "a.scene.json:1:"] {
        assert!(listed.contains(place), "{listed}");
    }
    assert!(project.run("deps bell.wav").stdout.ends_with("used by 3 files\n"));
    assert_eq!(project.run("deps --users-of bel.wav").status, Some(2));
}

#[test]
fn a_folder_lists_what_is_missing_and_what_no_scene_reaches() {
    let project = game();
    let draft = r#"{ "tracks": [{ "type": "audio", "cues": [{ "t": 0, "clip": "old.wav" },
{ "t": 0, "clip": "gone.wav" }] }] }"#;
    put(&project, "draft.timeline.json", draft);
    put(&project, "old.wav", sound());
    put(&project, "notes.txt", "no asset");
    let run = project.run("deps --json");
    let answer: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(answer["unused"], json!(["draft.timeline.json", "old.wav"]));
    let missing = json!([{ "file": "draft.timeline.json", "line": 2, "column": 19,
        "written": "gone.wav", "kind": "sound", "path": "gone.wav" }]);
    assert_eq!((run.status, &answer["missing"]), (Some(1), &missing));
}

#[test]
fn a_refused_scene_still_shows_all_that_it_reaches() {
    let project = game();
    let director = |name: &str| json!({ "name": name, "director": { "timeline": name } });
    let entities = ["gone.timeline.json", "bad.timeline.json", "second"].map(director);
    put(&project, "a.scene.json", json!({ "entities": entities }).to_string());
    put(&project, "bad.timeline.json", "{");
    let run = project.run("deps a.scene.json");
    assert!(run.stdout.contains("gone.timeline.json (missing)") && run.stdout.contains("bell.wav"));
    assert!(run.status == Some(1) && run.stderr.contains("bad.timeline.json:1:"), "{}", run.stderr);
    assert_eq!(project.run("deps bad.timeline.json").status, Some(2));
}

#[test]
fn a_foreign_file_is_to_be_imported_first() {
    let cut = r#"{ "OTIO_SCHEMA": "Timeline.1", "tracks": { "OTIO_SCHEMA": "Stack.1", "children": [] } }"#;
    let project = Project::new().with("cut.otio", cut);
    for arguments in ["deps cut.otio", "pack cut.otio --out dist"] {
        let run = project.run(arguments);
        assert!(run.status == Some(2) && run.stderr.contains("cueline import"), "{}", run.stderr);
    }
}
