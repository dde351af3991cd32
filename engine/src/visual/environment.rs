//! The `environment` component.

use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::{AMOUNT, SHARE, number};
use crate::assets::{FromJson, Json};
use crate::properties::Color;
use crate::{Diagnostic, World};

/// The sky, the air and the film. The default is a clear day.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Environment {
    /// The sky's colour overhead.
    pub sky: Color,
    /// The sky's colour at the horizon, which is also that of the fog.
    pub horizon: Color,
    /// The colour below the horizon.
    pub ground: Color,
    /// How much of the sky is cloud, from 0, the default, to 1.
    pub clouds: f32,
    /// How bright the stars are. 0 by default.
    pub stars: f32,
    /// The fog's density per metre: at 0.01, half of a thing is hidden at 69 m. 0 by default.
    pub fog: f32,
    /// How strongly the sky and the ground light the scene. 0.7 by default.
    pub ambient: f32,
    /// Multiplies all light. 1 by default.
    pub exposure: f32,
    /// How much light that is brighter than white spills round its source. 0.5 by default.
    pub bloom: f32,
    /// How far from the camera shadows reach, in metres. 100 by default; less is sharper.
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
            exposure: 1.0,
            bloom: 0.5,
            shadow_distance: 100.0,
        }
    }
}

impl FromJson<'_> for Environment {
    fn from_json(json: Json<'_>) -> Result<Self, Diagnostic> {
        let usual = Self::default();
        json.object(|fields| {
            Ok(Self {
                sky: fields.lenient("sky").unwrap_or(usual.sky),
                horizon: fields.lenient("horizon").unwrap_or(usual.horizon),
                ground: fields.lenient("ground").unwrap_or(usual.ground),
                clouds: number(fields, "clouds", SHARE).unwrap_or(usual.clouds),
                stars: number(fields, "stars", AMOUNT).unwrap_or(usual.stars),
                fog: number(fields, "fog", AMOUNT).unwrap_or(usual.fog),
                ambient: number(fields, "ambient", AMOUNT).unwrap_or(usual.ambient),
                exposure: number(fields, "exposure", AMOUNT).unwrap_or(usual.exposure),
                bloom: number(fields, "bloom", AMOUNT).unwrap_or(usual.bloom),
                shadow_distance: number(fields, "shadowDistance", AMOUNT)
                    .unwrap_or(usual.shadow_distance),
            })
        })
    }
}

impl World {
    /// The environment in force: that of the enabled entity spawned last, or else the default.
    pub fn environment(&self) -> Environment {
        let mut all = self.ecs.query::<(Entity, &Environment)>();
        let enabled = all.iter().filter(|&(entity, _)| self.is_enabled(entity));
        let latest = enabled.max_by_key(|&(entity, _)| self.spawn_order(entity));
        latest.map(|(_, environment)| *environment).unwrap_or_default()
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
    world.add_property("environment.exposure", |air: &mut Air| &mut air.exposure).range(AMOUNT);
    world.add_property("environment.bloom", |air: &mut Air| &mut air.bloom).range(AMOUNT);
}
