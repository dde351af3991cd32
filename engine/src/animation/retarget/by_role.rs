//! Bakes a humanoid's clip for another humanoid, whatever their axes, rest poses and proportions.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use glam::{Quat, Vec3};

use crate::animation::Model;
use crate::animation::humanoid::{ModelPose, TPose, swing};
use crate::animation::joints::{Joints, Part};
use crate::animation::skeletal_clip::{Channel, Interpolation, SkeletalClip, Target};
use crate::seconds;

/// Keys are added where a clip's own are further apart than this, in seconds.
const LONGEST_GAP: f32 = 0.05;

pub(super) struct ByRole {
    source: Arc<Model>,
    target: Arc<Model>,
    from: TPose,
    to: TPose,
    /// By the target's joint: the source's that has the same role.
    pairs: Vec<Option<usize>>,
    pub hips: usize,
    /// Each hand or foot of the target that does not hang from its limb, and the bone that it ends.
    loose: Vec<(usize, usize)>,
}

impl ByRole {
    /// `None` unless both are humanoids.
    pub fn new(source: &Arc<Model>, target: &Arc<Model>) -> Option<Self> {
        let (from, to, mut pairs) =
            (TPose::new(source)?, TPose::new(target)?, vec![None; target.parents.len()]);
        for (role, joint) in &target.humanoid.0 {
            pairs[*joint] = source.humanoid.joint(role);
        }
        // Spines differ in length, and it is the top of each that carries the arms.
        let top = |model: &Model| {
            ["upperChest", "chest", "spine"].into_iter().find_map(|it| model.humanoid.joint(it))
        };
        top(target).into_iter().for_each(|joint| pairs[joint] = top(source));
        let ends = to.limbs.iter().map(|&(bone, tip, _)| (tip, bone));
        let loose =
            ends.filter(|&(tip, bone)| target.lineage(tip).all(|above| above != bone)).collect();
        Some(Self {
            source: source.clone(),
            target: target.clone(),
            from,
            to,
            pairs,
            hips: target.humanoid.joint("hips")?,
            loose,
        })
    }

    /// Whether the two are one rig, perhaps built for different bodies: the joints that have roles
    /// are named alike, and rest at the same angles.
    pub fn is_one_rig(&self) -> bool {
        let name =
            |model: &Model, joint| model.node_of(joint).and_then(|it| model.nodes[it].name.clone());
        let is_near = |one: Quat, other: Quat| one.angle_between(other) < 0.02;
        let mut pairs = self.pairs.iter().enumerate().filter_map(|(to, from)| Some(((*from)?, to)));
        pairs.all(|(from, to)| {
            name(&self.source, from) == name(&self.target, to)
                && is_near(self.from.rest.rotations[from], self.to.rest.rotations[to])
                && is_near(
                    self.source.rest.transform(from).rotation,
                    self.target.rest.transform(to).rotation,
                )
        })
    }

    /// The joints' channels.
    pub fn bake(&self, clip: &SkeletalClip) -> Vec<Channel> {
        let turned = self.pairs.iter().enumerate().filter(|(_, from)| from.is_some());
        let moved = self.loose.iter().map(|&(tip, _)| tip).chain([self.hips]);
        let parts = turned
            .map(|(it, _)| (it, Part::Rotation))
            .chain(moved.map(|it| (it, Part::Translation)));
        let mut tracks = Vec::from_iter(parts.map(|(joint, part)| (joint, part, Vec::new())));
        let keys = spans(clip.channels.iter().filter(|it| it.target.joint().is_some()));
        let times: Arc<[f32]> = keys
            .flat_map(|(key, gap, count)| {
                (0..count).map(move |step| key + gap * step as f32 / count as f32)
            })
            .collect();
        let (mut played, mut fitted) = (Joints::default(), Joints::default());
        let (mut source, mut target, level) =
            (ModelPose::default(), ModelPose::default(), Level::new());
        for &time in &*times {
            dispatch!(level, simd => clip.sample(simd, seconds(time.into()), &self.source.rest, &mut played));
            source.set(&self.source, &played);
            self.pose(&source, &mut fitted, &mut target);
            for (joint, part, values) in &mut tracks {
                match (part, fitted.transform(*joint)) {
                    (Part::Rotation, local) => values.extend(local.rotation.to_array()),
                    (_, local) => values.extend(local.position.to_array()),
                }
            }
        }
        let channel = |(joint, part, values): (_, _, Vec<f32>)| Channel {
            target: Target::Joint(joint, part),
            interpolation: Interpolation::Linear,
            times: times.clone(),
            values: values.into(),
        };
        tracks.into_iter().map(channel).collect()
    }

    /// Poses the target as the source is posed. `pose` is only room to work in.
    fn pose(&self, source: &ModelPose, joints: &mut Joints, pose: &mut ModelPose) {
        let Self { target, from, to, .. } = self;
        let about = to.facing * from.facing.inverse();
        joints.copy_from(&target.rest);
        pose.matrices.clear();
        pose.rotations.clear();
        for (joint, pair) in self.pairs.iter().enumerate() {
            let mut local = joints.transform(joint);
            if let Some(pair) = *pair {
                let mut turn = source.rotations[pair] * from.rotations[pair].inverse();
                // A clip may also slide a joint, as it does a loose foot. The bone points at it still.
                if let Some(&(_, tip, way)) = from.limbs.iter().find(|limb| limb.0 == pair) {
                    turn = swing(turn * way, source.position(tip) - source.position(pair)) * turn;
                }
                let above = pose.above(target, joint).1;
                local.rotation = (above.inverse() * about * turn * to.rotations[joint]).normalize();
                joints.set(joint, Part::Rotation, &local.rotation.to_array());
            }
            pose.push(target, local);
        }
        for &(tip, bone) in &self.loose {
            let end = to.rest.matrices[bone].inverse().transform_point3(to.rest.position(tip));
            pose.matrices[tip].translation = pose.matrices[bone].transform_point3(end).into();
        }

        // The hips travel by the ratio of the legs, and the body is as far off the ground.
        let scale = to.leg_length / from.leg_length;
        // Motion capture rests with its hips at the origin, and yet plays on the ground.
        let wanted = from.clearance(source, from.ankle_height.filter(|it| *it >= 0.0)) * scale;
        let shift: Vec3 = about * source.middle(from.thighs) * scale - pose.middle(to.thighs);
        let shift = shift.with_y(wanted - to.clearance(pose, to.ankle_height));
        for joint in self.loose.iter().map(|&(tip, _)| tip).chain([self.hips]) {
            // What hangs below the hips has been shifted with them.
            let is_carried = target.lineage(joint).skip(1).any(|above| above == self.hips);
            let place = pose.position(joint) + if is_carried { Vec3::ZERO } else { shift };
            let local = pose.above(target, joint).0.inverse().transform_point3(place);
            joints.set(joint, Part::Translation, &local.to_array());
        }
    }
}

/// Each time at which a channel has a key, the gap to the next, and how many keys to bake in that gap.
pub(super) fn spans<'a>(
    channels: impl Iterator<Item = &'a Channel>,
) -> impl Iterator<Item = (f32, f32, usize)> {
    let mut lists = Vec::from_iter(channels.map(|channel| &channel.times));
    lists.dedup();
    let mut keys = Vec::from_iter(lists.into_iter().flat_map(|times| times.iter().copied()));
    keys.sort_by(f32::total_cmp);
    keys.dedup();
    (0..keys.len()).map(move |at| {
        let gap = keys.get(at + 1).map_or(0.0, |next| next - keys[at]);
        (keys[at], gap, ((gap / LONGEST_GAP).ceil() as usize).max(1))
    })
}
