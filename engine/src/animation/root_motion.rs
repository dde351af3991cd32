//! The part of a skeletal clip that can move an entity in place of its joints.

mod heading;

use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Mat3A, Quat, Vec3};

use self::heading::{Tumbles, twist};
use super::joints::{Joints, Part};
use super::skeletal_clip::{Channel, Interpolation, Target};
use super::{Clip, JointMask, Model};
use crate::{Time, Transform, seconds};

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
    /// The bones beside the root and beside its ancestors, such as the feet of an IK rig. Each
    /// has the index of its parent in `ancestors`, or their count if it has no parent.
    siblings: Vec<(usize, usize)>,
    /// Found on first use, since most clips never play with root motion.
    tumbles: OnceLock<Tumbles>,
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
        for joint in model.lineage(joint) {
            links[joint] = Some(lineage.len());
            lineage.push(Link { rest: model.rest.transform(joint), channels: Vec::new() });
        }
        for channel in channels {
            if let Target::Joint(joint, _) = channel.target
                && let Some(link) = links[joint]
            {
                lineage[link].channels.push(channel.clone());
            }
        }
        let root = lineage.remove(0);
        let siblings = siblings(channels, model, &links, lineage.len());
        let (first, tumbles) = Default::default();
        let mut motion = Self { joint, root, ancestors: lineage, first, siblings, tumbles };
        let (above, local) = motion.sample(Time::ZERO);
        let axes = above.matrix3 * Mat3A::from_quat(local.rotation);
        motion.first = (above.transform_point3(local.position), axes.inverse());
        motion.first.1.is_finite().then(|| Arc::new(motion))
    }

    /// The move that takes the root from the clip's first frame to `time`: a turn about Y, in
    /// radians, and then an offset along the ground.
    pub fn at(&self, time: Time) -> (f32, Vec3) {
        let (above, local) = self.sample(time);
        let (turn, place) = self.ground(time, above, local);
        (turn, (place - Quat::from_rotation_y(turn) * self.first.0).with_y(0.0))
    }

    /// Whether `mask` lets the root joint move.
    pub fn is_within(&self, mask: &JointMask) -> bool {
        mask.has(self.joint)
    }

    /// Takes that move out of `joints`, which hold the clip at `time`.
    pub(super) fn take_out(&self, time: Time, joints: &mut Joints) {
        let (above, local) = self.sample(time);
        let (turn, place) = self.ground(time, above, local);
        self.move_root(time, joints, turn, self.first.0.with_y(place.y));
    }

    /// Moves the root of `joints`, which hold the clip at `time`, by an offset in the model's space.
    pub(super) fn shift(&self, time: Time, joints: &mut Joints, offset: Vec3) {
        let (above, local) = self.sample(time);
        self.move_root(time, joints, 0.0, above.transform_point3(local.position) + offset);
    }

    /// Undoes a `turn` of the root and puts it at `home`. The bones beside it go along.
    fn move_root(&self, time: Time, joints: &mut Joints, turn: f32, home: Vec3) {
        let (above, local) = self.sample(time);
        let place = above.transform_point3(local.position);
        put_back(joints, (self.joint, local.rotation), above, home, turn);
        for &(joint, parent) in &self.siblings {
            let (above, local) = (self.above(parent, time), joints.transform(joint));
            let from_root = above.transform_point3(local.position) - place;
            let position = home + Quat::from_rotation_y(-turn) * from_root;
            put_back(joints, (joint, local.rotation), above, position, turn);
        }
    }

    /// The matrix from the space of one of the ancestors to the model's.
    fn above(&self, ancestor: usize, time: Time) -> Affine3A {
        let time = time.as_seconds() as f32;
        let above = self.ancestors[ancestor..].iter().map(|link| link.at(time).to_affine());
        above.fold(Affine3A::IDENTITY, |below, above| above * below)
    }

    /// The matrix from the space of the root's parent to the model's, and the root's transform.
    fn sample(&self, time: Time) -> (Affine3A, Transform) {
        (self.above(0, time), self.root.at(time.as_seconds() as f32))
    }

    /// How the root has turned since the first frame, in the model's space.
    fn change(&self, above: Affine3A, local: Transform) -> Mat3A {
        above.matrix3 * Mat3A::from_quat(local.rotation) * self.first.1
    }

    /// The root's turn about Y since the first frame, and its place in the model.
    fn ground(&self, time: Time, above: Affine3A, local: Transform) -> (f32, Vec3) {
        let tumbles = self.tumbles.get_or_init(|| {
            let channels = self.ancestors.iter().chain([&self.root]).flat_map(|it| &it.channels);
            let last_key = channels.filter_map(|it| it.times.last().copied()).fold(0.0, f32::max);
            Tumbles::find(seconds(last_key.into()), |time| {
                let (above, local) = self.sample(time);
                self.change(above, local)
            })
        });
        let turn = tumbles.heading(time).unwrap_or_else(|| twist(self.change(above, local)));
        (turn, above.transform_point3(local.position))
    }
}

/// Moves a joint to `position` in the model's space, and undoes `turn` in its `rotation`.
fn put_back(
    joints: &mut Joints,
    (joint, rotation): (usize, Quat),
    above: Affine3A,
    position: Vec3,
    turn: f32,
) {
    let to_local = above.inverse();
    let Some(up) = to_local.transform_vector3(Vec3::Y).try_normalize() else { return };
    // Under a mirror, a turn goes the other way round.
    let back = Quat::from_axis_angle(up, -turn * above.matrix3.determinant().signum());
    joints.set(joint, Part::Translation, &to_local.transform_point3(position).to_array());
    joints.set(joint, Part::Rotation, &(back * rotation).to_array());
}

impl Model {
    /// The root motion of a clip of this model's animator, if it has a root that moves.
    #[doc(hidden)]
    pub fn root_motion<'a>(&'a self, clip: &'a Clip) -> Option<&'a Arc<RootMotion>> {
        clip.skeletal(self)?.root.as_ref()
    }
}

/// The joints that branch off the root's lineage and carry a bone, or a node that the clip poses.
/// `links` is by joint: its place in that lineage, where the root is 0.
fn siblings(
    channels: &[Channel],
    model: &Model,
    links: &[Option<usize>],
    ancestors: usize,
) -> Vec<(usize, usize)> {
    let mut is_posed = model.bones.clone();
    for channel in channels {
        if let Target::Joint(joint, _) = channel.target {
            is_posed[joint] = true;
        }
    }
    let mut siblings = Vec::new();
    for (joint, parent) in model.parents.iter().enumerate().rev() {
        if is_posed[joint] && links[joint].is_none() {
            match parent.map(|parent| (parent as usize, links[parent as usize])) {
                Some((parent, None)) => is_posed[parent] = true,
                Some((_, Some(0))) => {}
                Some((_, Some(link))) => siblings.push((joint, link - 1)),
                None => siblings.push((joint, ancestors)),
            }
        }
    }
    siblings
}

/// Of the joints that have translation keys, the one that carries the most joints, then the highest.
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
        .min_by_key(|&joint| (-carried[joint], depths[joint]))
}

fn changes(channel: &Channel, width: usize) -> bool {
    let (skipped, stride) =
        if channel.interpolation == Interpolation::Cubic { (1, 3) } else { (0, 1) };
    let mut keys = channel.values.chunks_exact(width).skip(skipped).step_by(stride);
    let Some(first) = keys.next() else { return false };
    keys.any(|key| key.iter().zip(first).any(|(a, b)| (a - b).abs() > 1e-5 * b.abs().max(1.0)))
}
