//! What an asset may ask for while it is read, and how its references are looked up.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::batch::Batch;
use super::files::join;
use super::ids::Ids;
use super::store::{Key, Kind};
use super::{Asset, Diagnostic, Fields, Handle, Json, Place, Reference, Route, Severity, Source};
use crate::World;

/// What an [`Asset`] is given while it is read.
pub struct Loader<'a> {
    pub(super) world: &'a mut World,
    pub(super) batch: &'a mut Batch,
    pub(super) path: Arc<Path>,
    pub(super) is_first: bool,
    pub(super) references: Vec<Key>,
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
    #[doc(hidden)]
    pub fn has_suffix(&self, suffix: &str) -> bool {
        self.path.to_string_lossy().ends_with(suffix)
    }

    /// Also loads the current file as a `T`, for a file that holds several assets.
    #[doc(hidden)]
    pub fn read_also<T: Asset>(&mut self) -> Handle<T> {
        let handle = self.handle::<T>();
        self.references.push(handle.key());
        self.batch.request(self.world, Kind::of::<T>(), &handle.key().1, false);
        handle
    }

    /// Whether `reference` names a file. Nothing is loaded.
    #[doc(hidden)]
    pub fn can_find<T: Asset>(&mut self, reference: Json<'_>) -> bool {
        self.find_file(reference, T::NOUN, T::SUFFIX).is_ok()
    }

    /// The world that the asset is loaded into, for its registries.
    pub fn world(&mut self) -> &mut World {
        self.world
    }

    /// Notes a fault that does not spoil the file.
    pub fn warn(&mut self, fault: Diagnostic) {
        self.batch.warnings.push(fault.or_in_file(&self.path));
    }

    /// Reads `bytes` as a JSON asset: an object that may have a `version`, an `id` and a `name`.
    pub fn read_json<T>(
        &mut self,
        bytes: &[u8],
        read: impl FnOnce(&mut Fields<'_>, &mut Self) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let mut warnings = Vec::new();
        let source = Source::decode(&self.path, bytes)?;
        let outcome = super::parse_json(&source, &mut warnings, |root| {
            root.object(|fields| {
                fields.json("version").map(super::check_version).transpose()?;
                fields.allow(&["$schema", "id", "name"]);
                read(fields, self)
            })
        });
        self.batch.warnings.append(&mut warnings);
        outcome
    }

    /// Reads a part of this asset that lies in a file of its own, such as a model's buffer.
    pub(crate) fn read_beside(&self, relative_path: &str) -> Result<Vec<u8>, Diagnostic> {
        let bytes = self.world.assets.files.read(&join(self.folder(), relative_path))?;
        self.note_beside("part", &[relative_path]);
        Ok(bytes.into_owned())
    }

    /// Notes that a part of this asset is in the first of `spellings` that names a file, whether or
    /// not this build reads it.
    pub(crate) fn note_beside(&self, noun: &str, spellings: &[&str]) {
        let assets = &self.world.assets;
        spellings.iter().for_each(|it| assets.note_input(&join(self.folder(), it)));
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

    /// Queues the asset that `reference` names, to load with this one. A missing or faulty asset
    /// is reported as a warning.
    pub fn refer<T: Asset>(&mut self, reference: Json<'_>) -> Option<Handle<T>> {
        let handle = self.find(reference).map_err(|fault| reference.report(fault)).ok()?;
        self.batch.request(self.world, Kind::of::<T>(), &handle.key().1, false);
        Some(handle)
    }

    /// As [`refer`](Self::refer), but an asset that is not there gets the handle that it would have.
    #[doc(hidden)]
    pub fn refer_or_expect<T: Asset>(&mut self, reference: Json<'_>) -> Handle<T> {
        self.refer(reference).unwrap_or_else(|| {
            Handle::new(&join(self.folder(), reference.as_str().unwrap_or_default()))
        })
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
    #[doc(hidden)]
    pub fn require<T: Asset>(&mut self, reference: Json<'_>) -> Result<Handle<T>, Diagnostic> {
        let handle = self.find(reference).map_err(|fault| self.as_required(fault))?;
        self.batch.request(self.world, Kind::of::<T>(), &handle.key().1, self.is_first);
        Ok(handle)
    }

    /// Makes `fault` refuse the file given to [`World::load`], if that is the one being read.
    #[doc(hidden)]
    pub fn as_required(&self, fault: Diagnostic) -> Diagnostic {
        if self.is_first { fault.with_severity(Severity::Error) } else { fault }
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    pub(super) fn find<T: Asset>(&mut self, reference: Json<'_>) -> Result<Handle<T>, Diagnostic> {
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
            outcome.iter().for_each(|path| self.world.assets.note_input(path));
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
        self.world.assets.note_input(&join(project_folder, "assets.json"));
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
            let (place, why) = (fault.place()?, fault.message());
            Some(format!("it may be in a file that cannot be read: {place}: {why}"))
        }))
    }
}
