//! Bringing a restored sequencer up to date with the game's present scenes and timelines.

use std::sync::Arc;

use cueline_engine::hecs::Or;
use cueline_engine::{Diagnostic, Entity, World};
use rustc_hash::FxHashMap;

use crate::compile::Timeline;
use crate::director::{Command, Director, Settings};
use crate::playback::{Id, Life};
use crate::sequencer;
use crate::sequencer::{Registered, Renewal, Sequencer};

/// A cutscene that is gone is stopped if it has not ended after this many answers.
const MAX_ANSWERS: usize = 1000;

/// During a restore: the entities of the directors whose timelines are no longer in the game.
#[derive(Default)]
struct Orphans(Vec<Entity>);

impl Sequencer {
    /// Leaves a `Director` on the entities that had one, and on those that a patch has given one.
    pub(super) fn update_directors(&mut self, world: &mut World, undirected: Option<Vec<Entity>>) {
        type AnyDirector<'a> = (Entity, Or<&'a Director, &'a Registered>);
        let mut strays: Vec<_> = world.ecs().query::<AnyDirector>().iter().map(|it| it.0).collect();
        strays.retain(|entity| !self.by_entity.contains_key(entity));
        for entity in strays {
            world.ecs_mut().remove_one::<Director>(entity).ok();
            world.ecs_mut().remove_one::<Registered>(entity).ok();
        }
        self.undirected = undirected.clone().unwrap_or_default();
        for (entity, settings) in world.read_patched(|it: &Director| it.settings.clone()) {
            match self.by_entity.get(&entity) {
                Some(&root) if self.directors[root].is_authored => {
                    self.update_director(world, root, settings)
                }
                None if undirected.as_ref().is_some_and(|it| !it.contains(&entity)) => {
                    world.insert(entity, Director { settings, registration: None });
                }
                _ => {}
            }
        }
    }

    /// Applies a director's patched settings. A director that has started keeps its timeline.
    fn update_director(&mut self, world: &mut World, root: Id, written: Settings) {
        let (record, player) = (&mut self.directors[root], &mut self.players[root]);
        record.bindings.update(&written.bindings);
        if let Some(timeline) = world.assets().get(&written.timeline)
            && player.life == Life::Idle
            && record.first != written.timeline
        {
            (player.time, player.timeline) = (timeline.clamp(player.time), timeline);
            if let Some(director) = world.get_mut::<Director>(record.carrier) {
                director.settings.timeline = written.timeline.clone();
            }
            record.first = written.timeline;
        }
        self.changes.mark_stale(root);
    }

    /// Has a director take its timelines as they now are, or end if its own is gone.
    pub(super) fn update_timelines(&mut self, world: &mut World, root: Id) {
        let (player, record) = (&self.players[root], &self.directors[root]);
        let is_changed = |old: &Arc<Timeline>| {
            world.assets().get(&old.handle).is_some_and(|new| !Arc::ptr_eq(&new, old))
        };
        let mut family = self.players.family(root).into_iter();
        let has_changed = record.renewal == Renewal::Restore
            || family.any(|id| is_changed(&self.players[id].timeline))
            || self.done_early.of(root).iter().any(|(timeline, _)| is_changed(timeline));
        let (is_idle, transport) = (player.life == Life::Idle, &self.players.transports[root]);
        let is_under_way =
            if is_idle { transport.playing && !transport.driven } else { !self.is_finished(root) };
        if is_under_way && is_gone(world, &player.timeline) {
            let why = format!("the timeline `{}` is no longer in the game", player.timeline.name());
            let outcome = "it ends as a skip would, with the first option of each choice";
            let fault = Diagnostic::warning(why).with_code("lost-timeline").with_outcome(outcome);
            world.diagnostics_mut().report(fault.at(player.timeline.place.clone()));
            world.resource_or_default::<Orphans>().0.push(record.carrier);
        } else if has_changed {
            self.directors[root].renewal = Renewal::Restore;
            self.changes.mark_stale(root);
            // A driven director goes first, since its driver plays whatever it has.
            if is_idle {
                self.renew(world, root);
            }
        }
    }
}

fn is_gone(world: &World, timeline: &Timeline) -> bool {
    world.assets().get(&timeline.handle).is_none()
}

pub(super) fn finish_orphans(world: &mut World) {
    let Orphans(orphans) = world.remove_resource().unwrap_or_default();
    orphans.into_iter().for_each(|entity| finish(world, entity));
}

/// Skips the director on `entity` to the end of a timeline that is gone. A choice that leads back
/// to itself gets its next option.
fn finish(world: &mut World, entity: Entity) {
    let lost =
        |world: &World| sequencer::status(world, entity).filter(|it| is_gone(world, &it.timeline));
    let mut visits = FxHashMap::<_, usize>::default();
    for _ in 0..MAX_ANSWERS {
        if lost(world).is_some() {
            sequencer::give(world, entity, Command::Finish);
        }
        let Some(status) = lost(world).filter(|it| it.hold.is_some()) else { return };
        let visit = visits.entry(status.hold).and_modify(|it| *it += 1).or_default();
        let value = status.options.iter().cycle().nth(*visit).map(|option| option.value.clone());
        sequencer::give(world, entity, Command::Release { name: None, value });
    }
    sequencer::give(world, entity, Command::Stop);
}
