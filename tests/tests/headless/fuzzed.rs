//! A small case of each kind of fault that the fuzzers in `tests/fuzz/` have found.

use cueline_engine::audio::Sound;
use cueline_engine::snapshot::{Commit, Part, Snapshot};
use cueline_engine::{World, seconds};
use cueline_tests::recipes::{SLIDE, flow, signal, timeline};
use cueline_tests::{Probe, STAGE, scene, stage, try_scene};
use cueline_timeline::Position;
use cueline_timeline::testing::{Headless, state};
use serde_json::{Value, json};

#[test]
fn a_cue_whose_sound_has_gone_since_the_snapshot_stays_silent() {
    let cues = r#"{ "type": "audio", "cues": [
        { "t": 0, "clip": "gone.ogg", "loop": true }, { "t": 4, "clip": "other.ogg" }] }"#;
    let main = timeline(5.0, &[cues]);
    let game_with = |sounds: &[&str]| {
        let mut game = Headless::new();
        for name in sounds {
            game.add_file(name, std::fs::read("../assets/sounds/step.ogg").unwrap());
        }
        try_scene(game, STAGE, &[("main.timeline.json", &main)]).unwrap()
    };
    let saved = game_with(&["gone.ogg", "other.ogg"]).at(1.0).world_mut().snapshot().unwrap();
    for left in [&[][..], &["other.ogg"]] {
        let mut game = game_with(left);
        game.world_mut().restore(&saved).unwrap();
        game.director("Stage").unwrap().pause().play().seek(seconds(2.0));
        assert_eq!(game.at(2.0).world().voices().count(), 0, "with {left:?}");
    }
}

#[test]
fn a_stopped_director_forgets_a_once_marker_that_an_edit_then_removes() {
    let mut game = stage(&timeline(5.0, &[&signal(r#"{ "t": 1, "action": "a", "once": true }"#)]));
    game.at(2.0).director("Stage").unwrap().stop();
    for duration in [6.0, 7.0] {
        game.add_file("main.timeline.json", timeline(duration, &[SLIDE]));
        game.world_mut().reload("main.timeline.json").unwrap();
        game.director("Stage").unwrap().scrub(seconds(duration - 0.5));
        assert_eq!(game.x("Stage"), duration as f32 * 10.0 - 5.0);
    }
}

#[test]
fn a_seek_that_wakes_a_finished_director_aims_at_the_edited_timeline() {
    let labelled = |duration, at| {
        timeline(duration, &[SLIDE, &flow(&format!(r#"{{ "t": {at}, "label": "gate" }}"#))])
    };
    for (to, lands) in [(Position::from(seconds(8.0)), 5.0), (Position::from("gate"), 3.0)] {
        let mut game = stage(&labelled(10.0, 9.0));
        game.at(1.0).director("Stage").unwrap().set_speed(-1.0);
        game.at(3.0).add_file("main.timeline.json", labelled(5.0, 3.0));
        game.world_mut().reload("main.timeline.json").unwrap();
        game.director("Stage").unwrap().seek(to);
        assert_eq!(game.playhead("Stage"), lands);
    }
}

#[test]
fn no_header_of_a_wav_file_may_claim_thousands_of_channels() {
    let header = |channels: u16| {
        let rest = b"\x40\x1f\0\0\x40\x1f\0\0\x01\0\x18\0";
        [&b"fmt \x10\0\0\0\x01\0"[..], &channels.to_le_bytes(), rest].concat()
    };
    let (start, data) = (b"RIFF\xff\0\0\0WAVE", b"data\0\0\0\0");
    let second = [&start[..], &header(1), &header(60_000), data].concat();
    let after_a_tag = [&b"ID3\x04\0\0\0\0\0\0"[..], start, &header(60_000), data].concat();
    for bytes in [second, after_a_tag] {
        let mut world = World::new();
        world.assets_mut().add_file("a.wav", bytes);
        let fault = world.load::<Sound>("a.wav").unwrap_err();
        assert!(fault.message().contains("more than 26 channels"), "{fault}");
    }
}

/// `Stage` is held at 2 s, while it drives `Kid`, which slides.
fn held_with_a_child() -> Headless {
    let entities = r#"[{ "name": "Stage", "director": { "timeline": "main.timeline.json" },
        "children": [{ "name": "Kid", "director": { "timeline": "kid.timeline.json" } }] }]"#;
    let nesting =
        r#"{ "type": "control", "target": "Kid", "clips": [{ "start": 0, "subdirector": true }] }"#;
    let main = timeline(5.0, &[nesting, &flow(r#"{ "t": 2, "hold": "ask" }"#)]);
    let kid = timeline(5.0, &[SLIDE]);
    let mut game = scene(entities, &[("main.timeline.json", &main), ("kid.timeline.json", &kid)]);
    game.at(3.0);
    game
}

/// A snapshot of [`held_with_a_child`] with a good checksum, whose sequencer has been edited.
fn forged(edit: impl FnOnce(&mut Value)) -> Snapshot {
    struct Forgery(Value);
    impl Part for Forgery {
        fn save(&self, _: &mut World) -> Result<Value, String> {
            Ok(self.0.clone())
        }

        fn load(&self, _: &mut World, _: &Value) -> Result<Commit, String> {
            unreachable!("this world only saves")
        }
    }
    let mut game = held_with_a_child();
    let mut stored = json!(game.world_mut().snapshot().unwrap());
    let mut sequencer = stored["snapshot"]["parts"]["@sequencer"].take();
    edit(&mut sequencer);
    game.world_mut().save_part("@sequencer", Forgery(sequencer));
    game.world_mut().snapshot().unwrap()
}

#[test]
fn a_snapshot_whose_players_do_not_fit_together_is_refused_and_changes_nothing() {
    let mut game = held_with_a_child();
    game.world_mut().restore(&forged(|_| {})).unwrap();
    let (before, stage) = (state(game.world()), json!(game.world().find("Stage").unwrap()));
    // Director 0 has two players: its own, and the one that plays `Kid`.
    for (pointer, value, named) in [
        ("/directors/0/players", json!([]), "`players` of director 0"),
        ("/directors/0/players/0/timeline", json!(2), "`timeline` of director 0"),
        ("/directors/0/players/1/clip", json!(null), "`clip` of director 0"),
        ("/directors/0/players/1/clip/parent", json!(1), "`parent` of director 0"),
        ("/directors/0/players/1/clip/lap", json!(i64::MIN), "`lap` of director 0"),
        ("/directors/0/players/1/clip/director", json!([180, true]), "`director` of director 0"),
        ("/directors/0/transport/hold/0", json!(2), "`hold` of director 0"),
        ("/directors/1/order", json!(0), "`order` of director 1"),
        ("/directors/1/carrier", stage, "`carrier` of director 1"),
        ("/directors/1/transport/started", json!(true), "`started` of director 1"),
        ("/contested", json!([2]), "`contested` names no director"),
    ] {
        let snapshot = forged(|sequencer| *sequencer.pointer_mut(pointer).unwrap() = value);
        let fault = game.world_mut().restore(&snapshot).unwrap_err();
        assert!(fault.message().contains(named), "{pointer}: {fault}");
        assert_eq!(state(game.world()), before, "{pointer}");
    }
}
