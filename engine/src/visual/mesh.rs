//! What models and shapes are made of, ready for the GPU.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3, Vec4};
use gltf::material::AlphaMode;
use gltf::texture::{MagFilter, MinFilter, WrappingMode};
use image::RgbaImage;

use super::Bounds;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Vertex {
    pub position: Vec3,
    /// Zero where the face is shaded flat.
    pub normal: Vec3,
    /// In the base colour map.
    pub uv: [f32; 2],
    /// Linear.
    pub color: [f32; 4],
    pub influences: Influences,
}

impl Vertex {
    pub const fn new(position: Vec3, normal: Vec3) -> Self {
        Self { position, normal, uv: [0.0; 2], color: [1.0; 4], influences: Influences::RIGID }
    }
}

/// Four of the joints that move a vertex. All of its weights add up to 1.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Influences {
    pub joints: [u32; 4],
    pub weights: [f32; 4],
}

impl Influences {
    pub const RIGID: Self = Self { joints: [0; 4], weights: [1.0, 0.0, 0.0, 0.0] };
}

/// What a vertex needs for the maps other than the base colour's.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Detail {
    pub uvs: [[f32; 2]; MAPS - 1],
    /// Zero if the file gives none.
    pub tangent: [f32; 4],
}

/// Triangles of one surface: what one draw call shows, for any number of entities.
#[derive(Clone, Debug)]
pub(crate) struct Mesh {
    pub vertices: Vec<Vertex>,
    /// These two are by vertex, or else empty.
    pub details: Vec<Detail>,
    pub more_influences: Vec<Influences>,
    pub indices: Vec<u32>,
    pub morphs: Vec<Morph>,
    pub surface: Surface,
    /// Before skinning and morphs.
    pub bounds: Bounds,
}

impl Mesh {
    pub fn new(vertices: Vec<Vertex>, indices: Vec<u32>, surface: Surface) -> Self {
        let bounds = vertices.iter().map(|vertex| Bounds::point(vertex.position)).collect();
        let (details, more_influences, morphs) = Default::default();
        Self { vertices, details, more_influences, indices, morphs, surface, bounds }
    }

    /// Adds triangles of the same surface.
    pub fn append(&mut self, mut other: Self) {
        let first = self.vertices.len();
        self.indices.extend(other.indices.iter().map(|index| first as u32 + index));
        self.vertices.append(&mut other.vertices);
        self.details.append(&mut other.details);
        if !(self.more_influences.is_empty() && other.more_influences.is_empty()) {
            self.more_influences.resize(first, Influences::zeroed());
            self.more_influences.append(&mut other.more_influences);
            self.more_influences.resize(self.vertices.len(), Influences::zeroed());
        }
        self.morphs.append(&mut other.morphs);
        self.bounds = self.bounds.union(other.bounds);
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Morph {
    /// What it adds to each vertex's position and normal.
    pub offsets: Vec<[Vec4; 2]>,
    /// Around what it adds to the positions.
    pub reach: Bounds,
}

/// Base colour, emissive, metallic-roughness or specular-glossiness, normal and occlusion.
pub(crate) const MAPS: usize = 5;

/// A glTF material. Colours are linear.
#[derive(Clone, Debug)]
pub(crate) struct Surface {
    /// Its index in its file.
    pub material: Option<usize>,
    pub color: Vec4,
    pub emissive: Vec3,
    pub metallic: f32,
    pub roughness: f32,
    /// Of a specular-glossiness material, in place of `metallic`.
    pub specular: Option<Vec3>,
    pub normal_scale: f32,
    /// The strength of its occlusion map.
    pub occlusion: f32,
    pub alpha: AlphaMode,
    pub alpha_cutoff: f32,
    pub double_sided: bool,
    pub unlit: bool,
    pub maps: [Option<Map>; MAPS],
}

impl Surface {
    pub fn has_other_maps(&self) -> bool {
        self.maps[1..].iter().any(Option::is_some)
    }
}

impl Default for Surface {
    fn default() -> Self {
        Self {
            material: None,
            color: Vec4::ONE,
            emissive: Vec3::ZERO,
            metallic: 0.0,
            roughness: 0.8,
            specular: None,
            normal_scale: 0.0,
            occlusion: 0.0,
            alpha: AlphaMode::Opaque,
            alpha_cutoff: 0.5,
            double_sided: false,
            unlit: false,
            maps: Default::default(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Map {
    pub image: Arc<RgbaImage>,
    pub wrap: [WrappingMode; 2],
    pub mag_filter: MagFilter,
    pub min_filter: MinFilter,
}

/// A mesh in its place in a model.
#[derive(Debug)]
pub(crate) struct Part {
    pub mesh: Arc<Mesh>,
    /// The node whose morph weights it has, and that moves it if it has no joints.
    pub node: usize,
    /// Where it stands in that node's space, as one of many instances.
    pub offset: Affine3A,
    pub joints: Vec<Joint>,
}

impl Part {
    pub fn new(mesh: Arc<Mesh>, node: usize) -> Self {
        Self { mesh, node, offset: Affine3A::IDENTITY, joints: Vec::new() }
    }
}

#[derive(Debug)]
pub(crate) struct Joint {
    pub node: usize,
    /// The node whose mesh it moves. When that is hidden, so are those vertices.
    pub owner: usize,
    pub inverse_bind: Affine3A,
    /// Around the vertices that it moves, in the mesh's space.
    pub bounds: Bounds,
}
