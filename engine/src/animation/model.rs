//! The asset that a glTF file becomes.

use std::sync::{Arc, OnceLock};

use glam::Affine3A;

use super::body::Body;
use super::fixtures::Fixtures;
use super::humanoid::Humanoid;
use super::joints::{Joints, Node};
use super::morphs::MorphTargets;
use super::skeletal_clip::SkeletalClip;
use crate::Time;
use crate::visual::Bounds;

/// A `.gltf`, `.glb` or `.vrm` file: a tree of nodes, the clips that move them and, with the
/// `render` feature, the meshes that they carry.
///
/// Nodes go by their index in the file. Inside, they are *joints*, ordered parents first.
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub(super) nodes: Vec<Node>,
    /// By joint.
    pub(super) parents: Vec<Option<u32>>,
    /// By joint: whether it is a bone. In a model that has skins, those are the skins' joints, and
    /// otherwise all that carry no mesh.
    pub(super) bones: Vec<bool>,
    /// By joint: the first joint of its armature, or itself if it is in none.
    pub(super) armatures: Vec<usize>,
    pub(super) rest: Joints,
    /// By curve: the joint that it goes with in a mask.
    pub(super) curve_owners: Vec<usize>,
    pub(super) humanoid: Humanoid,
    /// The nodes of its largest skin, each with its inverse bind matrix.
    pub(super) inverse_binds: Vec<(usize, Affine3A)>,
    pub(super) boxes: Vec<MeshBox>,
    pub(super) body: OnceLock<Arc<Body>>,
    pub(super) morph_targets: MorphTargets,
    pub(super) fixtures: Fixtures,
    pub(super) clips: Arc<[SkeletalClip]>,
    #[cfg(feature = "render")]
    pub(crate) parts: Arc<[crate::visual::mesh::Part]>,
}

/// The box round a mesh, in the space of a node that it moves with.
#[derive(Clone, Copy, Debug)]
pub(super) struct MeshBox {
    pub node: usize,
    pub bounds: Bounds,
    pub is_skinned: bool,
}

impl Model {
    /// How many nodes it has.
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// The names of the nodes that have one.
    pub fn node_names(&self) -> impl Iterator<Item = &str> {
        self.nodes.iter().filter_map(|node| node.name.as_deref())
    }

    /// The index of the last node that has this name, or else of the one that has this role.
    pub fn node_named(&self, name: &str) -> Option<usize> {
        let named = self.nodes.iter().rposition(|node| node.name.as_deref() == Some(name));
        named.or_else(|| self.node_of(self.humanoid.joint(name)?))
    }

    /// A node's name, if it has one.
    pub fn node_name(&self, node: usize) -> Option<&str> {
        self.nodes.get(node)?.name.as_deref()
    }

    /// The node that a node hangs from, if any.
    pub fn parent(&self, node: usize) -> Option<usize> {
        self.node_of(self.parents[self.nodes.get(node)?.joint]? as usize)
    }

    /// Whether a node is a joint of a skin. In a model with no skin, whether it carries no mesh.
    pub fn is_bone(&self, node: usize) -> bool {
        self.nodes.get(node).is_some_and(|node| self.bones[node.joint])
    }

    /// A node's role in a humanoid, such as `leftHand`.
    pub fn role(&self, node: usize) -> Option<&str> {
        let joint = self.nodes.get(node)?.joint;
        self.humanoid.0.iter().find(|(_, other)| *other == joint).map(|(role, _)| &**role)
    }

    /// Each role that it has, with its node, from the hips outward.
    pub fn roles(&self) -> impl Iterator<Item = (&str, usize)> {
        self.humanoid.0.iter().filter_map(|(role, joint)| Some((&**role, self.node_of(*joint)?)))
    }

    /// Every role that a humanoid may have.
    #[doc(hidden)]
    pub fn all_roles() -> Vec<String> {
        super::humanoid::all_roles()
    }

    /// Whether it has hips, two arms and two legs, and so can play any humanoid's clips.
    pub fn is_humanoid(&self) -> bool {
        self.humanoid.is_whole()
    }

    /// The name and the length of each of its clips.
    pub fn clips(&self) -> impl Iterator<Item = (&str, Time)> {
        self.clips.iter().map(|clip| (&*clip.name, clip.duration))
    }

    /// The names of its morph targets, sorted. One that has none goes by its index in its mesh.
    pub fn morph_names(&self) -> Vec<&str> {
        let mut names = Vec::from_iter(self.morph_targets.labels.iter().map(|label| &**label));
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The box round its meshes at rest, or round its nodes if it has none.
    pub fn bounds(&self) -> Bounds {
        let rest = super::humanoid::ModelPose::new(self, &self.rest).matrices;
        let placed = |it: &MeshBox| it.bounds.transformed(&rest[self.nodes[it.node].joint]);
        match self.boxes.is_empty() {
            true => rest.iter().map(|matrix| Bounds::point(matrix.translation)).collect(),
            false => self.boxes.iter().map(placed).collect(),
        }
    }

    pub(super) fn node_of(&self, joint: usize) -> Option<usize> {
        self.nodes.iter().position(|node| node.joint == joint)
    }

    /// A joint, and those above it.
    pub(super) fn lineage(&self, joint: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(joint), |&at| Some(self.parents[at]? as usize))
    }

    /// The matrix from one joint's space to the model's.
    pub(super) fn matrix(&self, joints: &Joints, joint: usize) -> Affine3A {
        self.lineage(joint)
            .fold(Affine3A::IDENTITY, |below, it| joints.transform(it).to_affine() * below)
    }

    /// The lowest joint that both are at or below.
    pub(super) fn common_ancestor(&self, [mut one, mut other]: [usize; 2]) -> Option<usize> {
        while one != other {
            (one, other) = (one.min(other), self.parents[one.max(other)]? as usize);
        }
        Some(one)
    }

    /// Makes one armature of these joints and of any that they are in already.
    pub(super) fn join_armature(&mut self, joints: &[usize]) {
        let first = joints.iter().map(|&joint| self.armatures[joint]).min().unwrap_or_default();
        joints.iter().for_each(|&joint| self.armatures[joint] = first);
    }
}
