//! The JSON object behind every builder. The methods that fill it are derived from its record.

mod condition;

use std::ops::Range;

use cueline_engine::animation::Ease;
use cueline_engine::glam::Vec3;
use serde::Serialize;
use serde_json::{Map, Value, json};

pub use self::condition::If;

/// A JSON object being written, with the first value that JSON could not hold.
#[derive(Clone, Debug, Default)]
pub(crate) struct Object {
    fields: Map<String, Value>,
    pub fault: Option<String>,
}

/// What a builder's method may be given.
pub(crate) trait Argument {
    fn write(self, key: &str) -> Result<Value, String>;
}

impl Object {
    pub fn at(key: &str, time: f64) -> Self {
        Self::default().set(key, time)
    }

    pub fn during(range: Range<f64>) -> Self {
        Self::at("start", range.start).set("end", range.end)
    }

    pub fn set(mut self, key: &str, value: impl Argument) -> Self {
        match value.write(key) {
            Ok(value) => _ = self.fields.insert(key.to_owned(), value),
            Err(why) => _ = self.fault.get_or_insert(why),
        }
        self
    }

    pub fn with(self, key: &str, value: impl Serialize) -> Self {
        self.set(
            key,
            serde_json::to_value(value).map_err(|why| format!("`{key}` is not JSON: {why}")),
        )
    }

    /// Adds to the list under `key`.
    pub fn push(mut self, key: &str, item: impl Argument) -> Self {
        match (self.fields.entry(key).or_insert(json!([])), item.write(key)) {
            (Value::Array(list), Ok(item)) => list.push(item),
            (_, Err(why)) => _ = self.fault.get_or_insert(why),
            _ => _ = self.fault.get_or_insert(format!("`{key}` has been set to what is no list")),
        }
        self
    }

    /// Changes the object under `key`.
    pub fn within(self, key: &str, change: impl FnOnce(Self) -> Self) -> Self {
        let fields = self.fields.get(key).and_then(Value::as_object).cloned().unwrap_or_default();
        self.set(key, change(Self { fields, fault: None }))
    }

    pub fn to_json(&self) -> Value {
        self.fields.clone().into()
    }
}

macro_rules! arguments {
    ($($($type:ty),+ => |$it:ident, $key:pat_param| $write:expr;)*) => {$($(
        impl Argument for $type {
            fn write(self, $key: &str) -> Result<Value, String> {
                let $it = self;
                $write
            }
        }
    )+)*};
}
arguments! {
    // serde would write a number that is not finite as `null`, which reads as absent.
    f64 => |it, key| it.is_finite().then(|| json!(it)).ok_or_else(|| format!("`{key}` is {it}"));
    bool, i32, u32, &str, Vec3, Value => |it, _| Ok(json!(it));
    Ease => |it, _| Ok(it.to_json());
    Object => |it, _| it.fault.map_or(Ok(it.fields.into()), Err);
    If => |it, key| it.0.write(key);
    Result<Value, String> => |it, _| it;
}

/// Gives a builder what they all have.
macro_rules! part {
    ($name:ident) => {
        impl $name {
            /// Sets its `id`.
            pub fn id(self, id: &str) -> Self {
                self.field("id", id)
            }

            /// Sets any field, as a file would have it.
            pub fn field(self, key: &str, value: impl serde::Serialize) -> Self {
                Self(self.0.with(key, value))
            }
        }

        impl crate::object::Argument for $name {
            fn write(self, key: &str) -> Result<serde_json::Value, String> {
                self.0.write(key)
            }
        }
    };
}
pub(crate) use part;

/// A field's name, as a part of a pointer.
#[doc(hidden)]
pub fn escape(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}
