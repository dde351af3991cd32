//! Crowd on Bevy: an entity for each joint. Characters stand at the origin, so a joint's global
//! transform is its model-space matrix.

use std::error::Error;

use bevy_animation::{AnimatedBy, AnimationClip, AnimationTargetId};
use bevy_ecs::hierarchy::ChildOf;
use bevy_transform::TransformPlugin;
use bevy_transform::components::{GlobalTransform, Transform};
use bevy_transform::systems::StaticTransformOptimizations;
use cueline_benches::crowd::{CLIPS, JOINTS, PERIOD, keys, parent};

use crate::stage::{Graph, Stage, add_curves, new_app};

pub fn stage(size: usize) -> Result<Stage, Box<dyn Error>> {
    let target = |joint| AnimationTargetId::from_iter([format!("Joint{joint}")]);
    let targets: Vec<_> = (0..JOINTS).map(target).collect();
    let mut clips = vec![AnimationClip::default(); CLIPS.len()];
    for (index, clip) in clips.iter_mut().enumerate() {
        for (joint, &target) in targets.iter().enumerate() {
            add_curves(clip, target, keys(index, joint))?;
        }
    }

    let mut app = new_app();
    // Everything moves, so looking for trees that stand still would only cost Bevy time.
    app.add_plugins(TransformPlugin).insert_resource(StaticTransformOptimizations::Disabled);
    let world = app.world_mut();
    let graph = Graph::new(world, clips, PERIOD);
    let mut joints = Vec::new();
    for index in 0..size {
        let character = world.spawn((Transform::IDENTITY, graph.player(index))).id();
        for (joint, &target) in targets.iter().enumerate() {
            let above = parent(joint).map_or(character, |above| joints[index * JOINTS + above]);
            let parts = (Transform::IDENTITY, target, AnimatedBy(character), ChildOf(above));
            joints.push(world.spawn(parts).id());
        }
    }
    Ok(Stage::new(app, move |world| {
        let matrices = joints.iter().filter_map(|&joint| world.get::<GlobalTransform>(joint));
        matrices.flat_map(|matrix| matrix.affine().to_cols_array()).map(f64::from).collect()
    }))
}
