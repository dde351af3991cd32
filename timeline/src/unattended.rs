//! Running a scene with nobody at the controls, as tests, exports and the command all do.

mod choices;
mod chooser;
mod holds;
mod rest;
mod script;
mod state;

pub(crate) use holds::{HOLD, Holds, waiting};
pub use rest::Rest;
pub(crate) use script::no_director;
pub use script::{Output, Script, Trace};
pub(crate) use state::{EntityState, outline};
pub use state::{state, state_with_particles};
