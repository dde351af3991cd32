//! What is done to every derived schema, so that the types need not say it field by field.

use schemars::Schema;
use schemars::transform::{RecursiveTransform, Transform};
use serde_json::{Map, Value, json};

pub(super) fn apply(schema: &mut Schema) {
    RecursiveTransform(tidy).transform(schema);
}

fn tidy(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    // Rust's number types mean nothing to an editor.
    schema.shift_remove("format");
    if let Some(text) = schema.get("description").and_then(Value::as_str) {
        let text = text.replace('\n', " ");
        schema.extend(stated_default(&text).map(|default| ("default".to_owned(), default)));
        schema.insert("description".into(), text.into());
    }
    let own_description = schema.get("description").cloned();
    let Some(Value::Object(fields)) = schema.get_mut("properties") else { return };
    for field in fields.values_mut().filter_map(Value::as_object_mut) {
        forbid_null(field);
        // A field that only says which object this is has that object's description.
        if let Some(description) = &own_description {
            field.entry("description").or_insert_with(|| description.clone());
        }
    }
    schema.entry("additionalProperties").or_insert(false.into());
}

/// The JSON in a closing ``Default: `…`.``, which stays in the text since a hover shows only that.
fn stated_default(description: &str) -> Option<Value> {
    let (_, default) = description.strip_suffix("`.")?.rsplit_once("Default: `")?;
    serde_json::from_str(default).ok()
}

/// An `Option` is a field that may be left out. Offering `null` for each would only be noise.
fn forbid_null(field: &mut Map<String, Value>) {
    if let Some([Value::Object(inner), null]) =
        field.get("anyOf").and_then(Value::as_array).map(Vec::as_slice)
        && *null == json!({ "type": "null" })
    {
        let inner = inner.clone();
        field.shift_remove("anyOf");
        field.extend(inner);
    }
    if let Some(Value::Array(words)) = field.get_mut("enum") {
        words.retain(|word| !word.is_null());
    }
    if let Some(Value::Array(types)) = field.get_mut("type") {
        types.retain(|name| name != "null");
        if let [only] = types.as_slice() {
            let only = only.clone();
            field.insert("type".into(), only);
        }
    }
}
