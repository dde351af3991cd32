//! Every kind of text file, saved in the ways that editors and other programs save it.

use cueline_engine::assets::Encoding;
use serde_json::{Value, json};

use crate::Project;

/// Each file shows in the trace.
fn files() -> [(&'static str, Value); 9] {
    let accessor = |kind| json!({ "componentType": 5126, "type": kind, "count": 1 });
    let burst = json!({ "t": 0.25, "action": "emitter.burst", "params": { "count": 2 } });
    [
        (
            "s.scene.json",
            json!({ "entities": [{ "name": "Stage", "effect": "e.effect.json",
            "director": { "timeline": "t.timeline.json", "speed": 2 },
            "children": [{ "name": "Zoë", "model": "m.gltf",
                "animator": { "clips": [{ "name": "nod", "clip": "a.anim.json" }] } }] }] }),
        ),
        (
            "t.timeline.json",
            json!({ "duration": 3, "strings": "l.strings.json", "tracks": [
            { "type": "animation", "target": "Zoë", "clips": [{ "start": 0, "clip": "nod" }] },
            { "type": "control", "clips": [{ "start": 1, "prefab": "p.prefab.json" }] },
            { "type": "dialogue", "lines": [{ "id": "hi", "start": 0, "end": 2, "text": "Hi" }] }] }),
        ),
        ("p.prefab.json", json!({ "root": { "name": "Box", "transform": { "scale": 4 } } })),
        (
            "e.effect.json",
            json!({ "layers": [{ "name": "Dust", "emitter": { "rate": 0 } }],
            "timeline": { "tracks": [{ "type": "signal", "target": "Dust", "markers": [burst] }] } }),
        ),
        (
            "a.anim.json",
            json!({ "duration": 2,
            "tracks": [{ "trait": "Transform", "field": "y", "keys": [{ "t": 0, "v": 7 }] }] }),
        ),
        ("l.strings.json", json!({ "languages": { "fr": { "hi": { "text": "Ça va" } } } })),
        (
            "m.gltf",
            json!({ "asset": { "version": "2.0" }, "nodes": [{ "children": [1] }, {}],
            "accessors": [accessor("SCALAR")] }),
        ),
        ("actions.json", json!({ "version": 1, "actions": [] })),
        ("script.json", json!([{ "at": 0.75, "op": "dump" }])),
    ]
}

fn project(save: &dyn Fn(&str, &Value) -> Vec<u8>) -> Project {
    files()
        .iter()
        .fold(Project::new(), |project, (name, json)| project.with(name, save(name, json)))
}

const TRACE: &str =
    "trace s.scene.json --script script.json --lang fr --particles --until 1 --json";

fn with_numbers(json: &Value, respell: &dyn Fn(f64) -> Value) -> Value {
    match json {
        Value::Number(number) => respell(number.as_f64().unwrap()),
        Value::Array(list) => list.iter().map(|it| with_numbers(it, respell)).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(key, it)| (key.clone(), with_numbers(it, respell))).collect()
        }
        other => other.clone(),
    }
}

#[test]
fn every_way_of_saving_gives_the_same_state() {
    let states = |save: &dyn Fn(&str, &Value) -> Vec<u8>| {
        let run = project(save).run(TRACE);
        assert_eq!((run.status, &*run.stderr), (Some(0), ""));
        run.stdout.lines().filter(|line| line.contains("@state")).collect::<String>()
    };
    let clean = states(&|_, json| json.to_string().into());
    for sign in ["Ça va", "[0.0,7.0,0.0]", "[4.0,4.0,4.0]", r#""index":1"#, "velocity"] {
        assert!(clean.contains(sign), "no `{sign}` in {clean}");
    }
    for encoding in [Encoding::Utf8WithMark, Encoding::Utf16 { big_endian: false, mark: true }] {
        let by_hand = |json: &Value| format!("// A note.\n{json:#}").replace('\n', "\r\n");
        assert_eq!(states(&|_, json| encoding.encode(&by_hand(json))), clean);
    }
    assert_eq!(states(&|_, json| with_numbers(json, &Value::from).to_string().into()), clean);
    let quoted = |name: &str, json: &Value| match name {
        // glTF forbids it.
        "m.gltf" => json.to_string().into(),
        _ => with_numbers(json, &|number| number.to_string().into()).to_string().into(),
    };
    assert_eq!(states(&quoted), clean);
}

#[test]
fn a_file_that_is_cut_short_is_named() {
    for (cut, _) in files() {
        let save = |name: &str, json: &Value| {
            let bytes = json.to_string().into_bytes();
            bytes[..bytes.len() - usize::from(name == cut)].to_vec()
        };
        let said = project(&save).run(TRACE).stderr;
        assert!(said.contains("broken JSON") && said.contains(&format!("{cut}:1:")), "{said}");
    }
}

#[test]
fn an_import_takes_numbers_in_any_spelling() {
    let entity = |id: f64, name: &str, parent: Value| {
        json!({ "localId": id, "name": name,
            "traits": { "EntityAttributes": { "name": name, "parentId": parent } } })
    };
    let prefab = json!({ "name": "Lamp", "version": 1, "rootLocalId": 1,
        "entities": [entity(1.0, "Post", 0.0.into()), entity(2.0, "Bulb", "1".into())] });
    let run = Project::new()
        .with("in.json", prefab.to_string())
        .with("dump.json", r#"[{ "at": 0.1, "op": "dump" }]"#)
        .run("trace in.json --script dump.json --until 0.1");
    assert!(run.stdout.contains("/Bulb") && !run.stderr.contains("parent"), "{}", run.stderr);
}

#[test]
fn a_slip_in_a_scenegod_kind_is_pointed_out() {
    let scene = r#"{ "fps": 24, "duration": 1, "entities": [{ "id": "a", "kind": "camra" }] }"#;
    let run = Project::new().with("in.json", scene).run("import in.json --out out");
    assert!(run.stderr.contains("did you mean `camera`?"), "{}", run.stderr);
}
