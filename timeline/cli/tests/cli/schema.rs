//! `cueline schema`, and the schemas that it gives.

mod readers;

use std::path::Path;
use std::process::Command;

use cueline_engine::assets::{Source, parse_json};
use cueline_timeline::manifest;
use cueline_timeline::schema::FileKind;
use cueline_timeline::testing::Headless;
use jsonschema::Validator;
use serde_json::{Value, json};

use crate::{Project, repository};

fn read(path: &Path) -> Value {
    let source = Source::decode(path, &std::fs::read(path).unwrap()).unwrap();
    parse_json(&source, &mut Vec::new(), |root| Ok(root.to_value())).unwrap()
}

/// Also checks the schema against the standard's own.
fn validator(schema: &Value) -> Validator {
    jsonschema::validator_for(schema).unwrap()
}

fn with_track(track: Value) -> Value {
    json!({ "tracks": [track] })
}

fn with_marker(action: &str, params: Value) -> Value {
    with_track(
        json!({ "type": "signal", "markers": [{ "t": 1, "action": action, "params": params }] }),
    )
}

fn with_key(property: &str, value: Value) -> Value {
    with_track(
        json!({ "type": "property", "property": property, "keys": [{ "t": 0, "value": value }] }),
    )
}

#[test]
fn the_committed_schemas_are_the_output() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cueline"));
    command.args(["schema", "--out", "schemas", "--check"]).current_dir(repository());
    let output = command.output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "run `cueline schema --out schemas`\n{said}");
    let files = std::fs::read_dir(repository().join("schemas")).unwrap();
    assert_eq!(files.count(), FileKind::ALL.len());
}

#[test]
fn every_asset_and_preset_validates_with_and_without_the_game() {
    let mut game = Headless::new();
    for folder in ["assets/scenes", "assets/bevy"] {
        assert!(manifest::read(game.world_mut(), repository().join(folder)).unwrap());
    }
    let mut files = Vec::new();
    for folder in ["assets", "timeline/src/effects/presets", "tests/cutscenes"] {
        let all = walkdir::WalkDir::new(repository().join(folder)).into_iter();
        // What is under `tools` is input for the scripts that make the assets.
        let ours = all.filter_entry(|it| it.file_name() != "tools").map(|it| it.unwrap());
        let json = ours.filter(|it| it.path().extension().is_some_and(|suffix| suffix == "json"));
        // A staging record is the command's own, and nobody writes one.
        let json = json.filter(|it| !it.path().to_string_lossy().ends_with(".staging.json"));
        files.extend(json.map(|it| (FileKind::of(it.path()).unwrap(), it.into_path())));
    }
    assert!(files.len() > 50, "{}", files.len());
    for &kind in FileKind::ALL {
        for validator in [kind.schema(), kind.schema_for(game.world())].iter().map(validator) {
            for (_, path) in files.iter().filter(|(other, _)| *other == kind) {
                if let Err(fault) = validator.validate(&read(path)) {
                    panic!("{} at {}: {fault}", path.display(), fault.instance_path());
                }
            }
        }
    }
}

#[test]
fn a_typical_mistake_fails_and_its_mend_passes() {
    use FileKind::*;
    let track = |text: &str| format!(r#"{{ "tracks": [{{ {text} }}] }}"#);
    let entity = |text: &str| format!(r#"{{ "entities": [{{ {text} }}] }}"#);
    let key = with_key("light.intensity", json!(2)).to_string();
    let burst = with_marker("emitter.burst", json!({ "count": 5 })).to_string();
    let signal = track(r#""type": "signal", "markers": [{ "t": 1, "action": "roar" }]"#);
    let shot = r#""type": "camera", "shots": [{ "start": 0, "end": 1,
        "camera": { "follow": "A", "ease": "sineIn", "rotation": [0, 0, 0] } }]"#;
    let flow = r#""type": "flow", "items": [{ "t": 1, "hold": "ask" }]"#;
    let clip = r#"{ "tracks": [{ "trait": "Transform", "field": "x", "keys": [{"t":0,"v":1}] }] }"#;
    let cases = [
        (Timeline, r#"{ "duration": 4 }"#.to_owned(), "duration", "duraton"),
        (Timeline, r#"{ "duration": 4 }"#.into(), "4", "-4"),
        (Timeline, r#"{ "version": 1 }"#.into(), "1", "2"),
        (Timeline, signal.clone(), "signal", "singal"),
        (Timeline, signal.clone(), "markers", "cues"),
        (Timeline, signal.clone(), r#""t": 1,"#, ""),
        (Timeline, signal, "1", r#""soon""#),
        (Timeline, key.clone(), "intensity", "intensty"),
        (Timeline, key.clone(), "light", "ligth"),
        (Timeline, key, "2", "[1, 2, 3]"),
        (Timeline, burst, "count", "number"),
        (Timeline, track(shot), "sineIn", "easeIn"),
        (Timeline, track(shot), "rotation", "position"),
        (Timeline, track(flow), r#""hold""#, r#""label": "a", "hold""#),
        (Scene, entity(r#""transform": {}"#), "transform", "transfrom"),
        (Scene, entity(r#""transform": { "position": [1, 2, 3] }"#), ", 3", ""),
        (Scene, entity(r#""active": true"#), r#""active": true"#, r#""position": [1, 2, 3]"#),
        (Scene, entity(r##""light": { "color": "#ff0000" }"##), "#ff0000", "red"),
        (Scene, entity(r#""director": { "timeline": "a" }"#), r#""timeline": "a""#, ""),
        (Scene, entity(r#""children": [{ "name": "a" }]"#), r#""a""#, r#""a/b""#),
        (Prefab, r#"{ "root": {} }"#.into(), "root", "entities"),
        (Effect, r#"{ "layers": [{ "emitter": { "opacity": 1 } }] }"#.into(), "1", "100"),
        (Clip, clip.into(), r#""v""#, r#""value""#),
        (Strings, r#"{ "languages": { "fr": { "a": { "text": "b" } } } }"#.into(), "text", "txt"),
        (Actions, r#"{ "actions": [{ "name": "pay" }] }"#.into(), "name", "description"),
        (Actions, r#"{ "properties": { "a.b": { "kind": "flag" } } }"#.into(), "flag", "bool"),
        (Assets, r#"{ "dust": "a.json" }"#.into(), r#""a.json""#, "3"),
        (Script, r#"[{ "at": 1, "op": "skip", "entity": "A" }]"#.into(), "skip", "seek"),
    ];
    for &kind in FileKind::ALL {
        let validator = validator(&kind.schema());
        let is_valid = |text: &str| validator.is_valid(&serde_json::from_str(text).unwrap());
        for (_, sound, right, wrong) in cases.iter().filter(|case| case.0 == kind) {
            assert!(is_valid(sound), "{sound}");
            assert!(!is_valid(&sound.replace(right, wrong)), "{sound} with {wrong}");
        }
    }
}

#[test]
fn every_field_is_described_and_its_default_is_valid() {
    let nouns = "target entity clip sound prefab timeline model effect texture property action \
        label bus variable";
    for kind in FileKind::ALL {
        let schema = kind.schema();
        let defs = schema["$defs"].as_object().into_iter().flat_map(|defs| defs.values());
        let objects = defs.chain([&schema]).filter_map(|it| it["properties"].as_object());
        let (mut fields, mut defaults) = (Vec::new(), Vec::new());
        for (key, field) in objects.flatten() {
            let description = field["description"].as_str().unwrap_or_default();
            assert!(description.ends_with('.'), "{key}: {field}");
            assert_eq!(description.contains("Default:"), field.get("default").is_some(), "{key}");
            if let Some(noun) = field["x-names"].as_str() {
                let is_text = field["type"] == "string" || field["type"][0] == "string";
                assert!(nouns.split(' ').any(|it| it == noun) && is_text, "{key}");
            }
            if let Some(default) = field.get("default") {
                fields.push(field);
                defaults.push(default);
            }
        }
        if !fields.is_empty() {
            let defs = schema.get("$defs").cloned().unwrap_or(json!({}));
            let all = validator(&json!({ "prefixItems": fields, "$defs": defs }));
            all.validate(&json!(defaults)).unwrap();
        }
    }
}

#[test]
fn assets_json_may_name_its_schema() {
    let run = Project::new()
        .with("assets.json", r#"{ "$schema": "assets.schema.json", "intro": "a.timeline.json" }"#)
        .with("a.timeline.json", r#"{ "$schema": "timeline.schema.json" }"#)
        .with("a.scene.json", r#"{ "entities": [{ "director": { "timeline": "intro" } }] }"#)
        .run("trace a.scene.json");
    assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""));
}

#[test]
fn the_schema_of_assets_json_is_no_id() {
    let project = Project::new()
        .with("assets.json", r#"{ "$schema": "a.timeline.json" }"#)
        .with("a.timeline.json", "{}")
        .with("a.scene.json", r#"{ "entities": [{ "director": { "timeline": "$schema" } }] }"#);
    let run = project.run("deps a.scene.json");
    assert!(run.status == Some(1) && run.stdout.contains("missing timeline `$schema`"));
    assert!(!run.stdout.contains("a.timeline.json"), "{}", run.stdout);
    assert_eq!(project.run("trace a.scene.json").status, Some(2));
    assert_ne!(project.run("pack a.scene.json --out dist").status, Some(0));
    assert!(!project.0.path().join("dist").exists());
}

#[test]
fn a_games_additions_are_completed_and_others_refused() {
    let project = Project::new().with(
        "actions.json",
        r##"{ "actions": [{ "name": "pay", "params": { "type": "Object", "required": ["coins"],
               "properties": { "coins": { "type": "integer" }, "note": { "$ref": "#/$defs/gone" },
                               "item": { "type": "string", "x-asset": "prefab" } } } }],
             "properties": [{ "name": "torch.heat", "kind": "number" }],
             "components": ["torch"], "tracks": ["rumble", "rum/ble", "天気"] }"##,
    );
    let run = project.run("schema --out out --assets .");
    assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""));
    let written = |name| read(&project.0.path().join(format!("out/{name}.schema.json")));

    let schema = written("timeline");
    let marker = &schema["$defs"]["Marker"];
    assert!(marker["properties"]["action"]["examples"].as_array().unwrap().contains(&json!("pay")));
    let params = &marker["allOf"].as_array().unwrap().last().unwrap()["then"]["properties"];
    assert_eq!(params["params"]["properties"]["item"]["x-names"], "prefab");
    let timeline = validator(&schema);
    for (file, is_valid) in [
        (with_marker("pay", json!({ "coins": 3 })), true),
        (with_marker("pay", json!({ "coins": "many" })), false),
        (with_marker("pay", json!({})), false),
        (with_marker("unlisted", json!(1)), true),
        (with_key("torch.heat", json!(1)), true),
        (with_key("torch.heat", json!(true)), false),
        (with_key("torch.fuel", json!(1)), false),
        (with_track(json!({ "type": "rumble", "strength": 2 })), true),
        (with_track(json!({ "type": "rum/ble" })), true),
        (with_track(json!({ "type": "天気" })), true),
        (with_track(json!({ "type": "weather" })), false),
    ] {
        assert_eq!(timeline.is_valid(&file), is_valid, "{file}");
    }
    let scene = validator(&written("scene"));
    assert!(scene.is_valid(&json!({ "entities": [{ "children": [{ "torch": 3 }] }] })));
    assert!(!scene.is_valid(&json!({ "entities": [{ "lamp": {} }] })));
}

#[test]
fn check_names_what_is_stale_and_writes_nothing() {
    let project = Project::new().with("actions.json", r#"{ "tracks": ["rumble"] }"#);
    let run = project.run("schema --out out --check");
    assert!(run.status == Some(1) && run.stdout.contains("clip.schema.json is missing"));
    assert!(!project.0.path().join("out").exists());

    assert_eq!(project.run("schema --out out").status, Some(0));
    assert_eq!(project.run("schema --out out --check").status, Some(0));
    let run = project.run("schema --out out --assets . --check");
    assert!(run.status == Some(1) && run.stdout.contains("timeline.schema.json is out of date"));
    assert!(!run.stdout.contains("clip"), "{}", run.stdout);
}

#[test]
fn one_schema_is_printed_as_the_library_gives_it() {
    let run = Project::new().run("schema clip");
    assert_eq!(serde_json::from_str::<Value>(&run.stdout).unwrap(), FileKind::Clip.schema());
}

#[test]
fn unusable_input_is_refused_and_a_strangers_file_kept() {
    let project = Project::new().with("scene.schema.json", "{}").with("actions.json", "{");
    for (arguments, cause) in [
        ("schema --out .", "not a schema that Cueline wrote"),
        ("schema --out actions.json", "cannot make the folder"),
        ("schema scene --assets .", "broken JSON"),
        ("schema scene --assets nowhere", "no folder `nowhere`"),
        ("schema scen", "scene"),
    ] {
        let run = project.run(arguments);
        assert!(run.status == Some(2) && run.stderr.contains(cause), "{arguments}: {}", run.stderr);
    }
    assert_eq!(std::fs::read_dir(project.0.path()).unwrap().count(), 2);
    assert_eq!(read(&project.0.path().join("scene.schema.json")), json!({}));
}
