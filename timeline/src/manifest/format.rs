//! How `actions.json` is read, as a game exports it or as people write it.

use cueline_engine::assets::{Asset, Json, Loader, Source, parse_json};
use cueline_engine::format::derive::merge;
use cueline_engine::format::{self, Codec, Custom, Definitions, Header, Record};
use cueline_engine::properties::Kind;
use cueline_engine::{Diagnostic, World};
use serde_json::{Value, json};

/// The file's name, within a project folder.
pub const FILE_NAME: &str = "actions.json";

pub(super) const KINDS: [(&str, Kind); 9] = [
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

type Named<T> = Vec<(String, T)>;

/// What a game adds to Cueline, for tools that run without its code.
#[derive(Default, Record)]
#[record(default, name = "Additions")]
pub(crate) struct Manifest {
    /// What its markers may call.
    #[field(Section)]
    pub actions: Named<ActionEntry>,
    /// What its property tracks may animate.
    #[field(Section)]
    pub properties: Named<PropertyEntry>,
    /// The keys of its components.
    #[field(Section)]
    pub components: Named<ComponentEntry>,
    /// Its kinds of track.
    #[field(Section)]
    pub tracks: Named<TrackEntry>,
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
pub(crate) struct ActionEntry {
    /// Whether a skip delivers it.
    #[field(default)]
    pub lasting: bool,
    /// A JSON Schema of what it is given.
    #[field(SCHEMA, lenient)]
    pub params: Option<Value>,
}

/// A property of the game.
#[derive(Default, Record)]
pub(crate) struct PropertyEntry {
    /// The kind of its values. Without it, or with `null`, that of the keys.
    #[field(KIND)]
    pub kind: Option<Kind>,
}

/// A component of the game.
#[derive(Default, Record)]
pub(crate) struct ComponentEntry {}

/// A kind of track that the game adds.
#[derive(Default, Record)]
pub(crate) struct TrackEntry {
    /// A JSON Schema of its own fields.
    #[field(SCHEMA, lenient, default)]
    pub schema: Value,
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
