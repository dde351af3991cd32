//! Noticing what the game, an action or a track has changed, at the instant that it did.

use std::sync::Arc;

use cueline_engine::scene::SceneChange;
use cueline_engine::{Entity, World};
use rustc_hash::FxHashSet;

use super::adoption::Dropped;
use super::records::DirectorRecord;
use super::sequencer::{Sequencer, Work};
use super::survey::Reach;
use crate::playback::{Id, Slots};
use crate::strings::Language;

pub(crate) struct Changes {
    /// `None` asks for a look whatever the world says.
    revision: Option<u64>,
    /// The time scale, and the rate of the `audio` clock.
    scales: (f64, f64),
    variables: u64,
    reloads: u64,
    language: Option<Arc<str>>,
    pub dropped: Dropped,
    pub scene: Vec<SceneChange>,
    /// Directors that have to be surveyed and bound again.
    pub stale: Vec<Id>,
    /// Directors that any change to the tree may affect, and those that any variable may.
    watching_all: FxHashSet<Id>,
    watching_variables: FxHashSet<Id>,
}

impl Changes {
    pub fn new(world: &mut World) -> Self {
        let mut scene = Vec::new();
        world.take_scene_changes(&mut scene);
        let (stale, watching_all, watching_variables) = Default::default();
        Self {
            revision: None,
            scales: (world.clock().scale(), world.clock().audio_rate()),
            variables: world.variables().version(),
            reloads: world.assets().reloads(),
            language: None,
            dropped: Dropped::default(),
            scene,
            stale,
            watching_all,
            watching_variables,
        }
    }

    #[inline]
    pub fn has_news(&self, world: &World) -> bool {
        self.revision != Some(world.revision())
    }

    /// A component can be overwritten in place, which the world does not see.
    pub fn look_again(&mut self) {
        self.revision = None;
    }

    pub fn mark_stale(&mut self, directors: &mut Slots<Box<DirectorRecord>>, root: Id) {
        if !std::mem::replace(&mut directors[root].is_stale, true) {
            self.stale.push(root);
            self.look_again();
        }
    }

    /// The directors that may drive something outside their own subtrees.
    pub fn far_reaching(&self) -> impl Iterator<Item = Id> {
        self.watching_all.iter().copied()
    }

    pub fn watch(&mut self, root: Id, reach: &Reach) {
        for (watchers, watches) in [
            (&mut self.watching_all, reach.leaves_subtree),
            (&mut self.watching_variables, reach.reads_variables),
        ] {
            if watches {
                watchers.insert(root)
            } else {
                watchers.remove(&root)
            };
        }
    }
}

impl Sequencer {
    /// Makes every director agree with the world as it now is.
    pub(super) fn absorb(&mut self, world: &mut World) {
        while self.changes.has_news(world) {
            world.notice_despawned();
            self.changes.revision = Some(world.revision());
            super::host::take_commands(world, &mut self.inbox);
            self.remove_dropped(world);
            self.adopt(world);
            let scales = (world.clock().scale(), world.clock().audio_rate());
            if std::mem::replace(&mut self.changes.scales, scales) != scales {
                let roots: Vec<_> = self.players.transports.iter().map(|(root, _)| root).collect();
                roots.into_iter().for_each(|root| self.retime(world, root));
            }
            if std::mem::replace(&mut self.changes.variables, world.variables().version())
                != world.variables().version()
            {
                for root in self.changes.watching_variables.clone() {
                    self.changes.mark_stale(&mut self.directors, root);
                }
            }
            let reloads = std::mem::replace(&mut self.changes.reloads, world.assets().reloads());
            if reloads != self.changes.reloads {
                self.note_reloads(world, reloads);
            }
            if reloads != self.changes.reloads
                || self.changes.language.as_ref() != Language::of(world)
            {
                self.changes.language = Language::of(world).cloned();
                self.follow_all(world);
            }
            let mut scene = std::mem::take(&mut self.changes.scene);
            world.take_scene_changes(&mut scene);
            self.note_scene_changes(world, &scene);
            self.refresh_stale(world);
            match self.stack.iter().rev().find_map(|work| {
                if let Work::Move(current) = work { Some(current.root) } else { None }
            }) {
                Some(root) if self.directors.get(root).is_some() => self.flush_early(world, root),
                _ => self.ledger.flush(world, &self.players, |_, _| false),
            }
            for change in scene.drain(..) {
                if let SceneChange::Active(entity) | SceneChange::Moved(entity) = change {
                    self.update_enabled(world, entity);
                    self.refit_shows(world, entity);
                }
            }
            self.changes.scene = scene;
        }
    }

    fn note_scene_changes(&mut self, world: &World, scene: &[SceneChange]) {
        for &change in scene {
            match change {
                SceneChange::Active(entity) => self.ledger.reassert_active(entity),
                SceneChange::Children(parent) => parent
                    .into_iter()
                    .flat_map(|parent| world.lineage(parent))
                    .for_each(|above| self.note_change_at(above)),
                SceneChange::Moved(entity) => {
                    world.subtree(entity).for_each(|below| self.note_change_at(below))
                }
                _ => {}
            }
        }
        if scene.iter().any(|change| !matches!(change, SceneChange::Active(_))) {
            self.note_change_anywhere();
        }
    }

    pub(super) fn note_change_anywhere(&mut self) {
        for root in self.changes.watching_all.clone() {
            self.changes.mark_stale(&mut self.directors, root);
        }
    }

    /// Has the director on `entity`, and whichever drives it, bound again.
    pub(super) fn note_change_at(&mut self, entity: Entity) {
        let Some(&director) = self.by_entity.get(&entity) else { return };
        self.changes.mark_stale(&mut self.directors, director);
        if let Some(driver) = self.directors[director].driven_by {
            self.changes.mark_stale(&mut self.directors, self.players[driver].root);
        }
    }

    fn refresh_stale(&mut self, world: &mut World) {
        let mut stale = std::mem::take(&mut self.changes.stale);
        stale.sort_unstable_by_key(|&root| self.players.transports[root].order);
        stale.iter().for_each(|&root| self.directors[root].is_stale = false);
        // All are surveyed first, so that none is found running by itself by one that now drives it.
        stale.iter().for_each(|&root| self.survey(world, root));
        for root in stale {
            if self.players[root].is_live() {
                self.catch_up(world, root);
                self.renew(world, root);
                self.rebind(world, root);
                if self.players.transports[root].started
                    && self.runs[root].cast.lacks(&self.players[root].timeline.slots).is_some()
                {
                    self.players.transports[root].playing = false;
                    self.cancel(world, root);
                } else {
                    self.retry_children(world, root);
                    self.announce(world, root);
                }
            }
            self.retime_changed(world, root);
        }
    }

    fn update_enabled(&mut self, world: &World, entity: Entity) {
        // A nested timeline may play on an entity that has no director, within one that is above it.
        for above in world.lineage(entity) {
            if let Some(&director) = self.by_entity.get(&above) {
                let driver = self.directors[director].driven_by;
                self.follow_soon(driver.map_or(director, |driver| self.players[driver].root));
            }
        }
        for below in world.subtree(entity) {
            if let Some(&root) = self.by_entity.get(&below) {
                self.players.transports[root].enabled = world.is_enabled(below);
                self.retime(world, root);
            }
        }
    }
}
