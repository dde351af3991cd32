//! Reading and writing a field, or some lanes of it, on any entity.

use std::fmt;
use std::ops::{BitAnd, BitOr, Not};
use std::sync::Arc;

use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::curve::Curve;
use super::{Kind, Storage, Value};
use crate::transform::rotation::rotation_to_euler;
use crate::{Diagnostic, Time, World};

/// Names a field. It is the same for every part of that field, and holds for one world.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PropertyId(pub(super) u32);

/// Some of a vector's numbers. Any other value is all lanes or none.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ComponentMask(u8);

impl ComponentMask {
    /// No lane.
    pub const NONE: Self = Self(0);
    /// Every lane.
    pub const ALL: Self = Self(0b1111);

    /// The lanes in which two values differ.
    pub fn differing(one: &Value, other: &Value) -> Self {
        match (one.vector(), other.vector()) {
            (Some(one), Some(other)) if one.len() == other.len() => Self(
                (0..one.len()).filter(|&lane| one[lane] != other[lane]).map(|lane| 1 << lane).sum(),
            ),
            _ if one == other => Self::NONE,
            _ => Self::ALL,
        }
    }

    /// Copies these lanes of `from` into `to`.
    pub fn copy(self, from: &Value, to: &mut Value) {
        match (from.vector(), to.vector().is_some()) {
            _ if self == Self::NONE => {}
            (Some(from), true) if self != Self::ALL => {
                let lanes = to.lanes_mut().into_iter().flatten().zip(from).enumerate();
                lanes
                    .filter(|(lane, _)| self.0 >> lane & 1 == 1)
                    .for_each(|(_, (to, from))| *to = *from);
            }
            _ => to.assign(from),
        }
    }
}

impl BitOr for ComponentMask {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for ComponentMask {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for ComponentMask {
    type Output = Self;
    fn not(self) -> Self {
        Self(!self.0 & Self::ALL.0)
    }
}

pub(super) struct Definition {
    pub id: PropertyId,
    pub name: Arc<str>,
    pub kind: Option<Kind>,
    pub storage: Arc<dyn Storage>,
}

/// An entity whose property follows a curve, in a call of [`Property::follow`].
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct BatchTarget {
    pub(crate) entity: Entity,
    pub(crate) time: u32,
    /// Where it last was in each curve that it follows.
    pub(crate) cursors: [u32; 3],
}

impl BatchTarget {
    /// `entity`, at the time that has index `time` among those given.
    pub fn new(entity: Entity, time: u32) -> Self {
        Self { entity, time, cursors: [0; 3] }
    }
}

/// An animatable field, or a part of one: `transform.position`, or its `.x`. Cheap to clone.
#[derive(Clone)]
pub struct Property {
    pub(super) definition: Arc<Definition>,
    /// Whether a rotation is seen as three angles.
    pub(super) euler: bool,
    pub(super) lane: Option<u8>,
}

impl Property {
    /// The name of the whole field.
    pub fn field_name(&self) -> &str {
        &self.definition.name
    }

    /// The kind of value that it takes; `None` where each entity decides, as for `values.<name>`.
    pub fn kind(&self) -> Option<Kind> {
        match (self.lane, self.euler) {
            (Some(_), _) => Some(Kind::Number),
            (None, true) => Some(Kind::Vec3),
            (None, false) => self.definition.kind,
        }
    }

    /// Its value on `entity`; `None` if that is gone or lacks the component.
    pub fn get(&self, world: &mut World, entity: Entity) -> Option<Value> {
        let mut whole = self.definition.storage.get(world, entity)?;
        let mut found = None;
        self.change_within(&mut whole, |part| found = Some(std::mem::take(part)));
        found
    }

    /// Sets it on `entity`. Nothing happens if that lacks it, or if the value is of another kind.
    pub fn set(&self, world: &mut World, entity: Entity, value: &Value) {
        let storage = &self.definition.storage;
        if self.is_whole() {
            storage.set(world, entity, value);
        } else if let Some(mut whole) = storage.get(world, entity) {
            self.change_within(&mut whole, |part| part.assign(value));
            storage.set(world, entity, &whole);
        }
    }
}

#[doc(hidden)]
impl Property {
    /// The field that it is, or is a part of.
    pub fn id(&self) -> PropertyId {
        self.definition.id
    }

    /// The whole field.
    #[must_use]
    pub fn whole(&self) -> Self {
        Self { definition: self.definition.clone(), euler: false, lane: None }
    }

    /// Whether it is the whole field, as it is stored.
    pub fn is_whole(&self) -> bool {
        !self.euler && self.lane.is_none()
    }

    /// Whether it is a field of the engine's own `Transform`, and not a game's of the same name.
    pub fn is_of_transform(&self) -> bool {
        self.definition.storage.component() == Some(std::any::TypeId::of::<crate::Transform>())
    }

    /// Whether it belongs to the world, as a bus's volume does, so that any entity will do for it.
    pub fn is_global(&self) -> bool {
        self.definition.storage.is_global()
    }

    /// The lanes of the stored field that writing it may change.
    pub fn lanes(&self) -> ComponentMask {
        self.lane
            .filter(|_| !self.euler)
            .map_or(ComponentMask::ALL, |lane| ComponentMask(1 << lane))
    }

    /// Lets `change` work on this part of `whole`, which is a value of the whole field.
    pub fn change_within(&self, whole: &mut Value, change: impl FnOnce(&mut Value)) {
        change_within(whole, self.euler, self.lane, change);
    }

    /// Whether it is the angles of a rotation, and which one number it is, if any.
    #[doc(hidden)]
    pub fn selection(&self) -> (bool, Option<u8>) {
        (self.euler, self.lane)
    }

    /// Whether its value comes from the entity's pose while it is [`Value::Unset`].
    pub fn follows_pose(&self) -> bool {
        self.definition.storage.follows_pose()
    }

    /// That value in `pose`, or else in the pose that `entity` has.
    pub fn while_unset(&self, world: &World, entity: Entity, pose: Option<&Value>) -> Option<f32> {
        self.definition.storage.while_unset(world, entity, pose)
    }

    /// The warning that `entity` lacks it, with what was likely meant if that is known.
    pub fn absence(&self, world: &World, entity: Entity) -> Diagnostic {
        let message = format!("`{}` has no `{}`", world.path(entity), self.field_name());
        self.definition.storage.explain_absence(world, entity, Diagnostic::warning(message))
    }

    /// Sets the whole field on each follower to what `curve` gives at that follower's time. This is
    /// many times faster than a [`set`](Self::set) for each.
    ///
    /// # Panics
    /// If a follower's index lies outside `times`.
    pub fn follow(
        &self,
        world: &mut World,
        curve: &Curve,
        followers: &mut [BatchTarget],
        times: &[Time],
    ) {
        self.definition.storage.follow(world, curve, followers, times);
    }
}

impl PartialEq for Property {
    fn eq(&self, other: &Self) -> bool {
        (self.id(), self.euler, self.lane) == (other.id(), other.euler, other.lane)
    }
}

impl fmt::Debug for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.field_name())
    }
}

/// Changes a whole value, its angles, or one number of either.
#[inline]
pub(crate) fn change_within(
    whole: &mut Value,
    euler: bool,
    lane: Option<u8>,
    change: impl FnOnce(&mut Value),
) {
    if !euler && lane.is_none() {
        return change(whole);
    }
    if let (true, Value::Rotation(rotation)) = (euler, &*whole) {
        *whole = Value::Euler(rotation_to_euler(*rotation));
    }
    let Some(lanes) = whole.lanes_mut() else { return };
    match lane {
        Some(lane) => {
            let Some(lane) = lanes.get_mut(usize::from(lane)) else { return };
            let mut part = Value::Number(f64::from(*lane));
            change(&mut part);
            if let Value::Number(number) = part {
                *lane = number as f32;
            }
        }
        None => {
            let mut part = Value::Vec3(glam::Vec3::from_slice(lanes));
            change(&mut part);
            if let Value::Vec3(angles) = part {
                angles.write_to_slice(lanes);
            }
        }
    }
}
