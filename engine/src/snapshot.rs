//! The whole simulation as data: to save a game, or to roll one back.
//!
//! ```
//! # use cueline_engine::World;
//! #[derive(serde::Serialize, serde::Deserialize)]
//! struct Health(u32);
//!
//! let mut world = World::new();
//! world.save_component::<Health>("health");
//! let hero = world.spawn("Hero", None, (Health(3),));
//!
//! let before_the_fight = world.snapshot()?;
//! world.despawn(hero);
//! world.restore(&before_the_fight)?;
//! assert_eq!(world.get::<Health>(hero).map(|health| health.0), Some(3));
//! # Ok::<(), cueline_engine::Diagnostic>(())
//! ```

mod capture;
mod checkpoint;
mod entities;
mod file;
mod moved;
mod references;
mod restore;
mod savers;
mod version_1;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use serde_json::Value;

pub use self::file::checksum;
pub use self::moved::MovedFiles;
use self::restore::Frame;
pub(crate) use self::savers::Savers;
pub use self::savers::{Commit, Part};
use crate::Time;

/// A world at one instant. It is cheap to clone, and can be stored in any serde format, with a
/// version and a checksum that are checked as it is read.
///
/// It holds the clock, the variables, the entities, and the components and resources that have
/// been [opted in](crate::World::save_component). Any other component comes back as its scene or
/// prefab file has it, with its animatable fields as they were. The journal is not a part of it.
#[derive(Clone, Debug)]
pub struct Snapshot {
    state: Arc<Value>,
    /// The file that it was read from, for messages.
    path: Option<Arc<Path>>,
    /// Kept from the first restore, since a rollback restores one snapshot many times.
    frame: Arc<OnceLock<Frame>>,
}

impl Snapshot {
    fn of(state: Value) -> Self {
        Self { state: Arc::new(state), path: None, frame: Arc::default() }
    }

    /// When it was taken, in unscaled time since the world began.
    pub fn instant(&self) -> Time {
        Time::from_flicks(self.state["clock"]["now"].as_i64().unwrap_or_default())
    }
}
