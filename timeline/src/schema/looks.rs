//! The components that are drawn, apart from particles.

use schemars::JsonSchema;

use super::values::*;

words! {
    LightType = Point | Spot | Sun;
    ShapeType = Box | Sphere | Cylinder | Cone | Plane;
    Anchor = Center | TopLeft | Top | TopRight | Left | Right | BottomLeft | Bottom | BottomRight
        | World;
    Align = Center | Start | Left | Right;
    Edge = Outline | Shadow | None;
    SpriteBlend = Alpha | Additive;
    Facing = Camera | Upright | Plane | Ground;
    Filter = Smooth | Nearest;
}

/// A lamp or a sun.
#[derive(JsonSchema)]
pub(super) struct Light {
    /// Its kind. Default: `"point"`.
    r#type: Option<LightType>,
    /// Its colour. Default: `"#ffffff"`.
    color: Option<Color>,
    /// At 1, a surface a metre away, or anywhere under a sun, shows its own colour. Default: `1`.
    intensity: Option<Amount>,
    /// Metres at which a point or spot light has faded to nothing. Default: `10`.
    range: Option<Amount>,
    /// The way that a sun or spot light shines, in the entity's space. Default: `[0, 0, -1]`.
    direction: Option<Vec3>,
    /// The whole width of a spot light's cone, in degrees. Default: `45`.
    angle: Option<Within<1, 179>>,
    /// Whether a sun casts shadows. Default: `true`.
    shadows: Option<bool>,
}

/// A shape, or just its type.
#[derive(JsonSchema)]
#[schemars(untagged)]
pub(super) enum ShapeOrName {
    Name(ShapeType),
    Shape(Shape),
}

/// A simple mesh.
#[derive(JsonSchema)]
struct Shape {
    /// Its kind. Default: `"box"`.
    r#type: Option<ShapeType>,
    /// Width, height and depth in metres, or one number for all. Default: `1`.
    size: Option<Scale>,
    /// Faces round a round shape. Default: `32`.
    segments: Option<Whole<3, 256>>,
    /// Shades each face flat. Default: `false`.
    flat: Option<bool>,
}

/// How a surface takes and gives light.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
pub(super) struct Material {
    /// Multiplies the surface's colour. Default: `"#ffffff"`.
    color: Option<Color>,
    /// Light given off, which lights nothing else. Default: `"#000000"`.
    emissive: Option<Color>,
    /// Multiplies the light given off. Above 1 it blooms. Default: `1`.
    emissive_strength: Option<Amount>,
    /// At 0 it is invisible. Default: `1`.
    opacity: Option<Share>,
    /// How much it is metal. Without it, the model's, or 0 for a shape.
    metallic: Option<Share>,
    /// How matt it is. Without it, the model's, or 0.8 for a shape.
    roughness: Option<Share>,
    /// Shows its colour whatever the lights. Default: `false`.
    unlit: Option<bool>,
    /// Adds its light to what is behind it. Default: `false`.
    additive: Option<bool>,
    /// Fades it towards its outline. Default: `0`.
    softness: Option<Within<0, 16>>,
    /// Whether it casts a shadow. Default: `true`.
    shadows: Option<bool>,
}

/// The backdrop and the air. Of several, the one spawned last counts.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
pub(super) struct Environment {
    /// The backdrop overhead. Default: `"#6f9bd1"`.
    sky: Option<Color>,
    /// The backdrop at eye level. Default: `"#cfdbe6"`.
    horizon: Option<Color>,
    /// The backdrop below. Default: `"#77746f"`.
    ground: Option<Color>,
    /// The share of the sky that is covered. Default: `0`.
    clouds: Option<Share>,
    /// The brightness of the stars. Default: `0`.
    stars: Option<Amount>,
    /// Density per metre: at 0.01, half of a thing is hidden at 69 m. Default: `0`.
    fog: Option<Amount>,
    /// How strongly the backdrop lights the scene. Default: `0.7`.
    ambient: Option<Amount>,
    /// Multiplies all light. Default: `1`.
    exposure: Option<Amount>,
    /// How much bright light spills round its source. Default: `0.5`.
    bloom: Option<Amount>,
    /// Metres from the camera that shadows reach. Default: `100`.
    shadow_distance: Option<Amount>,
}

/// A text, or just its words.
#[derive(JsonSchema)]
#[schemars(untagged)]
pub(super) enum TextOrContent {
    Content(String),
    Text(Text),
}

/// Words. Lengths are in overlay units, 720 to the picture's height.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
struct Text {
    /// The words, as plain text. Default: `""`.
    content: Option<String>,
    /// Where on the screen it hangs, or `world` for the entity's place. Default: `"center"`.
    anchor: Option<Anchor>,
    /// Right and down from the anchor. Default: `[0, 0]`.
    offset: Option<Vec2>,
    /// The font's em. Default: `28`.
    size: Option<Within<0, 720>>,
    /// The colour of the letters. Default: `"#ffffff"`.
    color: Option<Color>,
    /// Fades the letters, the edge and the panel. Default: `1`.
    opacity: Option<Share>,
    /// Where lines wrap. Without it, at what fits the picture.
    width: Option<Positive>,
    /// How lines line up. `start` follows each paragraph's direction. Default: `"center"`.
    align: Option<Align>,
    /// What sets the letters off. Default: `"outline"`.
    edge: Option<Edge>,
    /// The colour of the outline or shadow. Default: `"#000000"`.
    edge_color: Option<Color>,
    /// The colour of a rounded box behind it.
    panel: Option<Color>,
    /// A `.ttf`, `.otf` or `.ttc` file.
    font: Option<FontRef>,
    /// An installed font, used if there is no `font`.
    family: Option<String>,
    /// In the world: metres from the camera at which it has its `size`.
    distance: Option<Positive>,
}

/// A picture on an unlit rectangle.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
pub(super) struct Sprite {
    /// A PNG or JPEG. Without it, a soft dot.
    texture: Option<TextureRef>,
    /// `[left, top, width, height]`: the pixels that hold the frames.
    region: Option<[Within<0, 65_536>; 4]>,
    /// How the picture is cut into frames.
    flipbook: Option<Grid>,
    /// The frame to show, counted row by row from the top left. Default: `0`.
    #[schemars(range(min = 0))]
    frame: Option<u32>,
    /// Width and height in metres. Default: `1`.
    size: Option<Pair>,
    /// Multiplies `size`. Default: `1`.
    scale: Option<Amount>,
    /// The point that lies on the entity, from the bottom left. Default: `[0.5, 0.5]`.
    pivot: Option<Pair>,
    /// Mirrors it from side to side. Default: `false`.
    flip_x: Option<bool>,
    /// Mirrors it from top to bottom. Default: `false`.
    flip_y: Option<bool>,
    /// Multiplies the picture. Default: `"#ffffff"`.
    color: Option<Color>,
    /// Multiplies its alpha. Default: `1`.
    opacity: Option<Share>,
    /// Multiplies its light. Above 1 it blooms. Default: `1`.
    glow: Option<Within<0, 1000>>,
    /// Whether it covers what is behind it, or adds light. Default: `"alpha"`.
    blend: Option<SpriteBlend>,
    /// Which way it faces. Default: `"camera"`.
    facing: Option<Facing>,
    /// Degrees anticlockwise about the pivot. Default: `0`.
    angle: Option<f32>,
    /// Degrees added for each second of game time. Default: `0`.
    spin: Option<Speed>,
    /// `nearest` keeps pixels square. Default: `"smooth"`.
    filter: Option<Filter>,
    /// With no texture: from a dot at 0 to a thin ring at 1. Default: `0`.
    ring: Option<Share>,
    /// With no texture: from even at 0 to torn at 1. Default: `0`.
    ragged: Option<Share>,
}

/// One number for both axes, or one for each.
#[derive(JsonSchema)]
#[schemars(untagged)]
enum Pair {
    Even(f32),
    Each(Vec2),
}

/// The frames of a sheet.
#[derive(JsonSchema)]
pub(super) struct Grid {
    /// Frames across. Default: `1`.
    columns: Option<Whole<1, 256>>,
    /// Frames down. Default: `1`.
    rows: Option<Whole<1, 256>>,
}
