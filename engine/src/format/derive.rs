//! What the code of `#[derive(Record)]` calls.

use std::marker::PhantomData;

pub use serde_json::{Value, json};

use super::{Definitions, Items, Record, define};
use crate::Diagnostic;
pub use crate::assets::Fields;
use crate::assets::Json;

pub type Read<T> = Result<T, Diagnostic>;

pub fn items<'a, T>(fields: &mut Fields<'a>, key: &'static str) -> Items<'a, T> {
    Items { key, list: fields.json(key), of: PhantomData }
}

/// Which of `words` is under `key`.
pub fn tag<'w>(fields: &mut Fields<'_>, key: &'static str, words: &[&'w str]) -> Read<&'w str> {
    fields.need::<Json<'_>>(key)?.word(&Vec::from_iter(words.iter().map(|&word| (word, word))))
}

/// The schema of an object that has all the fields of `parts`.
pub fn object<const N: usize>(description: &str, parts: [Value; N]) -> Value {
    let empty = json!({ "type": "object", "properties": {}, "additionalProperties": false });
    let mut object = parts.into_iter().fold(empty, merge);
    object["description"] = description.into();
    object
}

/// The part of an object's schema that is about one field.
pub fn field(
    key: &str,
    description: &str,
    mut schema: Value,
    default: Option<Value>,
    is_needed: bool,
) -> Value {
    // A text editor's hover shows only the description.
    let stated = default.as_ref().map(|it| format!(" Default: `{it}`.")).unwrap_or_default();
    schema["description"] = format!("{description}{stated}").into();
    default.into_iter().for_each(|default| schema["default"] = default);
    match is_needed {
        true => json!({ "properties": { key: schema }, "required": [key] }),
        false => json!({ "properties": { key: schema } }),
    }
}

/// Adds the keywords of `more` to `schema`, or to each of the choices that either has.
pub fn merge(mut schema: Value, mut more: Value) -> Value {
    if let Some(Value::Array(choices)) = more.get_mut("anyOf") {
        choices.iter_mut().for_each(|choice| *choice = merge(schema.clone(), choice.take()));
        return more;
    }
    let Value::Object(keywords) = more else { return schema };
    for (keyword, value) in keywords {
        match (&mut schema[&keyword], value) {
            (Value::Object(known), Value::Object(new)) => known.extend(new),
            (Value::Array(known), Value::Array(new)) => known.extend(new),
            (known, new) => *known = new,
        }
    }
    schema
}

/// `object`, with a first field that says which it is.
pub fn tagged(key: &str, word: &str, object: Value) -> Value {
    let description = object["description"].as_str().unwrap_or_default();
    let tag = field(key, description, json!({ "type": "string", "const": word }), None, true);
    merge(merge(json!({ "title": word }), tag), object)
}

pub fn choice<'a, T: Record<'a>>(definitions: &mut Definitions) -> (&'static str, Value) {
    (T::NAME, T::describe(definitions))
}

/// The schema of an object that has the `common` fields, and those of one of the `choices`.
pub fn one_of<const N: usize>(
    common: Value,
    choices: [(&str, Value); N],
    definitions: &mut Definitions,
) -> Value {
    let choices = choices.into_iter().flat_map(|(name, own)| {
        let whole = merge(common.clone(), own);
        whole["anyOf"]
            .as_array()
            .cloned()
            .unwrap_or_else(|| vec![define(definitions, name, |_| whole)])
    });
    json!({ "description": common["description"], "anyOf": Vec::from_iter(choices) })
}
