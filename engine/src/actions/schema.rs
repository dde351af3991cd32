//! Checking params against a JSON Schema, as leniently as a typed action reads them.

use serde_json::{Map, Value};

use crate::assets::{Mentions, Wanted, check_linked, closest};

/// Marks a string as a reference to an asset, and gives the noun of its kind.
pub(super) const ASSET_KEYWORD: &str = "x-asset";
/// Marks a string as a target.
pub(super) const TARGET_KEYWORD: &str = "x-target";

/// With `mentions`, the names in `params` are as written, and are noted. Without, they are linked.
pub(super) fn check(
    schema: &Value,
    params: &Value,
    mentions: Option<&Mentions>,
) -> Result<(), String> {
    let check = |value| Check { path: String::new(), mentions }.value(schema, value);
    let empty = Value::Object(Map::new());
    check(params).or_else(|why| if params.is_null() { check(&empty) } else { Err(why) })
}

struct Check<'a> {
    path: String,
    mentions: Option<&'a Mentions>,
}

fn number(value: &Value) -> Option<f64> {
    let quoted = || value.as_str()?.trim().parse::<serde_json::Number>().ok()?.as_f64();
    value.as_f64().or_else(quoted)
}

fn is_same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::String(one), Value::String(other)) => one.eq_ignore_ascii_case(other),
        (Value::Number(_), _) => number(one) == number(other),
        _ => one == other,
    }
}

/// What a `type` is called in a message, if `value` is not of it.
fn misfit(name: &Value, value: &Value) -> Option<&'static str> {
    let is_flag = |text: &str| text.trim().to_lowercase().parse::<bool>().is_ok();
    let (fits, wanted) = match name.as_str()?.trim().to_lowercase().as_str() {
        "null" => (value.is_null(), "nothing"),
        "boolean" => (value.is_boolean() || value.as_str().is_some_and(is_flag), "a flag"),
        "integer" => (number(value).is_some_and(|it| it.fract() == 0.0), "a whole number"),
        "number" => (number(value).is_some(), "a number"),
        "string" => (value.is_string(), "text"),
        "array" => (value.is_array(), "a list"),
        "object" => (value.is_object(), "an object"),
        _ => return None,
    };
    (!fits).then_some(wanted)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

impl Check<'_> {
    fn fault(&self, why: &str) -> String {
        match self.path.trim_start_matches('.') {
            "" => why.to_owned(),
            path => format!("`{path}`: {why}"),
        }
    }

    fn expected(&self, wanted: &str, value: &Value) -> String {
        let found = value.to_string();
        let shown = &found[..found.floor_char_boundary(40)];
        self.fault(&format!("expected {wanted}, found `{shown}`"))
    }

    fn inside(&self, step: &str) -> Self {
        Self { path: format!("{}{step}", self.path), mentions: self.mentions }
    }

    fn value(&self, schema: &Value, value: &Value) -> Result<(), String> {
        if *schema == false {
            return Err(self.fault("it is not allowed"));
        }
        let asset = schema[ASSET_KEYWORD].as_str().map(|noun| Wanted::File(noun.to_owned()));
        let is_target = schema[TARGET_KEYWORD] == true || schema["x-names"] == "target";
        if let Some(wanted) = asset.or(is_target.then_some(Wanted::Entity)) {
            let outcome = match self.mentions {
                Some(mentions) => mentions.note(value, wanted),
                None => check_linked(value),
            };
            return outcome.map_err(|why| self.fault(&why));
        }
        self.choices(schema, value)?;
        if let Some(number) = number(value) {
            self.bounds(schema, ["minimum", "maximum"], number, "", value)?;
        }
        match value {
            Value::Array(items) => {
                let length = items.len() as f64;
                self.bounds(schema, ["minItems", "maxItems"], length, "a length of ", value)?;
                items.iter().enumerate().try_for_each(|(index, item)| {
                    let schema = schema["prefixItems"].get(index).unwrap_or(&schema["items"]);
                    self.inside(&format!("[{index}]")).value(schema, item)
                })
            }
            Value::Object(fields) => self.fields(schema, fields),
            _ => Ok(()),
        }
    }

    fn choices(&self, schema: &Value, value: &Value) -> Result<(), String> {
        let types =
            schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), |it| it);
        let wanted: Option<Vec<_>> = types.iter().map(|name| misfit(name, value)).collect();
        if let Some(wanted) = wanted.filter(|wanted| !wanted.is_empty()) {
            return Err(self.expected(&wanted.join(" or "), value));
        }
        let words = schema.get("const").map_or(list(&schema["enum"]), std::slice::from_ref);
        if !words.is_empty() && !words.iter().any(|word| is_same(word, value)) {
            let words: Vec<_> = words.iter().map(Value::to_string).collect();
            return Err(self.expected(&format!("one of {}", words.join(", ")), value));
        }
        for choices in [list(&schema["anyOf"]), list(&schema["oneOf"])] {
            let faults: Option<Vec<_>> =
                choices.iter().map(|it| self.value(it, value).err()).collect();
            if let Some(faults) = faults.filter(|faults| !faults.is_empty()) {
                return Err(faults.join("; or "));
            }
        }
        list(&schema["allOf"]).iter().try_for_each(|schema| self.value(schema, value))
    }

    fn bounds(
        &self,
        schema: &Value,
        keys: [&str; 2],
        size: f64,
        what: &str,
        value: &Value,
    ) -> Result<(), String> {
        let wanted = match keys.map(|key| number(&schema[key])) {
            [Some(least), _] if size < least => format!("{what}at least {least}"),
            [_, Some(most)] if size > most => format!("{what}at most {most}"),
            _ => return Ok(()),
        };
        Err(self.expected(&wanted, value))
    }

    fn fields(&self, schema: &Value, fields: &Map<String, Value>) -> Result<(), String> {
        let present = || fields.iter().filter(|(_, value)| !value.is_null());
        let mut required = list(&schema["required"]).iter().filter_map(Value::as_str);
        if let Some(name) = required.find(|name| fields.get(*name).is_none_or(Value::is_null)) {
            let slip = closest(name, present().map(|(key, _)| key.as_str()));
            let hint = slip.map(|slip| format!(" (is `{slip}` meant for it?)")).unwrap_or_default();
            return Err(self.fault(&format!("missing field `{name}`{hint}")));
        }
        present().try_for_each(|(key, value)| {
            let schema = schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]);
            self.inside(&format!(".{key}")).value(schema, value)
        })
    }
}
