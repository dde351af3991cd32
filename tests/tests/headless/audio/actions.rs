//! `audio.play` and `audio.stop`.

use cueline_tests::try_scene;
use cueline_timeline::testing::Laws;
use serde_json::Value;

use super::*;

fn markers(duration: f64, markers: &[(f64, &str, Value)]) -> String {
    let marker = |(t, action, params): &(f64, &str, Value)| json!({ "t": t, "action": format!("audio.{action}"), "params": params });
    let markers: Value = markers.iter().map(marker).collect();
    json!({ "duration": duration, "tracks": [{ "type": "signal", "markers": markers }] })
        .to_string()
}

fn theme() -> Value {
    json!({ "clip": "ramp.wav", "name": "theme", "bus": "music", "loop": true })
}

#[test]
fn music_outlives_its_timeline_its_scene_and_a_snapshot() {
    let mut game = play(&markers(1.0, &[(0.5, "play", theme())]));
    game.add_file("empty.scene.json", r#"{ "entities": [] }"#);
    game.at(2.0).world_mut().replace_scene("empty.scene.json").unwrap();
    assert_eq!([game.at(5.5).offset(3.0), game.offset(5.0)], [2.5, 0.5]);

    let mut other = studio();
    other.world_mut().restore(&game.world_mut().snapshot().unwrap()).unwrap();
    let voices = json!([{ "clip": "ramp.wav", "position": 1.5, "paused": false }]);
    assert_eq!(state(other.at(6.0).world())["voices"], voices);
}

#[test]
fn a_loop_that_is_asked_for_twice_plays_once() {
    for params in [theme(), json!({ "clip": "ramp.wav", "loop": true })] {
        let mut game = play(&markers(2.0, &[(0.0, "play", params.clone()), (1.0, "play", params)]));
        assert_eq!(game.at(2.0).offset(1.5), 1.5);
    }
}

#[test]
fn another_sound_under_one_name_crossfades() {
    let next = json!({ "clip": "flat.wav", "name": "theme", "volume": 0.5, "fade": 1 });
    let first = json!({ "clip": "flat.wav", "name": "theme", "loop": true });
    let mut game = play(&markers(2.0, &[(0.0, "play", first), (1.0, "play", next)]));
    game.at(3.0);
    assert_eq!([0.5, 1.5, 2.5].map(|instant| game.level(instant)), [0.5, 0.375, 0.25]);
}

#[test]
fn a_stop_fades_the_sound_of_its_name_or_all_that_the_action_started() {
    let flat = |name: &str| json!({ "clip": "flat.wav", "name": name, "volume": 0.5 });
    let mut game = play(&markers(
        3.0,
        &[
            (0.0, "play", flat("a")),
            (0.0, "play", flat("b")),
            (1.0, "stop", json!({ "name": "a", "fade": 1 })),
            (2.5, "stop", Value::Null),
        ],
    ));
    let sound = game.world_mut().load::<Sound>("flat.wav").unwrap();
    game.world_mut().play_sound(Playback::new(sound));
    game.at(3.0);
    assert_eq!([1.5, 2.25, 2.75].map(|instant| game.level(instant)), [0.875, 0.75, 0.5]);
}

#[test]
fn a_skip_starts_only_the_loops_that_watching_would_leave() {
    let timeline = markers(
        5.0,
        &[
            (1.0, "play", json!({ "clip": "flat.wav" })),
            (1.0, "play", json!({ "clip": "flat.wav", "name": "rain", "loop": true })),
            (2.0, "play", theme()),
            (3.0, "stop", json!({ "name": "rain", "fade": 1 })),
        ],
    );
    let mut game = play(&timeline);
    game.at(0.5).stage().skip();
    assert_eq!(game.at(2.0).offset(0.6), 0.1);
    Laws::of(|| Ok(play(&timeline))).check().unwrap().assert_kept();
}

#[test]
fn params_out_of_range_are_reported_at_load() {
    for (key, expected) in [("volume", "a volume from 0"), ("fade", "a fade of 0")] {
        let timeline = markers(1.0, &[(0.0, "play", json!({ "clip": "flat.wav", key: -1 }))]);
        let game = try_scene(studio(), STAGE, &[("main.timeline.json", &timeline)]).unwrap();
        let fault = game.world().diagnostics().iter().next().unwrap().to_string();
        assert!(fault.contains(expected) && fault.contains("main.timeline.json"), "{fault}");
    }
}
