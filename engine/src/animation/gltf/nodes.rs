//! Reads a glTF file's tree of nodes.

use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::json::Root;

use super::accessors::Accessors;
use super::container::File;
use super::{entry, index};
use crate::Transform;
use crate::animation::joints::{Joints, Node};
use crate::animation::morphs::MorphTargets;
use crate::animation::{Model, unit};

/// A file's nodes at rest, as a model that has no clips yet.
pub(super) fn read(file: &File, accessors: &mut Accessors<'_>) -> Result<Model, String> {
    let File { root, target_names, .. } = file;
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
            has_skin: node.skin.is_some(),
        });
    }
    let rest: Vec<_> = order.iter().map(|&node| transform(&root.nodes[node])).collect();
    let parents =
        order.iter().map(|&node| parents[node].map(|parent| joints[parent] as u32)).collect();
    let is_bare = |&node: &usize| root.skins.is_empty() && root.nodes[node].mesh.is_none();
    let mut model = Model {
        curve_owners: nodes
            .iter()
            .flat_map(|node| node.morphs.clone().map(|_| node.joint))
            .collect(),
        nodes,
        parents,
        bones: order.iter().map(is_bare).collect(),
        armatures: (0..order.len()).collect(),
        rest: Joints::new(&rest, morphs),
        morph_targets,
        ..Model::default()
    };
    for skin in &root.skins {
        let bones =
            Vec::from_iter(skin.joints.iter().filter_map(|node| joints.get(node.value()).copied()));
        bones.iter().for_each(|&joint| model.bones[joint] = true);
        model.join_armature(&bones);
    }
    Ok(model)
}

/// The nodes of the default scene, or all if there is none, and each one's matrix at rest.
pub(super) fn shown(root: &Root) -> Vec<(usize, Affine3A)> {
    let scene = root.scenes.get(root.scene.map_or(0, |scene| scene.value()));
    let mut shown = vec![scene.is_none(); root.nodes.len()];
    for top in scene.iter().flat_map(|scene| &scene.nodes) {
        shown.get_mut(top.value()).into_iter().for_each(|shown| *shown = true);
    }
    let mut matrices = Vec::from_iter(root.nodes.iter().map(|node| transform(node).to_affine()));
    let (order, parents) = parents_first(root).unwrap_or_default();
    for &node in &order {
        if let Some(parent) = parents[node] {
            shown[node] |= shown[parent];
            matrices[node] = matrices[parent] * matrices[node];
        }
    }
    order.into_iter().filter(|&node| shown[node]).map(|node| (node, matrices[node])).collect()
}

/// Where the copies of a node's mesh stand in its space, if it has `EXT_mesh_gpu_instancing`.
pub(super) fn instances(
    node: usize,
    accessors: &mut Accessors<'_>,
) -> Result<Option<Vec<Affine3A>>, String> {
    let attributes =
        &accessors.file.json["nodes"][node]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
    let mut copies = None::<Vec<Transform>>;
    for (name, width) in [("TRANSLATION", 3), ("ROTATION", 4), ("SCALE", 3)] {
        let Some(at) = index(&attributes[name]) else { continue };
        let numbers = accessors.floats(at)?;
        accessors.spend(8 * numbers.len())?;
        let copies = copies.get_or_insert_with(|| vec![Transform::IDENTITY; numbers.len() / width]);
        if numbers.len() != width * copies.len() {
            return Err(format!("accessor {at} does not fit its {} instances", copies.len()));
        }
        for (copy, numbers) in copies.iter_mut().zip(numbers.chunks_exact(width)) {
            match name {
                "TRANSLATION" => copy.position = Vec3::from_slice(numbers),
                "ROTATION" => copy.rotation = unit(Quat::from_slice(numbers)),
                _ => copy.scale = Vec3::from_slice(numbers),
            }
        }
    }
    Ok(copies.map(|copies| copies.iter().map(|it| it.to_affine()).collect()))
}

/// The nodes in an order that puts parents first, and each node's parent.
///
/// The order is by depth, so that neighbours do not wait for each other's matrices.
fn parents_first(root: &Root) -> Result<(Vec<usize>, Vec<Option<usize>>), String> {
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

fn transform(node: &gltf::json::Node) -> Transform {
    match node.matrix {
        Some(matrix) => Transform::from_affine(Affine3A::from_mat4(Mat4::from_cols_array(&matrix))),
        None => Transform {
            position: node.translation.map_or(Vec3::ZERO, Vec3::from),
            rotation: node.rotation.map_or(Quat::IDENTITY, |it| unit(Quat::from_array(it.0))),
            scale: node.scale.map_or(Vec3::ONE, Vec3::from),
        },
    }
}
