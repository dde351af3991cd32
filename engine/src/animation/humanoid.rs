//! Which joint of a humanoid plays which role. The roles are named as in VRM.

mod bind_pose;
mod names;
mod roles;
mod shape;
mod t_pose;

use glam::{Affine3A, Quat, Vec3};

pub(super) use self::bind_pose::bind_pose;
pub(super) use self::names::Name;
pub(super) use self::t_pose::{TPose, swing};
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

pub(super) fn all_roles() -> Vec<String> {
    let mut roles = Vec::from(
        ["hips", "spine", "chest", "upperChest", "neck", "head", "jaw"].map(String::from),
    );
    for side in SIDES {
        let parts = LIMBS.as_flattened().iter().chain(&["Eye", "Shoulder", "Toes"]);
        roles.extend(parts.map(|part| format!("{side}{part}")));
        roles.extend(FINGERS.iter().flat_map(|finger| finger_roles(side, finger)));
    }
    roles
}

/// Each role with its joint. A model that is no humanoid has only those that it was given.
#[derive(Clone, Debug, Default)]
pub(super) struct Humanoid(pub Vec<(String, usize)>);

impl Humanoid {
    /// `listed` is what the file itself says: roles, and their nodes.
    pub fn find(model: &Model, listed: Vec<(String, usize)>) -> Self {
        let joint = |(role, node): (String, usize)| Some((role, model.nodes.get(node)?.joint));
        let listed = Self(listed.into_iter().filter_map(joint).collect());
        if listed.is_whole() {
            return listed;
        }
        Self::default().corrected(model, &[])
    }

    /// With `given` in place of what was found. They also guide the search for the rest.
    pub fn corrected(&self, model: &Model, given: &[(String, usize)]) -> Self {
        let guess = || {
            let guessed = Self(roles::guess(model, given)?);
            guessed.is_biped(&ModelPose::new(model, &model.rest)).then_some(guessed)
        };
        let Self(mut roles) =
            if self.is_whole() { self.clone() } else { guess().unwrap_or_default() };
        roles.retain(|(role, joint)| given.iter().all(|it| it.0 != *role && it.1 != *joint));
        roles.extend_from_slice(given);
        Self(roles)
    }

    /// The role that a name such as `Hand.R` speaks of.
    pub fn role_like(&self, name: &str) -> Option<&str> {
        let name = Name::parse(name);
        self.0.iter().map(|(role, _)| &**role).find(|role| name.is_like(&Name::parse(role)))
    }

    pub fn joint(&self, role: &str) -> Option<usize> {
        self.0.iter().find(|(other, _)| other == role).map(|&(_, joint)| joint)
    }

    /// The left one and the right one of a role such as `Foot`.
    pub fn pair(&self, part: &str) -> Option<[usize; 2]> {
        let [left, right] = SIDES.map(|side| self.joint(&format!("{side}{part}")));
        Some([left?, right?])
    }

    pub fn is_whole(&self) -> bool {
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

impl Model {
    /// For a model whose roles were not found: each that a humanoid needs, with the name of the
    /// joint that its shape suggests, or else with a blank to fill in.
    pub(super) fn suggested_rig(&self) -> Vec<(String, &str)> {
        let limbs = SIDES
            .iter()
            .flat_map(|side| LIMBS.as_flattened().iter().map(move |part| format!("{side}{part}")));
        let joints = shape::guess(self).unwrap_or_default();
        let name = |at: usize| self.node_name(self.node_of(*joints.get(at)?)?);
        let roles = ["hips".to_owned()].into_iter().chain(limbs).enumerate();
        roles.map(|(at, role)| (role, name(at).unwrap_or("JOINT"))).collect()
    }
}

/// Every joint in the model's space.
#[derive(Debug, Default)]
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
