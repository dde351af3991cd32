//! Reads a glTF file's tree of nodes.

use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::json::Root;

use super::accessors::Accessors;
use super::container::TargetNames;
use super::entry;
use crate::Transform;
use crate::animation::joints::{Joints, Node};
use crate::animation::morphs::MorphTargets;
use crate::animation::{Model, unit};

/// A file's nodes at rest, as a model that has no clips yet.
pub(super) fn read(
    root: &Root,
    target_names: &TargetNames,
    accessors: &mut Accessors<'_>,
) -> Result<Model, String> {
    let (order, parents) = parents_first(root)?;
    let mut joints = vec![0; order.len()];
    order.iter().enumerate().for_each(|(joint, &node)| joints[node] = joint);

    let (mut nodes, mut morphs) = (Vec::new(), Vec::new());
    let mut morph_targets = MorphTargets::default();
    for (index, node) in root.nodes.iter().enumerate() {
        let start = morphs.len();
        if let Some(mesh) = node.mesh {
            let names = target_names.get(mesh.value()).map_or(&[][..], Vec::as_slice);
            let mesh = entry(&root.meshes, mesh, "mesh")
                .map_err(|why| format!("`nodes[{index}]`: {why}"))?;
            let targets = mesh.primitives.iter().filter_map(|part| part.targets.as_ref());
            let count = targets.map(Vec::len).max().unwrap_or(0);
            accessors.spend(count)?;
            (0..count).for_each(|at| morph_targets.push(at, names.get(at).cloned().flatten()));
            let authored =
                node.weights.iter().chain(&mesh.weights).next().into_iter().flatten().copied();
            morphs.extend(authored.chain(std::iter::repeat(0.0)).take(count));
        }
        nodes.push(Node {
            name: node.name.as_deref().map(Into::into),
            joint: joints[index],
            morphs: start..morphs.len(),
        });
    }
    let rest: Vec<_> = order.iter().map(|&node| transform(&root.nodes[node])).collect();
    let parents =
        order.iter().map(|&node| parents[node].map(|parent| joints[parent] as u32)).collect();
    let is_bare = |&node: &usize| root.skins.is_empty() && root.nodes[node].mesh.is_none();
    let mut bones: Vec<_> = order.iter().map(is_bare).collect();
    let skinned = root.skins.iter().flat_map(|skin| &skin.joints);
    skinned.filter_map(|node| joints.get(node.value())).for_each(|&joint| bones[joint] = true);
    Ok(Model {
        nodes,
        parents,
        bones,
        rest: Joints::new(&rest, morphs),
        humanoid: Default::default(),
        inverse_binds: Vec::new(),
        morph_targets,
        clips: Vec::new(),
        #[cfg(feature = "render")]
        parts: Vec::new(),
    })
}

/// Gives the model half a turn about Y.
pub(super) fn turn_around(model: &mut Model) {
    let turn = Quat::from_xyzw(0.0, 1.0, 0.0, 0.0);
    for joint in (0..model.parents.len()).filter(|&joint| model.parents[joint].is_none()) {
        let Transform { position, rotation, scale } = model.rest.transform(joint);
        let turned = Transform { position: turn * position, rotation: turn * rotation, scale };
        model.rest.set_transform(joint, &turned);
    }
}

/// The nodes in an order that puts parents first, and each node's parent.
///
/// The order is by depth, so that neighbours do not wait for each other's matrices.
pub(super) fn parents_first(root: &Root) -> Result<(Vec<usize>, Vec<Option<usize>>), String> {
    let children =
        |node: usize| root.nodes[node].children.iter().flatten().map(|child| child.value());
    let mut parents = vec![None; root.nodes.len()];
    for node in 0..root.nodes.len() {
        for child in children(node) {
            let parent = parents
                .get_mut(child)
                .ok_or_else(|| format!("`nodes[{node}]`: there is no node {child}"))?;
            if parent.replace(node).is_some() {
                return Err(format!("`nodes[{child}]` has two parents"));
            }
        }
    }
    let mut order: Vec<_> = (0..parents.len()).filter(|&node| parents[node].is_none()).collect();
    let mut visited = 0;
    while let Some(&node) = order.get(visited) {
        order.extend(children(node));
        visited += 1;
    }
    if order.len() != parents.len() {
        return Err("its nodes are each other's parents, in a circle".to_owned());
    }
    Ok((order, parents))
}

pub(super) fn transform(node: &gltf::json::Node) -> Transform {
    match node.matrix {
        Some(matrix) => Transform::from_affine(Affine3A::from_mat4(Mat4::from_cols_array(&matrix))),
        None => Transform {
            position: node.translation.map_or(Vec3::ZERO, Vec3::from),
            rotation: node.rotation.map_or(Quat::IDENTITY, |it| unit(Quat::from_array(it.0))),
            scale: node.scale.map_or(Vec3::ONE, Vec3::from),
        },
    }
}
