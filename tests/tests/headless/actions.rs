//! Typed params that name assets and entities, and `actions.json`.

use std::collections::BTreeMap;

use cueline_engine::actions::{Action, Target};
use cueline_engine::assets::{Fields, Handle, Loader};
use cueline_engine::glam::Vec3;
use cueline_engine::scene::Prefab;
use cueline_engine::{Diagnostic, World};
use cueline_tests::{Probe, STAGE, scene_in, try_scene};
use cueline_timeline::testing::Headless;
use cueline_timeline::tracks::{Schedule, Track};
use cueline_timeline::{Sequencing, manifest};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
struct Give {
    item: Handle<Prefab>,
    to: Option<Target>,
}

#[derive(Clone, Deserialize)]
struct Chest {
    loot: Vec<Handle<Prefab>>,
}

struct Torch(Vec3);

struct Rumble;

impl Track for Rumble {
    fn read(_: &mut Fields<'_>, _: &mut Schedule, _: &mut Loader<'_>) -> Result<Self, Diagnostic> {
        Ok(Self)
    }
}

fn game() -> Headless {
    let mut game = Headless::new();
    let world = game.world_mut();
    let give = Action::typed("give", |call, Give { item, to }| {
        let item = call.world.assets().get(&item).unwrap();
        item.spawn(call.world, item.name(), Some(to.map_or(call.target, Target::entity)));
    });
    world.add_action(give.lasting());
    world.add_action(Action::new("cheer", |_| {}));
    world.add_component::<Chest>("chest");
    world.add_property("torch.tip", |torch: &mut Torch| &mut torch.0);
    world.add_track_kind::<Rumble>("rumble");
    game
}

const SWORD: (&str, &str) =
    ("items/sword.prefab.json", r#"{ "id": "blade", "root": { "name": "Sword" } }"#);
const CAST: &str = r#"[{ "name": "Ann", "children": [{ "name": "Hand" }] }, { "name": "Bob" },
    { "name": "Stage", "children": [{ "name": "Prop" }],
      "director": { "timeline": "cuts/main.timeline.json", "bindings": { "hero": "Ann" } } }]"#;

/// `Stage` plays a `give` with each of these params, at 1, 2, … seconds. Each is on its own line.
fn giving(game: Headless, params: &[Value]) -> Headless {
    let markers = (1..)
        .zip(params)
        .map(|(t, params)| json!({ "t": t, "action": "give", "params": params }).to_string());
    let timeline = format!(
        "{{ \"slots\": [{{ \"name\": \"hero\" }}], \"tracks\": [{{ \"type\": \"signal\", \"markers\": [\n{}] }}] }}",
        markers.collect::<Vec<_>>().join(",\n")
    );
    try_scene(game, CAST, &[SWORD, ("cuts/main.timeline.json", &timeline)]).unwrap()
}

fn faults(world: &World) -> Vec<&str> {
    world.diagnostics().iter().map(Diagnostic::message).collect()
}

#[test]
fn params_name_assets_and_entities_whether_watched_or_skipped() {
    for skips in [false, true] {
        let mut game = giving(
            game(),
            &[
                json!({ "item": "../items/sword.prefab.json", "to": "$hero/Hand" }),
                json!({ "item": "blade", "to": "Prop" }),
                json!({ "item": "blade" }),
                json!({ "item": "blade", "to": "Prop/Sword" }),
            ],
        );
        game.at(0.5);
        if skips {
            game.director("Stage").unwrap().skip();
        }
        game.at(5.0);
        for path in ["Ann/Hand/Sword", "Stage/Prop/Sword", "Stage/Sword", "Stage/Prop/Sword/Sword"]
        {
            assert!(game.has(path), "{path}");
        }
        assert_eq!(faults(game.world()), [""; 0]);
        let journaled = game.world().journal().iter().find_map(|entry| entry.get("params"));
        assert_eq!(journaled.unwrap()["to"], "$hero/Hand");
    }
}

#[test]
fn a_nested_timeline_finds_its_own_cast_up_to_its_last_instant() {
    let outer = r#"{ "tracks": [{ "type": "control", "target": "Prop", "clips": [{ "start": 0,
        "subdirector": true, "timeline": "../inner.timeline.json", "bindings": { "hero": "Bob" } }] }] }"#;
    let inner = r#"{ "duration": 1, "tracks": [{ "type": "signal", "markers": [
        { "t": 1, "action": "give", "params": { "item": "blade", "to": "$hero" } }] }] }"#;
    let files = [SWORD, ("cuts/main.timeline.json", outer), ("inner.timeline.json", inner)];
    assert!(scene_in(game(), CAST, &files).at(2.0).has("Bob/Sword"));
}

#[test]
fn a_missing_asset_and_a_misspelt_slot_are_reported_at_load_with_their_places() {
    let game = giving(
        game(),
        &[json!({ "item": "blad" }), json!({ "item": "blade", "to": "$heor/Hand" })],
    );
    assert_eq!(
        faults(game.world()),
        ["cannot find the prefab `blad`", "the timeline declares no slot `heor`"]
    );
    let found = game.world().diagnostics().iter();
    let found: Vec<_> = found
        .map(|it| (it.place().unwrap().line_and_column().unwrap(), it.help().unwrap()))
        .collect();
    assert_eq!(found, [((2, 41), "did you mean `blade`?"), ((3, 54), "did you mean `hero`?")]);
}

#[test]
fn a_name_that_leads_nowhere_fails_the_action() {
    let mut game =
        giving(game(), &[json!({ "item": "blade", "to": "Gate" }), json!({ "item": "axe" })]);
    game.world_mut().diagnostics_mut().take();
    assert!(!game.at(3.0).has("Stage/Sword"));
    assert_eq!(
        faults(game.world()),
        [
            "action `give`: `to`: no entity `Gate` under `Stage`",
            "action `give`: `item`: cannot find the prefab `axe`",
        ]
    );
}

#[test]
fn a_component_loads_the_assets_that_it_names() {
    let entities = r#"[{ "name": "Full", "chest": { "loot": ["blade"] } }, { "name": "Bad", "chest": { "loot": ["axe"] } }]"#;
    let game = try_scene(game(), entities, &[SWORD]).unwrap();
    let world = game.world();
    let chest = |name| world.get::<Chest>(world.find(name).unwrap());
    assert_eq!(world.assets().get(&chest("Full").unwrap().loot[0]).unwrap().name(), "Sword");
    assert!(chest("Bad").is_none());
    assert_eq!(faults(world), ["cannot find the prefab `axe`; `chest` is ignored"]);
}

#[test]
fn a_sequence_action_that_needs_params_is_reported_at_load() {
    let entities = r#"[{ "name": "A", "onSequence": { "onStart": "cheer", "onEnd": "give" } }]"#;
    let game = try_scene(game(), entities, &[]).unwrap();
    assert_eq!(faults(game.world()), ["the action `give` needs params: missing field `item`"]);
}

#[test]
#[expect(dead_code, reason = "only the types' shapes matter")]
fn a_schema_is_traced_from_plain_serde_and_agrees_with_it() {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    enum Mood {
        Calm,
        Angry { at: Target },
    }
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Either {
        Number(f64),
        Word(String),
    }
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Params {
        either: Either,
        count: std::num::NonZeroU8,
        mood: Mood,
        #[serde(alias = "pos")]
        at: Vec3,
        #[serde(default)]
        tags: BTreeMap<String, Option<bool>>,
        then: Option<Box<Params>>,
    }
    let typed = Action::typed("act", |_, _: Params| {});
    let vector =
        json!({ "type": "array", "minItems": 3, "maxItems": 3, "items": { "type": "number" } });
    let angry = json!({ "type": "object", "properties": { "at": { "type": "string", "x-target": true } }, "required": ["at"] });
    assert_eq!(
        typed.schema(),
        json!({
            "type": "object",
            "properties": {
                "either": {},
                "count": { "type": "integer", "minimum": 0, "maximum": 255 },
                "mood": { "anyOf": [{ "enum": ["calm"] }, { "type": "object", "properties": { "angry": angry }, "required": ["angry"] }] },
                "at": vector, "pos": vector,
                "tags": { "type": "object", "additionalProperties": { "anyOf": [{ "type": "boolean" }, { "type": "null" }] } },
                "then": {}
            },
            "required": ["either", "count", "mood"],
            "additionalProperties": false
        })
    );

    let stand_in = Action::stand_in("act", typed.schema());
    for (key, value, fits) in [
        ("count", json!("7"), true),
        ("count", json!(300), false),
        ("count", json!(1.5), false),
        ("count", json!(null), false),
        ("mood", json!("CALM"), true),
        ("mood", json!("sad"), false),
        ("mood", json!({ "angry": { "at": "$hero" } }), true),
        ("mood", json!({ "angry": { "at": [] } }), false),
        ("pos", json!([1, 2]), false),
        ("tags", json!({ "a": "true", "b": null }), true),
        ("tags", json!({ "a": 3 }), false),
        ("extra", json!(1), false),
    ] {
        let mut params = json!({ "either": 1, "count": 1, "mood": "calm", "pos": [0, 0, 0] });
        params[key] = value;
        assert_eq!([&typed, &stand_in].map(|it| it.check(&params).is_ok()), [fits; 2], "{params}");
    }
}

fn tool(manifest: &str) -> Headless {
    let mut tool = Headless::new();
    tool.add_file("actions.json", manifest);
    assert!(manifest::read(tool.world_mut(), "").unwrap());
    tool
}

#[test]
fn an_export_holds_only_the_games_own_and_spares_a_newer_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("actions.json");
    manifest::export(game().world(), &folder).unwrap();
    let give = json!({ "type": "object", "required": ["item"], "properties": {
        "item": { "type": "string", "x-asset": "prefab" }, "to": { "type": "string", "x-target": true } } });
    assert_eq!(
        serde_json::from_slice::<Value>(&std::fs::read(&path).unwrap()).unwrap(),
        json!({
            "version": 1,
            "actions": [{ "name": "cheer", "lasting": false, "params": {} }, { "name": "give", "lasting": true, "params": give }],
            "properties": [{ "name": "torch.tip", "kind": "vec3" }],
            "components": ["chest"],
            "tracks": ["rumble"]
        })
    );

    std::fs::write(&path, r#"{ "version": 2 }"#).unwrap();
    assert!(manifest::export(game().world(), &folder).unwrap_err().message().contains("newer"));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), r#"{ "version": 2 }"#);
}

#[test]
fn stand_ins_report_what_the_game_would() {
    let params =
        [json!({ "item": "axe", "to": "$heor" }), json!({ "item": "blade", "to": "Gate" })];
    let tool = tool(&manifest::to_json(game().world()).to_string());
    let [mut game, mut tool] = [game(), tool].map(|world| giving(world, &params));
    assert_eq!(faults(tool.at(3.0).world()), faults(game.at(3.0).world()));
    assert_eq!(faults(tool.world()).len(), 4);
}

#[test]
fn the_games_properties_components_and_tracks_are_known_to_a_tool() {
    let timeline = r#"{ "slots": [{ "name": "box", "required": true, "components": ["chest"] }], "tracks": [
        { "type": "rumble", "pulses": [1] },
        { "type": "property", "target": "$box", "property": "torch.tip.y", "keys": [{ "t": 0, "value": 2 }] }] }"#;
    let entities = r#"[{ "name": "Box", "chest": { "loot": [] },
        "director": { "timeline": "main.timeline.json", "bindings": { "box": "Box" } } }]"#;
    let tool = tool(&manifest::to_json(game().world()).to_string());
    let mut tool = scene_in(tool, entities, &[("main.timeline.json", timeline)]);
    assert_eq!(tool.at(1.0).value("Box", "torch.tip"), json!([0.0, 2.0, 0.0]));
}

#[test]
fn a_hand_written_file_may_be_a_list_or_a_map() {
    let timeline = r#"{ "tracks": [{ "type": "signal", "markers": [{ "t": 1, "action": "roar" }, { "t": 2, "action": "open" }] }] }"#;
    for text in [
        r#"{ "actions": ["roar", { "name": "open", "lasting": "true", "params": null }, ] } // ours"#,
        r#"{ "actions": { "roar": {}, "open": { "lasting": true } } }"#,
        r#"[{ "name": "open", "lasting": true }]"#,
    ] {
        let mut tool = scene_in(tool(text), STAGE, &[("main.timeline.json", timeline)]);
        tool.director("Stage").unwrap().skip();
        assert_eq!(tool.journal().markers(), ["open"], "{text}");
    }
}

#[test]
fn malformed_entries_are_reported() {
    let tool = tool(
        r#"{ "actions": [{ "lasting": true }, { "name": "pay", "params": { "coins": "integer" } }, "pay"] }"#,
    );
    assert_eq!(
        faults(tool.world()),
        [
            "`name` is missing; this entry is left out",
            "`coins` is no keyword of JSON Schema; `params` is ignored",
            "`pay` is given twice; this entry is left out",
        ]
    );
}
