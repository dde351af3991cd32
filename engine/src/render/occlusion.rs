//! Ambient occlusion, worked out from the view's depth before the scene is lit.

use glam::Mat4;
use glam::camera::rh::proj::directx::perspective;
use wgpu::BindingResource::TextureView;

use super::bindings::{self, SHADOW_MAPS, UNIFORM, Upload};
use super::cover;
use super::frame::Frame;
use super::gpu::Gpu;
use super::items::Item;
use super::shaders;
use super::shadows::{LAYERS, ShadowMap};
use super::targets::HDR_FORMAT;

/// The depths between which things occlude, in metres.
const DEPTHS: [f32; 2] = [0.1, 200.0];
/// Half that of a shadow map.
const SIZE: [u32; 2] = [512; 2];

pub(super) struct Occlusion {
    /// For each texel of the view: how much of the sky is hidden, and the depth.
    pub map: wgpu::TextureView,
    view: Upload,
    layout: wgpu::BindGroupLayout,
    /// Made when it is first needed.
    pipeline: Option<wgpu::RenderPipeline>,
}

impl Occlusion {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            map: gpu.target(SIZE, HDR_FORMAT, 1, wgpu::TextureUsages::TEXTURE_BINDING),
            view: Upload::new(gpu, wgpu::BufferUsages::UNIFORM, size_of::<[f32; 4]>()),
            layout: bindings::layout(gpu, &[UNIFORM, SHADOW_MAPS]),
            pipeline: None,
        }
    }

    /// The depth of `casters` from the view, which is drawn as a shadow map is.
    pub fn depth_map<'a>(frame: &Frame, casters: Vec<&'a Item>) -> ShadowMap<'a> {
        let ([near, far], extent) = (DEPTHS, frame.half_extent());
        let projection = perspective(frame.view.fov.to_radians(), extent.x / extent.y, near, far);
        let from_eye_to_shadow = projection * Mat4::from_quat(frame.view.rotation.inverse());
        ShadowMap { layer: LAYERS - 1, from_eye_to_shadow, texel: 0.0, casters }
    }

    /// Fills the map, once `shadow_maps` holds the [`depth_map`](Self::depth_map).
    pub fn measure(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        shadow_maps: &wgpu::TextureView,
    ) {
        self.view.write(gpu, &[frame.half_extent().to_array(), DEPTHS]);
        let pipeline = self.pipeline.get_or_insert_with(|| {
            let module = shaders::OCCLUSION.compile(gpu);
            let layout = bindings::pipeline_layout(gpu, &[&self.layout]);
            cover::pipeline(gpu, &module, &layout, "occlusion", HDR_FORMAT.into(), &[])
        });
        let resources = [self.view.binding(), TextureView(shadow_maps)];
        cover::fill(encoder, pipeline, &bindings::group(gpu, &self.layout, resources), &self.map);
    }
}
