//! What models and shapes are made of, ready for the GPU.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3, Vec4};
use gltf::material::AlphaMode;
use gltf::texture::WrappingMode;
use image::RgbaImage;

use super::bounds::Bounds;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Vertex {
    pub position: Vec3,
    /// Zero where the face is shaded flat.
    pub normal: Vec3,
    pub uv: [f32; 2],
    /// Linear.
    pub color: [f32; 4],
    pub joints: [u32; 4],
    /// They add up to 1.
    pub weights: [f32; 4],
}

impl Vertex {
    pub const fn new(position: Vec3, normal: Vec3) -> Self {
        let weights = [1.0, 0.0, 0.0, 0.0];
        Self { position, normal, uv: [0.0; 2], color: [1.0; 4], joints: [0; 4], weights }
    }
}

/// Triangles of one surface: what one draw call shows, for any number of entities.
#[derive(Clone, Debug)]
pub(crate) struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub morphs: Vec<Morph>,
    pub surface: Surface,
    /// Before skinning and morphs.
    pub bounds: Bounds,
}

impl Mesh {
    pub fn new(vertices: Vec<Vertex>, indices: Vec<u32>, surface: Surface) -> Self {
        let bounds = vertices.iter().map(|vertex| Bounds::point(vertex.position)).collect();
        Self { vertices, indices, morphs: Vec::new(), surface, bounds }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Morph {
    /// What it adds to each vertex's position and normal.
    pub offsets: Vec<[Vec4; 2]>,
    /// Around what it adds to the positions.
    pub reach: Bounds,
}

/// A glTF metallic-roughness material. Colours are linear.
#[derive(Clone, Debug)]
pub(crate) struct Surface {
    pub color: Vec4,
    pub emissive: Vec3,
    pub metallic: f32,
    pub roughness: f32,
    pub normal_scale: f32,
    pub alpha: AlphaMode,
    pub alpha_cutoff: f32,
    pub double_sided: bool,
    pub unlit: bool,
    /// Base colour, emissive, metallic-roughness and normal.
    pub maps: [Option<Map>; 4],
}

impl Default for Surface {
    fn default() -> Self {
        Self {
            color: Vec4::ONE,
            emissive: Vec3::ZERO,
            metallic: 0.0,
            roughness: 0.8,
            normal_scale: 0.0,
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
    /// Whether texels stay square when magnified.
    pub blocky: bool,
}

/// A mesh in its place in a model.
#[derive(Debug)]
pub(crate) struct Part {
    pub mesh: Arc<Mesh>,
    /// The node whose morph weights it has, and that moves it if it has no joints.
    pub node: usize,
    pub joints: Vec<Joint>,
}

#[derive(Debug)]
pub(crate) struct Joint {
    pub node: usize,
    pub inverse_bind: Affine3A,
    /// Around the vertices that it moves, in the mesh's space.
    pub bounds: Bounds,
}
