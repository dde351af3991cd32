//! The queue of files that one load reads, which joins the world whole or not at all.

use std::collections::VecDeque;
use std::hash::Hasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::ids::Ids;
use super::store::{Key, Kind, Record};
use super::{Diagnostic, Loader, Severity};
use crate::World;
use crate::profile::Source;

/// One call of [`World::load`]. Files wait in a queue, so references may run deep or in circles.
pub(super) struct Batch {
    pub project_folder: Arc<Path>,
    queue: VecDeque<(Key, Kind)>,
    /// Every file met so far, and whether the whole load fails without it.
    required: FxHashMap<Key, bool>,
    pub resolved: FxHashMap<(PathBuf, String, &'static str), Result<PathBuf, Option<String>>>,
    /// What has been read, or has failed to be. It joins the world's assets if the load succeeds.
    pub records: FxHashMap<Key, Record>,
    pub ids: Option<Ids>,
    pub warnings: Vec<Diagnostic>,
}

/// The same on every machine, since a snapshot holds it.
pub(crate) fn digest(bytes: &[u8]) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(bytes);
    hasher.finish()
}

impl Batch {
    pub fn new(project_folder: Arc<Path>) -> Self {
        let (queue, required, resolved, records, ids, warnings) = Default::default();
        Self { project_folder, queue, required, resolved, records, ids, warnings }
    }

    pub fn request(&mut self, world: &World, kind: Kind, path: &Arc<Path>, required: bool) {
        let key = (kind.id, path.clone());
        if world.assets.records.get(&key).is_some_and(|record| record.asset.is_some()) {
            return;
        }
        if !self.required.contains_key(&key) {
            self.queue.push_back((key.clone(), kind));
        }
        *self.required.entry(key).or_default() |= required;
    }

    pub fn read_all(&mut self, world: &mut World) -> Result<(), Diagnostic> {
        while let Some((key, kind)) = self.queue.pop_front() {
            let is_required = self.required[&key];
            self.read(world, &key, kind, is_required)?;
        }
        Ok(())
    }

    pub fn run(&mut self, world: &mut World) -> Result<(), Diagnostic> {
        self.read_all(world)?;
        world.assets.additions += self.records.len() as u64;
        world.assets.records.extend(self.records.drain());
        Ok(())
    }

    /// Reads one file, unless it has been read. Its fault is only a warning unless it `is_required`.
    pub fn read(
        &mut self,
        world: &mut World,
        key: &Key,
        kind: Kind,
        is_required: bool,
    ) -> Result<(), Diagnostic> {
        if self.records.contains_key(key) {
            return Ok(());
        }
        world.assets.kinds.entry(kind.noun).or_insert(kind);
        let (path, project_folder) = (key.1.clone(), self.project_folder.clone());
        world.assets.note_input(&path);
        world.begin_zone("load", |_| [Source::new("file", path.display().to_string())]);
        let bytes = world.assets.files.read(&path);
        let digest = bytes.as_deref().ok().filter(|_| kind.reloads).map_or(0, digest);
        let is_first = is_required && self.records.is_empty();
        // Recorded before it is read, so that a file which loads itself does not recurse.
        let references = Vec::new();
        let record = Record { kind, asset: None, project_folder, references, digest, replaced: 0 };
        self.records.insert(key.clone(), record);
        let mut loader = Loader { world, batch: self, path, is_first, references: Vec::new() };
        let outcome = bytes.and_then(|bytes| (kind.load)(&bytes, &mut loader));
        let references = loader.references;
        world.end_zone();
        match outcome.map_err(|fault| fault.or_in_file(&key.1)) {
            Ok(asset) => {
                if let Some(record) = self.records.get_mut(key) {
                    (record.asset, record.references) = (Some(asset), references);
                }
            }
            Err(fault) if is_required => return Err(fault.with_severity(Severity::Error)),
            Err(fault) => {
                let fault = fault.with_severity(Severity::Warning);
                self.warnings.push(fault.with_outcome("the file is not used"));
            }
        }
        Ok(())
    }
}
