//! Bringing changed timelines and prefabs to the directors that are playing them.

use std::sync::Arc;

use cueline_engine::assets::Handle;
use cueline_engine::journal::Details;
use cueline_engine::scene::Prefab;
use cueline_engine::{Entity, Time, World};

use super::moves::{Goal, Mode, Policy};
use super::records::Told;
use super::sequencer::{Sequencer, Work};
use crate::compile::{Edge, EdgeKind, Overrides, Role, Spawn, Timeline};
use crate::playback::{Id, Life, Side};
use crate::tracks::{Line, Passage};

/// An instance whose clip may be in the new timeline too, in which case it need not be disturbed.
pub(super) struct Spare {
    instance: Entity,
    clip: (Option<Handle<Prefab>>, Option<Arc<str>>, Overrides),
}

/// What a player has done that the one which replaces it must not do again. Items are known by
/// their journal entries, since an edit moves them about in their lists.
struct Memory {
    entity: Entity,
    timeline: Handle<Timeline>,
    spent: Vec<Arc<Details>>,
    met_here: Vec<Arc<Details>>,
    /// Its open lines, each with how far its voice has got.
    said: Vec<(Arc<Line>, Time)>,
}

fn entry_of(timeline: &Timeline, edge: &Edge) -> Option<Arc<Details>> {
    match edge.kind {
        EdgeKind::Fire => timeline.points[edge.index as usize].event.clone(),
        EdgeKind::Flow | EdgeKind::Hold => Some(timeline.flow[edge.index as usize].event("")),
        _ => None,
    }
}

impl Sequencer {
    /// Takes account of the assets replaced since the count of reloads was `reloads`.
    pub(super) fn note_reloads(&mut self, world: &mut World, reloads: u64) {
        let roots: Vec<_> = self.players.transports.iter().map(|(root, _)| root).collect();
        for root in roots {
            self.respawn_changed(world, root, reloads);
            // Faults in the new files are looked for, and told, as if for the first time.
            self.directors[root].reach.is_surveyed = false;
            self.directors[root].warned.clear();
            self.changes.mark_stale(&mut self.directors, root);
            // A driven director goes first, since its driver plays whatever it has.
            if self.players[root].life == Life::Idle {
                self.renew(world, root);
            }
        }
    }

    fn respawn_changed(&mut self, world: &mut World, root: Id, reloads: u64) {
        for id in self.players.family(root) {
            for at in 0..self.runs[id].open.len() {
                let open = &self.runs[id].open[at];
                let (index, role) =
                    (open.span, &self.players[id].timeline.spans[open.span as usize].role);
                let is_changed = |prefab| world.assets().is_newer_than(prefab, reloads);
                if open.told != Told::Forgotten
                    && matches!(role, Role::Spawn(it) if it.prefab.iter().any(is_changed))
                {
                    self.take_instance(world, id, at)
                        .into_iter()
                        .for_each(|old| world.despawn(old));
                    self.spawn_instance(world, id, index);
                }
            }
        }
    }

    fn take_instance(&mut self, world: &mut World, id: Id, at: usize) -> Option<Entity> {
        let mut open = self.runs[id].open.remove(at);
        self.end_following(world, id, &mut open, Passage::Sought);
        let instance = open.instance.take();
        self.runs[id].open.insert(at, open);
        instance
    }

    /// The instance set aside for just such a clip under `parent`, if there is one.
    pub(super) fn take_spare(
        &mut self,
        world: &World,
        spawn: &Spawn,
        parent: Entity,
    ) -> Option<Entity> {
        let fits = |Spare { instance, clip: (prefab, name, overrides) }: &Spare| {
            (prefab, name, overrides) == (&spawn.prefab, &spawn.name, &spawn.overrides)
                && world.parent(*instance) == Some(parent)
        };
        Some(self.spares.remove(self.spares.iter().position(fits)?).instance)
    }

    /// Gives a director the latest of its timelines. One that has finished waits until it plays again.
    pub(super) fn renew(&mut self, world: &mut World, root: Id) {
        let reloads = Some(world.assets().reloads());
        if self.players[root].life == Life::Ended
            || std::mem::replace(&mut self.directors[root].reloads, reloads) == reloads
        {
            return;
        }
        let newer = |id: Id| {
            let old = &self.players[id].timeline;
            world.assets().get(&old.handle).filter(|new| !Arc::ptr_eq(new, old))
        };
        if self.players.family(root).into_iter().all(|id| newer(id).is_none()) {
            return;
        }
        let timeline = newer(root).unwrap_or_else(|| self.players[root].timeline.clone());
        if self.players[root].is_live() {
            return self.rescrub(world, root, timeline);
        }
        let player = &mut self.players[root];
        (player.time, player.timeline) = (timeline.clamp(player.time), timeline);
        self.note_change_at(self.directors[root].carrier);
    }

    /// Takes back all that a live director has done, and scrubs `timeline` to the same time.
    fn rescrub(&mut self, world: &mut World, root: Id, timeline: Arc<Timeline>) {
        let outer = std::mem::replace(&mut self.mode, Mode { policy: Policy::Scrub, cause: None });
        let (was_at, family) = (self.players[root].time, self.players.family(root));
        let is_instant_done = self.players.next(root).at != was_at;
        let memories: Vec<_> = family.iter().map(|&id| self.remember(world, id)).collect();
        let hold = self.players.transports[root].hold.take();
        let hold =
            hold.map(|(id, index)| self.players[id].timeline.flow[index as usize].name.clone());
        family.into_iter().for_each(|id| self.set_instances_aside(world, id));
        self.take_back(world, root);

        let time = timeline.clamp(was_at);
        self.aim_seeks_at(root, &timeline, time);
        self.players[root].timeline = timeline;
        self.players.transports[root].moves += 1;
        self.bind(world, root);
        self.put_at(world, root, time, None, Side::After);
        if hold.is_some_and(|name| self.hold_again(root, &name)) {
            self.resume_lines(world, root, &memories);
        } else {
            // Passing a hold can begin a child, whose first instant has then to be passed too.
            for _ in 0..2 {
                self.pass_what_was_met(root, &memories, is_instant_done);
                self.settle_on(world, root, Side::After);
            }
        }
        self.recall_spent(root, &memories);
        self.players.transports[root].moves -= 1;
        self.players.transports[root].horizon = time;
        if time != was_at {
            self.set_off_anew(world, root);
        }
        std::mem::take(&mut self.spares)
            .into_iter()
            .for_each(|spare| world.despawn(spare.instance));
        self.show(world, root);
        self.mode = outer;
    }

    /// Gives the seeks under way a goal that exists in `new`, where the playhead will be at `from`.
    fn aim_seeks_at(&mut self, root: Id, new: &Timeline, from: Time) {
        let old = &self.players[root].timeline;
        for work in &mut self.stack {
            if let Work::Move(current) = work
                && let Goal::Time(time, label) = current.goal
                && current.root == root
            {
                let label = label.and_then(|it| new.find_label(&old.flow[it as usize].name).ok());
                current.goal = match label.filter(|&(time, _)| time >= from) {
                    Some((time, label)) => Goal::Time(time, Some(label)),
                    None => Goal::Time(new.clamp(time), None),
                };
            }
        }
    }

    fn remember(&self, world: &World, id: Id) -> Memory {
        let (player, run) = (&self.players[id], &self.runs[id]);
        let timeline = &player.timeline;
        let said = run.open.iter().filter_map(|open| {
            let line = timeline.spans[open.span as usize].line.clone()?;
            Some((line, open.following.as_ref()?.age.time_at(world.clock().now())))
        });
        Memory {
            said: said.collect(),
            entity: run.entity,
            timeline: timeline.handle.clone(),
            spent: run
                .spent
                .iter()
                .filter_map(|&at| timeline.points[at as usize].event.clone())
                .collect(),
            met_here: player
                .edges_here()
                .0
                .iter()
                .filter_map(|edge| entry_of(timeline, edge))
                .collect(),
        }
    }

    fn memory_of<'a>(&self, id: Id, memories: &'a [Memory]) -> Option<&'a Memory> {
        let (entity, timeline) = (self.runs[id].entity, &self.players[id].timeline.handle);
        memories.iter().rfind(|memory| memory.entity == entity && memory.timeline == *timeline)
    }

    fn set_instances_aside(&mut self, world: &mut World, id: Id) {
        let timeline = self.players[id].timeline.clone();
        for at in 0..self.runs[id].open.len() {
            if let Role::Spawn(spawn) = &timeline.spans[self.runs[id].open[at].span as usize].role
                && let Some(instance) = self.take_instance(world, id, at)
            {
                let clip = (spawn.prefab.clone(), spawn.name.clone(), spawn.overrides);
                self.spares.push(Spare { instance, clip });
            }
        }
    }

    /// Holds a director again with no new entry, if a hold of that name still waits here.
    fn hold_again(&mut self, root: Id, name: &str) -> bool {
        let found = self.players.family(root).into_iter().find_map(|id| {
            let player = &self.players[id];
            let is_it = |edge: &Edge| {
                edge.kind == EdgeKind::Hold
                    && *player.timeline.flow[edge.index as usize].name == *name
            };
            let ahead = player.edges_here().1;
            let at = ahead.iter().position(is_it).filter(|_| player.is_live())?;
            Some((id, at as u32 + 1, ahead[at].index))
        });
        let Some((id, passed, index)) = found else { return false };
        self.players[id].cursor += passed;
        let transport = &mut self.players.transports[root];
        (transport.hold, transport.short) = (Some((id, index)), true);
        true
    }

    /// Voices run on through a hold, so put back at the playhead they would say that part again.
    fn resume_lines(&mut self, world: &mut World, root: Id, memories: &[Memory]) {
        self.update_followers(world, root);
        for id in self.players.family(root) {
            let said = self.memory_of(id, memories).map_or(&[][..], |memory| &memory.said);
            for at in 0..self.runs[id].open.len() {
                let span = &self.players[id].timeline.spans[self.runs[id].open[at].span as usize];
                let Some(line) = &span.line else { continue };
                if let Some(&(_, age)) = said.iter().find(|(old, _)| old.is_same(line)) {
                    self.set_age(world, id, at, age);
                }
            }
        }
    }

    fn pass_what_was_met(&mut self, root: Id, memories: &[Memory], everything: bool) {
        for id in self.players.family(root) {
            let (player, memory) = (&self.players[id], self.memory_of(id, memories));
            let was_met = |edge: &Edge| {
                let entry = entry_of(&player.timeline, edge);
                everything
                    || memory
                        .zip(entry)
                        .is_some_and(|(memory, entry)| memory.met_here.contains(&entry))
            };
            let passed = player.edges_here().1.iter().rposition(was_met).map_or(0, |last| last + 1);
            self.players[id].cursor += passed as u32;
        }
    }

    fn recall_spent(&mut self, root: Id, memories: &[Memory]) {
        for id in self.players.family(root) {
            let spent = self.memory_of(id, memories).map_or(&[][..], |memory| &memory.spent);
            let points = (0..).zip(&self.players[id].timeline.points);
            let fired = points
                .filter(|(_, point)| point.once && point.event.iter().any(|it| spent.contains(it)));
            self.runs[id].spent = fired.map(|(index, _)| index).collect();
        }
    }
}
