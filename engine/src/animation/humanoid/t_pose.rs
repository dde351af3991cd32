//! A humanoid in the neutral pose through which rotations pass from one rig to another: upright,
//! facing +Z, with its arms straight out, its palms down and its legs straight.

use std::f32::consts::FRAC_PI_2;

use glam::{Mat3, Quat, Vec3};

use super::bind_pose::{bind_pose, nearest_axis};
use crate::animation::Model;
use crate::animation::humanoid::{FINGERS, LIMBS, ModelPose, SIDES, finger_roles};
use crate::visual::Bounds;

/// A lean or a bend of less than this, in radians, is taken for part of the model's build.
const SLIGHT: f32 = 0.3;
/// The usual height of the ankles, as a share of the leg.
const ANKLE: f32 = 0.1;

pub(in crate::animation) struct TPose {
    /// Its bind pose, or else its rest.
    pub rest: ModelPose,
    /// By joint: its rotation in the neutral pose. Only those that have roles are meant.
    pub rotations: Vec<Quat>,
    /// The turn about Y from +Z to the way that the model and its clips face.
    pub facing: Quat,
    /// Each bone of a limb, the joint at its end, and the way that it points in the neutral pose.
    pub limbs: Vec<(usize, usize, Vec3)>,
    pub thighs: [usize; 2],
    feet: [usize; 2],
    /// What else may touch the ground, as balls: a joint, a middle along its axes, and a radius.
    body: Vec<(usize, Vec3, f32)>,
    pub leg_length: f32,
    /// From the head's joint to its crown.
    pub head_height: f32,
    /// How high its ankles are when it stands, if it rests standing.
    pub ankle_height: Option<f32>,
}

impl TPose {
    /// `None` unless the model is a humanoid.
    pub fn new(model: &Model) -> Option<Self> {
        let roles = &model.humanoid;
        let [thighs, knees, feet, arms] =
            ["UpperLeg", "LowerLeg", "Foot", "UpperArm"].map(|it| roles.pair(it));
        let (thighs, knees, feet, arms) = (thighs?, knees?, feet?, arms?);
        let nodes = ModelPose::new(model, &model.rest);
        let rests_below_origin = lowest(&nodes, feet) < 0.0;
        let rest = bind_pose(model, &nodes).unwrap_or(nodes);
        let is_on_ground = |height: f32| height >= 0.0 || rests_below_origin;
        let bone = |from, to| rest.position(to) - rest.position(from);
        let up = snapped((rest.middle(arms) - rest.middle(thighs)).try_normalize()?);
        let left =
            snapped(bone(thighs[1], thighs[0]).try_normalize()?).reject_from(up).try_normalize()?;
        let upright = Quat::from_mat3(&Mat3::from_cols(left, up, left.cross(up))).inverse();

        // By joint: the turn from its rest to the neutral pose.
        let (mut turns, mut limbs) = (vec![upright; model.parents.len()], Vec::new());
        let point = |turn: Quat, from, to, way| swing(turn * bone(from, to), way) * turn;
        for (side, outward) in SIDES.into_iter().zip([Vec3::X, Vec3::NEG_X]) {
            let joint = |part: &str| roles.joint(&format!("{side}{part}"));
            // Elbows bend forward, and knees backward.
            for (parts, (way, bend)) in
                LIMBS.into_iter().zip([(outward, Vec3::Z), (Vec3::NEG_Y, Vec3::NEG_Z)])
            {
                let [upper, lower, tip] = [joint(parts[0])?, joint(parts[1])?, joint(parts[2])?];
                turns[upper] = point(upright, upper, lower, way);
                if bone(upper, lower).angle_between(bone(lower, tip)) > 2.0 * SLIGHT {
                    turns[upper] = twist(turns[upper] * bone(lower, tip), bend, way) * turns[upper];
                }
                turns[lower] = point(turns[upper], lower, tip, way);
                limbs.extend([(upper, lower, way), (lower, tip, way)]);
            }
            let (hand, fingers) = (
                joint("Hand")?,
                FINGERS.map(|it| finger_roles(side, it).map(|it| roles.joint(&it))),
            );
            let knuckles = Vec::from_iter(fingers[1..].iter().filter_map(|bones| bones[0]));
            let mut turn = turns[joint("LowerArm")?];
            if let [index, .., last] = knuckles[..] {
                turn = swing(turn * (bone(hand, index) + bone(hand, last)), outward) * turn;
                turn = twist(turn * bone(last, index), Vec3::Z, outward) * turn;
            }
            turns[hand] = turn;
            for (finger, bones) in fingers.into_iter().enumerate() {
                let (mut turn, way) =
                    (turn, if finger == 0 { (outward + Vec3::Z).normalize() } else { outward });
                for (at, joint) in bones.into_iter().map_while(|it| it).enumerate() {
                    let next = bones.get(at + 1).copied().flatten();
                    turn = next.map_or(turn, |next| point(turn, joint, next, way));
                    turns[joint] = turn;
                }
            }
        }
        let length = |side: usize| {
            bone(thighs[side], knees[side]).length() + bone(knees[side], feet[side]).length()
        };
        let leg_length = Some(length(0).midpoint(length(1))).filter(|it| it.is_normal())?;
        let trunk = ["hips", "chest"]
            .into_iter()
            .filter_map(|it| Some((roles.joint(it)?, Vec3::ZERO, 0.14 * leg_length)));
        let mut body =
            Vec::from_iter(trunk.chain(knees.map(|it| (it, Vec3::ZERO, 0.06 * leg_length))));
        let head = roles.joint("head");
        let head_height = head.map_or(0.0, |head| head_height(model, &rest, head, up, leg_length));
        body.extend(head.map(|it| {
            (it, rest.rotations[it].inverse() * up * head_height / 2.0, head_height / 2.0)
        }));
        let heading = (libm::atan2f(-left.z, left.x) / FRAC_PI_2).round() * FRAC_PI_2;
        Some(Self {
            rotations: turns.iter().zip(&rest.rotations).map(|(turn, it)| *turn * *it).collect(),
            facing: Quat::from_rotation_y(heading),
            leg_length,
            head_height,
            ankle_height: Some(lowest(&rest, feet))
                .filter(|&it| up == Vec3::Y && is_on_ground(it) && it < 0.4 * leg_length),
            limbs,
            thighs,
            feet,
            body,
            rest,
        })
    }

    /// How far off the ground the lowest part of it is, if it stands with its ankles at that height.
    pub fn clearance(&self, pose: &ModelPose, ankle_height: Option<f32>) -> f32 {
        let usual = ANKLE * self.leg_length;
        let standing = ankle_height.unwrap_or(usual);
        let ground = if standing < 0.0 { standing - usual } else { 0.0 };
        let body = self.body.iter().map(|&(joint, middle, radius)| {
            (pose.position(joint) + pose.rotations[joint] * middle).y - radius - ground
        });
        body.fold(lowest(pose, self.feet) - standing, f32::min)
    }
}

/// The skin tells, or else the rigid meshes on the head, which are more often hats.
fn head_height(model: &Model, rest: &ModelPose, head: usize, up: Vec3, leg_length: f32) -> f32 {
    let top = |is_skinned: bool| {
        let boxes = model
            .boxes
            .iter()
            .filter(|it| it.is_skinned == is_skinned)
            .map(|it| (model.nodes[it.node].joint, it.bounds));
        let boxes =
            boxes.filter(|&(joint, _)| is_skinned || model.lineage(joint).any(|it| it == head));
        let all: Bounds = boxes.map(|(joint, it)| it.transformed(&rest.matrices[joint])).collect();
        let height = (Vec3::from(all.centre()) - rest.position(head)).dot(up)
            + up.abs().dot(all.half_size().into());
        Some(height).filter(|&it| it > 0.1 * leg_length)
    };
    top(true).or_else(|| top(false)).map_or(0.25 * leg_length, |it| it.min(4.0 * leg_length))
}

fn lowest(pose: &ModelPose, [left, right]: [usize; 2]) -> f32 {
    pose.position(left).y.min(pose.position(right).y)
}

/// The shortest turn from one direction to another.
pub(in crate::animation) fn swing(from: Vec3, to: Vec3) -> Quat {
    let both = from.try_normalize().zip(to.try_normalize());
    both.map_or(Quat::IDENTITY, |(from, to)| Quat::from_rotation_arc(from, to))
}

/// The turn about `axis` that brings one direction nearest to another, which is square to it.
fn twist(from: Vec3, to: Vec3, axis: Vec3) -> Quat {
    Quat::from_axis_angle(axis, libm::atan2f(axis.dot(from.cross(to)), from.dot(to)))
}

/// The axis that a direction lies nearly along, or else itself.
fn snapped(direction: Vec3) -> Vec3 {
    Some(nearest_axis(direction))
        .filter(|it| it.angle_between(direction) < SLIGHT)
        .unwrap_or(direction)
}
