//! Unknown actions, and built-in ones whose target lacks the component that they need.

use cueline_engine::actions::Action;
use cueline_engine::animation::Animator;
use cueline_engine::assets::Place;
use cueline_engine::{Diagnostic, Entity, World};

use super::setup::settings_of;
use super::targets::emits;
use super::tree::Tree;
use super::{Context, fault};
use crate::OnSequence;
use crate::compile::Point;
use crate::director::WrittenPlaces;

/// Empty for a point that is no marker.
pub(super) fn action_of(point: &Point) -> &str {
    point.event.as_ref().and_then(|event| event.get("action")?.as_str()).unwrap_or_default()
}

pub(super) fn check_names(context: &mut Context<'_>) {
    let Context { world, stage, places, faults, .. } = context;
    for timeline in &stage.timelines {
        for point in timeline.points.iter().filter(|it| !timeline.tracks[it.track as usize].muted) {
            if point.action.is_some_and(|action| world.action(action).is_none()) {
                faults.push(unknown(world, action_of(point), &places.marker(timeline, point)));
            }
        }
    }
    let hooks = match world.resource::<WrittenPlaces>() {
        Some(written) => written.hooks.clone(),
        None => {
            let mut hooks = Vec::new();
            for (_, playing) in stage.playings() {
                let Some(own) = world.get::<OnSequence>(playing.entity) else { continue };
                let names = own.actions().filter(|_| playing.own.is_some());
                hooks.extend(names.map(|name| (name.clone(), playing.timeline.place.clone())));
            }
            hooks
        }
    };
    for (name, place) in hooks.iter().filter(|(name, _)| !name.is_empty()) {
        if world.actions().all(|action| action.name() != &**name) {
            faults.push(unknown(world, name, place));
        }
    }
}

fn unknown(world: &World, name: &str, place: &Place) -> Diagnostic {
    fault("unknown-action", format!("unknown action `{name}`"), place)
        .with_help("register it in the game and export `actions.json` again, or add it there")
        .with_suggestion(name, world.actions().map(Action::name))
}

pub(super) fn check_aims(context: &mut Context<'_>) {
    for (tree, playing) in context.stage.playings() {
        for point in playing.timeline.points.iter().filter(|point| point.action.is_some()) {
            let Some(target) = playing.target(point.track) else { continue };
            let Some(fault) = misaimed(context.world, tree, point, target) else { continue };
            // Even a timeline that nothing plays knows its own labels.
            if fault.code() == Some("no-such-label") || context.is_certain(tree, target) {
                let place = context.places.marker(&playing.timeline, point);
                context.faults.push(fault.at(place));
            }
        }
    }
}

fn misaimed(world: &World, tree: &Tree, marker: &Point, target: Entity) -> Option<Diagnostic> {
    let param = |key: &str| marker.params().get(key)?.as_str();
    let action = action_of(marker);
    let lacks = |code, what: &str, help: &str| {
        let message = format!("`{}` has no {what} for `{action}`", world.path(target));
        Some(Diagnostic::warning(message).with_code(code).with_help(help))
    };
    match action {
        "engine.playClip" => match world.get::<Animator>(target) {
            Some(animator) => animator.clips().find(param("clip")?).err(),
            None => lacks("unfit-track", "animator", "give it a `model` or an `animator`"),
        },
        "emitter.burst" if !emits(world, target) => {
            lacks("unfit-track", "emitter", "give it an `emitter`")
        }
        "director.play" | "director.pause" | "director.stop" | "director.restart"
        | "director.skip" | "director.release" | "director.seek" => {
            let settings = settings_of(world, target);
            let own = (target == tree.director).then_some(&tree.settings);
            let Some(settings) = own.or(settings.as_ref()) else {
                return lacks("no-director", "director", "aim the track at an entity that has one");
            };
            let label = param("to").filter(|_| action == "director.seek")?;
            // After a `next`, the label may be another timeline's.
            let timeline =
                world.assets().get(&settings.timeline).filter(|it| it.next.is_empty())?;
            timeline.label(label).err().filter(|_| label.trim().parse::<f64>().is_err())
        }
        _ => None,
    }
}
