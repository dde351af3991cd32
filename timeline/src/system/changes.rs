//! Noticing what the game, an action or a track has changed, at the instant that it did.

use std::sync::{Arc, Mutex, PoisonError};

use cueline_engine::hecs::Without;
use cueline_engine::scene::SceneChange;
use cueline_engine::{Entity, World};
use rustc_hash::FxHashSet;

use super::director::{Adoption, Director};
use super::life::Outcome;
use super::moves::Mode;
use super::sequencer::{DirectorRecord, Sequencer, Told, Work};
use super::survey::Reach;
use super::waits::WaitOutcome;
use crate::playback::{Id, Slots, Transport};
use crate::strings::Language;

/// On an entity whose `Director` has a player, so that new ones are found without a scan.
pub(super) struct Adopted;

/// The directors whose components have been dropped, each with its order of creation.
pub(super) type Dropped = Arc<Mutex<Vec<(u64, Id)>>>;

pub(super) struct Changes {
    /// `None` asks for a look whatever the world says.
    revision: Option<u64>,
    /// The time scale, and the rate of the `audio` clock.
    scales: (f64, f64),
    variables: u64,
    reloads: u64,
    language: Option<Arc<str>>,
    dropped: Dropped,
    pub scene: Vec<SceneChange>,
    /// Directors that have to be surveyed and bound again.
    stale: Vec<Id>,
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
                self.revoice(world);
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

    fn note_change_anywhere(&mut self) {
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

    /// Gives a player to each `Director` that has none. It is scheduled once it has been surveyed.
    pub(super) fn adopt(&mut self, world: &mut World) {
        for director in crate::effects::notice(world) {
            if let Some(&root) = self.by_entity.get(&director) {
                self.follow_soon(root);
            }
        }
        let mut found: Vec<_> = world
            .ecs()
            .query::<Without<(Entity, &Director), &Adopted>>()
            .iter()
            .map(|(entity, _)| entity)
            .collect();
        if found.is_empty() {
            return;
        }
        found.sort_unstable_by_key(|&entity| (world.spawn_order(entity), entity));
        for entity in found {
            let Some(settings) =
                world.get::<Director>(entity).map(|director| director.settings.clone())
            else {
                continue;
            };
            let Some(timeline) = world.assets().get(&settings.timeline) else {
                // Its timeline failed to load, which has been reported.
                world.ecs_mut().remove_one::<Director>(entity).ok();
                if settings.is_passing {
                    world.despawn(entity);
                }
                continue;
            };
            self.serial += 1;
            let transport = Transport {
                order: self.serial,
                speed: settings.speed,
                playing: settings.playing,
                enabled: world.is_enabled(entity),
                clock: settings.clock,
                looping: settings.looping,
                laps: settings.laps,
                ..Transport::default()
            };
            let root = self.players.add_root(timeline, settings.time, transport);
            let owner = world.parent(entity).filter(|_| settings.is_passing);
            self.add_run(world, root, owner.unwrap_or(entity), Some(root));
            self.directors.insert(root, Box::new(DirectorRecord::new(entity, settings)));
            self.tie_to_component(world, root);
            world.lineage(entity).for_each(|above| self.note_change_at(above));
        }
        self.note_change_anywhere();
    }

    /// Has a director's component tell of its own end.
    pub(super) fn tie_to_component(&mut self, world: &mut World, root: Id) {
        let (carrier, order) = (self.directors[root].carrier, self.players.transports[root].order);
        self.by_entity.insert(carrier, root);
        world.insert(carrier, Adopted);
        if let Some(director) = world.get_mut::<Director>(carrier) {
            director.adoption = Some(Adoption::new(self.changes.dropped.clone(), order, root));
        }
    }

    fn remove_dropped(&mut self, world: &mut World) {
        let mut dropped = std::mem::take(
            &mut *self.changes.dropped.lock().unwrap_or_else(PoisonError::into_inner),
        );
        dropped.sort_unstable();
        let outer = self.mode;
        self.mode = Mode { cause: outer.cause.or(Some("despawn")), ..outer };
        // Drivers go first, so that a child is cancelled as a part of its parent.
        dropped.retain(|&(order, root)| self.exists(root, order));
        for &(_, root) in &dropped {
            if self.players[root].is_live() {
                self.cancel(world, root);
            }
        }
        dropped.into_iter().for_each(|(_, root)| self.remove_director(world, root));
        self.mode = outer;
    }

    fn remove_director(&mut self, world: &mut World, root: Id) {
        if let Some(child) = self.directors[root].driven_by {
            let (driver, link) = (
                self.players[child].root,
                self.players[child].link.as_ref().map(|link| (link.parent, link.span)),
            );
            self.catch_up(world, driver);
            if self.players[driver].is_live() {
                self.undo(world, child, Outcome::Cancel);
                link.into_iter().for_each(|(parent, span)| self.note_open(parent, span, Told::Yes));
                self.changes.mark_stale(&mut self.directors, driver);
            } else {
                // A finished timeline has stopped writing, so what this child left is not undone.
                self.runs[child].director = None;
            }
        }
        self.end_play(world, root, WaitOutcome::Cancelled);
        self.reset(world, root);
        self.set_reach(world, root, Reach::default());
        let entity = self.directors[root].carrier;
        self.by_entity.remove(&entity);
        world.ecs_mut().remove_one::<Adopted>(entity).ok();
        self.changes.stale.retain(|&other| other != root);
        self.agenda.set(root, 0, None);
        self.gauges.update(&self.players, root);
        self.directors.remove(root);
        self.remove_player(root);
    }
}
