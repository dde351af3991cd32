//! Curves over a particle's life.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Diagnostic;
use crate::assets::Json;
use crate::format::{self, AMOUNT, Codec, Definitions, Plain, Record, SHARE};
use crate::properties::Color;

/// A value that changes along straight lines from a particle's birth, at 0, to its death, at 1.
/// The first and last values hold outside the keys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OverLife<T>(Vec<(f32, T)>);

impl<T> OverLife<T> {
    /// A curve through these times and values, in any order. With none it changes nothing.
    pub fn new(keys: impl IntoIterator<Item = (f32, T)>) -> Self {
        let mut keys: Vec<_> = keys.into_iter().collect();
        keys.sort_by(|one, other| one.0.total_cmp(&other.0));
        Self(keys)
    }

    /// Its times and values, in order.
    pub fn keys(&self) -> &[(f32, T)] {
        &self.0
    }
}

/// Every key costs every particle some time.
const MAX_KEYS: usize = 32;

/// A size at one point of a life.
#[derive(Record)]
struct SizeKey {
    /// From 0 at birth to 1 at death.
    #[field(SHARE)]
    t: f32,
    /// Multiplies `size`.
    #[field(AMOUNT)]
    value: f32,
}

/// A colour at one point of a life.
#[derive(Record)]
struct ColorKey {
    /// From 0 at birth to 1 at death.
    #[field(SHARE)]
    t: f32,
    /// Multiplies `color`.
    value: Color,
}

/// A list of keys or of bare values, which are spread evenly over the life.
macro_rules! over_life {
    ($value:ty, $bare:expr, $key:ident) => {
        impl Codec<'_, OverLife<$value>> for Plain {
            fn read(&self, json: Json<'_>) -> Result<OverLife<$value>, Diagnostic> {
                let is_allowed = |list: &Vec<Json<'_>>| (1..=MAX_KEYS).contains(&list.len());
                let list = json.read_if(&format!("a list of 1 to {MAX_KEYS} keys"), is_allowed)?;
                let gaps = (list.len() - 1).max(1) as f32;
                let keys = list.into_iter().enumerate().map(|(index, key)| match key.entries() {
                    Ok(_) => key.read().map(|$key { t, value }| (t, value)),
                    Err(_) => Ok((index as f32 / gaps, $bare.read(key)?)),
                });
                keys.collect::<Result<Vec<_>, _>>().map(OverLife::new)
            }

            fn schema(&self, all: &mut Definitions) -> Value {
                let forms = [Codec::<$value>::schema(&$bare, all), format::schema_of::<$key>(all)];
                json!({ "type": "array", "items": { "anyOf": forms }, "minItems": 1, "maxItems": MAX_KEYS })
            }
        }
    };
}
over_life!(f32, AMOUNT, SizeKey);
over_life!(Color, Plain, ColorKey);
