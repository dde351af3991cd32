use kira::{AudioManager, DefaultBackend};

use super::score::{Feed, Pace, Score};
use crate::{Diagnostic, Time, World};

/// The device back end: it plays a world's sound on the default output until it is dropped.
pub struct Speaker {
    _device: AudioManager<DefaultBackend>,
    feed: Feed,
    heard_until: Option<Time>,
}

impl Speaker {
    /// Opens the default output. Without one, or without the `sound-device` feature, it gives a
    /// warning of one line, and the game can go on in silence.
    pub fn open() -> Result<Self, Diagnostic> {
        let mut device = open_device()
            .map_err(|cause| Diagnostic::warning(cause).with_outcome("there is no sound"))?;
        let feed = Feed::start(&mut device, Pace::RealTime);
        Ok(Self { _device: device, feed, heard_until: None })
    }

    /// Plays what has happened since the last call. Call it once a frame, after the step. While the
    /// world is not stepped, go on calling it and the sound pauses.
    pub fn update(&mut self, world: &World) {
        let clock = world.clock();
        let from = self.heard_until.replace(clock.now());
        self.feed.send(Score::read(world, from.unwrap_or(clock.now() - clock.unscaled_delta())));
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
