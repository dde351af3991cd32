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
                .is_some_and(|value| flag(value) != Some(false) && number(value) != Some(0.0)),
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

/// A number, in quotes or not.
fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok().filter(|it: &f64| it.is_finite()))
}

/// `true` or `false`, in quotes or not.
pub(crate) fn flag(value: &Value) -> Option<bool> {
    let is = |word: &str| value.as_str().is_some_and(|it| it.trim().eq_ignore_ascii_case(word));
    value.as_bool().or(is("true").then_some(true)).or(is("false").then_some(false))
}

/// Equality under which 2, 2.0 and "2" are one number, and `false` and "false" one flag.
fn same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Number(_), _) | (_, Value::Number(_)) => number(one) == number(other),
        (Value::Bool(_), _) | (_, Value::Bool(_)) => flag(one) == flag(other),
        _ => one == other,
    }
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn holds(condition: &Condition, value: &Value) -> bool {
        condition.holds(&serde_json::from_value(json!({ "v": value })).unwrap())
    }

    #[test]
    fn quotes_do_not_turn_false_or_zero_into_true() {
        let is_set = Condition::IsSet("v".into());
        for value in [json!("false"), json!(" False "), json!("0"), json!("0.0"), json!(false)] {
            assert!(!holds(&is_set, &value), "{value}");
        }
        for value in [json!("true"), json!("1"), json!("falsehood"), json!("nan")] {
            assert!(holds(&is_set, &value), "{value}");
        }
    }

    #[test]
    fn a_flag_equals_its_quoted_form_on_either_side() {
        let equals = |wanted, value| holds(&Condition::Equals("v".into(), wanted), &value);
        assert!(equals(json!(false), json!("false")) && equals(json!("TRUE"), json!(true)));
        assert!(!equals(json!(true), json!("false")) && !equals(json!(false), json!("no")));
        assert!(!equals(json!(false), json!(0)));
    }
}
