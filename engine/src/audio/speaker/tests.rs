//! A speaker on a device that the test plugs in and out.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::*;
use crate::audio::device::{Connection, Opened};
use crate::audio::{Playback, Sound};
use crate::{App, seconds};

#[derive(Default)]
struct Hardware {
    /// The default device, named by its sample rate.
    default: Option<u32>,
    playing: Option<(u32, AudioManager<Offline>)>,
    attempts: u32,
}

struct Plug(Arc<Mutex<Hardware>>, u32);

impl Connection for Plug {
    fn failure(&mut self) -> Option<String> {
        self.0.lock().unwrap().default.is_none().then(|| "unplugged".into())
    }

    fn is_superseded(&self) -> bool {
        self.0.lock().unwrap().default.is_some_and(|rate| rate != self.1)
    }
}

impl Drop for Plug {
    fn drop(&mut self) {
        self.0.lock().unwrap().playing = None;
    }
}

fn speaker_on(shared: &Arc<Mutex<Hardware>>, interval: Duration) -> Speaker {
    shared.lock().unwrap().default = Some(48_000);
    let shared = shared.clone();
    let open = move || -> Opened {
        let mut hardware = shared.lock().unwrap();
        hardware.attempts += 1;
        let rate = hardware.default.ok_or("there is none")?;
        let (manager, feed) = Offline::start(Pace::RealTime, rate);
        hardware.playing = Some((rate, manager));
        Ok((Box::new(Plug(shared.clone(), rate)), feed))
    };
    let (device, feed) = Device::open(open, interval).unwrap();
    Speaker::new(Output::Device(device), feed)
}

#[track_caller]
fn eventually(mut is_done: impl FnMut() -> bool) {
    assert!((0..60_000).any(|_| {
        std::thread::sleep(Duration::from_millis(1));
        is_done()
    }));
}

#[test]
fn a_lost_device_is_reported_once_and_sound_returns_on_the_next() {
    let hardware = Arc::default();
    let (mut speaker, mut app) = (speaker_on(&hardware, Duration::from_millis(1)), App::new());
    let theme = app.world_mut().load::<Sound>("../assets/sounds/theme.ogg").unwrap();
    app.world_mut().play_sound(Playback { looping: true, ..Playback::new(theme) });
    // Runs a frame, and gives the device that was heard in it.
    let mut frame = |speaker: &mut Speaker| {
        speaker.keep_time(app.world_mut(), seconds(0.01));
        app.step_simulation(seconds(0.01));
        speaker.update(app.world());
        let mut hardware = hardware.lock().unwrap();
        let (rate, manager) = hardware.playing.as_mut()?;
        let mut buffer = vec![[0.0; 2]; *rate as usize / 100];
        manager.backend_mut().render(&mut buffer);
        buffer.iter().any(|sample| sample[0].abs() > 0.01).then_some(*rate)
    };
    eventually(|| frame(&mut speaker) == Some(48_000));

    hardware.lock().unwrap().default = None;
    eventually(|| hardware.lock().unwrap().attempts > 5);
    assert_eq!(frame(&mut speaker), None);
    let warnings = speaker.take_diagnostics();
    assert!(matches!(&warnings[..], [only] if only.message().contains("was lost: unplugged")));

    // The second is a change of default, which is no loss.
    for rate in [44_100, 22_050] {
        hardware.lock().unwrap().default = Some(rate);
        eventually(|| frame(&mut speaker) == Some(rate));
        assert!(speaker.take_diagnostics().is_empty());
    }
}

#[test]
fn dropping_a_speaker_closes_its_device_without_waiting_for_the_next_check() {
    let hardware = Arc::default();
    let speaker: Box<dyn Send> = Box::new(speaker_on(&hardware, Duration::from_secs(3600)));
    assert!(hardware.lock().unwrap().playing.is_some());
    drop(speaker);
    eventually(|| hardware.lock().unwrap().playing.is_none());
}

#[test]
#[cfg(not(feature = "sound-device"))]
fn without_the_feature_one_line_says_so() {
    let text = Speaker::open().err().unwrap().to_string();
    assert!(text.contains("`sound-device`") && !text.contains('\n'), "{text}");
}
