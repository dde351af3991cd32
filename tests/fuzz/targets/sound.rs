//! A sound file: measured, decoded, and mixed while its director seeks.
#![no_main]

use cueline_engine::audio::Sound;
use cueline_fuzz::{PROPS, guard, play};
use cueline_timeline::testing::Headless;

/// Steps round two seeks, and so many that the sound is mixed.
const MOVES: &[u8] = &[0, 0, 16, 60, 0, 0, 16, 9, 0, 0, 25, 0, 15, 0, 0, 4];

libfuzzer_sys::fuzz_target!(|input: &[u8]| guard("sound", input, || run(input)));

fn run(input: &[u8]) {
    let mut game = Headless::new();
    game.add_file(format!("{PROPS}/fuzzed.ogg"), input);
    game.spawn_scene(format!("{PROPS}/sound.scene.json")).unwrap();
    let sound = game.world().assets().all::<Sound>().next();
    if let Some(sound) = sound {
        play(&mut game, MOVES);
        sound.peaks(16);
    }
}
