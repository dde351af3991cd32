//! A game loop and a sound device that each keep their own time, as fast as the test can run.

use std::fs;

use cueline_engine::audio::Speaker;
use cueline_tests::corpus;
use cueline_timeline::testing::Laws;

use super::*;

/// Low, so that ten minutes take seconds.
const DEVICE_RATE: u32 = 2000;
const FRAME: f64 = 1.0 / 60.0;
/// The window's default.
const LONGEST_STEP: f64 = 0.1;

struct Loop {
    game: Headless,
    speaker: Speaker,
    /// How fast the device's clock runs.
    drift: f64,
    /// The samples that the device asks for at once.
    buffer: usize,
    /// The samples that the device is due to ask for.
    due: f64,
    /// The offset into the narration that was heard last, in seconds.
    heard: f64,
    /// The most that it has ever jumped by.
    largest_jump: f64,
    /// How many buffers it has jumped in.
    skips: usize,
}

fn narrated(clock: &str, length: u32, cue_fields: &str, other_tracks: &str) -> Headless {
    let mut game = Headless::new();
    // Its level is a thousandth of the offset into it.
    game.add_file("tale.wav", wav(1000, 1, (0..length * 1000).map(|ms| ms as f32 / 1e6)));
    let entities = json!([{ "name": "Stage", "director": { "timeline": "main.timeline.json", "clock": clock } }]);
    let cue = format!(r#"{{ "t": 0, "clip": "tale.wav" {cue_fields} }}"#);
    let timeline = timeline(length.into(), &cue, other_tracks);
    scene_in(game, &entities.to_string(), &[("main.timeline.json", &timeline)])
}

impl Loop {
    fn new(game: Headless, drift: f64) -> Self {
        let speaker = Speaker::offline(DEVICE_RATE);
        let buffer = DEVICE_RATE as usize / 100;
        Self { game, speaker, drift, buffer, due: 0.0, heard: 0.0, largest_jump: 0.0, skips: 0 }
    }

    /// Lets `real` seconds go by, in whole buffers, and then runs a frame as the window does.
    fn frame(&mut self, real: f64) {
        let mut buffer = vec![[0.0; 2]; self.buffer];
        self.due += real * self.drift * f64::from(DEVICE_RATE);
        while self.due >= buffer.len() as f64 {
            self.due -= buffer.len() as f64;
            self.speaker.pull(&mut buffer);
            let mut jump: f64 = 0.0;
            for heard in buffer.iter().map(|sample| f64::from(sample[0]) * 1e3) {
                jump = jump.max((heard - self.heard).abs());
                self.heard = heard;
            }
            self.largest_jump = self.largest_jump.max(jump);
            self.skips += usize::from(jump > 0.001);
        }
        let step = seconds(real.min(LONGEST_STEP));
        self.speaker.keep_time(self.game.world_mut(), step);
        self.game.app_mut().step_simulation(step);
        self.speaker.update(self.game.world());
    }

    /// Runs for `length` seconds, and gives the furthest that the sound got from being `lead` ahead
    /// of the picture.
    fn run(&mut self, length: f64, lead: f64) -> f64 {
        let gaps = (0..(length / FRAME).round() as usize).map(|_| {
            self.frame(FRAME);
            (self.heard - self.game.playhead("Stage") - lead).abs()
        });
        gaps.fold(0.0, f64::max)
    }

    fn ten_minutes_with_a_hitch(&mut self) -> f64 {
        let before = self.run(299.0, 0.0);
        self.frame(2.0);
        let gap = before.max(self.run(299.0, 0.0));
        println!("at most {:.1} ms apart, with the device at {}", gap * 1e3, self.drift);
        gap
    }
}

#[test]
fn on_the_game_clock_narration_is_pulled_back_after_a_hitch() {
    for drift in [1.000_05, 0.999_95] {
        let mut it = Loop::new(narrated("game", 601, "", ""), drift);
        assert!(it.ten_minutes_with_a_hitch() < 0.05);
        assert!((it.game.playhead("Stage") - 598.1).abs() < 0.001);
    }
}

#[test]
fn on_the_audio_clock_the_picture_catches_up_and_narration_is_unbroken() {
    for drift in [1.000_5, 0.999_5] {
        let marker = r#"{ "type": "signal", "markers": [{ "t": 300, "action": "setVariable",
            "params": { "name": "seen", "value": true } }] }"#;
        let mut it = Loop::new(narrated("audio", 601, "", marker), drift);
        assert!(it.ten_minutes_with_a_hitch() < 0.05);
        assert!((it.game.playhead("Stage") - 600.0 * drift).abs() < 0.05);
        assert!(it.largest_jump < 0.001, "{}", it.largest_jump);
        assert_eq!(state(it.game.world())["variables"]["seen"], true);
    }
}

/// A number from 0 to 1 that looks random.
fn noise(index: usize) -> f64 {
    ((index as f64 * 12.9898).sin() * 43_758.545).rem_euclid(1.0)
}

/// Plays 30 s of narration in frames of the lengths that `frame` gives, with each size of buffer.
#[track_caller]
fn assert_no_skips(name: &str, frame: impl Fn(usize) -> f64) {
    for (clock, drift) in [("game", 1.000_1), ("game", 0.999_9), ("audio", 0.999_5)] {
        for milliseconds in [10, 21, 43, 85] {
            let mut it = Loop::new(narrated(clock, 31, "", ""), drift);
            it.buffer = milliseconds * DEVICE_RATE as usize / 1000;
            let mut frames = (0..).map(&frame);
            while it.game.world().clock().now() < seconds(30.0) {
                it.frame(frames.next().unwrap());
            }
            let case = format!("{name}, {milliseconds} ms buffers, {clock} clock at {drift}");
            assert_eq!(it.skips, 0, "{case}");
            assert!((it.heard - 30.0).abs() < 0.15, "{case}: {}", it.heard);
        }
    }
}

#[test]
fn sound_does_not_skip_from_20_to_240_frames_a_second() {
    for rate in [20.0, 24.0, 30.0, 60.0, 240.0] {
        assert_no_skips(&format!("{rate} a second"), |at| (0.8 + 0.4 * noise(at)) / rate);
    }
}

#[test]
fn sound_does_not_skip_when_the_frame_rate_changes() {
    let (slow, fast) = (1.0 / 20.0, 1.0 / 240.0);
    assert_no_skips("slow at first", |at| if at % 400 < 100 { slow } else { fast });
    assert_no_skips("fast at first", |at| if at % 400 < 300 { fast } else { slow });
    assert_no_skips("erratic", |at| fast + (slow - fast) * noise(at));
}

#[test]
fn a_hitch_is_one_skip() {
    for (frame, milliseconds) in [(FRAME, 10), (FRAME, 85), (0.05, 10), (0.05, 85)] {
        let mut it = Loop::new(narrated("game", 20, "", ""), 1.0);
        it.buffer = milliseconds * DEVICE_RATE as usize / 1000;
        (0..200).for_each(|at| it.frame(if at == 50 { 1.0 } else { frame }));
        assert_eq!(it.skips, 1, "frames of {frame} s, {milliseconds} ms buffers");
    }
}

#[test]
fn a_voice_keeps_its_lead_from_a_hold_through_a_hitch() {
    for clock in ["game", "audio"] {
        let hold = r#"{ "type": "flow", "items": [{ "t": 1, "hold": "wait" }] }"#;
        let mut it = Loop::new(narrated(clock, 20, "", hold), 1.0);
        it.run(4.0, 0.0);
        it.game.stage().release(None, None);
        assert!(it.run(1.0, 3.0) < 0.05, "{clock}");
        it.frame(2.0);
        assert!(it.run(1.0, 3.0) < 0.05, "{clock}");
    }
}

#[test]
fn a_free_cue_is_never_pulled_back() {
    let mut it = Loop::new(narrated("game", 60, r#", "sync": "free""#, ""), 1.0);
    it.run(1.0, 0.0);
    it.frame(40.0);
    assert!(it.run(1.0, 40.0 - LONGEST_STEP) < 0.05);
    assert!(it.largest_jump < 0.001, "{}", it.largest_jump);
}

#[test]
fn a_marker_that_pauses_stops_the_catching_up_on_itself() {
    let pause = r#"{ "type": "signal", "markers": [{ "t": 2, "action": "director.pause" }] }"#;
    let mut it = Loop::new(narrated("audio", 20, "", pause), 1.0);
    it.run(1.0, 0.0);
    it.frame(2.0);
    it.run(1.0, 0.0);
    assert_eq!(it.game.playhead("Stage"), 2.0);
    it.game.stage().play();
    it.run(0.1, 0.0);
    assert!(it.run(1.0, 0.0) < 0.05);
}

#[test]
fn with_no_device_or_a_dead_one_the_audio_clock_is_unscaled() {
    let mut it = Loop::new(narrated("audio", 20, "", ""), 1.0);
    it.game.world_mut().set_time_scale(0.25);
    it.run(1.0, 0.0);
    it.drift = 0.0;
    it.run(3.0, 0.0);
    it.drift = 1.0;
    it.run(0.1, 0.0);
    assert!(it.run(0.9, 0.0) < 0.05);
    assert!((it.game.playhead("Stage") - 5.0).abs() < 0.02);
    Laws::of(|| Ok(narrated("audio", 2, "", ""))).check().unwrap().assert_kept();
}

/// Asserts that a speaker plays a sound as the recorder does: from its start, after seeks either way
/// and over the join of its loop. Says whether it was long enough to be streamed.
fn streams_exactly(name: &str, bytes: &[u8]) -> bool {
    let timeline = timeline(900.0, r#"{ "t": 0, "clip": "it.snd", "loop": true }"#, "");
    // Two worlds, so that the recorder can have the sound decoded whole.
    let [mut live, mut recorded] = [Headless::new(), studio()].map(|mut game| {
        game.add_file("it.snd", bytes);
        scene_in(game, STAGE, &[("main.timeline.json", &timeline)])
    });
    let length = sound_of(&mut live).length().as_seconds();
    if length <= 10.0 {
        return false;
    }
    sound_of(&mut recorded).decode();
    let (mut speaker, mut heard) = (Speaker::offline(48_000), vec![[0.0; 2]; 24_000]);
    for to in [0.0, length * 0.7, length * 0.2, length - 0.25] {
        for game in [&mut live, &mut recorded] {
            game.stage().seek(seconds(to));
            game.app_mut().step_simulation(seconds(0.5));
        }
        speaker.update(live.world());
        speaker.pull(&mut heard);
        let expected = recorded.world_mut().resource_mut::<Recorder>().unwrap().take_samples();
        // A speaker smooths the first few milliseconds.
        let errors = heard.iter().zip(&expected).skip(720).map(|(a, b)| (a[0] - b[0]).abs());
        let error = errors.fold(0.0, f32::max);
        assert!(error < 1e-5, "{name} is off by {error} after {to} s");
    }
    assert!(speaker.take_diagnostics().is_empty(), "{name}");
    true
}

#[test]
fn a_long_sound_streams_on_time_through_seeks_and_a_loop() {
    let tone = wav(44_100, 1, (0..500_000).map(|at| (at as f32 * 0.05).sin() * 0.5));
    assert!(streams_exactly("a tone", &tone));
    assert!(streams_exactly("theme.ogg", &fs::read("../assets/sounds/theme.ogg").unwrap()));
    let Some(folder) = corpus("audio") else { return };
    let files = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
    for path in files.filter(|path| !path.ends_with("SOURCES.md")) {
        let name = path.display().to_string();
        println!("{name}: streamed: {}", streams_exactly(&name, &fs::read(path).unwrap()));
    }
}
