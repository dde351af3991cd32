//! Faults in how directors are nested, and directors that disable themselves.

use std::ops::Range;

use cueline_engine::{Entity, Time, World};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::conditions::can_all_hold;
use super::markers::action_of;
use super::tree::{Clip, Playing, Tree, overlap};
use super::{Context, fault};
use crate::compile::{FlowKind, Timeline, flag};

pub(super) fn check(context: &mut Context<'_>) {
    context.faults.extend_from_slice(&context.stage.faults);
    for tree in &context.stage.trees {
        context.faults.extend(tree.faults.iter().cloned());
        for playing in &tree.playings {
            check_self_disabling(context, tree, playing);
            if playing.parent.is_some() {
                check_nested_flow(context, &playing.timeline);
            }
        }
    }
    check_diamonds(context);
}

fn check_nested_flow(context: &mut Context<'_>, timeline: &Timeline) {
    let help = "move it to the outermost timeline";
    for item in timeline.flow.iter().filter(|it| !timeline.tracks[it.track as usize].muted) {
        if matches!(item.kind, FlowKind::Jump { .. }) {
            let message = "a jump in a nested timeline is ignored";
            context.warn("nested-flow", message, &item.place, help);
        }
    }
    if !timeline.next.is_empty() {
        let place = context.places.next(timeline);
        context.warn("nested-flow", "`next` in a nested timeline is ignored", &place, help);
    }
}

/// Only the outermost director freezes: a child that is switched off is still driven.
fn check_self_disabling(context: &mut Context<'_>, tree: &Tree, playing: &Playing) {
    let Context { world, places, faults, .. } = context;
    let timeline = &playing.timeline;
    let is_own = |track| world.lineage(tree.director).any(|it| playing.target(track) == Some(it));
    let mut report = |what: &str, time: Time, place| {
        let (path, time) = (world.path(tree.director), time.as_seconds());
        let message = format!(
            "{what} switches off its own director, `{path}`, at {time} s; that then stands still"
        );
        let help = "put the director on an entity above the one that is switched";
        faults.push(fault("self-disabled", message, &place).with_help(help));
    };
    for (index, track) in (0..).zip(&timeline.tracks) {
        if &*track.type_name == "activation"
            && is_own(index)
            && let Some(time) = first_time_off(timeline, index)
        {
            report("an activation track", time, track.place.clone());
        }
    }
    for marker in timeline.points.iter().filter(|it| action_of(it) == "setActive") {
        let is_early = (Time::ZERO..timeline.duration()).contains(&marker.time);
        if is_early && flag(&marker.params()["value"]) == Some(false) && is_own(marker.track) {
            report("a `setActive` marker", marker.time, places.marker(timeline, marker));
        }
    }
}

/// The first time before the timeline's end at which an activation track has its target off.
fn first_time_off(timeline: &Timeline, track: u32) -> Option<Time> {
    let own = timeline.spans.iter().filter(|span| span.track == track);
    let (outside, mut spans): (Vec<_>, Vec<_>) = own.partition(|it| it.start == -Time::FOREVER);
    spans.sort_by_key(|span| span.start);
    let on_until = spans.iter().fold(Time::ZERO, |until, span| {
        if span.start <= until { until.max(span.end) } else { until }
    });
    (!outside.is_empty() && on_until < timeline.duration()).then_some(on_until)
}

/// One stretch of the outermost timeline in which a clip drives a director.
struct Use<'a> {
    stretch: Range<Time>,
    tree: &'a Tree,
    playing: &'a Playing,
    clip: &'a Clip,
}

impl Tree {
    /// Whether this playing runs from the scene's first instant, with nobody to start it.
    pub(super) fn runs_at_once(&self, world: &World, playing: &Playing) -> bool {
        playing.top == 0 && self.settings.playing && world.is_enabled(self.director)
    }
}

fn check_diamonds(context: &mut Context<'_>) {
    let (world, stage) = (&*context.world, context.stage);
    let mut uses = IndexMap::<Entity, Vec<Use<'_>>, FxBuildHasher>::default();
    for (tree, playing) in stage.playings().filter(|(_, playing)| playing.own.is_some()) {
        let Some(parent) = playing.parent else { continue };
        for clip in &playing.clips {
            let stretches = tree.outermost(parent, clip.window.start..clip.window.end);
            let own = stretches.into_iter().map(|stretch| Use { stretch, tree, playing, clip });
            uses.entry(playing.entity).or_default().extend(own);
        }
    }
    let is_at_once = |it: &Use<'_>| {
        it.tree.runs_at_once(world, it.playing) && !stage.is_spawned(world, it.tree.director)
    };
    let clash = |one: &Use<'_>, other: &Use<'_>| {
        let is_one_clock = match std::ptr::eq(one.tree, other.tree) {
            true => one.playing.top == other.playing.top,
            false => is_at_once(one) && is_at_once(other),
        };
        is_one_clock
            && overlap(&one.stretch, &other.stretch)
            && !std::ptr::eq(one.clip, other.clip)
            && can_all_hold(one.playing.conditions.iter().chain(&other.playing.conditions))
    };
    for (director, mut uses) in uses {
        uses.sort_by_key(|it| it.stretch.start);
        for (at, later) in uses.iter().enumerate() {
            let mut earlier = uses[..at].iter().rev().take(super::writes::MAX_RIVALS);
            if let Some(earlier) = earlier.find(|earlier| clash(earlier, later)) {
                let (path, time) = (world.path(director), later.stretch.start.as_seconds());
                let message = format!(
                    "two clips drive `{path}` at {time} s, in a diamond; only one of them plays it"
                );
                let help =
                    format!("remove or move this clip, or the one at {}", earlier.clip.place);
                context.faults.push(fault("diamond", message, &later.clip.place).with_help(help));
            }
        }
    }
}
