//! Full-screen passes, which shade each pixel of their target once by drawing vertices `0..3`.

use super::bindings;
use super::gpu::Gpu;

/// The shader of these fragment functions, each of which takes a `Pixel`.
pub(super) fn shader(gpu: &Gpu, fragments: &str) -> wgpu::ShaderModule {
    bindings::shader(gpu, "cover", &[include_str!("shaders/cover.wgsl"), fragments])
}

pub(super) fn pipeline(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    layout: &wgpu::PipelineLayout,
    fragment: &str,
    target: wgpu::ColorTargetState,
    constants: &[(&str, f64)],
) -> wgpu::RenderPipeline {
    let targets = [Some(target)];
    let mut descriptor = bindings::pipeline(module, fragment, &[], &targets, constants);
    descriptor.layout = Some(layout);
    gpu.device.create_render_pipeline(&descriptor)
}
