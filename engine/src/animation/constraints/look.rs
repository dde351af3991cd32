//! Turning a face: the chest a little, the neck and the head the rest, and the eyes ahead of them.

use glam::{Affine3A, Mat3A, Quat, Vec2, Vec3, Vec3A};
use smallvec::SmallVec;

use super::posed::{Posed, along, pivot, square_to};
use crate::animation::body::Head;
use crate::animation::humanoid::swing;
use crate::animation::{Constraint, Skeleton, smooth};

/// The trunk's share of a turn to the side, and the neck's of what is left.
const TRUNK: f32 = 0.28;
const NECK: f32 = 0.45;
/// What the trunk takes of a turn up or down, against its share to the side.
const STOOP: f32 = 0.25;
/// How far a head turns up or down, as a share of its limit to the side.
const NOD: f32 = 0.8;
/// How far eyes turn in the head, in radians.
const EYES: f32 = 0.45;

/// A look whose point has been found.
#[derive(Clone, Copy)]
pub(super) struct Aim {
    /// The index of the first constraint that has its joint.
    pub first: usize,
    pub point: Vec3A,
    pub weights: [f32; 3],
    /// In radians.
    pub limit: f32,
}

/// Solves the looks of `list`, a head at a time. `to_model` brings their points into the model's space.
pub(super) fn solve(
    skeleton: &mut Skeleton,
    list: &[Constraint],
    aims: &mut [Aim],
    to_model: &Affine3A,
) {
    skeleton.unturned_eyes = skeleton.eyes().map(Vec3::from);
    let posed = &mut Posed::new(skeleton);
    let (model, body) = (posed.model, posed.body);
    aims.iter_mut().for_each(|aim| aim.point = to_model.transform_point3a(aim.point));
    aims.sort_by_key(|it| it.first);
    for aims in aims.chunk_by(|one, other| one.first == other.first) {
        let Constraint::Look { joint, .. } = &list[aims[0].first] else { continue };
        let node = joint.as_deref().and_then(|it| model.node_named(it));
        let named = node.map(|it| body.head_at(model, model.nodes[it].joint));
        if let Some(head) = named.as_ref().or(body.head.as_ref()) {
            turn(posed, head, aims);
        }
    }
}

fn turn(posed: &mut Posed<'_>, head: &Head, aims: &[Aim]) {
    let (Some(&lowest), Some(&top)) = (head.chain.first(), head.chain.last()) else { return };
    let base = posed.model.parents[lowest].map(|it| it as usize);
    let of_base = |way| base.map_or(Vec3A::from(way), |base| posed.direction(base, way));
    // A clip may turn the hips or the head aside, but seldom both.
    let face = posed.direction(top, Vec3::Z);
    let up = of_base(Vec3::Y);
    let left = -square_to(up, of_base(Vec3::Z) + face);
    let body = Mat3A::from_cols(left, up, left.cross(up));
    // This point hardly moves as the head turns, and the line of sight passes through it.
    let origin = posed.body.point(posed.matrices, top, head.eyes.with_z(0.0));

    let animated = angles(body.transpose() * face);
    let mut turned = [animated; 3];
    for Aim { point, weights, limit, .. } in aims {
        let wanted = angles(body.transpose() * (*point - origin));
        // Behind, either side would do, so it gives up before it would change sides.
        let interest =
            1.0 - smooth((wanted.length() - limit - 0.35) / (2.9 - limit - 0.35).max(0.05));
        let within = wanted / (wanted / Vec2::new(1.0, NOD)).length().max(*limit) * *limit;
        for ((angles, goal), weight) in turned.iter_mut().zip([wanted, within, within]).zip(weights)
        {
            *angles = angles.lerp(goal, weight * interest);
        }
    }
    let [eyes, whole, chest] = turned;
    let from = along(face, up).transpose();
    let whole_turn = Quat::from_mat3a(&(along(body * direction(whole), up) * from));
    let lean = (chest - animated) * TRUNK;
    let trunk_turn = Quat::from_scaled_axis((up * lean.x - left * lean.y * STOOP).into());
    let trunk_turn = if head.trunk == 0 { Quat::IDENTITY } else { trunk_turn };

    let (mut chain, mut above) = (SmallVec::<[_; 4]>::new(), Affine3A::IDENTITY);
    for (count, &joint) in (1..).zip(&head.chain) {
        let turn = match head.chain.len() - count {
            0 => whole_turn,
            _ if count <= head.trunk => {
                Quat::IDENTITY.lerp(trunk_turn, count as f32 / head.trunk as f32)
            }
            more => trunk_turn.lerp(whole_turn, NECK / more as f32),
        };
        let place = posed.position(joint);
        above = pivot(Mat3A::from_quat(turn), place, above.transform_point3a(place));
        chain.push((joint, above));
    }
    posed.bend(&chain);

    let Some(eyeballs) = head.eyeballs else { return };
    let ahead = whole + (eyes - whole).clamp_length_max(EYES);
    let glance = Mat3A::from_quat(swing(direction(whole).into(), direction(ahead).into()));
    let glance = body * glance * body.transpose();
    for eye in eyeballs {
        let place = posed.position(eye);
        posed.bend(&[(eye, pivot(glance, place, place))]);
    }
}

/// A direction as a turn from +Z: toward +X and toward +Y, in radians. It is smooth except straight behind.
fn angles(direction: Vec3A) -> Vec2 {
    direction.truncate().normalize_or_zero()
        * libm::atan2f(direction.truncate().length(), direction.z)
}

fn direction(angles: Vec2) -> Vec3A {
    let (sine, cosine) = libm::sincosf(angles.length());
    (angles.normalize_or_zero() * sine).extend(cosine).into()
}
