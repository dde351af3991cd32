//! Checking files, each in a world of its own.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cueline_engine::animation::{KeyframeClip, Model};
use cueline_engine::assets::{Asset, Loader, Place, Source, parse_json, read_file};
use cueline_engine::audio::Sound;
use cueline_engine::scene::{Prefab, Scene};
use cueline_engine::{App, Diagnostic, Time, World};
use rustc_hash::{FxHashMap, FxHashSet};

use super::listing::{Kind, files_under, identity, nothing_to_check};
use super::renames::{self, Rename, Retext};
use super::{Extent, Report, Ripple, Texts, faults_in, is_built_in, ripples, texts};
use crate::director::WrittenPlaces;
use crate::document::Document;
use crate::effects::Effect;
use crate::schema::FileKind;
use crate::{Strings, Timeline, manifest};

type Register = Box<dyn Fn(&mut World)>;
type TellFormat = Box<dyn Fn(&Path) -> Option<String>>;

/// A check of files and folders, with options. The [module](super) has an example.
#[derive(Default)]
pub struct Lint {
    project_folder: Option<PathBuf>,
    in_memory: BTreeMap<PathBuf, Vec<u8>>,
    setup: Option<Register>,
    foreign_format: Option<TellFormat>,
    stop: Arc<AtomicBool>,
}

/// A file that is yet to be checked.
struct Entry {
    kind: Kind,
    path: PathBuf,
}

impl Lint {
    /// A check of files as they are on disk, which knows what is built in and what `actions.json` adds.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the folder that has `actions.json`, and in which ids are looked up.
    ///
    /// By default that is a scene's own folder. For any other file it is the nearest folder above
    /// that has an `actions.json`, an `assets.json` or one of the scenes being checked; else the
    /// nearest scene's; else the file's own.
    #[must_use]
    pub fn with_project_folder(self, folder: impl AsRef<Path>) -> Self {
        Self { project_folder: Some(folder.as_ref().to_owned()), ..self }
    }

    /// Supplies a file from memory, such as one that has not been saved. It hides one on disk whose
    /// path is spelt the same way.
    #[must_use]
    pub fn with_file(mut self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) -> Self {
        self.in_memory.insert(plain(path.as_ref()), bytes.into());
        self
    }

    /// Has `setup` register a game's own actions, components and track kinds in each world.
    #[must_use]
    pub fn with_setup(self, setup: impl Fn(&mut World) + 'static) -> Self {
        Self { setup: Some(Box::new(setup)), ..self }
    }

    /// Has `tell` name the format of a file that must be imported first. Such a file gets one
    /// finding that says so, in place of a fault for each of its fields.
    #[doc(hidden)]
    #[must_use]
    pub fn with_foreign_formats(self, tell: impl Fn(&Path) -> Option<String> + 'static) -> Self {
        Self { foreign_format: Some(Box::new(tell)), ..self }
    }

    /// Once `flag` is set, no further file is checked.
    #[doc(hidden)]
    #[must_use]
    pub fn with_stop_flag(self, flag: Arc<AtomicBool>) -> Self {
        Self { stop: flag, ..self }
    }

    /// Checks each file, and each scene, prefab, effect, timeline, clip and string table under each
    /// folder, with all that they reach. Whatever cannot be read is a finding, and the rest goes on.
    pub fn check<P: AsRef<Path>>(&self, paths: impl IntoIterator<Item = P>) -> Report {
        self.visit(paths, |world, entry, folder| self.check_file(world, entry, folder))
    }

    /// What there is to translate in the files that [`check`](Self::check) would reach, by
    /// timeline. The report has only the faults of reading them.
    pub fn texts<P: AsRef<Path>>(
        &self,
        paths: impl IntoIterator<Item = P>,
    ) -> (Vec<Texts>, Report) {
        let mut all = Vec::new();
        let report = self.visit(paths, |world, entry, folder| {
            world.assets_mut().set_project_folder(folder);
            let mut faults = Vec::from_iter(manifest::read(world, folder).err());
            faults.extend(self.load(world, entry).err());
            faults.extend(world.diagnostics_mut().take());
            faults.extend(texts::collect(world, &mut all));
            faults
        });
        // A nested timeline may have been read alone, before the driver whose table it uses.
        let served = all.iter().filter(|it| it.table.is_some());
        let mut seen: FxHashSet<_> = served.map(|it| (identity(&it.file), None)).collect();
        all.retain(|it| {
            !it.phrases.is_empty()
                && seen.insert((identity(&it.file), it.table.as_deref().map(identity)))
        });
        (all, report)
    }

    /// The edits that insert `length` of time at `at` in a timeline, or with a negative one remove
    /// as much: its own first, and then those of the timelines that it is playing there.
    ///
    /// The scenes among `paths` tell what plays what. It is refused if a nested timeline would
    /// change that is also played elsewhere.
    pub fn ripples<P: AsRef<Path>>(
        &self,
        paths: impl IntoIterator<Item = P>,
        timeline: &Path,
        at: Time,
        length: Time,
    ) -> Result<Vec<Ripple>, Diagnostic> {
        let open = |path: &Path| self.open(path);
        let mut uses = Vec::new();
        if !ripples::clips_met(&open(timeline)?, at, length).is_empty() {
            self.visit(paths, |world, entry, folder| {
                world.assets_mut().set_project_folder(folder);
                manifest::read(world, folder).and_then(|_| self.load(world, entry)).ok();
                ripples::collect(world, &mut uses);
                Vec::new()
            });
        }
        ripples::plan((timeline, at, length), &uses, open)
    }

    /// The strings that must change for a rename, in all the files of the folder `project`. It is
    /// refused if a timeline is played in two places that would need different strings.
    #[doc(hidden)]
    pub fn renames(&self, project: &Path, rename: &Rename) -> Result<Vec<Retext>, Diagnostic> {
        let (mut sites, mut schemas) = (Vec::new(), renames::Schemas::default());
        self.visit([project], |world, entry, folder| {
            world.assets_mut().set_project_folder(folder);
            manifest::read(world, folder).and_then(|_| self.load(world, entry)).ok();
            schemas.learn(world);
            if entry.kind == Kind::Scene && matches!(rename, Rename::Entity { .. }) {
                renames::collect(world, &entry.path, &mut sites);
            }
            Vec::new()
        });
        let on_disk = files_under(project, &mut Vec::new()).into_iter().map(|it| plain(&it));
        let files = FxHashMap::from_iter(
            on_disk.chain(self.in_memory.keys().cloned()).map(|it| (identity(&it), it)),
        );
        let mut files = Vec::from_iter(files.into_values().filter(|it| FileKind::of(it).is_some()));
        files.sort();
        let files = files.iter().map(|path| self.open(path)).collect::<Result<Vec<_>, _>>();
        let files = files.map_err(|it| {
            it.with_outcome("it may refer to what is renamed, so nothing was changed")
        })?;
        renames::plan(rename, &files, &sites, &schemas)
    }

    fn open(&self, path: &Path) -> Result<Document, Diagnostic> {
        Document::from_text(path, Source::decode(path, &self.read(&plain(path))?)?.text())
    }

    /// Gives `look` a new world for each file that no earlier one has reached, with its project folder.
    fn visit<P: AsRef<Path>>(
        &self,
        paths: impl IntoIterator<Item = P>,
        mut look: impl FnMut(&mut World, &Entry, &Path) -> Vec<Diagnostic>,
    ) -> Report {
        let (mut entries, mut faults, mut has_unusable_path) = (Vec::new(), Vec::new(), false);
        for path in paths {
            match self.list(path.as_ref(), &mut faults) {
                Ok(found) => entries.extend(found),
                Err(fault) => {
                    has_unusable_path = true;
                    faults.push(fault);
                }
            }
        }
        entries.sort_by_key(|entry: &Entry| entry.kind);
        let scenes = entries.iter().filter(|entry| entry.kind == Kind::Scene);
        let scene_folders: Vec<_> = scenes.map(|scene| folder_of(&scene.path)).collect();
        let mut checked = FxHashSet::default();
        for entry in entries.iter().take_while(|_| !self.stop.load(Ordering::Relaxed)) {
            if !checked.insert(identity(&entry.path)) {
                continue;
            }
            let mut app = self.app();
            let world = app.world_mut();
            let found = look(world, entry, &self.folder_for(entry, &scene_folders));
            faults.extend(found.into_iter().map(|fault| match fault.place() {
                Some(_) => fault,
                None => fault.at(Place::file(&entry.path)),
            }));
            checked.extend(world.assets().paths().filter(|it| !is_built_in(it)).map(identity));
        }
        Report::new(faults, checked.len(), has_unusable_path)
    }

    /// The files that one of the given paths stands for. The error is for a path that is of no use.
    fn list(&self, given: &Path, faults: &mut Vec<Diagnostic>) -> Result<Vec<Entry>, Diagnostic> {
        let path = plain(given);
        let is_below = |file: &&PathBuf| file.starts_with(&path) && **file != path;
        let mut files: Vec<_> = self.in_memory.keys().filter(is_below).cloned().collect();
        if given.is_dir() {
            files.extend(files_under(given, faults).iter().map(|file| plain(file)));
        } else if files.is_empty() {
            let bytes = self.read(&path)?;
            self.refuse_foreign(&path)?;
            let kind = Kind::by_name(&path).map_or_else(|| Kind::by_content(&path, &bytes), Ok)?;
            return Ok(vec![Entry { kind, path }]);
        }
        let entry = |path: PathBuf| {
            Some(Entry { kind: Kind::by_name(&path).filter(|kind| kind.is_listed())?, path })
        };
        let mut entries: Vec<_> = files.into_iter().filter_map(entry).collect();
        if entries.is_empty() {
            return Err(nothing_to_check("this folder has no files to check", given));
        }
        entries.retain(|it| self.refuse_foreign(&it.path).map_err(|it| faults.push(it)).is_ok());
        Ok(entries)
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>, Diagnostic> {
        self.in_memory.get(path).cloned().map_or_else(|| read_file(path), Ok)
    }

    fn refuse_foreign(&self, path: &Path) -> Result<(), Diagnostic> {
        let tell = self.foreign_format.as_ref().filter(|_| !self.in_memory.contains_key(path));
        let Some(format) = tell.and_then(|tell| tell(path)) else { return Ok(()) };
        let help = format!("run `cueline import {} --out DIR`, and check `DIR`", path.display());
        let message = format!("this file is in a foreign format ({format}); import it first");
        let fault = Diagnostic::error(message).with_code("foreign-file");
        Err(fault.at(Place::file(path)).with_help(help))
    }

    fn app(&self) -> App {
        let mut app = App::new();
        crate::install(&mut app);
        let world = app.world_mut();
        world.insert_resource(WrittenPlaces::default());
        for (path, bytes) in &self.in_memory {
            world.assets_mut().add_file(path, bytes.clone());
        }
        self.setup.iter().for_each(|setup| setup(world));
        app
    }

    fn folder_for(&self, entry: &Entry, scene_folders: &[&Path]) -> PathBuf {
        let own = folder_of(&entry.path);
        let has = |file: PathBuf| self.in_memory.contains_key(&file) || file.is_file();
        let is_project = |folder: &&Path| {
            scene_folders.contains(folder)
                || [manifest::FILE_NAME, "assets.json"].iter().any(|name| has(folder.join(name)))
        };
        let beside = |above: &Path| scene_folders.iter().copied().find(|it| it.starts_with(above));
        let folder = match &self.project_folder {
            Some(folder) if entry.kind != Kind::Actions => Some(folder.as_path()),
            _ if entry.kind == Kind::Scene => None,
            _ => own.ancestors().find(is_project).or_else(|| own.ancestors().find_map(beside)),
        };
        folder.unwrap_or(own).to_owned()
    }

    fn check_file(&self, world: &mut World, entry: &Entry, folder: &Path) -> Vec<Diagnostic> {
        world.assets_mut().set_project_folder(folder);
        let broken_manifest = manifest::read(world, folder).err();
        let refusal = self.load(world, entry).err();
        let is_scene = entry.kind == Kind::Scene;
        if is_scene && refusal.is_some() {
            // What is left of the scene still has its faults to show. Its refusal is reported below.
            world.load::<Salvage>(&entry.path).and_then(|_| world.spawn_scene(&entry.path)).ok();
        }
        let mut faults = faults_in(world, if is_scene { Extent::Scene } else { Extent::Part });
        faults.extend(world.diagnostics_mut().take());
        // These would only be echoes of a director, or a list of actions, that failed to load.
        faults.retain(|fault| match fault.code() {
            Some("no-director") => refusal.is_none(),
            Some("unknown-action") => broken_manifest.is_none(),
            _ => true,
        });
        broken_manifest.into_iter().chain(refusal).chain(faults).collect()
    }

    fn load(&self, world: &mut World, Entry { kind, path }: &Entry) -> Result<(), Diagnostic> {
        match kind {
            Kind::Scene => world.spawn_scene(path),
            Kind::Prefab => world.load::<Prefab>(path).map(|handle| {
                if let Some(prefab) = world.assets().get(&handle) {
                    prefab.spawn(world, prefab.name(), None);
                }
            }),
            Kind::Effect => world.load(path).map(|file| {
                world.spawn("Preview", None, (Effect::new(file),));
            }),
            Kind::Timeline => world.load::<Timeline>(path).map(drop),
            Kind::Clip => world.load::<KeyframeClip>(path).map(drop),
            Kind::Strings => world.load::<Strings>(path).map(drop),
            Kind::Model => world.load::<Model>(path).map(drop),
            Kind::Sound => world.load::<Sound>(path).map(drop),
            // It has been read as its folder's.
            Kind::Actions => Ok(()),
            Kind::Ids => {
                let source = Source::decode(path, &self.read(path)?)?;
                parse_json(&source, &mut Vec::new(), |root| root.entries().map(drop))
            }
        }
    }
}

/// Loads a scene as a file that another refers to, so that a broken timeline does not refuse it.
struct Salvage;

impl Asset for Salvage {
    const NOUN: &'static str = "damaged scene";
    const SUFFIX: &'static str = Scene::SUFFIX;

    fn load(_: &[u8], loader: &mut Loader<'_>) -> Result<Self, Diagnostic> {
        loader.read_also::<Scene>();
        Ok(Self)
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// Without a leading `./`, as the loader spells it.
fn plain(path: &Path) -> PathBuf {
    path.components().filter(|piece| *piece != Component::CurDir).collect()
}
