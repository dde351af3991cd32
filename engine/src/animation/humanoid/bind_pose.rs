//! The pose in which a model was skinned. Its nodes may rest in any frame of a clip, with fists
//! and pointed toes, but it was bound standing.

use glam::{Affine3A, Mat3, Vec3};

use crate::Transform;
use crate::animation::Model;
use crate::animation::humanoid::ModelPose;

/// `None` if it is the `rest` pose, or the skin does not tell.
pub(in crate::animation) fn bind_pose(model: &Model, rest: &ModelPose) -> Option<ModelPose> {
    let mut binds = vec![None; model.parents.len()];
    for &(node, inverse) in &model.inverse_binds {
        binds[model.nodes[node].joint] = Some(inverse);
    }
    // From the mesh's space to the model's, as one joint has it. In the bind pose they all agree.
    let space = |joint: usize| Some(Transform::from_affine(rest.matrices[joint] * binds[joint]?));
    let top = (0..binds.len()).find_map(space)?;
    let counts =
        |joint: &usize| !model.is_humanoid() || model.humanoid.0.iter().any(|it| it.1 == *joint);
    let mut spaces = (0..binds.len()).filter(counts).filter_map(space);
    spaces.find(|it| it.rotation.angle_between(top.rotation) > 0.1)?;

    // The top joint may be posed too, so only its quarter turns are believed.
    let [x, y] = [Vec3::X, Vec3::Y].map(|axis| nearest_axis(top.rotation * axis));
    let space = Affine3A::from_mat3(Mat3::from_cols(x, y, x.cross(y)) * top.scale.x);
    let mut pose = ModelPose::default();
    for (joint, inverse) in binds.into_iter().enumerate() {
        let above = pose.above(model, joint).0.inverse();
        let bound = inverse.map(|it| Transform::from_affine(above * space * it.inverse()));
        pose.push(model, bound.unwrap_or(model.rest.transform(joint)));
    }
    let length = |pose: &ModelPose, joint| {
        pose.position(joint).distance(pose.above(model, joint).0.translation.into())
    };
    let bones = || model.inverse_binds.iter().map(|&(node, _)| model.nodes[node].joint);
    let kept = bones().filter(|&joint| {
        (length(&pose, joint) - length(rest, joint)).abs() <= 0.1 * length(rest, joint)
    });
    let is_sound =
        pose.matrices.iter().all(Affine3A::is_finite) && 2 * kept.count() > bones().count();
    is_sound.then_some(pose)
}

pub(super) fn nearest_axis(direction: Vec3) -> Vec3 {
    let at = direction.abs().max_position();
    Vec3::AXES[at] * direction[at].signum()
}
