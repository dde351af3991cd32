//! `actions.json`: what a game adds to Cueline, written down for tools that run without its code.
//!
//! The game calls [`export`]. A tool calls [`read`] before it loads a scene.

mod format;

use std::path::Path;

use cueline_engine::actions::Action;
use cueline_engine::assets::{Source, check_version, parse_json, read_file, write_file};
use cueline_engine::format::Definitions;
use cueline_engine::{App, Diagnostic, Entity, World};
use serde_json::{Value, json};

pub use self::format::FILE_NAME;
pub(crate) use self::format::Manifest;
use self::format::{ActionEntry, KINDS};
use crate::compile::TrackKinds;
use crate::tracks;

/// The actions, properties, components and track kinds of `world` that are not built in, each
/// sorted by name.
pub fn to_json(world: &World) -> Value {
    let mut plain = App::new();
    crate::install(&mut plain);
    let plain = plain.world_mut();

    let actions = world.actions().filter(|own| plain.actions().all(|it| it.name() != own.name()));
    let actions = sorted(actions.map(|action| {
        let lasting = action.is_lasting(&Value::Null, false);
        json!({ "name": action.name(), "lasting": lasting, "params": action.schema() })
    }));
    let properties = world.property_kinds().filter(|(name, _)| plain.property(name).is_err());
    let properties = sorted(properties.map(|(name, kind)| {
        let word = KINDS.iter().find(|(_, other)| Some(*other) == kind).map(|(word, _)| word);
        json!({ "name": name, "kind": word })
    }));
    let components =
        world.component_keys().filter(|key| plain.has_component(Entity::DANGLING, key).is_none());
    let components = sorted(components.map(Value::from));
    let built_in = tracks::kinds(plain);
    let kinds = world.resource::<TrackKinds>().into_iter();
    let tracks = kinds.flat_map(|kinds| kinds.names().map(move |name| (kinds, name)));
    let tracks = sorted(tracks.filter(|(_, name)| !built_in.has(name)).map(|(kinds, name)| {
        let mut definitions = Definitions::new();
        match kinds.describe(name, &mut definitions) {
            Value::Null => name.into(),
            schema => {
                json!({ "name": name, "schema": inlined(&schema, &definitions, &mut Vec::new()) })
            }
        }
    }));
    json!({
        "version": 1, "actions": actions, "properties": properties,
        "components": components, "tracks": tracks
    })
}

/// The definitions that every timeline's schema has, and that a game's kinds may refer to.
pub(crate) const SHARED: [&str; 4] =
    ["#/$defs/Color", "#/$defs/Ease", "#/$defs/Rotation", "#/$defs/PropertyValue"];

/// `schema` with its references written out, but for those that it is already `within`.
fn inlined<'a>(schema: &'a Value, all: &'a Definitions, within: &mut Vec<&'a str>) -> Value {
    let keywords = match schema {
        Value::Array(list) => return list.iter().map(|it| inlined(it, all, within)).collect(),
        Value::Object(keywords) => keywords,
        other => return other.clone(),
    };
    let link = schema["$ref"].as_str().filter(|link| !SHARED.contains(link));
    let mut whole = json!({});
    if let Some(name) = link.and_then(|it| it.rsplit('/').next()).filter(|it| !within.contains(it))
    {
        within.push(name);
        whole =
            all.get(name).filter(|it| it.is_object()).map_or(whole, |it| inlined(it, all, within));
        within.pop();
    }
    for (keyword, value) in keywords.iter().filter(|(key, _)| *key != "$ref" || link.is_none()) {
        whole[keyword] = inlined(value, all, within);
    }
    whole
}

fn sorted(entries: impl Iterator<Item = Value>) -> Vec<Value> {
    let mut entries: Vec<_> = entries.collect();
    entries
        .sort_by_cached_key(|entry| entry.get("name").unwrap_or(entry).as_str().map(str::to_owned));
    entries
}

/// Writes [`to_json`] to `actions.json` in `folder`, in one step. A file that already says the same
/// is not touched, and one of a newer version is refused.
pub fn export(world: &World, folder: impl AsRef<Path>) -> Result<(), Diagnostic> {
    let (path, text) = (folder.as_ref().join(FILE_NAME), format!("{:#}\n", to_json(world)));
    if read_file(&path).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    write_file(&path, text.as_bytes(), |old| {
        let Ok(source) = Source::decode(&path, &read_file(old)?) else { return Ok(()) };
        let verdict = parse_json(&source, &mut Vec::new(), |root| {
            let version = root.entries()?.find(|(key, _)| *key == "version");
            Ok(version.and_then(|(_, it)| check_version(it).err()).filter(Diagnostic::is_error))
        });
        verdict.ok().flatten().map_or(Ok(()), Err)
    })
}

/// Adds to `world` a stand-in for each thing that `actions.json` in `folder` names and `world`
/// lacks. It says whether there is such a file.
///
/// A file that cannot be read is an error. A malformed entry is left out, and goes to the world's
/// diagnostics.
pub fn read(world: &mut World, folder: impl AsRef<Path>) -> Result<bool, Diagnostic> {
    let path = folder.as_ref().join(FILE_NAME);
    if !world.assets().has_file(&path) {
        return Ok(false);
    }
    let handle = world.load::<Manifest>(path)?;
    world.assets_mut().release(&handle);
    let Some(manifest) = world.assets().get(&handle) else { return Ok(false) };
    for (name, ActionEntry { lasting, params }) in &manifest.actions {
        let id = world.action_id(name);
        if world.action(id).is_none() {
            let action = Action::stand_in(name, params.clone().unwrap_or(json!({})));
            world.add_action(if *lasting { action.lasting() } else { action });
        }
    }
    manifest.properties.iter().for_each(|(name, it)| world.add_stand_in_property(name, it.kind));
    manifest.components.iter().for_each(|(key, _)| world.add_stand_in_component(key));
    let kinds = tracks::kinds(world);
    manifest.tracks.iter().for_each(|(name, it)| kinds.add_stand_in(name, &it.schema));
    Ok(true)
}
