//! A skeleton's nodes, which Bevy has as entities.
//!
//! Whatever the game does to them is the *base* that tracks blend over, so a clip eases in from an
//! `AnimationPlayer` that keeps running, and back out to it.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::Arc;

use bevy_animation::AnimationPlayer;
use bevy_camera::Camera;
use bevy_camera::visibility::Visibility;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_mesh::Mesh3d;
use bevy_mesh::morph::MorphWeights;
use bevy_transform::components::Transform;
use bevy_world_serialization::WorldAssetRoot;
use rustc_hash::FxHashMap;

use super::{Link, actors};
use crate::convert::Convert;
use crate::engine::animation::{Animator, Model, Skeleton};
use crate::engine::{self, hecs};
use crate::host::{self, Mirror};

/// On a twin that has a skeleton.
#[derive(Default)]
struct Joints {
    all: Vec<Joint>,
    /// Where an `AnimationPlayer` may be.
    roots: Vec<Entity>,
    hidden: Vec<usize>,
    was_posed: bool,
}

struct Joint {
    node: usize,
    entity: Entity,
    /// Where the game has it.
    base: engine::Transform,
    /// What Bevy last held.
    shown: engine::Transform,
    morphs: Option<Box<Morphs>>,
}

/// As for a joint's transform.
struct Morphs {
    base: Vec<f32>,
    shown: Vec<f32>,
}

/// The entity of the node that `twin` follows, if it follows one.
pub(crate) fn node_entity(engine: &engine::World, twin: engine::Entity) -> Option<Entity> {
    let (owner, node) = engine.socket_node(twin)?;
    Some(engine.get::<Joints>(owner)?.all.iter().find(|it| it.node == node)?.entity)
}

/// Finds the entity of each node, among those that Bevy has spawned so far.
pub(super) fn bind(
    engine: &mut engine::World,
    bevy: &mut World,
    twin: engine::Entity,
) -> Option<()> {
    let model = Arc::clone(engine.get::<Skeleton>(twin)?.model());
    let link = *engine.get::<Link>(twin)?;
    let owner = bevy.get_entity(link.original).ok()?;
    let mut roots = children(bevy, owner.id()).to_vec();
    if owner.contains::<WorldAssetRoot>() {
        // A glTF scene has an entity of its own, above its nodes.
        let scenes = roots.iter().filter(|&&it| actors::is_in_instance(bevy, owner, it));
        roots = scenes.flat_map(|&scene| children(bevy, scene)).copied().collect();
    }
    let found = find_nodes(bevy, &model, &roots);
    roots.push(link.original);

    let old = engine.ecs_mut().remove_one::<Joints>(twin).unwrap_or_default();
    let mut known = EntityHashMap::from_iter(old.all.into_iter().map(|it| (it.entity, it)));
    let (skeleton, mut all) = (engine.get_mut::<Skeleton>(twin)?, Vec::new());
    for (node, entity) in found {
        let joint = known.remove(&entity).unwrap_or_else(|| Joint::new(bevy, entity));
        skeleton.set_base_transform(node, &joint.base);
        joint.morphs.iter().for_each(|it| skeleton.set_base_morph_weights(node, &it.base));
        all.push(Joint { node, ..joint });
        // Bevy would draw from a camera that comes with a model.
        if let Some(mut camera) = bevy.get_mut::<Camera>(entity).filter(|_| !link.is_adopted) {
            camera.is_active = false;
        }
    }
    engine.insert(twin, Joints { all, roots, hidden: Vec::new(), was_posed: true });
    Some(())
}

fn children(bevy: &World, entity: Entity) -> &[Entity] {
    bevy.get::<Children>(entity).map_or(&[], |children| children)
}

/// Nodes are known by their parent and their name, as Bevy's glTF loader gives it.
fn find_nodes(bevy: &World, model: &Model, roots: &[Entity]) -> Vec<(usize, Entity)> {
    let mut nodes = FxHashMap::<_, VecDeque<usize>>::default();
    for (node, parent) in model.node_parents().into_iter().enumerate() {
        let name =
            model.node_name(node).map_or_else(|| format!("GltfNode{node}").into(), Cow::from);
        nodes.entry((parent, name)).or_default().push_back(node);
    }
    let (mut found, mut pending) =
        (Vec::new(), VecDeque::from_iter(roots.iter().map(|&it| (None, it))));
    while let Some((parent, entity)) = pending.pop_front() {
        let name = bevy.get::<Name>(entity).filter(|_| bevy.get::<Mesh3d>(entity).is_none());
        let namesakes = name.and_then(|name| nodes.get_mut(&(parent, name.as_str().into())));
        if let Some(node) = namesakes.and_then(VecDeque::pop_front) {
            found.push((node, entity));
            pending.extend(children(bevy, entity).iter().map(|&child| (Some(node), child)));
        }
    }
    found
}

impl Joint {
    fn new(bevy: &World, entity: Entity) -> Self {
        let base = bevy.get(entity).unwrap_or(&Transform::IDENTITY).to_engine();
        let weights = bevy.get::<MorphWeights>(entity).map(MorphWeights::weights);
        let morphs = weights.map(|it| Box::new(Morphs { base: it.to_vec(), shown: it.to_vec() }));
        Self { node: 0, entity, base, shown: base, morphs }
    }
}

fn any(engine: &engine::World) -> bool {
    engine.ecs().archetypes().any(hecs::Archetype::has::<Joints>)
}

pub(super) fn read(engine: &mut engine::World, bevy: &mut World) {
    if any(engine) {
        host::run(engine, bevy, read_bases);
    }
}

pub(super) fn write(engine: &mut engine::World, bevy: &mut World) {
    if any(engine) {
        host::run(engine, bevy, write_poses);
    }
}

fn read_bases(
    engine: Mirror,
    transforms: Query<&Transform>,
    weights: Query<&MorphWeights>,
    players: Query<&AnimationPlayer>,
) {
    let mut all = engine.ecs().query::<(&mut Joints, &mut Skeleton, &mut Animator)>();
    for (joints, skeleton, animator) in &mut all {
        let is_playing = |player: &AnimationPlayer| player.playing_animations().next().is_some();
        animator
            .set_hosted(joints.roots.iter().filter_map(|&it| players.get(it).ok()).any(is_playing));
        for Joint { node, entity, base, shown, morphs } in &mut joints.all {
            let Ok(transform) = transforms.get(*entity).map(Convert::to_engine) else { continue };
            if transform != *shown {
                base.take_changes(shown, &transform);
                skeleton.set_base_transform(*node, base);
                *shown = transform;
            }
            if let Some(Morphs { base, shown }) = morphs.as_deref_mut()
                && let Ok(weights) = weights.get(*entity).map(MorphWeights::weights)
                && weights != shown
            {
                for ((base, shown), &weight) in base.iter_mut().zip(shown).zip(weights) {
                    if std::mem::replace(shown, weight) != weight {
                        *base = weight;
                    }
                }
                skeleton.set_base_morph_weights(*node, base);
            }
        }
    }
}

fn write_poses(
    engine: Mirror,
    mut transforms: Query<&mut Transform>,
    mut weights: Query<&mut MorphWeights>,
    mut visibilities: Query<&mut Visibility>,
) {
    for (twin, joints, skeleton) in
        &mut engine.ecs().query::<(engine::Entity, &mut Joints, &Skeleton)>()
    {
        let is_posed = skeleton.is_posed();
        let is_moved = std::mem::replace(&mut joints.was_posed, is_posed) || is_posed;
        for Joint { node, entity, base, shown, morphs } in &mut joints.all {
            let own =
                if is_posed { skeleton.node_transform(*node) } else { is_moved.then_some(*base) };
            if let Some(own) = own.filter(|own| own != shown)
                && let Ok(mut transform) = transforms.get_mut(*entity)
            {
                (*transform, *shown) = (Transform::from_engine(own), own);
            }
            if let Some(Morphs { shown, .. }) = morphs.as_deref_mut()
                && let own = skeleton.morph_weights(*node)
                && own != shown
                && let Ok(mut weights) = weights.get_mut(*entity)
            {
                weights.weights_mut().iter_mut().zip(own).for_each(|(to, from)| *to = *from);
                weights.weights().clone_into(shown);
            }
        }
        let hidden = engine.hidden_nodes(twin);
        for joint in joints.all.iter().take_while(|_| hidden != joints.hidden) {
            let [was, is] =
                [&joints.hidden, &hidden].map(|it| it.binary_search(&joint.node).is_ok());
            if was != is
                && let Ok(mut visibility) = visibilities.get_mut(joint.entity)
            {
                *visibility = if is { Visibility::Hidden } else { Visibility::Inherited };
            }
        }
        joints.hidden = hidden;
    }
}
