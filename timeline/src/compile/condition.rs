//! Reading and answering an `if`.

use cueline_engine::Diagnostic;
use cueline_engine::assets::{FromJson, Json};
use cueline_engine::scene::Variables;
use serde_json::Value;

/// An `if`: a question about the world's variables.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Condition {
    IsSet(String),
    Equals(String, Value),
    AtLeast(String, f64),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Condition {
    pub fn holds(&self, variables: &Variables) -> bool {
        match self {
            Self::IsSet(name) => variables
                .get(name)
                .is_some_and(|value| *value != false && value.as_f64() != Some(0.0)),
            Self::Equals(name, wanted) => {
                variables.get(name).is_some_and(|value| same(value, wanted))
            }
            Self::AtLeast(name, least) => {
                variables.get(name).and_then(number).is_some_and(|value| value >= *least)
            }
            Self::Not(inner) => !inner.holds(variables),
            Self::All(all) => all.iter().all(|inner| inner.holds(variables)),
            Self::Any(any) => any.iter().any(|inner| inner.holds(variables)),
        }
    }

    /// Whether an `if` that may be absent lets its owner act.
    pub fn allows(condition: &Option<Self>, variables: &Variables) -> bool {
        condition.as_ref().is_none_or(|condition| condition.holds(variables))
    }
}

fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())
}

/// Equality under which 2, 2.0 and "2" are one number.
fn same(one: &Value, other: &Value) -> bool {
    if one.is_number() || other.is_number() { number(one) == number(other) } else { one == other }
}

impl FromJson<'_> for Condition {
    fn from_json(json: Json<'_>) -> Result<Self, Diagnostic> {
        json.object(|fields| {
            if let Some(inner) = fields.get("not")? {
                return Ok(Self::Not(Box::new(inner)));
            }
            if let Some(all) = fields.get("all")? {
                return Ok(Self::All(all));
            }
            if let Some(any) = fields.get("any")? {
                return Ok(Self::Any(any));
            }
            let name = fields.need("variable")?;
            match (fields.get("equals")?, fields.get("atLeast")?) {
                (Some(_), Some(_)) => {
                    Err(json.fault("a condition has `equals` or `atLeast`, not both"))
                }
                (Some(wanted), None) => Ok(Self::Equals(name, wanted)),
                (None, Some(least)) => Ok(Self::AtLeast(name, least)),
                (None, None) => Ok(Self::IsSet(name)),
            }
        })
    }
}
