//! Keeps a sound device open, and opens another when it is lost.
//!
//! kira's own back end gives up for good if there is no other device at the moment that one is
//! lost, and plays on for half a second after it is dropped.

#[cfg(feature = "sound-device")]
mod system;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::feed::Feed;
use crate::Diagnostic;

/// An open device. It plays until it is dropped.
pub(super) trait Connection: Send {
    /// Why it has stopped playing, if it has.
    fn failure(&mut self) -> Option<String>;

    /// Whether the user has chosen another device.
    fn is_superseded(&self) -> bool;
}

/// A device with a new mixer on it, or why none could be opened.
pub(super) type Opened = Result<(Box<dyn Connection>, Feed), String>;

pub(super) enum Event {
    Opened(Box<Feed>),
    Lost(Diagnostic),
}

/// The game's end of a thread that owns the device, since opening one can take many frames.
pub(super) struct Device {
    /// Dropping this closes the device.
    _alive: Box<dyn Send>,
    events: Receiver<Event>,
}

impl Device {
    pub fn open_default() -> Result<(Self, Feed), String> {
        #[cfg(feature = "sound-device")]
        let open = system::open;
        #[cfg(not(feature = "sound-device"))]
        let open =
            || Opened::Err("this program was built without the `sound-device` feature".into());
        if cfg!(target_family = "wasm") {
            // A page has no threads, and the browser follows changes of device by itself.
            let (connection, feed) = open()?;
            return Ok((Self { _alive: connection, events: mpsc::channel().1 }, feed));
        }
        Self::open(open, Duration::from_millis(500))
    }

    /// Opens a device, and checks on it every `interval`.
    pub fn open(
        mut open: impl FnMut() -> Opened + Send + 'static,
        interval: Duration,
    ) -> Result<(Self, Feed), String> {
        let ((alive, watch), (report, events)) = (mpsc::channel::<()>(), mpsc::channel());
        let (answer, first) = mpsc::channel();
        let work = move || {
            let mut connection = match open() {
                Ok((connection, feed)) => answer.send(Ok(feed)).ok().map(|()| connection),
                Err(cause) => return drop(answer.send(Err(cause))),
            };
            while watch.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                check(&mut connection, &mut open, |event| _ = report.send(event));
            }
        };
        let thread = std::thread::Builder::new().name("sound device".into()).spawn(work);
        thread.map_err(|error| format!("cannot start a thread for the sound device: {error}"))?;
        let feed = first.recv().map_err(|_| "the sound driver crashed")??;
        Ok((Self { _alive: Box::new(alive), events }, feed))
    }

    pub fn next_event(&mut self) -> Option<Event> {
        self.events.try_recv().ok()
    }
}

/// Closes a device that has failed or been superseded, and opens the default if none is open.
fn check(
    connection: &mut Option<Box<dyn Connection>>,
    open: impl FnOnce() -> Opened,
    report: impl Fn(Event),
) {
    let lost = |cause| {
        let warning = Diagnostic::warning(format!("the sound device was lost: {cause}"));
        report(Event::Lost(warning.with_outcome("sound returns when a device is available")));
    };
    if let Some(cause) = connection.as_mut().and_then(|it| it.failure()) {
        // Closing a device that has hung can itself take long.
        lost(cause);
        *connection = None;
    }
    let was_superseded = connection.take_if(|it| it.is_superseded()).is_some();
    if connection.is_none() {
        match open() {
            Ok((opened, feed)) => {
                *connection = Some(opened);
                report(Event::Opened(Box::new(feed)));
            }
            Err(cause) if was_superseded => lost(cause),
            Err(_) => {}
        }
    }
}
