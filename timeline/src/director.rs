//! Directors as the game sees them: the component, the commands that it takes, and its status.

mod command;
mod component;
mod format;
mod status;

pub(crate) use self::format::DirectorFormat;
pub(crate) use command::Command;
pub use command::Position;
pub use component::{Director, OnSequence};
pub(crate) use component::{
    DirectorPlace, Dropped, Registration, Settings, WrittenPlaces, bounded_speed,
};
pub use status::{DirectorState, Status};
