//! The pipelines that draw meshes and the sky. Those for meshes are built when first needed.

use rustc_hash::FxHashMap;

use super::bindings;
use super::gpu::Gpu;
use super::items::{Instance, Style};
use super::targets::{DEPTH_FORMAT, HDR_FORMAT, NEARER, SAMPLES};
use crate::visual::mesh::Vertex;

const MESH: &str = include_str!("shaders/mesh.wgsl");

const BUFFERS: [Option<wgpu::VertexBufferLayout<'static>>; 2] = [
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
            11 => Float32x4, 12 => Float32x4, 13 => Uint32x4,
        ],
    }),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Purpose {
    Scene(Style),
    Depth(Style),
    Shadow { solid: bool },
}

pub(super) struct Pipelines {
    pub sky: wgpu::RenderPipeline,
    scene: (wgpu::ShaderModule, wgpu::PipelineLayout),
    shadow: (wgpu::ShaderModule, wgpu::PipelineLayout),
    built: FxHashMap<Purpose, wgpu::RenderPipeline>,
}

impl Pipelines {
    /// Takes the bind group layouts of each pass.
    pub fn new(
        gpu: &Gpu,
        scene: [&wgpu::BindGroupLayout; 3],
        shadow: [&wgpu::BindGroupLayout; 3],
    ) -> Self {
        let (sky, surface) =
            (include_str!("shaders/sky.wgsl"), include_str!("shaders/surface.wgsl"));
        let sky_module = &bindings::shader(gpu, "sky", &[sky]);
        let sky_layout = bindings::pipeline_layout(gpu, &scene[..1]);
        let targets = [Some(HDR_FORMAT.into())];
        let mut descriptor =
            scene_pass(sky_module, &sky_layout, ["sky_vertex", "sky_fragment"], &targets, &[]);
        descriptor.vertex.buffers = &[];
        Self {
            sky: gpu.device.create_render_pipeline(&descriptor),
            scene: (
                bindings::shader(gpu, "surface", &[MESH, sky, surface]),
                bindings::pipeline_layout(gpu, &scene),
            ),
            shadow: (
                bindings::shader(gpu, "shadow", &[MESH, include_str!("shaders/shadow.wgsl")]),
                bindings::pipeline_layout(gpu, &shadow),
            ),
            built: FxHashMap::default(),
        }
    }

    pub fn get(&mut self, gpu: &Gpu, purpose: Purpose) -> &wgpu::RenderPipeline {
        self.built.entry(purpose).or_insert_with(|| match purpose {
            Purpose::Scene(style) => surface(gpu, &self.scene.0, &self.scene.1, style, true),
            Purpose::Depth(style) => surface(gpu, &self.scene.0, &self.scene.1, style, false),
            Purpose::Shadow { solid } => shadow(gpu, &self.shadow.0, &self.shadow.1, solid),
        })
    }
}

fn surface(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    layout: &wgpu::PipelineLayout,
    style: Style,
    color: bool,
) -> wgpu::RenderPipeline {
    let blend = style.blended.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let write_mask = if color { wgpu::ColorWrites::ALL } else { wgpu::ColorWrites::empty() };
    let targets = [Some(wgpu::ColorTargetState { format: HDR_FORMAT, blend, write_mask })];
    let constants = [
        ("BASE_MAP", style.base_map.into()),
        ("OTHER_MAPS", style.other_maps.into()),
        ("MASKED", style.masked.into()),
    ];
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        primitive: wgpu::PrimitiveState {
            front_face: if style.mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            cull_mode: (!style.double_sided).then_some(wgpu::Face::Back),
            ..Default::default()
        },
        depth_stencil: depth(NEARER, !style.blended || !color),
        ..scene_pass(module, layout, ["vertex", "fragment"], &targets, &constants)
    })
}

fn shadow(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    layout: &wgpu::PipelineLayout,
    solid: bool,
) -> wgpu::RenderPipeline {
    let mut descriptor = scene_pass(module, layout, ["vertex", "fragment"], &[], &[]);
    descriptor.fragment.take_if(|_| solid);
    descriptor.depth_stencil = depth(wgpu::CompareFunction::Less, true);
    descriptor.multisample.count = 1;
    gpu.device.create_render_pipeline(&descriptor)
}

/// A pipeline for meshes in the scene pass that culls no face and writes no depth.
fn scene_pass<'a>(
    module: &'a wgpu::ShaderModule,
    layout: &'a wgpu::PipelineLayout,
    [vertex, fragment]: [&'a str; 2],
    targets: &'a [Option<wgpu::ColorTargetState>],
    constants: &'a [(&'a str, f64)],
) -> wgpu::RenderPipelineDescriptor<'a> {
    let options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
    wgpu::RenderPipelineDescriptor {
        label: Some(fragment),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(vertex),
            compilation_options: options.clone(),
            buffers: &BUFFERS,
        },
        primitive: Default::default(),
        depth_stencil: depth(NEARER, false),
        multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: options,
            targets,
        }),
        multiview_mask: None,
        cache: None,
    }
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
