//! Conditions on the world's variables.

use serde::Serialize;

use super::Object;

/// A question about the world's variables. `!` gives its opposite.
#[derive(Clone, Debug)]
#[must_use]
pub struct If(pub(crate) Object);

impl If {
    /// The variable exists, and is neither `false` nor 0.
    pub fn set(variable: &str) -> Self {
        Self(Object::default().with("variable", variable))
    }

    /// The variable has this value.
    pub fn equals(variable: &str, value: impl Serialize) -> Self {
        Self(Self::set(variable).0.with("equals", value))
    }

    /// The variable is a number of `least` or more.
    pub fn at_least(variable: &str, least: f64) -> Self {
        Self(Self::set(variable).0.set("atLeast", least))
    }

    /// Each of these holds.
    pub fn all(conditions: impl IntoIterator<Item = Self>) -> Self {
        Self::list("all", conditions)
    }

    /// One of these holds, or more.
    pub fn any(conditions: impl IntoIterator<Item = Self>) -> Self {
        Self::list("any", conditions)
    }

    fn list(key: &str, conditions: impl IntoIterator<Item = Self>) -> Self {
        let empty = Object::default().with(key, [(); 0]);
        Self(conditions.into_iter().fold(empty, |list, condition| list.push(key, condition)))
    }
}

impl std::ops::Not for If {
    type Output = Self;

    fn not(self) -> Self {
        Self(Object::default().set("not", self))
    }
}
