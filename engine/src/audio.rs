//! Sound.

mod sound;

pub use sound::Sound;
