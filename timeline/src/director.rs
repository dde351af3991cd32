//! Directors as the game sees them: the component, the commands that it takes, and its status.

mod command;
mod component;
mod status;

pub(crate) use command::Command;
pub use command::Position;
pub(crate) use component::{
    Adoption, DirectorPlace, Dropped, Settings, WrittenPlaces, bounded_speed,
};
pub use component::{Director, OnSequence};
pub use status::{DirectorState, Status};
