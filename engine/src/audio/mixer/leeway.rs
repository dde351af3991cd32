//! How far sound may be from the world's clock with nothing wrong.
//!
//! The world moves by frames and the device by buffers, so the gap between them swings even when
//! both keep perfect time. A correction is heard as a skip, and must be kept for more than that.

use crate::Time;
use crate::audio::pacing::TOLERANCE;

const fn milliseconds(count: i64) -> Time {
    Time::from_flicks(Time::SECOND.flicks() / 1000 * count)
}

/// A frame at 20 a second, a quarter late. Anything longer is a hitch.
const SLOWEST_FRAME: Time = milliseconds(63);
/// A longer buffer than this is taken to be a hitch, unless they keep coming.
const LONGEST_USUAL_BUFFER: Time = milliseconds(100);
/// For threads that wake late.
const MARGIN: Time = milliseconds(15);

#[derive(Clone, Copy, Default)]
pub(super) struct Leeway {
    buffer: Time,
}

impl Leeway {
    /// How far behind the world a voice is put when it is corrected.
    pub const TARGET: Time = milliseconds(16);

    /// Notes the length of a buffer. Some devices vary it.
    pub fn note_buffer(&mut self, buffer: Time) {
        self.buffer = self.buffer.min(LONGEST_USUAL_BUFFER).max(buffer);
    }

    /// How old a fresh score can be. It came after the last buffer, and from the last frame.
    fn swing(self) -> Time {
        self.buffer.min(SLOWEST_FRAME)
    }

    /// How far the cursor may be behind the start of a fresh score.
    pub fn cursor_behind(self) -> Time {
        self.swing() + MARGIN
    }

    /// How far a voice may be ahead of the world. The `audio` clock is itself only kept to a buffer.
    pub fn voice_ahead(self) -> Time {
        self.swing() + self.buffer + MARGIN
    }

    /// How far a voice may be behind the world, if it started `latency` behind.
    pub fn voice_behind(self, latency: Time) -> Time {
        let latency = latency.min(SLOWEST_FRAME + self.buffer);
        (latency + self.swing() + self.buffer + milliseconds(5)).max(TOLERANCE.scaled(0.9))
    }
}
