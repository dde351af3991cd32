//! The ways to load an asset into a world.

use std::path::Path;
use std::sync::Arc;

use super::batch::{Batch, digest};
use super::store::Kind;
use super::{Asset, Diagnostic, Handle, Loader, Severity};
use crate::World;

impl World {
    /// Loads the asset at `path` and everything that it reaches, unless it is loaded already.
    ///
    /// Faults that spoil only a part are added to [`diagnostics`](Self::diagnostics). On an error,
    /// nothing is kept. The asset outlives any scene, until it is [released](super::Assets::release).
    pub fn load<T: Asset>(&mut self, path: impl AsRef<Path>) -> Result<Handle<T>, Diagnostic> {
        let handle = Handle::<T>::new(path.as_ref());
        self.load_kind(Kind::of::<T>(), &handle.key().1, self.folder_for(handle.path()))?;
        self.assets.kept.insert(handle.key());
        Ok(handle)
    }

    /// Makes `bytes` the file at `path`, in memory, and loads it. An asset already loaded from there
    /// is replaced, as by a [reload](Self::reload).
    ///
    /// It is meant for what code has made, so any fault is an error, and leaves all as it was.
    pub fn load_from_memory<T: Asset>(
        &mut self,
        path: impl AsRef<Path>,
        bytes: Vec<u8>,
    ) -> Result<Handle<T>, Diagnostic> {
        let handle = Handle::<T>::new(path.as_ref());
        let (key, new_digest) = (handle.key(), digest(&bytes));
        let (old_file, old) = (self.assets.files.take(&key.1), self.assets.records.remove(&key));
        self.assets.files.add(&key.1, bytes.into());
        let mut batch = Batch::new(self.folder_for(handle.path()));
        batch.request(self, Kind::of::<T>(), &key.1, true);
        if let Some(fault) = batch.read_all(self).err().or(batch.warnings.drain(..).next()) {
            self.assets.files.take(&key.1);
            old_file.into_iter().for_each(|bytes| self.assets.files.add(&key.1, bytes));
            self.assets.records.extend(old.map(|record| (key, record)));
            return Err(fault.with_severity(Severity::Error));
        }
        batch.run(self)?;
        match old {
            // Whatever uses it is left alone when nothing has changed.
            Some(old) if old.digest == new_digest && old.asset.is_some() => {
                self.assets.records.insert(key.clone(), old);
            }
            Some(_) => self.note_replaced(&key),
            None => {}
        }
        self.assets.kept.insert(key);
        Ok(handle)
    }

    /// Reads `bytes` as if they were the file that `handle` names, and loads all that they reach.
    /// The asset itself is not shared, and its warnings are dropped.
    #[doc(hidden)]
    pub fn load_apart<T: Asset>(
        &mut self,
        handle: &Handle<T>,
        bytes: &[u8],
    ) -> Result<Arc<T>, Diagnostic> {
        let mut batch = Batch::new(self.folder_for(handle.path()));
        let (path, references) = (handle.key().1, Vec::new());
        let mut loader =
            Loader { world: self, batch: &mut batch, path, is_first: false, references };
        let asset = T::load(bytes, &mut loader)?;
        batch.run(self).map(|()| Arc::new(asset))
    }

    /// As [`load`](Self::load), for a scene: it has a project folder of its own, and is not kept.
    pub(crate) fn load_scene<T: Asset>(&mut self, path: &Path) -> Result<Handle<T>, Diagnostic> {
        let handle = Handle::<T>::new(path);
        let own = handle.path().parent().unwrap_or(Path::new(""));
        let folder = self.assets.project_folder.as_deref().unwrap_or(own).into();
        self.load_kind(Kind::of::<T>(), &handle.key().1, folder)?;
        self.assets.scene_folder = Some(own.to_owned());
        Ok(handle)
    }

    /// Loads an asset that a snapshot names, unless its kind is unknown or it has been tried before.
    pub(crate) fn load_named(&mut self, noun: &str, path: &Path) -> Result<(), Diagnostic> {
        match self.assets.kinds.get(noun) {
            Some(&kind) if !self.assets.records.contains_key(&(kind.id, path.into())) => {
                self.load_kind(kind, &path.into(), self.folder_for(path))
            }
            _ => Ok(()),
        }
    }

    fn folder_for(&self, path: &Path) -> Arc<Path> {
        self.assets.project_folder().or(path.parent()).unwrap_or(Path::new("")).into()
    }

    pub(super) fn load_kind(
        &mut self,
        kind: Kind,
        path: &Arc<Path>,
        folder: Arc<Path>,
    ) -> Result<(), Diagnostic> {
        let mut batch = Batch::new(folder);
        batch.request(self, kind, path, true);
        let outcome = batch.run(self);
        batch.warnings.into_iter().for_each(|fault| self.diagnostics.report(fault));
        outcome
    }
}
