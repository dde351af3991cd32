//! Guessing limbs from the shape alone, of a model that stands on Y and faces +Z. It is too unsure
//! to act on, and is only suggested.

use glam::Vec3;

use super::ModelPose;
use crate::animation::Model;

/// The hips, then the three joints of the left arm, the left leg, the right arm and the right leg.
pub(super) fn guess(model: &Model) -> Option<Vec<usize>> {
    let rest = ModelPose::new(model, &model.rest);
    let bones = || (0..model.parents.len()).filter(|&joint| model.bones[joint]);
    let top = bones().map(|joint| rest.position(joint).y).reduce(f32::max)?;
    // A limb's end is the joint that lies furthest its way. Roots and IK targets are too near the top of the tree.
    let end = |side: f32, way: Vec3| {
        let own = bones().filter(|&it| {
            rest.position(it).x * side > 0.01 * top && model.lineage(it).nth(3).is_some()
        });
        own.max_by(|&one, &other| {
            rest.position(one).dot(way).total_cmp(&rest.position(other).dot(way))
        })
    };
    let hands = [end(1.0, Vec3::X)?, end(-1.0, Vec3::NEG_X)?];
    let feet = [end(1.0, Vec3::NEG_Y)?, end(-1.0, Vec3::NEG_Y)?];
    let (chest, pelvis) = (model.common_ancestor(hands)?, model.common_ancestor(feet)?);
    // Its two bones are the longest pair in a row.
    let limb = |end: usize, fork: usize| {
        let chain = Vec::from_iter(model.lineage(end).take_while(|&joint| joint != fork));
        let length = |one, other| rest.position(one).distance(rest.position(other));
        let shorter =
            |[upper, lower, tip]: &[usize; 3]| length(*upper, *lower).min(length(*lower, *tip));
        chain
            .windows(3)
            .map(|it| [it[2], it[1], it[0]])
            .max_by(|one, other| shorter(one).total_cmp(&shorter(other)))
    };
    let mut joints = vec![model.common_ancestor([chest, pelvis])?];
    for side in 0..2 {
        joints.extend(limb(hands[side], chest)?.into_iter().chain(limb(feet[side], pelvis)?));
    }
    Some(joints)
}
