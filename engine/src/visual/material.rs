//! The `material` component.

use std::sync::Arc;

use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::Shape;
use crate::World;
use crate::format::{self, AMOUNT, Record, SHARE};
use crate::properties::{Animatable, Color, PropertyOptions, Storage, Value};

/// The look of an entity's shape, or a change to that of its model. The default changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Record)]
#[record(default, lenient)]
#[non_exhaustive]
pub struct Material {
    /// Multiplies the surface's colour.
    pub color: Color,
    /// Light that the surface gives off, besides a model's own. It lights nothing else.
    pub emissive: Color,
    /// Multiplies all the light that it gives off. Above 1 it blooms.
    #[field(AMOUNT)]
    pub emissive_strength: f32,
    /// At 0 it is unseen.
    #[field(SHARE)]
    pub opacity: f32,
    /// From 0 to 1, in place of a model's own. A shape's is 0.
    #[field(SHARE)]
    pub metallic: Option<f32>,
    /// From 0, polished, to 1, in place of a model's own. A shape's is 0.8.
    #[field(SHARE)]
    pub roughness: Option<f32>,
    /// Whether it shows its colour whatever the lights.
    pub unlit: bool,
    /// Whether it adds its light to what is behind it, as a beam or a flame does.
    pub additive: bool,
    /// How far it fades towards its outline: at 0 not at all, and at 2 like a haze.
    #[field(0.0..=16.0)]
    pub softness: f32,
    /// Whether it casts a shadow.
    pub shadows: bool,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            color: Color::WHITE,
            emissive: Color::BLACK,
            emissive_strength: 1.0,
            opacity: 1.0,
            metallic: None,
            roughness: None,
            unlit: false,
            additive: false,
            softness: 0.0,
            shadows: true,
        }
    }
}

/// A field of the material, which a shape or a model is given when it is first written.
struct MaterialField<T>(fn(&mut Material) -> &mut T);

impl<T: Animatable> Storage for MaterialField<T> {
    fn get(&self, world: &mut World, entity: Entity) -> Option<Value> {
        let own = world.get_mut::<Material>(entity).copied();
        let is_drawn = || {
            world.ecs.satisfies::<&Shape>(entity)
                || world.has_component(entity, "model") == Some(true)
        };
        let mut material = own.or_else(|| is_drawn().then(Material::default))?;
        Some((self.0)(&mut material).to_value())
    }

    fn set(&self, world: &mut World, entity: Entity, value: &Value) {
        if !world.ecs.satisfies::<&Material>(entity) && self.get(world, entity).is_some() {
            world.ecs.insert_one(entity, Material::default()).ok();
        }
        if let (Some(material), Some(value)) = (world.get_mut(entity), T::from_value(value)) {
            *(self.0)(material) = value;
        }
    }
}

pub(super) fn add_properties(world: &mut World) {
    fn add<'a, T: Animatable + 'static>(
        world: &'a mut World,
        name: &'a str,
        field: fn(&mut Material) -> &mut T,
    ) -> PropertyOptions<'a> {
        world.add_stored_property(name, T::KIND, Arc::new(MaterialField(field)))
    }
    add(world, "material.color", |material| &mut material.color);
    add(world, "material.emissive", |material| &mut material.emissive);
    add(world, "material.emissiveStrength", |material| &mut material.emissive_strength)
        .range(AMOUNT);
    add(world, "material.opacity", |material| &mut material.opacity).range(SHARE);
}
