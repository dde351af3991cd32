use std::any::{Any, TypeId};
use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::files::{Files, tidy};
use super::{Diagnostic, Loader};
use crate::World;

/// A kind of file that is loaded once and shared.
pub trait Asset: Sized + Send + Sync + 'static {
    /// What people call it, for messages: `"timeline"`.
    const NOUN: &'static str;
    /// How its files' names usually end, to tell apart assets that share an id.
    const SUFFIX: &'static str;

    /// Reads one. `loader` finds what it refers to, and takes its warnings.
    fn load(bytes: &[u8], loader: &mut Loader<'_>) -> Result<Self, Diagnostic>;
}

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

    pub(super) fn key(&self) -> Key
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

impl<T> Serialize for Handle<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.path.serialize(serializer)
    }
}

impl<'de, T> Deserialize<'de> for Handle<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::new(&PathBuf::deserialize(deserializer)?))
    }
}

pub(super) type Key = (TypeId, Arc<Path>);
pub(super) type Shared = Arc<dyn Any + Send + Sync>;

/// The loaded assets, and where their files come from.
#[derive(Default)]
pub struct Assets {
    pub(super) files: Files,
    pub(super) project_folder: Option<PathBuf>,
    pub(super) loaded: FxHashMap<Key, Shared>,
}

impl Assets {
    /// The asset that `handle` names, unless it failed to load.
    pub fn get<T: Asset>(&self, handle: &Handle<T>) -> Option<Arc<T>> {
        self.loaded.get(&handle.key())?.clone().downcast().ok()
    }

    /// Sets the folder in which ids are looked up. By default it is that of the file being loaded.
    pub fn set_project_folder(&mut self, folder: impl AsRef<Path>) {
        self.project_folder = Some(tidy(folder.as_ref()));
    }

    /// Supplies a file from memory, as a test or a game that carries its assets would. It hides a
    /// file of that path on disk.
    pub fn add_file(&mut self, path: impl AsRef<Path>, bytes: impl Into<Cow<'static, [u8]>>) {
        self.files.add(path.as_ref(), bytes.into());
    }
}

impl World {
    /// The loaded assets.
    pub fn assets(&self) -> &Assets {
        &self.assets
    }

    /// The assets, to say where their files come from.
    pub fn assets_mut(&mut self) -> &mut Assets {
        &mut self.assets
    }
}
