//! Which joint of a humanoid plays which role. The roles are named as in VRM.

mod names;
mod roles;

use glam::{Affine3A, Quat, Vec3};

use super::Model;
use super::joints::Joints;

pub(super) const SIDES: [&str; 2] = ["left", "right"];
pub(super) const FINGERS: [&str; 5] = ["Thumb", "Index", "Middle", "Ring", "Little"];
/// Each limb's upper bone, lower bone and tip. A humanoid has them all, on both sides.
pub(super) const LIMBS: [[&str; 3]; 2] =
    [["UpperArm", "LowerArm", "Hand"], ["UpperLeg", "LowerLeg", "Foot"]];

/// The roles of a finger's bones, from the hand outward.
pub(super) fn finger_roles(side: &str, finger: &str) -> [String; 3] {
    let bones = match finger {
        "Thumb" => ["Metacarpal", "Proximal", "Distal"],
        _ => ["Proximal", "Intermediate", "Distal"],
    };
    bones.map(|bone| format!("{side}{finger}{bone}"))
}

/// Each role with its joint. A model that is no humanoid has none.
#[derive(Debug, Default)]
pub(super) struct Humanoid(pub Vec<(String, usize)>);

impl Humanoid {
    /// `listed` is what the file itself says: roles, and their nodes.
    pub fn find(model: &Model, listed: Vec<(String, usize)>) -> Self {
        let joint = |(role, node): (String, usize)| Some((role, model.nodes.get(node)?.joint));
        let listed = Self(listed.into_iter().filter_map(joint).collect());
        if listed.is_whole() {
            return listed;
        }
        let guessed = roles::guess(model).map(Self);
        guessed.filter(|it| it.is_biped(&ModelPose::new(model, &model.rest))).unwrap_or_default()
    }

    pub fn joint(&self, role: &str) -> Option<usize> {
        self.0.iter().find(|(other, _)| other == role).map(|&(_, joint)| joint)
    }

    /// The left one and the right one of a role such as `Foot`.
    pub fn pair(&self, part: &str) -> Option<[usize; 2]> {
        let [left, right] = SIDES.map(|side| self.joint(&format!("{side}{part}")));
        Some([left?, right?])
    }

    fn is_whole(&self) -> bool {
        self.joint("hips").is_some()
            && LIMBS.as_flattened().iter().all(|it| self.pair(it).is_some())
    }

    /// A fox has hands and feet by name too, but its legs do not continue its spine.
    fn is_biped(&self, rest: &ModelPose) -> bool {
        let middle = |part| self.pair(part).map_or(Vec3::ZERO, |pair| rest.middle(pair));
        let (spine, legs) =
            (middle("UpperArm") - middle("UpperLeg"), middle("UpperLeg") - middle("Foot"));
        spine.angle_between(legs) < 60f32.to_radians()
    }
}

/// Every joint in the model's space.
#[derive(Default)]
pub(super) struct ModelPose {
    pub matrices: Vec<Affine3A>,
    /// Kept apart, since taking them out of scaled matrices is slow.
    pub rotations: Vec<Quat>,
}

impl ModelPose {
    pub fn new(model: &Model, joints: &Joints) -> Self {
        let mut pose = Self::default();
        pose.set(model, joints);
        pose
    }

    pub fn set(&mut self, model: &Model, joints: &Joints) {
        self.matrices.clear();
        self.rotations.clear();
        for joint in 0..model.parents.len() {
            self.push(model, joints.transform(joint));
        }
    }

    /// Adds the next joint.
    pub fn push(&mut self, model: &Model, local: crate::Transform) {
        let (matrix, rotation) = self.above(model, self.matrices.len());
        self.matrices.push(matrix * local.to_affine());
        self.rotations.push(rotation * local.rotation);
    }

    /// The matrix and the rotation of a joint's parent.
    pub fn above(&self, model: &Model, joint: usize) -> (Affine3A, Quat) {
        let of = |parent: u32| (self.matrices[parent as usize], self.rotations[parent as usize]);
        model.parents[joint].map(of).unwrap_or_default()
    }

    pub fn position(&self, joint: usize) -> Vec3 {
        self.matrices[joint].translation.into()
    }

    pub fn middle(&self, [left, right]: [usize; 2]) -> Vec3 {
        self.position(left).midpoint(self.position(right))
    }
}
