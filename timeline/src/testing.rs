//! Running cutscenes with no window, to assert on what happened.

mod golden;
mod headless;
mod journal;
mod laws;
mod rest;
mod script;
mod state;

pub use golden::{Golden, Mismatch};
pub use headless::Headless;
pub use journal::{JournalView, summary};
pub use laws::{Breach, Law, Laws, Verdict};
pub use rest::Rest;
pub use script::{Output, Script, Trace};
pub use state::{state, state_with_particles};
