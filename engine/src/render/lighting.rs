//! The lights and the environment of a picture, as the shaders take them.

use std::cell::LazyCell;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec3, Vec4};

use super::frame::Frame;
use super::shadows::{CASCADES, LAYERS, ShadowMap};
use super::sight::Frustum;
use crate::screen::Set;
use crate::visual::{Bounds, Environment, Light, LightKind};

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
pub(super) struct Lamp {
    pub from_eye: Vec3,
    pub range: f32,
    color: Vec3,
    pub cone_end: f32,
    pub direction: Vec3,
    cone_sharpness: f32,
    /// Not 0 if it wants a shadow map.
    pub shadows: u32,
    /// That of its shadow map, or 0 if it has none.
    pub layer: u32,
    pub texel: f32,
    padding: f32,
}

/// The lights that can reach what is in view.
pub(super) struct Lights {
    pub sun: Sun,
    pub lamps: Vec<Lamp>,
}

impl Lights {
    pub fn gather(set: Set<'_>, frame: &Frame, frustum: &Frustum) -> Self {
        let mut sun = Sun { toward: Vec3::Y, color: Vec3::ZERO, shadows: false };
        let mut lamps = Vec::new();
        let lights = all_lights(set);
        // A scene whose lights are all switched off is meant to be dark.
        if lights.is_empty() {
            let toward = Vec3::new(-0.4, 0.75, 0.55).normalize();
            sun = Sun { toward, color: Vec3::new(0.95, 0.88, 0.78), shadows: true };
        }
        for (to_world, light) in lights.into_iter().flatten() {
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
                let cone_start = light
                    .inner_angle
                    .map_or(cone_end.midpoint(1.0), |it| (it.to_radians() / 2.0).cos());
                let cone_sharpness =
                    if spot { 1.0 / (cone_start - cone_end).max(1e-5) } else { 1.0 };
                lamps.push(Lamp {
                    from_eye: position - frame.view.position,
                    range: light.range,
                    color,
                    cone_end,
                    direction,
                    cone_sharpness,
                    shadows: (spot && light.shadows).into(),
                    ..Lamp::zeroed()
                });
            }
        }
        let gap = |lamp: &Lamp| lamp.from_eye.length() - lamp.range;
        lamps.sort_by(|one, other| gap(one).total_cmp(&gap(other)));
        lamps.truncate(MAX_LAMPS);
        Self { sun, lamps }
    }
}

/// Those of entities and of models' nodes, each with its place. `None` for one that is switched off.
fn all_lights(set: Set<'_>) -> Vec<Option<(Affine3A, Light)>> {
    let place = |entity| set.is_enabled(entity).then(|| set.world_transform(entity));
    let mut lights = Vec::new();
    set.each(
        |look| look.light.as_ref(),
        |entity, &light| lights.push(place(entity).map(|it| (it, light))),
    );
    set.each_model(|entity, skeleton| {
        let hidden = LazyCell::new(|| set.hidden_nodes(entity));
        lights.extend(skeleton.lights().map(|(node, light)| {
            let model = place(entity).filter(|_| hidden.binary_search(&node).is_err())?;
            Some((model * skeleton.node_matrix(node), light))
        }));
    });
    lights
}

/// The lights that follow a shot's subject.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Subject {
    from_eye: Vec3,
    radius: f32,
    to_key: Vec3,
    key: f32,
    to_rim: Vec3,
    rim: f32,
}

impl Subject {
    fn of(frame: &Frame) -> Option<Self> {
        let (view, lights) = (frame.view, frame.view.lights?);
        let toward = |x: f32, y, z| view.rotation * Vec3::new(x * lights.side, y, z).normalize();
        Some(Self {
            from_eye: lights.center - view.position,
            radius: lights.radius.max(1e-3),
            to_key: toward(0.65, 0.4, 0.65),
            key: lights.key.max(0.0),
            to_rim: toward(-0.75, 0.2, -0.6),
            rim: lights.rim.max(0.0),
        })
    }
}

/// What the shaders know of a picture.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Globals {
    from_eye_to_clip: Mat4,
    from_eye_to_shadow: [Mat4; LAYERS],
    shadow_texels: [f32; CASCADES],
    cascade_count: u32,
    exposure: f32,
    occlusion: f32,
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
    subject: Subject,
    lamps: [Lamp; MAX_LAMPS],
}

impl Globals {
    pub fn new(
        set: Set<'_>,
        frame: &Frame,
        environment: &Environment,
        lights: &Lights,
        maps: &[ShadowMap<'_>],
    ) -> Self {
        let mut globals = Self {
            from_eye_to_clip: frame.from_eye_to_clip,
            exposure: environment.exposure,
            occlusion: environment.occlusion,
            subject: Subject::of(frame).unwrap_or(Subject::zeroed()),
            seconds: set.world.clock().game_time().as_seconds() as f32,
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
        for map in maps {
            globals.from_eye_to_shadow[map.layer] = map.from_eye_to_shadow;
            if let Some(texel) = globals.shadow_texels.get_mut(map.layer) {
                *texel = map.texel;
                globals.cascade_count += 1;
            }
        }
        globals
    }
}
