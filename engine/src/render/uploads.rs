//! Meshes and textures on the GPU: sent when first seen, and freed when their model is gone.

use std::sync::{Arc, Weak};

use gltf::texture::WrappingMode;
use image::RgbaImage;
use rustc_hash::FxHashMap;
use wgpu::{BindingResource, BufferUsages, FilterMode, TextureFormat};

use super::bindings::{self, SAMPLER, STORAGE, TEXTURE};
use super::gpu::Gpu;
use super::mipmaps::Mipmapper;
use super::shapes;
use crate::visual::mesh::{Map, Mesh};
use crate::visual::{Shape, ShapeKind};

/// Of the base colour, emissive, metallic-roughness and normal maps.
const MAP_FORMATS: [TextureFormat; 4] = [
    TextureFormat::Rgba8UnormSrgb,
    TextureFormat::Rgba8UnormSrgb,
    TextureFormat::Rgba8Unorm,
    TextureFormat::Rgba8Unorm,
];

pub(super) struct GpuMesh {
    /// Counts up in the order of upload, to sort by.
    pub id: u64,
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub index_count: u32,
    /// Its morph targets and maps.
    pub group: wgpu::BindGroup,
}

/// Meshes and images are keyed by address. The `Weak` in each entry stops that address being reused.
pub(super) struct Uploads {
    pub layout: wgpu::BindGroupLayout,
    meshes: FxHashMap<usize, (Weak<Mesh>, Arc<GpuMesh>)>,
    textures: FxHashMap<(usize, TextureFormat), (Weak<RgbaImage>, wgpu::TextureView)>,
    samplers: FxHashMap<([wgpu::AddressMode; 2], bool), wgpu::Sampler>,
    mipmappers: FxHashMap<TextureFormat, Mipmapper>,
    shapes: FxHashMap<(ShapeKind, u32), Arc<Mesh>>,
    /// Stands in for a map that a surface lacks.
    white: Map,
    next_id: u64,
}

impl Uploads {
    pub fn new(gpu: &Gpu) -> Self {
        let types = [&[STORAGE][..], &[TEXTURE, SAMPLER].repeat(MAP_FORMATS.len())].concat();
        let image = Arc::new(RgbaImage::from_pixel(1, 1, [255; 4].into()));
        Self {
            layout: bindings::layout(gpu, &types),
            meshes: FxHashMap::default(),
            textures: FxHashMap::default(),
            samplers: FxHashMap::default(),
            mipmappers: FxHashMap::default(),
            shapes: FxHashMap::default(),
            white: Map { image, wrap: [WrappingMode::Repeat; 2], blocky: true },
            next_id: 0,
        }
    }

    pub fn free_unused(&mut self) {
        self.meshes.retain(|_, (mesh, _)| mesh.strong_count() > 0);
        self.textures.retain(|_, (image, _)| image.strong_count() > 0);
    }

    pub fn shape(&mut self, shape: &Shape) -> Arc<Mesh> {
        let segments = shape.segments.clamp(*Shape::SEGMENTS.start(), *Shape::SEGMENTS.end());
        let entry = self.shapes.entry((shape.kind, segments));
        entry.or_insert_with(|| Arc::new(shapes::mesh(shape.kind, segments))).clone()
    }

    pub fn mesh(&mut self, gpu: &Gpu, mesh: &Arc<Mesh>) -> Arc<GpuMesh> {
        let address = Arc::as_ptr(mesh).addr();
        if let Some((_, uploaded)) = self.meshes.get(&address) {
            return uploaded.clone();
        }
        let offsets = mesh.morphs.iter().flat_map(|morph| morph.offsets.iter().copied());
        // A binding cannot be empty.
        let offsets: Vec<_> = offsets.chain([Default::default()]).collect();
        let offsets = gpu.buffer(BufferUsages::STORAGE, &offsets);
        let maps: [_; 4] = std::array::from_fn(|slot| {
            let map = mesh.surface.maps[slot].as_ref().unwrap_or(&self.white).clone();
            (self.texture(gpu, &map.image, MAP_FORMATS[slot]), self.sampler(gpu, &map))
        });
        let maps = maps.iter().flat_map(|(texture, sampler)| {
            [BindingResource::TextureView(texture), BindingResource::Sampler(sampler)]
        });
        let resources = [offsets.as_entire_binding()].into_iter().chain(maps);
        self.next_id += 1;
        let uploaded = Arc::new(GpuMesh {
            id: self.next_id,
            vertices: gpu.buffer(BufferUsages::VERTEX, &mesh.vertices),
            indices: gpu.buffer(BufferUsages::INDEX, &mesh.indices),
            index_count: mesh.indices.len() as u32,
            group: bindings::group(gpu, &self.layout, resources),
        });
        self.meshes.insert(address, (Arc::downgrade(mesh), uploaded.clone()));
        uploaded
    }

    fn sampler(&mut self, gpu: &Gpu, map: &Map) -> wgpu::Sampler {
        let wrap = map.wrap.map(|way| match way {
            WrappingMode::ClampToEdge => wgpu::AddressMode::ClampToEdge,
            WrappingMode::MirroredRepeat => wgpu::AddressMode::MirrorRepeat,
            WrappingMode::Repeat => wgpu::AddressMode::Repeat,
        });
        let sampler = self.samplers.entry((wrap, map.blocky)).or_insert_with(|| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: wrap[0],
                address_mode_v: wrap[1],
                mag_filter: if map.blocky { FilterMode::Nearest } else { FilterMode::Linear },
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..bindings::bilinear()
            })
        });
        sampler.clone()
    }

    fn texture(
        &mut self,
        gpu: &Gpu,
        image: &Arc<RgbaImage>,
        format: TextureFormat,
    ) -> wgpu::TextureView {
        let entry = self.textures.entry((Arc::as_ptr(image).addr(), format));
        let (_, view) = entry.or_insert_with(|| {
            let mipmapper =
                self.mipmappers.entry(format).or_insert_with(|| Mipmapper::new(gpu, format));
            (Arc::downgrade(image), mipmapper.upload(gpu, image))
        });
        view.clone()
    }
}
