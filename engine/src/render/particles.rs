//! Draws particles and sprites as quads, with one call for each emitter or sprite.

mod sprites;
mod textures;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};
use hecs::Entity;

use self::textures::Textures;
use super::frame::Frame;
use super::gpu::Gpu;
use super::targets::{DEPTH_FORMAT, HDR_FORMAT, NEARER, SAMPLES};
use crate::particles::{Blend, Emitter, EmitterSettings, Particle, Particles};
use crate::sprite::Sprite;
use crate::visual::Environment;
use crate::{Diagnostic, World};

/// `Look` in the shader: what one emitter's particles share.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Look {
    world_to_clip: Mat4,
    eye: Vec3,
    glow: f32,
    right: Vec3,
    stretch: f32,
    up: Vec3,
    ragged: f32,
    grid: [u32; 2],
    cycles: f32,
    cover: f32,
    fog_color: Vec3,
    fog: f32,
    is_textured: u32,
    is_sprite: u32,
    is_nearest: u32,
    ring: f32,
    region: Vec4,
    /// Up to the widest alignment that a device may ask of a uniform's offset.
    padding: [u32; 20],
}

impl Look {
    /// What the camera and the air decide.
    fn shared(is_textured: bool, air: &Environment, frame: &Frame) -> Self {
        Self {
            world_to_clip: frame.world_to_clip,
            eye: frame.view.position,
            right: frame.right(),
            up: frame.up(),
            fog_color: air.horizon.linear().truncate(),
            fog: air.fog,
            is_textured: is_textured.into(),
            ..Self::zeroed()
        }
    }

    fn of_emitter(self, settings: &EmitterSettings) -> Self {
        let flipbook = settings.flipbook;
        Self {
            glow: settings.glow,
            stretch: settings.stretch,
            ragged: settings.ragged,
            grid: [flipbook.columns.max(1), flipbook.rows.max(1)],
            cycles: flipbook.cycles,
            cover: f32::from(settings.blend == Blend::Alpha),
            ..self
        }
    }
}

struct Draw {
    instances: Range<u32>,
    look: u32,
    texture: wgpu::BindGroup,
    /// Of its entity, from the eye.
    distance: f32,
    entity: Entity,
}

/// What is on the GPU. It is made when the first particle is seen, since many scenes have none.
struct Resources {
    pipeline: wgpu::RenderPipeline,
    looks_layout: wgpu::BindGroupLayout,
    looks: (wgpu::Buffer, wgpu::BindGroup),
    instances: wgpu::Buffer,
    textures: Textures,
}

#[derive(Default)]
pub(super) struct ParticlePass {
    resources: Option<Resources>,
    particles: Particles,
    ordered: Vec<Particle>,
    depths: Vec<(f32, u32)>,
    looks: Vec<Look>,
    draws: Vec<Draw>,
    pub warnings: Vec<Diagnostic>,
}

impl ParticlePass {
    /// Works out the world's particles and uploads them.
    pub fn prepare(&mut self, gpu: &Gpu, world: &World, frame: &Frame, air: &Environment) {
        self.particles.gather(world);
        self.ordered.clear();
        self.looks.clear();
        self.draws.clear();
        let mut sprites = world.ecs.query::<(Entity, &Sprite)>();
        let sprites = sprites.iter();
        if self.particles.all().is_empty() && sprites.len() == 0 {
            return;
        }
        let resources = self.resources.get_or_insert_with(|| Resources::new(gpu));
        let eye = frame.view.position;
        for (entity, particles) in self.particles.by_emitter() {
            let Some(emitter) = world.get::<Emitter>(entity) else { continue };
            let (settings, first) = (&emitter.settings, self.ordered.len() as u32);
            if settings.blend == Blend::Alpha {
                let depths = particles.iter().map(|one| one.position.distance_squared(eye));
                self.depths.clear();
                self.depths.extend(depths.zip(0..));
                self.depths.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
                self.ordered.extend(self.depths.iter().map(|&(_, at)| particles[at as usize]));
            } else {
                self.ordered.extend_from_slice(particles);
            }
            let (textures, warnings) = (&mut resources.textures, &mut self.warnings);
            let texture =
                settings.texture.as_ref().and_then(|it| textures.get(gpu, world, it, warnings));
            self.draws.push(Draw {
                instances: first..self.ordered.len() as u32,
                look: (self.looks.len() * size_of::<Look>()) as u32,
                distance: eye.distance(world.world_transform(entity).translation.into()),
                texture: texture.clone().unwrap_or_else(|| textures.blank.clone()),
                entity,
            });
            self.looks.push(Look::shared(texture.is_some(), air, frame).of_emitter(settings));
        }
        for (entity, sprite) in sprites.filter(|&(entity, _)| world.is_enabled(entity)) {
            let (textures, warnings) = (&mut resources.textures, &mut self.warnings);
            let texture =
                sprite.texture.as_ref().and_then(|it| textures.get(gpu, world, it, warnings));
            let (place, first) = (world.world_transform(entity), self.ordered.len() as u32);
            let shared = Look::shared(texture.is_some(), air, frame);
            let (particle, look) =
                sprites::quad(sprite, place, world.clock().game_time(), frame, shared);
            self.draws.push(Draw {
                instances: first..first + 1,
                look: (self.looks.len() * size_of::<Look>()) as u32,
                distance: eye.distance(place.translation.into()),
                texture: texture.unwrap_or_else(|| textures.blank.clone()),
                entity,
            });
            self.ordered.push(particle);
            self.looks.push(look);
        }
        // The layers of one effect keep the order in which they were spawned.
        self.draws.sort_unstable_by(|one, other| {
            let by_spawn = || world.spawn_order(one.entity).cmp(&world.spawn_order(other.entity));
            other
                .distance
                .total_cmp(&one.distance)
                .then_with(by_spawn)
                .then(one.look.cmp(&other.look))
        });
        resources.upload(gpu, &self.ordered, &self.looks);
    }

    /// Draws what was prepared, over the meshes.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        let Some(resources) = self.resources.as_ref().filter(|_| !self.draws.is_empty()) else {
            return;
        };
        pass.set_pipeline(&resources.pipeline);
        pass.set_vertex_buffer(0, resources.instances.slice(..));
        for draw in &self.draws {
            pass.set_bind_group(0, &resources.looks.1, &[draw.look]);
            pass.set_bind_group(1, &draw.texture, &[]);
            pass.draw(0..4, draw.instances.clone());
        }
    }
}

impl Resources {
    fn new(gpu: &Gpu) -> Self {
        let looks_layout = gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("particles"),
            entries: &[wgpu::BindGroupLayoutEntry {
                binding: 0,
                visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
                ty: wgpu::BindingType::Buffer {
                    ty: wgpu::BufferBindingType::Uniform,
                    has_dynamic_offset: true,
                    min_binding_size: None,
                },
                count: None,
            }],
        });
        let textures = Textures::new(gpu);
        Self {
            pipeline: pipeline(gpu, &[Some(&looks_layout), Some(&textures.layout)]),
            looks: looks_buffer(gpu, &looks_layout, size_of::<Look>()),
            instances: buffer(gpu, size_of::<Particle>(), wgpu::BufferUsages::VERTEX),
            looks_layout,
            textures,
        }
    }

    fn upload(&mut self, gpu: &Gpu, particles: &[Particle], looks: &[Look]) {
        if self.instances.size() < size_of_val(particles) as u64 {
            self.instances = buffer(gpu, size_of_val(particles), wgpu::BufferUsages::VERTEX);
        }
        if self.looks.0.size() < size_of_val(looks) as u64 {
            self.looks = looks_buffer(gpu, &self.looks_layout, size_of_val(looks));
        }
        gpu.queue.write_buffer(&self.instances, 0, bytemuck::cast_slice(particles));
        gpu.queue.write_buffer(&self.looks.0, 0, bytemuck::cast_slice(looks));
    }
}

fn buffer(gpu: &Gpu, bytes: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("particles"),
        size: bytes.next_power_of_two() as u64,
        usage: usage | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

fn looks_buffer(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    bytes: usize,
) -> (wgpu::Buffer, wgpu::BindGroup) {
    let buffer = buffer(gpu, bytes, wgpu::BufferUsages::UNIFORM);
    let size = wgpu::BufferSize::new(size_of::<Look>() as u64);
    let resource =
        wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &buffer, offset: 0, size });
    let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("particles"),
        layout,
        entries: &[wgpu::BindGroupEntry { binding: 0, resource }],
    });
    (buffer, group)
}

fn pipeline(gpu: &Gpu, layouts: &[Option<&wgpu::BindGroupLayout>]) -> wgpu::RenderPipeline {
    let module = &gpu.device.create_shader_module(wgpu::include_wgsl!("shaders/particles.wgsl"));
    let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: layouts,
        ..Default::default()
    });
    let instances = wgpu::VertexBufferLayout {
        array_stride: size_of::<Particle>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x2],
    };
    // An additive particle gives light and no alpha, so one blend serves both kinds.
    let target = wgpu::ColorTargetState {
        format: HDR_FORMAT,
        blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        write_mask: wgpu::ColorWrites::ALL,
    };
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("particles"),
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(instances)],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(target)],
        }),
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(false),
            depth_compare: Some(NEARER),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}
