//! The fewest edits that turn one value into another, so that what is equal keeps its text.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::edit::{Edit, Edits};
use super::escape;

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
        (Value::Array(old), Value::Array(new))
            if old.len() == new.len() || old.iter().any(|it| it["id"].is_string()) =>
        {
            diff_lists(pointer, old, new)
        }
        _ => vec![(pointer.to_owned(), Edit::Set(new.clone()))],
    }
}

/// Elements with one `id` are the same. Those between such pairs go by their order.
fn diff_lists(pointer: &str, old: &[Value], new: &[Value]) -> Edits {
    let by_id =
        FxHashMap::from_iter((0..).zip(old).filter_map(|(at, it)| Some((it["id"].as_str()?, at))));
    let pairs = (0..).zip(new).filter_map(|(at, it)| Some((*by_id.get(it["id"].as_str()?)?, at)));
    let (mut edits, mut from) = (Vec::new(), (0, 0));
    for to in pairs.chain([(old.len(), new.len())]) {
        if to.0 < from.0 {
            continue;
        }
        let shared = (to.0 - from.0).min(to.1 - from.1);
        let own = (to.0 < old.len()).then_some(to);
        for (was, is) in (from.0..).zip(from.1..).take(shared).chain(own) {
            edits.extend(diff(&format!("{pointer}/{was}"), &old[was], &new[is]));
        }
        edits.extend((from.0 + shared..to.0).map(|at| (format!("{pointer}/{at}"), Edit::Remove)));
        let added = new[from.1 + shared..to.1].iter().cloned();
        edits.extend(added.map(|it| (format!("{pointer}/{}", to.0), Edit::Insert(it))));
        from = (to.0 + 1, to.1 + 1);
    }
    edits
}
