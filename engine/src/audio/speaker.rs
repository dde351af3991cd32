//! Playing on a device, in real time.

use kira::{AudioManager, DefaultBackend};

use super::feed::Feed;
use super::pacing::Pacing;
use super::recorder::Offline;
use super::score::{Pace, Score};
use crate::{Diagnostic, Time, World};

/// The real-time back end: it plays a world's sound on a device until it is dropped.
pub struct Speaker {
    output: Output,
    feed: Feed,
    pacing: Pacing,
    heard_until: Option<Time>,
}

enum Output {
    Device { _manager: Box<AudioManager<DefaultBackend>> },
    Offline(Box<AudioManager<Offline>>),
}

impl Speaker {
    /// Opens the default output. Without one, or without the `sound-device` feature, it gives a
    /// warning of one line, and the game can go on in silence.
    pub fn open() -> Result<Self, Diagnostic> {
        let mut device = open_device()
            .map_err(|cause| Diagnostic::warning(cause).with_outcome("there is no sound"))?;
        let feed = Feed::start(&mut device, Pace::RealTime);
        Ok(Self::new(Output::Device { _manager: Box::new(device) }, feed))
    }

    /// A speaker whose device is you: it makes `sample_rate` samples a second, as
    /// [`pull`](Self::pull) asks for them. Use it to test how a game sounds when frames are late.
    pub fn offline(sample_rate: u32) -> Self {
        let (manager, feed) = Offline::start(Pace::RealTime, sample_rate.max(1));
        Self::new(Output::Offline(Box::new(manager)), feed)
    }

    fn new(output: Output, feed: Feed) -> Self {
        Self { output, feed, pacing: Pacing::default(), heard_until: None }
    }

    /// Tells the world how far the device has run, for whatever runs on the `audio` clock. Call it
    /// before each step, with the length that the step will have.
    pub fn keep_time(&mut self, world: &mut World, step: Time) {
        world.shift_audio_clock(self.pacing.gain(&self.feed.odometer, step));
    }

    /// Plays what has happened since the last call. Call it once a frame, after the step. While the
    /// world is not stepped, go on calling it and the sound pauses.
    pub fn update(&mut self, world: &World) {
        let clock = world.clock();
        let from = self.heard_until.replace(clock.now());
        self.feed.send(Score::read(world, from.unwrap_or(clock.now() - clock.unscaled_delta())));
    }

    /// Fills one buffer of an [offline](Self::offline) speaker with its next samples, each left then
    /// right. Any other speaker gives silence, since its samples go to its device.
    pub fn pull(&mut self, buffer: &mut [[f32; 2]]) {
        match &mut self.output {
            Output::Offline(manager) => {
                // The caller may be running far faster than the streams' threads expect.
                self.feed.read_ahead();
                manager.backend_mut().render(buffer);
            }
            Output::Device { .. } => buffer.fill([0.0; 2]),
        }
    }

    /// Takes the warnings about damage that came to light when a sound was decoded.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.feed.faults)
    }
}

#[cfg(feature = "sound-device")]
fn open_device() -> Result<AudioManager<DefaultBackend>, String> {
    AudioManager::new(kira::AudioManagerSettings::default())
        .map_err(|error| format!("cannot open a sound device: {error}"))
}

#[cfg(not(feature = "sound-device"))]
fn open_device() -> Result<AudioManager<DefaultBackend>, String> {
    Err("this program was built without the `sound-device` feature".into())
}

#[cfg(all(test, not(feature = "sound-device")))]
mod tests {
    #[test]
    fn without_the_feature_one_line_says_so() {
        let text = super::Speaker::open().err().unwrap().to_string();
        assert!(text.contains("`sound-device`") && !text.contains('\n'), "{text}");
    }
}
