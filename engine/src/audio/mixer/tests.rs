//! The real-time mixer, with a device whose clock the test turns.

use kira::AudioManager;

use crate::audio::feed::Feed;
use crate::audio::mixer::Score;
use crate::audio::pacing::Pace;
use crate::audio::recorder::Offline;
use crate::audio::state::Audio;
use crate::audio::{Playback, Sound, VoiceId};
use crate::time::Anchor;
use crate::{App, Time, seconds};

struct Rig {
    app: App,
    device: AudioManager<Offline>,
    feed: Feed,
    heard: Vec<[f32; 2]>,
}

impl Rig {
    fn new() -> Self {
        // Eight seconds at 1 kHz, whose level rises by an eighth each second.
        let header = b"RIFF\xa4\x3e\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\xe8\x03\0\0\xd0\x07\0\0\x02\0\x10\0data\x80\x3e\0\0";
        let ramp = (0..8000).flat_map(|ms| ((ms * 32_768 / 8000) as i16).to_le_bytes());
        let mut app = App::new();
        let bytes: Vec<_> = header.iter().copied().chain(ramp).collect();
        app.world_mut().assets_mut().add_file("ramp.wav", bytes);
        let (device, feed) = Offline::start(Pace::RealTime, 48_000);
        Self { app, device, feed, heard: Vec::new() }
    }

    fn play(&mut self, is_free: bool) -> VoiceId {
        let sound = self.app.world_mut().load::<Sound>("ramp.wav").unwrap();
        self.app.world_mut().play_sound(Playback { is_free, ..Playback::new(sound) })
    }

    /// Steps the world by `step` milliseconds, and then lets the device run for `real`.
    fn frame(&mut self, step: i64, real: usize) {
        let from = self.app.world().clock().now();
        self.app.step_simulation(seconds(0.001) * step);
        self.feed.send(Score::read(self.app.world(), from));
        let start = self.heard.len();
        self.heard.resize(start + real * 48, [0.0; 2]);
        self.device.backend_mut().render(&mut self.heard[start..]);
    }

    fn run(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.frame(10, 10));
    }

    /// The offset into the ramp that was heard last, in milliseconds.
    fn offset(&self) -> f32 {
        (self.heard.last().unwrap()[0] * 8000.0).round()
    }

    fn largest_step(&self) -> f32 {
        self.heard.windows(2).map(|pair| (pair[1][0] - pair[0][0]).abs()).fold(0.0, f32::max)
    }
}

#[test]
fn uneven_frames_and_buffers_leave_a_voice_unbroken() {
    let mut rig = Rig::new();
    rig.play(false);
    for (step, real) in [(7, 21), (7, 0), (7, 0), (33, 21), (9, 21)].repeat(20) {
        rig.frame(step, real);
    }
    assert_eq!(rig.offset(), 1260.0);
    assert!(rig.largest_step() < 1e-5, "{}", rig.largest_step());
}

#[test]
fn after_a_hitch_a_voice_is_pulled_back_without_a_click_unless_it_is_free() {
    for (is_free, offset) in [(false, 1530.0), (true, 3500.0)] {
        let mut rig = Rig::new();
        rig.play(is_free);
        rig.run(100);
        rig.frame(30, 2000);
        rig.run(50);
        assert_eq!(rig.offset(), offset);
        assert!(rig.largest_step() < 0.01, "{}", rig.largest_step());
    }
}

#[test]
fn a_voice_keeps_its_beginning_though_the_device_has_run_ahead() {
    let mut rig = Rig::new();
    rig.frame(10, 45);
    rig.play(false);
    rig.run(10);
    assert_eq!(rig.offset(), 100.0);
}

#[test]
fn a_voice_keeps_its_beginning_though_the_cursor_jumps_past_it() {
    let mut rig = Rig::new();
    rig.run(10);
    rig.app.step_simulation(seconds(0.04));
    rig.play(true);
    rig.app.step_simulation(seconds(0.01));
    rig.feed.send(Score::read(rig.app.world(), seconds(0.1)));
    rig.device.backend_mut().render(&mut [[0.0; 2]; 480]);
    rig.run(13);
    assert_eq!(rig.offset(), 100.0);
}

#[test]
fn a_free_voice_keeps_its_place_through_a_pause() {
    let mut rig = Rig::new();
    let voice = rig.play(true);
    rig.frame(10, 1000);
    for (rate, offset) in [(0.0, 0.0), (1.0, 1200.0)] {
        let now = rig.app.world().clock().now();
        rig.app.world_mut().drive_voice(voice, Anchor::new(now, seconds(0.01), rate));
        rig.run(20);
        assert_eq!(rig.offset(), offset);
    }
}

#[test]
fn a_world_that_is_not_stepped_falls_silent_and_then_goes_on() {
    let mut rig = Rig::new();
    rig.play(false);
    rig.run(100);
    (0..100).for_each(|_| rig.frame(0, 10));
    assert_eq!(rig.offset(), 0.0);
    rig.run(50);
    assert!((1500.0..=1550.0).contains(&rig.offset()), "{}", rig.offset());
}

#[test]
fn a_world_that_nobody_listens_to_piles_nothing_up() {
    let mut rig = Rig::new();
    let driven = rig.play(false);
    for step in 0..1000 {
        rig.play(false);
        let world = rig.app.world_mut();
        world.set_bus_volume("sfx", step as f32);
        world.drive_voice(driven, Anchor::new(Time::ZERO, Time::ZERO, step.into()));
        rig.app.step_simulation(Time::SECOND);
    }
    let audio = rig.app.world().resource::<Audio>().unwrap();
    let kept =
        [audio.voices.len(), audio.voices[&driven].ages.len(), audio.buses["sfx"].volumes.len()];
    assert_eq!(kept, [10, 2, 2]);
    let saved = serde_json::to_value(audio).unwrap();
    let loaded: Audio = serde_json::from_value(saved.clone()).unwrap();
    assert_eq!(serde_json::to_value(loaded).unwrap(), saved);
}
