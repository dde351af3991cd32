//! Buses.

use serde::{Deserialize, Serialize};

use crate::Time;

/// The bus that all the others go through.
pub(super) const MASTER: &str = "master";

/// The built-in buses may be named in any case.
pub(super) fn usual_spelling(name: &str) -> &str {
    let built_in = ["sfx", "music", "voice", "ui", MASTER];
    built_in.into_iter().find(|usual| usual.eq_ignore_ascii_case(name)).unwrap_or(name)
}

/// A bus's volume, and how it has changed lately.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Bus {
    /// Each volume with the instant at which it was set. Before the first, it is 1.
    pub volumes: Vec<(Time, f32)>,
}

impl Bus {
    pub fn volume(&self) -> f32 {
        self.volumes.last().map_or(1.0, |&(_, volume)| volume)
    }

    /// The volumes that count from `instant` on.
    pub fn since(&self, instant: Time) -> &[(Time, f32)] {
        let later = self.volumes.partition_point(|&(set, _)| set <= instant);
        &self.volumes[later.saturating_sub(1)..]
    }
}
