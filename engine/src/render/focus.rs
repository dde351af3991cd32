//! Depth of field: blurs the finished scene as a thin lens would.

use wgpu::BindingResource::TextureView;

use super::bindings::{self, TEXTURE, UNIFORM, Upload};
use super::cover;
use super::frame::Frame;
use super::gpu::Gpu;
use super::shaders;
use super::targets::{HDR_FORMAT, Targets};
use crate::scene::View;

/// The radius of the widest blur, as a share of the picture's height.
const WIDEST: f32 = 0.02;

/// What the shader knows of a lens, in pixels.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Lens {
    /// The radius of the blur at infinity.
    far_blur: f32,
    /// The depth buffer's value at the focus.
    sharp_depth: f32,
    widest: f32,
}

impl Lens {
    /// `None` if all of the picture is sharp.
    pub fn of(frame: &Frame) -> Option<Self> {
        let (focus, f_stop) = (frame.focus()?, frame.view.f_stop.filter(|&stop| stop > 0.0)?);
        let (sensor, rows) = (View::SENSOR_HEIGHT / 1000.0, frame.size[1] as f32);
        let length = sensor / 2.0 / frame.half_extent().y;
        // No lens opens wider than f/0.5, or focuses as near as its own length.
        let circle = length * length / (f_stop.max(0.5) * (focus - length).max(length));
        let far_blur = circle / 2.0 / sensor * rows;
        Some(Self { far_blur, sharp_depth: Frame::NEAR / focus, widest: WIDEST * rows })
    }
}

pub(super) struct FocusPass {
    lens: Upload,
    layout: wgpu::BindGroupLayout,
    pipelines: [wgpu::RenderPipeline; 4],
    /// The size of the picture, and what each step but the last draws into.
    pictures: Option<([u32; 2], [wgpu::TextureView; 3])>,
}

impl FocusPass {
    pub fn new(gpu: &Gpu) -> Self {
        let module = &shaders::FOCUS.compile(gpu);
        let depth = bindings::depths(wgpu::TextureViewDimension::D2, true);
        let layout = bindings::layout(gpu, &[UNIFORM, depth, TEXTURE, TEXTURE, TEXTURE]);
        let groups = bindings::pipeline_layout(gpu, &[&layout]);
        let pipelines = ["measure", "shrink", "gather", "blend"]
            .map(|entry| cover::pipeline(gpu, module, &groups, entry, HDR_FORMAT.into(), &[]));
        let lens = Upload::new(gpu, wgpu::BufferUsages::UNIFORM, size_of::<Lens>());
        Self { lens, layout, pipelines, pictures: None }
    }

    /// Blurs the scene in `targets`, which must have kept its depth.
    pub fn blur(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        lens: Lens,
        targets: &Targets,
    ) {
        self.lens.write(gpu, &[lens]);
        let (size, half) = (targets.size, targets.size.map(|side| side.div_ceil(2)));
        self.pictures.take_if(|pictures| pictures.0 != size);
        let texture = |size| gpu.target(size, HDR_FORMAT, 1, wgpu::TextureUsages::TEXTURE_BINDING);
        let (_, [measured, small, blurred]) =
            &*self.pictures.get_or_insert_with(|| (size, [size, half, half].map(texture)));
        let steps = [
            ([&targets.hdr; 3], measured),
            ([measured; 3], small),
            ([small; 3], blurred),
            ([measured, small, blurred], &targets.hdr),
        ];
        for (pipeline, (sources, into)) in self.pipelines.iter().zip(steps) {
            let shared = [self.lens.binding(), TextureView(&targets.depth)];
            let resources = shared.into_iter().chain(sources.map(TextureView));
            cover::fill(encoder, pipeline, &bindings::group(gpu, &self.layout, resources), into);
        }
    }
}
