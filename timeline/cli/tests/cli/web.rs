//! `cueline render --web`. The page itself is tested in a browser, in `web/tests`.

use serde_json::{Value, json};

use crate::Project;

fn project() -> Project {
    let scene =
        r#"{ "entities": [{ "name": "A", "director": { "timeline": "../a.timeline.json" } }] }"#;
    let project = Project::new().with("set/a.scene.json", scene).with("secret.txt", "");
    let player = ["index.html", "page.css", "page.js", "review.js", "player.js", "player_bg.wasm"];
    let project = project.with("a.timeline.json", r#"{ "duration": 1 }"#);
    player.iter().fold(project, |project, name| project.with(&format!("player/{name}"), name))
}

#[test]
fn a_page_has_the_player_and_only_what_the_scene_reaches() {
    let project = project();
    let run = project.run("render set/a.scene.json --web --player player --lang pseudo --out page");
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    let read = |name| std::fs::read_to_string(project.path(name)).unwrap();
    let files =
        json!({ "a.timeline.json": 17, "set/a.scene.json": read("set/a.scene.json").len() });
    assert_eq!(
        read("page/review.json").parse::<Value>().unwrap(),
        json!({ "scene": "set/a.scene.json", "language": "pseudo", "files": files, "playerBytes": 14 })
    );
    assert_eq!(read("page/files/a.timeline.json"), read("a.timeline.json"));
    assert_eq!(read("page/index.html"), "index.html");
}

#[test]
fn a_missing_player_or_a_folder_in_use_is_refused_with_what_to_do() {
    let project = project();
    for (options, help) in [
        ("--player nowhere --out page", "run `scripts/web player`"),
        ("--player player --out set", "new or empty folder"),
        ("--player player --out page.mp4", "give `--out` a folder's name"),
        ("--player player --out page --at 1", "cannot be used with"),
    ] {
        let run = project.run(&format!("render set/a.scene.json --web {options}"));
        assert!(run.status == Some(2) && run.stderr.contains(help), "{options}: {}", run.stderr);
        assert!(!project.path("page").exists() && !project.path("set/index.html").exists());
    }
}
