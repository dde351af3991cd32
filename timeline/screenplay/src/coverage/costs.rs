//! The rules of continuity editing, as costs. A second of a shot that misses the point costs about 4.

use std::ops::Range;

use serde_json::Value;

use super::scout::Scout;
use super::{Moment, SHORTEST_SHOT, Setup, Want};
use crate::brief::Brief;
use crate::chance::Chance;
use crate::direction::Size;

const MISSED: f64 = 4.0;
/// What only the lack of any other way excuses.
const FORBIDDEN: f64 = 200.0;
/// The seconds of a speech in which the listener is worth seeing. In a very long one they come round again.
const REACTION: Range<f64> = 4.0..7.5;

/// For how long a shot lasts.
pub fn length(seconds: f64) -> f64 {
    let hurried =
        if seconds < SHORTEST_SHOT - 1e-3 { FORBIDDEN } else { 2.0 * (2.5 - seconds).max(0.0) };
    let dragging = (seconds - 5.5).clamp(0.0, 12.0);
    hurried + 0.12 * (dragging * dragging)
}

/// For the seed's liking of a shot that begins at a moment, and for its being there already.
pub fn taste(brief: &Brief<'_>, moment: &str, rig: &Value, name: &str) -> f64 {
    0.8 * brief.chance.of(&[moment, name]) - 4.0 * f64::from(brief.pins.get(moment) == Some(&rig))
}

/// What the seed adds to each second of a moment, for a group, a shoulder, and a medium or a close
/// single. A part of it holds for the whole take.
pub fn whims(chance: Chance, moment: &str) -> [f64; 4] {
    ["group", "over", "medium", "close"]
        .map(|kind| 0.35 * chance.of(&[kind]) + 0.7 * chance.of(&[moment, kind]))
}

/// For the cut between two setups.
pub fn cut(scout: &mut Scout<'_>, layout: usize, from: usize, to: usize) -> f64 {
    let seen = [from, to].map(|it| scout.see(layout, it));
    let jars = seen[0]
        .framed
        .as_ref()
        .zip(seen[1].framed.as_ref())
        .is_some_and(|(one, other)| one.jars_with(other));
    let (one, other) = (scout.setup(from), scout.setup(to));
    let is_reverse = one.frame.len() + other.frame.len() == 2
        && one.other() == Some(other.frame[0])
        && other.other() == Some(one.frame[0]);
    match () {
        _ if from == to => 2.0 * MISSED,
        _ if jars => FORBIDDEN,
        _ if is_reverse && one.scale() == other.scale() => 0.0,
        _ if is_reverse => 0.7,
        _ if one.frame == other.frame => 1.8,
        _ => 0.4,
    }
}

/// For each second of a moment that a setup shows.
pub fn each_second(
    scout: &mut Scout<'_>,
    moment: &Moment,
    scene: &Range<f64>,
    setup: usize,
) -> f64 {
    let flaw = moment.layouts.map(|it| scout.see(it, setup).flaw).into_iter().fold(0.0, f64::max);
    // A group that is seen from the far side has changed places.
    let is_group = scout.setup(setup).frame.len() > 1;
    let flaw = flaw + if is_group { 2.0 * scout.against(moment.layouts[1], setup) } else { 0.0 };
    let (chosen, setup) = (scout.chosen(moment), scout.setup(setup));
    if let Some(chosen) = chosen {
        let is_it =
            (&chosen.frame, chosen.over, chosen.size) == (&setup.frame, setup.over, setup.size);
        return flaw + if is_it { 0.0 } else { FORBIDDEN };
    }
    let is_master = setup.frame.len() == scout.company.len() && setup.size == Size::Full;
    // A near shot is set up for people who stand still.
    let is_near = setup.frame.len() == 1 && setup.size < Size::Full;
    let is_upset = |it: &usize| {
        is_near && (setup.frame[0] == *it || setup.other() == Some(*it))
            || !setup.frame.contains(it)
    };
    let unsteady = if moment.movers.iter().any(is_upset) { MISSED } else { 0.0 };
    // A short scene has no time to get close.
    let progress = (moment.start - scene.start) / (scene.end - scene.start).max(25.0);
    let kind = match () {
        _ if !is_near => 0,
        _ if setup.over.is_some() => 1,
        _ => 2 + usize::from(setup.size < Size::Medium),
    };
    flaw + unsteady + moment.whims[kind] + unfitness(setup, is_master, moment.want, progress)
}

fn unfitness(setup: &Setup, is_master: bool, want: Want, progress: f64) -> f64 {
    let (shows, is_single) = (|part: usize| setup.frame.contains(&part), setup.frame.len() == 1);
    match want {
        Want::Opening if is_master => 0.0,
        Want::Opening => 3.0 * MISSED,
        Want::Group if is_master => 0.0,
        Want::Group => 0.6,
        Want::Anything => 0.0,
        Want::Pair(_) if is_master => 0.9,
        Want::Pair([one, other]) if shows(one) && shows(other) => 0.0,
        Want::Face { who, .. } if is_single && shows(who) => 0.0,
        Want::Face { who, .. } if shows(who) => 0.7,
        Want::Figure(who) if shows(who) => {
            0.7 * (3.0 - setup.scale()).abs() + if is_single { 0.0 } else { 0.3 }
        }
        Want::Speech { speaker, listener, spoken, is_charged } => {
            let closeness = 2.0 - 1.1 * progress - 0.4 * f64::from(is_charged);
            let misfit = 0.8 * (setup.scale() - closeness.max(1.0)).abs();
            let is_long = REACTION.contains(&(spoken % REACTION.end));
            match () {
                _ if is_master => 0.9 + 0.6 * progress,
                _ if shows(speaker) && !is_single => {
                    0.55 + 0.3 * progress + 0.5 * f64::from(!listener.is_some_and(shows))
                }
                _ if shows(speaker) => {
                    misfit + 0.7 * f64::from(setup.other() != listener) + 0.8 * f64::from(is_long)
                }
                _ if is_long && listener.is_some_and(shows) && setup.other() == Some(speaker) => {
                    misfit + 0.1
                }
                _ if setup.over == Some(speaker) => 0.75 * MISSED,
                _ => MISSED,
            }
        }
        _ => MISSED,
    }
}
