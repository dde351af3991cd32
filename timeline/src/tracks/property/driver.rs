//! Blending a curve over what lies beneath it.

use std::sync::Arc;

use cueline_engine::animation::{Constraint, Curve};
use cueline_engine::glam::Affine3A;
use cueline_engine::properties::Value;
use cueline_engine::{Entity, Time, Transform};

use crate::tracks::{Driver, Sampling};

/// How a property track's keys meet what lies beneath them.
#[derive(Clone, Copy)]
pub(super) struct Envelope {
    pub start: Time,
    pub end: Time,
    pub ease_in: Time,
    pub ease_out: Time,
    pub additive: bool,
}

impl Envelope {
    fn weight(&self, time: Time) -> f64 {
        let ramp = |elapsed: Time, length| elapsed.fraction_of(length).clamp(0.0, 1.0);
        ramp(time - self.start, self.ease_in) * ramp(self.end - time, self.ease_out)
    }
}

pub(super) struct PropertyDriver {
    curve: Arc<Curve>,
    envelope: Envelope,
    only_copies: bool,
}

impl PropertyDriver {
    pub fn new(curve: Curve, envelope: Envelope, has_origin: bool) -> Self {
        let is_eased = envelope.ease_in > Time::ZERO || envelope.ease_out > Time::ZERO;
        Self {
            curve: Arc::new(curve),
            envelope,
            only_copies: !(has_origin || is_eased || envelope.additive),
        }
    }

    /// A position or a rotation in the origin's space, as one in the space of the entity's parent.
    fn leave_origin(&self, key: Value, origin: Entity, at: &Sampling<'_>) -> Value {
        let parent = at
            .world
            .parent(at.entity)
            .map_or(Affine3A::IDENTITY, |parent| at.world.world_transform(parent));
        let space = Some(parent.inverse() * at.world.world_transform(origin))
            .filter(Affine3A::is_finite)
            .unwrap_or_default();
        match (key, self.envelope.additive) {
            (Value::Vec3(offset), true) => Value::Vec3(space.transform_vector3(offset)),
            (Value::Vec3(position), false) => Value::Vec3(space.transform_point3(position)),
            (Value::Rotation(rotation), false) => {
                Value::Rotation(Transform::from_affine(space).rotation * rotation)
            }
            (other, _) => other,
        }
    }
}

/// A track on a joint, which goes over the clips of the joint's model.
pub(super) struct JointDriver {
    pub keys: Arc<PropertyDriver>,
    pub socket: Entity,
    pub part: u8,
    pub lane: Option<u8>,
}

impl Driver for JointDriver {
    fn apply(&self, at: &Sampling<'_>, value: &mut Value) {
        /// What ended timelines leave would otherwise pile up without end.
        const MAX_KEYS: usize = 1024;
        let (&Self { ref keys, socket, part, lane }, Value::Constraints(list)) = (self, value)
        else {
            return;
        };
        let (weight, additive) = (keys.envelope.weight(at.time), keys.envelope.additive);
        let is_covered = |it: &Constraint| matches!(*it, Constraint::Joint { socket: one, part: two, lane: three, .. } if (one, two, three) == (socket, part, lane));
        list.retain(|it| additive || weight < 1.0 || !is_covered(it));
        list.drain(..list.len().saturating_sub(MAX_KEYS));
        list.push(Constraint::Joint {
            socket,
            part,
            lane,
            key: keys.curve.sample(at.time),
            weight,
            additive,
        });
    }
}

impl Driver for PropertyDriver {
    fn apply(&self, at: &Sampling<'_>, value: &mut Value) {
        let mut key = self.curve.sample(at.time);
        if let Some(origin) = at.origin {
            key = self.leave_origin(key, origin, at);
        }
        let weight = self.envelope.weight(at.time);
        if self.envelope.additive { value.add(&key, weight) } else { value.blend(&key, weight) }
    }

    fn curve(&self) -> Option<&Arc<Curve>> {
        self.only_copies.then_some(&self.curve)
    }
}
