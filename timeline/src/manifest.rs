//! `actions.json`: what a game adds to Cueline, written down for tools that run without its code.
//!
//! The game calls [`export`]. A tool calls [`read`] before it loads a scene.

use std::path::Path;

use cueline_engine::actions::Action;
use cueline_engine::assets::{
    Asset, Fields, Json, Loader, Source, check_version, parse_json, read_file, write_file,
};
use cueline_engine::properties::Kind;
use cueline_engine::{App, Diagnostic, Entity, World};
use serde_json::{Value, json};

use crate::compile::TrackKinds;
use crate::tracks;

/// The file's name, within a project folder.
pub const FILE_NAME: &str = "actions.json";

const KINDS: [(&str, Kind); 9] = [
    ("number", Kind::Number),
    ("integer", Kind::Integer),
    ("flag", Kind::Flag),
    ("word", Kind::Word),
    ("vec2", Kind::Vec2),
    ("vec3", Kind::Vec3),
    ("vec4", Kind::Vec4),
    ("color", Kind::Color),
    ("rotation", Kind::Rotation),
];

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
    let tracks = world.resource::<TrackKinds>().into_iter().flat_map(TrackKinds::names);
    let tracks = sorted(tracks.filter(|name| !built_in.has(name)).map(Value::from));
    json!({
        "version": 1, "actions": actions, "properties": properties,
        "components": components, "tracks": tracks
    })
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
    for (name, (lasting, schema)) in &manifest.actions {
        let id = world.action_id(name);
        if world.action(id).is_none() {
            let action = Action::stand_in(name, schema.clone());
            world.add_action(if *lasting { action.lasting() } else { action });
        }
    }
    manifest.properties.iter().for_each(|(name, kind)| world.add_stand_in_property(name, *kind));
    manifest.components.iter().for_each(|(key, ())| world.add_stand_in_component(key));
    let kinds = tracks::kinds(world);
    manifest.tracks.iter().for_each(|(name, ())| kinds.add_stand_in(name));
    Ok(true)
}

type Named<T> = Vec<(String, T)>;

struct Manifest {
    /// Whether each is lasting, and its schema.
    actions: Named<(bool, Value)>,
    properties: Named<Option<Kind>>,
    components: Named<()>,
    tracks: Named<()>,
}

impl Asset for Manifest {
    const NOUN: &'static str = "list of actions";
    const SUFFIX: &'static str = FILE_NAME;

    fn load(bytes: &[u8], loader: &mut Loader<'_>) -> Result<Self, Diagnostic> {
        let is_list = |root: Json<'_>| Ok(root.list().is_ok().then(|| entries(root, read_action)));
        let (source, mut warnings) = (Source::decode(loader.path(), bytes)?, Vec::new());
        if let Some(actions) = parse_json(&source, &mut warnings, is_list)? {
            warnings.into_iter().for_each(|fault| loader.warn(fault));
            let (properties, components, tracks) = Default::default();
            return Ok(Self { actions, properties, components, tracks });
        }
        loader.read_json(bytes, |file, _| {
            let kind = |it: &mut Fields<'_>| it.json("kind").map(|it| it.word(&KINDS)).transpose();
            Ok(Self {
                actions: section(file, "actions", read_action),
                properties: section(file, "properties", kind),
                components: section(file, "components", |_| Ok(())),
                tracks: section(file, "tracks", |_| Ok(())),
            })
        })
    }
}

type Read<T> = fn(&mut Fields<'_>) -> Result<T, Diagnostic>;

fn section<T: Default>(file: &mut Fields<'_>, key: &'static str, read: Read<T>) -> Named<T> {
    file.json(key).map(|json| entries(json, read)).unwrap_or_default()
}

/// Reads a list of names or of objects that have a `name`, or else a map from names to objects.
fn entries<T: Default>(json: Json<'_>, read: Read<T>) -> Named<T> {
    let written: Vec<_> = match (json.list(), json.entries()) {
        (Ok(list), _) => list.map(|entry| (None, entry)).collect(),
        (_, Ok(map)) => map.map(|(name, entry)| (Some(name), entry)).collect(),
        _ => {
            json.report(json.expected("a list, or a map by name").with_outcome("it is ignored"));
            Vec::new()
        }
    };
    let mut seen = rustc_hash::FxHashSet::default();
    let mut read_entry = |key: Option<&str>, entry: Json<'_>| {
        let (name, details) = match (key, entry.as_str()) {
            (None, Some(name)) => (name.to_owned(), T::default()),
            _ => entry.object(|fields| {
                fields.allow(&["name", "description"]);
                let name = key.map_or_else(|| fields.need("name"), |key| Ok(key.to_owned()))?;
                Ok((name, read(fields)?))
            })?,
        };
        match seen.insert(name.clone()) {
            _ if name.is_empty() => Err(entry.fault("the name is empty")),
            false => Err(entry.fault(format!("`{name}` is given twice"))),
            true => Ok((name, details)),
        }
    };
    let leave_out = |fault: Diagnostic| json.report(fault.with_outcome("this entry is left out"));
    let read = |(key, entry)| read_entry(key, entry).map_err(leave_out).ok();
    written.into_iter().filter_map(read).collect()
}

fn read_action(action: &mut Fields<'_>) -> Result<(bool, Value), Diagnostic> {
    let schema = action.lenient_with("params", |json| check_schema(json).map(|()| json.to_value()));
    Ok((action.get_or("lasting", false)?, schema.unwrap_or_else(|| json!({}))))
}

/// Catches the slips that would make a schema check nothing.
fn check_schema(schema: Json<'_>) -> Result<(), Diagnostic> {
    let types = ["object", "array", "string", "number", "integer", "boolean", "null"];
    let types = types.map(|name| (name, ()));
    if schema.read::<bool>().is_ok() {
        return Ok(());
    }
    for (key, value) in schema.entries().map_err(|_| schema.expected("a JSON Schema"))? {
        match key {
            "type" => match value.list() {
                Ok(mut names) => names.try_for_each(|name| name.word(&types))?,
                Err(_) => value.word(&types)?,
            },
            "properties" => value.entries()?.try_for_each(|(_, inner)| check_schema(inner))?,
            "items" | "additionalProperties" => check_schema(value)?,
            "anyOf" | "oneOf" | "allOf" | "prefixItems" => {
                value.list()?.try_for_each(check_schema)?
            }
            "required" | "enum" => drop(value.list()?),
            "title" | "description" | "default" | "const" | "format" => {}
            _ if value.word(&types).is_ok() => {
                let help = format!(r#"a field is `"properties": {{ "{key}": {{ "type": … }} }}`"#);
                return Err(value
                    .fault(format!("`{key}` is no keyword of JSON Schema"))
                    .with_help(help));
            }
            _ => {}
        }
    }
    Ok(())
}
