//! Spawning an effect's layers, and giving them its time.

use cueline_engine::assets::Place;
use cueline_engine::hecs::Ref;
use cueline_engine::particles::{Burst, Emitter};
use cueline_engine::time::Anchor;
use cueline_engine::{Diagnostic, Entity, Time, World};
use smallvec::SmallVec;

use super::component::{no_layer, parse_override};
use super::{Effect, EffectFile};
use crate::{Director, Looping, Timeline};

/// Spawns the layers and the director of the effect on `entity`, in place of any that it has.
pub(super) fn spawn(world: &mut World, entity: Entity) {
    let Some(effect) = world.get::<Effect>(entity).map(|it| Effect::clone(&it)) else { return };
    effect.root.into_iter().for_each(|old| world.despawn(old));
    let assets = world.assets();
    let parts = assets
        .get(&effect.file)
        .and_then(|file| Some((assets.get(&file.layers)?, assets.get(&file.timeline)?, file)));
    // Its file failed to load, which has been reported.
    let Some((layers, timeline, file)) = parts else {
        return drop(world.ecs_mut().remove_one::<Effect>(entity));
    };
    let root = layers.spawn(world, "Effect", Some(entity));
    let mut faults = Vec::new();
    for (layer, name, value) in &effect.overrides {
        faults.extend(apply(world, root, &file, (layer, name, value)).err());
    }
    for (layer, time, count) in &timeline.bursts {
        match find(world, root, layer).and_then(|layer| world.get_mut::<Emitter>(layer)) {
            Some(emitter) => emitter.settings.bursts.push(Burst::new(*time, *count)),
            None => faults.push(Diagnostic::warning(format!("`{layer}` has no emitter to burst"))),
        }
    }
    let (clock, duration) = (world.clock().clone(), timeline.duration());
    let period = Some(duration).filter(|&duration| file.loops && duration > Time::ZERO);
    for layer in world.subtree(root).collect::<Vec<_>>() {
        if world.ecs_mut().remove_one::<Effect>(layer).is_ok() {
            let fault = format!("the layer `{}` cannot be an effect itself", world.name(layer));
            faults.push(Diagnostic::warning(fault));
        }
        if let Some(emitter) = world.get_mut::<Emitter>(layer) {
            let mut settings = emitter.settings.clone();
            if period.is_none() {
                settings.duration =
                    Some(settings.duration.map_or(duration, |own| own.min(duration)));
            }
            *emitter = Emitter::new(settings, &clock).into_layer(period);
        }
    }
    for fault in faults {
        world.diagnostics_mut().report(fault.at(Place::file(effect.file.path())));
    }

    let is_led = effect.is_led || effect.timekeeper.has_runs();
    let mut director = Director::new(file.timeline.clone());
    if period.is_some() {
        director = director.looping(Looping::Wrap);
    }
    let is_reloaded = effect.root.is_some();
    // One that has outlived its clip goes on by itself.
    let is_free = !effect.timekeeper.has_runs() && effect.timekeeper.has_started(&clock);
    if is_led && !is_free || effect.is_paused {
        director = director.paused();
    } else if is_reloaded {
        director = director.starting_at(playhead(effect.age(world), &timeline, period.is_some()));
    }
    world.insert(root, director);
    if let Some(effect) = world.get_mut::<Effect>(entity) {
        (effect.root, effect.is_led, effect.hidden) = (Some(root), is_led, None);
        effect.told.take_if(|_| is_reloaded);
        // A director sets off only with the next step, but code expects its effect to be playing.
        if effect.is_passing && !is_led && !effect.timekeeper.has_started(&clock) {
            effect.timekeeper.set_age(Anchor::new(clock.now(), Time::ZERO, 0.0));
        }
        effect.length = period.is_none().then_some(duration);
    }
    share_time(world, entity);
}

/// Where an effect of this age is in its timeline.
fn playhead(age: Time, timeline: &Timeline, loops: bool) -> Time {
    if loops { age.max(Time::ZERO).wrapped(timeline.duration()) } else { timeline.clamp(age) }
}

fn find(world: &World, root: Entity, path: &str) -> Option<Entity> {
    let mut names = path.split(['/', '\\']).filter(|name| !name.is_empty());
    names.try_fold(root, |above, name| world.child_named(Some(above), name))
}

fn apply(
    world: &mut World,
    root: Entity,
    file: &EffectFile,
    (layer, name, value): (&str, &str, &serde_json::Value),
) -> Result<(), Diagnostic> {
    let entity = find(world, root, layer).ok_or_else(|| no_layer(layer, &file.layer_names))?;
    let (property, value) = parse_override(world, name, value)?;
    if property.get(world, entity).is_none() {
        let message = format!("the layer `{layer}` has no `{name}` to override");
        return Err(Diagnostic::warning(message));
    }
    property.set(world, entity, &value);
    Ok(())
}

/// Has the layers of the effect on `entity` copy its time, which has just been changed.
pub(crate) fn share_time(world: &mut World, entity: Entity) {
    let Some(effect) = world.get_mut::<Effect>(entity) else { return };
    effect.is_led |= effect.timekeeper.has_runs();
    let (Some(root), leader) = (effect.root, effect.timekeeper.clone()) else { return };
    let clock = world.clock().clone();
    for (index, layer) in (0..).zip(world.subtree(root).collect::<SmallVec<[_; 16]>>()) {
        if let Some(emitter) = world.get_mut::<Emitter>(layer).filter(|it| it.is_layer()) {
            emitter.copy_time(&leader, index, &clock);
        }
    }
}

/// Whether `entity` has an emitter that takes its time from an effect.
pub(crate) fn is_layer(world: &World, entity: Entity) -> bool {
    world.get::<Emitter>(entity).is_some_and(|emitter| emitter.is_layer())
}

pub(super) fn effect_of(world: &World, director: Entity) -> Option<Ref<'_, Effect>> {
    world.get::<Effect>(world.parent(director)?).filter(|effect| effect.root == Some(director))
}
