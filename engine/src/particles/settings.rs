//! An emitter's settings, with their defaults and limits.

use std::ops::RangeInclusive;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::OverLife;
use crate::Time;
use crate::assets::Handle;
use crate::properties::Color;
use crate::visual::Texture;

pub(super) const MAX_RATE: f32 = 1e6;
pub(super) const MAX_LIFETIME: f32 = 3600.0;
/// The most particles in one burst.
pub const MAX_BURST: u32 = 1_000_000;

/// What an emitter gives off. Lengths are in metres, and grow with the entity's scale.
///
/// A change applies to the particles that are already in the air as well as to later ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct EmitterSettings {
    /// Births a second, up to a million. 30 by default.
    pub rate: f32,
    /// Births all at once, besides those of the rate.
    pub bursts: Vec<Burst>,
    /// How long it emits after a start. By default it has no end.
    pub duration: Option<Time>,
    /// Whether it starts when it is spawned. True by default.
    pub autoplay: bool,
    /// Whether it starts as if it had long been emitting. False by default.
    pub prewarm: bool,
    /// Picks the random numbers. 0 by default.
    pub seed: u32,
    /// The longest that a particle lives, in seconds, up to an hour. 1.5 by default.
    pub lifetime: f32,
    /// Where particles are born. A point by default.
    pub shape: EmitterShape,
    /// The velocity at birth, along the entity's axes. One metre a second upward by default.
    pub velocity: Vec3,
    /// The most that a particle's direction strays from `velocity`, in degrees. 20 by default.
    pub spread: f32,
    /// Further speed at birth, away from the middle of the shape. 0 by default.
    pub outward: f32,
    /// Acceleration along the world's axes. None by default.
    pub gravity: Vec3,
    /// How fast speed is lost: it falls to 37% in `1 / drag` seconds. 0 by default.
    pub drag: f32,
    /// The fastest that a particle turns, either way, in degrees a second. At 0, the default, all
    /// stand upright; otherwise each starts at an angle of its own.
    pub spin: f32,
    /// Whether particles move with the entity. By default they do not.
    pub space: Space,
    /// A particle's width. 0.2 by default.
    pub size: f32,
    /// Multiplies `size`. 1 throughout by default.
    pub size_over_life: OverLife<f32>,
    /// White by default.
    pub color: Color,
    /// Multiplies `color`. By default it fades in quickly and out slowly.
    pub color_over_life: OverLife<Color>,
    /// Multiplies the colour's alpha. 1 by default.
    pub opacity: f32,
    /// Multiplies the light given off; above 1, the default, it blooms.
    pub glow: f32,
    /// How much particles differ from each other.
    pub vary: Variation,
    /// Additive by default.
    pub blend: Blend,
    /// Lengthens a particle along its path, by what it travels in this many seconds. 0 by default.
    pub stretch: f32,
    /// The look with no texture, from a soft dot at 0, the default, to a torn puff at 1.
    pub ragged: f32,
    /// A particle's picture. None by default.
    #[serde(with = "crate::visual::texture")]
    pub texture: Option<Handle<Texture>>,
    /// Divides the texture into frames. One frame by default.
    pub flipbook: Flipbook,
}

impl Default for EmitterSettings {
    fn default() -> Self {
        let clear = Color::from_srgba(Vec3::ONE.extend(0.0));
        Self {
            rate: 30.0,
            bursts: Vec::new(),
            duration: None,
            autoplay: true,
            prewarm: false,
            seed: 0,
            lifetime: 1.5,
            shape: EmitterShape::Point,
            velocity: Vec3::Y,
            spread: 20.0,
            outward: 0.0,
            gravity: Vec3::ZERO,
            drag: 0.0,
            spin: 0.0,
            space: Space::World,
            size: 0.2,
            size_over_life: OverLife::new([(0.0, 1.0)]),
            color: Color::WHITE,
            color_over_life: OverLife::new([
                (0.0, clear),
                (0.08, Color::WHITE),
                (0.4, Color::WHITE),
                (1.0, clear),
            ]),
            opacity: 1.0,
            glow: 1.0,
            vary: Variation { lifetime: 0.3, speed: 0.4, size: 0.4 },
            blend: Blend::Additive,
            stretch: 0.0,
            ragged: 0.0,
            texture: None,
            flipbook: Flipbook::new(1, 1, 1.0),
        }
    }
}

impl EmitterSettings {
    /// The lifetime, within its limits whatever code has written there.
    pub(super) fn longest_life(&self) -> f32 {
        if self.lifetime > 0.0 { self.lifetime.min(MAX_LIFETIME) } else { 0.0 }
    }
}

/// A number that files set and tracks animate: its key, its limits and its field.
pub(super) type Number = (&'static str, RangeInclusive<f32>, fn(&mut EmitterSettings) -> &mut f32);

pub(super) const NUMBERS: [Number; 11] = [
    ("rate", 0.0..=MAX_RATE, |settings| &mut settings.rate),
    ("lifetime", 0.0..=MAX_LIFETIME, |settings| &mut settings.lifetime),
    ("spread", 0.0..=180.0, |settings| &mut settings.spread),
    ("outward", -1e6..=1e6, |settings| &mut settings.outward),
    ("drag", 0.0..=1000.0, |settings| &mut settings.drag),
    ("spin", -1e6..=1e6, |settings| &mut settings.spin),
    ("size", 0.0..=1e6, |settings| &mut settings.size),
    ("opacity", 0.0..=1.0, |settings| &mut settings.opacity),
    ("glow", 0.0..=1000.0, |settings| &mut settings.glow),
    ("stretch", 0.0..=10.0, |settings| &mut settings.stretch),
    ("ragged", 0.0..=1.0, |settings| &mut settings.ragged),
];

/// Particles that are born together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Burst {
    /// When, since the emitter started.
    pub time: Time,
    /// How many, up to a million.
    pub count: u32,
}

impl Burst {
    /// `count` particles, `time` after the emitter starts.
    pub const fn new(time: Time, count: u32) -> Self {
        Self { time, count }
    }
}

/// Where particles are born, evenly, around the entity's origin.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum EmitterShape {
    /// At the origin.
    Point,
    /// Within a ball of this radius.
    Sphere(f32),
    /// Within a circle of this radius in the XZ plane.
    Disc(f32),
    /// On a circle of this radius in the XZ plane.
    Ring(f32),
    /// Within a box of this size.
    Box(Vec3),
}

/// What particles do when their emitter moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Space {
    /// They fly on from where they were born, and so leave a trail.
    World,
    /// They move with it.
    Local,
}

/// How a particle is drawn over what lies behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Blend {
    /// It adds light, as fire does.
    Additive,
    /// It covers, as smoke does.
    Alpha,
}

/// The share, from 0 to 1, by which a particle may fall short of each setting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Variation {
    /// 0.3 in the default settings.
    pub lifetime: f32,
    /// 0.4 in the default settings.
    pub speed: f32,
    /// 0.4 in the default settings.
    pub size: f32,
}

/// A texture as a grid of frames, read row by row from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Flipbook {
    /// Frames across.
    pub columns: u32,
    /// Frames down.
    pub rows: u32,
    /// How often the frames play in a particle's life. At 0 each keeps one frame, picked at random.
    pub cycles: f32,
}

impl Flipbook {
    /// A grid whose frames play `cycles` times in a particle's life.
    pub const fn new(columns: u32, rows: u32, cycles: f32) -> Self {
        Self { columns, rows, cycles }
    }
}
