//! Keeping effects in step with the world, and with their own ages.

use cueline_engine::particles::Emitter;
use cueline_engine::{Entity, Time, World};
use serde::{Deserialize, Serialize};

use super::{Effect, EffectState, layers, share_time};
use crate::compile::ItemKey;
use crate::sequencer::News;
use crate::{Sequencing, Wait, WaitOutcome};

/// A resource, there from a world's first effect on.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Roster {
    /// Each with its effect, and whether it asks for the drain as well.
    pub waits: Vec<(Wait, Entity, bool)>,
    pub dropped: u64,
    /// The count of reloads when the files were last looked at.
    #[serde(skip)]
    reloads: Option<u64>,
    #[serde(skip)]
    is_settling: bool,
}

/// The effects for which `is_wanted` holds, in spawn order.
fn find(world: &World, is_wanted: impl Fn(Entity, &Effect) -> bool) -> Vec<Entity> {
    let mut query = world.ecs().query::<(Entity, &Effect)>();
    let wanted = query.iter().filter(|(entity, effect)| is_wanted(*entity, effect));
    let mut found: Vec<_> = wanted.map(|(entity, _)| entity).collect();
    found.sort_unstable_by_key(|&entity| (world.spawn_order(entity), entity));
    found
}

/// Handles new effects, changed files, disabled owners and the clips that play effects,
/// at the instant of the change. Gives the news for each director.
pub(crate) fn notice(world: &mut World) -> Vec<(Entity, News)> {
    let reloads = world.assets().reloads();
    let seen = world.resource_mut::<Roster>().and_then(|roster| roster.reloads.replace(reloads));
    let seen = seen.filter(|&seen| seen != reloads);
    let is_stale =
        |effect: &Effect| seen.is_some_and(|seen| world.assets().is_newer_than(&effect.file, seen));
    for entity in find(world, |_, effect| effect.root.is_none() || is_stale(effect)) {
        world.resource_or_default::<Roster>().reloads = Some(reloads);
        layers::spawn(world, entity);
    }
    let mut directors = Vec::new();
    for entity in find(world, |at, it| it.is_frozen != (it.is_paused || !world.is_enabled(at))) {
        let clock = world.clock().clone();
        let Some(effect) = world.get_mut::<Effect>(entity) else { continue };
        effect.is_frozen = !effect.is_frozen;
        effect.timekeeper.set_paused(effect.is_frozen, &clock);
        directors.extend(effect.root.map(|root| (root, News::Frozen)));
        share_time(world, entity);
    }
    let clock = world.clock().clone();
    let clip = |effect: &Effect| match effect.timekeeper.shown_run(&clock) {
        Some((key, end)) => (Some(ItemKey(key)), end),
        None => (None, None),
    };
    for entity in find(world, |_, effect| effect.told != Some(clip(effect))) {
        let Some(effect) = world.get_mut::<Effect>(entity) else { continue };
        let (key, end) = clip(effect);
        let (is_taken_back, own) = (std::mem::take(&mut effect.is_taken_back), &effect.timekeeper);
        let news = match effect.told.replace((key, end)) {
            Some((told, _)) if told == key => News::Emission,
            _ if key.is_none() && is_taken_back && own.has_started(&clock) => {
                let (age, stop) = (own.age(&clock), own.stop(&clock).unwrap_or(Time::FOREVER));
                News::Returned { age: age.min(stop), is_cut: stop <= age }
            }
            _ if key.is_none() && (!effect.is_led || effect.timekeeper.has_started(&clock)) => {
                News::Freed
            }
            told => News::Clip { key, is_silent: told.is_none() },
        };
        directors.extend(effect.root.map(|root| (root, news)));
    }
    directors
}

/// Whether no effect is on its way to being drained.
pub(crate) fn are_at_rest(world: &World) -> bool {
    let is_ageing = |effect: &Effect| effect.timekeeper.pace(world.clock()) > 0.0;
    find(world, |_, it| is_ageing(it) && it.state(world) == EffectState::Draining).is_empty()
}

/// Does all that follows from each effect's age: what shows, its waits and its end.
pub(super) fn settle(world: &mut World) {
    let Some(roster) = world.resource_mut::<Roster>().filter(|it| !it.is_settling) else { return };
    roster.is_settling = true;
    let mut over = Vec::new();
    for entity in find(world, |_, _| true) {
        let found = world.get::<Effect>(entity).map(|it| (it.state(world), it.is_passing));
        let Some((state, is_passing)) = found else { continue };
        show_other_layers(world, entity, state == EffectState::Playing);
        over.extend((is_passing && state == EffectState::Drained).then_some(entity));
    }
    let mut waits = std::mem::take(&mut world.resource_or_default::<Roster>().waits);
    waits.retain(|&(wait, entity, drains)| {
        let outcome = match world.get::<Effect>(entity).map(|effect| effect.state(world)) {
            None => Some(WaitOutcome::Cancelled),
            Some(EffectState::Drained) => Some(WaitOutcome::Completed),
            Some(EffectState::Draining) if !drains => Some(WaitOutcome::Completed),
            Some(_) => None,
        };
        outcome.inspect(|&outcome| wait.settle(world, outcome)).is_none()
    });
    over.iter().for_each(|&entity| world.despawn(entity));
    if !over.is_empty() {
        world.settle_directors();
    }
    let roster = world.resource_or_default::<Roster>();
    waits.append(&mut roster.waits);
    (roster.waits, roster.is_settling) = (waits, false);
}

/// Sprites, lights and the like have nothing to drain, so they show only while the effect plays.
fn show_other_layers(world: &mut World, entity: Entity, shows: bool) {
    let Some(effect) = world.get_mut::<Effect>(entity) else { return };
    match (shows, effect.root, effect.hidden.is_some()) {
        (true, _, true) => {
            effect.hidden.take().into_iter().flatten().for_each(|it| world.set_active(it, true));
        }
        (false, Some(root), false) => {
            let emits = |layer| world.subtree(layer).any(|it| world.get::<Emitter>(it).is_some());
            let mut layers = world.children(Some(root)).to_vec();
            layers.retain(|&layer| world.is_active(layer) && !emits(layer));
            layers.iter().for_each(|&layer| world.set_active(layer, false));
            if let Some(effect) = world.get_mut::<Effect>(entity) {
                effect.hidden = Some(layers);
            }
        }
        _ => {}
    }
}
