//! Keeping the two hierarchies alike.

use std::borrow::Cow;

use bevy_camera::Camera;
use bevy_camera::visibility::Visibility;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_mesh::Mesh3d;
use bevy_transform::components::Transform;

use super::links::{Link, Mirrored, Originals, Spawned, Twins, is_shown, join, original, twin};
use super::{actors, joints, lights};
use crate::convert::Convert;
use crate::{Director, engine};

/// On each entity at the top of a scene.
#[derive(Component)]
#[relationship(relationship_target = SceneEntities)]
struct InScene(Entity);

#[derive(Component)]
#[relationship_target(relationship = InScene, linked_spawn)]
struct SceneEntities(Vec<Entity>);

#[derive(Default)]
struct State {
    /// The version of the mirror's hierarchy that Bevy's was last made like.
    version: u64,
    /// The entity that has the latest scene.
    scene: Option<Entity>,
}

/// What the journal and saves call an entity.
pub(crate) fn name_of(entity: EntityRef<'_>) -> Cow<'_, str> {
    let timeline = || entity.get::<Director>()?.timeline.path()?.path().file_name()?.to_str();
    match (entity.get::<Name>(), timeline()) {
        (Some(name), _) => name.as_str().into(),
        (_, Some(file)) => format!("@{}", file.split('.').next().unwrap_or(file)).into(),
        _ if entity.contains::<Camera>() => "@camera".into(),
        _ => "@".into(),
    }
}

/// The twin of one of the game's entities, made with those of its ancestors if there is none yet.
pub(crate) fn adopt(
    engine: &mut engine::World,
    bevy: &mut World,
    entity: Entity,
) -> Option<engine::Entity> {
    twin(engine, entity).or_else(|| {
        let parent = bevy.get::<ChildOf>(entity).map(ChildOf::parent);
        let parent = parent.and_then(|parent| adopt(engine, bevy, parent));
        let it = bevy.get_entity(entity).ok()?;
        let twin = engine.ecs_mut().spawn(());
        engine.enroll(twin, &name_of(it), parent);
        engine.set_active(twin, is_shown(it));
        join(
            engine,
            bevy,
            twin,
            Link { original: entity, parent, is_adopted: true, is_open: false },
        );
        take_parts(engine, bevy, twin);
        Some(twin)
    })
}

/// As [`adopt`], with all below it that a path of names leads to.
pub(crate) fn adopt_tree(
    engine: &mut engine::World,
    bevy: &mut World,
    entity: Entity,
) -> Option<engine::Entity> {
    let twin = adopt(engine, bevy, entity)?;
    if !std::mem::replace(&mut engine.get_mut::<Link>(twin)?.is_open, true) {
        take_parts(engine, bevy, twin);
        for child in Vec::from_iter(bevy.get::<Children>(entity).into_iter().flatten().copied()) {
            adopt_if_reachable(engine, bevy, child);
        }
    }
    Some(twin)
}

fn adopt_if_reachable(engine: &mut engine::World, bevy: &mut World, entity: Entity) {
    let parent = bevy.get::<ChildOf>(entity).and_then(|it| twin(engine, it.parent()));
    let parent = parent.and_then(|it| engine.get::<Link>(it).map(|link| *link));
    if parent.is_some_and(|it| it.is_open && !actors::is_node(bevy, it.original, entity))
        && bevy.get::<Name>(entity).is_some()
    {
        adopt_tree(engine, bevy, entity);
    }
}

/// Joins a twin that a save has brought back to the game's entity that it stands for, and puts that
/// back under its parent.
pub(crate) fn readopt(
    engine: &mut engine::World,
    bevy: &mut World,
    (twin, is_open): (engine::Entity, bool),
    entity: Entity,
) {
    let parent = engine.parent(twin);
    let above = parent.and_then(|parent| show(engine, bevy, parent));
    set_parent(bevy, entity, above);
    join(engine, bevy, twin, Link { original: entity, parent, is_adopted: true, is_open });
    lights::forget(engine, twin);
    take_parts(engine, bevy, twin);
}

/// Has the originals of a scene follow their twins, to which a save may have given other ids.
pub(crate) fn rejoin(engine: &mut engine::World, bevy: &mut World) {
    let mut all = engine.ecs().query::<(engine::Entity, &Link)>();
    let moved = all.iter().filter(|(it, link)| twin(engine, link.original) != Some(*it));
    let moved = Vec::from_iter(moved.map(|(twin, link)| (twin, *link)));
    drop(all);
    for (twin, link) in moved {
        // No twin is its own parent, so the next write looks at this one's.
        join(engine, bevy, twin, Link { parent: Some(twin), ..link });
    }
}

/// Gives a twin the counterparts of its original's components, where it lacks them.
fn take_parts(engine: &mut engine::World, bevy: &mut World, twin: engine::Entity) {
    let Some(link) = engine.get::<Link>(twin).map(|link| *link) else { return };
    let Ok(entity) = bevy.get_entity(link.original) else { return };
    let has = |engine: &engine::World| engine.get::<engine::Transform>(twin).is_some();
    if let Some(transform) = entity.get::<Transform>().filter(|_| !has(engine)) {
        engine.insert(twin, transform.to_engine());
    }
    if entity.contains::<Mesh3d>() && engine.get::<engine::visual::Material>(twin).is_none() {
        engine.insert(twin, engine::visual::Material::default());
    }
    lights::take(engine, entity, twin);
    if link.is_adopted && link.is_open {
        actors::cast(engine, bevy, entity, twin);
    }
    joints::bind(engine, bevy, twin);
}

/// Follows what has happened in Bevy to the entities that were `touched`.
pub(super) fn read(engine: &mut engine::World, bevy: &mut World, mut touched: Vec<Entity>) {
    let mut seen = EntityHashSet::new();
    touched.retain(|&it| seen.insert(it));
    // The living come first, since one may have been moved out from under one that is gone.
    let gone = Vec::from_iter(touched.extract_if(.., |it| bevy.get_entity(*it).is_err()));
    // Parents come first, since one may have changed places with its child.
    let parent = |it: &Entity| bevy.get::<ChildOf>(*it).map(ChildOf::parent);
    touched.sort_by_cached_key(|&it| std::iter::successors(Some(it), parent).count());
    for entity in touched {
        twin(engine, entity).map(|twin| refresh(engine, bevy, entity, twin));
        adopt_if_reachable(engine, bevy, entity);
    }
    for entity in gone {
        twin(engine, entity).into_iter().for_each(|twin| engine.despawn(twin));
    }
}

fn refresh(
    engine: &mut engine::World,
    bevy: &mut World,
    entity: Entity,
    twin: engine::Entity,
) -> Option<()> {
    let parent = bevy.get::<ChildOf>(entity).map(ChildOf::parent);
    let parent = parent.and_then(|parent| adopt(engine, bevy, parent));
    if std::mem::replace(&mut engine.get_mut::<Link>(twin)?.parent, parent) != parent {
        engine.set_parent(twin, parent);
    }
    let name = name_of(bevy.entity(entity));
    if name != engine.name(twin) {
        engine.set_name(twin, &name);
    }
    let is_shown = is_shown(bevy.entity(entity));
    if std::mem::replace(&mut bevy.get_mut::<Mirrored>(entity)?.is_active, is_shown) != is_shown {
        engine.set_active(twin, is_shown);
    }
    take_parts(engine, bevy, twin);
    Some(())
}

/// The original of a twin, spawned with those of its ancestors if there is none yet.
#[inline]
pub(crate) fn show(
    engine: &mut engine::World,
    bevy: &mut World,
    twin: engine::Entity,
) -> Option<Entity> {
    original(engine, twin).or_else(|| spawn(engine, bevy, twin))
}

/// As [`show`], for the director and the target of a marker.
#[inline]
pub(crate) fn show_both(
    engine: &mut engine::World,
    bevy: &mut World,
    twins: [engine::Entity; 2],
) -> Option<[Entity; 2]> {
    let version = engine.hierarchy_version();
    let known = engine.resource_or_default::<Originals>();
    if let [Some(one), Some(other)] = twins.map(|twin| known.get(version, twin)) {
        return Some([one, other]);
    }
    let found = [show(engine, bevy, twins[0])?, show(engine, bevy, twins[1])?];
    let (version, known) = (engine.hierarchy_version(), engine.resource_or_default::<Originals>());
    twins.into_iter().zip(found).for_each(|(twin, original)| known.note(version, twin, original));
    Some(found)
}

fn spawn(engine: &mut engine::World, bevy: &mut World, twin: engine::Entity) -> Option<Entity> {
    engine.spawn_order(twin)?;
    let parent = engine.parent(twin);
    let above = parent.and_then(|parent| show(engine, bevy, parent));
    let transform = Transform::from_engine(engine.local_transform(twin).unwrap_or_default());
    let visibility =
        if engine.is_active(twin) { Visibility::Inherited } else { Visibility::Hidden };
    let name = Name::new(engine.name(twin).to_owned());
    let entity = bevy.spawn((Spawned, name, transform, visibility)).id();
    join(engine, bevy, twin, Link { original: entity, parent, is_adopted: false, is_open: true });
    let scene =
        engine.resource_or_default::<State>().scene.filter(|it| bevy.get_entity(*it).is_ok());
    let model = actors::model_of(engine, bevy, twin);
    let mut spawned = bevy.get_entity_mut(entity).ok()?;
    match (above, scene) {
        (Some(above), _) => _ = spawned.insert(ChildOf(above)),
        (None, Some(scene)) => _ = spawned.insert(InScene(scene)),
        (None, None) => {}
    }
    model.into_iter().for_each(|model| _ = spawned.insert(model));
    Some(entity)
}

/// Has the twins that are new at the top of the mirror be despawned with `scene`.
pub(crate) fn give_to_scene(engine: &mut engine::World, bevy: &mut World, scene: Entity) {
    engine.resource_or_default::<State>().scene = Some(scene);
    write(engine, bevy);
}

fn set_parent(bevy: &mut World, entity: Entity, parent: Option<Entity>) {
    let parent = parent.filter(|it| bevy.get_entity(*it).is_ok()).map(ChildOf);
    match (bevy.get_entity_mut(entity).ok().filter(|it| it.get() != parent.as_ref()), parent) {
        (Some(mut entity), Some(parent)) => _ = entity.insert(parent),
        (Some(mut entity), None) => _ = entity.remove::<ChildOf>(),
        (None, _) => {}
    }
}

/// Makes Bevy's hierarchy like the mirror's, if that has changed.
pub(super) fn write(engine: &mut engine::World, bevy: &mut World) {
    let version = engine.hierarchy_version();
    if std::mem::replace(&mut engine.resource_or_default::<State>().version, version) == version {
        return;
    }
    for twin in Vec::from_iter(engine.entities()) {
        let (entity, parent) = (show(engine, bevy, twin), engine.parent(twin));
        let link = engine.get_mut::<Link>(twin).filter(|link| link.parent != parent);
        let Some((link, entity)) = link.zip(entity) else { continue };
        link.parent = parent;
        set_parent(bevy, entity, parent.and_then(|parent| original(engine, parent)));
    }
    let mut all =
        bevy.query_filtered::<(Entity, Has<Spawned>), (With<Mirrored>, Allow<Disabled>)>();
    let left = all.iter(bevy).filter(|(entity, _)| twin(engine, *entity).is_none());
    for (entity, is_spawned) in Vec::from_iter(left) {
        match bevy.get_entity_mut(entity) {
            Ok(entity) if is_spawned => entity.despawn(),
            Ok(mut entity) => _ = entity.remove::<Mirrored>(),
            Err(_) => {}
        }
    }
    let mut twins = std::mem::take(engine.resource_or_default::<Twins>());
    twins.0.retain(|entity, twin| original(engine, *twin) == Some(*entity));
    engine.insert_resource(twins);
}
