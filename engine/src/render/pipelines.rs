//! The pipelines that draw meshes and the sky. Those for meshes are built when first needed.

use rustc_hash::FxHashMap;

use super::bindings;
use super::gpu::Gpu;
use super::items::{Instance, Style};
use super::shaders;
use super::targets::{DEPTH_FORMAT, HDR_FORMAT, NEARER, SAMPLES};
use crate::visual::mesh::Vertex;

const BUFFERS: &[Option<wgpu::VertexBufferLayout<'static>>] = &[
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4, 4 => Uint32x4,
            5 => Float32x4,
        ],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            6 => Float32x4, 7 => Float32x4, 8 => Float32x4, 9 => Float32x4, 10 => Float32x4,
            11 => Float32x4, 12 => Float32x4, 13 => Uint32x4, 14 => Float32x4,
        ],
    }),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Purpose {
    Scene(Style),
    Depth(Style),
    Shadow { solid: bool },
}

/// What a picture needs of its surfaces' shader beyond the usual. Others do not pay for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Extras {
    pub wide_filter: bool,
    pub subject_lights: bool,
    pub spot_shadows: bool,
    pub occlusion: bool,
}

type Shader = (wgpu::ShaderModule, wgpu::PipelineLayout);

pub(super) struct Pipelines {
    pub sky: wgpu::RenderPipeline,
    scene: Shader,
    shadow: Shader,
    built: FxHashMap<(Purpose, Extras), wgpu::RenderPipeline>,
}

impl Pipelines {
    /// Takes the bind group layouts of each pass.
    pub fn new(
        gpu: &Gpu,
        scene: [&wgpu::BindGroupLayout; 3],
        shadow: [&wgpu::BindGroupLayout; 3],
    ) -> Self {
        let sky_module = &shaders::SKY.compile(gpu);
        let sky_layout = bindings::pipeline_layout(gpu, &scene[..1]);
        let targets = [Some(HDR_FORMAT.into())];
        let descriptor = bindings::pipeline(sky_module, "sky_fragment", &[], &targets, &[]);
        Self {
            sky: gpu.device.create_render_pipeline(&in_scene_pass(descriptor, &sky_layout)),
            scene: (shaders::SURFACE.compile(gpu), bindings::pipeline_layout(gpu, &scene)),
            shadow: (shaders::SHADOW.compile(gpu), bindings::pipeline_layout(gpu, &shadow)),
            built: FxHashMap::default(),
        }
    }

    pub fn get(&mut self, gpu: &Gpu, purpose: Purpose, extras: Extras) -> &wgpu::RenderPipeline {
        let extras = if matches!(purpose, Purpose::Scene(_)) { extras } else { Extras::default() };
        self.built.entry((purpose, extras)).or_insert_with(|| match purpose {
            Purpose::Scene(style) => surface(gpu, &self.scene, style, extras, true),
            Purpose::Depth(style) => surface(gpu, &self.scene, style, extras, false),
            Purpose::Shadow { solid } => shadow(gpu, &self.shadow, solid),
        })
    }
}

fn surface(
    gpu: &Gpu,
    (module, layout): &Shader,
    style: Style,
    extras: Extras,
    color: bool,
) -> wgpu::RenderPipeline {
    let blend = style.blended.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let write_mask = if color { wgpu::ColorWrites::ALL } else { wgpu::ColorWrites::empty() };
    let targets = [Some(wgpu::ColorTargetState { format: HDR_FORMAT, blend, write_mask })];
    let constants = [
        ("BASE_MAP", style.base_map.into()),
        ("OTHER_MAPS", style.other_maps.into()),
        ("MASKED", style.masked.into()),
        ("WIDE_FILTER", extras.wide_filter.into()),
        ("SUBJECT_LIGHTS", extras.subject_lights.into()),
        ("SPOT_SHADOWS", extras.spot_shadows.into()),
        ("OCCLUSION", extras.occlusion.into()),
    ];
    let descriptor = bindings::pipeline(module, "fragment", BUFFERS, &targets, &constants);
    let mut descriptor = in_scene_pass(descriptor, layout);
    // The module has the sky's vertex function too.
    descriptor.vertex.entry_point = Some("vertex");
    descriptor.primitive.front_face =
        if style.mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw };
    descriptor.primitive.cull_mode = (!style.double_sided).then_some(wgpu::Face::Back);
    descriptor.depth_stencil = depth(NEARER, !style.blended || !color);
    gpu.device.create_render_pipeline(&descriptor)
}

fn shadow(gpu: &Gpu, (module, layout): &Shader, solid: bool) -> wgpu::RenderPipeline {
    let mut descriptor = bindings::pipeline(module, "fragment", BUFFERS, &[], &[]);
    descriptor.layout = Some(layout);
    descriptor.fragment.take_if(|_| solid);
    descriptor.depth_stencil = depth(wgpu::CompareFunction::Less, true);
    gpu.device.create_render_pipeline(&descriptor)
}

/// Fits a pipeline to the scene pass: it is multisampled, and tests depth without writing it.
pub(super) fn in_scene_pass<'a>(
    mut descriptor: wgpu::RenderPipelineDescriptor<'a>,
    layout: &'a wgpu::PipelineLayout,
) -> wgpu::RenderPipelineDescriptor<'a> {
    descriptor.layout = Some(layout);
    descriptor.depth_stencil = depth(NEARER, false);
    descriptor.multisample.count = SAMPLES;
    descriptor
}

fn depth(compare: wgpu::CompareFunction, write: bool) -> Option<wgpu::DepthStencilState> {
    Some(wgpu::DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: Some(write),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    })
}
