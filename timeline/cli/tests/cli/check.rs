mod findings;
mod library;

use serde_json::{Value, json};

use crate::Project;

const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets");

const SCENE: &str = r#"{ "entities": [{ "name": "Ruin", "director": { "timeline": "a.timeline.json" },
    "children": [{ "name": "Door" }] }] }"#;
const MISSPELT: &str = r#"{ "tracks": [
  { "type": "activation", "target": "Dor", "spans": [{ "start": 0, "end": 1 }] }] }"#;
const LATE: &str =
    r#"{ "tracks": [{ "type": "signal", "markers": [{ "t": 9, "action": "ring" }] }] }"#;

fn ruin() -> Project {
    Project::new().with("ruin.scene.json", SCENE).with("a.timeline.json", MISSPELT)
}

/// Each finding as its file and its code.
fn found(project: &Project, paths: &str) -> Vec<String> {
    let report: Value =
        serde_json::from_str(&project.run(&format!("check {paths} --json")).stdout).unwrap();
    let text = |finding: &Value, key: &str| finding[key].as_str().unwrap().to_owned();
    let findings = report["findings"].as_array().unwrap();
    findings.iter().map(|it| format!("{} {}", text(it, "file"), text(it, "code"))).collect()
}

#[test]
fn our_own_assets_are_clean() {
    let report = cueline_timeline::lint::check_paths([ASSETS]);
    assert!(report.is_clean() && report.files() > 50, "{:#?}", report.findings());
}

#[test]
fn a_finding_has_its_code_place_and_mend() {
    let run = ruin().run("check ruin.scene.json");
    let wanted = "warning[lost-target]: no entity `Dor` under `Ruin`
  --> a.timeline.json:2:37
  help: `Ruin` has a child `Door`

checked 2 files: 1 fault
";
    assert_eq!((run.status, run.stdout.as_str()), (Some(1), wanted));
    let mended = ruin().with("a.timeline.json", MISSPELT.replace("Dor", "Door")).run("check .");
    assert_eq!((mended.status, mended.stdout.as_str()), (Some(0), "checked 2 files: 0 faults\n"));
}

#[test]
fn json_has_the_same_and_a_pointer() {
    let run = ruin().run("check . --json");
    let finding = json!({
        "code": "lost-target", "severity": "warning", "message": "no entity `Dor` under `Ruin`",
        "file": "a.timeline.json", "line": 2, "column": 37, "pointer": "/tracks/0/target",
        "help": "`Ruin` has a child `Door`"
    });
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!((run.status, report), (Some(1), json!({ "files": 2, "findings": [finding] })));
}

#[test]
fn a_broken_file_does_not_hide_the_others() {
    let project = ruin().with("0.scene.json", "{ \"entities\": [").with("z.timeline.json", LATE);
    let wanted = [
        "0.scene.json broken-json",
        "a.timeline.json lost-target",
        "z.timeline.json outside-timeline",
    ];
    assert_eq!(found(&project, "."), wanted);
    assert_eq!(project.run("check .").status, Some(1));
}

#[test]
fn a_refused_scene_still_shows_its_other_faults() {
    let scene = SCENE.replace(
        r#""entities": ["#,
        r#""entities": [{ "name": "B", "director": { "timeline": "b.timeline.json" } },
            { "name": "C", "director": { "timeline": "nowhere" } },"#,
    );
    let project = ruin().with("ruin.scene.json", scene).with("b.timeline.json", "{ oops");
    let wanted = [
        "a.timeline.json lost-target",
        "b.timeline.json broken-json",
        "ruin.scene.json missing-asset",
    ];
    assert_eq!(found(&project, "ruin.scene.json"), wanted);
}

#[test]
fn a_file_that_is_given_twice_is_reported_once() {
    let project = ruin().with("a.timeline.json", LATE);
    let found = found(&project, "a.timeline.json ./ruin.scene.json .");
    assert_eq!(found, ["a.timeline.json outside-timeline"]);
}

#[test]
fn a_path_of_no_use_is_status_2_and_the_rest_is_checked() {
    let project = ruin().with("notes.json", "{}");
    std::fs::create_dir(project.0.path().join("empty")).unwrap();
    for (path, code) in [
        ("gone", "unreadable-file"),
        ("notes.json", "nothing-to-check"),
        ("empty", "nothing-to-check"),
    ] {
        let paths = format!("{path} ruin.scene.json");
        assert_eq!(project.run(&format!("check {paths}")).status, Some(2), "{path}");
        assert_eq!(
            found(&project, &paths),
            ["a.timeline.json lost-target", &format!("{path} {code}")]
        );
    }
}

#[test]
fn a_file_with_a_plain_name_is_told_by_its_content() {
    assert_eq!(found(&ruin().with("cut.json", LATE), "cut.json"), ["cut.json outside-timeline"]);
}

#[test]
fn a_foreign_file_says_to_import_it() {
    let cutscene = r#"{ "cameras": [], "scenes": [], "dollies": [], "tracks": [] }"#;
    let project = ruin().with("zylem.timeline.json", cutscene);
    let run = project.run("check zylem.timeline.json");
    assert_eq!(run.status, Some(2));
    assert!(run.stdout.contains("cueline import zylem.timeline.json"), "{}", run.stdout);
    let wanted = ["a.timeline.json lost-target", "zylem.timeline.json foreign-file"];
    assert_eq!(found(&project, "."), wanted);
}

#[test]
fn a_timeline_by_itself_takes_actions_from_the_project_above_or_from_assets() {
    let project = Project::new().with("actions.json", r#"["rang"]"#);
    for folder in ["cuts", "other"] {
        std::fs::create_dir(project.0.path().join(folder)).unwrap();
    }
    let project = project
        .with("cuts/a.timeline.json", LATE.replace('9', "1"))
        .with("other/actions.json", r#"["ring"]"#);
    assert_eq!(found(&project, "cuts"), ["cuts/a.timeline.json unknown-action"]);
    assert_eq!(project.run("check cuts --assets other").status, Some(0));
}

#[test]
fn advice_on_a_mesh_in_the_way_fails_only_a_strict_check() {
    let mut cube = cueline_tests::gltf::with_nodes(serde_json::json!([{ "mesh": 0 }]));
    let corner = |at: u32| [1, 2, 4].map(|bit| if at & bit == 0 { -1.0 } else { 1.0 });
    let faces =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let points = Vec::from_iter(
        faces.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).flat_map(corner),
    );
    let points = cueline_tests::gltf::add(&mut cube, "VEC3", &points);
    cube["meshes"] = serde_json::json!([{ "primitives": [{ "attributes": { "POSITION": points }, "material": 0 }] }]);
    cube["materials"] = serde_json::json!([{}]);
    for (x, z, advice) in [
        (0.2, 5.0, "advice[subject-hidden]"),
        (0.2, 0.5, "advice[camera-inside]"),
        (9.0, 5.0, "checked"),
    ] {
        let shot = format!(
            r#"{{ "start": 0, "end": 2, "camera": {{ "position": [{x}, 0.1, {z}], "lookAt": "Gem" }} }}"#
        );
        let project = Project::new()
            .with("cube.gltf", cube.to_string())
            .with("a.timeline.json", format!(r#"{{ "tracks": [{{ "type": "camera", "shots": [{shot}] }}] }}"#))
            .with("a.scene.json", r#"{ "entities": [{ "director": { "timeline": "a.timeline.json" }, "children": [
                { "name": "Rock", "model": "cube.gltf" }, { "name": "Gem", "transform": { "position": [0, 0, -4] } }] }] }"#);
        let [plain, strict] =
            ["", " --strict"].map(|more| project.run(&format!("check a.scene.json{more}")));
        assert!(plain.stdout.starts_with(advice), "{}", plain.stdout);
        assert_eq!((plain.status, strict.status), (Some(0), Some(i32::from(advice != "checked"))));
    }
}
