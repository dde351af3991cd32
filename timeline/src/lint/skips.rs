//! Lasting markers that a skip cannot reach.

use cueline_engine::assets::Place;
use cueline_engine::{Entity, World};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::flow::Course;
use super::markers::action_of;
use super::tree::{Clip, Playing, Tree};
use super::{Context, fault};
use crate::compile::{Direction, Point};

/// What becomes of a marker on a skip, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    CutOff,
    JumpedOver,
    Delivered,
}

pub(super) fn check(context: &mut Context<'_>) {
    context.stage.trees.iter().for_each(|tree| check_reach(context, tree));
    check_own_clocks(context);
}

/// The lasting markers that would fire if this timeline played forward by itself.
fn lasting_markers<'a>(world: &World, tree: &Tree, playing: &'a Playing) -> Vec<&'a Point> {
    let is_lasting = |point: &&Point| {
        let Some((_, target)) = playing.track(point.track) else { return false };
        let is_own = target.is_some_and(|it| it == playing.entity || it == tree.director);
        let action = point.action.and_then(|action| world.action(action));
        let by_default = action.is_some_and(|it| it.is_lasting(point.params(), is_own));
        point.direction != Direction::Reverse
            && playing.timeline.clamp(point.time) == point.time
            && point.lasting.unwrap_or(by_default)
    };
    playing.timeline.points.iter().filter(is_lasting).collect()
}

fn check_reach(context: &mut Context<'_>, tree: &Tree) {
    let mut courses = FxHashMap::default();
    // A child may be split among clips, so a marker is judged by the best of them.
    let mut fates = IndexMap::<_, _, FxBuildHasher>::default();
    for (index, playing) in tree.playings.iter().enumerate() {
        let top = &tree.playings[playing.top].timeline;
        for marker in lasting_markers(context.world, tree, playing) {
            let (course, reach) = &*courses.entry(playing.top).or_insert_with(|| {
                let course = Course::new(top);
                let reach = course.reach(false);
                (course, reach)
            });
            let showings = tree.outermost(index, marker.time..marker.time).into_iter();
            let fate = showings.map(|at| {
                let is_met = !top.skippable || !at.is_empty() || course.delivers(reach, at.start);
                if is_met { Fate::Delivered } else { Fate::JumpedOver }
            });
            let fate = fate.max().unwrap_or(Fate::CutOff);
            let key = (playing.entity, std::ptr::from_ref(marker));
            let best = fates.entry(key).or_insert((fate, playing, marker));
            best.0 = fate.max(best.0);
        }
    }
    for (fate, playing, marker) in fates.into_values() {
        let (why, help) = match (fate, playing.clips.first()) {
            (Fate::JumpedOver, _) => (
                "a jump always passes over it",
                "give the jump `\"deliver\": true`, or move the marker".to_owned(),
            ),
            (Fate::CutOff, Some(Clip { place, .. })) => (
                "that part of its timeline is cut off",
                format!("move the marker, or lengthen the clip at {place} and what holds it"),
            ),
            _ => continue,
        };
        let (action, time) = (action_of(marker), marker.time.as_seconds());
        let message =
            format!("a skip cannot reach the lasting marker `{action}` at {time} s: {why}");
        let place = context.places.marker(&playing.timeline, marker);
        context.warn("unreachable-marker", &message, &place, &help);
    }
}

/// How a timeline starts a director that it does not drive.
struct Start {
    verb: &'static str,
    /// The outermost director that does it.
    by: Entity,
    place: Place,
}

/// A skip moves only the playheads that it drives, so it leaves such a director's markers ahead.
fn check_own_clocks(context: &mut Context<'_>) {
    // One that a clip has spawned is carried along by a skip.
    let is_free = |it: &&Tree| !it.is_bare && !context.stage.is_spawned(context.world, it.director);
    let at_stake = context.stage.trees.iter().filter(is_free).filter_map(|tree| {
        let first =
            |playing| Some((playing, *lasting_markers(context.world, tree, playing).first()?));
        Some((tree, tree.playings.iter().find_map(first)?))
    });
    let at_stake: Vec<_> = at_stake.collect();
    if at_stake.is_empty() {
        return;
    }
    let [played, enabled] = starts(context);
    for (tree, (playing, marker)) in at_stake {
        let above = context.world.lineage(tree.director).filter(|_| tree.settings.playing);
        let starts =
            played.get(&tree.director).into_iter().chain(above.filter_map(|it| enabled.get(&it)));
        for start in starts.flatten().filter(|start| start.by != tree.director) {
            let message = format!(
                "`{}` is {} here but runs by its own clock, so a skip cannot reach its lasting marker `{}`",
                context.world.path(tree.director),
                start.verb,
                action_of(marker)
            );
            let place = context.places.marker(&playing.timeline, marker);
            let help = format!("drive it with a sub-director clip; the marker is at {place}");
            context.faults.push(fault("own-clock", message, &start.place).with_help(help));
        }
    }
}

/// By entity: what plays its director, and what enables it and its descendants.
fn starts(context: &mut Context<'_>) -> [FxHashMap<Entity, Vec<Start>>; 2] {
    let [mut played, mut enabled] = <[FxHashMap<_, Vec<_>>; 2]>::default();
    let is_skippable = |(tree, it): &(&Tree, &Playing)| tree.playings[it.top].timeline.skippable;
    for (tree, playing) in context.stage.playings().filter(is_skippable) {
        let (by, timeline) = (tree.director, &*playing.timeline);
        for (index, track) in (0..).zip(&timeline.tracks) {
            if let ("activation", Some(target)) = (&*track.type_name, playing.target(index)) {
                let start = Start { verb: "enabled", by, place: track.place.clone() };
                enabled.entry(target).or_default().push(start);
            }
        }
        for marker in &timeline.points {
            let Some(target) = playing.target(marker.track) else { continue };
            let (starts, verb) = match action_of(marker) {
                "director.play" | "director.restart" => (&mut played, "played"),
                "setActive" if marker.params()["value"] == true => (&mut enabled, "enabled"),
                _ => continue,
            };
            let place = context.places.marker(timeline, marker);
            starts.entry(target).or_default().push(Start { verb, by, place });
        }
    }
    [played, enabled]
}
