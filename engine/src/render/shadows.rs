//! Shadow maps: the sun's cascades, each wider and coarser than the one before, and spot lights'.

use glam::camera::rh::proj::directx::{orthographic, perspective};
use glam::{Affine3A, Mat4, Quat, Vec3, Vec3A, Vec3Swizzles};

use super::bindings::{self, UNIFORM, Upload};
use super::frame::Frame;
use super::gpu::Gpu;
use super::items::Item;
use super::lighting::Lamp;
use super::sight::Frustum;
use super::targets::DEPTH_FORMAT;
use crate::visual::Bounds;

/// One for each of [`ENDS`], and one round the subject.
pub(super) const CASCADES: usize = 4;
pub(super) const SPOT_MAPS: usize = 4;
/// The last layer holds the view's own depth, for ambient occlusion.
pub(super) const LAYERS: usize = CASCADES + SPOT_MAPS + 1;
/// Where each cascade ends, as a share of the shadow distance.
const ENDS: [f32; 3] = [0.07, 0.27, 1.0];
const MAP_SIZE: u32 = 1024;

/// What to draw into one layer of the maps.
pub(super) struct ShadowMap<'a> {
    pub layer: usize,
    pub from_eye_to_shadow: Mat4,
    /// The width of a texel in metres; for a spot light, a metre from it.
    pub texel: f32,
    pub casters: Vec<&'a Item>,
}

/// The cascades that cover the view out to `distance`. One that nothing shades is left out.
pub(super) fn cascades<'a>(
    frame: &Frame,
    to_sun: Vec3,
    distance: f32,
    items: &'a [Item],
) -> Vec<ShadowMap<'a>> {
    let to_sun_space = Affine3A::from_quat(Quat::from_rotation_arc(to_sun, Vec3::Z));
    let casters = items.iter().filter(|item| item.casts_shadow);
    let casters: Vec<_> =
        casters.map(|item| (item, item.bounds.transformed(&to_sun_space))).collect();
    let all: Bounds = casters.iter().map(|&(_, bounds)| bounds).collect();
    // In steps, so that the texels keep their size while the casters move a little.
    let whole_radius = (1.2 * all.half_size().xy().max_element()).max(0.01).log2().ceil().exp2();

    let mut spheres = Vec::from(ENDS.map(|end| sphere_around(frame, end * distance)));
    let subject = frame.focus().or_else(|| frame.is_shot.then(|| likely_subject(frame, items))?);
    spheres.extend(subject.map(|depth| sphere_around_subject(frame, depth)));
    spheres.sort_by(|one, other| one.1.total_cmp(&other.1));

    let mut cascades = Vec::new();
    for (index, &(ahead, radius)) in spheres.iter().enumerate() {
        let is_last = index + 1 == spheres.len();
        let covers_all = whole_radius <= radius || is_last && whole_radius <= 2.0 * radius;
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
            cascades.push(ShadowMap {
                layer: cascades.len(),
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

/// How far ahead the subject of a view with no focus seems to be. Casters count for more the nearer,
/// larger and more central they are. It is a mean, so that it never leaps from one to another.
fn likely_subject(frame: &Frame, items: &[Item]) -> Option<f32> {
    let (to_view, extent) = (frame.view.rotation.inverse(), frame.half_extent());
    let weighed = items.iter().filter(|item| item.casts_shadow).filter_map(|item| {
        let centre = to_view * (Vec3::from(item.bounds.centre()) - frame.view.position);
        let depth = Some(-centre.z).filter(|&it| it > Frame::NEAR)?;
        // These two are in halves of the picture.
        let size = item.bounds.half_size().length() / (depth * extent.y);
        let aside = (centre.xy() / (depth * extent)).length();
        // What is many times the size of the picture is the set.
        let presence = size.min(1.0).powi(2) / (1.0 + (size / 5.0).powi(4));
        let weight = presence * (1.0 - aside / (1.0 + size)).max(0.0) / (depth * depth);
        Some((weight * depth, weight))
    });
    let (depths, weights) = weighed.fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
    Some(depths / weights).filter(|it| it.is_finite())
}

/// The sphere round what the picture shows at a `depth`, with room to spare.
fn sphere_around_subject(frame: &Frame, depth: f32) -> (Vec3, f32) {
    // Finer texels would show each facet of a face in its own shadow.
    let radius = (1.5 * depth * frame.half_extent().length()).max(2.0);
    // In steps, so that the texels keep their size while the subject moves a little.
    let radius = ((4.0 * radius.log2()).ceil() / 4.0).exp2();
    (frame.view.position + frame.view.forward() * depth, radius)
}

/// Gives a map to each of the first `lamps` that want one and shine on a caster.
pub(super) fn spot_maps<'a>(
    eye: Vec3,
    lamps: &mut [Lamp],
    items: &'a [Item],
) -> Vec<ShadowMap<'a>> {
    const NEAR: f32 = 0.05;
    let mut maps = Vec::new();
    for lamp in lamps.iter_mut().filter(|lamp| lamp.shadows != 0 && lamp.range > NEAR) {
        // A little wider than the cone, for the filter's sake.
        let fov = (2.1 * lamp.cone_end.acos()).min(150_f32.to_radians());
        let turn = Mat4::from_quat(Quat::from_rotation_arc(lamp.direction, Vec3::NEG_Z));
        let from_eye_to_shadow =
            perspective(fov, 1.0, NEAR, lamp.range) * turn * Mat4::from_translation(-lamp.from_eye);
        let cone = Frustum::new(from_eye_to_shadow * Mat4::from_translation(-eye));
        let source = Vec3A::from(eye + lamp.from_eye);
        // A bulb or a lantern round the light would put it out.
        let is_housing = |bounds: Bounds| {
            let is_around = bounds.min.cmple(source).all() && bounds.max.cmpge(source).all();
            is_around && bounds.half_size().max_element() <= 0.5
        };
        let shades =
            |it: &&Item| it.casts_shadow && cone.may_see(it.bounds) && !is_housing(it.bounds);
        let casters = Vec::from_iter(items.iter().filter(shades));
        if !casters.is_empty() {
            let (layer, texel) = (CASCADES + maps.len(), 2.0 * (fov / 2.0).tan() / MAP_SIZE as f32);
            (lamp.layer, lamp.texel) = (layer as u32, texel);
            maps.push(ShadowMap { layer, from_eye_to_shadow, texel, casters });
        }
        if maps.len() == SPOT_MAPS {
            break;
        }
    }
    maps
}

pub(super) struct ShadowMaps {
    pub layout: wgpu::BindGroupLayout,
    pub all: wgpu::TextureView,
    pub sampler: wgpu::Sampler,
    layers: [(wgpu::TextureView, Upload, wgpu::BindGroup); LAYERS],
}

impl ShadowMaps {
    pub fn new(gpu: &Gpu) -> Self {
        let mut wanted = bindings::texture([MAP_SIZE; 2], DEPTH_FORMAT);
        wanted.size.depth_or_array_layers = LAYERS as u32;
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
