//! Filling in a texture's smaller levels.

use image::RgbaImage;
use wgpu::BindingResource::{Sampler, TextureView};

use super::bindings::{self, SAMPLER, TEXTURE};
use super::cover;
use super::gpu::Gpu;
use super::shaders;
use super::targets::flat_pass;

/// Makes textures of one format, with all their smaller levels. wgpu's own blitter will not do:
/// it does not filter when it shrinks.
pub(super) struct Mipmapper {
    format: wgpu::TextureFormat,
    layout: wgpu::BindGroupLayout,
    bilinear: wgpu::Sampler,
    halve: wgpu::RenderPipeline,
}

impl Mipmapper {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let module = shaders::MIPMAP.compile(gpu);
        let layout = bindings::layout(gpu, &[TEXTURE, SAMPLER]);
        let groups = bindings::pipeline_layout(gpu, &[&layout]);
        let halve = cover::pipeline(gpu, &module, &groups, "halve", format.into(), &[]);
        let bilinear = gpu.device.create_sampler(&bindings::bilinear());
        Self { format, layout, bilinear, halve }
    }

    pub fn upload(&self, gpu: &Gpu, image: &RgbaImage) -> wgpu::TextureView {
        let (width, height) = image.dimensions();
        let mut wanted = bindings::texture([width, height], self.format);
        wanted.mip_level_count = wanted.size.max_mips(wgpu::TextureDimension::D2);
        wanted.usage |= wgpu::TextureUsages::COPY_DST | wgpu::TextureUsages::RENDER_ATTACHMENT;
        let texture = gpu.device.create_texture(&wanted);
        let rows =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
        gpu.queue.write_texture(texture.as_image_copy(), image, rows, wanted.size);
        let level = |base_mip_level| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                base_mip_level,
                mip_level_count: Some(1),
                ..Default::default()
            })
        };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        for smaller in 1..texture.mip_level_count() {
            let larger = level(smaller - 1);
            let group =
                bindings::group(gpu, &self.layout, [TextureView(&larger), Sampler(&self.bilinear)]);
            let mut pass =
                flat_pass(&mut encoder, &level(smaller), wgpu::LoadOp::Clear(wgpu::Color::BLACK));
            pass.set_pipeline(&self.halve);
            pass.set_bind_group(0, &group, &[]);
            pass.draw(0..3, 0..1);
        }
        gpu.queue.submit([encoder.finish()]);
        texture.create_view(&Default::default())
    }
}
