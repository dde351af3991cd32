//! Converting a component's field to and from a [`Value`].

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3, Vec4};

use super::{Color, Kind, Value};
use crate::Diagnostic;
use crate::assets::{FromJson, Json};

/// A type of field that tracks can animate. Implement it to animate a type of your own, such as an
/// enum that is written as a word.
pub trait Animatable: Sized + Send + Sync + 'static {
    /// The kind of value that its keys hold.
    const KIND: Kind;

    /// This as a value of [`KIND`](Self::KIND).
    fn to_value(&self) -> Value;

    /// The inverse of [`to_value`](Self::to_value). With `None` the field is left as it is.
    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! animatable {
    ($($type:ty: $variant:ident, |$this:ident| $into:expr, |$value:ident| $from:expr;)*) => {$(
        impl Animatable for $type {
            const KIND: Kind = Kind::$variant;

            #[inline]
            fn to_value(&self) -> Value {
                let $this = self;
                Value::$variant($into)
            }

            #[inline]
            fn from_value(value: &Value) -> Option<Self> {
                if let Value::$variant($value) = value { Some($from) } else { None }
            }
        }
    )*};
}

macro_rules! integers {
    ($($type:ty)*) => {
        animatable! {$(
            $type: Integer,
            |this| i64::try_from(*this as i128).unwrap_or(i64::MAX),
            |whole| Self::try_from(*whole).unwrap_or(if *whole < 0 { Self::MIN } else { Self::MAX });
        )*}
    };
}

integers!(i8 i16 i32 u8 u16 u32 u64 usize);

animatable! {
    i64: Integer, |this| *this, |whole| *whole;
    f32: Number, |this| f64::from(*this), |number| *number as f32;
    f64: Number, |this| *this, |number| *number;
    bool: Flag, |this| *this, |flag| *flag;
    String: Word, |this| this.as_str().into(), |word| word.to_string();
    Arc<str>: Word, |this| this.clone(), |word| word.clone();
    Vec2: Vec2, |this| *this, |vector| *vector;
    Vec3: Vec3, |this| *this, |vector| *vector;
    Vec4: Vec4, |this| *this, |vector| *vector;
    Color: Color, |this| *this, |color| *color;
}

impl Animatable for Quat {
    const KIND: Kind = Kind::Rotation;

    #[inline]
    fn to_value(&self) -> Value {
        Value::Rotation(*self)
    }

    #[inline]
    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Rotation(rotation) = value { Some(*rotation) } else { value.rotation() }
    }
}

macro_rules! from_json {
    ($($type:ty),*) => {$(
        impl FromJson<'_> for $type {
            fn from_json(json: Json<'_>) -> Result<Self, Diagnostic> {
                let value = Value::parse(Self::KIND, &json.to_value());
                value.and_then(|value| Self::from_value(&value)).ok_or_else(|| json.expected(Self::KIND.describe()))
            }
        }
    )*};
}
from_json!(Vec3, Quat, Color);
