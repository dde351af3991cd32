//! The parts of a schema that come from what is registered: actions, properties, components and
//! kinds of track, built in or a game's.

use std::collections::{BTreeMap, BTreeSet};

use cueline_engine::World;
use cueline_engine::format::Definitions as Defs;
use cueline_engine::format::derive::merge;
use cueline_engine::properties::Kind;
use serde_json::{Map, Value, json};

use crate::manifest::SHARED;

/// `game` is its manifest. Without one, room is left for any game's additions.
pub(super) fn complete(defs: &mut Defs, world: &mut World, game: Option<&Value>) {
    add_track_kinds(defs, world, game);
    add_components(defs, world, game);
    add_actions(defs, world, game);
    add_properties(defs, world, game);
    defs.sort_keys();
}

/// The entries of one section, with their names.
fn section<'a>(game: Option<&'a Value>, key: &str) -> Vec<(&'a str, &'a Value)> {
    let entries = game.and_then(|game| game[key].as_array()).into_iter().flatten();
    entries.filter_map(|it| Some((it.get("name").unwrap_or(it).as_str()?, it))).collect()
}

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/$defs/{name}") })
}

fn keys(object: &Value) -> Vec<String> {
    object.as_object().into_iter().flat_map(Map::keys).cloned().collect()
}

fn add_components(defs: &mut Defs, world: &World, game: Option<&Value>) {
    let own = section(game, "components");
    for name in ["Entity", "ChildEntity"] {
        let Some(entity) = defs.get_mut(name) else { continue };
        if game.is_none() {
            entity["additionalProperties"] = reference("CustomComponent");
        }
        for (key, _) in &own {
            if entity["properties"].get(key).is_none() {
                entity["properties"][key] = json!({ "description": "A component of the game." });
            }
        }
    }
    if let Some(entity) = defs.get("Entity").filter(|_| game.is_none()) {
        let slips = json!({ "pattern": slips_for(&keys(&entity["properties"])) });
        defs.insert("MisspeltComponent".into(), slips);
        let custom = json!({
            "description": "A component that the game adds.",
            "type": "object",
            "errorMessage": "An entity has no such field. If it is a component of your game, \
                make the schemas with `--assets`.",
        });
        defs.insert("CustomComponent".into(), custom);
        for name in ["Entity", "ChildEntity"] {
            defs[name]["propertyNames"] = json!({
                "not": reference("MisspeltComponent"),
                "errorMessage": "This looks like a slip for a built-in field.",
            });
        }
    }
    if let Some(slot) = defs.get_mut("Slot") {
        let own = own.iter().map(|(key, _)| *key);
        let all: BTreeSet<_> =
            world.component_keys().chain(["animator", "model"]).chain(own).collect();
        let keyword = if game.is_some() { "enum" } else { "examples" };
        slot["properties"]["components"]["items"][keyword] = json!(all);
    }
}

fn add_track_kinds(defs: &mut Defs, world: &mut World, game: Option<&Value>) {
    let Some(common) = defs.get("Track").cloned() else { return };
    let track = |kind: &str, own: Value| {
        let mut track = merge(common.clone(), own);
        let description = track["description"].clone();
        // VS Code would otherwise say that an unknown `type` must be that of the first choice.
        track["properties"]["type"] = json!({
            "type": "string", "const": kind, "description": description,
            "errorMessage": "There is no such kind of track.",
        });
        track
    };
    let any_fields = json!({ "additionalProperties": true });
    let kinds = crate::tracks::kinds(world);
    let mut tracks =
        Vec::from_iter(kinds.names().map(|it| (it, track(it, kinds.describe(it, defs)))));
    for (kind, entry) in section(game, "tracks") {
        let own = entry.get("schema").filter(|it| it["properties"].is_object());
        tracks.push((kind, track(kind, own.map_or(any_fields.clone(), checked_part))));
    }
    if game.is_none() {
        let built_in = Vec::from_iter(kinds.names().map(str::to_owned));
        let mut custom = merge(common.clone(), any_fields);
        custom["properties"]["type"]["not"] =
            json!({ "anyOf": [{ "enum": built_in }, { "pattern": slips_for(&built_in) }] });
        tracks.push(("custom", custom));
    }
    let mut choices = Vec::new();
    for (kind, track) in tracks {
        // Only these letters can stand in a `$ref` as they are.
        let mut name: String = kind.chars().filter(char::is_ascii_alphanumeric).collect();
        name.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        name += "Track";
        while defs.contains_key(&name) {
            name.push('_');
        }
        choices.push(reference(&name));
        defs.insert(name, track);
    }
    let description = "A track, of the kind that its `type` names.";
    defs["Track"] = json!({ "description": description, "anyOf": choices });
}

/// A pattern for each of `words` with a letter dropped, two swapped, a capital or a plural.
fn slips_for(words: &[String]) -> String {
    let mut slips = BTreeSet::new();
    for word in words.iter().filter(|word| word.len() > 3) {
        slips.extend([format!("{word}s"), word[..1].to_uppercase() + &word[1..]]);
        for at in 0..word.len() {
            slips.insert(format!("{}{}", &word[..at], &word[at + 1..]));
            let mut letters: Vec<_> = word.chars().collect();
            letters.swap(at.saturating_sub(1), at);
            slips.insert(letters.into_iter().collect());
        }
    }
    slips.retain(|slip| !words.contains(slip));
    format!("^({})$", Vec::from_iter(slips).join("|"))
}

/// Action names are offered and not demanded, since a marker with no action is still journaled.
fn add_actions(defs: &mut Defs, world: &World, game: Option<&Value>) {
    let own = section(game, "actions");
    let names = world.actions().map(|action| action.name()).chain(own.iter().map(|(it, _)| *it));
    let names = json!(names.collect::<BTreeSet<_>>());
    if let Some(on_sequence) = defs.get_mut("OnSequence") {
        for key in ["onStart", "onEnd"] {
            on_sequence["properties"][key]["examples"] = names.clone();
        }
    }
    let rule = |action: &str, params: Value, is_needed: bool| {
        let mut then = json!({ "properties": { "params": params } });
        if is_needed {
            then["required"] = json!(["params"]);
        }
        json!({
            "if": { "properties": { "action": { "const": action } }, "required": ["action"] },
            "then": then,
        })
    };
    let has_needs = |params: &Value| params["required"].get(0).is_some();
    if !defs.contains_key("Marker") {
        return;
    }
    let built_in = world.actions().filter_map(|action| {
        let link = action.describe(defs)?;
        let params = &mut defs[link["$ref"].as_str()?.rsplit('/').next()?];
        params["x-action"] = action.name().into();
        Some(rule(action.name(), link.clone(), has_needs(params)))
    });
    let own = own.iter().map(|(name, action)| {
        rule(name, checked_part(&action["params"]), has_needs(&action["params"]))
    });
    let rules: Vec<_> = built_in.chain(own).collect();
    defs["Marker"]["properties"]["action"]["examples"] = names;
    defs["Marker"]["allOf"] = rules.into();
}

/// What Cueline checks of a game's schema, and its annotations. The rest, such as a `$ref` into
/// another file, could spoil the schema that this goes into.
fn checked_part(schema: &Value) -> Value {
    let Some(keywords) = schema.as_object() else { return Value::Bool(*schema != false) };
    let type_name = |name: &Value| name.as_str().map(|name| name.trim().to_lowercase());
    let mut kept = Map::new();
    for (key, value) in keywords {
        let value = match (key.as_str(), value) {
            ("type", Value::String(_)) => json!(type_name(value)),
            ("type", Value::Array(names)) if !names.is_empty() => {
                json!(names.iter().filter_map(type_name).collect::<BTreeSet<_>>())
            }
            ("required", Value::Array(names)) => {
                json!(names.iter().filter_map(Value::as_str).collect::<BTreeSet<_>>())
            }
            ("properties", Value::Object(fields)) => {
                fields.iter().map(|(name, field)| (name.clone(), checked_part(field))).collect()
            }
            ("items" | "additionalProperties", _) => checked_part(value),
            ("anyOf" | "oneOf" | "allOf" | "prefixItems", Value::Array(all)) if !all.is_empty() => {
                all.iter().map(checked_part).collect()
            }
            ("minItems" | "maxItems", _) if value.is_u64() => value.clone(),
            ("enum", Value::Array(words)) if !words.is_empty() => value.clone(),
            ("$ref", Value::String(link)) if SHARED.contains(&link.as_str()) => value.clone(),
            ("const" | "default" | "x-target" | "x-first", _)
            | ("examples", Value::Array(_))
            | ("minimum" | "maximum" | "exclusiveMinimum", Value::Number(_))
            | (
                "title" | "description" | "x-asset" | "x-names" | "x-unit" | "x-color",
                Value::String(_),
            ) => value.clone(),
            _ => continue,
        };
        kept.insert(if key == "oneOf" { "anyOf" } else { key }.to_owned(), value);
    }
    let assets = ["sound", "prefab", "timeline", "model", "effect", "texture"];
    let asset = assets.into_iter().find(|noun| schema["x-asset"] == *noun);
    let names = asset.or((schema["x-target"] == true).then_some("target"));
    kept.extend(names.map(|names| ("x-names".to_owned(), names.into())));
    kept.into()
}

fn add_properties(defs: &mut Defs, world: &mut World, game: Option<&Value>) {
    if !defs.contains_key("PropertyName") {
        return;
    }
    let known = property_names(world);
    let mut choices = vec![
        json!({ "enum": known.keys().collect::<Vec<_>>() }),
        json!({ "pattern": r"^(values\..+|morph\..+|bus\..+\.volume)$" }),
    ];
    if game.is_none() {
        let owners: BTreeSet<_> = known.keys().filter_map(|name| name.split('.').next()).collect();
        let owners: Vec<_> = owners.into_iter().map(str::to_owned).collect();
        let slips = slips_for(&owners);
        let taken = format!(r"{}\.|^({})\.", slips.trim_end_matches('$'), owners.join("|"));
        choices.push(json!({ "pattern": r"^[^.]+\..+$", "not": { "pattern": taken } }));
    }
    let description = "A built-in property or a game's, or `values.<name>`, `morph.<name>` or \
        `bus.<name>.volume`.";
    defs.insert("PropertyName".into(), json!({ "description": description, "anyOf": choices }));
    if let Some(track) = defs.get_mut("PropertyTrack") {
        track["allOf"] = key_rules(&known).into();
    }
}

/// Each property that has a name of its own, whole and by axis.
fn property_names(world: &mut World) -> BTreeMap<String, Option<Kind>> {
    let whole = world.property_kinds().map(|(name, _)| name).chain(["transform.euler"]);
    let names: Vec<_> = whole
        .flat_map(|name| ["", ".x", ".y", ".z", ".w"].map(|it| format!("{name}{it}")))
        .collect();
    let with_kind = |name: String| world.property(&name).ok().map(|it| (name, it.kind()));
    names.into_iter().filter_map(with_kind).collect()
}

/// Holds a track's keys to the kind of its property.
fn key_rules(properties: &BTreeMap<String, Option<Kind>>) -> Vec<Value> {
    let list = |least, most| json!({ "type": "array", "minItems": least, "maxItems": most });
    let values = [
        (Kind::Number, json!({ "type": "number" })),
        (Kind::Integer, json!({ "type": "integer" })),
        (Kind::Flag, json!({ "type": "boolean" })),
        (Kind::Word, json!({ "type": "string" })),
        (Kind::Vec2, list(2, 2)),
        (Kind::Vec3, list(3, 3)),
        (Kind::Vec4, list(4, 4)),
        (Kind::Rotation, list(3, 4)),
        (Kind::Color, reference("Color")),
    ];
    let rule = |(kind, value): (Kind, Value)| {
        let names = properties.iter().filter(|(_, other)| **other == Some(kind));
        let names: Vec<_> = names.map(|(name, _)| name).collect();
        (!names.is_empty()).then(|| json!({
            "if": { "properties": { "property": { "enum": names } }, "required": ["property"] },
            "then": { "properties": { "keys": { "items": { "properties": { "value": value } } } } },
        }))
    };
    values.into_iter().filter_map(rule).collect()
}
