//! Listens to scenes through the offline back end.

mod actions;
mod buses;
mod containers;
mod ducking;
mod files;
mod long_sounds;
mod real_time;
mod resampling;
mod space;
mod transport;

use std::sync::Arc;

use cueline_engine::audio::{Playback, Recorder, STOP_FADE, Sound};
use cueline_engine::{Time, seconds};
use cueline_tests::{Probe, STAGE, scene_in};
use cueline_timeline::DirectorHandle;
use cueline_timeline::testing::{Headless, state};
use serde_json::json;

const RATE: f64 = Recorder::SAMPLE_RATE as f64;

/// A WAV of 32-bit floats, with the channels interleaved.
pub fn wav(rate: u32, channels: u16, samples: impl IntoIterator<Item = f32>) -> Vec<u8> {
    let data: Vec<u8> = samples.into_iter().flat_map(f32::to_le_bytes).collect();
    let (size, block) = (data.len() as u32, channels * 4);
    let header: [&[u8]; 12] = [
        b"RIFF",
        &(size + 36).to_le_bytes(),
        b"WAVEfmt ",
        &16u32.to_le_bytes(),
        &3u16.to_le_bytes(),
        &channels.to_le_bytes(),
        &rate.to_le_bytes(),
        &(rate * u32::from(block)).to_le_bytes(),
        &block.to_le_bytes(),
        &32u16.to_le_bytes(),
        b"data",
        &size.to_le_bytes(),
    ];
    [header.concat(), data].concat()
}

/// A recorded game that has three sounds. `beep.wav` is 0.1 s and `flat.wav` 4 s at a level of 0.5.
/// `ramp.wav` lasts 4 s, and its level tells the offset into it.
fn studio() -> Headless {
    let mut game = Headless::new();
    Recorder::attach(game.app_mut());
    game.add_file("beep.wav", wav(48_000, 1, vec![0.5; 4800]));
    game.add_file("flat.wav", wav(1000, 1, vec![0.5; 4000]));
    game.add_file("ramp.wav", wav(1000, 1, (0..4000).map(|ms| 0.1 + ms as f32 / 10_000.0)));
    game
}

#[track_caller]
fn play(timeline: &str) -> Headless {
    scene_in(studio(), STAGE, &[("main.timeline.json", timeline)])
}

fn timeline(duration: f64, cues: &str, other_tracks: &str) -> String {
    let audio = format!(r#"{{ "type": "audio", "cues": [{cues}] }}"#);
    let comma = if other_tracks.is_empty() { "" } else { "," };
    format!(r#"{{ "duration": {duration}, "tracks": [{audio}{comma}{other_tracks}] }}"#)
}

#[track_caller]
fn cues(duration: f64, cues: &str) -> Headless {
    play(&timeline(duration, cues, ""))
}

/// Plays a file as a cue at 0 with these extra `fields`. Loading it must give no warning.
#[track_caller]
fn play_bytes(bytes: Vec<u8>, fields: &str) -> Headless {
    let mut game = studio();
    game.add_file("it.snd", bytes);
    let timeline = timeline(900.0, &format!(r#"{{ "t": 0, "clip": "it.snd" {fields} }}"#), "");
    scene_in(game, STAGE, &[("main.timeline.json", &timeline)])
}

fn sound_of(game: &mut Headless) -> Arc<Sound> {
    let handle = game.world_mut().load::<Sound>("it.snd").unwrap();
    game.world().assets().get(&handle).unwrap()
}

fn sample_of(instant: f64) -> usize {
    (instant * RATE).round() as usize
}

trait Ear {
    fn stage(&mut self) -> DirectorHandle<'_>;
    fn mix(&self) -> &[[f32; 2]];

    /// The left channel at `instant`, to three places.
    fn level(&self, instant: f64) -> f64 {
        (f64::from(self.mix()[sample_of(instant)][0]) * 1e3).round() / 1e3
    }

    /// The offset into `ramp.wav` that is heard at `instant`, to the millisecond.
    fn offset(&self, instant: f64) -> f64 {
        ((f64::from(self.mix()[sample_of(instant)][0]) - 0.1) * 1e4).round() / 1e3
    }

    /// Asserts which stretches are not silent, to the sample.
    #[track_caller]
    fn assert_heard(&self, expected: &[(f64, f64)]) {
        let is_on = |index: usize| self.mix().get(index).is_some_and(|sample| sample[0] != 0.0);
        let edges: Vec<_> = (0..=self.mix().len())
            .filter(|&index| is_on(index) != is_on(index.wrapping_sub(1)))
            .collect();
        let expected = expected.iter().flat_map(|&(start, end)| [start, end].map(sample_of));
        assert_eq!(edges, expected.collect::<Vec<_>>());
    }
}

impl Ear for Headless {
    fn stage(&mut self) -> DirectorHandle<'_> {
        self.director("Stage").unwrap()
    }

    fn mix(&self) -> &[[f32; 2]] {
        self.world().resource::<Recorder>().unwrap().samples()
    }
}

#[test]
fn a_cue_starts_on_its_own_sample_at_any_step_size() {
    for step in [1.0 / 24.0, 0.000_77, 5.0] {
        let mut game = cues(
            2.0,
            r#"{ "t": 0.3337, "clip": "beep.wav" }, { "t": 1.2094, "clip": "beep.wav" }"#,
        );
        game.set_step(seconds(step));
        game.at(2.0).assert_heard(&[(0.3337, 0.4337), (1.2094, 1.3094)]);
        assert_eq!(game.mix().len(), 96_000);
    }
}

#[test]
fn a_stereo_file_at_48_khz_comes_out_untouched() {
    let noise: Vec<_> = (0..2000).map(|index| (index as f32 * 12.9898).sin()).collect();
    let mut game = studio();
    game.add_file("noise.wav", wav(48_000, 2, noise.iter().copied()));
    let timeline = timeline(1.0, r#"{ "t": 0.10001, "clip": "noise.wav" }"#, "");
    let mut game = scene_in(game, STAGE, &[("main.timeline.json", &timeline)]);
    assert_eq!(game.at(0.2).mix()[4800..5800].as_flattened(), noise);
}

#[test]
fn the_mix_is_the_same_at_any_step_size() {
    let timeline = timeline(
        1.3,
        r#"{ "t": 0.01, "clip": "ramp.wav", "pitch": 1.37, "fadeIn": 0.2, "bus": "music" },
           { "t": 0.31, "clip": "beep.wav", "loop": true, "duration": 0.77, "fadeOut": 0.3, "volume": 0.3 }"#,
        r#"{ "type": "property", "property": "bus.music.volume",
             "keys": [{ "t": 0, "value": 1, "ease": "backInOut" }, { "t": 0.9, "value": 0.2 }] },
           { "type": "flow", "items": [{ "t": 0.2, "label": "again" }, { "t": 1.01, "jump": "again" }] }"#,
    );
    let record = |step: f64| {
        let mut game = play(&timeline);
        game.set_step(seconds(step));
        game.at(0.4111).stage().set_speed(1.7);
        game.at(1.2345).stage().pause();
        game.at(1.3).stage().play();
        game.at(1.9).stage().seek(seconds(0.5));
        game.at(2.5).stage().stop();
        game.at(3.0).mix().to_vec()
    };
    let reference = record(1.0 / 60.0);
    assert!(reference.iter().filter(|sample| sample[0] > 0.01).count() > 100_000);
    for step in [1.0 / 144.0, 0.003_21, 10.0] {
        assert!(record(step) == reference, "steps of {step} s sound different");
    }
}

#[test]
fn clip_in_pitch_and_duration_choose_what_is_heard() {
    let mut game =
        cues(3.0, r#"{ "t": 1, "clip": "ramp.wav", "clipIn": 0.5, "pitch": 2, "duration": 1 }"#);
    game.at(3.0).assert_heard(&[(1.0, 2.0)]);
    assert_eq!([game.offset(1.0), game.offset(1.75)], [0.5, 2.0]);
}

#[test]
fn fades_are_linear_in_amplitude() {
    let mut game =
        cues(5.0, r#"{ "t": 0, "clip": "flat.wav", "volume": 0.8, "fadeIn": 1, "fadeOut": 2 }"#);
    game.at(5.0);
    let levels = [0.25, 0.5, 1.5, 3.0, 3.5, 4.0].map(|instant| game.level(instant));
    assert_eq!(levels, [0.1, 0.2, 0.4, 0.2, 0.1, 0.0]);
}

#[test]
fn a_loop_has_no_gap_and_goes_back_to_the_start_of_its_file() {
    let mut game =
        cues(9.0, r#"{ "t": 0, "clip": "ramp.wav", "clipIn": 3, "loop": true, "duration": 6 }"#);
    assert_eq!(game.at(1.5).world().voices().next().unwrap().position, seconds(0.5));
    game.at(7.0).assert_heard(&[(0.0, 6.0)]);
    assert_eq!([0.5, 1.5, 5.5].map(|instant| game.offset(instant)), [3.5, 0.5, 0.5]);
}

#[test]
fn at_the_end_a_plain_cue_rings_out_and_the_others_fade() {
    for (fields, end) in [("", 4.5), (r#", "duration": 3"#, 1.03), (r#", "loop": true"#, 1.03)] {
        let mut game = cues(1.0, &format!(r#"{{ "t": 0.5, "clip": "flat.wav"{fields} }}"#));
        game.at(5.0).assert_heard(&[(0.5, end)]);
        assert_eq!(game.world().voices().count(), 0);
    }
}

#[test]
fn a_cue_on_the_last_instant_rings_out() {
    cues(1.0, r#"{ "t": 1, "clip": "beep.wav" }"#).at(2.0).assert_heard(&[(1.0, 1.1)]);
}

#[test]
fn more_voices_sound_at_once_than_a_kira_track_holds() {
    let crowd = vec![r#"{ "t": 0, "clip": "beep.wav", "volume": 0.004 }"#; 300].join(",");
    assert_eq!(cues(1.0, &crowd).at(0.02).level(0.01), 0.6);
}

#[test]
fn the_state_lists_the_voices_that_sound() {
    let mut game = cues(9.0, r#"{ "t": 1, "clip": "./ramp.wav", "clipIn": 0.25 }"#);
    assert_eq!(state(game.at(0.5).world())["voices"], json!([]));
    game.at(2.0).stage().pause();
    let paused = json!([{ "clip": "./ramp.wav", "position": 1.25, "paused": true }]);
    assert_eq!(state(game.at(3.0).world())["voices"], paused);
    game.stage().play().stop();
    assert_eq!(state(game.world())["voices"], json!([]));
}

#[test]
fn game_code_starts_and_stops_voices() {
    let mut game = studio();
    let world = game.at(0.25).world_mut();
    let mut playback = Playback::new(world.load::<Sound>("beep.wav").unwrap());
    playback.looping = true;
    let voice = world.play_sound(playback);
    game.at(1.0).world_mut().stop_voice(voice, Time::SECOND);
    assert_eq!(game.at(1.5).world().voices().count(), 1);
    game.world_mut().stop_voice(voice, STOP_FADE);
    game.at(3.0).assert_heard(&[(0.25, 1.53)]);
    assert_eq!([game.level(0.9), game.level(1.4)], [0.5, 0.3]);
}
