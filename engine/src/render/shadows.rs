//! The sun's shadow maps: up to three cascades, each wider and coarser than the one before.

use glam::camera::rh::proj::directx::orthographic;
use glam::{Affine3A, Mat4, Quat, Vec3, Vec3A, Vec3Swizzles};

use super::bindings::{self, UNIFORM, Upload};
use super::frame::Frame;
use super::gpu::Gpu;
use super::items::Item;
use super::targets::DEPTH_FORMAT;
use crate::visual::bounds::Bounds;

pub(super) const CASCADES: usize = 3;
/// Where each cascade ends, as a share of the shadow distance.
const ENDS: [f32; CASCADES] = [0.07, 0.27, 1.0];
const MAP_SIZE: u32 = 1024;

pub(super) struct Cascade<'a> {
    pub from_eye_to_shadow: Mat4,
    /// The width of a texel, in metres.
    pub texel: f32,
    pub casters: Vec<&'a Item>,
}

/// The cascades that cover the view out to `distance`. One that nothing shades is left out.
pub(super) fn cascades<'a>(
    frame: &Frame,
    to_sun: Vec3,
    distance: f32,
    items: &'a [Item],
) -> Vec<Cascade<'a>> {
    let to_sun_space = Affine3A::from_quat(Quat::from_rotation_arc(to_sun, Vec3::Z));
    let casters = items.iter().filter(|item| item.casts_shadow);
    let casters: Vec<_> =
        casters.map(|item| (item, item.bounds.transformed(&to_sun_space))).collect();
    let all: Bounds = casters.iter().map(|&(_, bounds)| bounds).collect();
    // In steps, so that the texels keep their size while the casters move a little.
    let whole_radius = (1.2 * all.half_size().xy().max_element()).max(0.01).log2().ceil().exp2();

    let mut cascades = Vec::new();
    for end in ENDS {
        let (ahead, radius) = sphere_around(frame, end * distance);
        let covers_all = whole_radius <= radius || end == 1.0 && whole_radius <= 2.0 * radius;
        let (centre, radius) = if covers_all {
            (all.centre(), whole_radius)
        } else {
            (to_sun_space.transform_point3a(ahead.into()), radius)
        };
        // Moved by whole texels, or shadows' edges would crawl as the camera moves.
        let texel = 2.0 * radius / MAP_SIZE as f32;
        let centre = (centre / texel).round() * texel;
        let (low, high) = (centre - radius, centre + radius);
        let within = casters.iter().filter(|(_, bounds)| overlap(bounds, low, high));
        let depths: Bounds = within.clone().map(|&(_, bounds)| bounds).collect();
        if depths.is_real() {
            // Far from the origin, the bounds' rounding can be more than a texel.
            let margin = texel + 1e-6 * frame.view.position.length();
            let eye = to_sun_space.transform_point3a(frame.view.position.into());
            let (low, high) = (low - eye, high - eye);
            let (near, far) = (eye.z - depths.max.z - margin, eye.z - depths.min.z + margin);
            let projection = orthographic(low.x, high.x, low.y, high.y, near, far);
            cascades.push(Cascade {
                from_eye_to_shadow: projection * Mat4::from(to_sun_space),
                texel,
                casters: within.map(|&(item, _)| item).collect(),
            });
        }
        if covers_all {
            break;
        }
    }
    cascades
}

fn overlap(bounds: &Bounds, low: Vec3A, high: Vec3A) -> bool {
    bounds.min.xy().cmple(high.xy()).all() && bounds.max.xy().cmpge(low.xy()).all()
}

/// The centre and radius of the sphere round the view out to `depth`. Turning the camera does not
/// change its size.
fn sphere_around(frame: &Frame, depth: f32) -> (Vec3, f32) {
    let corner = frame.half_extent().length();
    let ahead = (depth * (1.0 + corner * corner) / 2.0).min(depth);
    (frame.view.position + frame.view.forward() * ahead, (depth - ahead).hypot(depth * corner))
}

pub(super) struct ShadowMaps {
    pub layout: wgpu::BindGroupLayout,
    pub all: wgpu::TextureView,
    pub sampler: wgpu::Sampler,
    layers: [(wgpu::TextureView, Upload, wgpu::BindGroup); CASCADES],
}

impl ShadowMaps {
    pub fn new(gpu: &Gpu) -> Self {
        let mut wanted = bindings::texture([MAP_SIZE; 2], DEPTH_FORMAT);
        wanted.size.depth_or_array_layers = CASCADES as u32;
        wanted.usage |= wgpu::TextureUsages::RENDER_ATTACHMENT;
        let texture = gpu.device.create_texture(&wanted);
        let layout = bindings::layout(gpu, &[UNIFORM]);
        let layers = std::array::from_fn(|layer| {
            let view = texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer: layer as u32,
                array_layer_count: Some(1),
                ..Default::default()
            });
            let matrix = Upload::new(gpu, wgpu::BufferUsages::UNIFORM, size_of::<Mat4>());
            let group = bindings::group(gpu, &layout, [matrix.binding()]);
            (view, matrix, group)
        });
        let compare = Some(wgpu::CompareFunction::LessEqual);
        let sampler =
            gpu.device.create_sampler(&wgpu::SamplerDescriptor { compare, ..bindings::bilinear() });
        Self { layout, all: texture.create_view(&Default::default()), sampler, layers }
    }

    /// The pass that draws one map, with its matrix bound.
    pub fn begin<'a>(
        &mut self,
        gpu: &Gpu,
        encoder: &'a mut wgpu::CommandEncoder,
        layer: usize,
        from_eye_to_shadow: Mat4,
    ) -> wgpu::RenderPass<'a> {
        let (view, matrix, group) = &mut self.layers[layer];
        matrix.write(gpu, &[from_eye_to_shadow]);
        let clear =
            wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("shadows"),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(clear),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_bind_group(0, &*group, &[]);
        pass
    }
}
