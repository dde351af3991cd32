//! Integer time: instants, frame rates, anchored playheads and the world's clock.

mod anchor;
mod audio_clock;
mod clock;
mod flicks;
mod frame_rate;

pub use anchor::Anchor;
pub use clock::Clock;
pub use flicks::{Time, seconds};
pub use frame_rate::FrameRate;

/// The largest speed or time scale that a file or a command may ask for.
pub const MAX_SPEED: f64 = 1_000_000.0;
