//! What constraints and cameras know of a model's build, whatever its rig.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};
use hecs::Entity;
use smallvec::SmallVec;

use super::face::FaceRig;
use super::humanoid::{LIMBS, ModelPose, Name, SIDES, TPose};
use super::{Model, Skeleton};
use crate::visual::Bounds;
use crate::{Transform, World};

#[derive(Debug)]
pub(super) struct Body {
    /// By joint: the turn from the axes of a neutral pose to the joint's own. In that pose a body
    /// faces +Z, and a hand lies flat with its fingers along +Z.
    pub axes: Vec<Quat>,
    /// The same as matrices, which turn a direction faster.
    frames: Vec<Mat3A>,
    /// The joints, each followed by all below it.
    pub order: Vec<usize>,
    /// By joint: where it and those below it are in `order`.
    pub subtrees: Vec<Range<usize>>,
    pub head: Option<Head>,
    pub face: FaceRig,
    /// Of a humanoid, by the roles of their tips.
    limbs: Vec<(String, Limb)>,
    pub head_height: f32,
    pub rest: ModelPose,
    pub bounds: Bounds,
}

#[derive(Clone, Debug)]
pub(super) struct Head {
    /// The joints that turn with it, the lowest first and itself last.
    pub chain: SmallVec<[usize; 4]>,
    /// How many of those are of the trunk.
    pub trunk: usize,
    /// From its joint to between the eyes, along its neutral axes.
    pub eyes: Vec3,
    pub eyeballs: Option<[usize; 2]>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Limb {
    /// The upper bone, the lower bone and the tip.
    pub joints: [usize; 3],
    /// The way that its elbow or knee points, along the upper bone's neutral axes.
    pub bend: Vec3,
    /// Along the trunk's axes: a way that it often points, and the way that it then bends.
    pub natural: Option<[Vec3; 2]>,
    pub is_leg: bool,
}

/// A character's measures at a scale of 1. Those that it lacks are 0.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Build {
    /// From the head's joint to its crown.
    pub head: f32,
    pub arm: f32,
    pub leg: f32,
}

impl Body {
    fn new(model: &Model) -> Self {
        let (rest, rotations, head_height) = match TPose::new(model) {
            Some(TPose { rest, rotations, head_height, .. }) => (rest, rotations, head_height),
            None => {
                let rest = ModelPose::new(model, &model.rest);
                let (rotations, height) =
                    (rest.rotations.clone(), 2.0 * model.bounds().half_size().y);
                (rest, rotations, if height.is_finite() { 0.2 * height } else { 0.0 })
            }
        };
        let (order, subtrees) = depth_first(&model.parents);
        let axes = rotations.iter().map(|it| it.inverse()).collect();
        let mut body = Self {
            axes,
            frames: Vec::new(),
            order,
            subtrees,
            head: None,
            face: FaceRig::new(model),
            bounds: model.bounds(),
            limbs: Vec::new(),
            head_height,
            rest,
        };
        for (side, out) in SIDES.into_iter().zip([1.0, -1.0]).filter(|_| model.is_humanoid()) {
            let arm =
                (Vec3::NEG_Z, [Vec3::new(0.2 * out, -0.3, 1.0), Vec3::new(0.45 * out, -1.0, -0.3)]);
            for (parts, (bend, natural)) in LIMBS
                .into_iter()
                .zip([arm, (Vec3::Z, [Vec3::NEG_Y, Vec3::new(0.1 * out, 0.0, 1.0)])])
            {
                let joints = parts
                    .map(|part| model.humanoid.joint(&format!("{side}{part}")).unwrap_or_default());
                let is_leg = parts[2] == "Foot";
                if !is_leg {
                    body.axes[joints[2]] *= Quat::from_rotation_y(out * 90f32.to_radians());
                }
                body.limbs.push((
                    format!("{side}{}", parts[2]),
                    Limb { joints, bend, natural: Some(natural), is_leg },
                ));
            }
        }
        body.frames = body.axes.iter().copied().map(Mat3A::from_quat).collect();
        let is_head = |name: &str| {
            Some(Name::parse(name)).is_some_and(|it| it.has(&["head"]) && !it.is_helper)
        };
        let named = model.nodes.iter().filter(|it| {
            !model.inverse_binds.is_empty()
                && model.bones[it.joint]
                && it.name.as_deref().is_some_and(is_head)
        });
        let head = model.humanoid.joint("head").or(named.map(|node| node.joint).min());
        body.head = head.map(|head| body.head_at(model, head));
        body
    }

    /// A head on any joint. It takes along a humanoid's spine, or else up to two bones that carry nothing else.
    pub fn head_at(&self, model: &Model, joint: usize) -> Head {
        let roles = &model.humanoid;
        if !model.is_humanoid() || roles.joint("head") != Some(joint) {
            let is_neck = |&(count, it): &(usize, usize)| {
                count == 0
                    || model.bones[it]
                        && self.subtrees[it].len() == self.subtrees[joint].len() + count
            };
            let mut chain = SmallVec::from_iter(
                model.lineage(joint).enumerate().take(3).take_while(is_neck).map(|it| it.1),
            );
            chain.reverse();
            return Head { chain, trunk: 0, eyes: Vec3::ZERO, eyeballs: None };
        }
        let above =
            |role| roles.joint(role).filter(|&it| model.lineage(joint).any(|above| above == it));
        let mut chain = SmallVec::from_iter(["spine", "chest"].into_iter().filter_map(above));
        let trunk = chain.len();
        chain.extend(["neck", "head"].into_iter().filter_map(above));
        let eyeballs = roles.pair("Eye");
        let between = |eyes| {
            (self.rest.rotations[joint] * self.axes[joint]).inverse()
                * (self.rest.middle(eyes) - self.rest.position(joint))
        };
        Head {
            chain,
            trunk,
            eyes: eyeballs.map_or(Vec3::new(0.0, 0.4, 0.36) * self.head_height, between),
            eyeballs,
        }
    }

    /// The limb whose tip has this role or name.
    pub fn limb(&self, model: &Model, name: &str) -> Option<Limb> {
        if let Some((_, limb)) = self.limbs.iter().find(|(role, _)| role == name) {
            return Some(*limb);
        }
        let tip = model.nodes[model.node_named(name)?].joint;
        self.limbs.iter().map(|it| it.1).find(|limb| limb.joints[2] == tip).or_else(|| {
            let lower = model.parents[tip]? as usize;
            let joints = [model.parents[lower]? as usize, lower, tip];
            let [root, middle, end] = joints.map(|joint| self.rest.position(joint));
            let bend = (middle - root).reject_from(end - root).normalize_or(Vec3::NEG_Z);
            Some(Limb { joints, bend, natural: None, is_leg: false })
        })
    }

    /// The left leg and the right, of a humanoid.
    pub fn legs(&self) -> impl Iterator<Item = Limb> {
        self.limbs.iter().map(|it| it.1).filter(|limb| limb.is_leg)
    }

    fn length(&self, limb: &Limb) -> f32 {
        let [root, middle, end] = limb.joints.map(|joint| self.rest.position(joint));
        root.distance(middle) + middle.distance(end)
    }

    /// Where a neutral direction of a joint points in the model's space.
    #[inline]
    pub fn direction(&self, matrices: &[Affine3A], joint: usize, way: Vec3) -> Vec3A {
        let way = Vec3A::from(way);
        matrices[joint].transform_vector3a(self.frames[joint] * way).normalize_or(way)
    }

    /// The point at `offset` from a joint, along its neutral axes.
    #[inline]
    pub fn point(&self, matrices: &[Affine3A], joint: usize, offset: Vec3) -> Vec3A {
        matrices[joint].translation + self.direction(matrices, joint, offset) * offset.length()
    }
}

/// Parents come before their children.
fn depth_first(parents: &[Option<u32>]) -> (Vec<usize>, Vec<Range<usize>>) {
    let mut sizes = vec![1; parents.len()];
    for (joint, parent) in parents.iter().enumerate().rev() {
        parent.iter().for_each(|&parent| sizes[parent as usize] += sizes[joint]);
    }
    let (mut order, mut subtrees) = (vec![0; parents.len()], Vec::new());
    let (mut free, mut free_at_top) = (vec![0; parents.len()], 0);
    for (joint, parent) in parents.iter().enumerate() {
        let next = parent.map_or(&mut free_at_top, |parent| &mut free[parent as usize]);
        let start = std::mem::replace(next, *next + sizes[joint]);
        (order[start], free[joint]) = (joint, start + 1);
        subtrees.push(start..start + sizes[joint]);
    }
    (order, subtrees)
}

impl Model {
    pub(super) fn body(&self) -> &Body {
        self.body.get_or_init(|| Arc::new(Body::new(self)))
    }

    /// Its measures, if it has a head.
    #[doc(hidden)]
    pub fn build(&self) -> Option<Build> {
        let body = Some(self.body()).filter(|body| body.head.is_some())?;
        let length = |at: usize| body.limbs.get(at).map_or(0.0, |(_, limb)| body.length(limb));
        Some(Build { head: body.head_height, arm: length(0), leg: length(1) })
    }
}

impl Skeleton {
    /// The point between its eyes, in the model's space.
    #[inline]
    pub(super) fn eyes(&self) -> Option<Vec3A> {
        let body = self.model.body();
        let head = body.head.as_ref()?;
        Some(body.point(&self.matrices, *head.chain.last()?, head.eyes))
    }

    /// Where the limb that ends in this role or name begins, and its length, in the model's space.
    #[doc(hidden)]
    pub fn limb(&self, tip: &str) -> Option<(Vec3, f32)> {
        let limb = self.model.body().limb(&self.model, tip)?;
        Some((self.matrices[limb.joints[0]].translation.into(), self.model.body().length(&limb)))
    }
}

impl World {
    /// The point between a character's eyes, in the world. A character is a model that has a head.
    pub fn eyes(&self, entity: Entity) -> Option<Vec3> {
        let eyes = self.get::<Skeleton>(entity)?.eyes()?;
        Some(self.world_transform(entity).transform_point3a(eyes).into())
    }

    /// Where an entity is in the world. If it follows a joint that has a role, its axes are the same
    /// on every rig: +Z is the way that a face, a chest, the fingers or the toes point, and +Y is up
    /// from the crown or the back of the hand.
    pub fn anchor(&self, entity: Entity) -> Transform {
        let mut placed = Transform::from_affine(self.world_transform(entity));
        let axes = self.socket_node(entity).and_then(|(owner, node)| {
            let model = self.get::<Skeleton>(owner)?.model().clone();
            model.role(node).map(|_| model.body().axes[model.nodes[node].joint])
        });
        placed.rotation *= axes.unwrap_or_default();
        placed
    }

    /// The way that an entity faces in its own space: −Z for a camera, its direction for a light,
    /// and otherwise +Z.
    pub fn forward(&self, entity: Entity) -> Vec3 {
        let light = self.get::<crate::visual::Light>(entity).map(|light| light.direction);
        self.field_of_view(entity).map(|_| Vec3::NEG_Z).or(light).unwrap_or(Vec3::Z)
    }
}
