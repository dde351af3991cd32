//! Animators that play by themselves, and the way into and out of a cutscene.

use cueline_engine::animation::PlayOptions;
use cueline_engine::seconds;
use cueline_tests::Probe;
use cueline_tests::twins::{TWINS, assert_limbs, limbs, on_both, twins};
use cueline_timeline::Sequencing;
use cueline_timeline::testing::{Headless, Laws};
use serde_json::{Value, json};

/// The twins play `clip` by themselves, and fade for a second.
fn playing(clip: &str, duration: f64, tracks: Vec<Value>) -> Headless {
    let main = json!({ "duration": duration, "tracks": tracks });
    twins(&json!({ "play": clip, "fadeDuration": 1 }), &main, &json!({})).unwrap()
}

fn play(game: &mut Headless, clip: &str, options: PlayOptions) {
    for name in TWINS {
        let twin = game.world().find(&format!("Stage/{name}")).unwrap();
        game.world_mut().play_clip_with(twin, clip, options).unwrap();
    }
}

#[test]
fn a_clip_fades_in_over_the_fade_duration_while_the_last_runs_on() {
    let mut game = playing("walk", 1.0, Vec::new());
    assert_limbs(game.at(0.5), [0.5; 3]);
    play(&mut game, "low", PlayOptions::default());
    assert_limbs(game.at(1.0), [5.5; 3]);
    assert_limbs(game.at(2.0), [10.0; 3]);
    play(&mut game, "high", PlayOptions::default().fade(seconds(4.0)));
    assert_limbs(game.at(3.0), [12.5; 3]);
}

#[test]
fn the_first_clip_fades_from_what_was_showing() {
    let mut game = playing("", 1.0, on_both(json!([{ "clips": [{ "start": 0, "clip": "low" }] }])));
    play(game.at(2.0), "high", PlayOptions::default());
    assert_limbs(game.at(2.25), [12.5; 3]);
    assert_limbs(game.at(2.5), [15.0; 3]);
}

#[test]
fn an_interrupted_fade_goes_on_beneath_the_new_one() {
    let mut game = playing("low", 1.0, Vec::new());
    play(&mut game, "high", PlayOptions::default());
    play(game.at(0.5), "low", PlayOptions::default());
    assert_limbs(game.at(0.5), [15.0; 3]);
    assert_limbs(game.at(0.75), [17.5 * 0.75 + 2.5; 3]);
    assert_limbs(game.at(1.25), [12.5; 3]);
}

#[test]
fn asking_for_the_clip_that_plays_can_leave_it_alone_but_for_its_speed() {
    let (mut game, keep) =
        (playing("walk", 1.0, Vec::new()), PlayOptions::default().unless_playing());
    play(game.at(0.5), "walk", keep);
    assert_limbs(game.at(1.0), [1.0; 3]);
    play(&mut game, "walk", keep.speed(0.5));
    assert_limbs(game.at(2.0), [1.5; 3]);
    play(&mut game, "walk", PlayOptions::default().fade(seconds(0.0)).speed(-1.0));
    assert_limbs(game.at(2.25), [1.75; 3]);
    let twin = game.world().find("Stage/Keyed").unwrap();
    assert!(game.world_mut().play_clip_with(twin, "walk", keep.speed(f64::NAN)).is_err());
}

/// The farthest that a limb moves in one frame at 60 Hz, over `frames` of them.
fn largest_change(
    game: &mut Headless,
    frames: u32,
    mut each: impl FnMut(&mut Headless, u32),
) -> f32 {
    let (mut largest, mut last) = (0.0f32, limbs(game.at(1.0 / 60.0)));
    for frame in 2..=frames {
        each(game, frame);
        let now = limbs(game.at(f64::from(frame) / 60.0));
        for (now, last) in now.as_flattened().iter().zip(last.as_flattened()) {
            largest = largest.max(now.position.distance(last.position));
        }
        last = now;
    }
    largest
}

#[test]
fn changing_clips_on_every_frame_does_not_pop() {
    let flip = |game: &mut Headless, frame: u32| {
        play(game, ["low", "high"][frame as usize % 2], PlayOptions::default())
    };
    let largest = largest_change(&mut playing("low", 1.0, Vec::new()), 90, flip);
    assert!(0.1 < largest && largest < 0.5, "{largest}");
}

#[test]
fn neither_end_of_an_eased_cutscene_pops() {
    let change = |ease: f64, gap: &str, duration: f64| {
        let block =
            json!({ "start": 0, "duration": 2, "clip": "high", "easeIn": ease, "easeOut": ease });
        let mut game =
            playing("walk", duration, on_both(json!([{ "gap": gap, "clips": [block] }])));
        let stage = game.world().find("Stage").unwrap();
        game.world_mut().director(stage).unwrap().pause();
        // It starts in the middle of a gameplay fade, and asks for another clip while it runs.
        let largest = largest_change(&mut game, 240, |game, frame| match frame {
            10 => play(game, "lift", PlayOptions::default().speed(0.25)),
            30 => _ = game.world_mut().director(stage).unwrap().play(),
            60 => play(game, "low", PlayOptions::default()),
            _ => {}
        });
        assert_limbs(&game, [10.0; 3]);
        largest
    };
    for (gap, duration) in [("hold", 2.0), ("hold", 2.4), ("rest", 2.4)] {
        // Less than 20 to go, in 30 frames.
        assert!(change(0.5, gap, duration) < 20.0 / 30.0, "{gap} for {duration} s");
        assert!(change(0.0, gap, duration) > 15.0, "{gap} for {duration} s");
    }
}

#[test]
fn fades_keep_the_laws() {
    let calls = [(0.3, "lift", 1.0), (0.7, "twist", 0.3), (0.9, "high", 2.0), (1.2, "lean", 0.5)];
    let markers = calls.map(|(t, clip, fade)| {
        json!({ "t": t, "action": "engine.playClip", "params": { "clip": clip, "fade": fade, "speed": 0.7 } })
    });
    let tracks =
        TWINS.map(|target| json!({ "type": "signal", "target": target, "markers": markers }));
    let main = json!({ "duration": 2, "skippable": false, "tracks": tracks });
    let make = || twins(&json!({ "play": "walk" }), &main, &json!({}));
    assert_limbs(make().unwrap().at(0.55), [0.55 * 0.75 + 5.35 * 0.25; 3]);
    Laws::of(make).check().unwrap().assert_kept();
}
