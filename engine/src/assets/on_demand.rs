//! Assets that a file names, but that are read only while they are wanted.

use std::any::TypeId;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Asset, Handle, Json, Loader, Severity};
use crate::World;

impl Loader<'_> {
    /// As [`refer`](Self::refer), but the asset is left for [`World::load_mentioned`] to read.
    #[doc(hidden)]
    pub fn mention<T: Asset>(&mut self, reference: Json<'_>) -> Option<Handle<T>> {
        self.find(reference).map_err(|fault| reference.report(fault)).ok()
    }
}

impl World {
    /// Reads an asset that a file [mentions](Loader::mention). It lasts no longer than that file,
    /// and a fault in it is a warning.
    #[doc(hidden)]
    pub fn load_mentioned<T: Asset>(&mut self, handle: &Handle<T>) -> Option<Arc<T>> {
        self.assets.add_kind::<T>();
        if let Err(fault) = self.load_named(T::NOUN, handle.path()) {
            let fault = fault.with_severity(Severity::Warning);
            self.diagnostics.report(fault.with_outcome("the file is not used"));
        }
        self.assets.get(handle)
    }

    /// Frees these assets, which a file of kind `By` mentions. One stays if it is in use, if the
    /// game loaded it, or if another kind of file refers to it.
    #[doc(hidden)]
    pub fn free_mentioned<By: Asset, T: Asset>(&mut self, handles: &[Handle<T>]) {
        let mut unused: FxHashSet<_> = handles.iter().map(Handle::key).collect();
        let in_use: Vec<_> = self.assets.in_use.iter().flat_map(|find| find(self)).collect();
        let others = self.assets.records.values().filter(|it| it.kind.id != TypeId::of::<By>());
        for key in others.flat_map(|it| &it.references).chain(&self.assets.kept).chain(&in_use) {
            unused.remove(key);
        }
        self.assets.records.retain(|key, _| !unused.contains(key));
    }
}
