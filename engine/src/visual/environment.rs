//! The `environment` component.

use serde::{Deserialize, Serialize};

use crate::World;
use crate::format::{self, AMOUNT, Record, SHARE};
use crate::properties::Color;

/// The sky, the air and the film. The default is a clear day.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Record)]
#[record(default, lenient)]
#[non_exhaustive]
pub struct Environment {
    /// The sky's colour overhead.
    pub sky: Color,
    /// The sky's colour at the horizon, which is also that of the fog.
    pub horizon: Color,
    /// The colour below the horizon.
    pub ground: Color,
    /// The share of the sky that is cloud.
    #[field(SHARE)]
    pub clouds: f32,
    /// How bright the stars are.
    #[field(AMOUNT)]
    pub stars: f32,
    /// The fog's density per metre: at 0.01, half of a thing is hidden at 69 m.
    #[field(AMOUNT)]
    pub fog: f32,
    /// How strongly the sky and the ground light the scene.
    #[field(AMOUNT)]
    pub ambient: f32,
    /// How much of the sky's light is kept out of corners and creases.
    #[field(SHARE)]
    #[serde(default, skip_serializing_if = "crate::scene::is_zero")]
    pub occlusion: f32,
    /// Multiplies all light.
    #[field(AMOUNT)]
    pub exposure: f32,
    /// How much light that is brighter than white spills round its source.
    #[field(AMOUNT)]
    pub bloom: f32,
    /// How far from the camera shadows reach, in metres. Less is sharper.
    #[field(AMOUNT)]
    pub shadow_distance: f32,
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            sky: Color::from_hex(0x6f9bd1),
            horizon: Color::from_hex(0xcfdbe6),
            ground: Color::from_hex(0x77746f),
            clouds: 0.0,
            stars: 0.0,
            fog: 0.0,
            ambient: 0.7,
            occlusion: 0.0,
            exposure: 1.0,
            bloom: 0.5,
            shadow_distance: 100.0,
        }
    }
}

pub(super) fn add_properties(world: &mut World) {
    type Air = Environment;
    world.add_property("environment.sky", |air: &mut Air| &mut air.sky);
    world.add_property("environment.horizon", |air: &mut Air| &mut air.horizon);
    world.add_property("environment.ground", |air: &mut Air| &mut air.ground);
    world.add_property("environment.clouds", |air: &mut Air| &mut air.clouds).range(SHARE);
    world.add_property("environment.stars", |air: &mut Air| &mut air.stars).range(AMOUNT);
    world.add_property("environment.fog", |air: &mut Air| &mut air.fog).range(AMOUNT);
    world.add_property("environment.ambient", |air: &mut Air| &mut air.ambient).range(AMOUNT);
    world.add_property("environment.occlusion", |air: &mut Air| &mut air.occlusion).range(SHARE);
    world.add_property("environment.exposure", |air: &mut Air| &mut air.exposure).range(AMOUNT);
    world.add_property("environment.bloom", |air: &mut Air| &mut air.bloom).range(AMOUNT);
}
