//! Transitions and the letterbox, which go over the finished scene and under the overlay.

use bytemuck::{Pod, Zeroable};
use wgpu::BindingResource::TextureView;

use super::bindings::{self, TEXTURE, UNIFORM, Upload};
use super::cover;
use super::gpu::Gpu;
use super::shaders;
use super::targets::{flat_pass, is_encoded};
use crate::screen::{Backdrop, Letterbox, Pattern, Transition};

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Framing {
    backdrop: [f32; 4],
    size: [f32; 2],
    progress: f32,
    pattern: u32,
    bar: f32,
    padding: [f32; 3],
}

/// The two pictures of a transition.
#[derive(Clone)]
pub(super) struct Pictures {
    size: [u32; 2],
    pub before: wgpu::TextureView,
    pub after: wgpu::TextureView,
}

pub(super) struct TransitionPass {
    format: wgpu::TextureFormat,
    framing: Upload,
    framing_group: wgpu::BindGroup,
    pictures_layout: wgpu::BindGroupLayout,
    transition: wgpu::RenderPipeline,
    bars: wgpu::RenderPipeline,
    pictures: Option<Pictures>,
}

impl TransitionPass {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let module = &shaders::TRANSITION.compile(gpu);
        let framing_layout = bindings::layout(gpu, &[UNIFORM]);
        let pictures_layout = bindings::layout(gpu, &[TEXTURE, TEXTURE]);
        let pipeline = |entry, groups: &[&wgpu::BindGroupLayout], blend| {
            let layout = bindings::pipeline_layout(gpu, groups);
            let target = wgpu::ColorTargetState { blend, ..format.into() };
            let constants = [("ENCODED", is_encoded(format).into())];
            cover::pipeline(gpu, module, &layout, entry, target, &constants)
        };
        let framing = Upload::new(gpu, wgpu::BufferUsages::UNIFORM, size_of::<Framing>());
        Self {
            framing_group: bindings::group(gpu, &framing_layout, [framing.binding()]),
            transition: pipeline("transition", &[&framing_layout, &pictures_layout], None),
            bars: pipeline("bars", &[&framing_layout], Some(wgpu::BlendState::ALPHA_BLENDING)),
            pictures: None,
            format,
            framing,
            pictures_layout,
        }
    }

    /// Where to draw the pictures that [`mix`](Self::mix) is to be given.
    pub fn pictures(&mut self, gpu: &Gpu, size: [u32; 2]) -> Pictures {
        self.pictures.take_if(|pictures| pictures.size != size);
        let texture = || gpu.target(size, self.format, 1, wgpu::TextureUsages::TEXTURE_BINDING);
        let make = || Pictures { size, before: texture(), after: texture() };
        self.pictures.get_or_insert_with(make).clone()
    }

    /// Fills `target` with the transition. `pictures.before` is read only for a view's backdrop.
    pub fn mix(
        &mut self,
        gpu: &Gpu,
        transition: Transition,
        pictures: &Pictures,
        target: &wgpu::TextureView,
    ) {
        let backdrop = match transition.from {
            Backdrop::Color(color) => {
                let stored = if is_encoded(self.format) { color.srgba() } else { color.linear() };
                stored.to_array().map(|channel| channel.clamp(0.0, 1.0))
            }
            Backdrop::View(_) => [-1.0; 4],
        };
        let pattern = match transition.pattern {
            Pattern::Fade => 0,
            Pattern::Wipe => 1,
            Pattern::Radial => 2,
            Pattern::Noise => 3,
            Pattern::Cells => 4,
        };
        let (size, progress) = (pictures.size.map(|side| side as f32), transition.progress.max(0.));
        let framing = Framing { backdrop, size, progress, pattern, ..Framing::default() };
        self.framing.write(gpu, &[framing]);
        let sources = [TextureView(&pictures.before), TextureView(&pictures.after)];
        let sources = bindings::group(gpu, &self.pictures_layout, sources);
        self.submit(gpu, target, wgpu::LoadOp::Clear(wgpu::Color::BLACK), |pass| {
            pass.set_pipeline(&self.transition);
            pass.set_bind_group(1, &sources, &[]);
            pass.draw(0..3, 0..1);
        });
    }

    /// Draws bars of a [`bar_height`] over the top and bottom of `target`.
    pub fn draw_bars(&mut self, gpu: &Gpu, bar: f32, target: &wgpu::TextureView, size: [u32; 2]) {
        let [width, height] = size;
        let framing = Framing { size: size.map(|side| side as f32), bar, ..Framing::default() };
        self.framing.write(gpu, &[framing]);
        let rows = (bar.ceil() as u32).min(height);
        self.submit(gpu, target, wgpu::LoadOp::Load, |pass| {
            pass.set_pipeline(&self.bars);
            for (top, bottom) in [(0, rows), ((height - rows).max(rows), height)] {
                pass.set_scissor_rect(0, top, width, bottom - top);
                pass.draw(0..3, 0..1);
            }
        });
    }

    fn submit(
        &self,
        gpu: &Gpu,
        target: &wgpu::TextureView,
        load: wgpu::LoadOp<wgpu::Color>,
        draw: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = flat_pass(&mut encoder, target, load);
        pass.set_bind_group(0, &self.framing_group, &[]);
        draw(&mut pass);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}

/// The height of each bar in pixels, if there are bars. At rest it is whole, for a sharp edge.
pub(super) fn bar_height(letterbox: Letterbox, [width, height]: [u32; 2]) -> Option<f32> {
    let at_rest = ((height as f32 - width as f32 / letterbox.aspect) / 2.0).round();
    let bar = at_rest * letterbox.amount.clamp(0.0, 1.0);
    (letterbox.aspect > 0.0 && bar > 0.0).then_some(bar)
}
