//! Curves over a particle's life.

use serde::{Deserialize, Serialize};

/// A value that changes along straight lines from a particle's birth, at 0, to its death, at 1.
/// The first and last values hold outside the keys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OverLife<T>(Vec<(f32, T)>);

impl<T> OverLife<T> {
    /// A curve through these times and values, in any order. With none it changes nothing.
    pub fn new(keys: impl IntoIterator<Item = (f32, T)>) -> Self {
        let mut keys: Vec<_> = keys.into_iter().collect();
        keys.sort_by(|one, other| one.0.total_cmp(&other.0));
        Self(keys)
    }

    /// Its times and values, in order.
    pub fn keys(&self) -> &[(f32, T)] {
        &self.0
    }
}
