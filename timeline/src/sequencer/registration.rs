//! Giving a player to each `Director` component, and taking it away when that is dropped.

use cueline_engine::hecs::Without;
use cueline_engine::{Entity, World};

use super::Sequencer;
use super::instances::{Instance, hand_over};
use super::records::{Dependencies, DirectorRecord};
use super::task::Outcome;
use crate::director::Director;
use crate::events::WaitOutcome;
use crate::playback::{Id, Life, Mode, Transport};

/// On an entity whose `Director` has a player, so that new ones are found without a scan.
pub(crate) struct Registered;

impl Sequencer {
    /// Takes account of new directors, and of what has happened to effects.
    pub(super) fn register(&mut self, world: &mut World) {
        let news = self.wrappers.notice(world);
        self.register_directors(world);
        for (director, news) in news {
            if let Some(&root) = self.by_entity.get(&director) {
                self.apply_news(world, root, news);
            }
        }
    }

    /// Gives a player to each new `Director`. It is scheduled once its dependencies are known.
    fn register_directors(&mut self, world: &mut World) {
        type Unregistered<'a> = Without<(Entity, &'a Director), &'a Registered>;
        let mut found: Vec<_> =
            world.ecs().query::<Unregistered<'_>>().iter().map(|(entity, _)| entity).collect();
        if found.is_empty() {
            return;
        }
        found.sort_unstable_by_key(|&entity| (world.spawn_order(entity), entity));
        let mut is_any_sought = false;
        for entity in found {
            let settings = world.get::<Director>(entity).map(|director| director.settings.clone());
            let Some(settings) = settings else { continue };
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
            self.add_state(world, root, owner.unwrap_or(entity), Some(root));
            self.directors.insert(root, Box::new(DirectorRecord::new(entity, settings)));
            self.tie_to_component(world, root);
            self.note_change_at(entity);
            // No other can drive one that no path leads to.
            if world.is_sought(entity) {
                world.lineage(entity).for_each(|above| self.note_change_at(above));
                is_any_sought = true;
            }
        }
        if is_any_sought {
            self.changes.note_change_anywhere();
        }
    }

    /// Registers a director's component, so that dropping it removes the director.
    pub fn tie_to_component(&mut self, world: &mut World, root: Id) {
        let (carrier, order) = (self.directors[root].carrier, self.players.order(root));
        self.by_entity.insert(carrier, root);
        world.insert(carrier, Registered);
        if let Some(director) = world.get_mut::<Director>(carrier) {
            director.registration = Some(self.changes.registration(order, root));
        }
    }

    pub(super) fn remove_dropped(&mut self, world: &mut World) {
        let mut dropped = self.changes.take_dropped();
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

    /// Despawns a director that code played, unless its last actions have set it going again.
    pub(super) fn retire(&mut self, world: &mut World, carrier: Entity) {
        let Some(&root) = self.by_entity.get(&carrier) else { return };
        if !self.is_finished(root)
            && (self.players[root].life != Life::Idle || self.players.transports[root].playing)
        {
            return;
        }
        let mut left = world.children(Some(carrier)).to_vec();
        left.retain(|&child| world.ecs().satisfies::<&Instance>(child));
        left.into_iter().for_each(|instance| hand_over(world, instance));
        world.despawn(carrier);
    }

    fn remove_director(&mut self, world: &mut World, root: Id) {
        if let Some(child) = self.directors[root].driven_by {
            let driver = self.players[child].root;
            self.catch_up(world, driver);
            if self.players[driver].is_live() {
                self.take_child_away(world, child, Outcome::Cancel);
                self.changes.mark_stale(driver);
            } else {
                // A finished timeline has stopped writing, so what this child left is not undone.
                self.states[child].director = None;
            }
        }
        self.end_play(world, root, WaitOutcome::Cancelled);
        self.reset(world, root);
        self.leave_clip_clock(root);
        self.set_dependencies(world, root, Dependencies::default());
        let entity = self.directors[root].carrier;
        self.by_entity.remove(&entity);
        if world.ecs_mut().remove_one::<Registered>(entity).is_ok() {
            self.undirected.retain(|&other| other != entity && world.ecs().contains(other));
            self.undirected.push(entity);
        }
        self.changes.forget(root);
        self.done_early.take_all(root);
        self.queue.set(root, 0, None);
        self.cache.update(&self.players, root);
        self.directors.remove(root);
        self.remove_player(root);
    }
}
