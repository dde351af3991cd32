//! Local transforms, and world matrices on demand.

pub(crate) mod rotation;

use glam::{Affine3A, Quat, Vec3};
use hecs::Entity;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::World;
use crate::format::{self, Custom, Record, choice, number, vector};

/// Where an entity is, relative to its parent. Metres, Y up, right-handed.
///
/// It will never gain a field, so it may be written as a literal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Record)]
#[record(default, lenient)]
pub struct Transform {
    /// The translation, in metres.
    pub position: Vec3,
    /// The rotation. In code it is of unit length.
    pub rotation: Quat,
    /// The scale along each local axis.
    #[field(SCALE)]
    pub scale: Vec3,
}

impl Transform {
    /// At the origin, unturned, at full size.
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    /// At `position`, unturned, at full size.
    pub const fn at(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    /// The nearest transform to `matrix`. Any shear is lost.
    pub fn from_affine(matrix: Affine3A) -> Self {
        let (scale, rotation, position) = matrix.to_scale_rotation_translation();
        Self { position, rotation: rotation::unit(rotation), scale }
    }

    /// Takes each part in which `new` differs from `old`.
    #[doc(hidden)]
    pub fn take_changes(&mut self, old: &Self, new: &Self) {
        if new.position != old.position {
            self.position = new.position;
        }
        if new.rotation != old.rotation {
            self.rotation = new.rotation;
        }
        if new.scale != old.scale {
            self.scale = new.scale;
        }
    }

    /// Scale, then rotation, then translation, as one matrix.
    pub fn to_affine(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// Three numbers, or one for all axes.
pub(crate) const SCALE: Custom<Vec3> = Custom {
    read: |json| json.read().map(Vec3::splat).or_else(|_| json.read()),
    schema: |all| {
        let forms = [json!({ "type": "number" }), vector(3)];
        choice(all, "Scale", "One number for all axes, or one for each.", forms)
    },
    write: |scale| number(scale.x),
};

/// Where constraints have put an entity. Its own [`Transform`] stays as it is animated.
pub(crate) struct Constrained(pub Transform);

impl World {
    /// Where an entity is relative to its parent: its [`Transform`], unless an attachment or a look
    /// has moved it.
    pub fn local_transform(&self, entity: Entity) -> Option<Transform> {
        let entity = self.ecs.entity(entity).ok()?;
        entity
            .get::<&Constrained>()
            .map(|it| it.0)
            .or_else(|| entity.get::<&Transform>().map(|it| *it))
    }

    /// Visits the [`local_transform`](Self::local_transform) of each entity that has a `C`.
    #[doc(hidden)]
    pub fn each_local_transform<C: hecs::Component>(&self, mut visit: impl FnMut(&C, &Transform)) {
        let mut all = self.ecs.query::<(&C, &Transform, Option<&Constrained>)>();
        all.iter()
            .for_each(|(it, own, constrained)| visit(it, constrained.map_or(own, |it| &it.0)));
    }

    /// The matrix from an entity's space to the world's.
    ///
    /// It is worked out from the local transforms when asked for, so it is never stale, and costs
    /// nothing for entities that nobody asks about.
    pub fn world_transform(&self, entity: Entity) -> Affine3A {
        let local = |entity| self.local_transform(entity).map(|transform| transform.to_affine());
        let locals = self.lineage(entity).filter_map(local);
        locals.reduce(|below, above| above * below).unwrap_or_default()
    }
}
