//! The part of a skeletal clip that can move an entity in place of its joints.

use std::sync::Arc;

use glam::{Affine3A, Mat3A, Quat, Vec3};

use super::joints::{Joints, Part};
use super::rows::WIDTH;
use super::skeletal_clip::{Channel, Interpolation, Target};
use super::{Clip, JointMask, Model};
use crate::{Time, Transform};

/// How a clip's root joint travels over the ground and turns about Y, in the model's space.
#[doc(hidden)]
#[derive(Debug)]
pub struct RootMotion {
    joint: usize,
    root: Link,
    /// The joints above the root, nearest first.
    ancestors: Vec<Link>,
    /// Where the root is on the first frame, and the inverse of its axes there.
    first: (Vec3, Mat3A),
}

/// One joint, with the channels that move it.
#[derive(Debug)]
struct Link {
    rest: Transform,
    channels: Vec<Channel>,
}

impl Link {
    fn at(&self, time: f32) -> Transform {
        let (mut local, mut numbers) = (self.rest, [0.0; 4]);
        for channel in &self.channels {
            let Target::Joint(_, part) = channel.target else { continue };
            channel.sample(time, &mut numbers[..part.rows().len()]);
            match part {
                Part::Translation => local.position = Vec3::from_slice(&numbers),
                Part::Rotation => local.rotation = Quat::from_array(numbers),
                Part::Scale => local.scale = Vec3::from_slice(&numbers),
            }
        }
        local
    }
}

impl RootMotion {
    /// `None` if the clip moves no joint from its place, or its root has no size.
    pub(super) fn find(channels: &[Channel], model: &Model) -> Option<Arc<Self>> {
        let joint = root_joint(channels, &model.parents)?;
        let mut links = vec![None; model.parents.len()];
        let mut lineage = Vec::new();
        for joint in std::iter::successors(Some(joint), |&at| Some(model.parents[at]? as usize)) {
            links[joint] = Some(lineage.len());
            lineage.push(Link { rest: rest_of(&model.rest, joint), channels: Vec::new() });
        }
        for channel in channels {
            if let Target::Joint(joint, _) = channel.target
                && let Some(link) = links[joint]
            {
                lineage[link].channels.push(channel.clone());
            }
        }
        let root = lineage.remove(0);
        let mut motion = Self { joint, root, ancestors: lineage, first: Default::default() };
        let (above, local) = motion.sample(Time::ZERO);
        let axes = above.matrix3 * Mat3A::from_quat(local.rotation);
        motion.first = (above.transform_point3(local.position), axes.inverse());
        motion.first.1.is_finite().then(|| Arc::new(motion))
    }

    /// The move that takes the root from the clip's first frame to `time`: a turn about Y, in
    /// radians from −π to π, and then an offset along the ground.
    pub fn at(&self, time: Time) -> (f32, Vec3) {
        let (above, local) = self.sample(time);
        let (turn, place) = self.ground(above, local);
        (turn, (place - Quat::from_rotation_y(turn) * self.first.0).with_y(0.0))
    }

    /// Whether `mask` lets the root joint move.
    pub fn is_within(&self, mask: &JointMask) -> bool {
        mask.has(self.joint)
    }

    /// Takes that move out of `joints`, which hold the clip at `time`.
    pub(super) fn take_out(&self, time: Time, joints: &mut Joints) {
        let (above, local) = self.sample(time);
        let (turn, place) = self.ground(above, local);
        let to_local = above.inverse();
        let position = to_local.transform_point3(self.first.0.with_y(place.y));
        let Some(up) = to_local.transform_vector3(Vec3::Y).try_normalize() else { return };
        // Under a mirror, a turn goes the other way round.
        let back = Quat::from_axis_angle(up, -turn * above.matrix3.determinant().signum());
        joints.set(self.joint, Part::Translation, &position.to_array());
        joints.set(self.joint, Part::Rotation, &(back * local.rotation).to_array());
    }

    /// The matrix from the space of the root's parent to the model's, and the root's transform.
    fn sample(&self, time: Time) -> (Affine3A, Transform) {
        let time = time.as_seconds() as f32;
        let above = self.ancestors.iter().map(|link| link.at(time).to_affine());
        (above.fold(Affine3A::IDENTITY, |below, above| above * below), self.root.at(time))
    }

    /// The root's twist about Y since the first frame, and its place in the model.
    fn ground(&self, above: Affine3A, local: Transform) -> (f32, Vec3) {
        let change = above.matrix3 * Mat3A::from_quat(local.rotation) * self.first.1;
        let (sine, cosine) = (change.z_axis.x - change.x_axis.z, change.x_axis.x + change.z_axis.z);
        // Upside down, the twist is only noise.
        let turn = if sine.abs() + cosine.abs() > 1e-4 { sine.atan2(cosine) } else { 0.0 };
        (turn, above.transform_point3(local.position))
    }
}

impl Model {
    /// The root motion of a clip of this model's animator, if it has a root that moves.
    #[doc(hidden)]
    pub fn root_motion<'a>(&'a self, clip: &'a Clip) -> Option<&'a Arc<RootMotion>> {
        clip.skeletal(self)?.root.as_ref()
    }
}

/// The topmost joint that has translation keys; of several, the one that carries the most joints.
/// Exporters write keys for joints that never move, and those are passed over.
fn root_joint(channels: &[Channel], parents: &[Option<u32>]) -> Option<usize> {
    let (mut is_keyed, mut moves) = (vec![false; parents.len()], vec![false; parents.len()]);
    for channel in channels {
        if let Target::Joint(joint, part @ (Part::Translation | Part::Rotation)) = channel.target {
            is_keyed[joint] |= part == Part::Translation;
            moves[joint] = moves[joint] || changes(channel, part.rows().len());
        }
    }
    let (mut depths, mut carried) = (vec![0; parents.len()], vec![1; parents.len()]);
    let children = || parents.iter().enumerate().filter_map(|(at, &up)| Some((at, up? as usize)));
    children().for_each(|(joint, parent)| depths[joint] = depths[parent] + 1);
    children().rev().for_each(|(joint, parent)| carried[parent] += carried[joint]);
    (0..parents.len())
        .filter(|&joint| is_keyed[joint] && moves[joint])
        .min_by_key(|&joint| (depths[joint], -carried[joint]))
}

fn changes(channel: &Channel, width: usize) -> bool {
    let (skipped, stride) =
        if channel.interpolation == Interpolation::Cubic { (1, 3) } else { (0, 1) };
    let mut keys = channel.values.chunks_exact(width).skip(skipped).step_by(stride);
    let Some(first) = keys.next() else { return false };
    keys.any(|key| key.iter().zip(first).any(|(a, b)| (a - b).abs() > 1e-5 * b.abs().max(1.0)))
}

fn rest_of(rest: &Joints, joint: usize) -> Transform {
    let numbers = rest.blocks[joint / WIDTH].map(|row| row[joint % WIDTH]);
    Transform {
        position: Vec3::from_slice(&numbers[Part::Translation.rows()]),
        rotation: Quat::from_slice(&numbers[Part::Rotation.rows()]),
        scale: Vec3::from_slice(&numbers[Part::Scale.rows()]),
    }
}
