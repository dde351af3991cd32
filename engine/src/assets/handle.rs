//! Typed names of assets, and how serde reads and writes them.

use std::any::TypeId;
use std::fmt;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::{MapAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Asset;
use super::files::tidy;
use super::store::Key;

/// What serde is told that a handle is, and the field that holds its path. A snapshot finds the
/// assets that it needs by this field.
pub(crate) const ASSET: &str = "$asset";

/// The name of an asset. It owns nothing, so assets may refer to each other in circles.
pub struct Handle<T> {
    path: Arc<Path>,
    asset: PhantomData<fn() -> T>,
}

impl<T> Handle<T> {
    pub(crate) fn new(path: &Path) -> Self {
        Self { path: tidy(path).into(), asset: PhantomData }
    }

    /// The asset's file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn key(&self) -> Key
    where
        T: 'static,
    {
        (TypeId::of::<T>(), self.path.clone())
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        Self { path: self.path.clone(), asset: PhantomData }
    }
}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

impl<T> Eq for Handle<T> {}

impl<T> std::hash::Hash for Handle<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.path.hash(state);
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(f)
    }
}

impl<T: Asset> Serialize for Handle<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct(ASSET, 2)?;
        fields.serialize_field(ASSET, &*self.path)?;
        fields.serialize_field("kind", T::NOUN)?;
        fields.end()
    }
}

impl<'de, T: Asset> Deserialize<'de> for Handle<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // The first field's name tells a reader of params which kind of asset to look for.
        let path =
            deserializer.deserialize_struct(ASSET, const { &[T::NOUN, ASSET] }, PathField)?;
        Ok(Self::new(&path))
    }
}

struct PathField;

impl<'de> Visitor<'de> for PathField {
    type Value = PathBuf;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an asset, which cannot be named inside a flattened, tagged or untagged type")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<PathBuf, A::Error> {
        let mut path = None;
        while let Some((key, value)) = fields.next_entry::<String, PathBuf>()? {
            path = path.or((key == ASSET).then_some(value));
        }
        path.ok_or_else(|| serde::de::Error::missing_field(ASSET))
    }
}
