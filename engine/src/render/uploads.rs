//! Meshes and textures on the GPU: sent when first seen, and freed when their model is gone.

use std::sync::{Arc, Weak};

use gltf::texture::{MagFilter, MinFilter, WrappingMode};
use image::RgbaImage;
use rustc_hash::FxHashMap;
use wgpu::{BindingResource, BufferUsages, FilterMode, TextureFormat};

use super::bindings::{self, SAMPLER, STORAGE, TEXTURE};
use super::gpu::Gpu;
use super::mipmaps::Mipmapper;
use super::shapes;
use crate::visual::mesh::{MAPS, Map, Mesh};
use crate::visual::{Shape, ShapeKind};

pub(super) struct GpuMesh {
    /// Counts up in the order of upload, to sort by.
    pub id: u64,
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub index_count: u32,
    /// Its maps, and what only some meshes have for each vertex.
    pub group: wgpu::BindGroup,
}

/// Meshes and images are keyed by address. The `Weak` in each entry stops that address being reused.
pub(super) struct Uploads {
    pub layout: wgpu::BindGroupLayout,
    meshes: FxHashMap<usize, (Weak<Mesh>, Arc<GpuMesh>)>,
    textures: FxHashMap<(usize, TextureFormat), (Weak<RgbaImage>, wgpu::TextureView)>,
    samplers: FxHashMap<([wgpu::AddressMode; 2], [u32; 2]), wgpu::Sampler>,
    mipmappers: FxHashMap<TextureFormat, Mipmapper>,
    shapes: FxHashMap<(ShapeKind, u32), Arc<Mesh>>,
    /// Stands in for a map that a surface lacks.
    white: Map,
    next_id: u64,
}

impl Uploads {
    pub fn new(gpu: &Gpu) -> Self {
        let types = [&[STORAGE; 3][..], &[TEXTURE, SAMPLER].repeat(MAPS)].concat();
        let image = Arc::new(RgbaImage::from_pixel(1, 1, [255; 4].into()));
        Self {
            layout: bindings::layout(gpu, &types),
            meshes: FxHashMap::default(),
            textures: FxHashMap::default(),
            samplers: FxHashMap::default(),
            mipmappers: FxHashMap::default(),
            shapes: FxHashMap::default(),
            white: Map {
                image,
                wrap: [WrappingMode::Repeat; 2],
                mag_filter: MagFilter::Nearest,
                min_filter: MinFilter::Nearest,
            },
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
        let offsets = Vec::from_iter(mesh.morphs.iter().flat_map(|it| it.offsets.iter().copied()));
        let storage = [
            storage(gpu, &offsets),
            storage(gpu, &mesh.more_influences),
            storage(gpu, &mesh.details),
        ];
        let is_color = [true, true, mesh.surface.specular.is_some(), false, false];
        let maps: [_; MAPS] = std::array::from_fn(|slot| {
            let map = mesh.surface.maps[slot].as_ref().unwrap_or(&self.white).clone();
            let format = if is_color[slot] {
                TextureFormat::Rgba8UnormSrgb
            } else {
                TextureFormat::Rgba8Unorm
            };
            (self.texture(gpu, &map.image, format), self.sampler(gpu, &map))
        });
        let maps = maps.iter().flat_map(|(texture, sampler)| {
            [BindingResource::TextureView(texture), BindingResource::Sampler(sampler)]
        });
        let resources = storage.iter().map(wgpu::Buffer::as_entire_binding).chain(maps);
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
        let filters = [map.mag_filter.as_gl_enum(), map.min_filter.as_gl_enum()];
        let sampler = self.samplers.entry((wrap, filters)).or_insert_with(|| {
            use MinFilter::*;
            let filter =
                |is_blocky| if is_blocky { FilterMode::Nearest } else { FilterMode::Linear };
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: wrap[0],
                address_mode_v: wrap[1],
                mag_filter: filter(map.mag_filter == MagFilter::Nearest),
                min_filter: filter(matches!(
                    map.min_filter,
                    Nearest | NearestMipmapNearest | NearestMipmapLinear
                )),
                mipmap_filter: match map.min_filter {
                    NearestMipmapLinear | LinearMipmapLinear => wgpu::MipmapFilterMode::Linear,
                    _ => wgpu::MipmapFilterMode::Nearest,
                },
                // At 0, Vulkan would take the texture to be magnified.
                lod_max_clamp: if matches!(map.min_filter, Nearest | Linear) { 0.25 } else { 32.0 },
                ..Default::default()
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

/// A binding cannot be empty.
fn storage<T: bytemuck::Pod>(gpu: &Gpu, items: &[T]) -> wgpu::Buffer {
    let stand_in = [T::zeroed()];
    gpu.buffer(BufferUsages::STORAGE, if items.is_empty() { &stand_in } else { items })
}
