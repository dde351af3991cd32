//! Sprites, their properties and their flipbook clips.

use cueline_engine::sprite::Sprite;
use cueline_engine::{Diagnostic, seconds};
use cueline_tests::{Probe, try_scene};
use cueline_timeline::testing::{Headless, Laws};
use serde_json::{Value, json};

fn try_hero(fields: &Value, tracks: &Value) -> Result<Headless, Diagnostic> {
    let mut hero = json!({ "name": "Hero", "director": { "timeline": "main.timeline.json" },
        "sprite": { "flipbook": { "columns": 4, "rows": 4 }, "frame": 15 },
        "animator": { "clips": [{ "name": "run", "frames": { "from": 4, "to": 7 }, "fps": 10, "loop": true },
            { "name": "fall", "frames": [12, 14, 13], "fps": 4, "loop": false }] } });
    fields.as_object().unwrap().iter().for_each(|(key, value)| hero[key] = value.clone());
    let timeline = json!({ "duration": 3, "tracks": tracks }).to_string();
    try_scene(Headless::new(), &json!([hero]).to_string(), &[("main.timeline.json", &timeline)])
}

fn hero(tracks: &Value) -> Headless {
    let game = try_hero(&json!({}), tracks).unwrap();
    assert!(game.world().diagnostics().is_empty(), "{:#?}", game.world().diagnostics());
    game
}

fn sprite(game: &Headless) -> Sprite {
    Sprite::clone(&game.world().get::<Sprite>(game.world().find("Hero").unwrap()).unwrap())
}

fn run_then_fall() -> Value {
    json!([{ "type": "animation", "clips": [{ "start": 0.5, "duration": 1, "clip": "run" },
            { "start": 1.3, "duration": 1.5, "clip": "fall" }] },
        { "type": "property", "property": "sprite.size.y", "keys": [{ "t": 0, "value": 1 }, { "t": 2, "value": 5 }] }])
}

#[test]
fn a_track_shows_the_same_frames_in_play_and_in_a_scrub_and_a_fade_switches_half_way() {
    let (mut played, mut scrubbed) = (hero(&run_then_fall()), hero(&run_then_fall()));
    scrubbed.at(2.9);
    let frames = [
        (0.4, 15),
        (0.5, 4),
        (0.799, 6),
        (0.8, 7),
        (0.9, 4),
        (1.39, 4),
        (1.41, 12),
        (1.6, 14),
        (2.7, 13),
    ];
    for (time, frame) in frames {
        scrubbed.director("Hero").unwrap().scrub(seconds(time));
        assert_eq!(
            (sprite(played.at(time)).frame, sprite(&scrubbed).frame),
            (frame, frame),
            "{time}"
        );
    }
    assert_eq!(sprite(&played).size.to_array(), [1.0, 5.0]);
}

#[test]
fn a_clip_plays_by_itself_and_loops_unless_it_says_not_to() {
    for (clip, frame) in [("run", 5), ("fall", 13)] {
        let mut game = hero(&json!([]));
        let entity = game.world().find("Hero").unwrap();
        game.world_mut().play_clip(entity, clip).unwrap();
        assert_eq!(sprite(game.at(4.1)).frame, frame);
    }
}

#[test]
fn faults_are_reported_with_their_place() {
    let clip = |frames, fps| json!({ "animator": { "clips": [{ "name": "a", "frames": frames, "fps": fps }] } });
    for (fields, why) in [
        (json!({ "sprite": null }), "needs a `sprite`"),
        (json!({ "sprite": { "frame": 1 } }), "from 0 to 0"),
        (json!({ "sprite": { "size": [1, 2, 3] } }), "a list of two"),
        (json!({ "sprite": { "region": [0, 0, 0, 4] } }), "at least a pixel"),
        (clip(json!([16]), 1.0), "shows frame 16, but the sprite has only 16"),
        (clip(json!([]), 1.0), "1 to 65,536 frames"),
        (clip(json!([0]), 1e9), "from 0.01 to 1000"),
    ] {
        let game = try_hero(&fields, &json!([])).unwrap();
        let said: String = game.world().diagnostics().iter().map(Diagnostic::to_string).collect();
        assert!(said.contains(why) && said.contains("main.scene.json"), "{said}");
    }
}

#[test]
fn sprites_keep_the_laws() {
    Laws::of(|| try_hero(&json!({}), &run_then_fall())).check().unwrap().assert_kept();
}
