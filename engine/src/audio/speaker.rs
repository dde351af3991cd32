//! Playing on a device, in real time.

use kira::AudioManager;

use super::device::{Device, Event};
use super::feed::Feed;
use super::mixer::Score;
use super::pacing::{Pace, Pacing};
use super::recorder::Offline;
use crate::{Diagnostic, Time, World};

/// The real-time back end: it plays a world's sound on a device, and stops as soon as it is dropped.
///
/// If the device is lost, it gives a [warning](Self::take_diagnostics) and plays on the default
/// device once there is one again.
pub struct Speaker {
    output: Output,
    feed: Feed,
    pacing: Pacing,
    heard_until: Option<Time>,
    faults: Vec<Diagnostic>,
}

enum Output {
    Device(Device),
    Offline(Box<AudioManager<Offline>>),
    Host,
}

impl Speaker {
    /// Opens the default output. Without one, or without the `sound-device` feature, it gives a
    /// warning of one line, and the game can go on in silence.
    pub fn open() -> Result<Self, Diagnostic> {
        let (device, feed) = Device::open_default()
            .map_err(|cause| Diagnostic::warning(cause).with_outcome("there is no sound"))?;
        Ok(Self::new(Output::Device(device), feed))
    }

    /// A speaker whose device is you: it makes `sample_rate` samples a second, as
    /// [`pull`](Self::pull) asks for them. Use it to test how a game sounds when frames are late.
    pub fn offline(sample_rate: u32) -> Self {
        let (manager, feed) = Offline::start(Pace::RealTime, sample_rate.max(1));
        Self::new(Output::Offline(Box::new(manager)), feed)
    }

    /// A speaker that plays through another engine's sound. That engine's audio thread calls the
    /// function to fill each buffer, with `sample_rate` samples a second, each left then right.
    pub fn hosted(sample_rate: u32) -> (Self, impl FnMut(&mut [[f32; 2]]) + Send + 'static) {
        let (mut manager, feed) = Offline::start(Pace::RealTime, sample_rate.max(1));
        (Self::new(Output::Host, feed), move |buffer| manager.backend_mut().render(buffer))
    }

    fn new(output: Output, feed: Feed) -> Self {
        Self { output, feed, pacing: Pacing::default(), heard_until: None, faults: Vec::new() }
    }

    /// Tells the world how far the device has run, for whatever runs on the `audio` clock. Call it
    /// before each step, with the length that the step will have.
    pub fn keep_time(&mut self, world: &mut World, step: Time) {
        world.shift_audio_clock(self.pacing.gain(&self.feed.odometer, step));
    }

    /// Plays what has happened since the last call. Call it once a frame, after the step. While the
    /// world is not stepped, go on calling it and the sound pauses.
    pub fn update(&mut self, world: &World) {
        self.follow_device();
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
            Output::Device(_) | Output::Host => buffer.fill([0.0; 2]),
        }
    }

    /// Takes the warnings about a lost device, and about damage that came to light when a sound was
    /// decoded.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        self.faults.append(&mut self.feed.take_faults());
        std::mem::take(&mut self.faults)
    }

    fn follow_device(&mut self) {
        let Output::Device(device) = &mut self.output else { return };
        while let Some(event) = device.next_event() {
            match event {
                Event::Lost(warning) => self.faults.push(warning),
                // The new mixer starts each voice where the world has it by now.
                Event::Opened(feed) => {
                    self.faults.append(&mut self.feed.take_faults());
                    (self.feed, self.pacing) = (*feed, Pacing::default());
                }
            }
        }
    }
}

#[cfg(test)]
mod tests;
