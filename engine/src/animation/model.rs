//! The asset that a glTF file becomes.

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

    /// The index of the last node that has this name.
    pub fn node_named(&self, name: &str) -> Option<usize> {
        self.nodes.iter().rposition(|node| node.name.as_deref() == Some(name))
    }
}
