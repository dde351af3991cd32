//! The fewest edits that turn one value into another, so that what is equal keeps its text.

use serde_json::Value;

use super::edit::{Edit, escape};

pub(super) fn note(pointer: &str, old: &Value, new: &Value, edits: &mut Vec<(String, Edit)>) {
    let inner = |key: &str| format!("{pointer}/{}", escape(key));
    match (old, new) {
        _ if old == new => {}
        (Value::Object(old), Value::Object(new)) => {
            let gone = old.keys().filter(|key| !new.contains_key(*key));
            edits.extend(gone.map(|key| (inner(key), Edit::Remove)));
            for (key, value) in new {
                match old.get(key) {
                    Some(before) => note(&inner(key), before, value, edits),
                    None => edits.push((inner(key), Edit::Set(value.clone()))),
                }
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                note(&inner(&index.to_string()), old, new, edits);
            }
        }
        _ => edits.push((pointer.to_owned(), Edit::Set(new.clone()))),
    }
}
