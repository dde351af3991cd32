//! What changes a skeleton's own animation: the gait of a path with its planted feet, and keys for joints.

use fearless_simd::{Level, dispatch};
use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};
use smallvec::SmallVec;

use super::limbs::Triangle;
use super::posed::Posed;
use crate::World;
use crate::animation::joints::{Joints, Node};
use crate::animation::local_pose::Scratch;
use crate::animation::{ClipSet, Constraint, Skeleton, Stride};
use crate::properties::{Value, change_within};

/// How high a foot is lifted where the clip does not show, and how far the hips may sink, in legs.
const LIFT: f32 = 0.07;
const CROUCH: f32 = 0.2;

/// Whether it comes before looks and reaches.
pub(super) fn changes_animation(constraint: &Constraint) -> bool {
    matches!(constraint, Constraint::Stride(_) | Constraint::Joint { .. })
}

/// Poses a skeleton from its clips, and those of `list` that come before looks and reaches.
pub(super) fn animate(
    world: &World,
    skeleton: &mut Skeleton,
    clips: &ClipSet,
    list: &[Constraint],
) {
    let strides = || {
        list.iter()
            .filter_map(|it| if let Constraint::Stride(stride) = it { Some(stride) } else { None })
    };
    if !list.iter().any(changes_animation) {
        if skeleton.stale {
            Scratch::with(|scratch| skeleton.refresh(Level::new(), clips, scratch));
        }
        return;
    }
    let (model, mut standing) = (skeleton.model.clone(), SmallVec::<[Vec3; 2]>::new());
    Scratch::with(|scratch| {
        dispatch!(Level::new(), simd => {
            scratch.blend(simd, (&model, skeleton.base.as_deref()), clips, &skeleton.pose);
            let Scratch { result, layer, .. } = scratch;
            standing.extend(model.body().legs().map(|leg| Vec3::from(model.matrix(result, leg.joints[2]).translation)));
            for stride in strides() {
                let Some(clip) = clips.clips().get(stride.clip) else { continue };
                let Some((gait, clip)) = model.gait(clip).zip(clip.skeletal(&model)) else { continue };
                clip.sample(simd, stride.time, &model.rest, layer);
                if let Some(root) = clip.root.as_ref().filter(|_| gait.drift != Vec3::ZERO) {
                    root.shift(stride.time, layer, -gait.drift * (stride.time - gait.start).as_seconds() as f32);
                }
                result.overlay(simd, (layer, None), stride.swing * stride.weight, None, |_| false);
            }
            list.iter().for_each(|it| _ = key_joint(world, it, &model.nodes, result));
            skeleton.show(simd, result);
        })
    });
    let mut posed = Posed::new(skeleton);
    strides().for_each(|stride| plant(&mut posed, stride, &standing));
}

fn key_joint(
    world: &World,
    constraint: &Constraint,
    nodes: &[Node],
    joints: &mut Joints,
) -> Option<()> {
    let &Constraint::Joint { socket, part, lane, ref key, weight, additive } = constraint else {
        return None;
    };
    let joint = nodes.get(world.socket_node(socket)?.1)?.joint;
    let mut local = joints.transform(joint);
    let mut value = match part {
        0 => Value::Vec3(local.position),
        3 => Value::Vec3(local.scale),
        _ => Value::Rotation(local.rotation),
    };
    change_within(&mut value, part == 2, lane, |it| {
        if additive { it.add(key, weight) } else { it.blend(key, weight) }
    });
    match (part, value) {
        (0, Value::Vec3(position)) => local.position = position,
        (3, Value::Vec3(scale)) => local.scale = scale,
        (_, value) => local.rotation = value.rotation()?,
    }
    joints.set_transform(joint, &local);
    Some(())
}

/// `standing` is where the pose beneath the gait has the feet.
fn plant(posed: &mut Posed<'_>, stride: &Stride, standing: &[Vec3]) {
    let mut goals = SmallVec::<[_; 2]>::new();
    let mut crouch = 0f32;
    for ((leg, (prints, progress)), standing) in posed.body.legs().zip(&stride.feet).zip(standing) {
        let Triangle { points, length, .. } = Triangle::new(posed, &leg);
        let [hip, _, ankle] = points.map(Vec3::from);
        let [from, to] = prints
            .map(|it| it.position + it.rotation * standing.lerp(it.foot, it.swing).with_y(ankle.y));
        let arc = 4.0 * progress * (1.0 - progress) * (from.distance(to) / (0.1 * length)).min(1.0);
        let goal = ankle.lerp(
            from.lerp(to, *progress) + Vec3::Y * arc * (1.0 - stride.swing) * LIFT * length,
            stride.weight,
        );
        let longest = hip.distance(ankle).max(0.98 * length);
        let highest = goal.y
            + (longest * longest - (goal - hip).with_y(0.0).length_squared()).max(0.0).sqrt();
        crouch = crouch.max((hip.y - highest).min(CROUCH * length));
        goals.push((
            leg,
            Vec3A::from(goal),
            Quat::IDENTITY
                .lerp(prints[0].rotation.lerp(prints[1].rotation, *progress), stride.weight),
        ));
    }
    let sink = Affine3A::from_translation(Vec3::NEG_Y * crouch);
    for (matrix, _) in posed.matrices.iter_mut().zip(0..).filter(|(_, joint)| {
        crouch > 0.0 && posed.model.lineage(*joint).any(|it| posed.model.bones[it])
    }) {
        *matrix = sink * *matrix;
    }
    for (leg, goal, turn) in goals {
        let triangle = Triangle::new(posed, &leg);
        let pole = Quat::IDENTITY.lerp(turn, 0.7) * triangle.pole_toward(goal);
        triangle.bend(posed, &leg, (goal, pole), |_| Mat3A::from_quat(turn));
    }
}
