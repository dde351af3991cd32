//! Files at other rates than the output's, and at other pitches.

use std::f64::consts::TAU;

use cueline_engine::audio::Speaker;

use super::*;

fn tone(rate: u32, hertz: f64, length: f64) -> Vec<u8> {
    let level = |at: u32| (TAU * hertz * f64::from(at) / f64::from(rate)).sin() as f32 * 0.5;
    wav(rate, 1, (0..(length * f64::from(rate)) as u32).map(level))
}

/// The most that the middle of a tenth of a second differs from a sine wave.
fn error(mix: &[[f32; 2]], hertz: f64, amplitude: f64) -> f64 {
    let error = |at: usize| {
        (f64::from(mix[at][0]) - amplitude * (TAU * hertz * at as f64 / RATE).sin()).abs()
    };
    (1200..3600).map(error).fold(0.0, f64::max)
}

/// A tenth of a second of a tone, as recorded and as played live.
fn both_ways(rate: u32, hertz: f64, pitch: f64, speed: f64) -> [Vec<[f32; 2]>; 2] {
    let bytes = tone(rate, hertz, 0.1 * pitch * speed);
    let mut game = play_bytes(bytes, &format!(r#", "pitch": {pitch}"#));
    game.stage().set_speed(speed);
    game.app_mut().step_simulation(seconds(0.1));
    let (mut speaker, mut live) = (Speaker::offline(48_000), vec![[0.0; 2]; 4800]);
    speaker.update(game.world());
    speaker.pull(&mut live);
    [game.mix().to_vec(), live]
}

#[test]
fn what_the_output_cannot_hold_is_filtered_out() {
    for (rate, hertz, pitch, speed) in [
        (96_000, 40_000.0, 1.0, 1.0),
        (88_200, 24_500.0, 1.0, 1.0),
        (192_000, 50_000.0, 1.0, 1.0),
        (48_000, 20_000.0, 1.3, 1.0),
        (44_100, 15_000.0, 1.0, 2.0),
        (48_000, 1000.0, 8.0, 4.0),
    ] {
        for mix in both_ways(rate, hertz, pitch, speed) {
            let level = error(&mix, 0.0, 0.0);
            assert!(level < 5e-5, "{hertz} Hz at {rate} leaves {level}");
        }
    }
}

#[test]
fn what_it_can_hold_keeps_its_level_and_its_time_and_gains_nothing() {
    for (rate, hertz, pitch, speed) in [
        (44_100, 19_000.0, 1.0, 1.0),
        (96_000, 20_000.0, 1.0, 1.0),
        (8000, 3400.0, 1.0, 1.0),
        (48_000, 9000.0, 1.37, 1.0),
        (48_000, 20_000.0, 1.0, 0.3),
        (48_000, 500.0, 8.0, 4.0),
    ] {
        for mix in both_ways(rate, hertz, pitch, speed) {
            let error = error(&mix, hertz * pitch * speed, 0.5);
            assert!(error < 5e-5, "{hertz} Hz at {rate} is off by {error}");
        }
    }
}

#[test]
fn the_filter_reads_across_the_join_of_a_loop() {
    let mut game = play_bytes(tone(44_100, 5000.0, 0.01), r#", "loop": true"#);
    assert!(error(game.at(0.1).mix(), 5000.0, 0.5) < 5e-5);
}

#[test]
fn a_pitch_too_high_to_filter_still_plays() {
    let bytes = wav(1000, 1, vec![0.5; 60_000]);
    let mut game = play_bytes(bytes, r#", "loop": true, "pitch": 1000000"#);
    assert_eq!(game.at(0.1).level(0.05), 0.5);
}
