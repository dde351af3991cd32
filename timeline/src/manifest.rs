//! `actions.json`: what a game adds to Cueline, written down for tools that run without its code.
//!
//! The game calls [`export`]. A tool calls [`read`] before it loads a scene.

use std::path::Path;

use cueline_engine::actions::Action;
use cueline_engine::assets::{
    Asset, Json, Loader, Source, check_version, parse_json, read_file, write_file,
};
use cueline_engine::format::derive::merge;
use cueline_engine::format::{self, Codec, Custom, Definitions, Header, Record};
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

type Named<T> = Vec<(String, T)>;

/// What a game adds to Cueline, for tools that run without its code.
#[derive(Default, Record)]
#[record(default, name = "Additions")]
pub(crate) struct Manifest {
    /// What its markers may call.
    #[field(Section)]
    actions: Named<ActionEntry>,
    /// What its property tracks may animate.
    #[field(Section)]
    properties: Named<PropertyEntry>,
    /// The keys of its components.
    #[field(Section)]
    components: Named<ComponentEntry>,
    /// Its kinds of track.
    #[field(Section)]
    tracks: Named<TrackEntry>,
}

/// Something that the game adds.
#[derive(Record)]
struct NamedEntry {
    /// What files call it. In a map, the key says this.
    _name: Option<String>,
    /// A note, for people to read.
    _description: Option<String>,
}

/// An action of the game.
#[derive(Default, Record)]
struct ActionEntry {
    /// Whether a skip delivers it.
    #[field(default)]
    lasting: bool,
    /// A JSON Schema of what it is given.
    #[field(SCHEMA, lenient)]
    params: Option<Value>,
}

/// A property of the game.
#[derive(Default, Record)]
struct PropertyEntry {
    /// The kind of its values. Without it, or with `null`, that of the keys.
    #[field(KIND)]
    kind: Option<Kind>,
}

/// A component of the game.
#[derive(Default, Record)]
struct ComponentEntry {}

/// A kind of track that the game adds.
#[derive(Default, Record)]
struct TrackEntry {
    /// A JSON Schema of its own fields.
    #[field(SCHEMA, lenient, default)]
    schema: Value,
}

const SCHEMA: Custom<Value> = Custom {
    read: |json| check_schema(json).map(|()| json.to_value()),
    schema: |_| json!({ "anyOf": [{ "type": "object" }, { "type": "boolean" }] }),
    write: |_| None,
};
const KIND: Custom<Kind> = Custom {
    read: |json| json.word(&KINDS),
    schema: |_| json!({ "enum": Vec::from_iter(KINDS.map(|it| Some(it.0)).into_iter().chain([None])) }),
    write: |_| None,
};

/// A list of names or of objects that have a `name`, or else a map from names to objects.
struct Section;

impl<'a, T: Default + Record<'a>> Codec<'a, Named<T>> for Section {
    fn read(&self, json: Json<'a>) -> Result<Named<T>, Diagnostic> {
        Ok(entries(json))
    }

    fn schema(&self, all: &mut Definitions) -> Value {
        let entry =
            format::define(all, T::NAME, |all| merge(NamedEntry::describe(all), T::describe(all)));
        let listed =
            [json!({ "type": "string" }), merge(entry.clone(), json!({ "required": ["name"] }))];
        json!({ "anyOf": [format::list_of(json!({ "anyOf": listed })), format::map_of(entry)] })
    }
}

impl Asset for Manifest {
    const NOUN: &'static str = "list of actions";
    const SUFFIX: &'static str = FILE_NAME;

    fn load(bytes: &[u8], loader: &mut Loader<'_>) -> Result<Self, Diagnostic> {
        let is_list = |root: Json<'_>| Ok(root.list().is_ok().then(|| entries(root)));
        let (source, mut warnings) = (Source::decode(loader.path(), bytes)?, Vec::new());
        if let Some(actions) = parse_json(&source, &mut warnings, is_list)? {
            warnings.into_iter().for_each(|fault| loader.warn(fault));
            return Ok(Self { actions, ..Self::default() });
        }
        loader.read_json(bytes, |file, _| Self::from_fields(file))
    }

    /// The file may also be just the list of actions.
    fn describe(_: &World, all: &mut Definitions) -> Value {
        let whole = format::define(all, Self::NAME, |all| {
            merge(Header::describe(all), <Self as Record>::describe(all))
        });
        let actions = Codec::<Named<ActionEntry>>::schema(&Section, all)["anyOf"][0].take();
        json!({ "description": all[Self::NAME]["description"], "anyOf": [whole, actions] })
    }
}

fn entries<'a, T: Default + Record<'a>>(json: Json<'a>) -> Named<T> {
    let written: Vec<_> = match (json.list(), json.entries()) {
        (Ok(list), _) => list.map(|entry| (None, entry)).collect(),
        (_, Ok(map)) => map.map(|(name, entry)| (Some(name), entry)).collect(),
        _ => {
            json.report(json.expected("a list, or a map by name").with_outcome("it is ignored"));
            Vec::new()
        }
    };
    let mut seen = rustc_hash::FxHashSet::default();
    let mut read_entry = |key: Option<&str>, entry: Json<'a>| {
        let (name, details) = match (key, entry.as_str()) {
            (None, Some(name)) => (name.to_owned(), T::default()),
            _ => entry.object(|fields| {
                NamedEntry::from_fields(fields)?;
                let name = key.map_or_else(|| fields.need("name"), |key| Ok(key.to_owned()))?;
                Ok((name, T::from_fields(fields)?))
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
            _ if key.starts_with("x-") => {}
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
