//! The components that say how a scene looks: lights, shapes, materials and the environment.
//!
//! They are plain data, so a build with no renderer reads and animates them too.

#[cfg(feature = "render")]
pub(crate) mod bounds;
mod environment;
mod light;
mod material;
#[cfg(feature = "render")]
pub(crate) mod mesh;
mod shape;
pub(crate) mod texture;

pub use environment::Environment;
pub use light::{Light, LightKind};
pub use material::Material;
pub use shape::{Shape, ShapeKind};
pub use texture::Texture;

use std::ops::RangeInclusive;

use hecs::Component;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::World;
use crate::assets::ranges::within;
use crate::assets::{Fields, FromJson};
use crate::scene::Blueprint;

/// What a share, such as opacity, may be.
const SHARE: RangeInclusive<f64> = 0.0..=1.0;
/// What a strength or a distance may be.
const AMOUNT: RangeInclusive<f64> = 0.0..=1e6;

pub(crate) fn install(world: &mut World) {
    world.assets.add_kind::<Texture>();
    add_reader::<Environment>(world, "environment");
    add_reader::<Light>(world, "light");
    add_reader::<Material>(world, "material");
    add_reader::<Shape>(world, "shape");
    environment::add_properties(world);
    light::add_properties(world);
    material::add_properties(world);
    world.add_property("shape.size", |shape: &mut Shape| &mut shape.size).range(AMOUNT);
}

fn add_reader<C>(world: &mut World, key: &'static str)
where
    C: Component + Clone + for<'a> FromJson<'a> + Serialize + DeserializeOwned,
{
    world.save_component::<C>(key);
    world.add_component_reader::<C>(key, |json, _| json.read::<C>().map(Blueprint::of));
}

/// The number under `key`. One that is outside `range` is reported and ignored.
fn number(fields: &mut Fields<'_>, key: &'static str, range: RangeInclusive<f64>) -> Option<f32> {
    fields.lenient_with(key, within(range)).map(|number| number as f32)
}
