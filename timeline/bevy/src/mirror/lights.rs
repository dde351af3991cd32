//! Lights and lenses, which the two worlds hold in different units.

use bevy_camera::{Camera3d, Projection};
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_light::{DirectionalLight, PointLight, SpotLight};
use bevy_math::Vec3;
use bevy_transform::components::Transform;

use super::Link;
use crate::convert::Convert;
use crate::engine::visual::{Light, LightKind};
use crate::engine::{self, hecs};

pub(crate) type Lens = engine::scene::Camera;

// What an intensity of 1 is at Bevy's default exposure. Powers of two convert back exactly.
const LUX: f32 = 4096.0;
const LUMENS: f32 = 32768.0;

/// A component of the mirror's that stands for one of Bevy's.
trait Paired: hecs::Component + Copy + PartialEq {
    fn read(entity: EntityRef<'_>) -> Option<Self>;

    fn write(&self, entity: &mut EntityWorldMut<'_>);

    /// Takes each field in which `new` differs from `old`.
    fn take_changes(&mut self, old: &Self, new: &Self);

    /// Makes an entity to hold one that a file described, if Bevy needs any.
    fn spawn(&self, _: &mut World, _parent: Entity) -> Option<Entity> {
        None
    }
}

/// What each side held when they last agreed.
struct Agreed<T> {
    holder: Entity,
    bevy: T,
    engine: T,
}

pub(super) fn take(engine: &mut engine::World, entity: EntityRef<'_>, twin: engine::Entity) {
    fn take<T: Paired>(engine: &mut engine::World, entity: EntityRef<'_>, twin: engine::Entity) {
        if let Some(own) = T::read(entity).filter(|_| engine.get::<Agreed<T>>(twin).is_none()) {
            let agreed = Agreed { holder: entity.id(), bevy: own, engine: own };
            engine.ecs_mut().insert(twin, (own, agreed)).ok();
        }
    }
    take::<Light>(engine, entity, twin);
    take::<Lens>(engine, entity, twin);
}

/// Has the next [`take`] start from Bevy's values again.
pub(super) fn forget(engine: &mut engine::World, twin: engine::Entity) {
    engine.ecs_mut().remove_one::<Agreed<Light>>(twin).ok();
    engine.ecs_mut().remove_one::<Agreed<Lens>>(twin).ok();
}

/// Copies both ways, since a track may also have changed Bevy's component by reflection.
pub(super) fn level(engine: &mut engine::World, bevy: &mut World) {
    level_all::<Light>(engine, bevy);
    level_all::<Lens>(engine, bevy);
}

fn level_all<T: Paired>(engine: &mut engine::World, bevy: &mut World) {
    let mut new = Vec::new();
    let all = engine.ecs().query::<(engine::Entity, &T, &Link)>();
    for (twin, own, link) in all.without::<&Agreed<T>>().iter() {
        let Some(holder) = own.spawn(bevy, link.original) else { continue };
        let mut entity = bevy.entity_mut(holder);
        own.write(&mut entity);
        new.extend(
            T::read(entity.as_readonly()).map(|bevy| (twin, Agreed { holder, bevy, engine: *own })),
        );
    }
    new.into_iter().for_each(|(twin, agreed)| _ = engine.insert(twin, agreed));

    for (own, agreed) in &mut engine.ecs().query::<(&mut T, &mut Agreed<T>)>() {
        let Ok(mut entity) = bevy.get_entity_mut(agreed.holder) else { continue };
        let Some(mut theirs) = T::read(entity.as_readonly()) else { continue };
        own.take_changes(&agreed.bevy, &theirs);
        agreed.engine.take_changes(&agreed.bevy, &theirs);
        if *own != agreed.engine {
            own.write(&mut entity);
            theirs = T::read(entity.as_readonly()).unwrap_or(theirs);
        }
        (agreed.bevy, agreed.engine) = (theirs, *own);
    }
}

macro_rules! take_changes {
    ($($field:ident)*) => {
        fn take_changes(&mut self, old: &Self, new: &Self) {
            $(if new.$field != old.$field {
                self.$field = new.$field;
            })*
        }
    };
}

/// Holds the light of a file's entity, which need not shine along that entity's −Z as Bevy's do.
#[derive(Component)]
#[require(Transform)]
struct Bulb;

impl Paired for Light {
    take_changes!(color intensity range angle);

    fn read(entity: EntityRef<'_>) -> Option<Self> {
        let light = |kind, color: Color, intensity| {
            let mut light = Self::new(kind);
            (light.color, light.intensity) = (color.to_engine(), intensity);
            light
        };
        if let Some(sun) = entity.get::<DirectionalLight>() {
            return Some(light(LightKind::Sun, sun.color, sun.illuminance / LUX));
        }
        if let Some(spot) = entity.get::<SpotLight>() {
            let mut light = light(LightKind::Spot, spot.color, spot.intensity / LUMENS);
            (light.range, light.angle) = (spot.range, 2.0 * spot.outer_angle.to_degrees());
            return Some(light);
        }
        let point = entity.get::<PointLight>()?;
        let mut light = light(LightKind::Point, point.color, point.intensity / LUMENS);
        light.range = point.range;
        Some(light)
    }

    fn write(&self, entity: &mut EntityWorldMut<'_>) {
        let tint = |own: Color| match own.to_engine() == self.color {
            true => own,
            false => Color::from_engine(self.color),
        };
        let lumens = self.intensity * LUMENS;
        if let Some(mut sun) = entity.get_mut::<DirectionalLight>() {
            (sun.color, sun.illuminance) = (tint(sun.color), self.intensity * LUX);
        } else if let Some(mut point) = entity.get_mut::<PointLight>() {
            (point.color, point.intensity, point.range) = (tint(point.color), lumens, self.range);
        } else if let Some(mut spot) = entity.get_mut::<SpotLight>() {
            (spot.color, spot.intensity, spot.range) = (tint(spot.color), lumens, self.range);
            let outer = self.angle.to_radians() / 2.0;
            let share = spot.inner_angle / spot.outer_angle.max(f32::EPSILON);
            (spot.inner_angle, spot.outer_angle) = (outer * share, outer);
        }
        if entity.contains::<Bulb>() {
            entity
                .insert(Transform::IDENTITY.looking_to(Vec3::from_engine(self.direction), Vec3::Y));
        }
    }

    fn spawn(&self, bevy: &mut World, parent: Entity) -> Option<Entity> {
        bevy.get_entity(parent).ok()?;
        let (mut bulb, shadow_maps_enabled) = (bevy.spawn((Bulb, ChildOf(parent))), self.shadows);
        match self.kind {
            LightKind::Sun => {
                bulb.insert(DirectionalLight { shadow_maps_enabled, ..Default::default() })
            }
            LightKind::Spot => {
                let inner_angle = self.inner_angle.map_or(0.7, |inner| inner / self.angle);
                let spot = SpotLight { inner_angle, outer_angle: 1.0, ..Default::default() };
                bulb.insert(SpotLight { shadow_maps_enabled, ..spot })
            }
            _ => bulb.insert(PointLight::default()),
        };
        Some(bulb.id())
    }
}

impl Paired for Lens {
    take_changes!(fov);

    fn read(entity: EntityRef<'_>) -> Option<Self> {
        let mut lens = entity.contains::<Camera3d>().then(Self::default)?;
        if let Some(Projection::Perspective(projection)) = entity.get() {
            lens.fov = projection.fov.to_degrees();
        }
        Some(lens)
    }

    fn write(&self, entity: &mut EntityWorldMut<'_>) {
        if Self::read(entity.as_readonly()).is_some_and(|own| own.fov != self.fov)
            && let Some(Projection::Perspective(projection)) = entity.get_mut().as_deref_mut()
        {
            projection.fov = self.fov.to_radians();
        }
    }
}
