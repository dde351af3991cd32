//! The components that say how a scene looks: lights, shapes, materials and the environment.
//!
//! They are plain data, so a build with no renderer reads and animates them too.

mod bounds;
mod environment;
mod light;
mod material;
#[cfg(feature = "render")]
pub(crate) mod mesh;
mod rays;
mod shape;
pub(crate) mod texture;

pub use bounds::Bounds;
pub use environment::Environment;
pub use light::{Light, LightKind};
pub use material::Material;
#[doc(hidden)]
pub use rays::Hit;
pub use shape::{Shape, ShapeKind};
pub use texture::Texture;

use crate::World;
use crate::format::AMOUNT;

pub(crate) fn install(world: &mut World) {
    world.assets.add_kind::<Texture>();
    world.add_plain_component::<Environment>(
        "environment",
        "The sky, fog and exposure of the scene.",
    );
    world.add_plain_component::<Light>("light", "Makes it shine.");
    world.add_plain_component::<Material>("material", "The look of its shape or model.");
    world.add_plain_component::<Shape>("shape", "A simple mesh, centred on it.");
    environment::add_properties(world);
    light::add_properties(world);
    material::add_properties(world);
    world.add_property("shape.size", |shape: &mut Shape| &mut shape.size).range(AMOUNT);
}
