//! Running cutscenes with no window, to assert on what happened.

mod golden;
mod headless;
mod journal;
mod laws;

pub use golden::{Golden, Mismatch};
pub use headless::Headless;
pub use journal::{JournalView, summary};
pub use laws::{Breach, Law, Laws, Verdict};

pub use crate::unattended::{Output, Script, state, state_with_particles};
#[doc(hidden)]
pub use crate::unattended::{Rest, Trace};
