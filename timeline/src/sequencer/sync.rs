//! Making directors agree with what the game, an action or a track has changed, at that instant.

use cueline_engine::scene::SceneChange;
use cueline_engine::{Entity, World};

use super::Sequencer;
use super::records::Renewal;
use super::task::Task;
use crate::compile::Role;
use crate::playback::Id;

impl Sequencer {
    /// Makes every director agree with the world as it now is.
    pub(super) fn sync(&mut self, world: &mut World) {
        while self.changes.has_news(world) {
            world.notice_despawned();
            self.changes.begin_look(world);
            self.take_commands(world);
            self.remove_dropped(world);
            self.register(world);
            let changes = self.changes.take_changes(world);
            if changes.has_new_scale {
                let roots: Vec<_> = self.players.transports.iter().map(|(root, _)| root).collect();
                roots.into_iter().for_each(|root| self.retime(world, root));
            }
            changes.reloaded_since.into_iter().for_each(|count| self.note_reloads(world, count));
            let mut leads = Vec::new();
            if changes.reloaded_since.is_some() || changes.has_new_language {
                leads = self.expect_new_voices(world);
                self.follow_all(world);
            }
            let scene = self.changes.take_scene_changes(world);
            self.note_scene_changes(world, &scene);
            self.refresh_stale(world);
            self.redrive_around(world, &scene);
            self.keep_leads(world, leads);
            match self.tasks.iter().rev().find_map(|work| {
                if let Task::Move(current) = work { Some(current.root) } else { None }
            }) {
                Some(root) if self.directors.get(root).is_some() => self.flush_early(world, root),
                _ => self.properties.flush(world, &self.players, |_, _| false),
            }
            for &change in &scene {
                if let SceneChange::Active(entity) | SceneChange::Moved(entity) = change {
                    self.update_enabled(world, entity);
                    self.reconcile_cosmetic(world, entity);
                }
            }
            self.changes.recycle(scene);
        }
    }

    fn note_scene_changes(&mut self, world: &World, scene: &[SceneChange]) {
        for &change in scene {
            match change {
                SceneChange::Active(entity) => self.properties.reassert_active(entity),
                SceneChange::Children(Some(parent)) => {
                    world.lineage(parent).for_each(|above| self.note_change_at(above))
                }
                SceneChange::Moved(entity) => {
                    world.subtree(entity).for_each(|below| self.note_change_at(below))
                }
                _ => {}
            }
        }
        if scene
            .iter()
            .any(|change| matches!(change, SceneChange::Children(_) | SceneChange::Moved(_)))
        {
            self.changes.note_change_anywhere();
        }
    }

    /// Entities that no path names change no binding, so their coming and going costs a director
    /// nothing for each instance that it has. But a track may look through the tree by itself.
    fn redrive_around(&mut self, world: &mut World, scene: &[SceneChange]) {
        let mut roots = Vec::new();
        for &change in scene {
            let SceneChange::Unsought(parent) = change else { continue };
            let above = parent.into_iter().flat_map(|parent| world.lineage(parent));
            let directors = above.filter_map(|entity| self.by_entity.get(&entity));
            roots.extend(directors.map(|&director| self.driving_root(director)));
        }
        if scene.iter().any(|change| matches!(change, SceneChange::Unsought(_))) {
            roots.extend(self.changes.far_reaching());
        }
        roots.retain(|&root| {
            self.players
                .get(root)
                .is_some_and(|it| it.root == root && it.is_live() && it.timeline.is_sampled)
        });
        roots.sort_unstable_by_key(|&root| self.players.order(root));
        roots.dedup();
        for root in roots {
            self.catch_up(world, root);
            for id in self.players.family(root) {
                let timeline = self.players[id].timeline.clone();
                let is_drive =
                    |&&span: &&u32| matches!(timeline.spans[span as usize].role, Role::Drive);
                timeline
                    .distinct_spans
                    .iter()
                    .filter(is_drive)
                    .for_each(|&span| self.redrive(world, id, span, false));
            }
            self.retime(world, root);
        }
    }

    /// Marks the director on `entity`, and the one that drives it, to be bound again.
    pub(super) fn note_change_at(&mut self, entity: Entity) {
        let Some(&director) = self.by_entity.get(&entity) else { return };
        self.changes.mark_stale(director);
        if let Some(driver) = self.directors[director].driven_by {
            self.changes.mark_stale(self.players[driver].root);
        }
    }

    /// The outermost director that drives this one, or this one if it is not driven.
    pub(super) fn driving_root(&self, director: Id) -> Id {
        self.directors[director].driven_by.map_or(director, |driver| self.players[driver].root)
    }

    fn refresh_stale(&mut self, world: &mut World) {
        let mut stale = self.changes.take_stale();
        stale.sort_unstable_by_key(|&root| self.players.order(root));
        // Dependencies come first, so that a newly driven director stops before its driver binds it.
        stale.iter().for_each(|&root| self.find_dependencies(world, root));
        for root in stale {
            if self.players[root].is_live() {
                self.catch_up(world, root);
                let is_restored = self.directors[root].renewal == Renewal::Restore;
                let leads = if is_restored { self.leads(world, root) } else { Vec::new() };
                self.renew(world, root);
                self.remap_time(world, root);
                self.keep_leads(world, leads);
                self.rebind(world, root);
                if self.players.transports[root].started
                    && self.states[root].cast.lacks(&self.players[root].timeline.slots).is_some()
                {
                    self.players.transports[root].playing = false;
                    self.cancel(world, root);
                } else {
                    self.retry_children(world, root);
                    self.announce(world, root);
                }
            } else {
                self.remap_time(world, root);
            }
            self.retime_changed(world, root);
        }
    }

    fn update_enabled(&mut self, world: &World, entity: Entity) {
        // A nested timeline may play on an entity that has no director, within one that is above it.
        for above in world.lineage(entity) {
            if let Some(&director) = self.by_entity.get(&above) {
                let root = self.driving_root(director);
                self.follow_soon(root);
                // The lines of a disabled child are left out, and stretch nothing.
                let is_switched = |&it: &Entity| {
                    it != self.states[root].entity && world.lineage(it).any(|it| it == entity)
                };
                if self.directors[root].dependencies.paced.iter().any(is_switched) {
                    self.changes.mark_stale(root);
                }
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
