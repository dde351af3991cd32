//! Reads the vertices, triangles and morph targets of a glTF primitive.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{Vec2, Vec3, Vec4};
use gltf::json::mesh::{Mode, MorphTarget, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};
use serde_json::Value;

use super::accessors::Accessors;
use super::draco;
use super::surfaces::Coat;
use crate::visual::Bounds;
use crate::visual::mesh::{Detail, Influences, Mesh, Morph, Vertex};

/// A vertex's share of the file's budget. It stands for the smaller parts that only some have, too.
pub(super) const VERTEX_NUMBERS: usize = size_of::<Vertex>() / size_of::<f32>();

/// The triangles of a primitive; `None` if it has none, which the format allows. `described` is
/// the same primitive, with its extensions.
pub(super) fn read(
    primitive: &Primitive,
    described: &Value,
    coat: &Coat,
    accessors: &mut Accessors<'_>,
) -> Result<Option<Mesh>, String> {
    let attribute = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
    let Some(positions) = attribute(Semantic::Positions) else { return Ok(None) };
    let packed = described["extensions"].get("KHR_draco_mesh_compression");
    let unpacked = packed.map(|it| draco::unpack(primitive, it, accessors)).transpose()?;
    let count = accessors.floats(positions)?.len() / 3;
    accessors.spend(count.saturating_mul(VERTEX_NUMBERS))?;
    let mut vertices = vec![Vertex::new(Vec3::ZERO, Vec3::ZERO); count];
    let sized = |is_needed: bool| if is_needed { count } else { 0 };
    let mut details = vec![Detail::zeroed(); sized(coat.surface.has_other_maps())];
    let mut more = vec![Influences::zeroed(); sized(attribute(Semantic::Weights(1)).is_some())];

    let mut fill = |semantic, widths: &[usize], set: &mut dyn FnMut(usize, &[f32])| {
        if let Some(index) = attribute(semantic) {
            let (numbers, width) = column(accessors, index, count, widths)?;
            numbers.chunks_exact(width).enumerate().for_each(|(at, numbers)| set(at, numbers));
        }
        Ok::<(), String>(())
    };
    fill(Semantic::Positions, &[3], &mut |at, n| vertices[at].position = Vec3::from_slice(n))?;
    fill(Semantic::Normals, &[3], &mut |at, n| vertices[at].normal = Vec3::from_slice(n))?;
    fill(Semantic::Colors(0), &[3, 4], &mut |at, n| {
        vertices[at].color[..n.len()].copy_from_slice(n)
    })?;
    for (map, uvs) in
        coat.uvs.iter().enumerate().filter(|(map, _)| coat.surface.maps[*map].is_some())
    {
        let (set, transform) = uvs.unwrap_or_default();
        fill(Semantic::TexCoords(set), &[2], &mut |at, n| {
            let uv = if map == 0 { &mut vertices[at].uv } else { &mut details[at].uvs[map - 1] };
            *uv = transform.transform_point2(Vec2::from_slice(n)).into();
        })?;
    }
    if coat.surface.normal_scale != 0.0 {
        fill(Semantic::Tangents, &[4], &mut |at, n| details[at].tangent.copy_from_slice(n))?;
    }
    for set in 0..1 + u32::from(!more.is_empty()) {
        for semantic in [Semantic::Joints(set), Semantic::Weights(set)] {
            fill(semantic.clone(), &[4], &mut |at, n| {
                let to = if set == 0 { &mut vertices[at].influences } else { &mut more[at] };
                match semantic {
                    Semantic::Joints(_) => to.joints = Vec4::from_slice(n).as_uvec4().into(),
                    _ => to.weights = Vec4::from_slice(n).max(Vec4::ZERO).into(),
                }
            })?;
        }
    }
    for (at, vertex) in vertices.iter_mut().enumerate() {
        normalize(&mut vertex.influences, more.get_mut(at));
    }

    let indices = triangles(primitive, unpacked, count, accessors)?;
    if indices.is_empty() {
        return Ok(None);
    }
    let mut mesh = Mesh {
        details,
        more_influences: more,
        ..Mesh::new(vertices, indices, coat.surface.clone())
    };
    for target in primitive.targets.iter().flatten() {
        mesh.morphs.push(morph(target, count, accessors)?);
    }
    Ok(Some(mesh))
}

/// Real files have weights that do not add up to 1.
fn normalize(first: &mut Influences, more: Option<&mut Influences>) {
    let sum: f32 = first.weights.iter().chain(more.iter().flat_map(|it| &it.weights)).sum();
    if sum > 0.0 {
        [first]
            .into_iter()
            .chain(more)
            .for_each(|it| it.weights = it.weights.map(|weight| weight / sum));
    } else {
        first.weights = Influences::RIGID.weights;
    }
}

/// The numbers of an accessor that has an element for each vertex, and how many each element has.
fn column(
    accessors: &mut Accessors<'_>,
    index: Index<Accessor>,
    count: usize,
    widths: &[usize],
) -> Result<(Arc<[f32]>, usize), String> {
    let numbers = accessors.floats(index)?;
    match widths.iter().find(|&width| width * count == numbers.len()) {
        Some(&width) => Ok((numbers, width)),
        None => Err(format!("accessor {index} does not fit its {count} vertices")),
    }
}

fn triangles(
    primitive: &Primitive,
    unpacked: Option<Vec<u32>>,
    vertices: usize,
    accessors: &mut Accessors<'_>,
) -> Result<Vec<u32>, String> {
    // The budget keeps vertices far below 2²⁴, so a float holds any valid index exactly.
    let (order, mode): (Vec<u32>, _) = match (unpacked, primitive.indices) {
        (Some(order), _) => (order, Valid(Mode::Triangles)),
        (None, Some(at)) => {
            (accessors.floats(at)?.iter().map(|&it| it as u32).collect(), primitive.mode)
        }
        (None, None) => ((0..vertices as u32).collect(), primitive.mode),
    };
    if let Some(index) = order.iter().find(|&&index| index as usize >= vertices) {
        return Err(format!("its index {index} is past its {vertices} vertices"));
    }
    let indices: Vec<u32> = match mode {
        Valid(Mode::Triangles) => order[..order.len() / 3 * 3].to_vec(),
        Valid(Mode::TriangleStrip) => {
            let strip = order.windows(3).enumerate();
            strip.flat_map(|(n, three)| [three[0], three[1 + n % 2], three[2 - n % 2]]).collect()
        }
        Valid(Mode::TriangleFan) => {
            order.windows(2).skip(1).flat_map(|rim| [order[0], rim[0], rim[1]]).collect()
        }
        _ => return Err("only triangles are drawn, not points or lines".to_owned()),
    };
    accessors.spend(indices.len())?;
    Ok(indices)
}

fn morph(
    target: &MorphTarget,
    count: usize,
    accessors: &mut Accessors<'_>,
) -> Result<Morph, String> {
    accessors.spend(8 * count)?;
    let mut offsets = vec![[Vec4::ZERO; 2]; count];
    for (slot, index) in [target.positions, target.normals].into_iter().enumerate() {
        let Some(index) = index else { continue };
        let (numbers, width) = column(accessors, index, count, &[3])?;
        for (offset, numbers) in offsets.iter_mut().zip(numbers.chunks_exact(width)) {
            offset[slot] = Vec3::from_slice(numbers).extend(0.0);
        }
    }
    let reach = offsets.iter().map(|[position, _]| Bounds::point(position.truncate())).collect();
    Ok(Morph { offsets, reach })
}
