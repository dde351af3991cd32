//! The passes that turn the scene's light into a picture.

use wgpu::BindingResource::{Sampler, TextureView};

use super::bindings::{self, SAMPLER, TEXTURE, UNIFORM, Upload};
use super::cover;
use super::gpu::Gpu;
use super::shaders;
use super::targets::{HDR_FORMAT, Targets, flat_pass, is_encoded};
use crate::visual::Environment;

/// Bloom and tone mapping.
pub(super) struct Film {
    settings: Upload,
    settings_group: wgpu::BindGroup,
    source_layout: wgpu::BindGroupLayout,
    excess: wgpu::RenderPipeline,
    shrink: wgpu::RenderPipeline,
    spread: wgpu::RenderPipeline,
    develop: wgpu::RenderPipeline,
}

impl Film {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let module = &shaders::FILM.compile(gpu);
        let settings_layout = bindings::layout(gpu, &[UNIFORM, SAMPLER]);
        let source_layout = bindings::layout(gpu, &[TEXTURE]);
        let layout =
            bindings::pipeline_layout(gpu, &[&settings_layout, &source_layout, &source_layout]);
        let encode = is_encoded(format);
        let pipeline = |entry, format: wgpu::TextureFormat, blend| {
            let target = wgpu::ColorTargetState { blend, ..format.into() };
            cover::pipeline(gpu, module, &layout, entry, target, &[("ENCODE", encode.into())])
        };
        let settings = Upload::new(gpu, wgpu::BufferUsages::UNIFORM, size_of::<[f32; 2]>());
        let bilinear = gpu.device.create_sampler(&bindings::bilinear());
        let resources = [settings.binding(), Sampler(&bilinear)];
        Self {
            settings_group: bindings::group(gpu, &settings_layout, resources),
            excess: pipeline("excess", HDR_FORMAT, None),
            shrink: pipeline("shrink", HDR_FORMAT, None),
            spread: pipeline("spread", HDR_FORMAT, Some(wgpu::BlendState::ALPHA_BLENDING)),
            develop: pipeline("develop", format, None),
            settings,
            source_layout,
        }
    }

    /// Turns the finished scene in `targets` into the picture in `target`.
    pub fn develop(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        environment: &Environment,
        targets: &Targets,
        target: &wgpu::TextureView,
    ) {
        self.settings.write(gpu, &[environment.exposure, environment.bloom]);
        let mut step = |pipeline, sources: [&wgpu::TextureView; 2], into, load| {
            let mut pass = flat_pass(encoder, into, load);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.settings_group, &[]);
            for (slot, source) in (1..).zip(sources) {
                let group = bindings::group(gpu, &self.source_layout, [TextureView(source)]);
                pass.set_bind_group(slot, &group, &[]);
            }
            pass.draw(0..3, 0..1);
        };
        let (clear, halos) = (wgpu::LoadOp::Clear(wgpu::Color::BLACK), &targets.halos);
        if environment.bloom > 0.0 {
            step(&self.excess, [&targets.hdr; 2], &halos[0], clear);
            for pair in halos.windows(2) {
                step(&self.shrink, [&pair[0]; 2], &pair[1], clear);
            }
            for pair in halos.windows(2).rev() {
                step(&self.spread, [&pair[1]; 2], &pair[0], wgpu::LoadOp::Load);
            }
        }
        step(&self.develop, [&targets.hdr, &halos[0]], target, clear);
    }
}
