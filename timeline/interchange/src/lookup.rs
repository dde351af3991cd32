//! Looking into JSON of any shape. Unlike reading `Fields`, this reports nothing.

use cueline_engine::assets::{FromJson, Json};

/// The value of `key`, if `json` is an object that has one other than `null`.
pub(crate) fn field<'a>(json: Json<'a>, key: &str) -> Option<Json<'a>> {
    json.entries().ok()?.filter(|(name, _)| *name == key).last().map(|(_, value)| value)
}

/// The elements of the list under `key`: none, if there is no such list.
pub(crate) fn elements<'a>(json: Json<'a>, key: &str) -> impl Iterator<Item = Json<'a>> + use<'a> {
    field(json, key).and_then(|list| list.list().ok()).into_iter().flatten()
}

/// Whether there is a [`field`] called `key`.
pub(crate) fn has(json: Json<'_>, key: &str) -> bool {
    field(json, key).is_some()
}

/// The value of a field, unless it is absent or of another type.
pub(crate) fn value<'a, T: FromJson<'a>>(json: Json<'a>, key: &str) -> Option<T> {
    field(json, key)?.read().ok()
}

/// A number that has lost its place in the file. Like any other, it may be in quotes.
pub(crate) fn as_number(value: &serde_json::Value) -> Option<f64> {
    let quoted = || value.as_str()?.trim().parse().ok();
    value.as_f64().or_else(quoted).filter(|number| number.is_finite())
}
