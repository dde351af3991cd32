//! The `light` component.

use std::ops::RangeInclusive;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{AMOUNT, number};
use crate::assets::{FromJson, Json};
use crate::properties::Color;
use crate::{Diagnostic, World};

const ANGLE: RangeInclusive<f64> = 1.0..=179.0;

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
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Light {
    /// How it spreads.
    pub kind: LightKind,
    /// White by default.
    pub color: Color,
    /// At 1, the default, a surface that faces it shows its own colour: anywhere under a sun, and
    /// a metre from another light.
    pub intensity: f32,
    /// The metres at which a point or spot light has faded to nothing. 10 by default.
    pub range: f32,
    /// The way that a sun or spot light shines, in its entity's space. −Z by default.
    pub direction: Vec3,
    /// The whole width of a spot light's cone, in degrees. 45 by default.
    pub angle: f32,
    /// Whether a sun casts shadows, as it does by default. Other lights never do.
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
            shadows: true,
        }
    }
}

impl FromJson<'_> for Light {
    fn from_json(json: Json<'_>) -> Result<Self, Diagnostic> {
        let kinds =
            [("point", LightKind::Point), ("spot", LightKind::Spot), ("sun", LightKind::Sun)];
        let direction = |json: Json<'_>| {
            let direction = json.read::<Vec3>()?.try_normalize();
            direction.ok_or_else(|| json.expected("a direction that is not zero"))
        };
        json.object(|fields| {
            let usual = Self::new(fields.word("type", &kinds)?);
            Ok(Self {
                kind: usual.kind,
                color: fields.lenient("color").unwrap_or(usual.color),
                intensity: number(fields, "intensity", AMOUNT).unwrap_or(usual.intensity),
                range: number(fields, "range", AMOUNT).unwrap_or(usual.range),
                direction: fields.lenient_with("direction", direction).unwrap_or(usual.direction),
                angle: number(fields, "angle", ANGLE).unwrap_or(usual.angle),
                shadows: fields.lenient("shadows").unwrap_or(usual.shadows),
            })
        })
    }
}

pub(super) fn add_properties(world: &mut World) {
    world.add_property("light.color", |light: &mut Light| &mut light.color);
    world.add_property("light.intensity", |light: &mut Light| &mut light.intensity).range(AMOUNT);
    world.add_property("light.range", |light: &mut Light| &mut light.range).range(AMOUNT);
    world.add_property("light.direction", |light: &mut Light| &mut light.direction);
    world.add_property("light.angle", |light: &mut Light| &mut light.angle).range(ANGLE);
}
