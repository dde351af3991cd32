//! The asset that a glTF file becomes.

use super::humanoid::Humanoid;
use super::joints::{Joints, Node};
use super::morphs::MorphTargets;
use super::skeletal_clip::SkeletalClip;

/// A `.gltf` or `.glb` file: a tree of nodes, the clips that move them and, with the `render`
/// feature, the meshes that they carry.
///
/// Nodes go by their index in the file. Inside, they are *joints*, ordered parents first.
#[derive(Debug)]
pub struct Model {
    pub(super) nodes: Vec<Node>,
    /// By joint.
    pub(super) parents: Vec<Option<u32>>,
    /// By joint: whether it is a bone. In a model that has skins, those are the skins' joints, and
    /// otherwise all that carry no mesh.
    pub(super) bones: Vec<bool>,
    pub(super) rest: Joints,
    pub(super) humanoid: Humanoid,
    /// Of a humanoid: the nodes of its main skin, each with its inverse bind matrix.
    pub(super) inverse_binds: Vec<(usize, glam::Affine3A)>,
    pub(super) morph_targets: MorphTargets,
    pub(super) clips: Vec<SkeletalClip>,
    #[cfg(feature = "render")]
    pub(crate) parts: Vec<crate::visual::mesh::Part>,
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
        self.nodes.iter().rposition(|node| node.name.as_deref() == Some(name)).or_else(|| {
            let joint = self.humanoid.joint(name)?;
            self.nodes.iter().position(|node| node.joint == joint)
        })
    }

    /// A node's name, if it has one.
    pub fn node_name(&self, node: usize) -> Option<&str> {
        self.nodes.get(node)?.name.as_deref()
    }

    /// A node's role in a humanoid, such as `leftHand`.
    pub fn role(&self, node: usize) -> Option<&str> {
        let joint = self.nodes.get(node)?.joint;
        self.humanoid.0.iter().find(|(_, other)| *other == joint).map(|(role, _)| &**role)
    }

    /// A joint, and those above it.
    pub(super) fn lineage(&self, joint: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(joint), |&at| Some(self.parents[at]? as usize))
    }
}
