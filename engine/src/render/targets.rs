//! The colour and depth textures that the scene is drawn into.

use super::gpu::Gpu;

/// The scene pass draws linear light, in which 1 is about white.
pub(crate) const HDR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
pub(crate) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// Depth is reversed, for precision: 1 at the near plane, and 0 infinitely far away.
pub(crate) const NEARER: wgpu::CompareFunction = wgpu::CompareFunction::GreaterEqual;
/// Samples a pixel in the scene pass.
pub(crate) const SAMPLES: u32 = 4;

/// Whether a shader sees sRGB values in a texture of this format, rather than linear light.
pub(super) fn is_encoded(format: wgpu::TextureFormat) -> bool {
    !format.is_srgb() && format != HDR_FORMAT
}

/// The textures of the scene pass, for one size of picture.
pub(super) struct Targets {
    pub size: [u32; 2],
    samples: wgpu::TextureView,
    pub depth: wgpu::TextureView,
    /// The finished scene, one sample a pixel.
    pub hdr: wgpu::TextureView,
    /// For bloom: at least one, each half the size of the one before.
    pub halos: Vec<wgpu::TextureView>,
}

impl Targets {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        let no_more = wgpu::TextureUsages::empty();
        let read = wgpu::TextureUsages::TEXTURE_BINDING;
        // The smallest has about 16 rows at any size, so that a halo keeps its share of the picture.
        let halvings = 1..=(size[1] / 11).max(2).ilog2();
        let halos = halvings.map(|times| size.map(|side| (side >> times).max(1)));
        Self {
            size,
            samples: gpu.target(size, HDR_FORMAT, SAMPLES, no_more),
            depth: gpu.target(size, DEPTH_FORMAT, SAMPLES, read),
            hdr: gpu.target(size, HDR_FORMAT, 1, read),
            halos: halos.map(|size| gpu.target(size, HDR_FORMAT, 1, read)).collect(),
        }
    }

    pub fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        keeps_depth: bool,
    ) -> wgpu::RenderPass<'a> {
        let store = wgpu::StoreOp::Discard;
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("scene"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.samples,
                depth_slice: None,
                resolve_target: Some(&self.hdr),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(0.0),
                    store: if keeps_depth { wgpu::StoreOp::Store } else { store },
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}

/// A pass that draws into `target` alone, with no depth and one sample a pixel.
pub(crate) fn flat_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: target,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
        })],
        ..Default::default()
    })
}
