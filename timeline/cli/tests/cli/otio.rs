use std::path::{Path, PathBuf};
use std::process::Command;

use cueline_timeline::testing::Headless;
use cueline_timeline::{Timeline, inspect};
use serde_json::{Value, json};

use crate::foreign::{Imported, assert_near, corpus, entries, refusal};
use crate::{Project, python_with};

/// At one frame a second.
fn time(value: i32) -> Value {
    json!({ "OTIO_SCHEMA": "RationalTime.1", "rate": 1, "value": value })
}

fn range(start: i32, length: i32) -> Value {
    json!({ "OTIO_SCHEMA": "TimeRange.1", "start_time": time(start), "duration": time(length) })
}

fn clip(name: &str, start: i32, length: i32) -> Value {
    json!({ "OTIO_SCHEMA": "Clip.1", "name": name, "source_range": range(start, length), "media_reference":
            { "OTIO_SCHEMA": "ExternalReference.1", "target_url": format!("file:///far%20away/{name}") } })
}

fn gap(length: i32) -> Value {
    json!({ "OTIO_SCHEMA": "Gap.1", "source_range": range(0, length) })
}

fn track(kind: &str, children: &[Value]) -> Value {
    json!({ "OTIO_SCHEMA": "Track.1", "kind": kind, "children": children })
}

fn edit(tracks: &[Value]) -> String {
    json!({ "OTIO_SCHEMA": "Timeline.1", "tracks": { "OTIO_SCHEMA": "Stack.1", "children": tracks } }).to_string()
}

/// What Python's `opentimelineio` finds in each file, if it is installed.
fn read_in_python(paths: &[PathBuf]) -> Option<Vec<Value>> {
    let python = python_with("opentimelineio")?;
    let script = ["-c", include_str!("otio_times.py")];
    let output = Command::new(python).args(script).args(paths).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Some(serde_json::from_slice(&output.stdout).unwrap())
}

/// The paths of the file that was imported, and of its export.
fn export_again(imported: &Imported) -> [PathBuf; 2] {
    let run = imported.project.run("export out/main.scene.json --out back.otio");
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    let path = |name| imported.project.0.path().join(name);
    std::fs::copy(path("in.json"), path("in.otio")).unwrap();
    [path("in.otio"), path("back.otio")]
}

fn shots(imported: &Imported) -> Vec<String> {
    entries(&imported.trace(&json!([]), "--fps 1"), "@shot", "camera")
}

#[test]
fn a_transition_is_a_blend_round_its_cut_and_returns() {
    let dissolve = json!({ "OTIO_SCHEMA": "Transition.1", "in_offset": time(1), "out_offset": time(3), "transition_type": "SMPTE_Dissolve" });
    let imported = Imported::new(edit(&[track(
        "Video",
        &[gap(1), clip("a", 10, 4), dissolve, clip("b", 20, 5)],
    )]));
    assert_eq!(shots(&imported), ["1 a", "4 b"]);
    // The cameras stand ten metres apart.
    assert_near(&imported.states(&[6.0])[0]["camera"]["position"], &json!([5, 0, 0]));
    let paths = export_again(&imported);
    let back = &imported.file("back.otio")["tracks"]["children"][0]["children"][2];
    assert_near(&json!([back["in_offset"], back["out_offset"]]), &json!([time(1), time(3)]));
    read_in_python(&paths).inspect(|found| assert_near(&found[1], &found[0]));
}

#[test]
fn the_upper_track_shows_and_both_return_whole() {
    let lower = track("Video", &[clip("a", 0, 2), clip("b", 0, 3)]);
    let imported = Imported::new(edit(&[lower, track("Video", &[gap(1), clip("over", 7, 2)])]));
    let states = imported.states(&[0.5, 1.5, 2.5, 3.5]);
    assert_near(
        &states.iter().map(|it| it["camera"]["position"][0].clone()).collect(),
        &json!([0, 20, 20, 10]),
    );
    read_in_python(&export_again(&imported)).inspect(|found| assert_near(&found[1], &found[0]));
}

#[test]
fn a_nested_stack_is_a_trimmed_and_retimed_sub_director() {
    let mut marked = clip("late", 50, 8);
    marked["markers"] =
        json!([{ "OTIO_SCHEMA": "Marker.2", "name": "boom", "marked_range": range(52, 0) }]);
    let stack = json!({ "OTIO_SCHEMA": "Stack.1", "name": "../inner", "source_range": range(2, 4),
        "effects": [{ "OTIO_SCHEMA": "LinearTimeWarp.1", "time_scalar": 2 }],
        "children": [track("Video", &[clip("early", 0, 4), marked])] });
    let imported = Imported::new(edit(&[track("Video", &[clip("first", 0, 1), stack])]));
    assert_eq!(shots(&imported), ["0 first", "1 early", "2 late"]);
    assert_eq!(entries(&imported.trace(&json!([]), "--fps 1"), "@marker", "action"), ["3 boom"]);
}

#[test]
fn a_sound_beside_the_edit_is_carried_and_cued() {
    let chime =
        std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/sounds/theme.ogg"))
            .unwrap();
    let file = edit(&[track("Audio", &[gap(2), clip("tune.ogg", 1, 3)])]);
    let imported = Imported::within(Project::new().with("tune.ogg", chime), file);
    let states = imported.states(&[2.5, 5.5]);
    assert_near(
        &states[0]["voices"],
        &json!([{ "clip": "tune.ogg", "position": 1.5, "paused": false }]),
    );
    assert_eq!(states[1]["voices"], json!([]));
}

#[test]
fn a_sound_is_found_by_every_form_of_url() {
    for (url, name) in [
        ("sub/my%20take.wav", "sub/my take.wav"),
        ("file:sub/caf%C3%A9.wav", "sub/café.wav"),
        ("FILE://HERE/sub/a%20b.wav", "sub/a b.wav"),
        ("file:HERE/sub/a%2520b.wav", "sub/a b.wav"),
        ("file://localhostHERE/sub/a.wav?take=2.1#t=3", "sub/a.wav"),
        ("sub/a.wav;type=i", "sub/a.wav"),
        ("file://HERE/sub/take #1.wav", "sub/take #1.wav"),
        ("file://HERE/sub/100%25.wav", "sub/100%25.wav"),
        ("file://D:/media/a%20b.wav", "a b.wav"),
        ("file://host/share/a%20b.wav", "a b.wav"),
        (r"D:\media\a%20b.wav", "a b.wav"),
    ] {
        let (project, mut sound) = (Project::new(), clip("take", 0, 1));
        crate::tools::put(&project, name, crate::tools::sound());
        let here = project.0.path().to_str().unwrap().trim_start_matches('/');
        sound["media_reference"]["target_url"] = url.replace("HERE", &format!("/{here}")).into();
        let imported = Imported::within(project, edit(&[track("Audio", &[sound])]));
        assert!(!imported.losses.contains("no sound file"), "{url}: {}", imported.losses);
    }
}

#[test]
fn the_start_timecode_and_the_in_points_of_sounds_return() {
    let sound = |start, available: Option<i32>| {
        let mut sound = clip("a.wav", start, 1);
        sound["media_reference"]["available_range"] = available.map(|it| range(it, 9)).into();
        sound
    };
    let nested =
        json!({ "OTIO_SCHEMA": "Stack.1", "children": [track("Audio", &[sound(72, Some(70))])] });
    let sounds = [sound(3602, Some(3600)), sound(5, None), sound(8, Some(9)), nested];
    let mut file: Value = serde_json::from_str(&edit(&[track("Audio", &sounds)])).unwrap();
    file["global_start_time"] = time(35_999);
    let project = Project::new().with("a.wav", crate::tools::wav(8000, [0; 72_000]));
    let imported = Imported::within(project, file.to_string());
    assert_near(&imported.states(&[0.5])[0]["voices"][0]["position"], &json!(2.5));

    export_again(&imported);
    let back = imported.file("back.otio");
    let seconds = |time: &Value| time["value"].as_f64().unwrap() / time["rate"].as_f64().unwrap();
    assert_eq!(seconds(&back["global_start_time"]), 35_999.0);
    let tracks = &back["tracks"]["children"];
    let (nested, own) =
        (&tracks[0]["children"][1]["children"][0]["children"], &tracks[1]["children"]);
    let ins = [&own[0], &own[1], &own[2], &nested[0]]
        .map(|it| seconds(&it["source_range"]["start_time"]));
    assert_eq!(ins, [3602.0, 5.0, 8.0, 72.0]);
    let media = &own[0]["media_references"]["DEFAULT_MEDIA"];
    assert_eq!(seconds(&media["available_range"]["start_time"]), 3600.0);
}

#[test]
fn the_record_timecode_of_an_edl_returns_as_the_start() {
    let mut video = track("Video", &[clip("a", 0, 2)]);
    video["source_range"] = range(-3600, 2);
    let imported = Imported::new(edit(&[video]));
    export_again(&imported);
    assert_near(&imported.file("back.otio")["global_start_time"], &time(3600));
}

#[test]
fn bare_infinities_pass_in_metadata_but_not_as_times() {
    let file = edit(&[track("Video", &[clip("Inf \\\" NaN", 0, 77)])]);
    let odd = file.replacen('{', r#"{ "metadata": { "far": Inf, "odd": [NaN, -Infinity] },"#, 1);
    assert!(shots(&Imported::new(odd))[0].ends_with("\" NaN"));
    assert!(refusal(file.replace("77", "NaN")).contains("expected a number"));
    assert!(refusal(file.replace("77", "-1")).contains("negative"));
    assert!(refusal(file.replace("\"rate\":1", "\"rate\":0")).contains("`rate` must be above 0"));
    assert!(
        refusal(edit(&[track("Video", &[json!({ "OTIO_SCHEMA": "Clip.2" })])]))
            .contains("has no length")
    );
}

#[test]
fn export_keeps_an_existing_file_and_survives_a_cycle() {
    let timeline = r#"{ "tracks": [{ "type": "control", "clips": [{ "start": 1, "subdirector": true, "timeline": "a.timeline.json" }] }] }"#;
    let project = Project::new().with("a.timeline.json", timeline).with("cut.otio", "mine");
    let content = || std::fs::read_to_string(project.0.path().join("cut.otio")).unwrap();
    let run = project.run("export a.timeline.json --out cut.otio");
    assert!(
        run.status == Some(2) && run.stderr.contains("--force") && content() == "mine",
        "{}",
        run.stderr
    );
    let run = project.run("export a.timeline.json --out cut.otio --force");
    assert!(
        run.status == Some(0) && run.stderr.contains("cycle") && content().contains("Timeline.1"),
        "{}",
        run.stderr
    );
    assert_eq!(project.run("export a.timeline.json --out cut.edl").status, Some(2));
}

/// The names in each of an export's warnings about what is left out, with the file that it is of.
fn left_out(project: &Project) -> Vec<String> {
    let run = project.run("export a.timeline.json --out cut.otio");
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    let start = "warning: an edit has no place for these, so they are left out: ";
    run.stderr.split(start).skip(1).map(|it| it.trim().replace("\n  -->", " in")).collect()
}

#[test]
fn export_lists_the_rigs_animation_and_holds_that_it_leaves_out() {
    let project = Project::new()
        .with("a.timeline.json", r#"{ "tracks": [
            { "type": "camera", "shots": [{ "start": 0, "end": 2, "camera": { "position": [0, 1, 5] } }] },
            { "type": "animation", "target": "Hero", "clips": [{ "start": 0, "duration": 1, "clip": "walk" }] },
            { "type": "flow", "items": [{ "t": 1, "hold": "wait" }] },
            { "type": "control", "clips": [{ "start": 2, "subdirector": true, "timeline": "b.timeline.json" }] }] }"#)
        .with("b.timeline.json", r#"{ "tracks": [{ "type": "camera", "shots": [
            { "start": 0, "end": 2, "camera": "Eye", "shake": { "angle": 1 }, "blendOut": { "duration": 1, "ease": "sineIn" } }] }] }"#);
    let wanted = [
        "animation tracks, camera rigs, holds and jumps in a.timeline.json",
        "camera shake, the eases of blends in b.timeline.json",
    ];
    assert_eq!(left_out(&project), wanted);
}

#[test]
fn export_lists_the_details_that_items_lose() {
    let project = Project::new()
        .with("a.wav", crate::tools::sound())
        .with("a.strings.json", r#"{ "languages": {} }"#)
        .with("b.timeline.json", "{}")
        .with("a.timeline.json", r#"{ "next": "b.timeline.json", "skippable": false,
            "slots": [{ "name": "hero" }], "strings": "a.strings.json", "tracks": [
            { "type": "audio", "target": "Bell", "if": { "variable": "loud" }, "cues": [{ "t": 0, "duration": 1, "clip": "a.wav", "sync": "free" }] },
            { "type": "dialogue", "lines": [{ "start": 0, "end": 1, "text": "Hi", "overrun": "hold" }] },
            { "type": "control", "clips": [{ "start": 0, "subdirector": true, "timeline": "b.timeline.json", "bindings": { "hero": "Ann" } }] },
            { "type": "signal", "markers": [{ "t": 1, "action": "ring", "once": true, "lasting": true, "direction": "both" }] }] }"#);
    let wanted = "`next`, `skippable`, slots, the `bindings` of clips, the `direction` of markers, \
        the `lasting` of markers, the `once` of markers, the `overrun` of lines, the `sync` of cues, \
        the conditions of tracks, the positions of sounds, translations in a.timeline.json";
    assert_eq!(left_out(&project), [wanted]);
}

#[test]
fn export_lists_nothing_when_all_is_carried() {
    let project = Project::new().with("a.timeline.json", r#"{ "skippable": true, "tracks": [
        { "type": "camera", "shots": [{ "start": 0, "end": 2, "camera": "Eye", "blend": { "duration": 1, "ease": "linear" } }] },
        { "type": "signal", "markers": [{ "t": 1, "action": "ring", "once": false, "direction": "forward" }] },
        { "type": "flow", "items": [{ "t": 2, "label": "quiet" }] }] }"#);
    let run = project.run("export a.timeline.json --out cut.otio");
    assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""));
}

#[test]
fn export_follows_the_directors_of_a_scene_and_comes_back() {
    let project = Project::new()
        .with("a.timeline.json", r#"{ "duration": 9, "tracks": [
            { "type": "control", "target": "Inner", "clips": [{ "start": 2, "subdirector": true }] },
            { "type": "signal", "markers": [{ "t": 1.01, "action": "setVariable", "params": { "name": "seen", "value": 1 } }] },
            { "type": "flow", "items": [{ "t": 3, "label": "quiet" }] }] }"#)
        .with("b.timeline.json", r#"{ "duration": 3, "tracks": [{ "type": "camera", "shots": [{ "start": 1, "end": 3, "camera": "Eye" }] }] }"#)
        .with("a.scene.json", r#"{ "entities": [{ "name": "Other", "director": { "timeline": "b.timeline.json" } },
            { "name": "Outer", "director": { "timeline": "a.timeline.json" }, "children": [
                { "name": "Inner", "director": { "timeline": "b.timeline.json" }, "children": [{ "name": "Eye" }] }] }] }"#);
    assert!(
        project
            .run("export a.scene.json --out first.otio")
            .stderr
            .contains("chooses another: `Outer`")
    );
    assert_eq!(project.run("export a.scene.json --director Outer --out cut.otio").status, Some(0));
    let imported = Imported::new(std::fs::read(project.0.path().join("cut.otio")).unwrap());
    assert_eq!(shots(&imported), ["3 Eye"]);
    assert_eq!(
        entries(&imported.trace(&json!([]), "--fps 1"), "@marker", "action"),
        ["1.01 setVariable"]
    );
    assert_near(&imported.states(&[2.0])[0]["variables"], &json!({ "seen": 1 }));
}

#[test]
fn every_sample_plays_to_its_end_and_returns_with_the_same_times() {
    for path in corpus("otio", ".otio") {
        let imported = Imported::new(std::fs::read(&path).unwrap());
        let journal = imported.trace(&json!([]), "--fps 1");
        assert!(journal.iter().any(|line| line["type"] == "@shot"), "{path:?}");
        let Some(mut found) = read_in_python(&export_again(&imported)) else { continue };
        assert_near(&journal.last().unwrap()["at"], &found[0]["duration"]);
        let timecode = imported.losses.contains("taken for a start timecode");
        for edit in &mut found {
            let origin = edit["clips"][0]["start"].as_f64().filter(|_| timecode).unwrap_or(0.0);
            for clip in edit["clips"].as_array_mut().unwrap() {
                clip["start"] = (clip["start"].as_f64().unwrap() - origin).into();
                // A cue finds its file by name.
                if clip["audio"] == true {
                    clip["url"] = Value::Null;
                }
            }
        }
        for key in ["duration", "clips"] {
            assert_near(&found[1][key], &found[0][key]);
        }
    }
}

#[test]
fn python_reads_the_demo_timelines_with_the_times_that_they_play_at() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/timelines");
    let files = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    let files: Vec<_> =
        files.filter(|it| it.to_string_lossy().ends_with(".timeline.json")).collect();
    let project = Project::new();
    let edits: Vec<_> =
        (0..files.len()).map(|index| project.0.path().join(format!("{index}.otio"))).collect();
    for (file, edit) in files.iter().zip(&edits) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cueline"));
        let output = command.arg("export").arg(file).arg("--out").arg(edit).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
    let Some(found) = read_in_python(&edits) else { return };
    let (mut game, mut compared) = (Headless::new(), 0);
    for (file, edit) in files.iter().zip(found) {
        let handle = game.world_mut().load::<Timeline>(file).unwrap();
        let timeline = game.world().assets().get(&handle).unwrap();
        // An edit has the time that slow motion really takes.
        if inspect::lanes(&timeline).iter().any(|lane| &*lane.kind == "time") {
            assert!(edit["duration"].as_f64().unwrap() > timeline.duration().as_seconds());
            continue;
        }
        assert_near(&edit["duration"], &timeline.duration().as_seconds().into());
        let is_near = |found: &Value, wanted: f64| (found.as_f64().unwrap() - wanted).abs() < 1e-6;
        for lane in inspect::lanes(&timeline) {
            for item in &lane.items {
                let start = item.start.as_seconds();
                let end = item.end.unwrap_or(item.start).min(timeline.duration()).as_seconds();
                let is_there = match &*lane.kind {
                    "camera" | "audio" => edit["clips"].as_array().unwrap().iter().any(|clip| {
                        clip["audio"] == (&*lane.kind == "audio")
                            && is_near(&clip["start"], start)
                            && is_near(&clip["length"], end - start)
                    }),
                    "signal" => edit["markers"]
                        .as_array()
                        .unwrap()
                        .iter()
                        .any(|it| it[0] == *item.label && is_near(&it[1], start)),
                    _ => continue,
                };
                assert!(is_there, "{item:?} of {file:?} is not in {edit}");
                compared += 1;
            }
        }
    }
    assert!(compared > 50, "{compared}");
}

#[test]
fn export_puts_items_where_they_play_under_time_clips_and_stretched_lines() {
    let project = Project::new()
        .with("a.timeline.json", r#"{ "duration": "auto", "frameRate": 1, "tracks": [
            { "type": "time", "clips": [{ "start": 0, "end": 1, "rate": 0.5 }] },
            { "type": "signal", "markers": [{ "t": 4, "action": "last" }] },
            { "type": "control", "clips": [{ "start": 1, "duration": 3, "subdirector": true, "timeline": "b.timeline.json" }] }] }"#)
        .with("b.timeline.json", r#"{ "duration": 3, "tracks": [{ "type": "dialogue", "lines": [
            { "start": 0, "end": 1, "voice": "v.wav" }, { "start": 1, "voice": "v.wav" }] }] }"#)
        .with("v.wav", crate::tools::wav(1000, [0; 2000]));
    assert_eq!(left_out(&project).len(), 1);
    let edit: Value =
        serde_json::from_slice(&std::fs::read(project.path("cut.otio")).unwrap()).unwrap();
    let ranges = |stack: &Value| {
        let range = |it: &Value| {
            ["start_time", "duration"].map(|key| it["marked_range"][key]["value"].as_f64().unwrap())
        };
        Vec::from_iter(stack["markers"].as_array().unwrap().iter().map(range))
    };
    assert_eq!(ranges(&edit["tracks"]), [[6.0, 0.0]]);
    let nested = &edit["tracks"]["children"][0]["children"][1];
    assert_eq!(ranges(nested), [[0.0, 2.0], [2.0, 2.0]]);
    assert_eq!(nested["source_range"]["duration"]["value"], 4.0);
}
