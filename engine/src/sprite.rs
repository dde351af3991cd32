//! Flat pictures in the scene, and their flipbook clips.
//!
//! ```
//! use cueline_engine::App;
//! use cueline_engine::sprite::Sprite;
//!
//! let mut halo = Sprite::default();
//! (halo.ring, halo.glow) = (0.8, 3.0);
//! App::new().world_mut().spawn("Halo", None, (halo,));
//! ```

use std::ops::RangeInclusive;

use glam::{Affine3A, Quat, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::assets::{Fields, Handle, Json, Loader};
use crate::format::{self, AMOUNT, Codec, Custom, Record, SHARE, Schema};
use crate::particles::{BLENDS, Blend, GLOW, Grid, SIGNED};
use crate::properties::Color;
use crate::scene::Blueprint;
use crate::visual::Texture;
use crate::{Diagnostic, Time, World};

/// A component that shows a picture, or one frame of a sheet, on an unlit rectangle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Record)]
#[record(default, lenient)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Sprite {
    /// Its picture. With none, the default, it is a soft dot.
    #[serde(with = "crate::visual::texture")]
    #[field(skip)]
    pub texture: Option<Handle<Texture>>,
    /// The part of the texture that holds the frames: left, top, width and height in pixels.
    /// Without it, all of it.
    #[field(REGION)]
    pub region: Option<Vec4>,
    /// Frames across. 1 by default.
    #[field(skip)]
    pub columns: u32,
    /// Frames down. 1 by default.
    #[field(skip)]
    pub rows: u32,
    /// The frame shown, counted row by row from 0 at the top left. It wraps past the last.
    #[field(skip)]
    pub frame: u32,
    /// Width and height in metres, which grow with the entity's scale.
    #[field(SIZE)]
    pub size: Vec2,
    /// Multiplies `size`.
    #[field(AMOUNT)]
    pub scale: f32,
    /// The point that lies on the entity, from (0, 0) at the bottom left to (1, 1).
    #[field(PIVOT)]
    pub pivot: Vec2,
    /// Mirrors it left to right, about the pivot.
    pub flip_x: bool,
    /// Mirrors it top to bottom, about the pivot.
    pub flip_y: bool,
    /// Multiplies the picture.
    pub color: Color,
    /// Multiplies the colour's alpha.
    #[field(SHARE)]
    pub opacity: f32,
    /// Multiplies the light given off. Above 1 it blooms.
    #[field(GLOW)]
    pub glow: f32,
    /// Whether it covers what is behind it, or adds light.
    #[field(BLENDS)]
    pub blend: Blend,
    /// Which way it faces.
    #[field(FACINGS)]
    pub facing: Facing,
    /// How far it is turned about the pivot, in degrees anticlockwise.
    #[field(ANGLE)]
    pub angle: f32,
    /// Degrees added to `angle` for each second of game time.
    #[field(SIGNED)]
    pub spin: f32,
    /// Whether pixels are blended, or kept square.
    #[field(FILTERS)]
    pub filter: Filter,
    /// The look with no texture, from a dot at 0 to a thin ring at 1.
    #[field(SHARE)]
    pub ring: f32,
    /// The look with no texture, from even at 0 to torn at 1.
    #[field(SHARE)]
    pub ragged: f32,
}

impl Sprite {
    /// For a renderer: its middle in the world, and from there to its right side and to its top.
    /// Its entity is at `place`, the game time is `now`, and the camera has the rotation `view`.
    pub fn rectangle(&self, place: Affine3A, now: Time, view: Quat) -> (Vec3, [Vec3; 2]) {
        let [x, y, z] = [place.x_axis, place.y_axis, place.z_axis].map(Vec3::from);
        let (right, up) = (view * Vec3::X, view * Vec3::Y);
        let (x, y) = match self.facing {
            Facing::Camera => (right * x.length(), up * y.length()),
            Facing::Upright => (y.cross(right.cross(up)).normalize_or(right) * x.length(), y),
            Facing::Plane => (x, y),
            Facing::Ground => (x, -z),
        };
        let degrees = f64::from(self.angle) + f64::from(self.spin) * now.as_seconds();
        let (sin, cos) = libm::sincosf((degrees % 360.0).to_radians() as f32);
        let sign = |is_flipped| if is_flipped { -1.0 } else { 1.0 };
        let size = self.size * self.scale * Vec2::new(sign(self.flip_x), sign(self.flip_y));
        let (across, along) = ((x * cos + y * sin) * size.x, (y * cos - x * sin) * size.y);
        let shift = 0.5 - self.pivot;
        let middle = Vec3::from(place.translation) + across * shift.x + along * shift.y;
        (middle, [across / 2.0, along / 2.0])
    }
}

impl Default for Sprite {
    fn default() -> Self {
        Self {
            texture: None,
            region: None,
            columns: 1,
            rows: 1,
            frame: 0,
            size: Vec2::ONE,
            scale: 1.0,
            pivot: Vec2::splat(0.5),
            flip_x: false,
            flip_y: false,
            color: Color::WHITE,
            opacity: 1.0,
            glow: 1.0,
            blend: Blend::Alpha,
            facing: Facing::Camera,
            angle: 0.0,
            spin: 0.0,
            filter: Filter::Smooth,
            ring: 0.0,
            ragged: 0.0,
        }
    }
}

/// Which way a [`Sprite`] is turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Facing {
    /// Flat to the camera.
    Camera,
    /// Standing along its entity's Y axis, and turned about that to the camera.
    Upright,
    /// In its entity's XY plane, with its front to +Z.
    Plane,
    /// In its entity's XZ plane, with its front to +Y and its top to −Z.
    Ground,
}

/// How a [`Sprite`]'s pixels are enlarged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Filter {
    /// Blended with their neighbours.
    Smooth,
    /// As hard squares.
    Nearest,
}

const ANGLE: RangeInclusive<f64> = -1e9..=1e9;
const FACINGS: [(&str, Facing); 4] = [
    ("camera", Facing::Camera),
    ("upright", Facing::Upright),
    ("plane", Facing::Plane),
    ("ground", Facing::Ground),
];
const FILTERS: [(&str, Filter); 2] = [("smooth", Filter::Smooth), ("nearest", Filter::Nearest)];
const SIZE: Custom<Vec2> = Custom {
    read: |json| read_pair(json, AMOUNT),
    schema: |all| {
        let forms = [json!({ "type": "number" }), format::vector(2)];
        format::choice(all, "Pair", "One number for both axes, or one for each.", forms)
    },
    write: |size| format::number(size.x),
};
const PIVOT: Custom<Vec2> =
    Custom { read: |json| read_pair(json, -1e3..=1e3), write: |pivot| Some(json!(pivot)), ..SIZE };
const PIXELS: RangeInclusive<f64> = 0.0..=65536.0;
const REGION: Custom<Vec4> = Custom {
    read: |json| match *json.list()?.map(|it| PIXELS.read(it)).collect::<Result<Vec<f32>, _>>()? {
        [x, y, width, height] if width.min(height) >= 1.0 => Ok(Vec4::new(x, y, width, height)),
        _ => Err(json.expected("`[left, top, width, height]`, at least a pixel each way")),
    },
    schema: |all| {
        let items = Codec::<f32>::schema(&PIXELS, all);
        json!({ "type": "array", "items": items, "minItems": 4, "maxItems": 4 })
    },
    write: |_| None,
};

fn read_pair(json: Json<'_>, range: RangeInclusive<f64>) -> Result<Vec2, Diagnostic> {
    let Ok(list) = json.list() else { return range.read(json).map(Vec2::splat) };
    match *list.collect::<Vec<_>>() {
        [x, y] => Ok(Vec2::new(range.read(x)?, range.read(y)?)),
        _ => Err(json.expected("a number, or a list of two")),
    }
}

/// A picture on an unlit rectangle.
#[derive(Record)]
#[record(lenient)]
struct SpriteFormat<'a> {
    /// A PNG or JPEG. Without it, a soft dot.
    #[field(format::TEXTURE)]
    texture: Option<Json<'a>>,
    /// How the picture is cut into frames.
    #[field(default = Grid { columns: 1, rows: 1 })]
    flipbook: Grid,
    /// The frame to show, counted row by row from the top left.
    #[field(Schema(|_| json!({ "type": "integer", "minimum": 0 })), default)]
    _frame: u32,
    #[field(flatten)]
    sprite: Sprite,
}

fn read(fields: &mut Fields<'_>, loader: &mut Loader<'_>) -> Result<Sprite, Diagnostic> {
    let SpriteFormat { texture, flipbook: Grid { columns, rows }, sprite, .. } =
        Record::from_fields(fields)?;
    let frame = fields.lenient_with("frame", |json| (0..=columns * rows - 1).read(json));
    let texture = texture.and_then(|path| loader.refer(path));
    Ok(Sprite { texture, columns, rows, frame: frame.unwrap_or(0), ..sprite })
}

/// Registers the `sprite` component and its properties.
pub(crate) fn install(world: &mut World) {
    world.save_component::<Sprite>("sprite");
    world.add_component_reader::<Sprite>("sprite", |json, loader| {
        json.object(|fields| read(fields, loader)).map(Blueprint::of)
    });
    world.describe_component("sprite", "A flat picture.", format::schema_of::<SpriteFormat<'_>>);
    world.add_property("sprite.scale", |it: &mut Sprite| &mut it.scale).range(AMOUNT);
    world.add_property("sprite.opacity", |it: &mut Sprite| &mut it.opacity).range(SHARE);
    world.add_property("sprite.glow", |it: &mut Sprite| &mut it.glow).range(GLOW);
    world.add_property("sprite.angle", |it: &mut Sprite| &mut it.angle).range(ANGLE);
    world.add_property("sprite.spin", |it: &mut Sprite| &mut it.spin).range(SIGNED);
    world.add_property("sprite.ring", |it: &mut Sprite| &mut it.ring).range(SHARE);
    world.add_property("sprite.ragged", |it: &mut Sprite| &mut it.ragged).range(SHARE);
    world.add_property("sprite.frame", |sprite: &mut Sprite| &mut sprite.frame);
    world.add_property("sprite.size", |sprite: &mut Sprite| &mut sprite.size).range(0.0..=1e6);
    world.add_property("sprite.pivot", |sprite: &mut Sprite| &mut sprite.pivot);
    world.add_property("sprite.color", |sprite: &mut Sprite| &mut sprite.color);
    world.add_property("sprite.flipX", |sprite: &mut Sprite| &mut sprite.flip_x);
    world.add_property("sprite.flipY", |sprite: &mut Sprite| &mut sprite.flip_y);
}
