//! What is compared, and how.

use std::collections::BTreeMap;

use cueline_engine::particles::Emitter;
use cueline_engine::{Diagnostic, World};
use serde_json::{Map, Value};

use crate::Sequencing;
use crate::testing::state;

/// The allowed rounding error: relative, or absolute for numbers below 1.
const TOLERANCE: f64 = 1e-4;

/// All that can be seen of a world, with its entities by path.
pub(super) fn observe(world: &mut World) -> Result<Value, Diagnostic> {
    let mut seen = state(world);
    let described = seen["entities"].as_array_mut().map(std::mem::take).unwrap_or_default();
    let mut entities = Map::new();
    for (entity, mut fields) in world.entities().collect::<Vec<_>>().into_iter().zip(described) {
        // A joint gets an entity whenever a path first names it. Its pose is among the `nodes`.
        if world.is_socket(entity) {
            continue;
        }
        let mut saved = world.saved_components(entity)?;
        saved.retain(|key, _| !["transform", "values", "@constraints"].contains(&&**key));
        fields["components"] = saved.into();
        fields["emitterAge"] =
            world.get::<Emitter>(entity).map(|it| it.age(world.clock()).as_seconds()).into();
        let path = world.path(entity);
        let mut keys =
            (1..).map(|count| if count == 1 { path.clone() } else { format!("{path} #{count}") });
        let key = keys.find(|key| !entities.contains_key(key)).unwrap_or_default();
        entities.insert(key, fields);
    }
    (seen["entities"], seen["resources"]) = (entities.into(), world.saved_resources()?.into());
    let names = world.playheads().into_iter().flat_map(|it| it.item_names(world)).collect();
    name_items(&mut seen, &names);
    Ok(without(seen, &["tick"]))
}

/// An item gets a new key at each passing, so a game's state is compared by what its keys stand for.
fn name_items(state: &mut Value, names: &BTreeMap<String, String>) {
    let name = |text: &String| names.get(text).unwrap_or(text).clone();
    match state {
        _ if names.is_empty() => {}
        Value::String(text) => *text = name(text),
        Value::Array(list) => list.iter_mut().for_each(|it| name_items(it, names)),
        Value::Object(fields) => {
            fields.values_mut().for_each(|it| name_items(it, names));
            if fields.keys().any(|key| names.contains_key(key)) {
                *fields =
                    std::mem::take(fields).into_iter().map(|(key, it)| (name(&key), it)).collect();
            }
        }
        _ => {}
    }
}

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
