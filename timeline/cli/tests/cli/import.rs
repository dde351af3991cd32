//! `cueline import`, and foreign files given to the other commands.

mod modoki;
mod zylem;
mod zylem_camera;

use cueline_interchange::{Format, Import};
use cueline_timeline::testing::Headless;

use crate::Project;
use crate::foreign::corpus;

const CUTSCENE: &str = r#"{ "name": "Hello", "duration": 2, "scenes": [], "cameras": [], "dollies": [],
    "tracks": [{ "kind": "event", "items": [{ "time": 1, "event": { "type": "emit", "name": "greet" } }] }] }"#;

impl Project {
    fn imported(&self, file: &str) -> (Headless, String) {
        let run = self.run(&format!("import {file} --out out"));
        assert_eq!(run.status, Some(0), "{}", run.stderr);
        (Headless::load(self.path("out/main.scene.json")).unwrap(), run.stderr)
    }
}

#[test]
fn every_modoki_and_zylem_sample_plays_or_is_refused_with_its_cause() {
    for path in [corpus("modoki", ".json"), corpus("zylem", ".json")].concat() {
        let name = path.to_string_lossy();
        if path.iter().any(|part| part == "expected") || name.ends_with(".schema.json") {
            let fault = Import::read(&path).unwrap_err();
            assert!(fault.message().contains("not a file that can be imported"), "{fault}");
            continue;
        }
        let (import, mut game) = (Import::read(&path).unwrap(), Headless::new());
        let scene = import.mount(game.world_mut().assets_mut(), "imported");
        game.spawn_scene(scene).unwrap();
        game.set_step(cueline_engine::seconds(0.25));
        game.run_for(cueline_engine::seconds(95.0));
        assert!(game.world().diagnostics().is_empty(), "{name}: {:?}", game.world().diagnostics());
        let journal = format!("{:?}", game.world_mut().journal_mut().drain().collect::<Vec<_>>());
        assert!(
            journal.contains("@sequence") && !journal.contains("@warning"),
            "{name}: {journal}"
        );
    }
}

#[test]
fn the_format_is_told_from_the_content() {
    let project = Project::new()
        .with("a.txt", CUTSCENE)
        .with("b.cutscene.json", r#"{ "entities": [{ "name": "A", "traits": {} }] }"#)
        .with("ours.scene.json", r#"{ "entities": [{ "name": "A" }] }"#)
        .with("ours.timeline.json", r#"{ "tracks": [{ "type": "flow", "items": [] }] }"#);
    let foreign = |name| Format::of_foreign(project.path(name)).map(|format| format.to_string());
    assert_eq!(foreign("a.txt").as_deref(), Some("Zylem cutscene"));
    assert_eq!(foreign("b.cutscene.json").as_deref(), Some("Modoki scene"));
    assert_eq!(
        ["ours.scene.json", "ours.timeline.json", "absent"].map(foreign),
        [None, None, None]
    );
}

#[test]
fn an_unusable_file_is_refused_at_its_place_and_nothing_is_written() {
    let too_long = r#"{ "duration": 1e12, "tracks": [] }"#;
    for (content, cause) in
        [("{\n \"a\": }", "in.json:2:"), ("[3]", "Zylem cutscene"), (too_long, "10 years")]
    {
        let project = Project::new().with("in.json", content);
        let run = project.run("import in.json --out out");
        assert!(run.status == Some(2) && run.stderr.contains(cause), "{}", run.stderr);
        assert!(!project.path("out").exists());
    }
}

#[test]
fn nothing_is_overwritten_without_force() {
    let project = Project::new().with("in.json", CUTSCENE).with("main.scene.json", "mine");
    let run = project.run("import in.json --out .");
    assert!(run.status == Some(2) && run.stderr.contains("--force"), "{}", run.stderr);
    assert_eq!(std::fs::read_to_string(project.path("main.scene.json")).unwrap(), "mine");
    assert!(!project.path("in.timeline.json").exists());

    assert_eq!(project.run("import in.json --out . --force").status, Some(0));
    assert!(project.run("trace main.scene.json").stdout.contains("marker greet"));
}

#[test]
fn not_even_force_overwrites_the_file_being_imported() {
    let scene = r#"{ "entities": [{ "name": "A", "traits": {} }] }"#;
    let project = Project::new().with("main.scene.json", scene);
    let run = project.run("import main.scene.json --out . --force");
    assert!(run.status == Some(2) && run.stderr.contains("being imported"), "{}", run.stderr);
    assert_eq!(std::fs::read_to_string(project.path("main.scene.json")).unwrap(), scene);
}

#[cfg(unix)]
#[test]
fn a_link_in_the_folder_is_not_written_through() {
    let project = Project::new().with("in.json", CUTSCENE).with("elsewhere", "mine");
    std::fs::create_dir(project.path("out")).unwrap();
    std::os::unix::fs::symlink("../elsewhere", project.path("out/main.scene.json")).unwrap();
    assert_eq!(project.run("import in.json --out out --force").status, Some(2));
    assert_eq!(std::fs::read_to_string(project.path("elsewhere")).unwrap(), "mine");
}

#[test]
fn a_foreign_file_is_traced_and_verified_without_a_file_being_written() {
    let project = Project::new().with("in.json", CUTSCENE);
    assert!(project.run("trace in.json").stdout.contains("marker greet"));
    assert_eq!(project.run("verify in.json").status, Some(0));
    assert_eq!(std::fs::read_dir(&project.0).unwrap().count(), 1);
}
