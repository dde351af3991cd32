//! What the tests of importers share, and those of SceneGod and PlayCanvas.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::Project;

/// The files with this suffix in and below a folder of other people's samples, if that is at hand.
pub fn corpus(folder: &str, suffix: &str) -> Vec<PathBuf> {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
    let folder = std::env::var_os("CUELINE_CORPUS").map_or_else(beside, PathBuf::from).join(folder);
    if !folder.is_dir() {
        // Not through `skip`: the samples are not ours to ship, so even CI may lack them.
        let note = format!("skipped: there is no `{}`; set CUELINE_CORPUS\n", folder.display());
        std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).ok();
        return Vec::new();
    }
    let paths = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    let mut paths: Vec<_> = paths.filter(|path| path.to_string_lossy().ends_with(suffix)).collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths
}

/// A file that has been imported into `out`.
pub struct Imported {
    pub project: Project,
    pub losses: String,
}

impl Imported {
    pub fn new(content: impl AsRef<[u8]>) -> Self {
        Self::within(Project::new(), content)
    }

    pub fn within(project: Project, content: impl AsRef<[u8]>) -> Self {
        let project = project.with("in.json", content);
        let run = project.run("import in.json --out out");
        assert_eq!(run.status, Some(0), "{}", run.stderr);
        Self { project, losses: run.stderr + &run.stdout }
    }

    /// The journal and the dumps. Nothing may be wrong with the scene but its missing sounds.
    pub fn trace(&self, script: &Value, options: &str) -> Vec<Value> {
        std::fs::write(self.project.0.path().join("script.json"), script.to_string()).unwrap();
        let run = self
            .project
            .run(&format!("trace out/main.scene.json --json --script script.json {options}"));
        let mut faults = run.stderr.lines().filter(|line| !line.starts_with(' '));
        assert!(
            run.status == Some(0) && faults.all(|it| it.contains("find the sound")),
            "{}",
            run.stderr
        );
        assert!(!run.stdout.contains("@warning"), "{}", run.stdout);
        run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn states(&self, times: &[f64]) -> Vec<Value> {
        let script = times.iter().map(|at| json!({ "at": at, "op": "dump" })).collect();
        let lines = self.trace(&script, &format!("--until {}", times[times.len() - 1]));
        lines.into_iter().filter(|line| line["type"] == "@state").collect()
    }

    pub fn file(&self, name: &str) -> Value {
        serde_json::from_slice(&std::fs::read(self.project.0.path().join(name)).unwrap()).unwrap()
    }
}

/// The error with which an import of `content` is refused.
pub fn refusal(content: impl AsRef<[u8]>) -> String {
    let project = Project::new().with("in.json", content);
    let run = project.run("import in.json --out out");
    assert!(run.status == Some(2) && run.stderr.contains("in.json:"), "{}", run.stderr);
    assert!(!project.0.path().join("out").exists());
    run.stderr
}

pub fn entity<'a>(state: &'a Value, path: &str) -> &'a Value {
    state["entities"].as_array().unwrap().iter().find(|it| it["path"] == path).unwrap()
}

/// The entries of one type other than ends, as their instant and one of their fields.
pub fn entries(journal: &[Value], kind: &str, field: &str) -> Vec<String> {
    let wanted = journal.iter().filter(|line| line["type"] == kind && line["phase"] != "end");
    let instant = |line: &Value| (line["at"].as_f64().unwrap() * 1e6).round() / 1e6;
    wanted.map(|line| format!("{} {}", instant(line), line[field].as_str().unwrap())).collect()
}

/// Equal, but for a hundred-thousandth in each number.
#[track_caller]
pub fn assert_near(found: &Value, wanted: &Value) {
    fn is_near(one: &Value, other: &Value) -> bool {
        match (one, other) {
            (Value::Number(one), Value::Number(other)) => {
                (one.as_f64().unwrap() - other.as_f64().unwrap()).abs() < 1e-5
            }
            (Value::Array(one), Value::Array(other)) => {
                one.len() == other.len() && one.iter().zip(other).all(|(a, b)| is_near(a, b))
            }
            (Value::Object(one), Value::Object(other)) => {
                one.len() == other.len() && one.iter().all(|(key, a)| is_near(a, &other[key]))
            }
            _ => one == other,
        }
    }
    assert!(is_near(found, wanted), "found {found}\nwanted {wanted}");
}

#[test]
fn playcanvas_sequences_chain_wait_and_wrap() {
    let imported = Imported::new(
        r#"[[{ "time": 2, "actions": ["timeline:startNextSequence", "slam"] }, { "time": 1, "actions": ["creak"] },
             { "time": 3, "actions": ["never"] }],
            [{ "time": 0, "actions": ["gasp"] }, { "time": 1, "actions": ["run"] }],
            [{ "time": 0, "actions": ["hide"] }, { "time": 1, "actions": ["timeline:startNextSequence"] }]]"#,
    );
    assert!(imported.losses.contains("after the next sequence has started"), "{}", imported.losses);
    let journal =
        imported.trace(&json!([{ "at": 10, "op": "release", "entity": "Stage" }]), "--until 12.5");
    assert_eq!(
        entries(&journal, "@marker", "action"),
        ["1 creak", "2 slam", "2 gasp", "3 run", "10 hide", "12 creak"]
    );
    assert_eq!(entries(&journal, "@flow", "phase"), ["3 hold", "10 release"]);
}

#[test]
fn playcanvas_sequences_that_take_no_time_play_once() {
    let imported =
        Imported::new(r#"[[{ "time": 0, "actions": ["tick", "timeline:startNextSequence"] }]]"#);
    assert_eq!(entries(&imported.trace(&json!([]), "--until 1"), "@marker", "action"), ["0 tick"]);
}

#[test]
fn scenegod_keys_ease_and_cuts_hold() {
    let imported = Imported::new(
        r#"{ "fps": 24, "duration": 4,
             "cameraCuts": [{ "t": 2, "cameraId": "b" }, { "t": 0, "camera": "a" }, { "t": 3, "camera": "c" }],
             "entities": [
               { "id": "door", "kind": "prop", "transform": { "pos": [0, 0, 7] }, "tracks": { "transform": [
                   { "t": 0, "rot": [0, 0, 0], "scale": 1, "ease": "in" }, { "t": 2, "rot": [0, 2, 0], "scale": 9 }] } },
               { "id": "a", "kind": "camera", "tracks": { "params": { "fov": [{ "t": 0, "value": 20 }, { "t": 2, "v": 40 }] } } },
               { "id": "b", "kind": "camera", "params": { "fov": 70 } },
               { "id": "lamp", "kind": "light", "params": { "color": 16711680, "intensity": 2 } }] }"#,
    );
    assert!(imported.losses.contains("there is no entity `c`"), "{}", imported.losses);
    let states = imported.states(&[1.0, 3.5]);
    let door = entity(&states[0], "Stage/door");
    assert_near(&json!([door["position"], door["scale"]]), &json!([[0, 0, 7], [2, 2, 2]]));
    assert_near(&door["rotation"], &json!([0, 0.125_f64.sin(), 0, 0.125_f64.cos()]));
    assert_near(&json!([states[0]["camera"]["fov"], states[1]["camera"]["fov"]]), &json!([30, 70]));
}

#[test]
fn scenegod_blocks_loop_fade_and_rest() {
    let imported = Imported::new(
        r#"{ "fps": 30, "duration": 8, "entities": [{ "id": "cat", "kind": "character", "tracks": { "clips": [
               { "clip": "walk", "start": 0, "in": 1, "out": 2, "loop": 3, "fade": 1 },
               { "clip": "sit", "start": 3, "in": 2, "out": 4, "loop": 1 }] } }] }"#,
    );
    // Clips in which x is the time, and 100 more.
    for (name, base) in [("walk", 0), ("sit", 100)] {
        let clip = json!({ "duration": 4, "tracks": [{ "trait": "Transform", "field": "x", "keys": [
            { "t": 0, "v": base, "outTangent": 1 }, { "t": 4, "v": base + 4, "inTangent": 1 }] }] });
        let path = imported.project.0.path().join(format!("out/cat-{name}.anim.json"));
        assert!(path.exists());
        std::fs::write(path, clip.to_string()).unwrap();
    }
    let states = imported.states(&[1.25, 2.5, 3.5, 6.0]);
    let places = states.iter().map(|state| entity(state, "Stage/cat")["position"][0].clone());
    assert_near(&places.collect(), &json!([1.25, (1.5 + 102.0) / 2.0, 102.5, 0]));
}
