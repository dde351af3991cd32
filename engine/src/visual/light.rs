//! The `light` component.

use std::ops::RangeInclusive;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::World;
use crate::format::{self, AMOUNT, Codec, Custom, Plain, Record};
use crate::properties::Color;

const ANGLE: RangeInclusive<f64> = 1.0..=179.0;
const KINDS: [(&str, LightKind); 3] =
    [("point", LightKind::Point), ("spot", LightKind::Spot), ("sun", LightKind::Sun)];
const DIRECTION: Custom<Vec3> = Custom {
    read: |json| {
        json.read::<Vec3>()?
            .try_normalize()
            .ok_or_else(|| json.expected("a direction that is not zero"))
    },
    schema: format::schema_of::<Vec3>,
    write: |direction| Plain.write(direction),
};

/// How a [`Light`] spreads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LightKind {
    /// Every way from its entity's position.
    Point,
    /// Within a cone from its entity's position.
    Spot,
    /// In parallel rays, everywhere. Only the brightest sun shines.
    Sun,
}

/// A source of light. A scene that has none is lit by a default sun.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Record)]
#[record(default = Light::new(LightKind::Point), lenient)]
#[non_exhaustive]
pub struct Light {
    /// How it spreads.
    #[field(KINDS, key = "type", strict)]
    pub kind: LightKind,
    /// Its colour.
    pub color: Color,
    /// At 1, a surface that faces it shows its own colour: anywhere under a sun, and a metre from
    /// another light.
    #[field(AMOUNT)]
    pub intensity: f32,
    /// The metres at which a point or spot light has faded to nothing.
    #[field(AMOUNT)]
    pub range: f32,
    /// The way that a sun or spot light shines, in its entity's space.
    #[field(DIRECTION)]
    pub direction: Vec3,
    /// The whole width of a spot light's cone, in degrees.
    #[field(ANGLE)]
    pub angle: f32,
    /// The width of the part of that cone which is fully lit, in degrees. Without it, about 70% of it.
    #[field(0.0..=179.0)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inner_angle: Option<f32>,
    /// Whether a sun or a spot light casts shadows. A point light never does.
    pub shadows: bool,
}

impl Light {
    /// A light of this kind, with the defaults.
    pub const fn new(kind: LightKind) -> Self {
        Self {
            kind,
            color: Color::WHITE,
            intensity: 1.0,
            range: 10.0,
            direction: Vec3::NEG_Z,
            angle: 45.0,
            inner_angle: None,
            shadows: true,
        }
    }
}

pub(super) fn add_properties(world: &mut World) {
    world.add_property("light.color", |light: &mut Light| &mut light.color);
    world.add_property("light.intensity", |light: &mut Light| &mut light.intensity).range(AMOUNT);
    world.add_property("light.range", |light: &mut Light| &mut light.range).range(AMOUNT);
    world.add_property("light.direction", |light: &mut Light| &mut light.direction);
    world.add_property("light.angle", |light: &mut Light| &mut light.angle).range(ANGLE);
}
