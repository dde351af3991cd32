//! What subscribers are told.

use cueline_engine::Entity;
use cueline_engine::journal::Entry;
use serde_json::Value;

/// A start, a marker or an end, as a subscriber is told of it.
#[derive(Clone, Debug)]
pub struct Notice {
    pub(crate) director: Entity,
    pub(crate) target: Entity,
    pub(crate) entry: Entry,
    pub(crate) is_lasting: bool,
}

impl Notice {
    /// The entity that the timeline plays on.
    pub fn director(&self) -> Entity {
        self.director
    }

    /// A marker's target; the director if that cannot be found, and for a start or an end.
    pub fn target(&self) -> Entity {
        self.target
    }

    /// A marker's `action`; empty for a start or an end.
    pub fn action(&self) -> &str {
        self.entry.text("action").unwrap_or_default()
    }

    /// A marker's `params`; null if it has none.
    pub fn params(&self) -> &Value {
        self.entry.get("params").unwrap_or(&Value::Null)
    }

    /// Whether it is a marker that a seek or a skip delivers too.
    pub fn is_lasting(&self) -> bool {
        self.is_lasting
    }

    /// Its entry in the journal, which has its instant, its timeline and its cause.
    pub fn entry(&self) -> &Entry {
        &self.entry
    }
}

/// The kinds of event that can be subscribed to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topic {
    Start,
    Marker,
    End,
}
