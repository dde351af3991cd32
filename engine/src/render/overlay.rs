//! The last pass: text components, then the overlay's marks, in one draw call.

mod painter;

use wgpu::BindingResource::TextureView;

use self::painter::{Painter, Quad};
use super::frame::Frame;
use super::shaders;
use super::targets::flat_pass;
use super::text::{Atlas, FontLibrary, Layouts};
use super::{Gpu, bindings};
use crate::{Diagnostic, World};

const FIRST_ATLAS_SIDE: u32 = 512;
const LAST_ATLAS_SIDE: u32 = 8192;

pub(super) struct OverlayPass {
    pipeline: wgpu::RenderPipeline,
    fonts: FontLibrary,
    layouts: Layouts,
    atlas: Atlas,
}

impl OverlayPass {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let module = shaders::OVERLAY.compile(gpu);
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let write_mask = wgpu::ColorWrites::COLOR;
        let targets = [Some(wgpu::ColorTargetState { format, blend, write_mask })];
        let mut wanted =
            bindings::pipeline(&module, "fragment", &[Some(Quad::LAYOUT)], &targets, &[]);
        wanted.primitive.topology = wgpu::PrimitiveTopology::TriangleStrip;
        let pipeline = gpu.device.create_render_pipeline(&wanted);
        let atlas = Atlas::new(gpu, FIRST_ATLAS_SIDE);
        Self { pipeline, fonts: FontLibrary::default(), layouts: Layouts::default(), atlas }
    }

    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.fonts.warnings)
    }

    pub fn draw(&mut self, gpu: &Gpu, world: &World, frame: &Frame, target: &wgpu::TextureView) {
        let quads = self.paint(gpu, world, frame);
        if quads.is_empty() {
            return;
        }
        let size = [frame.size[0] as f32, frame.size[1] as f32, 0.0, 0.0];
        let size = gpu.buffer(wgpu::BufferUsages::UNIFORM, &size);
        let instances = gpu.buffer(wgpu::BufferUsages::VERTEX, &quads);
        let glyphs = self.atlas.texture.create_view(&Default::default());
        let layout = self.pipeline.get_bind_group_layout(0);
        let group = bindings::group(gpu, &layout, [size.as_entire_binding(), TextureView(&glyphs)]);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = flat_pass(&mut encoder, target, wgpu::LoadOp::Load);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.set_vertex_buffer(0, instances.slice(..));
        pass.draw(0..4, 0..quads.len() as u32);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }

    /// A full atlas is first emptied of older pictures' glyphs, and grows if that is not enough.
    fn paint(&mut self, gpu: &Gpu, world: &World, frame: &Frame) -> Vec<Quad> {
        self.layouts.begin_picture();
        let limit = LAST_ATLAS_SIDE.min(gpu.device.limits().max_texture_dimension_2d);
        let mut side = self.atlas.texture.width();
        loop {
            let quads = Painter::new(self, gpu, world, frame).paint();
            if !self.atlas.has_overflowed {
                return quads;
            }
            if side > limit {
                let message = "there is too much large text at once, so some letters are left out";
                self.fonts.warnings.push(Diagnostic::warning(message));
                return quads;
            }
            self.atlas = Atlas::new(gpu, side);
            side *= 2;
        }
    }
}
