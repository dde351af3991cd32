//! Full-screen passes, which shade each pixel of their target once by drawing vertices `0..3`.

use super::bindings;
use super::gpu::Gpu;
use super::targets::flat_pass;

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

/// Replaces all of `target`, with a pipeline that has one bind group.
pub(super) fn fill(
    encoder: &mut wgpu::CommandEncoder,
    pipeline: &wgpu::RenderPipeline,
    group: &wgpu::BindGroup,
    target: &wgpu::TextureView,
) {
    let mut pass = flat_pass(encoder, target, wgpu::LoadOp::Clear(wgpu::Color::BLACK));
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, group, &[]);
    pass.draw(0..3, 0..1);
}
