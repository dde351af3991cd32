//! An emitter's settings, with their defaults and limits.

use std::ops::RangeInclusive;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::OverLife;
use crate::Time;
use crate::assets::Handle;
use crate::format::{self, AMOUNT, Custom, Record, SHARE};
use crate::properties::Color;
use crate::visual::Texture;

pub(super) const MAX_RATE: f32 = 1e6;
pub(super) const MAX_LIFETIME: f32 = 3600.0;
/// The most particles in one burst.
pub const MAX_BURST: u32 = 1_000_000;

// What files and tracks may set.
pub(super) const RATE: RangeInclusive<f64> = 0.0..=MAX_RATE as f64;
pub(super) const LIFETIME: RangeInclusive<f64> = 0.0..=MAX_LIFETIME as f64;
pub(super) const SPREAD: RangeInclusive<f64> = 0.0..=180.0;
pub(super) const DRAG: RangeInclusive<f64> = 0.0..=1000.0;
pub(super) const STRETCH: RangeInclusive<f64> = 0.0..=10.0;
pub(crate) const GLOW: RangeInclusive<f64> = 0.0..=1000.0;
pub(crate) const SIGNED: RangeInclusive<f64> = -1e6..=1e6;
pub(crate) const BLENDS: [(&str, Blend); 2] =
    [("additive", Blend::Additive), ("alpha", Blend::Alpha)];
const USUAL_VARIATION: Variation = Variation { lifetime: 0.3, speed: 0.4, size: 0.4 };

/// What an emitter gives off. Lengths are in metres, and grow with the entity's scale.
///
/// A change applies to the particles that are already in the air as well as to later ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Record)]
#[record(default, lenient)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct EmitterSettings {
    /// Births a second.
    #[field(RATE)]
    pub rate: f32,
    /// Births all at once, besides those of the rate.
    #[field(skip)]
    pub bursts: Vec<Burst>,
    /// Seconds for which it emits after a start. Without it, for ever.
    #[field(format::LENGTH)]
    pub duration: Option<Time>,
    /// Whether it starts when it is spawned. Turn it off for one that a clip starts.
    pub autoplay: bool,
    /// Whether it starts as if it had long been emitting.
    pub prewarm: bool,
    /// Emitters with the same seed and settings look alike.
    pub seed: u32,
    /// The longest that a particle lives, in seconds.
    #[field(LIFETIME)]
    pub lifetime: f32,
    /// Where particles are born.
    #[field(SHAPE)]
    pub shape: EmitterShape,
    /// Metres a second at birth, along the entity's axes.
    pub velocity: Vec3,
    /// The most that a particle's direction strays from `velocity`, in degrees.
    #[field(SPREAD)]
    pub spread: f32,
    /// Further speed at birth, away from the middle of the shape.
    #[field(SIGNED)]
    pub outward: f32,
    /// Acceleration along the world's axes.
    pub gravity: Vec3,
    /// How fast speed is lost: it falls to 37% in `1 / drag` seconds.
    #[field(DRAG)]
    pub drag: f32,
    /// The fastest that a particle turns, either way, in degrees a second. At 0 all stand upright;
    /// otherwise each starts at an angle of its own.
    #[field(SIGNED)]
    pub spin: f32,
    /// Whether particles stay behind a moving entity, or go with it.
    #[field([("world", Space::World), ("local", Space::Local)])]
    pub space: Space,
    /// A particle's width.
    #[field(AMOUNT)]
    pub size: f32,
    /// Multiplies `size` from birth to death. Without it, 1 throughout.
    pub size_over_life: OverLife<f32>,
    /// A particle's colour.
    pub color: Color,
    /// Multiplies `color` from birth to death. Without it, particles fade in and out.
    pub color_over_life: OverLife<Color>,
    /// Multiplies the colour's alpha.
    #[field(SHARE)]
    pub opacity: f32,
    /// Multiplies the light given off. Above 1 it blooms.
    #[field(GLOW)]
    pub glow: f32,
    /// How much particles differ from each other.
    pub vary: Variation,
    /// Whether particles add light, or cover what is behind them.
    #[field(BLENDS)]
    pub blend: Blend,
    /// Lengthens a particle along its path, by what it travels in this many seconds.
    #[field(STRETCH)]
    pub stretch: f32,
    /// The look with no texture, from a soft dot at 0 to a torn puff at 1.
    #[field(SHARE)]
    pub ragged: f32,
    /// A particle's picture. None by default.
    #[serde(with = "crate::visual::texture")]
    #[field(skip)]
    pub texture: Option<Handle<Texture>>,
    /// Divides the texture into frames.
    #[field(FLIPBOOK)]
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
            vary: USUAL_VARIATION,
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

/// Particles that are born together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Record)]
#[non_exhaustive]
pub struct Burst {
    /// Seconds after the emitter started.
    #[field(format::LENGTH, key = "t", default)]
    pub time: Time,
    /// How many, up to a million.
    #[field(0..=MAX_BURST)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Record)]
#[record(default = USUAL_VARIATION, lenient)]
#[non_exhaustive]
pub struct Variation {
    /// Of its life.
    #[field(SHARE)]
    pub lifetime: f32,
    /// Of its speed.
    #[field(SHARE)]
    pub speed: f32,
    /// Of its size.
    #[field(SHARE)]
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

/// A place of birth, of the kind that its `type` names.
#[derive(Record)]
#[record(tag = "type")]
enum EmitterShapeFormat {
    /// Particles are born at the entity.
    Point,
    /// Particles are born in a ball.
    Sphere {
        #[field(flatten)]
        round: Round,
    },
    /// Particles are born on a disc that lies in XZ.
    Disc {
        #[field(flatten)]
        round: Round,
    },
    /// Particles are born on a ring that lies in XZ.
    Ring {
        #[field(flatten)]
        round: Round,
    },
    /// Particles are born in a box.
    Box {
        /// Width, height and depth in metres.
        size: Vec3,
    },
}

#[derive(Record)]
struct Round {
    /// In metres.
    #[field(AMOUNT)]
    radius: f32,
}

const SHAPE: Custom<EmitterShape> = Custom {
    read: |json| {
        Ok(match json.read()? {
            EmitterShapeFormat::Point => EmitterShape::Point,
            EmitterShapeFormat::Sphere { round } => EmitterShape::Sphere(round.radius),
            EmitterShapeFormat::Disc { round } => EmitterShape::Disc(round.radius),
            EmitterShapeFormat::Ring { round } => EmitterShape::Ring(round.radius),
            EmitterShapeFormat::Box { size } => EmitterShape::Box(size),
        })
    },
    schema: format::schema_of::<EmitterShapeFormat>,
    write: |shape| (*shape == EmitterShape::Point).then(|| serde_json::json!({ "type": "point" })),
};

/// The frames of a sheet.
#[derive(Record)]
pub(crate) struct Grid {
    /// Frames across.
    #[field(1..=256, default = 1)]
    pub columns: u32,
    /// Frames down.
    #[field(1..=256, default = 1)]
    pub rows: u32,
}

/// Frames that a particle goes through.
#[derive(Record)]
struct FlipbookFormat {
    #[field(flatten)]
    grid: Grid,
    /// Runs through the frames in a life. With 0, each keeps a random frame.
    #[field(0.0..=1000.0, default = 1.0)]
    cycles: f32,
}

const FLIPBOOK: Custom<Flipbook> = Custom {
    read: |json| {
        json.read()
            .map(|FlipbookFormat { grid, cycles }| Flipbook::new(grid.columns, grid.rows, cycles))
    },
    schema: format::schema_of::<FlipbookFormat>,
    write: |_| None,
};
