//! The `Asset` trait, and the table of what has been loaded.

use std::any::{Any, TypeId};
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rustc_hash::{FxHashMap, FxHashSet};

use super::files::{Files, tidy};
use super::reference::ReferenceLog;
use super::{Diagnostic, Handle, Loader};
use crate::World;

/// A kind of file that is loaded once and shared.
pub trait Asset: Sized + Send + Sync + 'static {
    /// What people call it, for messages: `"sound"`. No two kinds may share one.
    const NOUN: &'static str;
    /// How its files' names usually end, to tell apart assets that share an id.
    const SUFFIX: &'static str;
    /// Whether [`World::reload`] replaces it when its file changes.
    const RELOADS: bool = false;

    /// Reads one. `loader` finds what it refers to, and takes its warnings.
    fn load(bytes: &[u8], loader: &mut Loader<'_>) -> Result<Self, Diagnostic>;

    /// The JSON Schema of its file, without the header fields that all files share.
    #[doc(hidden)]
    fn describe(
        _: &World,
        _: &mut serde_json::Map<String, serde_json::Value>,
    ) -> serde_json::Value {
        serde_json::json!({})
    }
}

pub(crate) type Key = (TypeId, Arc<Path>);
pub(super) type Shared = Arc<dyn Any + Send + Sync>;

/// An [`Asset`] type, as a value.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    pub id: TypeId,
    pub noun: &'static str,
    pub suffix: &'static str,
    pub reloads: bool,
    pub load: fn(&[u8], &mut Loader<'_>) -> Result<Shared, Diagnostic>,
}

impl Kind {
    pub fn of<T: Asset>() -> Self {
        let load =
            |bytes: &[u8], loader: &mut Loader<'_>| Ok(Arc::new(T::load(bytes, loader)?) as _);
        Self { id: TypeId::of::<T>(), noun: T::NOUN, suffix: T::SUFFIX, reloads: T::RELOADS, load }
    }
}

/// A file that has been asked for, whether or not it could be used.
#[derive(Clone)]
pub(super) struct Record {
    pub kind: Kind,
    pub asset: Option<Shared>,
    /// Where its ids were looked up.
    pub project_folder: Arc<Path>,
    pub references: Vec<Key>,
    /// A hash of the bytes last read, so that saving a file unchanged reloads nothing.
    pub digest: u64,
    /// The count of reloads when it was last replaced.
    pub replaced: u64,
}

/// The loaded assets, and where their files come from.
#[derive(Default)]
pub struct Assets {
    pub(super) files: Files,
    pub(super) project_folder: Option<PathBuf>,
    pub(crate) scene_folder: Option<PathBuf>,
    pub(super) records: FxHashMap<Key, Record>,
    pub(super) kinds: FxHashMap<&'static str, Kind>,
    /// What the game loaded itself, which outlives any scene.
    pub(crate) kept: FxHashSet<Key>,
    pub(super) reloads: u64,
    /// Grows whenever a file is first asked for.
    pub(super) additions: u64,
    pub(super) log: ReferenceLog,
    /// Behind a lock, since a loader reads the parts of an asset through a shared reference.
    pub(super) inputs: Mutex<BTreeSet<PathBuf>>,
    /// Each is called after assets have been replaced or freed.
    pub(crate) on_change: Vec<fn(&mut World)>,
    /// Each lists assets that are in use though no file refers to them, such as playing sounds.
    pub(crate) in_use: Vec<fn(&World) -> Vec<Key>>,
}

impl Assets {
    /// A loaded file whose path is not Unicode, and so cannot be written in JSON.
    pub(crate) fn unwritable_path(&self) -> Option<&Path> {
        self.records.keys().map(|(_, path)| &**path).filter(|path| path.to_str().is_none()).min()
    }

    /// The asset that `handle` names, unless it failed to load or has been freed.
    pub fn get<T: Asset>(&self, handle: &Handle<T>) -> Option<Arc<T>> {
        self.records.get(&handle.key())?.asset.clone()?.downcast().ok()
    }

    /// Every asset of one kind that is loaded, in no fixed order.
    pub fn all<T: Asset>(&self) -> impl Iterator<Item = Arc<T>> {
        self.records.values().filter_map(|record| record.asset.clone()?.downcast().ok())
    }

    /// Gives a way to hand the loaded assets of one kind to other worlds, which then need not read
    /// them. It is only for kinds that refer to nothing in their world, such as models and sounds.
    #[doc(hidden)]
    pub fn share<T: Asset>(&self) -> impl Fn(&mut Self) + Send + Sync + use<T> {
        let is_shared =
            |it: &(&Key, &Record)| it.1.kind.id == TypeId::of::<T>() && it.1.asset.is_some();
        let all = Vec::from_iter(
            self.records.iter().filter(is_shared).map(|(key, it)| (key.clone(), it.clone())),
        );
        move |other| {
            other.add_kind::<T>();
            other.records.extend(all.iter().cloned());
        }
    }

    /// The file of every asset that has been asked for, usable or not, in no fixed order. One that
    /// holds several assets is given for each.
    #[doc(hidden)]
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.records.keys().map(|(_, path)| &**path)
    }

    /// The folder in which ids are looked up: the one that was set, else that of the latest scene.
    pub fn project_folder(&self) -> Option<&Path> {
        self.project_folder.as_deref().or(self.scene_folder.as_deref())
    }

    /// Sets the folder in which ids are looked up.
    pub fn set_project_folder(&mut self, folder: impl AsRef<Path>) {
        self.project_folder = Some(tidy(folder.as_ref()));
    }

    /// Supplies a file from memory, as a test or a game that carries its assets would. It hides a
    /// file of that path on disk.
    pub fn add_file(&mut self, path: impl AsRef<Path>, bytes: impl Into<Cow<'static, [u8]>>) {
        self.files.add(path.as_ref(), bytes.into());
    }

    /// Reads files from `source` in place of the disk, as a game with a pack file would. A source
    /// cannot be searched, so an id is found only if `assets.json` maps it.
    pub fn set_file_source(
        &mut self,
        source: impl Fn(&Path) -> Option<Arc<[u8]>> + Send + Sync + 'static,
    ) {
        self.files.source = Some(Box::new(source));
    }

    /// Whether no asset has been read from `path`, and there is no file to read one from.
    pub(crate) fn is_missing(&self, noun: &str, path: &Path) -> bool {
        let record =
            self.kinds.get(noun).and_then(|kind| self.records.get(&(kind.id, path.into())));
        record.is_none_or(|record| record.asset.is_none()) && !self.has_file(path)
    }

    /// Whether there is a file at `path`, in memory or on disk.
    pub fn has_file(&self, path: impl AsRef<Path>) -> bool {
        self.files.exists(&tidy(path.as_ref()))
    }

    /// Makes a kind of asset known before any is loaded, so that a snapshot or params can name one.
    pub fn add_kind<T: Asset>(&mut self) {
        self.kinds.insert(T::NOUN, Kind::of::<T>());
    }

    /// Lets the next [`World::replace_scene`] free an asset that the game loaded itself.
    pub fn release<T: Asset>(&mut self, handle: &Handle<T>) {
        self.kept.remove(&handle.key());
    }

    /// How many times an asset has been replaced by a reload.
    #[doc(hidden)]
    pub fn reloads(&self) -> u64 {
        self.reloads
    }

    /// Whether an asset has been replaced since [`reloads`](Self::reloads) gave this count.
    #[doc(hidden)]
    pub fn is_newer_than<T: Asset>(&self, handle: &Handle<T>, reloads: u64) -> bool {
        self.records.get(&handle.key()).is_some_and(|record| record.replaced > reloads)
    }
}

impl World {
    /// Frees all that is not reached from `pending`, by what is in use or by an asset of the game's own.
    pub(crate) fn free_assets_but(&mut self, mut pending: Vec<Key>) {
        pending.extend(self.assets.kept.iter().cloned());
        pending.extend(self.assets.in_use.iter().flat_map(|find| find(self)));
        let mut all = std::mem::take(&mut self.assets.records);
        while let Some(key) = pending.pop() {
            if let Some(record) = all.remove(&key) {
                pending.extend(record.references.iter().cloned());
                self.assets.records.insert(key, record);
            }
        }
        self.tell_of_changed_assets();
    }

    pub(super) fn tell_of_changed_assets(&mut self) {
        self.assets.on_change.clone().into_iter().for_each(|hook| hook(self));
    }

    /// The loaded assets.
    pub fn assets(&self) -> &Assets {
        &self.assets
    }

    /// The assets, to say where their files come from.
    pub fn assets_mut(&mut self) -> &mut Assets {
        &mut self.assets
    }
}
