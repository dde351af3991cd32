//! Draws particles and sprites as quads, with one call for each emitter or sprite.

mod sprites;
mod textures;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};
use hecs::Entity;

use self::textures::Textures;
use super::bindings::{self, Upload};
use super::frame::Frame;
use super::gpu::Gpu;
use super::pipelines::in_scene_pass;
use super::shaders;
use super::targets::HDR_FORMAT;
use crate::Diagnostic;
use crate::particles::{Blend, Emitter, EmitterSettings, Particle, Particles};
use crate::screen::Set;
use crate::sprite::Sprite;
use crate::visual::Environment;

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
    /// The fields that come from the camera and the environment.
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
    looks: Upload,
    instances: Upload,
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
    pub fn prepare(&mut self, gpu: &Gpu, set: Set<'_>, frame: &Frame, air: &Environment) {
        let world = set.world;
        self.particles.gather_placed(
            set.world,
            |it| set.is_enabled(it),
            |it| set.world_transform(it),
        );
        self.ordered.clear();
        self.looks.clear();
        self.draws.clear();
        let mut has_sprites = false;
        set.each(|look| look.sprite.as_ref(), |_, _| has_sprites = true);
        if self.particles.all().is_empty() && !has_sprites {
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
                distance: eye.distance(set.world_transform(entity).translation.into()),
                texture: texture.clone().unwrap_or_else(|| textures.blank.clone()),
                entity,
            });
            self.looks.push(Look::shared(texture.is_some(), air, frame).of_emitter(settings));
        }
        set.each(
            |look| look.sprite.as_ref(),
            |entity, sprite: &Sprite| {
                if !set.is_enabled(entity) {
                    return;
                }
                let (textures, warnings) = (&mut resources.textures, &mut self.warnings);
                let texture =
                    sprite.texture.as_ref().and_then(|it| textures.get(gpu, world, it, warnings));
                let (place, first) = (set.world_transform(entity), self.ordered.len() as u32);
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
            },
        );
        // The layers of one effect keep the order in which they were spawned.
        self.draws.sort_unstable_by(|one, other| {
            let by_spawn = || set.spawn_order(one.entity).cmp(&set.spawn_order(other.entity));
            let far_first = other.distance.total_cmp(&one.distance);
            far_first.then_with(by_spawn).then(one.look.cmp(&other.look))
        });
        resources.instances.write(gpu, &self.ordered);
        resources.looks.write(gpu, &self.looks);
    }

    /// Draws what was prepared, over the meshes.
    pub fn draw(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass<'_>) {
        let Some(resources) = self.resources.as_ref().filter(|_| !self.draws.is_empty()) else {
            return;
        };
        let size = wgpu::BufferSize::new(size_of::<Look>() as u64);
        let look = wgpu::BufferBinding { buffer: resources.looks.buffer(), offset: 0, size };
        let looks =
            bindings::group(gpu, &resources.looks_layout, [wgpu::BindingResource::Buffer(look)]);
        pass.set_pipeline(&resources.pipeline);
        pass.set_vertex_buffer(0, resources.instances.buffer().slice(..));
        for draw in &self.draws {
            pass.set_bind_group(0, &looks, &[draw.look]);
            pass.set_bind_group(1, &draw.texture, &[]);
            pass.draw(0..4, draw.instances.clone());
        }
    }
}

impl Resources {
    fn new(gpu: &Gpu) -> Self {
        let ty = wgpu::BufferBindingType::Uniform;
        let look =
            wgpu::BindingType::Buffer { ty, has_dynamic_offset: true, min_binding_size: None };
        let (looks_layout, textures) = (bindings::layout(gpu, &[look]), Textures::new(gpu));
        Self {
            pipeline: pipeline(gpu, &[&looks_layout, &textures.layout]),
            looks: Upload::new(gpu, wgpu::BufferUsages::UNIFORM, size_of::<Look>()),
            instances: Upload::new(gpu, wgpu::BufferUsages::VERTEX, 0),
            looks_layout,
            textures,
        }
    }
}

fn pipeline(gpu: &Gpu, groups: &[&wgpu::BindGroupLayout]) -> wgpu::RenderPipeline {
    let module = shaders::PARTICLES.compile(gpu);
    let layout = bindings::pipeline_layout(gpu, groups);
    let buffers = [Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Particle>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x2],
    })];
    // An additive particle gives light and no alpha, so one blend serves both kinds.
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let targets = [Some(wgpu::ColorTargetState { blend, ..HDR_FORMAT.into() })];
    let mut descriptor = bindings::pipeline(&module, "fragment", &buffers, &targets, &[]);
    descriptor.primitive.topology = wgpu::PrimitiveTopology::TriangleStrip;
    gpu.device.create_render_pipeline(&in_scene_pass(descriptor, &layout))
}
