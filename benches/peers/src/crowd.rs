//! Crowd on Bevy: an entity for each joint. Characters stand at the origin, so a joint's global
//! transform is its model-space matrix.

use std::error::Error;

use bevy_animation::{AnimatedBy, AnimationClip, AnimationTargetId};
use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_transform::TransformPlugin;
use bevy_transform::components::{GlobalTransform, Transform};
use bevy_transform::systems::StaticTransformOptimizations;
use cueline_benches::crowd::{CLIPS, JOINTS, PERIOD, keys, parent};

use crate::stage::{Graph, Reader, Stage, add_curves, add_plugins};

pub fn stage(size: usize) -> Result<Stage, Box<dyn Error>> {
    let target = |joint| AnimationTargetId::from_iter([format!("Joint{joint}")]);
    let targets: Vec<_> = (0..JOINTS).map(target).collect();
    let mut clips = vec![AnimationClip::default(); CLIPS.len()];
    for (index, clip) in clips.iter_mut().enumerate() {
        for (joint, &target) in targets.iter().enumerate() {
            add_curves(clip, target, keys(index, joint))?;
        }
    }

    let mut app = add_plugins(App::new());
    let world = app.world_mut();
    let graph = Graph::new(world, clips, PERIOD);
    let characters = Vec::from_iter((0..size).map(|index| world.spawn(graph.player(index)).id()));
    let read = add_joints(&mut app, &characters, |it, joint| (targets[joint], AnimatedBy(it)));
    Ok(Stage::new(app, read))
}

/// Gives each character its joints, with the `parts` for that character and that joint.
pub fn add_joints<B: Bundle>(
    app: &mut App,
    characters: &[Entity],
    parts: impl Fn(Entity, usize) -> B,
) -> Reader {
    // Everything moves, so looking for trees that stand still would only cost time.
    app.add_plugins(TransformPlugin).insert_resource(StaticTransformOptimizations::Disabled);
    let (world, mut joints) = (app.world_mut(), Vec::new());
    for (index, &character) in characters.iter().enumerate() {
        world.entity_mut(character).insert(Transform::IDENTITY);
        for joint in 0..JOINTS {
            let above = parent(joint).map_or(character, |above| joints[index * JOINTS + above]);
            joints.push(
                world.spawn((Transform::IDENTITY, parts(character, joint), ChildOf(above))).id(),
            );
        }
    }
    Box::new(move |world| {
        let matrices = joints.iter().filter_map(|&joint| world.get::<GlobalTransform>(joint));
        matrices.flat_map(|matrix| matrix.affine().to_cols_array()).map(f64::from).collect()
    })
}
