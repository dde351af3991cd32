//! The world in which the documents are shown.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cueline_engine::assets::{Asset, Handle};
use cueline_engine::audio::Sound;
use cueline_engine::{App, Diagnostic, Entity, Time, Transform, World};
use cueline_timeline::document::Document;
use cueline_timeline::effects::Effect;
use cueline_timeline::schema::FileKind;
use cueline_timeline::{Director, DirectorClock, Sequencing, Timeline};

use crate::Setup;
use crate::files::Files;

/// What each reference leads to, by the file that has it and how it is written there.
type Links<T> = HashMap<(PathBuf, String), Handle<T>>;

pub struct Stage {
    app: App,
    /// The revision of each document that the world has.
    revisions: BTreeMap<PathBuf, u64>,
    /// Why a document, as it now reads, does not load.
    pub refusals: BTreeMap<PathBuf, Diagnostic>,
    sounds: Links<Sound>,
    timelines: Links<Timeline>,
    /// The outermost director, once it has posed the world.
    pub driver: Option<Entity>,
    recast: Option<Recast>,
    /// Whether a preview has run. Actions can do anything, so only a new world undoes that.
    pub is_spent: bool,
    /// Changes whenever the world may look different.
    pub stamp: u64,
    /// Changes whenever it has read a file, or speaks another language.
    pub edition: u64,
}

struct Recast {
    director: Entity,
    own: PathBuf,
    sequel: PathBuf,
}

/// The tracks of one file that alone are to play. With none, all do.
#[derive(Default)]
pub struct Solo {
    pub file: PathBuf,
    pub tracks: BTreeSet<usize>,
}

impl Solo {
    fn text_of(&self, document: &Document) -> String {
        let muted = || {
            let (mut copy, mut value) =
                (Document::from_text(&self.file, document.text()).ok()?, document.value().clone());
            for track in (0..document.tracks().len()).filter(|it| !self.tracks.contains(it)) {
                value
                    .pointer_mut(&document.track_pointer(track))?
                    .as_object_mut()?
                    .insert("muted".into(), true.into());
            }
            copy.set("", value).ok().map(|()| copy.text().into())
        };
        let applies = !self.tracks.is_empty() && document.path() == self.file;
        applies.then(muted).flatten().unwrap_or_else(|| document.text().into())
    }
}

/// All that a stage is built from, so that another thread can do it.
pub struct Recipe {
    setup: Setup,
    scene: PathBuf,
    texts: Vec<(PathBuf, String)>,
    revisions: BTreeMap<PathBuf, u64>,
}

impl Recipe {
    pub fn new(setup: &Setup, files: &Files, solo: &Solo) -> Self {
        Self {
            setup: setup.clone(),
            scene: files.scene().path().into(),
            texts: files.all().map(|it| (it.path().into(), solo.text_of(it))).collect(),
            revisions: files.all().map(|it| (it.path().into(), it.revision())).collect(),
        }
    }

    pub fn build(self) -> Result<Stage, Diagnostic> {
        let is_timeline =
            |it: &&PathBuf| FileKind::of(it).is_none_or(|it| it == FileKind::Timeline);
        let timelines = Vec::from_iter(self.revisions.keys().filter(is_timeline).cloned());
        let mut stage = Stage {
            app: self.setup.spawn(&self.scene, self.texts)?,
            revisions: self.revisions,
            refusals: BTreeMap::new(),
            sounds: Links::new(),
            timelines: Links::new(),
            driver: None,
            recast: None,
            is_spent: false,
            stamp: 0,
            edition: 0,
        };
        for path in timelines {
            if let Err(fault) = stage.world_mut().load::<Timeline>(&path) {
                stage.refusals.insert(path, fault);
            }
        }
        stage.halt_directors();
        stage.take_links();
        stage.step(Time::ZERO);
        Ok(stage)
    }
}

impl Stage {
    /// Becomes one that was built anew, and gives the old. If the scene no longer loads, the last
    /// world that did stays.
    pub fn replace(&mut self, new: Result<Self, Diagnostic>, files: &Files) -> Option<Self> {
        match new {
            Ok(new) => {
                let new = Self { stamp: self.stamp + 1, edition: self.edition + 1, ..new };
                Some(std::mem::replace(self, new))
            }
            Err(fault) => {
                self.revisions.insert(files.scene().path().into(), files.scene().revision());
                self.refusals.insert(files.scene().path().into(), fault);
                (self.driver, self.is_spent) = (None, false);
                None
            }
        }
    }

    /// The documents that have changed since the world read them.
    pub fn unread<'a>(&self, files: &'a Files) -> Vec<&'a Document> {
        files.all().filter(|it| self.revisions.get(it.path()) != Some(&it.revision())).collect()
    }

    /// Takes up edited timelines. False if it needs to be built anew for that.
    pub fn catch_up(&mut self, files: &Files, solo: &Solo) -> bool {
        for document in self.unread(files) {
            let path = document.path();
            if path == files.scene().path() || !self.refusals.is_empty() {
                return false;
            }
            self.revisions.insert(path.into(), document.revision());
            self.world_mut().assets_mut().add_file(path, solo.text_of(document).into_bytes());
            if let Err(fault) = self.world_mut().reload(path) {
                self.refusals.insert(path.into(), fault);
            }
            self.edition += 1;
        }
        self.take_links();
        self.world_mut().settle_directors();
        true
    }

    /// The timeline that the scene gives to the director on `entity`.
    pub fn own_timeline(&self, entity: Entity) -> Option<PathBuf> {
        match self.recast.as_ref().filter(|it| it.director == entity) {
            Some(recast) => Some(recast.own.clone()),
            None => Some(self.world().get::<Director>(entity)?.timeline().path().into()),
        }
    }

    /// Has a director play a timeline that its own leads to.
    pub fn play_sequel(&mut self, director: Entity, file: &Path, slots: &BTreeMap<String, Entity>) {
        let Some((own, Ok(timeline))) =
            self.own_timeline(director).map(|it| (it, self.world_mut().load(file)))
        else {
            return;
        };
        let bind =
            |it: Director, (slot, entity): (&String, &Entity)| it.with_binding(slot, *entity);
        self.world_mut()
            .insert(director, slots.iter().fold(Director::new(timeline).paused(), bind));
        self.world_mut().settle_directors();
        self.recast = Some(Recast { director, own, sequel: file.into() });
    }

    pub fn sequel(&self) -> Option<&PathBuf> {
        self.recast.as_ref().map(|it| &it.sequel)
    }

    pub fn world(&self) -> &World {
        self.app.world()
    }

    pub fn world_mut(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn sound(&self, file: &Path, written: &str) -> Option<(&Path, Arc<Sound>)> {
        let handle = self.sounds.get(&(file.into(), written.into()))?;
        Some((handle.path(), self.world().assets().get(handle)?))
    }

    pub fn timeline(&self, file: &Path, written: &str) -> Option<&Handle<Timeline>> {
        self.timelines.get(&(file.into(), written.into()))
    }

    pub fn loaded(&self, file: &Path) -> Option<Arc<Timeline>> {
        self.world().assets().get(self.timelines.values().find(|handle| handle.path() == file)?)
    }

    /// Whether `timeline` came from `file`. An effect's is taken on trust.
    pub fn has_loaded(&self, file: &Path, timeline: &Arc<Timeline>) -> bool {
        let loaded = self.loaded(file);
        loaded.is_none_or(|loaded| Arc::ptr_eq(&loaded, timeline))
    }

    pub fn scrub(&mut self, driver: Entity, time: Time) {
        if self.driver.replace(driver).is_none() {
            let hidden: Vec<_> = self.world().lineage(driver).collect();
            hidden.into_iter().for_each(|it| self.world_mut().set_active(it, true));
        }
        if let Some(mut director) = self.world_mut().director(driver) {
            director.scrub(time);
        }
        self.step(Time::ZERO);
    }

    /// Seeks from 0, so that the lasting markers before `time` have had their effect.
    pub fn start_preview(&mut self, driver: Entity, time: Time) {
        self.scrub(driver, Time::ZERO);
        self.is_spent = true;
        if let Some(mut director) = self.world_mut().director(driver) {
            director.set_clock(DirectorClock::Game).set_speed(1.0).seek(time).play();
        }
    }

    /// Moves an entity here alone, to show where a drag would put it.
    pub fn place(&mut self, entity: Entity, pose: Transform) {
        self.world_mut().get_mut(entity).into_iter().for_each(|it: &mut Transform| *it = pose);
        self.stamp += 1;
    }

    pub fn step(&mut self, dt: Time) {
        self.app.step_simulation(dt);
        self.stamp += 1;
    }

    /// Effects are scenery, like emitters and idling characters, and are left to run.
    fn halt_directors(&mut self) {
        let world = self.world_mut();
        let is_effect = |entity| {
            world.name(entity) == "Effect"
                && world.parent(entity).is_some_and(|it| world.get::<Effect>(it).is_some())
        };
        let is_cutscene = |&it: &Entity| world.director_status(it).is_some() && !is_effect(it);
        for entity in world.entities().filter(is_cutscene).collect::<Vec<_>>() {
            if let Some(mut director) = world.director(entity) {
                director.pause();
            }
        }
    }

    fn take_links(&mut self) {
        let world = self.app.world_mut();
        for link in world.assets_mut().take_references() {
            let key = (link.place().path().into(), link.written().into());
            if link.noun() == Sound::NOUN {
                self.sounds.extend(world.load(link.path()).ok().map(|it| (key, it)));
            } else if link.noun() == Timeline::NOUN {
                self.timelines.extend(world.load(link.path()).ok().map(|it| (key, it)));
            }
        }
        world.assets_mut().note_references();
    }
}
