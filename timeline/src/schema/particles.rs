//! The `emitter` and `effect` components.

use schemars::JsonSchema;

use super::looks::Grid;
use super::values::*;

words! {
    Space = World | Local;
    ParticleBlend = Additive | Alpha;
    RoundType = Sphere | Disc | Ring;
}

/// A source of particles.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
pub(super) struct Emitter {
    /// Births a second. Default: `30`.
    rate: Option<Amount>,
    /// Particles that are born together.
    bursts: Option<Vec<Burst>>,
    /// Seconds for which it emits. Without it, for ever.
    duration: Option<Length>,
    /// Starts when it is spawned. Turn it off for one that a clip starts. Default: `true`.
    autoplay: Option<bool>,
    /// Starts as if it had long been emitting. Default: `false`.
    prewarm: Option<bool>,
    /// Emitters with the same seed and settings look alike. Default: `0`.
    seed: Option<Seed>,
    /// The longest life in seconds. Default: `1.5`.
    lifetime: Option<Within<0, 3600>>,
    /// Where particles are born. Default: `{"type": "point"}`.
    shape: Option<EmitterShape>,
    /// Metres a second at birth, along the entity's axes. Default: `[0, 1, 0]`.
    velocity: Option<Vec3>,
    /// Degrees that a direction may stray from `velocity`. Default: `20`.
    spread: Option<Within<0, 180>>,
    /// Further speed away from the middle of the shape. Default: `0`.
    outward: Option<Speed>,
    /// Acceleration along the world's axes. Default: `[0, 0, 0]`.
    gravity: Option<Vec3>,
    /// Speed falls to 37% in 1 / `drag` seconds. Default: `0`.
    drag: Option<Within<0, 1000>>,
    /// The fastest turn either way, in degrees a second. Default: `0`.
    spin: Option<Speed>,
    /// `world` leaves particles behind a moving entity, and `local` takes them. Default: `"world"`.
    space: Option<Space>,
    /// A particle's width in metres. Default: `0.2`.
    size: Option<Amount>,
    /// A particle's colour. Default: `"#ffffff"`.
    color: Option<Color>,
    /// Multiplies alpha. Default: `1`.
    opacity: Option<Share>,
    /// Multiplies the light given off. Above 1 it blooms. Default: `1`.
    glow: Option<Within<0, 1000>>,
    /// Multiplies `size` from birth to death. Default: `[1]`.
    #[schemars(length(min = 1, max = 32))]
    size_over_life: Option<Vec<SizeOverLife>>,
    /// Multiplies `color` from birth to death. Without it, particles fade in and out.
    #[schemars(length(min = 1, max = 32))]
    color_over_life: Option<Vec<ColorOverLife>>,
    /// How much particles differ.
    vary: Option<Variation>,
    /// Whether particles add light, or cover what is behind them. Default: `"additive"`.
    blend: Option<ParticleBlend>,
    /// Lengthens a particle by this many seconds of travel. Default: `0`.
    stretch: Option<Within<0, 10>>,
    /// With no texture: from a soft dot at 0 to a torn puff at 1. Default: `0`.
    ragged: Option<Share>,
    /// A PNG or JPEG.
    texture: Option<TextureRef>,
    /// How the texture is cut into frames.
    flipbook: Option<Flipbook>,
}

/// Particles that are born together.
#[derive(JsonSchema)]
struct Burst {
    /// Seconds after the emitter's start. Default: `0`.
    t: Option<Length>,
    /// How many.
    count: Whole<0, 1_000_000>,
}

/// A place of birth, of the kind that its `type` names.
#[derive(JsonSchema)]
#[schemars(untagged)]
enum EmitterShape {
    Point(PointEmitter),
    Round(RoundEmitter),
    Box(BoxEmitter),
}

/// Particles are born at the entity.
#[derive(JsonSchema)]
struct PointEmitter {
    #[schemars(extend("const" = "point"))]
    r#type: String,
}

/// Particles are born in a sphere, or on a disc or a ring that lies in XZ.
#[derive(JsonSchema)]
struct RoundEmitter {
    r#type: RoundType,
    /// In metres.
    radius: Amount,
}

/// Particles are born in a box.
#[derive(JsonSchema)]
struct BoxEmitter {
    #[schemars(extend("const" = "box"))]
    r#type: String,
    /// Width, height and depth in metres.
    size: Vec3,
}

/// A size, spread evenly with the others, or a key.
#[derive(JsonSchema)]
#[schemars(untagged)]
enum SizeOverLife {
    Bare(Amount),
    Key(SizeKey),
}

/// A size at one point of a life.
#[derive(JsonSchema)]
struct SizeKey {
    /// From 0 at birth to 1 at death.
    t: Share,
    /// Multiplies `size`.
    value: Amount,
}

/// A colour, spread evenly with the others, or a key.
#[derive(JsonSchema)]
#[schemars(untagged)]
enum ColorOverLife {
    Bare(Color),
    Key(ColorKey),
}

/// A colour at one point of a life.
#[derive(JsonSchema)]
struct ColorKey {
    /// From 0 at birth to 1 at death.
    t: Share,
    /// Multiplies `color`.
    value: Color,
}

/// The shares by which a particle may fall short of the emitter's settings.
#[derive(JsonSchema)]
struct Variation {
    /// Of its life. Default: `0.3`.
    lifetime: Option<Share>,
    /// Of its speed. Default: `0.4`.
    speed: Option<Share>,
    /// Of its size. Default: `0.4`.
    size: Option<Share>,
}

/// Frames that a particle goes through.
#[derive(JsonSchema)]
struct Flipbook {
    #[schemars(flatten)]
    grid: Grid,
    /// Runs through the frames in a life. With 0, each keeps a random frame. Default: `1`.
    cycles: Option<Within<0, 1000>>,
}

/// An effect, or just its source.
#[derive(JsonSchema)]
#[schemars(untagged)]
pub(super) enum EffectOrSource {
    Source(EffectRef),
    Effect(Effect),
}

/// One instance of an effect.
#[derive(JsonSchema)]
struct Effect {
    /// A preset's name, or an effect file.
    source: EffectRef,
    /// Instances with the same seed look alike. Default: `0`.
    seed: Option<Seed>,
    /// Starts when it is spawned. Turn it off for one that a clip starts. Default: `true`.
    autoplay: Option<bool>,
    /// For each layer, the properties to set and their values.
    overrides: Option<ByName<ByName<PropertyValue>>>,
}
