use serde_json::{Value, json};

use crate::foreign::{Imported, assert_near, corpus, entity, entries, refusal};

const PLAY: &str = "a5cd1cfd-e3a5-4b6e-96d0-c8c5bb5f43f5";
const STOP: &str = "52f8c306-ee5f-4a2b-957b-bca9d99d9ec3";
const RATE: &str = "286d0bc0-1d5e-4b47-974d-b87119cb63df";
const SECOND: i32 = 4096;

/// Four seconds, with the slots `Mage` and `Foe`.
fn timeline(version: u32, tracks: Value, events: Value) -> Value {
    json!({ "version": version, "name": "Spell", "duration_ticks": 4 * SECOND, "timebase": "q12_seconds",
            "loop_mode": "once", "tracks": tracks, "events": events,
            "slots": [{ "id": "m", "name": "Mage", "required": true, "target": { "kind": "actor_ref" } },
                      { "id": "f", "name": "Foe", "required": false, "target": { "kind": "entity_ref" } }],
            "markers": [{ "id": "2", "name": "Hit", "tick": SECOND }, { "id": "1", "name": "Aim", "tick": SECOND },
                        { "id": "3", "name": "Hit", "tick": 2 * SECOND }] })
}

fn keys(keys: &[(i32, f64)]) -> Value {
    keys.iter().map(|(time, value)| json!({ "tick": time * SECOND, "value": value })).collect()
}

fn track(name: &str, property: &str, interpolation: &str, values: &[(i32, f64)]) -> Value {
    json!({ "name": name, "slot": "m", "property": property, "value_type": { "kind": "fixed" },
            "interpolation": interpolation, "keys": keys(values) })
}

fn values_at(file: &Value, name: &str, times: &[f64]) -> Value {
    let states = Imported::new(file.to_string()).states(times);
    states.iter().map(|state| entity(state, "Stage/Mage")["values"][name].clone()).collect()
}

#[test]
fn each_interpolation_has_its_curve() {
    for (ease, value) in
        [("linear", 4.0), ("step", 0.0), ("smoothstep", 2.5), ("ease_in", 1.0), ("ease_out", 7.0)]
    {
        let file =
            timeline(1, json!([track("Glow", "p", ease, &[(0, 0.0), (4, 16.0)])]), Value::Null);
        assert_near(&values_at(&file, "Glow", &[1.0]), &json!([value]));
    }
}

#[test]
fn tracks_on_one_property_stack_and_restore() {
    let mut tracks = [
        ("Boost", 1, "additive", 10.0),
        ("Lost", -1, "additive", 100.0),
        ("Top", 0, "absolute", 2.0),
    ]
    .map(|(name, priority, blend, value)| {
        let mut track = track(name, "p", "linear", &[(0, value)]);
        (track["priority"], track["blend"]) = (priority.into(), blend.into());
        track
    });
    tracks.iter_mut().for_each(|track| track["restore"] = "restore_initial".into());
    assert_near(
        &values_at(&timeline(2, json!(tracks), json!([])), "Lost", &[1.0, 5.0]),
        &json!([12, 0]),
    );
}

#[test]
fn a_section_has_an_offset_a_rate_and_lanes_of_its_own() {
    let sections = json!([{ "name": "Aim", "slot": "m", "property": "p", "value_type": { "kind": "vector", "length": 2 },
        "sections": [{ "start_tick": SECOND, "end_tick": 3 * SECOND, "source_offset_tick": 2 * SECOND,
            "rate_numerator": 2, "channels": [
                { "lane": 1, "interpolation": "step", "keys": keys(&[(0, 5.0), (5, 6.0)]) },
                { "lane": 0, "interpolation": "linear", "keys": keys(&[(0, 0.0), (10, 10.0)]) }] }] }]);
    let found = values_at(&timeline(3, sections, json!([])), "Aim", &[0.5, 1.0, 2.0, 2.75, 3.5]);
    assert_near(&found, &json!([[0, 0], [2, 5], [4, 5], [5.5, 6], [6, 6]]));
}

#[test]
fn markers_and_calls_become_actions() {
    let events = json!([{ "name": "Zap", "slot": "m", "function": "g", "keys": [{ "tick": 3 * SECOND, "arguments": {
        "power": { "kind": "literal", "value": 7 }, "at": { "kind": "slot", "slot": "f" } } }] }]);
    let imported = Imported::new(timeline(2, json!([]), events).to_string());
    let journal = imported.trace(&json!([]), "--until 4");
    assert_eq!(entries(&journal, "@marker", "action"), ["1 Aim", "1 Hit", "2 Hit", "3 Zap"]);
    let zap = journal.iter().find(|line| line["action"] == "Zap").unwrap();
    assert_eq!(
        json!([zap["target"], zap["params"]]),
        json!(["Stage/Mage", { "power": 7, "at": "$Foe" }])
    );
    let journal = imported.trace(
        &json!([{ "at": 0, "op": "seek", "entity": "Stage", "value": "Hit" }]),
        "--until 0.5",
    );
    assert_eq!(entries(&journal, "@marker", "action"), ["0 Aim", "0 Hit"]);
}

#[test]
fn an_emitter_gives_off_particles_only_from_play_to_stop() {
    let call = |function, time: i32| json!({ "slot": "m", "function": function, "keys": [{ "tick": time * SECOND }] });
    let emitter = json!({ "play_on_start": false, "continuous": true, "rate": 10, "lifetime": 60, "sprite": { "texture": "t" } });
    for (tracks, count) in
        [(json!([]), 20), (json!([track("Rate", RATE, "step", &[(0, 30.0)])]), 60)]
    {
        let effect = json!({ "version": 1, "timeline": timeline(2, tracks, json!([call(PLAY, 1), call(STOP, 3)])),
                             "layers": [{ "slot": "m", "content": { "kind": "emitter", "emitter": emitter } }] });
        let imported = Imported::new(effect.to_string());
        assert!(
            imported.losses.contains("the texture `t`")
                && imported.losses.contains("the slot `Foe`")
        );
        for (until, count) in [(0.9, 0), (3.9, count)] {
            let lines = imported.trace(&json!([]), &format!("--until {until} --particles"));
            let layers = lines.last().unwrap()["entities"].as_array().unwrap();
            let lists = layers.iter().filter_map(|layer| layer["particles"].as_array());
            let found: usize = lists.map(Vec::len).sum();
            assert!(found.abs_diff(count) <= 1, "{found} particles at {until} s, not {count}");
        }
    }
}

#[test]
fn a_malformed_track_is_listed_and_a_newer_file_refused() {
    let mut lost = track("Lost", "q", "linear", &[(0, 1.0)]);
    lost["slot"] = "nobody".into();
    let file = timeline(2, json!([lost, track("Kept", "p", "linear", &[(0, 3.0)])]), json!([]));
    assert!(Imported::new(file.to_string()).losses.contains("no slot has the id `nobody`"));
    assert_near(&values_at(&file, "Kept", &[1.0]), &json!([3]));
    assert!(refusal(timeline(4, json!([]), json!([])).to_string()).contains("a version up to 3"));
}

#[test]
fn every_sample_plays_to_its_end() {
    for path in corpus("epok", ".json") {
        let journal = Imported::new(std::fs::read(&path).unwrap()).trace(&json!([]), "--until 10");
        assert!(journal.iter().any(|line| line["action"] == "Impact"), "{path:?}");
        assert_eq!(journal.last().unwrap()["phase"], "end", "{path:?}");
    }
}
