//! The `material` component.

use std::ops::RangeInclusive;
use std::sync::Arc;

use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::{AMOUNT, SHARE, Shape, number};
use crate::assets::{FromJson, Json};
use crate::properties::{Animatable, Color, PropertyOptions, Storage, Value};
use crate::{Diagnostic, World};

const SOFTNESS: RangeInclusive<f64> = 0.0..=16.0;

/// The look of an entity's shape, or a change to that of its model. The default changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Material {
    /// Multiplies the surface's colour. White by default.
    pub color: Color,
    /// Light that the surface gives off, besides a model's own. Black by default.
    pub emissive: Color,
    /// Multiplies all the light that it gives off. 1 by default; above that it blooms.
    pub emissive_strength: f32,
    /// From 0, unseen, to 1, the default.
    pub opacity: f32,
    /// From 0 to 1, in place of a model's own. A shape's is 0.
    pub metallic: Option<f32>,
    /// From 0, polished, to 1, in place of a model's own. A shape's is 0.8.
    pub roughness: Option<f32>,
    /// Whether it shows its colour whatever the lights.
    pub unlit: bool,
    /// Whether it adds its light to what is behind it, as a beam or a flame does.
    pub additive: bool,
    /// How far it fades towards its outline: 0, the default, not at all, and 2 like a haze.
    pub softness: f32,
    /// Whether it casts a shadow, as it does by default.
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

impl FromJson<'_> for Material {
    fn from_json(json: Json<'_>) -> Result<Self, Diagnostic> {
        let usual = Self::default();
        json.object(|fields| {
            Ok(Self {
                color: fields.lenient("color").unwrap_or(usual.color),
                emissive: fields.lenient("emissive").unwrap_or(usual.emissive),
                emissive_strength: number(fields, "emissiveStrength", AMOUNT)
                    .unwrap_or(usual.emissive_strength),
                opacity: number(fields, "opacity", SHARE).unwrap_or(usual.opacity),
                metallic: number(fields, "metallic", SHARE),
                roughness: number(fields, "roughness", SHARE),
                unlit: fields.lenient("unlit").unwrap_or(usual.unlit),
                additive: fields.lenient("additive").unwrap_or(usual.additive),
                softness: number(fields, "softness", SOFTNESS).unwrap_or(usual.softness),
                shadows: fields.lenient("shadows").unwrap_or(usual.shadows),
            })
        })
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
