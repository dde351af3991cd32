//! The pose in which a humanoid was skinned. Its nodes may rest in any frame of a clip, with fists
//! and pointed toes, but it was bound standing.

use glam::{Affine3A, Mat3, Vec3};

use crate::Transform;
use crate::animation::Model;
use crate::animation::humanoid::ModelPose;

/// `None` if it is the `rest` pose, or the skin does not tell.
pub(super) fn bind_pose(model: &Model, rest: &ModelPose) -> Option<ModelPose> {
    let mut binds = vec![None; model.parents.len()];
    for &(node, inverse) in &model.inverse_binds {
        binds[model.nodes[node].joint] = Some(inverse);
    }
    // From the mesh's space to the model's, as one joint has it. In the bind pose they all agree.
    let space = |joint: usize| Some(Transform::from_affine(rest.matrices[joint] * binds[joint]?));
    let top = (0..binds.len()).find_map(space)?;
    let mut spaces = model.humanoid.0.iter().filter_map(|&(_, joint)| space(joint));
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
    let ([hip, _], [knee, _]) =
        (model.humanoid.pair("UpperLeg")?, model.humanoid.pair("LowerLeg")?);
    let thigh = |pose: &ModelPose| pose.position(hip).distance(pose.position(knee));
    let is_sound = pose.matrices.iter().all(Affine3A::is_finite)
        && (0.9..1.1).contains(&(thigh(&pose) / thigh(rest)));
    is_sound.then_some(pose)
}

pub(super) fn nearest_axis(direction: Vec3) -> Vec3 {
    let at = direction.abs().max_position();
    Vec3::AXES[at] * direction[at].signum()
}
