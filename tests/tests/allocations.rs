//! Steady play allocates nothing. In a program of its own, since counting replaces the allocator.
#![cfg(test)]

use cueline_engine::actions::Action;
use cueline_engine::audio::{Playback, Recorder, Sound, Speaker};
use cueline_engine::particles::{Emitter, EmitterSettings, Particles};
use cueline_engine::{App, Stage, Transform, seconds};
use cueline_tests::scene_in;
use cueline_timeline::testing::Headless;
use serde_json::{Value, json};

#[test]
fn stepping_a_hundred_thousand_particles_allocates_nothing_whether_or_not_their_emitter_moves() {
    for pace in [0.0, 1.0] {
        let mut settings = EmitterSettings::default();
        (settings.rate, settings.lifetime, settings.prewarm) = (50_000.0, 2.0, true);
        settings.vary.lifetime = 0.0;
        let (mut app, mut particles) = (App::new(), Particles::default());
        let emitter = Emitter::new(settings, app.world().clock());
        let fountain = app.world_mut().spawn("Fountain", None, (emitter,));
        app.add_system(Stage::Game, move |world| {
            let x = (world.clock().game_time().as_seconds() * pace).sin() as f32;
            world.get_mut::<Transform>(fountain).unwrap().position.x = x;
        });
        // The trail of a moving emitter grows for one lifetime.
        (0..150).for_each(|_| app.step_simulation(seconds(1.0 / 60.0)));
        let mut count_allocations = || {
            let counted = allocation_counter::measure(|| {
                for _ in 0..3 {
                    app.step_simulation(seconds(1.0 / 60.0));
                    particles.gather(app.world());
                }
            });
            assert!(particles.all().len().abs_diff(100_000) < 100);
            counted.count_total
        };
        assert!(count_allocations() > 0, "the first steps have to grow the array");
        assert_eq!(count_allocations(), 0, "at a pace of {pace}");
    }
}

#[test]
fn the_memory_of_a_long_sound_follows_what_is_heard() {
    // Two minutes of 8-bit mono at 44.1 kHz. Decoded whole, that is 42 MB.
    let samples = vec![192; 44_100 * 120];
    let [whole, rate, length] =
        [samples.len() as u32 + 36, 44_100, samples.len() as u32].map(u32::to_le_bytes);
    let format: [&[u8]; 4] = [b"WAVEfmt \x10\0\0\0\x01\0\x01\0", &rate, &rate, b"\x01\0\x08\0"];
    let file = [b"RIFF", &whole[..], &format.concat(), b"data", &length, &samples].concat();
    for (clip_in, pitch) in [(0.0, 1.0), (118.0, 1.0), (2.0, 16.0)] {
        let mut app = App::new();
        Recorder::attach(&mut app);
        app.world_mut().assets_mut().add_file("long.wav", file.clone());
        let theme = app.world_mut().load::<Sound>("long.wav").unwrap();
        let sound = app.world().assets().get(&theme).unwrap();
        let mut playback = Playback::new(theme);
        (playback.clip_in, playback.pitch) = (seconds(clip_in), pitch);
        app.world_mut().play_sound(playback);
        let used = allocation_counter::measure(|| {
            (0..60).for_each(|_| app.step_simulation(seconds(1.0 / 60.0)));
            assert!(sound.peaks(1)[0] > 0.1);
        });
        assert!(used.bytes_max < 4_000_000, "{} bytes from {clip_in} s", used.bytes_max);
        let mix = app.world().resource::<Recorder>().unwrap().samples();
        assert!(mix[40_000..].iter().any(|sample| sample[0] > 0.01));
    }
}

#[test]
fn filling_a_sound_buffer_allocates_and_frees_nothing() {
    let (mut app, mut speaker) = (App::new(), Speaker::offline(48_000));
    let step = app.world_mut().load::<Sound>("../assets/sounds/step.ogg").unwrap();
    for pitch in 1..40 {
        let mut playback = Playback::new(step.clone());
        playback.pitch = pitch.into();
        app.world_mut().play_sound(playback);
        app.step_simulation(seconds(0.01));
        speaker.update(app.world());
        let mut buffer = [[0.0; 2]; 480];
        let used = allocation_counter::measure(|| speaker.pull(&mut buffer));
        assert_eq!((used.count_total, used.count_current), (0, 0));
        assert_ne!(buffer, [[0.0; 2]; 480]);
    }
}

/// The allocations in two laps of eight directors that loop `tracks`, once two laps have passed.
fn allocations(tracks: Value) -> u64 {
    allocations_in_laps_of(1, tracks)
}

fn allocations_in_laps_of(duration: u32, tracks: Value) -> u64 {
    let model = concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/models/traveller.glb");
    let director = |index: u32| {
        json!({ "name": format!("Stage{index}"),
            "director": { "timeline": "main.timeline.json", "loop": true, "time": f64::from(index) / 9.0 },
            "children": [{ "name": "Prop" }, { "name": "Hero", "model": model },
                { "name": "Eye", "camera": {} }, { "name": "Other", "camera": {} }] })
    };
    let timeline = json!({ "duration": duration, "tracks": tracks }).to_string();
    let mut game = Headless::new();
    game.world_mut().add_action(Action::new("count", |call| {
        *call.world.resource_or_default::<u64>() += 1;
    }));
    let entities = (0..8).map(director).collect::<Value>().to_string();
    let mut game = scene_in(game, &entities, &[("main.timeline.json", &timeline)]);
    game.world_mut().journal_mut().set_capacity(8);
    let app = game.app_mut();
    let mut two_laps = || {
        let step = |_| app.step_simulation(seconds(1.0 / 60.0));
        allocation_counter::measure(|| (0..120).for_each(step)).count_total
    };
    assert!(two_laps() > 0, "starting has to allocate");
    let count = two_laps();
    assert!(game.world().diagnostics().is_empty(), "{:#?}", game.world().diagnostics());
    count
}

#[test]
fn property_tracks_allocate_nothing() {
    let track = |property: &str, from: Value, to: Value, blend: &str| {
        json!({ "type": "property", "target": "Prop", "property": property, "blend": blend,
            "keys": [{ "t": 0, "value": from, "ease": "sineInOut" }, { "t": 1, "value": to }] })
    };
    let tracks = json!([
        track("transform.position", json!([0, 0, 0]), json!([1, 2, 3]), "absolute"),
        track("transform.position.y", json!(0), json!(1), "additive"),
        track("transform.rotation", json!([0, 0, 0]), json!([0, 90, 0]), "absolute"),
        track("values.glow", json!(0), json!(1), "absolute"),
    ]);
    assert_eq!(allocations(tracks), 0);
}

#[test]
fn markers_allocate_nothing() {
    let markers = json!([{ "t": 0.25, "action": "count" }, { "t": 0.5, "action": "count" },
        { "t": 0.5, "action": "count", "params": { "by": "two" } }]);
    assert_eq!(allocations(json!([{ "type": "signal", "markers": markers }])), 0);
}

#[test]
fn crossfaded_and_layered_clips_allocate_nothing() {
    let clips =
        json!([{ "start": 0, "duration": 0.6, "clip": "walk" }, { "start": 0.4, "clip": "idle" }]);
    let tracks = json!([
        { "type": "animation", "target": "Hero", "clips": clips },
        { "type": "animation", "target": "Hero", "clips": clips, "weight": 0.5 },
    ]);
    assert_eq!(allocations(tracks), 0);
}

#[test]
fn activation_spans_allocate_nothing() {
    let spans = json!([{ "start": 0.2, "end": 0.4 }, { "start": 0.6, "end": 0.8 }]);
    assert_eq!(allocations(json!([{ "type": "activation", "target": "Prop", "spans": spans }])), 0);
}

#[test]
fn looks_reaches_and_attachments_allocate_nothing() {
    let clips = |key: &str| json!([{ "start": 0.1, "end": 0.6, key: "Eye", "easeIn": 0.2 }, { "start": 0.4, "end": 0.9, key: [1, 1, 1] }]);
    let tracks = json!([
        { "type": "look", "target": "Hero", "clips": clips("at") },
        { "type": "reach", "target": "Hero", "clips": clips("to") },
        { "type": "attach", "target": "Prop", "keys": [{ "t": -1, "to": "Hero/rightHand" }] },
    ]);
    assert_eq!(allocations(tracks), 0);
}

#[test]
fn a_walk_allocates_nothing_once_it_has_set_out() {
    let clips = json!([{ "start": 0, "points": [[9, 0, 9]], "gait": "walk" }]);
    let idle =
        json!({ "type": "animation", "target": "Hero", "clips": [{ "start": 0, "clip": "idle" }] });
    let tracks = json!([{ "type": "path", "target": "Hero", "clips": clips }, idle]);
    assert_eq!(allocations_in_laps_of(20, tracks), 0);
}
