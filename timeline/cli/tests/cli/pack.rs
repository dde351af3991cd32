use std::fs;

use serde_json::json;

use crate::Project;
use crate::tools::{ASSETS, copy_of, files_in, project, put, read, sound};

const PACK: &str = "pack game/main.scene.json --out dist";
const CHECK: &str = "pack game/main.scene.json --out dist --check";

const SCENE: &str = r#"{ "entities": [
  { "name": "Stage", "director": { "timeline": "intro" } },
  { "name": "Sign", "text": { "content": "Hi", "font": "sign.ttf" } },
  { "name": "Rock", "model": "../shared/rock.gltf" },
  { "name": "Torch", "effect": "torch.effect.json" },
  { "name": "Fire", "effect": "fire" } ] }"#;

const INTRO: &str = r#"{ "id": "intro", "duration": 2, "strings": "words.strings.json", "next": "end.timeline.json",
  "tracks": [
    { "type": "audio", "cues": [{ "t": 0.5, "clip": "bell" }] },
    { "type": "dialogue", "lines": [{ "id": "hi", "start": 0, "end": 1, "text": "Hi", "voice": "en.wav" }] },
    { "type": "signal", "markers": [
      { "t": 1, "action": "audio.play", "params": { "clip": "..\\sounds\\wind.wav" } },
      { "t": 1, "action": "give", "params": { "item": "../key.prefab.json" } } ] } ] }"#;

/// A scene that reaches a file in every way there is, beside files that it does not reach.
fn game() -> Project {
    let actions = r#"{ "actions": [{ "name": "give", "params":
        { "type": "object", "properties": { "item": { "x-asset": "prefab" } } } }] }"#;
    let project = project(&[
        ("game/main.scene.json", SCENE),
        ("game/actions.json", actions),
        ("game/assets.json", r#"{ "bell": "sounds/bell.wav", "spare": "sounds/spare.wav" }"#),
        ("game/t/intro.timeline.json", INTRO),
        ("game/t/end.timeline.json", r#"{ "duration": 1 }"#),
        ("game/t/draft.timeline.json", "{}"),
        (
            "game/t/words.strings.json",
            r#"{ "languages": { "fr": { "hi": { "text": "Salut", "voice": "fr.wav" } } } }"#,
        ),
        ("game/key.prefab.json", r#"{ "root": { "name": "Key" } }"#),
        ("game/sign.ttf", "OTTO"),
        (
            "game/torch.effect.json",
            r#"{ "layers": [{ "name": "Flame", "emitter": { "texture": "flame.png" } }] }"#,
        ),
        (
            "shared/rock.gltf",
            r#"{ "asset": { "version": "2.0" }, "buffers": [{ "uri": "rock%20data.bin", "byteLength": 4 }],
                 "images": [{ "uri": "maps/rock.png" }] }"#,
        ),
        ("shared/rock data.bin", "1234"),
    ]);
    for name in ["sounds/bell", "sounds/wind", "sounds/spare", "t/en", "t/fr"] {
        put(&project, &format!("game/{name}.wav"), sound());
    }
    for name in ["game/flame.png", "shared/maps/rock.png", "shared/maps/spare.png"] {
        put(&project, name, b"\x89PNG");
    }
    project
}

fn packed(project: &Project, arguments: &str) -> Vec<String> {
    let run = project.run(arguments);
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    files_in(&project.0.path().join("dist")).into_keys().collect()
}

#[test]
fn a_pack_holds_exactly_what_is_reached_and_plays_the_same_elsewhere() {
    let project = game();
    let wanted = [
        ".cueline-pack",
        "game/actions.json",
        "game/assets.json",
        "game/flame.png",
        "game/key.prefab.json",
        "game/main.scene.json",
        "game/sign.ttf",
        "game/sounds/bell.wav",
        "game/sounds/wind.wav",
        "game/t/en.wav",
        "game/t/end.timeline.json",
        "game/t/fr.wav",
        "game/t/intro.timeline.json",
        "game/t/words.strings.json",
        "game/torch.effect.json",
        "shared/maps/rock.png",
        "shared/rock data.bin",
        "shared/rock.gltf",
    ];
    assert_eq!(packed(&project, PACK), wanted);
    assert!(!read(&project, "dist/game/assets.json").contains("spare"));
    let trace = "trace game/main.scene.json --json --lang fr --until 4";
    let (before, after) = (project.run(trace), copy_of(&project.0.path().join("dist")).run(trace));
    assert!(before.stdout.contains("@cue") && before.stdout.contains("Salut"), "{}", before.stdout);
    assert_eq!((after.stdout, after.stderr.as_str()), (before.stdout, ""));
}

#[test]
fn a_pack_made_with_assets_plays_without() {
    let project = game();
    let scene = r#"{ "entities": [{ "name": "Stage", "director": { "timeline": "intro" } }] }"#;
    put(&project, "levels/one.scene.json", scene);
    packed(&project, "pack levels/one.scene.json --assets game --out dist");
    let before = project.run("trace levels/one.scene.json --assets game");
    let after = copy_of(&project.0.path().join("dist")).run("trace levels/one.scene.json");
    assert_eq!((after.status, after.stdout, after.stderr.as_str()), (Some(0), before.stdout, ""));
}

#[test]
fn the_demo_s_island_loads_from_its_pack_with_nothing_missing_or_unused() {
    let project = copy_of(ASSETS.as_ref());
    packed(&project, "pack scenes/island.scene.json --out dist --allow-faults");
    let pack = copy_of(&project.0.path().join("dist"));
    assert_eq!(pack.run("deps").stdout, "0 missing, 0 unused\n");
    let trace = "trace scenes/island.scene.json --until 3 --json";
    let (before, after) = (project.run(trace), pack.run(trace));
    assert_eq!((after.status, after.stdout, after.stderr), (Some(0), before.stdout, before.stderr));
}

#[test]
fn check_says_through_which_files_a_pack_is_stale() {
    let project = game();
    assert_eq!(project.run(CHECK).status, Some(1));
    packed(&project, PACK);
    put(&project, "game/t/draft.timeline.json", "{ }");
    assert_eq!(project.run(CHECK).status, Some(0));
    put(&project, "game/t/fr.wav", [sound(), vec![0, 0]].concat());
    let wanted = "changed: game/t/fr.wav
  through game/t/words.strings.json:1:60
  through game/t/intro.timeline.json:1:44
  through game/main.scene.json:2:48
dist is stale in 1 file
";
    let run = project.run(CHECK);
    assert_eq!((run.status, run.stdout.as_str()), (Some(1), wanted));
}

#[test]
fn packing_again_removes_only_its_own_files() {
    let project = game();
    packed(&project, PACK);
    put(&project, "dist/notes.txt", "mine");
    put(&project, "game/main.scene.json", r#"{ "entities": [] }"#);
    assert!(project.run(CHECK).stdout.contains("no longer reached: dist/shared/rock.gltf"));
    let wanted = [".cueline-pack", "actions.json", "main.scene.json", "notes.txt"];
    assert_eq!(packed(&project, PACK), wanted);
    assert_eq!(project.run(CHECK).status, Some(0));
}

#[test]
fn a_pack_inside_the_project_is_not_taken_for_its_source() {
    let project = game();
    let pack = "pack game/main.scene.json --out game/dist";
    assert_eq!([project.run(pack).status, project.run(pack).status], [Some(0); 2]);
    assert_eq!(project.run("trace game/main.scene.json").stderr, "");
}

#[test]
fn a_fault_stops_the_pack_unless_it_is_allowed() {
    let project = game();
    fs::remove_file(project.0.path().join("game/t/fr.wav")).unwrap();
    let run = project.run(PACK);
    assert!(run.status == Some(1) && run.stderr.contains("`fr.wav`"), "{}", run.stderr);
    assert!(!project.0.path().join("dist").exists());
    assert_eq!(packed(&project, &format!("{PACK} --allow-faults")).len(), 17);
}

#[test]
fn an_absolute_reference_is_refused() {
    let project = game();
    let model = project.0.path().join("shared/rock.gltf");
    put(&project, "game/main.scene.json", json!({ "entities": [{ "model": model }] }).to_string());
    let run = project.run(PACK);
    assert!(run.status == Some(2) && run.stderr.contains("absolute path"), "{}", run.stderr);
}

#[test]
fn files_that_are_not_the_pack_s_are_never_touched() {
    let refused = |project: &Project, cause: &str| {
        let (before, run) = (files_in(project.0.path()), project.run(PACK));
        assert!(run.status == Some(2) && run.stderr.contains(cause), "{}", run.stderr);
        assert!(files_in(project.0.path()) == before);
    };
    let project = game();
    put(&project, "dist/game/sign.ttf", "mine");
    refused(&project, "neither empty nor a pack");
    put(&project, "dist/.cueline-pack", r#"{ "files": [] }"#);
    refused(&project, "is in the way");
    put(&project, "dist/.cueline-pack", r#"{ "files": ["../game/sounds/spare.wav"] }"#);
    refused(&project, "a path within the pack");
    #[cfg(unix)]
    {
        put(&project, "dist/.cueline-pack", r#"{ "files": ["game/sign.ttf", "out/spare.wav"] }"#);
        std::os::unix::fs::symlink("../game/sounds", project.0.path().join("dist/out")).unwrap();
        refused(&project, "is a link");
    }
}
