//! A full disk or a kill in mid-save, and awkward paths.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::json;

use crate::Project;

/// With these, a write that takes a file past a few KiB fails, or ends the process.
const FULL_DISK: &str = "trap '' XFSZ; ulimit -f 8";
const KILL: &str = "ulimit -c 0; ulimit -f 8";

/// Long enough that whatever is made from it is larger than those limits.
fn timeline(action: &str) -> String {
    let markers: Vec<_> = (0..500).map(|t| json!({ "t": t, "action": action })).collect();
    let lines: Vec<_> = (0..500)
        .map(|at| json!({ "start": f64::from(at) / 100.0, "end": 15, "text": action.repeat(50) }))
        .step_by(10)
        .collect();
    json!({ "duration": 500, "tracks": [
        { "type": "signal", "markers": markers }, { "type": "dialogue", "lines": lines },
        { "type": "control", "clips": [{ "start": 0, "prefab": format!("{action}.prefab.json") }] }] })
    .to_string()
}

fn project() -> Project {
    let stage = json!({ "name": "Stage", "director": { "timeline": "main.timeline.json" } });
    Project::new()
        .with("s.scene.json", json!({ "entities": [stage] }).to_string())
        .with("main.timeline.json", timeline("first"))
        .with("first.prefab.json", r#"{ "root": { "name": "First" } }"#)
        .with("later.prefab.json", r#"{ "root": { "name": "Later" } }"#)
        .with("save.json", r#"[{ "at": 0.1, "op": "save", "value": "saved.json" }]"#)
}

fn files(project: &Project) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(&project.0).into_iter().map(Result::unwrap);
    let files = entries.filter(|it| it.file_type().is_file());
    files.map(|it| (it.path().to_owned(), std::fs::read(it.path()).unwrap())).collect()
}

#[test]
fn a_full_disk_or_a_kill_leaves_the_old_files_and_the_command_can_be_run_again() {
    for (arguments, status) in [
        ("fmt main.timeline.json", 2),
        ("import main.timeline.json --out out --force", 2),
        ("pack s.scene.json --out out", 2),
        ("export s.scene.json --out out.otio --force", 2),
        ("render s.scene.json --out out.wav --until 0.5", 2),
        ("render s.scene.json --out out.srt --until 5", 2),
        // The scene plays on, and the command that failed is a warning.
        ("trace s.scene.json --until 0.2 --script save.json", 0),
    ] {
        let project = project();
        let run = project.run(arguments);
        assert_eq!(run.status, Some(0), "{arguments}: {}", run.stderr);
        let project = project.with("main.timeline.json", timeline("later"));
        let before = files(&project);

        let run = project.run_after(FULL_DISK, arguments);
        let says_why = run.stderr.contains("File too large");
        assert!(run.status == Some(status) && says_why, "{arguments}: {}", run.stderr);
        assert!(files(&project) == before, "{arguments} changed a file");

        assert_eq!(project.run_after(KILL, arguments).status, None, "{arguments}");
        let mut after = files(&project);
        after.retain(|path, _| !path.to_string_lossy().contains("/.saving-"));
        assert!(after == before, "{arguments} changed a file as it was killed");
        assert_eq!(project.run(arguments).status, Some(0), "{arguments}");
    }
}

#[test]
fn a_first_pack_that_is_killed_at_once_can_be_run_again() {
    let (project, pack) = (project(), "pack s.scene.json --out out");
    assert_eq!(project.run_after("ulimit -c 0; ulimit -f 0", pack).status, None);
    assert_eq!(project.run(pack).status, Some(0));
}

#[test]
fn every_command_takes_paths_with_spaces_and_accents() {
    let project = Project::new();
    let scene = "Mon café/旅 50% #1/main.scene.json";
    let commands: [&[&str]; 14] = [
        &["new", "project", "Mon café/旅 50% #1"],
        &["trace", scene],
        &["verify", scene, "--until", "0.5"],
        &["check", "Mon café"],
        &["fmt", "--check", "Mon café"],
        &["deps", scene],
        &["render", scene, "--out", "à b/é.wav", "--until", "0.1"],
        &["render", scene, "--out", "à b/é.srt"],
        &["schema", "--out", "à b/les schémas"],
        &["export", scene, "--out", "à b/é d.otio"],
        &["import", "à b/é d.otio", "--out", "à b/ñ i"],
        &["trace", "à b/ñ i/main.scene.json"],
        &["pack", scene, "--out", "à b/ü p"],
        &["check", "à b/ü p"],
    ];
    for arguments in commands {
        let output = project.command(arguments[0]).args(&arguments[1..]).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && !said.contains("cannot"), "{arguments:?}: {said}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_path_that_is_not_unicode_plays_and_a_snapshot_of_it_is_refused() {
    use std::os::unix::ffi::OsStrExt;

    let (project, folder) = (project(), std::ffi::OsStr::from_bytes(b"caf\xe9"));
    std::os::unix::fs::symlink(".", project.0.path().join(folder)).unwrap();
    let mut trace = project.command("trace --until 0.2 --script save.json");
    let output = trace.arg(PathBuf::from(folder).join("s.scene.json")).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && said.contains("is not valid Unicode"), "{said}");
}

#[test]
fn a_model_or_sound_that_is_cut_short_is_named_and_the_scene_plays() {
    let scene = json!({ "entities": [{ "name": "Stage", "model": "lever.glb",
        "director": { "timeline": "t.timeline.json" } }] });
    let timeline = json!({ "duration": 0.5,
        "tracks": [{ "type": "audio", "cues": [{ "t": 0, "clip": "lever.ogg" }] }] });
    let read = |path| std::fs::read(crate::repository().join(path)).unwrap();
    let (model, sound) = (read("assets/models/lever.glb"), read("assets/sounds/lever.ogg"));
    for sixteenths in [0, 1, 2, 8, 15] {
        let run = Project::new()
            .with("s.scene.json", scene.to_string())
            .with("t.timeline.json", timeline.to_string())
            .with("lever.glb", &model[..model.len() * sixteenths / 16])
            .with("lever.ogg", &sound[..sound.len() * sixteenths / 16])
            .run("render s.scene.json --out a.wav");
        let is_named = |name| run.stderr.contains(&format!("--> {name}"));
        let are_named = is_named("lever.glb") && is_named("lever.ogg");
        assert!(run.status == Some(0) && are_named, "{sixteenths}/16: {}", run.stderr);
    }
}
