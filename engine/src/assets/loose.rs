//! A forgiving serde reader over a JSON value.

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, Error as _, IntoDeserializer, Visitor};
use serde_json::{Error, Number, Value};

use super::{ASSET, ENTITY, Mentions, Wanted, check_linked};

/// Lets serde read JSON as people type it: numbers and flags in quotes, enum words in any case,
/// and `null` for a field that is absent.
#[derive(Clone, Copy)]
pub(crate) struct Loose<'a> {
    value: &'a Value,
    mentions: Option<&'a Mentions>,
}

impl<'a> Loose<'a> {
    pub fn new(value: &'a Value) -> Self {
        Self::noting(value, None)
    }

    /// With `mentions`, the assets and entities named are noted there, and read as placeholders.
    pub fn noting(value: &'a Value, mentions: Option<&'a Mentions>) -> Self {
        Self { value, mentions }
    }

    /// Reads a `T`, or says which field does not fit and why.
    pub fn read<T: DeserializeOwned>(self) -> Result<T, String> {
        T::deserialize(self).or_else(|_| {
            // Tracking the path allocates, so it is left to the second, failing try.
            serde_path_to_error::deserialize(self).map_err(|fault| {
                match fault.path().iter().len() {
                    0 => fault.inner().to_string(),
                    _ => format!("`{}`: {}", fault.path(), fault.inner()),
                }
            })
        })
    }
}

/// `2` for `2.0`, which is how some programs write every number. Serde tells the two apart.
pub(crate) fn as_whole(number: &Number) -> Option<Number> {
    const EXACT: f64 = (1u64 << 53) as f64;
    let float = number.as_f64().filter(|it| number.is_f64() && it.abs() <= EXACT)?;
    // Comparing bits leaves -0.0 a float.
    ((float as i64 as f64).to_bits() == float.to_bits()).then(|| (float as i64).into())
}

macro_rules! numbers_may_be_quoted {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            let quoted = || self.value.as_str()?.trim().parse::<Number>().ok();
            match self.value.as_number().cloned().or_else(quoted) {
                Some(number) => as_whole(&number).unwrap_or(number).$method(visitor),
                None => self.value.$method(visitor),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Loose<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value {
            Value::Array(list) => {
                SeqDeserializer::new(list.iter().map(|value| Self { value, ..self }))
                    .deserialize_any(visitor)
            }
            Value::Object(fields) => {
                let entries = fields.iter().map(|(key, value)| (&**key, Self { value, ..self }));
                MapDeserializer::new(entries).deserialize_any(visitor)
            }
            plain => plain.deserialize_any(visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let wanted = match (name, keys) {
            (ASSET, [noun, ..]) => Some(Wanted::Asset(noun)),
            (ENTITY, _) => Some(Wanted::Entity),
            _ => None,
        };
        match (wanted, self.mentions) {
            (Some(wanted), Some(mentions)) => {
                let placeholder = mentions.placeholder(self.value, wanted);
                return placeholder.map_err(Error::custom)?.deserialize_any(visitor);
            }
            (Some(_), None) => check_linked(self.value).map_err(Error::custom)?,
            (None, _) => {}
        }
        let Value::Object(fields) = self.value else { return self.deserialize_any(visitor) };
        let present = fields.iter().filter(|(_, value)| !value.is_null());
        MapDeserializer::new(present.map(|(key, value)| (key.as_str(), Self { value, ..self })))
            .deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.value {
            Value::String(word) => {
                let exact = variants.iter().find(|variant| *variant == word);
                let known = exact
                    .or_else(|| variants.iter().find(|variant| variant.eq_ignore_ascii_case(word)));
                visitor.visit_enum(known.copied().unwrap_or(word).into_deserializer())
            }
            Value::Object(fields) => {
                let entries = fields.iter().map(|(key, value)| (&**key, Self { value, ..self }));
                visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(entries)))
            }
            other => other.deserialize_enum(name, variants, visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value.as_str().and_then(|text| text.trim().to_lowercase().parse().ok()) {
            Some(flag) => visitor.visit_bool(flag),
            None => self.value.deserialize_bool(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.value.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    numbers_may_be_quoted! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_u8
        deserialize_u16 deserialize_u32 deserialize_u64 deserialize_f32 deserialize_f64
    }

    serde::forward_to_deserialize_any! {
        char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, Error> for Loose<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;
    use serde_json::json;

    use super::Loose;

    #[derive(Debug, Deserialize, PartialEq)]
    enum Mood {
        Calm,
    }

    #[derive(Debug, Deserialize, PartialEq)]
    struct Params {
        sizes: Vec<f32>,
        on: bool,
        mood: Mood,
        #[serde(default)]
        count: u32,
    }

    #[test]
    fn reads_what_people_type() {
        let typed = json!({"sizes": ["1.5", 2], "on": "TRUE", "mood": "calm", "count": null});
        let meant = Params { sizes: vec![1.5, 2.0], on: true, mood: Mood::Calm, count: 0 };
        assert_eq!(Loose::new(&typed).read(), Ok(meant));
    }

    #[test]
    fn a_misfit_names_its_field() {
        let fault = Loose::new(&json!({"sizes": [1, "big"]})).read::<Params>().unwrap_err();
        assert!(fault.starts_with("`sizes[1]`: invalid type"), "{fault}");
    }
}
