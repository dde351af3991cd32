//! What `cueline edit` refuses. The editor itself is tested in its own crate.

use crate::Project;
use crate::tools::{files_in, project, put};

/// All that it says as it refuses, having changed no file.
#[track_caller]
fn refusal(project: &Project, file: &str) -> String {
    let before = files_in(project.0.path());
    let run = project.run(&format!("edit {file}"));
    assert_eq!((run.status, &*run.stdout), (Some(2), ""), "{}", run.stderr);
    assert_eq!(files_in(project.0.path()), before);
    run.stderr
}

#[test]
fn a_file_of_another_kind_is_refused_by_name() {
    let project = project(&[("a.prefab.json", "{}"), ("notes.txt", "hello")]);
    for file in ["a.prefab.json", "notes.txt", "absent"] {
        let said = refusal(&project, file);
        assert!(said.starts_with(&format!("error: cannot edit `{file}`")), "{said}");
        assert!(said.contains("*.scene.json"), "{said}");
    }
}

#[test]
fn a_foreign_scene_is_sent_to_import() {
    let scene = r#"{ "version": 12, "entities": [{ "name": "A", "traits": {} }] }"#;
    let said = refusal(&project(&[("a.scene.json", scene)]), "a.scene.json");
    assert!(said.contains("Modoki scene") && said.contains("cueline import"), "{said}");
}

#[test]
fn a_missing_folder_is_named_and_not_made() {
    let project = Project::new();
    let said = refusal(&project, "nowhere/a.scene.json");
    assert!(said.contains("`nowhere/a.scene.json`: its folder"), "{said}");
    assert!(!project.path("nowhere").exists());
}

#[test]
fn a_scene_that_does_not_load_is_refused_at_its_place() {
    let project = project(&[("cut.timeline.json", "{\n  \"tracks\": [")]);
    let playing =
        |name| format!(r#"{{ "entities": [{{ "director": {{ "timeline": "{name}" }} }}] }}"#);
    for (scene, cause, place) in [
        ("{\n  \"entities\": [".to_owned(), "broken JSON", "a.scene.json:2:"),
        ("{}".to_owned(), "`entities` is missing", "a.scene.json:1:1"),
        (r#"{ "version": 99, "entities": [] }"#.to_owned(), "version 99", "a.scene.json:1:14"),
        (playing("gone.timeline.json"), "cannot find the timeline", "a.scene.json:1:44"),
        (playing("cut.timeline.json"), "broken JSON", "cut.timeline.json:2:"),
    ] {
        put(&project, "a.scene.json", scene);
        let said = refusal(&project, "a.scene.json");
        assert!(said.contains(cause) && said.contains(place), "{said}");
    }
}

// Other systems have a display whatever the environment says.
#[cfg(target_os = "linux")]
#[test]
fn with_no_display_it_says_what_else_to_do_and_begins_no_file() {
    let project = project(&[("a.scene.json", r#"{ "entities": [] }"#)]);
    for file in ["a.scene.json", "new.scene.json", "new.timeline.json", "new.effect.json"] {
        let said = refusal(&project, file);
        assert!(
            said.starts_with("error: there is no display") && said.contains("cueline trace"),
            "{said}"
        );
    }
}
