//! The lights and the environment of a picture, as the shaders take them.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};
use hecs::Entity;

use super::frame::Frame;
use super::shadows::{CASCADES, Cascade};
use super::sight::Frustum;
use crate::World;
use crate::visual::bounds::Bounds;
use crate::visual::{Environment, Light, LightKind};

const MAX_LAMPS: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Sun {
    /// The way to it, of unit length.
    pub toward: Vec3,
    pub color: Vec3,
    pub shadows: bool,
}

/// A point or spot light.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Lamp {
    from_eye: Vec3,
    range: f32,
    color: Vec3,
    cone_end: f32,
    direction: Vec3,
    cone_sharpness: f32,
}

/// The lights that can reach what is in view.
pub(super) struct Lights {
    pub sun: Sun,
    lamps: Vec<Lamp>,
}

impl Lights {
    pub fn gather(world: &World, frame: &Frame, frustum: &Frustum) -> Self {
        let mut sun = Sun { toward: Vec3::Y, color: Vec3::ZERO, shadows: false };
        let mut lamps = Vec::new();
        let mut lights = world.ecs().query::<(Entity, &Light)>();
        let lights = lights.iter();
        // A scene whose lights are all switched off is meant to be dark.
        if lights.len() == 0 {
            let toward = Vec3::new(-0.4, 0.75, 0.55).normalize();
            sun = Sun { toward, color: Vec3::new(0.95, 0.88, 0.78), shadows: true };
        }
        for (entity, light) in lights.filter(|&(entity, _)| world.is_enabled(entity)) {
            let to_world = world.world_transform(entity);
            let direction = to_world.transform_vector3(light.direction).normalize_or(Vec3::NEG_Y);
            let color = light.color.linear().truncate() * light.intensity;
            let position = Vec3::from(to_world.translation);
            if light.kind == LightKind::Sun {
                if color.element_sum() > sun.color.element_sum() {
                    sun = Sun { toward: -direction, color, shadows: light.shadows };
                }
            } else if color.element_sum() > 0.0
                && frustum.may_see(Bounds::point(position).grown(light.range))
            {
                let spot = light.kind == LightKind::Spot;
                let cone_end = if spot { (light.angle.to_radians() / 2.0).cos() } else { -2.0 };
                let cone_sharpness = if spot { 2.0 / (1.0 - cone_end) } else { 1.0 };
                let range = light.range;
                let from_eye = position - frame.view.position;
                lamps.push(Lamp { from_eye, range, color, cone_end, direction, cone_sharpness });
            }
        }
        let gap = |lamp: &Lamp| lamp.from_eye.length() - lamp.range;
        lamps.sort_by(|one, other| gap(one).total_cmp(&gap(other)));
        lamps.truncate(MAX_LAMPS);
        Self { sun, lamps }
    }
}

/// What the shaders know of a picture.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Globals {
    from_eye_to_clip: Mat4,
    from_eye_to_shadow: [Mat4; CASCADES],
    shadow_texels: [f32; CASCADES],
    cascade_count: u32,
    padding: Vec3,
    seconds: f32,
    right: Vec3,
    fog: f32,
    up: Vec3,
    ambient: f32,
    forward: Vec3,
    clouds: f32,
    to_sun: Vec3,
    stars: f32,
    sun: Vec3,
    lamp_count: u32,
    sky: Vec4,
    horizon: Vec4,
    ground: Vec4,
    lamps: [Lamp; MAX_LAMPS],
}

impl Globals {
    pub fn new(
        world: &World,
        frame: &Frame,
        environment: &Environment,
        lights: &Lights,
        cascades: &[Cascade<'_>],
    ) -> Self {
        let mut globals = Self {
            from_eye_to_clip: frame.from_eye_to_clip,
            cascade_count: cascades.len() as u32,
            seconds: world.clock().game_time().as_seconds() as f32,
            right: frame.right() * frame.half_extent().x,
            up: frame.up() * frame.half_extent().y,
            forward: frame.view.forward(),
            fog: environment.fog,
            ambient: environment.ambient,
            clouds: environment.clouds,
            stars: environment.stars,
            sky: environment.sky.linear(),
            horizon: environment.horizon.linear(),
            ground: environment.ground.linear(),
            to_sun: lights.sun.toward,
            sun: lights.sun.color,
            lamp_count: lights.lamps.len() as u32,
            ..Self::zeroed()
        };
        globals.lamps[..lights.lamps.len()].copy_from_slice(&lights.lamps);
        for (index, cascade) in cascades.iter().enumerate() {
            globals.from_eye_to_shadow[index] = cascade.from_eye_to_shadow;
            globals.shadow_texels[index] = cascade.texel;
        }
        globals
    }
}
