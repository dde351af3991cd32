//! A deserializer that walks down into a type and reports what it is asked for there.
//!
//! It always fails once it has its answer, so it never has to make up a whole value.

use std::cell::Cell;

use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error as _, MapAccess, SeqAccess, VariantAccess,
    Visitor,
};
use serde_json::{Error, Value};

use crate::assets::{Loose, Mentions};

type Names = &'static [&'static str];

/// One step down into a type. Options and newtypes take none.
pub(super) enum Step {
    /// A struct's field, a map's value or an enum's variant.
    Key(&'static str),
    /// The element that follows these.
    After(Vec<Value>),
}

/// What a type asked for.
#[derive(Clone, Copy, Default)]
pub(super) enum Shape {
    #[default]
    Unknown,
    /// By its name in JSON Schema.
    Plain(&'static str),
    Integer(Option<i64>, Option<i64>),
    List,
    Tuple(usize),
    Map,
    Struct(&'static str, Names),
    Enum(&'static str, Names),
    UnitVariant,
}

#[derive(Default)]
pub(super) struct Findings {
    pub shape: Cell<Shape>,
    pub is_optional: Cell<bool>,
    /// What came of the value that was offered.
    pub verdict: Cell<Option<Result<(), String>>>,
    /// Counted, since a type may wrap itself.
    wrappers: Cell<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Probe<'a> {
    pub route: &'a [Step],
    /// A value to try at the end of the route, in place of asking what is wanted there.
    pub offer: Option<&'a Value>,
    pub findings: &'a Findings,
    pub mentions: &'a Mentions,
}

fn stop<T>() -> Result<T, Error> {
    Err(Error::custom("the probe has ended"))
}

impl<'a> Probe<'a> {
    pub fn enter<S: DeserializeSeed<'a>>(self, seed: S) -> Result<S::Value, Error> {
        match self.offer.filter(|_| self.route.is_empty()) {
            Some(offer) => self.judge(seed.deserialize(self.reader(offer))),
            None => seed.deserialize(self),
        }
    }

    fn reader(self, value: &'a Value) -> Loose<'a> {
        Loose::noting(value, Some(self.mentions))
    }

    fn judge<T>(self, outcome: Result<T, Error>) -> Result<T, Error> {
        self.findings.verdict.set(Some(outcome.map(drop).map_err(|why| why.to_string())));
        stop()
    }

    fn found<T>(self, shape: Shape) -> Result<T, Error> {
        if self.route.is_empty() {
            self.findings.shape.set(shape);
        }
        stop()
    }

    fn descend<V: Visitor<'a>>(self, shape: Shape, visitor: V) -> Result<V::Value, Error> {
        let Some((step, route)) = self.route.split_first() else { return self.found(shape) };
        let inner = Self { route, ..self };
        match (step, shape) {
            (Step::Key(key), Shape::Enum(..)) => visitor.visit_enum(Entry(key, inner)),
            (Step::Key(key), _) => visitor.visit_map(Entry(key, inner)),
            (Step::After(earlier), _) => visitor.visit_seq(Elements(earlier.iter(), inner)),
        }
    }

    fn unwrap_one(self) -> Result<Self, Error> {
        let count = self.findings.wrappers.replace(self.findings.wrappers.get() + 1);
        if count < 64 { Ok(self) } else { stop() }
    }
}

macro_rules! asks_for {
    ($($($method:ident)+ => $shape:expr,)*) => {$($(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            self.descend($shape, visitor)
        }
    )+)*};
}

fn within(least: impl Into<i64>, most: impl Into<i64>) -> Shape {
    Shape::Integer(Some(least.into()), Some(most.into()))
}

impl<'de> Deserializer<'de> for Probe<'de> {
    type Error = Error;

    asks_for! {
        deserialize_any deserialize_ignored_any deserialize_identifier => Shape::Unknown,
        deserialize_bytes deserialize_byte_buf => Shape::Unknown,
        deserialize_bool => Shape::Plain("boolean"),
        deserialize_f32 deserialize_f64 => Shape::Plain("number"),
        deserialize_char deserialize_str deserialize_string => Shape::Plain("string"),
        deserialize_unit => Shape::Plain("null"),
        deserialize_i8 => within(i8::MIN, i8::MAX),
        deserialize_i16 => within(i16::MIN, i16::MAX),
        deserialize_i32 => within(i32::MIN, i32::MAX),
        deserialize_i64 => Shape::Integer(None, None),
        deserialize_u8 => within(0, u8::MAX),
        deserialize_u16 => within(0, u16::MAX),
        deserialize_u32 => within(0, u32::MAX),
        deserialize_u64 => Shape::Integer(Some(0), None),
        deserialize_seq => Shape::List,
        deserialize_map => Shape::Map,
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.findings.is_optional.set(self.route.is_empty());
        visitor.visit_some(self.unwrap_one()?)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self.unwrap_one()?)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.descend(Shape::Tuple(length), visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.descend(Shape::Tuple(length), visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.descend(Shape::Struct(name, fields), visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: Names,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.descend(Shape::Enum(name, variants), visitor)
    }
}

/// One key, with the probe as its value.
struct Entry<'a>(&'static str, Probe<'a>);

impl<'de> MapAccess<'de> for Entry<'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        seed.deserialize(Value::from(self.0)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        // A type that swallows the probe's error would otherwise be given this key for ever.
        self.1.enter(seed).and_then(|_| stop())
    }
}

impl<'de> EnumAccess<'de> for Entry<'de> {
    type Error = Error;
    type Variant = Probe<'de>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Probe<'de>), Error> {
        Ok((seed.deserialize(Value::from(self.0))?, self.1))
    }
}

impl<'de> VariantAccess<'de> for Probe<'de> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        self.found(Shape::UnitVariant)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        self.enter(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        match self.offer.filter(|_| self.route.is_empty()) {
            Some(offer) => self.judge(self.reader(offer).deserialize_tuple(length, visitor)),
            None => self.deserialize_tuple(length, visitor),
        }
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value, Error> {
        match self.offer.filter(|_| self.route.is_empty()) {
            Some(offer) => self.judge(self.reader(offer).deserialize_struct("", fields, visitor)),
            None => self.deserialize_struct("", fields, visitor),
        }
    }
}

/// Some values, and then the probe.
struct Elements<'a>(std::slice::Iter<'a, Value>, Probe<'a>);

impl<'de> SeqAccess<'de> for Elements<'de> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        match self.0.next() {
            Some(value) => seed.deserialize(self.1.reader(value)).map(Some),
            None => self.1.enter(seed).and_then(|_| stop()),
        }
    }
}
