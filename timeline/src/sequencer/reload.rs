//! Bringing changed timelines and prefabs to the directors that are playing them.

use std::sync::Arc;

use cueline_engine::World;

use super::Sequencer;
use super::records::Renewal;
use crate::compile::{Passage, Role};
use crate::playback::{Id, Life};

impl Sequencer {
    /// Takes account of the assets replaced since the count of reloads was `reloads`.
    pub(super) fn note_reloads(&mut self, world: &mut World, reloads: u64) {
        let roots: Vec<_> = self.players.transports.iter().map(|(root, _)| root).collect();
        for root in roots {
            self.respawn_changed(world, root, reloads);
            // Faults in the new files are looked for, and told, as if for the first time.
            self.directors[root].dependencies.are_known = false;
            self.directors[root].warned.clear();
            self.changes.mark_stale(root);
            // A driven director goes first, since its driver plays whatever it has.
            if self.players[root].life == Life::Idle {
                self.renew(world, root);
            }
        }
    }

    fn respawn_changed(&mut self, world: &mut World, root: Id, reloads: u64) {
        for id in self.players.family(root) {
            for at in 0..self.states[id].open.len() {
                let open = &self.states[id].open[at];
                let role = &self.players[id].span(open.span).role;
                let is_changed = |prefab| world.assets().is_newer_than(prefab, reloads);
                if matches!(role, Role::Spawn(it) if it.prefab.iter().any(is_changed))
                    && let Some(old) = open.instance.filter(|&it| world.ecs().contains(it))
                {
                    let index = open.span;
                    self.end_item(world, id, at, Passage::Sought);
                    world.despawn(old);
                    self.spawn_instance(world, id, index);
                }
            }
        }
    }

    /// Gives a director the latest of its timelines. One that has finished waits until it plays again.
    pub fn renew(&mut self, world: &mut World, root: Id) {
        let (reloads, record) = (Some(world.assets().reloads()), &mut self.directors[root]);
        let renewal = std::mem::replace(&mut record.renewal, Renewal::Reload);
        if self.players[root].life == Life::Ended
            || std::mem::replace(&mut record.reloads, reloads) == reloads
        {
            return;
        }
        let newer = |id: Id| {
            let old = &self.players[id].timeline;
            let director = self.states[id].director.filter(|&director| director != id);
            let new = director.map(|it| self.players[it].timeline.clone());
            new.or_else(|| world.assets().get(&old.handle)).filter(|new| !Arc::ptr_eq(new, old))
        };
        if renewal != Renewal::Restore
            && self.players.family(root).into_iter().all(|id| newer(id).is_none())
        {
            return;
        }
        let timeline = newer(root).unwrap_or_else(|| self.players[root].timeline.clone());
        if self.players[root].is_live() {
            return self.patch(world, root, timeline, renewal);
        }
        let player = &mut self.players[root];
        (player.time, player.timeline) = (timeline.clamp(player.time), timeline);
        self.note_change_at(self.directors[root].carrier);
    }
}
