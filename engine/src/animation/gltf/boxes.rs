//! The boxes round a file's meshes, from the ranges that it states. No mesh is decoded.

use glam::{Affine3A, Vec3};
use gltf::json::Root;
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use serde::Deserialize;
use serde_json::Value;

use super::accessors::{Accessors, normalize};
use super::container::File;
use super::{nodes, skins};
use crate::animation::model::MeshBox;
use crate::visual::Bounds;

/// A skinned mesh goes with its first joint.
pub(super) fn read(file: &File, accessors: &mut Accessors<'_>) -> Vec<MeshBox> {
    let root = &file.root;
    let meshes = root
        .meshes
        .iter()
        .map(|mesh| mesh.primitives.iter().filter_map(|it| stated(root, it)).collect());
    let meshes: Vec<Bounds> = meshes.collect();
    let mut boxes = Vec::new();
    for (node, _) in nodes::shown(root) {
        let own = root.nodes[node].mesh.map(|mesh| meshes[mesh.value()]);
        let Some(own) = own.filter(|it| it.is_real()) else { continue };
        // A fault in either is left for the reading of the mesh to report.
        let bones = root.nodes[node].skin.and_then(|skin| skins::bones(root, skin, accessors).ok());
        let copies = nodes::instances(node, accessors).ok().flatten();
        let (node, bounds) = match bones.as_ref().and_then(|bones| bones.first()) {
            Some((joint, inverse_bind)) => (*joint, own.transformed(inverse_bind)),
            None => (
                node,
                copies
                    .unwrap_or(vec![Affine3A::IDENTITY])
                    .iter()
                    .map(|it| own.transformed(it))
                    .collect(),
            ),
        };
        boxes.push(MeshBox { node, bounds, is_skinned: bones.is_some() });
    }
    boxes
}

fn stated(root: &Root, primitive: &Primitive) -> Option<Bounds> {
    let accessor =
        root.accessors.get(primitive.attributes.get(&Valid(Semantic::Positions))?.value())?;
    let corner = |json: &Option<Value>| {
        let numbers = <[f64; 3]>::deserialize(json.as_ref()?).ok()?;
        Some(Bounds::point(Vec3::from(numbers.map(|number| normalize(accessor, number)))))
    };
    Some(corner(&accessor.min)?.union(corner(&accessor.max)?))
}
