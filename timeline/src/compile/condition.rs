//! Reading and answering an `if`.

use cueline_engine::Diagnostic;
use cueline_engine::assets::Fields;
use cueline_engine::format::{self, Definitions, Record};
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

/// Tests one variable. With nothing to compare it to, it must exist and be neither false nor 0.
#[derive(Record)]
#[record(schema = { "not": { "required": ["equals", "atLeast"] } })]
struct VariableCondition {
    /// The variable to test.
    #[field(format::VARIABLE)]
    variable: String,
    /// The value that it must have.
    equals: Option<Value>,
    /// The least number that it may be.
    at_least: Option<f64>,
}

impl<'a> Record<'a> for Condition {
    const NAME: &'static str = "Condition";

    fn from_fields(fields: &mut Fields<'a>) -> Result<Self, Diagnostic> {
        if let Some(inner) = fields.get("not")? {
            return Ok(Self::Not(Box::new(inner)));
        }
        if let Some(all) = fields.get("all")? {
            return Ok(Self::All(all));
        }
        if let Some(any) = fields.get("any")? {
            return Ok(Self::Any(any));
        }
        let VariableCondition { variable, equals, at_least } = Record::from_fields(fields)?;
        match (equals, at_least) {
            (Some(_), Some(_)) => {
                Err(fields.whole().fault("a condition has `equals` or `atLeast`, not both"))
            }
            (Some(wanted), None) => Ok(Self::Equals(variable, wanted)),
            (None, Some(least)) => Ok(Self::AtLeast(variable, least)),
            (None, None) => Ok(Self::IsSet(variable)),
        }
    }

    fn describe(all: &mut Definitions) -> Value {
        let (one, several) = (format::schema_of::<Self>(all), format::schema_of::<Vec<Self>>(all));
        let forms = [
            ("NotCondition", "not", "The condition that must be false.", one),
            ("AllCondition", "all", "Conditions that must all be true.", several.clone()),
            ("AnyCondition", "any", "Conditions of which at least one must be true.", several),
        ];
        let [not, every, any] = forms.map(|(name, key, about, schema)| {
            let field = format::derive::field(key, about, schema, None, true);
            format::define(all, name, |_| format::derive::object(about, [field]))
        });
        let forms = [format::schema_of::<VariableCondition>(all), not, every, any];
        serde_json::json!({ "description": "A test of the world's variables.", "anyOf": forms })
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
