//! Choosing joints by name, for a layer that moves part of a body.

use super::rows::WIDTH;
use super::{JointMask, Model};

impl JointMask {
    /// Each node of `model` whose name or role is `chosen`, with all the nodes below it.
    pub fn new(model: &Model, chosen: impl Fn(&str) -> bool) -> Self {
        let mut within = vec![false; model.parents.len()];
        for node in &model.nodes {
            within[node.joint] = node.name.as_deref().is_some_and(&chosen);
        }
        for (role, _) in model.humanoid.0.iter().filter(|(role, _)| chosen(role)) {
            model.node_named(role).into_iter().for_each(|it| within[model.nodes[it].joint] = true);
        }
        for (joint, parent) in model.parents.iter().enumerate() {
            within[joint] |= parent.is_some_and(|parent| within[parent as usize]);
        }
        Self::of(&within)
    }

    /// Without the armatures and the curves that are left out. `armatures` is by joint.
    pub(super) fn without(
        mask: Option<&Self>,
        model: &Model,
        armatures: &[bool],
        curves: &[bool],
    ) -> Self {
        let had = |joint| mask.is_none_or(|mask| mask.has(joint));
        let mut bits = Vec::from_iter(
            model.armatures.iter().enumerate().map(|(joint, &it)| had(joint) && !armatures[it]),
        );
        bits.resize(bits.len().next_multiple_of(WIDTH), false);
        for (&owner, is_left_out) in model.curve_owners.iter().zip(curves) {
            bits.push((had(owner) && !is_left_out) != bits[owner]);
        }
        Self::of(&bits)
    }

    /// A curve goes with its joint, unless it has a bit of its own after the joints' blocks.
    pub(super) fn has_curve(&self, model: &Model, curve: usize) -> bool {
        self.has(model.curve_owners[curve]) != self.has(model.rest.blocks.len() * WIDTH + curve)
    }

    fn of(within: &[bool]) -> Self {
        let bits = |lanes: &[bool]| lanes.iter().rfold(0, |bits, &on| bits << 1 | u8::from(on));
        Self(within.chunks(u8::BITS as usize).map(bits).collect())
    }

    /// A bit for each joint of a block, the first lowest.
    #[inline]
    pub(super) fn block(&self, block: usize) -> u16 {
        u16::from_le_bytes([0, 1].map(|half| self.0.get(2 * block + half).copied().unwrap_or(0)))
    }

    pub(super) fn has(&self, joint: usize) -> bool {
        self.block(joint / WIDTH) >> (joint % WIDTH) & 1 == 1
    }
}
