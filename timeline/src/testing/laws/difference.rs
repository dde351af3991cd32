//! Finding where two states differ.

use std::collections::BTreeMap;

use serde_json::Value;

/// The allowed rounding error: relative, or absolute for numbers below 1.
const TOLERANCE: f64 = 1e-4;

pub(super) fn without(mut object: Value, keys: &[&str]) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|key, _| !keys.contains(&&**key));
    }
    object
}

/// The first field in which two values differ, and what each has there.
pub(super) fn first(expected: &Value, found: &Value) -> Option<(String, Value, Value)> {
    let within = |step: String, (rest, expected, found): (String, Value, Value)| {
        let joint = if rest.is_empty() || rest.starts_with('[') { "" } else { "." };
        (format!("{step}{joint}{rest}"), expected, found)
    };
    match (expected, found) {
        (Value::Object(one), Value::Object(other)) => {
            let mut keys = one.keys().chain(other.keys().filter(|key| !one.contains_key(*key)));
            keys.find_map(|key| Some(within(key.clone(), first(&expected[key], &found[key])?)))
        }
        (Value::Array(one), Value::Array(other)) => (0..one.len().max(other.len()))
            .find_map(|at| Some(within(format!("[{at}]"), first(&expected[at], &found[at])?))),
        _ => {
            let is_near =
                |(one, other): (f64, f64)| (one - other).abs() <= TOLERANCE * one.abs().max(1.0);
            let is_float = expected.is_f64() || found.is_f64();
            let is_equal = expected == found
                || is_float && expected.as_f64().zip(found.as_f64()).is_some_and(is_near);
            (!is_equal).then(|| (String::new(), expected.clone(), found.clone()))
        }
    }
}

/// Every value within `state` that is no object, by its path.
pub(super) fn fields(state: Value) -> BTreeMap<String, Value> {
    let (mut fields, mut pending) = (BTreeMap::new(), vec![("state".to_owned(), state)]);
    while let Some((path, value)) = pending.pop() {
        match value {
            Value::Object(inner) => {
                pending.extend(inner.into_iter().map(|(key, it)| (format!("{path}.{key}"), it)))
            }
            value => _ = fields.insert(path, value),
        }
    }
    fields
}
