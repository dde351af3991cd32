//! A skeleton whose joints another engine animates and draws.

use super::joints::Joints;
use super::{Animator, Model, Pose, Skeleton};
use crate::Transform;
use crate::assets::Handle;

#[doc(hidden)]
impl Skeleton {
    /// Puts a node where the host's own animation has it. Clips blend over that, and constraints
    /// work on the result.
    pub fn set_base_transform(&mut self, node: usize, transform: &Transform) {
        let joint = self.model.nodes[node].joint;
        self.base_mut().set_transform(joint, transform);
    }

    /// As [`set_base_transform`](Self::set_base_transform), for a node's morph weights.
    pub fn set_base_morph_weights(&mut self, node: usize, weights: &[f32]) {
        let morphs = self.model.nodes[node].morphs.clone();
        self.base_mut().curves[morphs].iter_mut().zip(weights).for_each(|(to, from)| *to = *from);
    }

    fn base_mut(&mut self) -> &mut Joints {
        self.change_pose(|_| {});
        self.base.get_or_insert_with(|| Box::new(self.model.rest.clone()))
    }

    /// Whether a clip, a constraint or an edit has moved its joints from the base pose.
    pub fn is_posed(&self) -> bool {
        self.pose != Pose::default() || self.is_constrained || self.edited.is_some()
    }

    /// A node's transform in its parent's space. `None` below a node that is scaled to nothing.
    #[inline]
    pub fn node_transform(&self, node: usize) -> Option<Transform> {
        let joint = self.model.nodes[node].joint;
        let local = match self.model.parents[joint] {
            Some(parent) => self.matrices[parent as usize].inverse() * self.matrices[joint],
            None => self.matrices[joint],
        };
        local.is_finite().then(|| Transform::from_affine(local))
    }
}

#[doc(hidden)]
impl Animator {
    /// The file of its entity's model.
    pub fn model(&self) -> Option<&Handle<Model>> {
        self.clips().recipe.as_ref()?.0.model.as_ref()
    }

    /// Says whether the host animates it. If so the base pose shows again once no track drives it,
    /// as its own clip would.
    pub fn set_hosted(&mut self, is_hosted: bool) {
        self.is_hosted = is_hosted;
    }
}

#[doc(hidden)]
impl Model {
    /// The [`parent`](Self::parent) of each node.
    pub fn node_parents(&self) -> Vec<Option<usize>> {
        let mut by_joint = vec![0; self.nodes.len()];
        self.nodes.iter().enumerate().for_each(|(index, node)| by_joint[node.joint] = index);
        self.nodes.iter().map(|node| Some(by_joint[self.parents[node.joint]? as usize])).collect()
    }
}
