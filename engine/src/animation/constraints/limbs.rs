//! Inverse kinematics for two bones.

use glam::{Mat3A, Quat, Vec3, Vec3A};

use super::posed::{Posed, facing, pivot, square_to, swung};
use crate::animation::Constraint;
use crate::animation::body::Limb;

/// The share of its length from which a limb slows down, so that it does not snap straight.
const SOFT: f32 = 0.97;

/// A reach, in the model's space.
pub(super) struct Grasp {
    /// The index of the first constraint that has its limb.
    pub first: usize,
    pub point: Vec3A,
    pub weight: f32,
    pub hint: Option<Vec3>,
    /// The tip's forward and up directions.
    pub axes: Option<[Vec3; 2]>,
}

/// The places of a limb's joints, with the way that it bends.
pub(super) struct Triangle {
    pub points: [Vec3A; 3],
    pub length: f32,
    bones: [f32; 2],
    /// From the root to the tip.
    way: Vec3A,
    pole: Vec3A,
}

impl Triangle {
    #[inline]
    pub fn new(posed: &Posed<'_>, limb: &Limb) -> Self {
        let points @ [root, middle, tip] = limb.joints.map(|joint| posed.position(joint));
        let bones = [root.distance(middle), middle.distance(tip)];
        let (length, way) = (bones[0] + bones[1], (tip - root).normalize_or_zero());
        let bend = (middle - root).reject_from_normalized(way);
        // A straight limb does not show how it bends.
        let doubt = 0.04 * length - bend.length();
        let pole = if doubt > 0.0 {
            (bend + posed.direction(limb.joints[0], limb.bend) * doubt).reject_from_normalized(way)
        } else {
            bend
        };
        Self { points, length, bones, way, pole: pole.normalize_or_zero() }
    }

    /// The pole as it would be if the limb swung to point at `goal`.
    pub fn pole_toward(&self, goal: Vec3A) -> Vec3A {
        swung(self.pole, self.way, (goal - self.points[0]).normalize_or_zero())
    }

    /// Brings the tip as near to `goal` as the bones allow. `tip_turn` is given the turn of the
    /// lower bone, and answers with that of the tip.
    #[inline]
    pub fn bend(
        &self,
        posed: &mut Posed<'_>,
        limb: &Limb,
        (goal, pole): (Vec3A, Vec3A),
        tip_turn: impl FnOnce(Mat3A) -> Mat3A,
    ) {
        let ([root, middle, tip], [upper, lower]) = (self.points, self.bones);
        let Some(way) = (goal - root).try_normalize() else { return };
        let distance =
            root.distance(goal).min(self.length).max((upper - lower).abs() + 1e-3 * self.length);
        let along = (upper * upper - lower * lower + distance * distance) / (2.0 * distance);
        let (hinge, old_hinge) = (-square_to(way, pole), self.way.cross(self.pole));
        let out = hinge.cross(way) * (upper * upper - along * along).max(0.0).sqrt();
        let turn = |from: Vec3A, to: Vec3A| {
            let z = to.normalize_or(way);
            Mat3A::from_cols(hinge.cross(z), hinge, z) * facing(from, old_hinge).transpose()
        };
        let (elbow, end) = (way * along + out, way * distance);
        let (arm, forearm) = (turn(middle - root, elbow), turn(tip - middle, end - elbow));
        posed.bend(&[
            (limb.joints[0], pivot(arm, root, root)),
            (limb.joints[1], pivot(forearm, middle, root + elbow)),
            (limb.joints[2], pivot(tip_turn(forearm), tip, root + end)),
        ]);
    }
}

/// Solves the reaches of `list`, a limb at a time.
pub(super) fn solve(posed: &mut Posed<'_>, list: &[Constraint], grasps: &mut [Grasp]) {
    grasps.sort_by_key(|it| it.first);
    for grasps in grasps.chunk_by(|one, other| one.first == other.first) {
        if let Constraint::Reach { limb, .. } = &list[grasps[0].first]
            && let Some(limb) = posed.body.limb(posed.model, limb)
        {
            reach(posed, &limb, grasps);
        }
    }
}

fn reach(posed: &mut Posed<'_>, limb: &Limb, grasps: &[Grasp]) {
    let triangle = Triangle::new(posed, limb);
    let ([root, _, mut goal], length) = (triangle.points, triangle.length);
    for Grasp { point, weight, .. } in grasps {
        let (distance, slack) = (point.distance(root), (1.0 - SOFT) * length);
        let past = distance - SOFT * length;
        let reached = if past > 0.0 {
            root + (*point - root) * ((SOFT * length + past * slack / (past + slack)) / distance)
        } else {
            *point
        };
        goal = goal.lerp(reached, *weight);
    }
    let pole = pole(posed, limb, &triangle, goal, grasps);

    let tip = limb.joints[2];
    let axes = grasps
        .iter()
        .any(|it| it.axes.is_some())
        .then(|| facing(posed.direction(tip, Vec3::Z), posed.direction(tip, Vec3::Y)));
    triangle.bend(posed, limb, (goal, pole), |forearm| {
        // A hand goes with its arm, but a foot stays level.
        let free = if limb.is_leg { Mat3A::IDENTITY } else { forearm };
        let Some(axes) = axes else { return free };
        let wanted =
            |it: &Grasp| {
                Quat::from_mat3a(&it.axes.map_or(free, |[forward, up]| {
                    facing(forward.into(), up.into()) * axes.transpose()
                }))
            };
        Mat3A::from_quat(
            grasps
                .iter()
                .fold(Quat::from_mat3a(&free), |turn, it| turn.lerp(wanted(it), it.weight)),
        )
    });
}

/// The way that the elbow or the knee is to point.
fn pole(
    posed: &Posed<'_>,
    limb: &Limb,
    triangle: &Triangle,
    goal: Vec3A,
    grasps: &[Grasp],
) -> Vec3A {
    let root = triangle.points[0];
    let way = (goal - root).normalize_or_zero();
    let trunk = posed.model.parents[limb.joints[0]].map(|it| it as usize);
    let natural = match limb.natural.zip(trunk) {
        Some(([usual, bend], trunk)) => {
            swung(posed.direction(trunk, bend), posed.direction(trunk, usual), way)
        }
        None => triangle.pole_toward(goal),
    };
    // A whole reach leaves nothing of what is beneath it, so there are no angles to blend.
    if grasps.last().is_some_and(|it| it.weight == 1.0 && it.hint.is_none()) {
        return natural;
    }
    // An elbow swings round by the outside, never through the body.
    let (pole, inside) = (triangle.pole_toward(goal), trunk.map_or(root, |it| posed.position(it)));
    let outside = ((root - inside).normalize_or_zero() + natural).reject_from_normalized(way);
    let Some(outside) = outside.try_normalize() else { return pole };
    let across = way.cross(outside);
    let angle = |pole: Vec3A| libm::atan2f(pole.dot(across), pole.dot(outside));
    let turned = grasps.iter().fold(angle(pole), |from, Grasp { hint, weight, .. }| {
        from + (angle(hint.map_or(natural, |hint| Vec3A::from(hint) - root)) - from) * weight
    });
    let (sin, cos) = libm::sincosf(turned);
    outside * cos + across * sin
}
