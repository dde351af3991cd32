//! Shorthands for wgpu's descriptors.

use wgpu::{BindingResource, BindingType, BufferBindingType};

use super::gpu::Gpu;

pub(super) const UNIFORM: BindingType = buffer(BufferBindingType::Uniform);
pub(super) const STORAGE: BindingType = buffer(BufferBindingType::Storage { read_only: true });
pub(super) const SAMPLER: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
pub(super) const TEXTURE: BindingType = BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: true },
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};

pub(super) const SHADOW_MAPS: BindingType = depths(wgpu::TextureViewDimension::D2Array, false);

pub(super) const fn depths(
    view_dimension: wgpu::TextureViewDimension,
    multisampled: bool,
) -> BindingType {
    BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Depth,
        view_dimension,
        multisampled,
    }
}

const fn buffer(ty: BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

/// The layout whose bindings, from 0 up, are of these types.
pub(super) fn layout(gpu: &Gpu, types: &[BindingType]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry =
        |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}

/// The group whose bindings, from 0 up, are `resources`.
pub(super) fn group<'a>(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    let entries: Vec<_> = (0..).zip(resources).map(entry).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &entries,
    })
}

pub(super) fn pipeline_layout(
    gpu: &Gpu,
    groups: &[&wgpu::BindGroupLayout],
) -> wgpu::PipelineLayout {
    let groups: Vec<_> = groups.iter().copied().map(Some).collect();
    gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &groups,
        ..Default::default()
    })
}

/// A pipeline that draws triangles with no depth test and one sample a pixel. It uses the module's
/// only vertex function.
pub(super) fn pipeline<'a>(
    module: &'a wgpu::ShaderModule,
    fragment: &'a str,
    buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    targets: &'a [Option<wgpu::ColorTargetState>],
    constants: &'a [(&'a str, f64)],
) -> wgpu::RenderPipelineDescriptor<'a> {
    let options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
    wgpu::RenderPipelineDescriptor {
        label: Some(fragment),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: options.clone(),
            buffers,
        },
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: options,
            targets,
        }),
        multiview_mask: None,
        cache: None,
    }
}

/// A 2D texture with one layer, one level and one sample a pixel, which shaders can read.
pub(super) fn texture(
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    }
}

pub(super) fn bilinear() -> wgpu::SamplerDescriptor<'static> {
    let linear = wgpu::FilterMode::Linear;
    wgpu::SamplerDescriptor { mag_filter: linear, min_filter: linear, ..Default::default() }
}

/// A buffer that is filled again for each picture, and grows to fit.
pub(super) struct Upload(wgpu::Buffer);

impl Upload {
    pub fn new(gpu: &Gpu, usage: wgpu::BufferUsages, bytes: usize) -> Self {
        Self(gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: bytes.max(16) as u64,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        }))
    }

    /// If it has to grow, bind groups made before this no longer see it.
    pub fn write<T: bytemuck::Pod>(&mut self, gpu: &Gpu, items: &[T]) {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        if bytes.len() as u64 > self.0.size() {
            *self = Self::new(gpu, self.0.usage(), bytes.len().next_power_of_two());
        }
        gpu.queue.write_buffer(&self.0, 0, bytes);
    }

    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.0
    }

    pub fn binding(&self) -> BindingResource<'_> {
        self.0.as_entire_binding()
    }
}
