//! Whether some `if`s can hold at once.

use std::collections::BTreeMap;

use cueline_engine::scene::Variables;
use serde_json::{Map, Value};

use crate::compile::Condition;

const MAX_TRIALS: usize = 4096;

/// Tries every telling value of every variable. If there are too many, it says that they can.
pub(super) fn can_all_hold<'a>(conditions: impl IntoIterator<Item = &'a Condition>) -> bool {
    let conditions: Vec<_> = conditions.into_iter().collect();
    let mut candidates = BTreeMap::new();
    conditions.iter().for_each(|condition| gather(condition, &mut candidates));
    let trials = candidates.values().fold(1, |all: usize, values| all.saturating_mul(values.len()));
    trials > MAX_TRIALS
        || (0..trials).any(|mut trial| {
            let variables = variables(candidates.iter().map(|(name, values)| {
                let value = &values[trial % values.len()];
                trial /= values.len();
                (*name, value)
            }));
            conditions.iter().all(|condition| condition.holds(&variables))
        })
}

/// Variables that have just these values. Null leaves one unset.
pub(super) fn variables<'a>(values: impl IntoIterator<Item = (&'a str, &'a Value)>) -> Variables {
    let set = values.into_iter().filter(|(_, value)| !value.is_null());
    let set: Map<_, _> = set.map(|(name, value)| (name.to_owned(), value.clone())).collect();
    serde_json::from_value(set.into()).unwrap_or_default()
}

fn gather<'a>(condition: &'a Condition, candidates: &mut BTreeMap<&'a str, Vec<Value>>) {
    let (name, values) = match condition {
        Condition::IsSet(name) => (name, Vec::new()),
        Condition::Equals(name, value) => (name, vec![value.clone()]),
        Condition::AtLeast(name, least) => (name, vec![(*least).into(), least.next_up().into()]),
        Condition::Not(inner) => return gather(inner, candidates),
        Condition::All(inner) | Condition::Any(inner) => {
            return inner.iter().for_each(|inner| gather(inner, candidates));
        }
    };
    // Unset, and set to something that no condition names.
    let usual = || vec![Value::Null, "\0".into()];
    candidates.entry(name.as_str()).or_insert_with(usual).extend(values);
}
