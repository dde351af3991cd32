//! The codecs of numbers, words, names and references.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde_json::{Value, json};

use super::{Codec, Definitions, list_of};
use crate::assets::{FromJson, Json, Length, Speed};
use crate::time::{FrameRate, MAX_SPEED};
use crate::{Diagnostic, Time};

/// The codec of a field that names none. It reads a value as [`FromJson`] does.
pub struct Plain;

/// A codec that is made of functions.
pub struct Custom<T> {
    /// As [`Codec::read`].
    pub read: fn(Json<'_>) -> Result<T, Diagnostic>,
    /// As [`Codec::schema`].
    pub schema: fn(&mut Definitions) -> Value,
    /// As [`Codec::write`].
    pub write: fn(&T) -> Option<Value>,
}

/// A codec that reads as [`Plain`] does, and has a schema of its own.
pub struct Schema(pub fn(&mut Definitions) -> Value);

/// From 0 to 1.
pub const SHARE: RangeInclusive<f64> = 0.0..=1.0;
/// A strength or a distance.
pub const AMOUNT: RangeInclusive<f64> = 0.0..=1e6;
/// A number above 0.
pub const POSITIVE: Custom<f32> = Custom {
    read: |json| json.read_if("a number above 0", |&number| number > 0.0),
    schema: |_| json!({ "type": "number", "exclusiveMinimum": 0 }),
    write: |value| Plain.write(value),
};
/// Seconds that are not negative.
pub const LENGTH: Custom<Time> = Custom {
    read: |json| json.read().map(|Length(length)| length),
    schema: |_| json!({ "type": "number", "minimum": 0, "x-unit": "seconds" }),
    write: |value| Plain.write(value),
};
/// A rate of playback, which is negative in reverse.
pub const SPEED: Custom<f64> = Custom {
    read: |json| json.read().map(|Speed(speed)| speed),
    schema: |_| bounded("number", -MAX_SPEED, MAX_SPEED),
    write: |value| Plain.write(value),
};

/// A path from the director's entity, or from a `$slot`.
pub const TARGET: Schema = Schema(|_| name("target"));
/// The name of an animator's clip.
pub const CLIP: Schema = Schema(|_| name("clip"));
/// The name of a world variable.
pub const VARIABLE: Schema = Schema(|_| name("variable"));
/// The name of an action.
pub const ACTION: Schema =
    Schema(|_| json!({ "type": "string", "minLength": 1, "x-names": "action" }));
/// The name of a bus.
pub const BUS: Schema = Schema(|_| {
    let usual = ["sfx", "music", "voice", "ui", "master"];
    json!({ "type": "string", "x-names": "bus", "examples": usual })
});
/// A reference to a sound. Keep a reference as [`Json`], for [`Loader::refer`](crate::assets::Loader::refer).
pub const SOUND: Schema = Schema(|_| reference("sound"));
/// A reference to a prefab.
pub const PREFAB: Schema = Schema(|_| reference("prefab"));
/// A reference to a model.
pub const MODEL: Schema = Schema(|_| reference("model"));
/// A reference to a texture.
pub const TEXTURE: Schema = Schema(|_| reference("texture"));

/// The schema of a string that names a thing of this sort, such as a `label`.
pub fn name(noun: &str) -> Value {
    json!({ "type": "string", "x-names": noun })
}

/// The schema of a reference to an asset of this sort, such as a `timeline`.
pub fn reference(noun: &str) -> Value {
    json!({ "type": "string", "x-names": noun, "x-asset": noun })
}

/// The schema of a list of so many numbers.
pub(crate) fn vector(length: usize) -> Value {
    json!({ "type": "array", "items": { "type": "number" }, "minItems": length, "maxItems": length })
}

fn bounded(kind: &str, least: f64, most: f64) -> Value {
    json!({ "type": kind, "minimum": number(least), "maximum": number(most) })
}

/// As people write it: 1, and not 1.0.
pub(crate) fn number(number: impl ToString) -> Option<Value> {
    number.to_string().parse().ok()
}

/// Gives types that have [`FromJson`] their schemas, and perhaps a way to write their values.
macro_rules! plain {
    ($($($type:ty),+ => $schema:expr $(, $write:expr)?;)*) => {$(
        $crate::format::plain!(@each [$($type),+] $schema, [$($write)?]);
    )*};
    (@each [$($type:ty),+] $schema:expr, $write:tt) => {$(
        $crate::format::plain!(@one $type, $schema, $write);
    )+};
    (@one $type:ty, $schema:expr, [$($write:expr)?]) => {
        impl<'a> $crate::format::Codec<'a, $type> for $crate::format::Plain {
            fn read(&self, json: $crate::assets::Json<'a>) -> Result<$type, $crate::Diagnostic> {
                json.read()
            }

            fn schema(&self, definitions: &mut $crate::format::Definitions) -> serde_json::Value {
                ($schema as fn(&mut $crate::format::Definitions) -> _)(definitions)
            }

            $(fn write(&self, value: &$type) -> Option<serde_json::Value> {
                ($write as fn(&$type) -> Option<serde_json::Value>)(value)
            })?
        }
    };
}
pub(crate) use plain;

plain! {
    f32, f64 => (|_| json!({ "type": "number" })), (|it| number(it));
    i32 => (|_| json!({ "type": "integer" })), (|it| number(it));
    u32 => (|_| bounded("integer", 0.0, u32::MAX.into())), (|it| number(it));
    bool => (|_| json!({ "type": "boolean" })), (|it| Some(json!(it)));
    &'a str, String, Arc<str> => (|_| json!({ "type": "string" })), (|it| Some(json!(it)));
    Time => (|_| json!({ "type": "number", "x-unit": "seconds" })), (|it| number(it.as_seconds()));
    FrameRate => (|_| bounded("number", 0.001, 1e6)), (|it| number(it.fps()));
    Value, Json<'a> => (|_| json!({}));
}

impl<'a, T> Codec<'a, Vec<T>> for Plain
where
    Self: Codec<'a, T>,
{
    fn read(&self, json: Json<'a>) -> Result<Vec<T>, Diagnostic> {
        json.list()?.map(|item| <Self as Codec<T>>::read(self, item)).collect()
    }

    fn schema(&self, definitions: &mut Definitions) -> Value {
        list_of(<Self as Codec<T>>::schema(self, definitions))
    }
}

macro_rules! ranges {
    ($($type:ty: $limit:ty, $kind:literal, $noun:literal;)*) => {$(
        impl Codec<'_, $type> for RangeInclusive<$limit> {
            fn read(&self, json: Json<'_>) -> Result<$type, Diagnostic> {
                let number = json.read::<f64>()?;
                let wanted = || format!("{} from {} to {}", $noun, self.start(), self.end());
                let is_within = (*self.start() as f64..=*self.end() as f64).contains(&number);
                <$type>::from_json(json).ok().filter(|_| is_within).ok_or_else(|| json.expected(&wanted()))
            }

            fn schema(&self, _: &mut Definitions) -> Value {
                bounded($kind, *self.start() as f64, *self.end() as f64)
            }

            fn write(&self, value: &$type) -> Option<Value> {
                number(value)
            }
        }
    )*};
}
ranges! {
    f32: f64, "number", "a number";
    f64: f64, "number", "a number";
    u32: u32, "integer", "a whole number";
}

impl<T: Copy + PartialEq, const N: usize> Codec<'_, T> for [(&str, T); N] {
    fn read(&self, json: Json<'_>) -> Result<T, Diagnostic> {
        json.word(self)
    }

    fn schema(&self, _: &mut Definitions) -> Value {
        json!({ "type": "string", "enum": self.map(|(word, _)| word)[..] })
    }

    fn write(&self, value: &T) -> Option<Value> {
        self.iter().find(|(_, other)| other == value).map(|(word, _)| json!(word))
    }
}

impl<T> Codec<'_, T> for Custom<T> {
    fn read(&self, json: Json<'_>) -> Result<T, Diagnostic> {
        (self.read)(json)
    }

    fn schema(&self, definitions: &mut Definitions) -> Value {
        (self.schema)(definitions)
    }

    fn write(&self, value: &T) -> Option<Value> {
        (self.write)(value)
    }
}

impl<'a, T> Codec<'a, T> for Schema
where
    Plain: Codec<'a, T>,
{
    fn read(&self, json: Json<'a>) -> Result<T, Diagnostic> {
        Plain.read(json)
    }

    fn schema(&self, definitions: &mut Definitions) -> Value {
        (self.0)(definitions)
    }

    fn write(&self, value: &T) -> Option<Value> {
        Plain.write(value)
    }
}
