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
use super::container::File;
use super::skins::bones;
use super::surfaces::Coat;
use super::{entry, meshes, nodes};
use crate::Diagnostic;
use crate::assets::Loader;
use crate::visual::Bounds;
use crate::visual::mesh::{Influences, Joint, Mesh, Part};

/// The parts of the file's default scene. One that is malformed is a warning, and is left out.
pub(super) fn read(
    File { root, json, .. }: &File,
    coats: &[Coat],
    accessors: &mut Accessors<'_>,
    loader: &mut Loader<'_>,
) -> Vec<Part> {
    let shown = nodes::shown(root);
    let (rigid, welds, open) = Default::default();
    let mut parts = Parts { root, rest: shown.iter().copied().collect(), rigid, welds, open };
    let mut known = FxHashMap::default();
    for (node, _) in shown {
        let Some(index) = root.nodes[node].mesh.map(|it| it.value()) else { continue };
        let copies = nodes::instances(node, accessors);
        for (number, primitive) in root.meshes[index].primitives.iter().enumerate() {
            let mut warn = |why: String| {
                let message = format!("`meshes[{index}].primitives[{number}]`: {why}");
                loader.warn(Diagnostic::warning(message).with_outcome("it is not shown"));
            };
            // Many nodes may use a mesh of many primitives.
            let count = copies.iter().flatten().map(Vec::len).max().unwrap_or(1);
            if let Err(why) = accessors.spend(size_of::<Part>() * count) {
                warn(why);
                return parts.finish();
            }
            let mesh = known.entry((index, number)).or_insert_with(|| {
                let coat = primitive.material.map(|material| entry(coats, material, "material"));
                let described = &json["meshes"][index]["primitives"][number];
                let mesh = coat.transpose().and_then(|coat| {
                    meshes::read(primitive, described, coat.unwrap_or(&Coat::default()), accessors)
                });
                mesh.map_err(&mut warn).ok().flatten().map(Arc::new)
            });
            match (mesh, &copies) {
                (None, _) => {}
                (Some(mesh), Ok(None)) => {
                    parts.add(node, primitive, mesh, accessors).unwrap_or_else(warn)
                }
                (Some(mesh), Ok(Some(copies))) => {
                    parts.rigid.extend(
                        copies
                            .iter()
                            .map(|&offset| Part { offset, ..Part::new(mesh.clone(), node) }),
                    );
                }
                (Some(_), Err(why)) => warn(format!("`nodes[{node}]`: {why}")),
            }
        }
    }
    parts.finish()
}

struct Parts<'a> {
    root: &'a Root,
    /// By node, in the model's space.
    rest: FxHashMap<usize, Affine3A>,
    rigid: Vec<Part>,
    welds: Vec<Weld>,
    /// By material, the weld that takes more primitives.
    open: FxHashMap<Option<usize>, usize>,
}

impl Parts<'_> {
    fn add(
        &mut self,
        node: usize,
        primitive: &Primitive,
        mesh: &Arc<Mesh>,
        accessors: &mut Accessors<'_>,
    ) -> Result<(), String> {
        let has_joints = primitive.attributes.contains_key(&Valid(Semantic::Joints(0)));
        let skin = self.root.nodes[node].skin.filter(|_| has_joints);
        // Morph weights belong to one node, and blended meshes are sorted one by one.
        let shares = mesh.morphs.is_empty() && mesh.surface.alpha != AlphaMode::Blend;
        if skin.is_none() && (self.root.skins.is_empty() || !shares) {
            self.rigid.push(Part::new(mesh.clone(), node));
            return Ok(());
        }

        let per_vertex = meshes::VERTEX_NUMBERS + 8 * mesh.morphs.len();
        accessors.spend(mesh.vertices.len() * per_vertex + mesh.indices.len())?;
        let mut piece = Mesh::clone(mesh);
        let bones = match skin {
            Some(skin) => bones(self.root, skin, accessors)?,
            None => {
                piece.vertices.iter_mut().for_each(|vertex| vertex.influences = Influences::RIGID);
                piece.more_influences.clear();
                vec![(node, Affine3A::IDENTITY)]
            }
        };
        let used =
            piece.vertices.iter().map(|vertex| &vertex.influences).chain(&piece.more_influences);
        let used =
            used.flat_map(|it| it.joints.into_iter().zip(it.weights)).filter(|it| it.1 > 0.0);
        let last = used.map(|(joint, _)| joint as usize).max().unwrap_or_default();
        let (bone, inverse_bind) =
            bones.get(last).ok_or_else(|| format!("its skin has no joint {last}"))?;
        // Exporters put a mirror on the mesh's node, in the skin, or in both.
        let skinning = self.rest.get(bone).map(|bone| bone * inverse_bind);
        if skinning.iter().chain([&self.rest[&node]]).any(|it| it.matrix3.determinant() < 0.0) {
            piece.indices.reverse();
        }

        let (material, fresh) = (primitive.material.map(|index| index.value()), self.welds.len());
        let weld = if shares { *self.open.entry(material).or_insert(fresh) } else { fresh };
        if weld == fresh {
            let mesh = Mesh::new(Vec::new(), Vec::new(), piece.surface.clone());
            self.welds.push(Weld { mesh, node, joints: Vec::new(), slots: Default::default() });
        }
        self.welds[weld].add(piece, node, &bones);
        Ok(())
    }

    fn finish(self) -> Vec<Part> {
        let part =
            |Weld { mesh, node, joints, .. }| Part { joints, ..Part::new(Arc::new(mesh), node) };
        self.welds.into_iter().map(part).chain(self.rigid).collect()
    }
}

/// A skinned part being put together. It keeps only the joints that move something.
struct Weld {
    mesh: Mesh,
    node: usize,
    joints: Vec<Joint>,
    /// Where in `joints` a node is, by its owner and the bits of its inverse bind matrix.
    slots: FxHashMap<(usize, usize, [u32; 12]), usize>,
}

impl Weld {
    fn add(&mut self, mut piece: Mesh, owner: usize, bones: &[(usize, Affine3A)]) {
        let mut slots = vec![None; bones.len()];
        for (at, vertex) in piece.vertices.iter_mut().enumerate() {
            let all = [&mut vertex.influences].into_iter().chain(piece.more_influences.get_mut(at));
            for (joint, weight) in all.flat_map(|it| it.joints.iter_mut().zip(it.weights)) {
                let bone = std::mem::take(joint) as usize;
                if weight > 0.0 {
                    let slot = *slots[bone].get_or_insert_with(|| self.slot(owner, bones[bone]));
                    let bounds = &mut self.joints[slot].bounds;
                    *bounds = bounds.union(Bounds::point(vertex.position));
                    *joint = slot as u32;
                }
            }
        }
        self.mesh.append(piece);
    }

    fn slot(&mut self, owner: usize, (node, inverse_bind): (usize, Affine3A)) -> usize {
        let key = (node, owner, inverse_bind.to_cols_array().map(f32::to_bits));
        *self.slots.entry(key).or_insert_with(|| {
            self.joints.push(Joint { node, owner, inverse_bind, bounds: Bounds::EMPTY });
            self.joints.len() - 1
        })
    }
}
