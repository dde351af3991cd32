use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::files::join;
use super::ids::Ids;
use super::store::{Key, Shared};
use super::{Asset, Diagnostic, Fields, Handle, Json, Place, Severity, Source, parse_json};
use crate::World;

/// The version of the file formats that this release reads and writes.
const FORMAT_VERSION: u32 = 1;

type Load = fn(&[u8], &mut Loader<'_>) -> Result<Shared, Diagnostic>;

/// One call of [`World::load`]. Files wait in a queue, so references may run deep or in circles.
#[derive(Default)]
struct Batch {
    project_folder: PathBuf,
    queue: VecDeque<(Key, Load)>,
    /// Every file met so far, and whether the whole load fails without it.
    required: FxHashMap<Key, bool>,
    resolved: FxHashMap<(PathBuf, String, &'static str), Result<PathBuf, Option<String>>>,
    /// What [`Loader::load_now`] has read, or failed to.
    leaves: FxHashMap<Key, Option<Shared>>,
    ids: Option<Ids>,
    warnings: Vec<Diagnostic>,
}

/// What an [`Asset`] is given while it is read.
pub struct Loader<'a> {
    world: &'a mut World,
    batch: &'a mut Batch,
    path: Arc<Path>,
    is_first: bool,
}

impl World {
    /// Loads the asset at `path` and everything that it reaches, unless it is loaded already.
    ///
    /// Faults that spoil only a part are added to [`diagnostics`](Self::diagnostics). On an error,
    /// nothing is kept.
    pub fn load<T: Asset>(&mut self, path: impl AsRef<Path>) -> Result<Handle<T>, Diagnostic> {
        let handle = Handle::<T>::new(path.as_ref());
        let folder = self.assets.project_folder.as_deref().or(handle.path().parent());
        let mut batch = Batch {
            project_folder: folder.map(Path::to_owned).unwrap_or_default(),
            ..Batch::default()
        };
        batch.request(self, &handle, true);
        let outcome = batch.run(self);
        batch.warnings.into_iter().for_each(|fault| self.diagnostics.report(fault));
        outcome.map(|()| handle)
    }
}

impl Batch {
    fn request<T: Asset>(&mut self, world: &World, handle: &Handle<T>, required: bool) {
        let key = handle.key();
        if world.assets.loaded.contains_key(&key) {
            return;
        }
        if !self.required.contains_key(&key) {
            self.queue
                .push_back((key.clone(), |bytes, loader| Ok(Arc::new(T::load(bytes, loader)?))));
        }
        *self.required.entry(key).or_default() |= required;
    }

    fn run(&mut self, world: &mut World) -> Result<(), Diagnostic> {
        let mut loaded = Vec::new();
        while let Some((key, load)) = self.queue.pop_front() {
            let path = key.1.clone();
            let outcome = world.assets.files.read(&path).and_then(|bytes| {
                load(
                    &bytes,
                    &mut Loader {
                        world,
                        batch: self,
                        path: path.clone(),
                        is_first: loaded.is_empty(),
                    },
                )
            });
            match outcome.map_err(|fault| {
                if fault.place().is_some() { fault } else { fault.at(Place::file(&path)) }
            }) {
                Ok(asset) => loaded.push((key, asset)),
                Err(fault) if self.required[&key] => {
                    return Err(fault.with_severity(Severity::Error));
                }
                Err(fault) => self.warnings.push(
                    fault.with_severity(Severity::Warning).with_outcome("the file is not used"),
                ),
            }
        }
        world.assets.loaded.extend(loaded);
        world
            .assets
            .loaded
            .extend(self.leaves.drain().filter_map(|(key, leaf)| Some((key, leaf?))));
        Ok(())
    }
}

impl Loader<'_> {
    /// The file being read.
    pub fn path(&self) -> &Path {
        &self.path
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
    pub fn read_json<T>(
        &mut self,
        bytes: &[u8],
        read: impl FnOnce(&mut Fields<'_>, &mut Self) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let mut warnings = Vec::new();
        let outcome = parse_json(&Source::decode(&self.path, bytes)?, &mut warnings, |root| {
            root.object(|fields| {
                fields.json("version").map(check_version).transpose()?;
                fields.allow(&["$schema", "id", "name"]);
                read(fields, self)
            })
        });
        self.batch.warnings.append(&mut warnings);
        outcome
    }

    /// Reads a part of this asset that lies in a file of its own, such as a model's buffer.
    pub fn read_beside(&self, relative_path: &str) -> Result<Vec<u8>, Diagnostic> {
        Ok(self.world.assets.files.read(&join(self.folder(), relative_path))?.into_owned())
    }

    /// Has the asset that `reference` names loaded with this one. If there is none, that is
    /// reported as a warning; so is a fault inside it.
    pub fn refer<T: Asset>(&mut self, reference: Json<'_>) -> Option<Handle<T>> {
        let handle = self.find(reference).map_err(|fault| reference.report(fault)).ok()?;
        self.batch.request(self.world, &handle, false);
        Some(handle)
    }

    /// As [`refer`](Self::refer), but the asset is read at once, so that this one can depend on what
    /// it holds. It is for assets that refer to no others, such as sounds.
    pub fn load_now<T: Asset>(&mut self, reference: Json<'_>) -> Option<(Handle<T>, Arc<T>)> {
        let handle = self.find(reference).map_err(|fault| reference.report(fault)).ok()?;
        if let Some(asset) = self.world.assets.get(&handle) {
            return Some((handle, asset));
        }
        let key = handle.key();
        if !self.batch.leaves.contains_key(&key) {
            // Marked first, so that one which does refer to itself cannot go round for ever.
            self.batch.leaves.insert(key.clone(), None);
            let bytes = self.world.assets.files.read(&key.1);
            let (world, batch) = (&mut *self.world, &mut *self.batch);
            let mut loader = Loader { world, batch, path: key.1.clone(), is_first: false };
            match bytes.and_then(|bytes| T::load(&bytes, &mut loader)) {
                Ok(asset) => drop(self.batch.leaves.insert(key.clone(), Some(Arc::new(asset)))),
                Err(fault) => loader.warn(
                    fault.with_severity(Severity::Warning).with_outcome("the file is not used"),
                ),
            }
        }
        Some((handle, self.batch.leaves[&key].clone()?.downcast().ok()?))
    }

    /// As [`refer`](Self::refer), but the file given to [`World::load`] is refused without it.
    pub fn require<T: Asset>(&mut self, reference: Json<'_>) -> Result<Handle<T>, Diagnostic> {
        let handle = self.find(reference).map_err(|fault| self.as_required(fault))?;
        self.batch.request(self.world, &handle, self.is_first);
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
        let written: &str = reference.read()?;
        let key = (self.folder().to_owned(), written.to_owned(), T::SUFFIX);
        if !self.batch.resolved.contains_key(&key) {
            let outcome = self.search(reference, written, T::SUFFIX);
            self.batch.resolved.insert(key.clone(), outcome);
        }
        self.batch.resolved[&key].as_deref().map(Handle::new).map_err(|help| {
            let fault = reference.fault(format!("cannot find the {} `{written}`", T::NOUN));
            let usual = "a reference is a path from this file, or the `id` of an asset in the project folder";
            fault.with_help(help.as_deref().unwrap_or(usual))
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
            reference.report(reference.fault(format!(
                "`{first}` and `{second}` both have the id `{written}`; the first is used"
            )));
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

/// Refuses a file's `version` if it is newer than this release reads.
pub fn check_version(json: Json<'_>) -> Result<(), Diagnostic> {
    let version: f64 = json.read()?;
    if version > f64::from(FORMAT_VERSION) {
        let message = format!(
            "version {version} is newer than this release reads, which is version {FORMAT_VERSION}"
        );
        return Err(Diagnostic::error(message)
            .at(json.place())
            .with_help("open it with a newer Cueline"));
    }
    if version != f64::from(FORMAT_VERSION) {
        json.report(json.expected("version 1").with_outcome("it is read as version 1"));
    }
    Ok(())
}
