//! Reads which nodes a mesh is bound to, and how they lay then.

use glam::{Affine3A, Mat4};
use gltf::json::{Index, Root, Skin};

use super::accessors::Accessors;
use super::entry;

/// The node and the inverse bind matrix of each joint of a skin.
pub(super) fn bones(
    root: &Root,
    skin: Index<Skin>,
    accessors: &mut Accessors<'_>,
) -> Result<Vec<(usize, Affine3A)>, String> {
    let skin = entry(&root.skins, skin, "skin")?;
    accessors.spend(skin.joints.len())?;
    let matrices = skin.inverse_bind_matrices.map(|index| accessors.floats(index)).transpose()?;
    let bone = |(joint, &node): (usize, &Index<gltf::json::Node>)| {
        entry(&root.nodes, node, "node")?;
        let Some(matrices) = &matrices else { return Ok((node.value(), Affine3A::IDENTITY)) };
        let matrix = matrices.get(16 * joint..16 * (joint + 1));
        let matrix = matrix.ok_or("its skin has fewer matrices than joints")?;
        Ok((node.value(), Affine3A::from_mat4(Mat4::from_cols_slice(matrix))))
    };
    skin.joints.iter().enumerate().map(bone).collect()
}

/// Those of the largest skin. A fault in it is left for the reading of its mesh to report.
pub(super) fn largest(root: &Root, accessors: &mut Accessors<'_>) -> Vec<(usize, Affine3A)> {
    let skin = (0..).zip(&root.skins).max_by_key(|(_, skin)| skin.joints.len());
    skin.and_then(|(at, _)| bones(root, Index::new(at), accessors).ok()).unwrap_or_default()
}
