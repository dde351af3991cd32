//! Defining a part of a file once. Its reader, its defaults, its JSON Schema and so its form in
//! the editor all come from one struct.
//!
//! ```
//! use cueline_engine::Time;
//! use cueline_engine::format::{self, Record};
//!
//! /// A shower of rain.
//! #[derive(Record)]
//! struct Shower {
//!     /// When it begins.
//!     start: Time,
//!     /// How hard it falls.
//!     #[field(0.0..=1.0, default = 0.5)]
//!     strength: f32,
//! }
//!
//! let schema = Shower::describe(&mut Default::default());
//! assert_eq!(schema["properties"]["strength"]["maximum"], 1);
//! assert_eq!(schema["required"][0], "start");
//! ```
//!
//! The derive needs this module in scope as `format`. A field's key is its name in camel case, and
//! its description is its doc comment. It is needed unless it has a default, or is an `Option` or
//! an [`Items`]. One whose name starts with `_` is accepted and described, but not read. A record
//! may borrow from its file, with the lifetime `'a`.
//!
//! | In `#[field(…)]` | Means |
//! |---|---|
//! | A [`Codec`] | How it is read, if not as its type usually is |
//! | `default`, `default = value` | What it is when absent |
//! | `key = "name"` | Its key |
//! | `lenient`, `strict` | Whether a faulty value is reported and passed over, or spoils the record |
//! | `flatten` | It is a record whose fields lie among these |
//! | `skip` | It is not in the file |
//!
//! | In `#[record(…)]` | Means |
//! |---|---|
//! | `default`, `default = value` | Where absent fields are taken from |
//! | `lenient` | Each optional field is |
//! | `short = "key"` | A string or a number stands for an object with that field alone |
//! | `check = function` | Tests the whole, given it and its [`Fields`] |
//! | `tag = "key"` | On an enum: the field that names the variant |
//! | `one_of = (A, B)` | The object also has the fields of one of these, which the caller reads |
//! | `name = "Name"` | Its name in `$defs`, if not the type's less a last `Format` |
//! | `schema = { … }` | Further keywords for its schema |

mod codecs;
#[doc(hidden)]
pub mod derive;

use std::marker::PhantomData;

pub use cueline_derive::Record;
use serde_json::{Map, Value, json};

pub use self::codecs::*;
use crate::assets::{Fields, FromJson, Json};
use crate::{Diagnostic, format};

/// The `$defs` of a JSON Schema that is being made.
pub type Definitions = Map<String, Value>;

/// An object in a file. Derive it.
#[diagnostic::on_unimplemented(
    message = "a file cannot hold a `{Self}` as it is",
    note = "give an enum's field a list of words, keep a reference as `Json<'a>`, or derive `Record`"
)]
pub trait Record<'a>: Sized {
    /// Its name in `$defs`.
    const NAME: &'static str;
    /// The field that may be written in place of the whole object.
    const SHORT: Option<&'static str> = None;

    /// Reads it. Other records may be read from the same fields.
    fn from_fields(fields: &mut Fields<'a>) -> Result<Self, Diagnostic>;

    /// Its JSON Schema. Those of the records within it go into `definitions`.
    fn describe(definitions: &mut Definitions) -> Value;
}

/// How a field's value is read and described: a range such as `0.0..=1.0`, a list of words with
/// their values, or one of this module's constants.
pub trait Codec<'a, T> {
    /// Reads a value, or says what is wrong and where.
    fn read(&self, json: Json<'a>) -> Result<T, Diagnostic>;

    /// The JSON Schema of its values.
    fn schema(&self, definitions: &mut Definitions) -> Value;

    /// How a file would write `value`, for a schema's `default`.
    fn write(&self, _value: &T) -> Option<Value> {
        None
    }
}

/// What any of Cueline's JSON files may open with.
#[doc(hidden)]
#[derive(Record)]
pub struct Header {
    /// Where a text editor finds this file's schema.
    #[field(key = "$schema")]
    _schema: Option<String>,
    /// The version of the format.
    #[field(Schema(|_| json!({ "type": "integer", "const": 1 })), default = 1)]
    _version: u32,
    /// What other files may call this one, in place of its path.
    _id: Option<String>,
    /// Its name, for people to read.
    _name: Option<String>,
}

/// A list of records. One that is malformed is reported and left out, and the rest are used.
pub struct Items<'a, T> {
    key: &'static str,
    list: Option<Json<'a>>,
    of: PhantomData<T>,
}

impl<'a, T: Record<'a>> Items<'a, T> {
    /// What `make` makes of each item, which it may also refuse.
    pub fn read<U>(
        &self,
        mut make: impl FnMut(T, &mut Fields<'a>) -> Result<U, Diagnostic>,
    ) -> Vec<U> {
        let read = |fields: &mut Fields<'a>| make(T::from_fields(fields)?, fields);
        self.list.map_or_else(Vec::new, |list| list.items(self.key, read))
    }
}

impl<'a, T: Record<'a>> FromJson<'a> for T {
    fn from_json(json: Json<'a>) -> Result<Self, Diagnostic> {
        match T::SHORT.filter(|_| json.entries().is_err() && json.list().is_err()) {
            Some(key) => T::from_fields(&mut Fields::of_one(key, json)),
            None => json.object(T::from_fields),
        }
    }
}

impl<'a, T: Record<'a>> Codec<'a, T> for Plain {
    fn read(&self, json: Json<'a>) -> Result<T, Diagnostic> {
        json.read()
    }

    fn schema(&self, definitions: &mut Definitions) -> Value {
        let whole = define(definitions, T::NAME, T::describe);
        let Some(key) = T::SHORT else { return whole };
        let mut short = definitions[T::NAME]["properties"][key].clone();
        short
            .as_object_mut()
            .map(|it| (it.shift_remove("default"), it.shift_remove("description")));
        json!({ "anyOf": [short, whole] })
    }
}

/// The schema of a `T`, as a field with no codec has it.
pub fn schema_of<'a, T>(definitions: &mut Definitions) -> Value
where
    Plain: Codec<'a, T>,
{
    Plain.schema(definitions)
}

/// Puts a schema into `definitions`, unless it is there, and gives a reference to it.
pub fn define(
    definitions: &mut Definitions,
    name: &str,
    describe: impl FnOnce(&mut Definitions) -> Value,
) -> Value {
    if !definitions.contains_key(name) {
        // It may hold itself.
        definitions.insert(name.to_owned(), Value::Null);
        definitions[name] = describe(definitions);
    }
    json!({ "$ref": format!("#/$defs/{name}") })
}

/// As [`define`], for a value that has several forms.
pub fn choice<const N: usize>(
    definitions: &mut Definitions,
    name: &str,
    description: &str,
    forms: [Value; N],
) -> Value {
    define(definitions, name, |_| json!({ "description": description, "anyOf": forms[..] }))
}

/// The schema of a list.
pub fn list_of(item: Value) -> Value {
    json!({ "type": "array", "items": item })
}

/// The schema of an object whose keys are free.
pub fn map_of(value: Value) -> Value {
    json!({ "type": "object", "additionalProperties": value })
}
