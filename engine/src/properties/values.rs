//! The component that holds an entity's named values.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Diagnostic;
use crate::assets::{FromJson, Json};
use crate::properties::Value;

/// Named values on an entity, which property tracks animate as `values.<name>`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Values(BTreeMap<Arc<str>, Value>);

impl Values {
    /// The value of that name.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(name)
    }

    /// Sets a value. [`Value::Unset`] removes it.
    pub fn set(&mut self, name: &str, value: Value) {
        match (self.0.get_mut(name), value) {
            (_, Value::Unset) => drop(self.0.remove(name)),
            (Some(slot), value) => *slot = value,
            (None, value) => drop(self.0.insert(name.into(), value)),
        }
    }

    /// The names and values, in order of name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (&**name, value))
    }
}

impl FromJson<'_> for Values {
    fn from_json(json: Json<'_>) -> Result<Self, Diagnostic> {
        let mut values = Self::default();
        for (name, written) in json.entries()? {
            match Value::guess(&written.to_value()) {
                Some(value) => values.set(name, value),
                None => json.report(
                    written.expected(Value::ANY).with_outcome(&format!("`{name}` is left out")),
                ),
            }
        }
        Ok(values)
    }
}
