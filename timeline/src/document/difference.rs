//! The fewest edits that turn one value into another, so that what is equal keeps its text.

use serde_json::Value;

use super::edit::{Edit, Edits, escape};

pub(super) fn diff(pointer: &str, old: &Value, new: &Value) -> Edits {
    let inner = |key: &str| format!("{pointer}/{}", escape(key));
    match (old, new) {
        _ if old == new => Vec::new(),
        (Value::Object(old), Value::Object(new)) => {
            let removed = old.keys().filter(|key| !new.contains_key(*key));
            let changed = new.iter().flat_map(|(key, value)| match old.get(key) {
                Some(before) => diff(&inner(key), before, value),
                None => vec![(inner(key), Edit::Set(value.clone()))],
            });
            removed.map(|key| (inner(key), Edit::Remove)).chain(changed).collect()
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            let pairs = old.iter().zip(new).enumerate();
            pairs.flat_map(|(at, (old, new))| diff(&inner(&at.to_string()), old, new)).collect()
        }
        _ => vec![(pointer.to_owned(), Edit::Set(new.clone()))],
    }
}
