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

mod read;

use glam::{Vec2, Vec4};
use serde::{Deserialize, Serialize};

use crate::World;
use crate::assets::Handle;
use crate::particles::Blend;
use crate::properties::Color;
use crate::scene::Blueprint;
use crate::visual::Texture;

/// A component that shows a picture, or one frame of a sheet, on an unlit rectangle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Sprite {
    /// Its picture. With none, the default, it is a soft dot.
    #[serde(with = "crate::visual::texture")]
    pub texture: Option<Handle<Texture>>,
    /// The part of the texture that holds the frames: left, top, width and height in pixels. All
    /// of it by default.
    pub region: Option<Vec4>,
    /// Frames across. 1 by default.
    pub columns: u32,
    /// Frames down. 1 by default.
    pub rows: u32,
    /// The frame shown, counted row by row from 0 at the top left. It wraps past the last.
    pub frame: u32,
    /// Width and height in metres, which grow with the entity's scale. One metre by default.
    pub size: Vec2,
    /// Multiplies `size`. 1 by default.
    pub scale: f32,
    /// The point that lies on the entity, from (0, 0) at the bottom left to (1, 1). The middle by
    /// default.
    pub pivot: Vec2,
    /// Mirrors it left to right, about the pivot.
    pub flip_x: bool,
    /// Mirrors it top to bottom, about the pivot.
    pub flip_y: bool,
    /// Multiplies the picture. White by default.
    pub color: Color,
    /// Multiplies the colour's alpha. 1 by default.
    pub opacity: f32,
    /// Multiplies the light given off; above 1, the default, it blooms.
    pub glow: f32,
    /// Alpha by default.
    pub blend: Blend,
    /// The camera by default.
    pub facing: Facing,
    /// How far it is turned about the pivot, in degrees anticlockwise. 0 by default.
    pub angle: f32,
    /// Degrees added to `angle` for each second of game time. 0 by default.
    pub spin: f32,
    /// Smooth by default.
    pub filter: Filter,
    /// The look with no texture, from a dot at 0, the default, to a thin ring at 1.
    pub ring: f32,
    /// The look with no texture, from even at 0, the default, to torn at 1.
    pub ragged: f32,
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

/// Registers the `sprite` component and its properties.
pub(crate) fn install(world: &mut World) {
    world.save_component::<Sprite>("sprite");
    world.add_component_reader::<Sprite>("sprite", |json, loader| {
        json.object(|fields| {
            let mut sprite = Sprite::default();
            sprite.read_over(fields, loader);
            Ok(Blueprint::of(sprite))
        })
    });
    for (name, range, field) in read::NUMBERS {
        world
            .add_property(&format!("sprite.{name}"), field)
            .range(f64::from(*range.start())..=f64::from(*range.end()));
    }
    world.add_property("sprite.frame", |sprite: &mut Sprite| &mut sprite.frame);
    world.add_property("sprite.size", |sprite: &mut Sprite| &mut sprite.size).range(0.0..=1e6);
    world.add_property("sprite.pivot", |sprite: &mut Sprite| &mut sprite.pivot);
    world.add_property("sprite.color", |sprite: &mut Sprite| &mut sprite.color);
    world.add_property("sprite.flipX", |sprite: &mut Sprite| &mut sprite.flip_x);
    world.add_property("sprite.flipY", |sprite: &mut Sprite| &mut sprite.flip_y);
}
