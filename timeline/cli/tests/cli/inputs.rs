//! No command replaces a file that it reads.

use serde_json::json;

use crate::Project;
use crate::tools::{files_in, project, put, sound};

/// A scene that names a file in each way there is, and an edit that has its sound beside it.
fn game() -> Project {
    let edit = json!({ "OTIO_SCHEMA": "Track.1", "kind": "Audio", "children": [
        { "OTIO_SCHEMA": "Clip.1", "name": "take.wav", "source_range": { "OTIO_SCHEMA": "TimeRange.1",
          "start_time": { "value": 0, "rate": 1 }, "duration": { "value": 1, "rate": 1 } } }] });
    let project = project(&[
        (
            "s.scene.json",
            r#"{ "entities": [{ "name": "Stage", "director": { "timeline": "a.timeline.json" } },
            { "name": "Rock", "model": "rock.gltf" }] }"#,
        ),
        (
            "a.timeline.json",
            r#"{ "duration": 0.2, "frameRate": 10, "next": "b.timeline.json", "strings": "a.strings.json", "tracks": [
            { "type": "audio", "cues": [{ "t": 0, "clip": "intro.wav" }, { "t": 0, "clip": "bell" }] },
            { "type": "audio", "muted": true, "cues": [{ "t": 0, "clip": "muted.wav" }] },
            { "type": "signal", "markers": [{ "t": 0.1, "action": "show", "params": { "film": "film.srt" } }] },
            { "type": "dialogue", "lines": [{ "id": "hi", "start": 0, "end": 0.1, "text": "Hi" }] }] }"#,
        ),
        (
            "b.timeline.json",
            r#"{ "duration": 0.1, "tracks": [{ "type": "signal", "markers": [
            { "t": 0, "action": "audio.play", "params": { "clip": "later.wav" } }] }] }"#,
        ),
        (
            "a.strings.json",
            r#"{ "languages": { "fr": { "hi": { "text": "Salut", "voice": "fr.wav" } } } }"#,
        ),
        ("assets.json", r#"{ "bell": "bell.wav" }"#),
        (
            "actions.json",
            r#"{ "actions": [{ "name": "show", "params":
            { "type": "object", "properties": { "film": { "x-asset": "film" } } } }] }"#,
        ),
        (
            "rock.gltf",
            r#"{ "asset": { "version": "2.0" }, "buffers": [{ "uri": "rock.bin", "byteLength": 4 }],
            "images": [{ "uri": "maps/frame-00001.png" }] }"#,
        ),
        ("rock.bin", "1234"),
        ("maps/frame-00001.png", "picture"),
        ("film.srt", "words"),
        ("script.vtt", "[]"),
        ("cut.otio", &edit.to_string()),
    ]);
    for name in ["intro", "bell", "later", "fr", "muted", "take"] {
        put(&project, &format!("{name}.wav"), sound());
    }
    project
}

#[track_caller]
fn assert_kept(project: &Project, arguments: &str, status: i32, cause: &str) {
    let (before, run) = (files_in(project.0.path()), project.run(arguments));
    assert!(
        run.status == Some(status) && run.stderr.contains(cause),
        "{arguments}: {}",
        run.stderr
    );
    assert!(files_in(project.0.path()) == before, "{arguments} changed a file");
}

#[test]
fn render_and_export_refuse_every_kind_of_input() {
    let project = game();
    for arguments in [
        "render s.scene.json --out intro.wav",
        "render s.scene.json --out bell.wav",
        "render s.scene.json --out later.wav --until 0.05",
        "render s.scene.json --out fr.wav",
        "render s.scene.json --out muted.wav",
        "render s.scene.json --out film.srt",
        "render s.scene.json --out new/../intro.wav",
        "render s.scene.json --out script.vtt --script script.vtt",
        "render cut.otio --out take.wav",
        "export cut.otio --out ./cut.otio --force",
    ] {
        assert_kept(&project, arguments, 2, "one of the inputs");
    }
    assert_eq!(project.run("render s.scene.json --out take.wav").status, Some(0));
}

#[cfg(unix)]
#[test]
fn another_name_for_an_input_is_seen_through() {
    let project = game();
    std::os::unix::fs::symlink("intro.wav", project.path("link.wav")).unwrap();
    std::os::unix::fs::symlink(".", project.path("here")).unwrap();
    // As on a disk where case does not count.
    std::fs::hard_link(project.path("intro.wav"), project.path("INTRO.wav")).ok();
    for name in ["link.wav", "here/intro.wav", "INTRO.wav"] {
        let arguments = format!("render s.scene.json --out {name}");
        assert_kept(&project, &arguments, 2, "it is `intro.wav`, one of the inputs");
    }
}

#[cfg(feature = "window")]
#[test]
fn a_texture_is_neither_drawn_over_nor_removed_as_an_old_frame() {
    let project = game();
    let run = project.run("render s.scene.json --out maps --size 8x8 --fps 1");
    if run.stderr.contains("there is no GPU") {
        return crate::skip("there is no GPU");
    }
    assert_eq!(crate::tools::read(&project, "maps/frame-00001.png"), "picture");
    for out in ["maps", "maps/frame-00001.png", "maps/frame-00001.png --at 0"] {
        assert_kept(&project, &format!("render s.scene.json --out {out}"), 2, "one of the inputs");
    }
}

#[cfg(feature = "window")]
#[test]
fn a_render_of_an_edit_does_not_replace_its_footage() {
    let project = game().with("shot 1.mp4", "footage");
    let clip = r#""name":"Shot","media_reference":{"target_url":"file:///far/shot%201.mp4"}"#;
    let edit = crate::tools::read(&project, "cut.otio").replace(r#""name":"take.wav""#, clip);
    let project = project.with("cut.otio", edit.replace("Audio", "Video"));
    let mut command = project.command("render cut.otio --out");
    command.arg("shot 1.mp4");
    let run = crate::Run::of(command);
    assert!(run.status == Some(2) && run.stderr.contains("one of the inputs"), "{}", run.stderr);
}

#[test]
fn a_script_saves_over_no_input() {
    let project = game();
    let saving = |name: &str, at: f64| {
        put(&project, "save.json", json!([{ "at": at, "op": "save", "value": name }]).to_string());
    };
    let trace = "trace s.scene.json --script save.json";
    for name in
        ["s.scene.json", "b.timeline.json", "actions.json", "assets.json", "rock.bin", "save.json"]
    {
        saving(name, 0.1);
        assert_kept(&project, trace, 0, "one of the inputs");
    }
    // The search for ids reads an earlier save, which does not make that an input.
    for at in [0.05, 0.1] {
        saving("saved.json", at);
        assert!(!project.run(trace).stderr.contains("one of the inputs"));
    }
    saving("saved.json", 0.15);
    assert_kept(&project, &format!("{trace} --resume saved.json"), 0, "one of the inputs");
}

#[test]
fn a_folder_that_does_not_exist_hides_nothing_behind_it() {
    let project = game();
    put(&project, "main.scene.json", r#"{ "entities": [{ "name": "A", "traits": {} }] }"#);
    put(&project, "maps/scene.schema.json", "mine");
    assert_kept(&project, "import main.scene.json --out new/.. --force", 2, "being imported");
    assert_kept(&project, "import cut.otio --out new/..", 2, "exists already");
    assert_kept(&project, "schema --out new/../maps", 2, "not a schema that Cueline wrote");
    assert_kept(&project, "pack s.scene.json --out new/../maps --allow-faults", 2, "neither empty");
}

#[test]
fn a_pack_does_not_replace_the_map_of_ids_that_it_is_made_from() {
    let project = game();
    put(&project, "dist/.cueline-pack", r#"{ "files": ["assets.json"] }"#);
    put(&project, "dist/assets.json", r#"{ "bell": "../bell.wav" }"#);
    let pack = "pack s.scene.json --assets dist --out dist --allow-faults";
    assert_kept(&project, pack, 2, "which is to be packed");
}
