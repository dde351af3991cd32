//! A snapshot's stored form: a version, a checksum and the state.

use std::path::Path;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::Snapshot;
use crate::Diagnostic;
use crate::assets::{Json, Place, Source, parse_json, parse_value, read_file, write_file};

const VERSION: usize = 2;

#[derive(Serialize)]
struct Stored<'a> {
    version: usize,
    checksum: String,
    snapshot: &'a Value,
}

impl Snapshot {
    /// Writes it as JSON: all of it or, on any failure, none of it.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Diagnostic> {
        let bytes = serde_json::to_vec(self).map_err(|why| Diagnostic::error(why.to_string()))?;
        write_file(path.as_ref(), &bytes, |_| Ok(()))
    }

    /// Reads a file. One that is damaged, or from a newer release, is refused.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let path = path.as_ref();
        let source = Source::decode(path, &read_file(path)?)?;
        let stored = parse_json(&source, &mut Vec::new(), |root: Json<'_>| Ok(root.to_value()))
            .map_err(|fault| fault.with_outcome("the snapshot is damaged or cut short"))?;
        let snapshot = Self::from_stored(stored)
            .map_err(|why| Diagnostic::error(why).at(Place::file(path)))?;
        Ok(Self { path: Some(path.into()), ..snapshot })
    }

    fn from_stored(mut stored: Value) -> Result<Self, String> {
        let state = stored.get_mut("snapshot").map(Value::take).filter(Value::is_object);
        let mut state = state.ok_or("this is not a snapshot")?;
        let version = stored["version"].as_f64().unwrap_or(1.0);
        if version > VERSION as f64 {
            return Err(format!(
                "this snapshot's version {version} is newer than this release reads, which is version {VERSION}"
            ));
        }
        if stored["checksum"] != checksum(&state) {
            return Err("this snapshot is damaged: its checksum does not match".to_owned());
        }
        if version < 2.0 {
            super::version_1::upgrade(&mut state);
        }
        Ok(Self::of(state))
    }
}

impl Serialize for Snapshot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored =
            Stored { version: VERSION, checksum: checksum(&self.state), snapshot: &self.state };
        if serializer.is_human_readable() {
            return stored.serialize(serializer);
        }
        // A binary format may not say what types it holds, which reading a `Value` needs.
        serde_json::to_string(&stored).map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Snapshot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = match deserializer.is_human_readable() {
            true => Value::deserialize(deserializer)?,
            false => parse_value(&String::deserialize(deserializer)?)
                .map_err(|why| serde::de::Error::custom(why.message))?,
        };
        Self::from_stored(stored).map_err(serde::de::Error::custom)
    }
}

/// FNV-1a of the values, so that neither layout nor the order of keys counts.
#[doc(hidden)]
pub fn checksum(state: &Value) -> String {
    fn mix(hash: u64, bytes: &[u8]) -> u64 {
        bytes
            .iter()
            .fold(hash, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
    }
    fn hash(json: &Value) -> u64 {
        let start = |tag: u8| mix(0xcbf2_9ce4_8422_2325, &[tag]);
        match json {
            Value::Null => start(b'n'),
            Value::Bool(flag) => start((*flag).into()),
            Value::Number(number) => {
                // Whole numbers can be too long for a float to tell apart.
                let exact =
                    number.as_i128().filter(|whole| whole.unsigned_abs() > 1 << 53).unwrap_or(0);
                let rounded = number.as_f64().unwrap_or_default() + 0.0;
                mix(mix(start(b'0'), &rounded.to_le_bytes()), &exact.to_le_bytes())
            }
            Value::String(text) => mix(start(b'"'), text.as_bytes()),
            Value::Array(list) => {
                list.iter().fold(start(b'['), |all, value| mix(all, &hash(value).to_le_bytes()))
            }
            Value::Object(fields) => {
                let each = fields.iter().map(|(key, value)| mix(hash(value), key.as_bytes()));
                each.fold(start(b'{'), u64::wrapping_add)
            }
        }
    }
    format!("{:016x}", hash(state))
}
