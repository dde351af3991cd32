//! Scenes that would pass the limits on nested timelines and on prefabs.

use std::cmp::Reverse;
use std::ops::Range;

use cueline_engine::{Diagnostic, Entity, Time};
use rustc_hash::FxHashMap;

use super::stage::Instance;
use super::tree::{Playing, Tree};
use super::{Context, fault};
use crate::compile::Span;
use crate::effects::Effect;
use crate::sequencer::{
    MAX_ENTITIES, MAX_LIVE_NESTED_PLAYERS, MAX_NESTED_PLAYERS, MAX_NESTED_PLAYERS_IN_WORLD,
    NESTED_MAX_EFFECTS, NESTED_MAX_ENTITIES, NESTED_MAX_INSTANCES,
};

/// Past this many stretches in one timeline, a nested one counts at its peak throughout its clip.
const MAX_STRETCHES: usize = 200_000;

/// Stretches of a timeline, each with how many of something it adds.
type Load = Vec<(Range<Time>, u64)>;

pub(super) fn check(context: &mut Context<'_>) {
    check_players(context);
    check_prefabs(context);
}

fn check_players(context: &mut Context<'_>) {
    let mut in_world = 0u64;
    for tree in context.stage.trees.iter().filter(|tree| tree.playings.len() > 1) {
        let (totals, peaks) = (totals(tree), peaks(tree, 1, |_, _| 0));
        for (top, playing) in tree.playings.iter().enumerate().filter(|(at, it)| it.top == *at) {
            let before = in_world;
            if tree.runs_at_once(context.world, playing) {
                in_world += totals[top].min(MAX_NESTED_PLAYERS.into());
            }
            let world_total = if in_world > before { in_world } else { 0 };
            let passed = [
                (totals[top], MAX_NESTED_PLAYERS, "this director would play", ""),
                (peaks[top], MAX_LIVE_NESTED_PLAYERS, "this director would play", " at once"),
                (world_total, MAX_NESTED_PLAYERS_IN_WORLD, "the world would have", ""),
            ];
            let Some((_, limit, who, when)) = passed.iter().find(|it| it.0 > it.1.into()) else {
                continue;
            };
            let children =
                tree.playings.iter().zip(&totals).filter(|(it, _)| it.parent == Some(top));
            let largest = children.min_by_key(|(_, total)| Reverse(**total));
            let place = largest.and_then(|(it, _)| Some(&it.clips.first()?.place));
            let message = format!("{who} more than the limit of {limit} nested timelines{when}");
            let fault = fault("depth-limit", message, place.unwrap_or(&playing.timeline.place))
                .with_outcome("clips are ignored")
                .with_help("play fewer, or repeat a timeline with `loop` in place of many clips");
            context.faults.push(fault);
        }
    }
}

/// By playing: how many timelines one run of it plays within itself.
fn totals(tree: &Tree) -> Vec<u64> {
    let mut totals = vec![0u64; tree.playings.len()];
    for (index, playing) in tree.playings.iter().enumerate().rev() {
        if let Some(parent) = playing.parent {
            let all = totals[index].saturating_add(1).saturating_mul(playing.clips.len() as u64);
            totals[parent] = totals[parent].saturating_add(all);
        }
    }
    totals
}

/// By playing: the most that it has at once, if each nested timeline counts as `each` and each
/// span as `weight` says.
fn peaks(tree: &Tree, each: u64, weight: impl Fn(&Playing, &Span) -> u64) -> Vec<u64> {
    let mut loads = vec![Load::new(); tree.playings.len()];
    let mut peaks = vec![0; tree.playings.len()];
    for (index, playing) in tree.playings.iter().enumerate().rev() {
        let (mut load, duration) = (std::mem::take(&mut loads[index]), playing.timeline.duration());
        let spans = playing.timeline.spans.iter().map(|it| (it.start..it.end, weight(playing, it)));
        load.extend(spans);
        load.retain(|(stretch, count)| *count > 0 && stretch.start <= duration);
        peaks[index] = peak(&load);
        let Some(outer) = playing.parent.map(|parent| &mut loads[parent]) else { continue };
        for clip in &playing.clips {
            let (window, is_too_many) = (&clip.window, outer.len() + load.len() > MAX_STRETCHES);
            if window.loops || window.speed == 0.0 || is_too_many {
                outer.push((window.start..window.end, peaks[index].saturating_add(each)));
            } else {
                let shown = load.iter().filter_map(|it| Some((clip.show(&it.0, duration)?, it.1)));
                outer.push((window.start..window.end, each));
                outer.extend(shown);
            }
        }
    }
    peaks
}

fn peak(load: &Load) -> u64 {
    let edges = load.iter().flat_map(|(stretch, count)| {
        [(stretch.start, i128::from(*count)), (stretch.end, -i128::from(*count))]
    });
    // At one instant the ends come first, as in play.
    let mut edges: Vec<_> = edges.collect();
    edges.sort_unstable();
    let sums = edges.iter().scan(0, |sum, (_, change)| {
        *sum += change;
        Some(*sum)
    });
    u64::try_from(sums.max().unwrap_or(0)).unwrap_or(u64::MAX)
}

fn check_prefabs(context: &mut Context<'_>) {
    let (world, stage) = (&*context.world, context.stage);
    if stage.instances.is_empty() {
        return;
    }
    let own = || world.entities().filter(|&it| !stage.is_spawned(world, it));
    let effects = own().filter(|&it| world.get::<Effect>(it).is_some()).count() as u64;
    let is_nested = stage.instances.values().any(|instance| instance.depth > 1);
    let most_entities = if is_nested { NESTED_MAX_ENTITIES } else { MAX_ENTITIES };
    let entities = own().count() as u64;
    let mut found =
        check_spawned(context, "entities", entities, most_entities.into(), |it| it.entities);
    if is_nested {
        let [instances, most_effects] =
            [NESTED_MAX_INSTANCES, NESTED_MAX_EFFECTS].map(|it| it as u64);
        found = found
            .or_else(|| check_spawned(context, "instances", 0, instances, |_| 1))
            .or_else(|| check_spawned(context, "effects", effects, most_effects, |it| it.effects));
    }
    context.faults.extend(found);
}

/// The fault of a world that has `present` `things`, and whose prefabs take it past `limit`.
fn check_spawned(
    context: &Context<'_>,
    things: &str,
    mut present: u64,
    limit: u64,
    size: impl Fn(&Instance) -> u64,
) -> Option<Diagnostic> {
    let (world, stage) = (&*context.world, context.stage);
    let holder = |tree: &Tree| stage.instance_around(world, tree.director);
    let mut trees: Vec<_> = stage.trees.iter().map(|tree| (tree, holder(tree))).collect();
    trees.sort_by_key(|(_, holder)| Reverse(holder.map(|(_, instance)| instance.depth)));
    // What the directors in each instance spawn in their turn. The deepest are counted first.
    let mut within = FxHashMap::<Entity, u64>::default();
    for (tree, holder) in trees {
        let weight = |playing: &Playing, span: &Span| {
            stage.instance_of(world, playing, span).map_or(0, |(entity, instance)| {
                size(instance).saturating_add(within.get(&entity).copied().unwrap_or(0))
            })
        };
        let most = peaks(tree, 0, weight).into_iter().max().unwrap_or(0);
        if let Some((entity, _)) = holder {
            let sum = within.entry(entity).or_default();
            *sum = sum.saturating_add(most);
        } else if most > 0 && present.saturating_add(most) > limit {
            let message = format!("prefabs would pass the limit of {limit} {things}");
            let first = tree.playings.iter().find_map(|playing| {
                playing.timeline.spans.iter().find_map(|it| stage.instance_of(world, playing, it))
            });
            let fault =
                fault("spawn-limit", message, &first?.1.place).with_outcome("some are not spawned");
            return Some(fault.with_help("spawn fewer at once"));
        } else if tree.runs_at_once(world, &tree.playings[0]) {
            present += most;
        }
    }
    None
}
