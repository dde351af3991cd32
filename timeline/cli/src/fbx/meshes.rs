//! A node's mesh, with its skin and its morph targets.

use std::collections::HashMap;

use serde_json::{Value, json};
use ufbx::{BlendChannel, Matrix, Mesh, MeshPart, Node, SkinDeformer};

use super::glb::{Glb, vec3};

/// A mesh's morph targets, in the order of their weights.
pub fn channels(mesh: &Mesh) -> impl Iterator<Item = &BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| deformer.channels.iter().map(|it| &**it))
}

pub fn add(
    node: &Node,
    mesh: &Mesh,
    json: &mut Value,
    glb: &mut Glb,
    losses: &mut Vec<String>,
) -> Result<(), String> {
    let skin =
        mesh.skin_deformers.iter().next().map(|it| &**it).filter(|skin| !skin.clusters.is_empty());
    let mut primitives = Vec::new();
    for part in mesh.material_parts.iter().filter(|part| part.num_triangles > 0) {
        let mut primitive = primitive(mesh, part, skin, glb)?;
        primitive["material"] =
            json!(node.materials.get(part.index as usize).map(|it| it.element.typed_id));
        primitives.push(primitive);
    }
    let names = channels(mesh).map(|channel| channel.element.name.rsplit('.').next());
    let weights = Vec::from_iter(channels(mesh).map(|channel| channel.weight));
    json["mesh"] = glb.add("meshes", json!({ "primitives": primitives, "weights": weights, "extras": { "targetNames": Vec::from_iter(names) } })).into();
    let between = channels(mesh).filter(|channel| channel.keyframes.len() > 1);
    losses.extend(
        between.map(|it| format!("the in-between shapes of `{}` are left out", &*it.element.name)),
    );
    let name = &*node.element.name;
    if mesh.vertex_color.exists && is_textured(mesh) {
        losses.push(format!("the vertex colours of the textured mesh `{name}` are left out"));
    }
    if let Some(skin) = skin {
        if skin.max_weights_per_vertex > 8 {
            losses.push(format!("each vertex of `{name}` keeps only its eight strongest joints"));
        }
        let bones = skin
            .clusters
            .iter()
            .map(|it| (it.bone_node.as_deref().unwrap_or(node), it.geometry_to_bone));
        // The node itself comes last, for the vertices that no bone moves.
        let is_loose = skin.vertices.iter().any(|vertex| vertex.num_weights == 0);
        let bones = bones.chain(is_loose.then_some((node, node.geometry_to_node)));
        let (joints, binds): (Vec<_>, Vec<_>) =
            bones.map(|(bone, bind)| (bone.element.typed_id, columns(bind))).unzip();
        let binds = glb.floats(16, binds.as_flattened());
        json["skin"] =
            glb.add("skins", json!({ "joints": joints, "inverseBindMatrices": binds })).into();
    }
    Ok(())
}

fn primitive(
    mesh: &Mesh,
    part: &MeshPart,
    skin: Option<&SkinDeformer>,
    glb: &mut Glb,
) -> Result<Value, String> {
    let (corners, indices) = triangles(mesh, part);
    glb.check_room(corners.len() * (100 + 12 * channels(mesh).count()))?;
    let vertex = |corner: usize| mesh.vertex_indices[corner] as usize;
    let each = |numbers: &dyn Fn(usize) -> Vec<f32>| {
        Vec::from_iter(corners.iter().flat_map(|&corner| numbers(corner)))
    };
    let mut attributes = json!({
        "POSITION": glb.floats(3, &each(&|at| vec3(mesh.vertex_position[at]).to_array().into())),
        "NORMAL": glb.floats(3, &each(&|at| vec3(mesh.vertex_normal[at]).to_array().into())),
    });
    if mesh.vertex_uv.exists {
        // V points up in FBX, and down in glTF.
        let uvs = each(&|at| vec![mesh.vertex_uv[at].x as f32, 1.0 - mesh.vertex_uv[at].y as f32]);
        attributes["TEXCOORD_0"] = glb.floats(2, &uvs).into();
    }
    if mesh.vertex_color.exists && !is_textured(mesh) {
        let colors = each(&|at| {
            let ufbx::Vec4 { x, y, z, .. } = mesh.vertex_color[at];
            vec![x as f32, y as f32, z as f32]
        });
        attributes["COLOR_0"] = glb.floats(3, &colors).into();
    }
    if let Some(skin) = skin {
        let all = Vec::from_iter(corners.iter().map(|&corner| influences(skin, vertex(corner))));
        for set in 0..1 + usize::from(skin.max_weights_per_vertex > 4) {
            let (joints, weights): (Vec<_>, Vec<_>) =
                all.iter().flat_map(|it| &it[4 * set..][..4]).copied().unzip();
            attributes[format!("JOINTS_{set}")] = glb.integers(4, 2, &joints).into();
            attributes[format!("WEIGHTS_{set}")] = glb.floats(4, &weights).into();
        }
    }
    let targets = Vec::from_iter(channels(mesh).map(|channel| {
        let offset = |at| channel.target_shape.as_ref().map(|it| ufbx::get_blend_shape_vertex_offset(it, vertex(at)));
        json!({ "POSITION": glb.floats(3, &each(&|at| vec3(offset(at).unwrap_or_default()).to_array().into())) })
    }));
    Ok(
        json!({ "attributes": attributes, "indices": glb.integers(1, 4, &indices), "targets": targets }),
    )
}

/// Beside a texture, vertex colours are mostly masks for a shader.
fn is_textured(mesh: &Mesh) -> bool {
    mesh.materials.iter().any(|it| !it.textures.is_empty())
}

/// One corner for each distinct vertex, and the triangles as indices into those.
fn triangles(mesh: &Mesh, part: &MeshPart) -> (Vec<usize>, Vec<u32>) {
    let (mut corners, mut indices, mut known, mut face) =
        (Vec::new(), Vec::new(), HashMap::new(), Vec::new());
    for &at in &part.face_indices {
        ufbx::triangulate_face_vec(&mut face, mesh, mesh.faces[at as usize]);
        for corner in face.iter().map(|&corner| corner as usize) {
            let uv = mesh
                .vertex_uv
                .exists
                .then(|| mesh.vertex_uv[corner])
                .map(|it| [it.x, it.y].map(f64::to_bits));
            let normal = vec3(mesh.vertex_normal[corner]).to_array().map(f32::to_bits);
            let key =
                (mesh.vertex_indices[corner], normal, uv, mesh.vertex_color.indices.get(corner));
            indices.push(*known.entry(key).or_insert_with(|| {
                corners.push(corner);
                corners.len() as u32 - 1
            }));
        }
    }
    (corners, indices)
}

/// The eight strongest joints of a vertex, with weights that add up to 1.
fn influences(skin: &SkinDeformer, vertex: usize) -> [(u32, f32); 8] {
    let own = skin.vertices.get(vertex).map_or(&[][..], |it| {
        &skin.weights.as_ref()[it.weight_begin as usize..][..it.num_weights.min(8) as usize]
    });
    let sum: f64 = own.iter().map(|it| it.weight).sum();
    std::array::from_fn(|at| match own.get(at) {
        Some(it) => (it.cluster_index, (it.weight / sum) as f32),
        None if at == 0 => (skin.clusters.len() as u32, 1.0),
        None => (0, 0.0),
    })
}

fn columns(m: Matrix) -> [f32; 16] {
    [
        m.m00, m.m10, m.m20, 0.0, m.m01, m.m11, m.m21, 0.0, m.m02, m.m12, m.m22, 0.0, m.m03, m.m13,
        m.m23, 1.0,
    ]
    .map(|it| it as f32)
}
