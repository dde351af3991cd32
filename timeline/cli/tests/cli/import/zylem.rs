use cueline_engine::seconds;
use cueline_timeline::testing::state;
use serde_json::{Value, json};

use crate::Project;
use crate::tools::wav;

fn with_sounds(cutscene: &Value) -> Project {
    let sound = wav(8000, [1000; 8000]);
    Project::new()
        .with("a.json", cutscene.to_string())
        .with("theme.wav", &sound)
        .with("thud.wav", &sound)
}

fn cutscene() -> Value {
    let event = |time: f64, event: Value| json!({ "time": time, "event": event });
    let scene = |name: &str, start: f64, end: f64| {
        json!({ "name": name, "start": start, "end": end,
                "transitionIn": { "type": "wipe", "duration": 1, "easing": "easeIn" } })
    };
    json!({ "duration": 3, "cameras": [], "dollies": [],
        "scenes": [scene("One", 0.0, 2.0), scene("Two", 2.0, 5.0)],
        "tracks": [
        { "kind": "event", "items": [
            event(0.0, json!({ "type": "emit", "name": "begin", "payload": { "n": 1 } })),
            event(1.0, json!({ "type": "playAnimation", "entity": "a/b", "key": "wave" })),
            event(2.0, json!({ "type": "playSong", "song": "theme", "loop": true })),
            event(3.0, json!({ "type": "setVariable", "name": "met", "value": true })),
            event(4.0, json!({ "type": "stopSong", "song": "other" })),
            event(4.5, json!({ "type": "dance" })),
        ] },
        { "kind": "audio", "items": [
            { "time": 0.5, "kind": "sfx", "ref": "thud.wav", "loop": false, "volume": -20 },
            { "time": 0.6, "kind": "sfx", "ref": "absent", "loop": false, "volume": 0 },
        ] },
    ] })
}

#[test]
fn events_sounds_and_scenes_are_carried_over_and_the_rest_is_listed() {
    let project = with_sounds(&cutscene());
    let (mut game, losses) = project.imported("a.json");
    assert!(losses.contains("dance") && losses.contains("`absent`"), "{losses}");
    assert_eq!(losses.matches("warning:").count(), 2, "{losses}");

    game.run_for(seconds(6.0));
    let actions = ["begin", "engine.playClip", "audio.play", "setVariable", "audio.stop"];
    assert_eq!(game.journal().markers(), actions);
    assert!(!project.run("trace out/main.scene.json").stdout.contains("warning"));

    let verdict = project.run("verify out/main.scene.json");
    assert_eq!(verdict.status, Some(0), "{}", verdict.stdout);

    let written = std::fs::read(project.path("out/a.timeline.json")).unwrap();
    let timeline: Value = serde_json::from_slice(&written).unwrap();
    let (tracks, scenes) = (&timeline["tracks"], &timeline["tracks"][0]["scenes"]);
    assert_eq!(timeline["duration"], 5.0);
    assert_eq!(scenes[0]["transition"], Value::Null);
    assert_eq!(
        scenes[1]["transition"],
        json!({ "type": "wipe", "duration": 1.0, "ease": "quadIn" })
    );
    assert!((tracks[3]["cues"][0]["volume"].as_f64().unwrap() - 0.1).abs() < 1e-9);
}

#[test]
fn a_skip_delivers_variables_and_the_song_that_should_be_playing() {
    let (mut game, _) = with_sounds(&cutscene()).imported("a.json");
    game.run_for(seconds(0.1));
    game.director("Stage").unwrap().skip();
    game.run_for(seconds(0.1));
    assert_eq!(state(game.world())["variables"]["met"], true);
    assert_eq!(game.journal().markers(), ["begin", "audio.play", "setVariable", "audio.stop"]);
}
