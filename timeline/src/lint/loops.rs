//! Loops so short that each step would go round them many times.

use std::sync::Arc;

use cueline_engine::assets::Place;
use cueline_engine::{Diagnostic, Time, seconds};
use serde_json::Value;

use super::flow::Course;
use super::markers::action_of;
use super::setup::place_of;
use super::tree::{Playing, Tree};
use super::{Context, fault};
use crate::compile::Timeline;
use crate::playback::Looping;

/// Seconds of the world's time.
const SHORTEST_LAP: f64 = 0.001;
/// A loop that ends after this many laps costs little, however short they are.
const FEW_LAPS: f64 = 1024.0;

pub(super) fn check(context: &mut Context<'_>) {
    for tree in &context.stage.trees {
        // By playing: the most of its own seconds that pass in one of the world's.
        let mut rates = Vec::new();
        for playing in &tree.playings {
            let outer = playing.parent.map_or(tree.settings.speed.abs(), |parent| rates[parent]);
            let speeds = playing.clips.iter().map(|clip| clip.window.speed.abs());
            rates.push(outer * speeds.reduce(f64::max).unwrap_or(1.0));
            match playing.parent {
                Some(parent) => check_clips(context, playing, &tree.playings[parent], outer),
                None => check_outermost(context, tree, playing, outer),
            }
        }
    }
}

fn check_clips(context: &mut Context<'_>, playing: &Playing, parent: &Playing, rate: f64) {
    let duration = playing.timeline.duration();
    for clip in playing.clips.iter().filter(|clip| clip.window.loops) {
        let speed = clip.window.speed.abs();
        let length = clip.window.end.min(parent.timeline.duration()) - clip.window.start;
        if length.as_seconds() * speed > duration.as_seconds() * FEW_LAPS {
            context.faults.extend(short("this clip's loop", duration, rate * speed, &clip.place));
        }
    }
}

fn check_outermost(context: &mut Context<'_>, tree: &Tree, playing: &Playing, rate: f64) {
    let Context { world, places, faults, .. } = context;
    let (settings, timeline) = (&tree.settings, &playing.timeline);
    let duration = timeline.duration();
    let has_hold = |timeline: &Timeline| timeline.flow.iter().any(|it| it.hold().is_some());
    let is_endless = settings.laps.is_none_or(|laps| f64::from(laps) > FEW_LAPS);
    let repeats = settings.looping != Looping::Once && is_endless;
    if repeats && duration > Time::ZERO && !has_hold(timeline) {
        let place = place_of(world, tree.director).unwrap_or_else(|| timeline.place.clone());
        faults.extend(short("this director's loop", duration, rate, &place));
    }
    for (jump, length) in Course::new(timeline).loops() {
        faults.extend(short("this jump's loop", length, rate, &jump.place));
    }
    for marker in &timeline.points {
        let is_own = playing.target(marker.track) == Some(tree.director);
        let to = || match &marker.params()["to"] {
            Value::String(to) => {
                timeline.label(to).ok().or_else(|| to.trim().parse().ok().map(seconds))
            }
            to => to.as_f64().map(seconds),
        };
        let back_to = match action_of(marker) {
            "director.restart" if is_own => Some(Time::ZERO),
            "director.seek" if is_own && !marker.once => to().filter(|&to| to < marker.time),
            _ => None,
        };
        let length = back_to.map(|to| marker.time - to).filter(|_| !has_hold(timeline));
        if let Some(length) = length.filter(|&length| is_short(length, rate)) {
            let place = places.marker(timeline, marker);
            faults.extend(short("this marker's loop", length, rate, &place));
        }
    }
    // The way round through the first entry of each `next`, unless that has an `if`.
    let next = |it: &Arc<Timeline>| {
        let (handle, _) = it.next.first().filter(|(_, condition)| condition.is_none())?;
        world.assets().get(handle).filter(|_| !has_hold(it))
    };
    let mut length = Time::ZERO;
    for next in std::iter::successors(next(timeline), next).take(tree.playings.len()) {
        length += next.duration();
        if !is_short(length, rate) {
            break;
        }
        if Arc::ptr_eq(&next, timeline) {
            faults.extend(short("the loop through `next`", length, rate, &places.next(timeline)));
            break;
        }
    }
}

fn is_short(length: Time, rate: f64) -> bool {
    length >= Time::ZERO && length.as_seconds() < SHORTEST_LAP * rate
}

fn short(what: &str, length: Time, rate: f64, place: &Place) -> Option<Diagnostic> {
    is_short(length, rate).then(|| {
        fault("turn-limit", format!("{what} takes less than a millisecond"), place)
            .with_outcome("each step goes round it many times, and may be cut short")
            .with_help("make it longer or slower; times are in seconds")
    })
}
