//! `pack` and `import` leave the old folder or the new one, with the user's own files in it.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::Project;
use crate::tools::{files_in, put, read};

const PACK: &str = "pack game/s.scene.json --out out";
const IMPORT: &str = "import game/a.timeline.json --out out --force";
const PREFABS: usize = 40;

fn prefab(number: usize) -> String {
    format!("p{number:02}.prefab.json")
}

/// Writes a game in which every prefab has this `name`.
fn release(project: &Project, name: &str) {
    let clips: Vec<_> =
        (0..PREFABS).map(|it| json!({ "start": 0, "prefab": prefab(it) })).collect();
    let timeline = json!({ "tracks": [{ "type": "control", "clips": clips }] });
    put(project, "game/a.timeline.json", timeline.to_string());
    let scene =
        json!({ "entities": [{ "name": "Stage", "director": { "timeline": "a.timeline.json" } }] });
    put(project, "game/s.scene.json", scene.to_string());
    for number in 0..PREFABS {
        let content = json!({ "root": { "name": name } }).to_string();
        put(project, &format!("game/{}", prefab(number)), content);
    }
}

/// The first release in `out`, beside a file of the user's, and the second in `game`.
fn ready_for_second(command: &str) -> Project {
    let project = Project::new();
    release(&project, "first");
    let run = project.run(command);
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    put(&project, "out/mine/notes.txt", "mine");
    release(&project, "second");
    project
}

fn hidden_beside(project: &Project) -> usize {
    let names = project.0.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    names.filter(|name| name.to_string_lossy().starts_with('.')).count()
}

#[test]
fn a_signal_at_the_first_change_leaves_one_release() {
    for (command, signal) in [(PACK, "KILL"), (IMPORT, "KILL"), (PACK, "INT"), (IMPORT, "TERM")] {
        let project = ready_for_second(command);
        let names: Vec<_> = files_in(&project.path("out")).into_keys().collect();
        let mut child = project.command(command).stdout(Stdio::null()).spawn().unwrap();
        let first = project.path("out").join(prefab(0));
        let is_old = || fs::read_to_string(&first).is_ok_and(|text| text.contains("first"));
        while is_old() && child.try_wait().unwrap().is_none() {}
        if signal == "KILL" {
            child.kill().unwrap();
        } else if child.try_wait().unwrap().is_none() {
            let kill = format!("kill -{signal} {}", child.id());
            Command::new("sh").args(["-c", &kill]).status().unwrap();
        }
        child.wait().unwrap();

        let texts = (0..PREFABS).map(|it| read(&project, &format!("out/{}", prefab(it))));
        assert_eq!(texts.collect::<BTreeSet<_>>().len(), 1, "{command}, {signal}");
        assert_eq!(Vec::from_iter(files_in(&project.path("out")).into_keys()), names);
        assert!(signal == "KILL" || hidden_beside(&project) == 0);
        assert_eq!(project.run(command).status, Some(0));
        assert_eq!((&*read(&project, "out/mine/notes.txt"), hidden_beside(&project)), ("mine", 0));
    }
}

#[test]
fn the_folder_and_the_user_s_files_stay_the_same_ones() {
    for command in [PACK, IMPORT] {
        let project = ready_for_second(command);
        std::os::unix::fs::symlink("nowhere", project.path("out/link")).unwrap();
        let id = |name| project.path(name).symlink_metadata().unwrap().ino();
        let ids = || ["out", "out/mine", "out/mine/notes.txt", "out/link"].map(id);
        let before = ids();
        assert_eq!(project.run(command).status, Some(0));
        assert!(read(&project, "out/p39.prefab.json").contains("second"));
        assert_eq!((ids(), hidden_beside(&project)), (before, 0));
    }
}

#[test]
fn a_failure_among_the_renames_is_undone() {
    let project = ready_for_second(PACK);
    // A folder is needed where the user has a file, which shows only after the other changes.
    put(&project, "out/z", "mine");
    put(&project, "game/z/last.prefab.json", r#"{ "root": { "name": "Last" } }"#);
    let timeline = read(&project, "game/a.timeline.json");
    put(&project, "game/a.timeline.json", timeline.replace("p07", "z/last"));
    let before = files_in(project.0.path());
    // The current folder is changed in place.
    for (from, arguments) in [(".", PACK), ("out", "pack ../game/s.scene.json --out .")] {
        let output = project.command(arguments).current_dir(project.path(from)).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && said.contains("`z/last.prefab.json`"), "{said}");
        assert!(files_in(project.0.path()) == before);
    }
}

#[test]
fn drafts_make_a_pack_stale_and_the_next_run_removes_them() {
    let project = ready_for_second(PACK);
    project.run(PACK);
    put(&project, "out/.saving-my-notes", "mine");
    let before = files_in(&project.path("out"));
    put(&project, "out/mine/.saving-a1B2c3", "half");
    put(&project, "out/.saving-out-a1B2c3/new-0", "half");
    let run = project.run(&format!("{PACK} --check"));
    assert_eq!(
        (run.status, run.stdout.matches("left by an interrupted run").count()),
        (Some(1), 2)
    );
    assert_eq!(project.run(PACK).status, Some(0));
    assert!(files_in(&project.path("out")) == before);
}

#[test]
fn a_run_that_is_still_writing_is_not_cleared_away() {
    let project = ready_for_second(PACK);
    put(&project, ".saving-out-a1B2c3/lock", "");
    let lock = fs::File::open(project.path(".saving-out-a1B2c3/lock")).unwrap();
    lock.lock().unwrap();
    let run = project.run(PACK);
    assert!(run.status == Some(2) && run.stderr.contains("another run"), "{}", run.stderr);
}

#[test]
fn a_file_renamed_only_in_case_stays_in_the_pack() {
    let project = ready_for_second(PACK);
    fs::rename(project.path("game/p00.prefab.json"), project.path("game/P00.prefab.json")).unwrap();
    let timeline = read(&project, "game/a.timeline.json");
    put(&project, "game/a.timeline.json", timeline.replace("p00", "P00"));
    // Makes the two names one file, as they are already where case does not count.
    fs::hard_link(project.path("out/p00.prefab.json"), project.path("out/P00.prefab.json")).ok();
    let run = project.run(PACK);
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    let files = files_in(&project.path("out"));
    assert!(files["P00.prefab.json"] == read(&project, "game/P00.prefab.json").as_bytes());
    assert!(!files.contains_key("p00.prefab.json"));
}
