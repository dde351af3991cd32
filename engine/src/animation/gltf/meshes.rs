//! Reads the vertices, triangles and morph targets of a glTF primitive.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use gltf::json::mesh::{Mode, MorphTarget, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};

use super::accessors::Accessors;
use super::surfaces::Coat;
use crate::visual::bounds::Bounds;
use crate::visual::mesh::{Mesh, Morph, Vertex};

/// A vertex's share of the file's budget.
pub(super) const VERTEX_NUMBERS: usize = size_of::<Vertex>() / size_of::<f32>();

/// The triangles of a primitive; `None` if it has none, which the format allows.
pub(super) fn read(
    primitive: &Primitive,
    coat: &Coat,
    accessors: &mut Accessors<'_>,
) -> Result<Option<Mesh>, String> {
    let attribute = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
    let Some(positions) = attribute(Semantic::Positions) else { return Ok(None) };
    let count = accessors.count(positions)?;
    accessors.spend(count.saturating_mul(VERTEX_NUMBERS))?;
    let mut vertices = vec![Vertex::new(Vec3::ZERO, Vec3::ZERO); count];

    let mut fill = |semantic, widths: &[usize], set: &dyn Fn(&mut Vertex, &[f32])| {
        if let Some(index) = attribute(semantic) {
            let (numbers, width) = column(accessors, index, count, widths)?;
            vertices.iter_mut().zip(numbers.chunks_exact(width)).for_each(|(to, n)| set(to, n));
        }
        Ok::<(), String>(())
    };
    fill(Semantic::Positions, &[3], &|to, n| to.position = Vec3::from_slice(n))?;
    fill(Semantic::Normals, &[3], &|to, n| to.normal = Vec3::from_slice(n))?;
    fill(Semantic::TexCoords(coat.uv_set), &[2], &|to, n| {
        to.uv = coat.uv_transform.transform_point2(Vec2::from_slice(n)).into();
    })?;
    fill(Semantic::Colors(0), &[3, 4], &|to, n| to.color[..n.len()].copy_from_slice(n))?;
    fill(Semantic::Joints(0), &[4], &|to, n| to.joints = Vec4::from_slice(n).as_uvec4().into())?;
    fill(Semantic::Weights(0), &[4], &|to, n| {
        // Real files have weights that do not add up to 1.
        let weights = Vec4::from_slice(n).max(Vec4::ZERO);
        if weights.element_sum() > 0.0 {
            to.weights = (weights / weights.element_sum()).into();
        }
    })?;

    let indices = triangles(primitive, count, accessors)?;
    if indices.is_empty() {
        return Ok(None);
    }
    let mut mesh = Mesh::new(vertices, indices, coat.surface.clone());
    for target in primitive.targets.iter().flatten() {
        mesh.morphs.push(morph(target, count, accessors)?);
    }
    Ok(Some(mesh))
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
    vertices: usize,
    accessors: &mut Accessors<'_>,
) -> Result<Vec<u32>, String> {
    // The budget keeps vertices far below 2²⁴, so a float holds any valid index exactly.
    let order: Vec<u32> = match primitive.indices {
        Some(index) => accessors.floats(index)?.iter().map(|&index| index as u32).collect(),
        None => (0..vertices as u32).collect(),
    };
    if let Some(index) = order.iter().find(|&&index| index as usize >= vertices) {
        return Err(format!("its index {index} is past its {vertices} vertices"));
    }
    let indices: Vec<u32> = match primitive.mode {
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
