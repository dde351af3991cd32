//! Which file names which, as the engine's own loader finds it.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use cueline_engine::animation::{KeyframeClip, Model};
use cueline_engine::assets::{Asset, Place, Reference, Route};
use cueline_engine::scene::{Prefab, Scene};
use cueline_engine::{Diagnostic, World};
use cueline_timeline::effects::EffectFile;
use cueline_timeline::testing::Headless;
use cueline_timeline::{Strings, Timeline, manifest};

use crate::foreign;
use crate::paths::{folder_of, has_suffix, identity, without_dots};

pub const ID_MAP: &str = "assets.json";

/// A kind of file that can name others.
#[derive(Clone, Copy)]
pub struct Kind {
    noun: &'static str,
    suffix: &'static str,
    load: fn(&mut World, &Path) -> Result<(), Diagnostic>,
}

impl Kind {
    pub const SCENE: Self = Self::of::<Scene>();
    const ALL: [Self; 9] = [
        Self::SCENE,
        Self::of::<Prefab>(),
        Self::of::<Timeline>(),
        Self::of::<EffectFile>(),
        Self::of::<KeyframeClip>(),
        Self::of::<Strings>(),
        Self::of::<Model>(),
        Self { suffix: ".gltf", ..Self::of::<Model>() },
        Self { suffix: ".vrm", ..Self::of::<Model>() },
    ];

    const fn of<T: Asset>() -> Self {
        Self {
            noun: T::NOUN,
            suffix: T::SUFFIX,
            load: |world, path| world.load::<T>(path).map(drop),
        }
    }

    pub fn by_suffix(path: &Path) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| has_suffix(path, kind.suffix))
    }

    pub fn is_scene(self) -> bool {
        self.noun == Scene::NOUN
    }
}

/// One file's need of another.
pub struct Link {
    pub place: Place,
    pub path: PathBuf,
    pub noun: String,
    pub is_missing: bool,
    /// `None` for the project's `actions.json` and `assets.json`, which are read unasked.
    pub reference: Option<Reference>,
}

impl Link {
    pub fn source(&self) -> &Path {
        self.place.path()
    }

    fn unasked(from: &Path, path: PathBuf, noun: &str) -> Self {
        let (place, noun) = (Place::file(from), noun.to_owned());
        Self { place, path: without_dots(&path), noun, is_missing: false, reference: None }
    }
}

/// The files that a walk came to, by [`identity`], each with the link that first led there.
pub type Reached<'a> = BTreeMap<PathBuf, &'a Link>;

#[derive(Default)]
pub struct Graph {
    links: Vec<Link>,
    /// Indices into `links`, by the identity of the file that each is in, and that each leads to.
    outgoing: BTreeMap<PathBuf, Vec<usize>>,
    incoming: BTreeMap<PathBuf, Vec<usize>>,
    known: HashSet<(String, PathBuf)>,
    /// Why files could not be read, so that what they name is unknown.
    pub faults: Vec<Diagnostic>,
}

impl Graph {
    /// Adds all that `roots` reach, looking up ids in `project`. Gives the first root's refusal.
    pub fn explore(&mut self, roots: &[(PathBuf, Kind)], project: &Path) -> Option<Diagnostic> {
        let mut game = Headless::new();
        let world = game.world_mut();
        world.assets_mut().set_project_folder(project);
        world.assets_mut().note_references();
        let mut refusal = manifest::read(world, project).err();
        refusal.iter().for_each(|fault| self.note_fault(fault));
        let actions = project.join(manifest::FILE_NAME);
        for (root, _) in roots.iter().filter(|(_, kind)| kind.is_scene() && actions.is_file()) {
            self.add(Link::unasked(root, actions.clone(), "list of actions"));
        }

        // A load that fails stops short, so each file that it named is loaded in its own right.
        let mut pending: VecDeque<_> = roots.iter().cloned().collect();
        let mut seen = HashSet::new();
        while let Some((path, kind)) = pending.pop_front() {
            if !seen.insert((path.clone(), kind.noun)) {
                continue;
            }
            let outcome = (kind.load)(world, &path);
            for reference in world.assets_mut().take_references() {
                let kind = Kind::ALL.into_iter().find(|kind| kind.noun == reference.noun());
                let kind = kind.filter(|_| reference.path().is_file());
                pending.extend(kind.map(|kind| (reference.path().to_owned(), kind)));
                self.add_reference(reference, project);
            }
            if let Err(fault) = outcome {
                self.note_fault(&fault);
                refusal = refusal.or((seen.len() == 1).then_some(fault));
            }
        }
        refusal
    }

    /// As [`explore`](Self::explore), for one file. One of no known suffix is read as a scene.
    pub fn explore_file(&mut self, path: &Path, project: Option<&Path>) -> Option<Diagnostic> {
        if let Err(fault) = foreign::refuse(path) {
            return Some(fault);
        }
        let root = (without_dots(path), Kind::by_suffix(path).unwrap_or(Kind::SCENE));
        self.explore(&[root], project.unwrap_or(folder_of(path)))
    }

    fn add_reference(&mut self, reference: Reference, project: &Path) {
        let (place, path) = (reference.place().clone(), reference.path().to_owned());
        if reference.route() == Route::Map {
            self.add(Link::unasked(place.path(), project.join(ID_MAP), "map of ids"));
        }
        let (noun, is_missing) = (reference.noun().to_owned(), !path.is_file());
        self.add(Link { place, path, noun, is_missing, reference: Some(reference) });
    }

    fn add(&mut self, link: Link) {
        if self.known.insert((link.place.to_string(), link.path.clone())) {
            self.outgoing.entry(identity(link.source())).or_default().push(self.links.len());
            self.incoming.entry(identity(&link.path)).or_default().push(self.links.len());
            self.links.push(link);
        }
    }

    fn note_fault(&mut self, fault: &Diagnostic) {
        let place = fault.place().map(Place::to_string);
        let is_listed = self.missing().any(|link| Some(link.place.to_string()) == place)
            || self.faults.iter().any(|other| other.to_string() == fault.to_string());
        if !is_listed {
            self.faults.push(fault.clone());
        }
    }

    pub fn links(&self) -> &[Link] {
        &self.links
    }

    pub fn missing(&self) -> impl Iterator<Item = &Link> {
        self.links.iter().filter(|link| link.is_missing)
    }

    /// The links in the file at `path`.
    pub fn uses(&self, path: &Path) -> Vec<&Link> {
        self.listed(&self.outgoing, path)
    }

    /// The links to the file at `path`.
    pub fn users(&self, path: &Path) -> Vec<&Link> {
        self.listed(&self.incoming, path)
    }

    fn listed(&self, index: &BTreeMap<PathBuf, Vec<usize>>, path: &Path) -> Vec<&Link> {
        index.get(&identity(path)).into_iter().flatten().map(|&at| &self.links[at]).collect()
    }

    /// What `roots` use, directly or not, each by its shortest way. The roots are left out.
    pub fn reached_from<'a>(&'a self, roots: &[&'a Path]) -> Reached<'a> {
        let mut pending: VecDeque<_> = roots.iter().copied().collect();
        let mut seen: HashSet<_> = roots.iter().map(|root| identity(root)).collect();
        let mut reached = Reached::new();
        while let Some(path) = pending.pop_front() {
            for link in self.uses(path) {
                let id = identity(&link.path);
                if seen.insert(id.clone()) {
                    reached.insert(id, link);
                    pending.push_back(&link.path);
                }
            }
        }
        reached
    }
}
