//! The world in which the documents are shown.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cueline_engine::assets::{Asset, Handle};
use cueline_engine::audio::Sound;
use cueline_engine::{App, Diagnostic, Entity, Time, Transform, World};
use cueline_timeline::effects::Effect;
use cueline_timeline::{DirectorClock, Sequencing, Timeline};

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
    /// Whether a preview has run. Actions can do anything, so only a new world undoes that.
    pub is_spent: bool,
    /// Changes whenever the world may look different.
    pub stamp: u64,
}

impl Stage {
    pub fn build(setup: &Setup, files: &Files) -> Result<Self, Diagnostic> {
        let mut stage = Self {
            app: setup.spawn(files.scene().path(), files.texts())?,
            revisions: files.all().map(|it| (it.path().into(), it.revision())).collect(),
            refusals: BTreeMap::new(),
            sounds: Links::new(),
            timelines: Links::new(),
            driver: None,
            is_spent: false,
            stamp: 0,
        };
        for path in files.all().skip(1).map(|it| it.path()) {
            if let Err(fault) = stage.world_mut().load::<Timeline>(path) {
                stage.refusals.insert(path.into(), fault);
            }
        }
        stage.halt_directors();
        stage.take_links();
        stage.step(Time::ZERO);
        Ok(stage)
    }

    /// Builds it anew. If the scene no longer loads, the last world that did stays.
    pub fn rebuild(&mut self, setup: &Setup, files: &Files) {
        match Self::build(setup, files) {
            Ok(new) => *self = Self { stamp: self.stamp + 1, ..new },
            Err(fault) => {
                self.revisions.insert(files.scene().path().into(), files.scene().revision());
                self.refusals.insert(files.scene().path().into(), fault);
                (self.driver, self.is_spent) = (None, false);
            }
        }
    }

    /// Takes up edited timelines. False if it needs to be built anew for that.
    pub fn catch_up(&mut self, files: &Files) -> bool {
        for document in files.all() {
            let (path, revision) = (document.path(), document.revision());
            if self.revisions.get(path) == Some(&revision) {
                continue;
            }
            if path == files.scene().path() || !self.refusals.is_empty() {
                return false;
            }
            self.revisions.insert(path.into(), revision);
            self.world_mut().assets_mut().add_file(path, document.text().as_bytes().to_vec());
            if let Err(fault) = self.world_mut().reload(path) {
                self.refusals.insert(path.into(), fault);
            }
        }
        self.take_links();
        self.world_mut().settle_directors();
        true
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
