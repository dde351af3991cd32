//! Turns a file's nodes into the parts that the renderer draws.
//!
//! In a file that has a skin, the primitives that share a material are welded into one mesh, with
//! each rigid piece on a joint of its own. So a character is one draw call, sword and hat included.

use std::sync::Arc;

use glam::Affine3A;
use gltf::json::Root;
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::material::AlphaMode;
use rustc_hash::FxHashMap;

use super::accessors::Accessors;
use super::skins::bones;
use super::surfaces::Coat;
use super::{entry, meshes, nodes};
use crate::Diagnostic;
use crate::assets::Loader;
use crate::visual::bounds::Bounds;
use crate::visual::mesh::{Joint, Mesh, Part};

/// The parts of the file's default scene. One that is malformed is a warning, and is left out.
pub(super) fn read(
    root: &Root,
    coats: &[Coat],
    accessors: &mut Accessors<'_>,
    loader: &mut Loader<'_>,
) -> Vec<Part> {
    let mut parts = Parts { root, rigid: Vec::new(), welds: Vec::new(), open: Default::default() };
    let mut known = FxHashMap::default();
    for (node, mirrored) in shown_nodes(root) {
        let Some(index) = root.nodes[node].mesh else { continue };
        for (number, primitive) in root.meshes[index.value()].primitives.iter().enumerate() {
            let mut warn = |why: String| {
                let message = format!("`meshes[{index}].primitives[{number}]`: {why}");
                loader.warn(Diagnostic::warning(message).with_outcome("it is not shown"));
            };
            // Many nodes may use a mesh of many primitives.
            if let Err(why) = accessors.spend(size_of::<Part>()) {
                warn(why);
                return parts.finish();
            }
            let mesh = known.entry((index.value(), number)).or_insert_with(|| {
                let coat = primitive.material.map(|material| entry(coats, material, "material"));
                let mesh = coat.transpose().and_then(|coat| {
                    meshes::read(primitive, coat.unwrap_or(&Coat::default()), accessors)
                });
                mesh.map_err(&mut warn).ok().flatten().map(Arc::new)
            });
            if let Some(mesh) = mesh {
                parts.add(node, mirrored, primitive, mesh, accessors).unwrap_or_else(warn);
            }
        }
    }
    parts.finish()
}

/// The nodes of the default scene, or all if there is none, and whether each is mirrored at rest.
fn shown_nodes(root: &Root) -> Vec<(usize, bool)> {
    let scene = root.scenes.get(root.scene.map_or(0, |scene| scene.value()));
    let mut shown = vec![scene.is_none(); root.nodes.len()];
    for top in scene.iter().flat_map(|scene| &scene.nodes) {
        shown.get_mut(top.value()).into_iter().for_each(|shown| *shown = true);
    }
    let mut mirrored = vec![false; root.nodes.len()];
    let (order, parents) = nodes::parents_first(root).unwrap_or_default();
    for &node in &order {
        mirrored[node] = nodes::transform(&root.nodes[node]).scale.element_product() < 0.0;
        if let Some(parent) = parents[node] {
            shown[node] |= shown[parent];
            mirrored[node] ^= mirrored[parent];
        }
    }
    order.into_iter().filter(|&node| shown[node]).map(|node| (node, mirrored[node])).collect()
}

struct Parts<'a> {
    root: &'a Root,
    rigid: Vec<Part>,
    welds: Vec<Weld>,
    /// By material, the weld that takes more primitives.
    open: FxHashMap<Option<usize>, usize>,
}

impl Parts<'_> {
    fn add(
        &mut self,
        node: usize,
        mirrored: bool,
        primitive: &Primitive,
        mesh: &Arc<Mesh>,
        accessors: &mut Accessors<'_>,
    ) -> Result<(), String> {
        let has_joints = primitive.attributes.contains_key(&Valid(Semantic::Joints(0)));
        let skin = self.root.nodes[node].skin.filter(|_| has_joints);
        // Morph weights belong to one node, and blended meshes are sorted one by one.
        let shares = mesh.morphs.is_empty() && mesh.surface.alpha != AlphaMode::Blend;
        if skin.is_none() && (self.root.skins.is_empty() || !shares) {
            self.rigid.push(Part { mesh: mesh.clone(), node, joints: Vec::new() });
            return Ok(());
        }

        let per_vertex = meshes::VERTEX_NUMBERS + 8 * mesh.morphs.len();
        accessors.spend(mesh.vertices.len() * per_vertex + mesh.indices.len())?;
        let mut piece = Mesh::clone(mesh);
        let bones = match skin {
            Some(skin) => bones(self.root, skin, accessors)?,
            None => {
                piece.vertices.iter_mut().for_each(|vertex| vertex.joints = [0; 4]);
                if mirrored {
                    piece.indices.reverse();
                }
                vec![(node, Affine3A::IDENTITY)]
            }
        };
        let used =
            piece.vertices.iter().flat_map(|vertex| vertex.joints.iter().zip(vertex.weights));
        let last = used.filter(|&(_, weight)| weight > 0.0).map(|(&joint, _)| joint as usize).max();
        if let Some(joint) = last.filter(|&joint| joint >= bones.len()) {
            return Err(format!("its skin has no joint {joint}"));
        }

        let (material, fresh) = (primitive.material.map(|index| index.value()), self.welds.len());
        let weld = if shares { *self.open.entry(material).or_insert(fresh) } else { fresh };
        if weld == fresh {
            let mesh = Mesh::new(Vec::new(), Vec::new(), piece.surface.clone());
            self.welds.push(Weld { mesh, node, joints: Vec::new(), slots: Default::default() });
        }
        self.welds[weld].add(piece, &bones);
        Ok(())
    }

    fn finish(self) -> Vec<Part> {
        let part = |Weld { mesh, node, joints, .. }| Part { mesh: Arc::new(mesh), node, joints };
        self.welds.into_iter().map(part).chain(self.rigid).collect()
    }
}

/// A skinned part being put together. It keeps only the joints that move something.
struct Weld {
    mesh: Mesh,
    node: usize,
    joints: Vec<Joint>,
    /// Where in `joints` a node is, with the bits of its inverse bind matrix.
    slots: FxHashMap<(usize, [u32; 12]), usize>,
}

impl Weld {
    fn add(&mut self, mut piece: Mesh, bones: &[(usize, Affine3A)]) {
        let mut slots = vec![None; bones.len()];
        for vertex in &mut piece.vertices {
            for (joint, weight) in vertex.joints.iter_mut().zip(vertex.weights) {
                let bone = std::mem::take(joint) as usize;
                if weight > 0.0 {
                    let slot = *slots[bone].get_or_insert_with(|| self.slot(bones[bone]));
                    let bounds = &mut self.joints[slot].bounds;
                    *bounds = bounds.union(Bounds::point(vertex.position));
                    *joint = slot as u32;
                }
            }
        }
        let first = self.mesh.vertices.len() as u32;
        self.mesh.indices.extend(piece.indices.iter().map(|index| first + index));
        self.mesh.vertices.append(&mut piece.vertices);
        self.mesh.morphs.append(&mut piece.morphs);
        self.mesh.bounds = self.mesh.bounds.union(piece.bounds);
    }

    fn slot(&mut self, (node, inverse_bind): (usize, Affine3A)) -> usize {
        let key = (node, inverse_bind.to_cols_array().map(f32::to_bits));
        *self.slots.entry(key).or_insert_with(|| {
            self.joints.push(Joint { node, inverse_bind, bounds: Bounds::EMPTY });
            self.joints.len() - 1
        })
    }
}
