//! The system's default output, through cpal.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{DeviceId, ErrorKind};

use super::{Connection, Opened};
use crate::audio::pacing::Pace;
use crate::audio::recorder::Offline;

/// A device is taken for lost if it asks for no sound during this many checks. Some drivers report
/// nothing else, but a wireless one can take seconds to start.
const MOST_IDLE_CHECKS: u32 = 10;

struct Output {
    _stream: cpal::Stream,
    id: Option<DeviceId>,
    errors: Receiver<cpal::Error>,
    has_played: Arc<AtomicBool>,
    idle_checks: u32,
}

pub(super) fn open() -> Opened {
    let device = cpal::default_host().default_output_device();
    let opened = device.ok_or_else(|| ErrorKind::DeviceNotAvailable.into()).and_then(|device| {
        let config = device.default_output_config()?.config();
        let (mut manager, feed) = Offline::start(Pace::RealTime, config.sample_rate.max(1));
        let (has_played, channels) = (Arc::new(AtomicBool::new(false)), config.channels.max(1));
        let flag = has_played.clone();
        let play = move |out: &mut [f32], _: &_| {
            flag.store(true, Relaxed);
            manager.backend_mut().render_interleaved(out, channels);
        };
        let (report, errors) = mpsc::sync_channel(1);
        let fail = move |error: cpal::Error| {
            if is_fatal(error.kind()) {
                report.try_send(error).ok();
            }
        };
        let stream = device.build_output_stream(config, play, fail, None)?;
        stream.play()?;
        let id = device.id().ok();
        let output = Output { _stream: stream, id, errors, has_played, idle_checks: 0 };
        Ok((Box::new(output) as Box<dyn Connection>, feed))
    });
    opened.map_err(|error: cpal::Error| format!("cannot open a sound device: {error}"))
}

fn is_fatal(kind: ErrorKind) -> bool {
    use ErrorKind::{DeviceNotAvailable, HostUnavailable, StreamInvalidated};
    matches!(kind, DeviceNotAvailable | HostUnavailable | StreamInvalidated)
}

impl Connection for Output {
    fn failure(&mut self) -> Option<String> {
        self.idle_checks =
            if self.has_played.swap(false, Relaxed) { 0 } else { self.idle_checks + 1 };
        let error = self.errors.try_recv().ok().map(|error| error.to_string());
        error
            .or_else(|| (self.idle_checks >= MOST_IDLE_CHECKS).then(|| "it stopped playing".into()))
    }

    fn is_superseded(&self) -> bool {
        let default = || cpal::default_host().default_output_device()?.id().ok();
        // On macOS the question itself can be heard as a crackle.
        !cfg!(target_os = "macos")
            && self.id.as_ref().is_some_and(|own| default().is_some_and(|id| id != *own))
    }
}
