//! The variables that a whole world shares.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::World;

/// The game's named facts, which actions set and conditions read.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Variables {
    values: BTreeMap<String, Value>,
    #[serde(skip)]
    version: u64,
}

impl Variables {
    /// A variable's value, if it is set.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.values.get(name)
    }

    /// The names and values, in order of name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.values.iter().map(|(name, value)| (name.as_str(), value))
    }

    pub(crate) fn restore(&mut self, saved: Self) {
        *self = Self { values: saved.values, version: self.version + 1 };
    }

    /// A number that grows whenever a variable changes.
    #[doc(hidden)]
    pub fn version(&self) -> u64 {
        self.version
    }
}

impl World {
    /// The variables.
    pub fn variables(&self) -> &Variables {
        &self.variables
    }

    /// Sets a variable. Null unsets it.
    pub fn set_variable(&mut self, name: &str, value: impl Into<Value>) {
        let value = value.into();
        if self.variables.get(name).unwrap_or(&Value::Null) == &value {
            return;
        }
        match value {
            Value::Null => self.variables.values.remove(name),
            value => self.variables.values.insert(name.to_owned(), value),
        };
        self.variables.version += 1;
        self.touch();
    }
}
