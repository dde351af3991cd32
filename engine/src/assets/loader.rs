use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::files::join;
use super::ids::Ids;
use super::store::{Key, Kind, Record};
use super::{Asset, Diagnostic, Fields, Handle, Json, Place, Reference, Route, Severity, Source};
use crate::World;

/// One call of [`World::load`]. Files wait in a queue, so references may run deep or in circles.
pub(super) struct Batch {
    project_folder: Arc<Path>,
    queue: VecDeque<(Key, Kind)>,
    /// Every file met so far, and whether the whole load fails without it.
    required: FxHashMap<Key, bool>,
    resolved: FxHashMap<(PathBuf, String, &'static str), Result<PathBuf, Option<String>>>,
    /// What has been read, or has failed to be. It joins the world's assets if the load succeeds.
    records: FxHashMap<Key, Record>,
    ids: Option<Ids>,
    warnings: Vec<Diagnostic>,
}

/// What an [`Asset`] is given while it is read.
pub struct Loader<'a> {
    world: &'a mut World,
    batch: &'a mut Batch,
    path: Arc<Path>,
    is_first: bool,
    references: Vec<Key>,
}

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
            // Running directors are left alone when nothing has changed.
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
    pub fn load_apart<T: Asset>(
        &mut self,
        handle: &Handle<T>,
        bytes: &[u8],
    ) -> Result<Arc<T>, Diagnostic> {
        let mut batch = Batch::new(self.folder_for(handle.path()));
        let (path, references) = (handle.key().1, Vec::new());
        let asset = T::load(
            bytes,
            &mut Loader { world: self, batch: &mut batch, path, is_first: false, references },
        )?;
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

pub(super) fn digest(bytes: &[u8]) -> u64 {
    FxBuildHasher.hash_one(bytes)
}

impl Batch {
    fn new(project_folder: Arc<Path>) -> Self {
        let (queue, required, resolved, records, ids, warnings) = Default::default();
        Self { project_folder, queue, required, resolved, records, ids, warnings }
    }

    fn request(&mut self, world: &World, kind: Kind, path: &Arc<Path>, required: bool) {
        let key = (kind.id, path.clone());
        if world.assets.records.get(&key).is_some_and(|record| record.asset.is_some()) {
            return;
        }
        if !self.required.contains_key(&key) {
            self.queue.push_back((key.clone(), kind));
        }
        *self.required.entry(key).or_default() |= required;
    }

    fn read_all(&mut self, world: &mut World) -> Result<(), Diagnostic> {
        while let Some((key, kind)) = self.queue.pop_front() {
            let is_required = self.required[&key];
            self.read(world, &key, kind, is_required)?;
        }
        Ok(())
    }

    fn run(&mut self, world: &mut World) -> Result<(), Diagnostic> {
        self.read_all(world)?;
        world.assets.additions += self.records.len() as u64;
        world.assets.records.extend(self.records.drain());
        Ok(())
    }

    /// Reads one file, unless it has been read. Its fault is only a warning unless it `is_required`.
    fn read(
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
        let bytes = world.assets.files.read(&path);
        let digest = bytes.as_deref().ok().filter(|_| kind.reloads).map_or(0, digest);
        let is_first = is_required && self.records.is_empty();
        // Noted first, so that one which reads itself at once cannot go round for ever.
        let record = Record {
            kind,
            asset: None,
            project_folder,
            references: Vec::new(),
            digest,
            replaced: 0,
        };
        self.records.insert(key.clone(), record);
        let mut loader = Loader { world, batch: self, path, is_first, references: Vec::new() };
        let outcome = bytes.and_then(|bytes| (kind.load)(&bytes, &mut loader));
        let references = loader.references;
        match outcome.map_err(|fault| {
            if fault.place().is_some() { fault } else { fault.at(Place::file(&key.1)) }
        }) {
            Ok(asset) => {
                _ = self.records.entry(key.clone()).and_modify(|record| {
                    (record.asset, record.references) = (Some(asset), references)
                })
            }
            Err(fault) if is_required => return Err(fault.with_severity(Severity::Error)),
            Err(fault) => self
                .warnings
                .push(fault.with_severity(Severity::Warning).with_outcome("the file is not used")),
        }
        Ok(())
    }
}

impl Loader<'_> {
    /// The file being read.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The name of the asset being read, which must be a `T`.
    pub fn handle<T: Asset>(&self) -> Handle<T> {
        Handle::new(&self.path)
    }

    /// Whether the name of the file being read ends in `suffix`.
    pub fn has_suffix(&self, suffix: &str) -> bool {
        self.path.to_string_lossy().ends_with(suffix)
    }

    /// Has the file being read loaded as a `T` as well, for one that holds several assets.
    pub fn read_also<T: Asset>(&mut self) -> Handle<T> {
        let handle = self.handle::<T>();
        self.references.push(handle.key());
        self.batch.request(self.world, Kind::of::<T>(), &handle.key().1, false);
        handle
    }

    /// Whether `reference` names a file. Nothing is loaded.
    pub fn can_find<T: Asset>(&mut self, reference: Json<'_>) -> bool {
        self.find_file(reference, T::NOUN, T::SUFFIX).is_ok()
    }

    /// The world that the asset is loaded into, for its registries.
    pub fn world(&mut self) -> &mut World {
        self.world
    }

    /// Notes a fault that does not spoil the file.
    pub fn warn(&mut self, fault: Diagnostic) {
        self.batch.warnings.push(if fault.place().is_some() {
            fault
        } else {
            fault.at(Place::file(&self.path))
        });
    }

    /// Reads `bytes` as a JSON asset: an object that may have a `version`, an `id` and a `name`.
    /// One of an older version is upgraded first.
    pub fn read_json<T>(
        &mut self,
        bytes: &[u8],
        read: impl FnOnce(&mut Fields<'_>, &mut Self) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let mut warnings = Vec::new();
        let source = Source::decode(&self.path, bytes)?;
        let outcome =
            super::version::FILES.read(source, &mut warnings, |fields| read(fields, self));
        self.batch.warnings.append(&mut warnings);
        outcome
    }

    /// Reads a part of this asset that lies in a file of its own, such as a model's buffer.
    pub fn read_beside(&self, relative_path: &str) -> Result<Vec<u8>, Diagnostic> {
        let bytes = self.world.assets.files.read(&join(self.folder(), relative_path))?;
        self.note_beside("part", &[relative_path]);
        Ok(bytes.into_owned())
    }

    /// Notes that a part of this asset is in the first of `spellings` that names a file, whether or
    /// not this build reads it.
    pub(crate) fn note_beside(&self, noun: &str, spellings: &[&str]) {
        let assets = &self.world.assets;
        assets.log.note(|| {
            let found = spellings.iter().find(|it| assets.files.exists(&join(self.folder(), it)));
            let written = found.or(spellings.first()).copied().unwrap_or_default();
            Reference {
                place: Place::file(&self.path),
                written: written.to_owned(),
                noun: noun.to_owned(),
                path: join(self.folder(), written),
                route: Route::Path,
            }
        });
    }

    /// Has the asset that `reference` names loaded with this one. If there is none, that is
    /// reported as a warning; so is a fault inside it.
    pub fn refer<T: Asset>(&mut self, reference: Json<'_>) -> Option<Handle<T>> {
        let handle = self.find(reference).map_err(|fault| reference.report(fault)).ok()?;
        self.batch.request(self.world, Kind::of::<T>(), &handle.key().1, false);
        Some(handle)
    }

    /// As [`refer`](Self::refer), for the kind that has this noun. If no such kind is known and none
    /// `is_needed`, the file is only looked for.
    pub(super) fn refer_by_noun(
        &mut self,
        noun: &str,
        reference: Json<'_>,
        is_needed: bool,
    ) -> Result<Arc<Path>, Diagnostic> {
        let Some(&kind) = self.world.assets.kinds.get(noun) else {
            if is_needed {
                let fault = reference.fault(format!("`{noun}` is not a known kind of asset"));
                return Err(fault.with_help("register it with `Assets::add_kind` before loading"));
            }
            return self.find_file(reference, noun, "").map(Into::into);
        };
        let path: Arc<Path> = self.find_file(reference, noun, kind.suffix)?.into();
        self.references.push((kind.id, path.clone()));
        self.batch.request(self.world, kind, &path, false);
        Ok(path)
    }

    /// As [`refer`](Self::refer), but the asset is read at once, so that this one can depend on what
    /// it holds. It is for assets that refer to no others, such as sounds.
    pub fn load_now<T: Asset>(&mut self, reference: Json<'_>) -> Option<(Handle<T>, Arc<T>)> {
        let handle = self.find(reference).map_err(|fault| reference.report(fault)).ok()?;
        if let Some(asset) = self.world.assets.get(&handle) {
            return Some((handle, asset));
        }
        self.batch.read(self.world, &handle.key(), Kind::of::<T>(), false).ok()?;
        let asset = self.batch.records.get(&handle.key())?.asset.clone()?;
        Some((handle, asset.downcast().ok()?))
    }

    /// As [`refer`](Self::refer), but the file given to [`World::load`] is refused without it.
    pub fn require<T: Asset>(&mut self, reference: Json<'_>) -> Result<Handle<T>, Diagnostic> {
        let handle = self.find(reference).map_err(|fault| self.as_required(fault))?;
        self.batch.request(self.world, Kind::of::<T>(), &handle.key().1, self.is_first);
        Ok(handle)
    }

    /// Makes `fault` refuse the file given to [`World::load`], if that is the one being read.
    pub fn as_required(&self, fault: Diagnostic) -> Diagnostic {
        if self.is_first { fault.with_severity(Severity::Error) } else { fault }
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    fn find<T: Asset>(&mut self, reference: Json<'_>) -> Result<Handle<T>, Diagnostic> {
        let handle = Handle::new(self.find_file(reference, T::NOUN, T::SUFFIX)?);
        self.references.push(handle.key());
        Ok(handle)
    }

    fn find_file(
        &mut self,
        reference: Json<'_>,
        noun: &str,
        suffix: &'static str,
    ) -> Result<&Path, Diagnostic> {
        let written: &str = reference.read()?;
        let key = (self.folder().to_owned(), written.to_owned(), suffix);
        if !self.batch.resolved.contains_key(&key) {
            let outcome = self.search(reference, written, suffix);
            self.batch.resolved.insert(key.clone(), outcome);
        }
        self.world.assets.log.note(|| {
            let beside = join(self.folder(), written);
            let path = self.batch.resolved[&key].as_ref().unwrap_or(&beside).clone();
            let route = match &self.batch.ids {
                Some(ids) if path != beside && ids.is_mapped(written) => Route::Map,
                Some(_) if path != beside => Route::Id,
                _ => Route::Path,
            };
            let (written, noun) = (written.to_owned(), noun.to_owned());
            Reference { place: reference.place(), written, noun, path, route }
        });
        self.batch.resolved[&key].as_deref().map_err(|help| {
            let fault = reference.fault(format!("cannot find the {noun} `{written}`"));
            let usual = "a reference is a path from this file, or the `id` of an asset in the project folder";
            fault.with_code("missing-asset").with_help(help.as_deref().unwrap_or(usual))
        })
    }

    /// The file that `written` names, or a guess at why there is none.
    fn search(
        &mut self,
        reference: Json<'_>,
        written: &str,
        suffix: &str,
    ) -> Result<PathBuf, Option<String>> {
        let path = join(self.folder(), written);
        let files = &self.world.assets.files;
        if files.exists(&path) {
            return Ok(path);
        }
        let Batch { ids, project_folder, warnings, resolved, .. } = &mut *self.batch;
        let ids = ids.get_or_insert_with(|| Ids::scan(files, project_folder, warnings));
        let found = ids.find(written, suffix);
        if let [first, second, ..] = found[..] {
            let (first, second) = (first.display(), second.display());
            let fault = reference.fault(format!(
                "`{first}` and `{second}` both have the id `{written}`; the first is used"
            ));
            reference.report(fault.with_code("ambiguous-id"));
        }
        if let Some(path) = found.first() {
            return Ok(path.to_path_buf());
        }
        // A guess lists a folder, which is too slow to repeat for a file full of bad references.
        if resolved.len() > 1000 {
            return Err(None);
        }
        let neighbours = files.list(path.parent().unwrap_or(Path::new("")), 0);
        let names = neighbours.iter().filter_map(|path| path.file_name()?.to_str());
        let name = path.file_name().and_then(|name| name.to_str()).unwrap_or(written);
        let meant = super::closest(name, names.chain(ids.known()))
            .map(|meant| format!("did you mean `{meant}`?"));
        Err(meant.or_else(|| {
            let fault = ids.unreadable(suffix)?;
            Some(format!(
                "it may be in a file that cannot be read: {}: {}",
                fault.place()?,
                fault.message()
            ))
        }))
    }
}
