//! The `Constraints` component: looks, reaches and attachments over an entity's animation.
//!
//! The solvers remember nothing of earlier steps, but for the last place of a target that has gone.

mod alone;
mod goals;
mod limbs;
mod look;
mod posed;
mod solver;
mod stride;

use std::sync::Arc;

use hecs::Entity;
use serde::{Deserialize, Serialize};

pub(super) use self::solver::solve;
use super::{Constraint, Skeleton};
use crate::properties::{Kind, Property, Storage, Value};
use crate::{Time, Transform, World};

/// What is done to an entity after its animation, on each step. It is first placed by its
/// attachments, then looks, and then reaches.
///
/// ```
/// # use cueline_engine::{World, animation::{Constraint, Constraints, Goal}};
/// # let mut world = World::new();
/// # let [guard, player] = ["Guard", "Player"].map(|name| world.spawn(name, None, ()));
/// world.insert(guard, Constraints::new([Constraint::look(Goal::entity(player))]));
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Constraints {
    /// Each goes over those before it.
    pub list: Vec<Constraint>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    sightings: Vec<Sighting>,
    /// Whether it has been written since it was solved.
    #[serde(skip)]
    is_dirty: bool,
    #[serde(skip)]
    is_in_circle: bool,
}

/// Where a target last was, so that a constraint can ease off when it has gone.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Sighting {
    entity: Entity,
    place: Transform,
    lost_at: Option<Time>,
    #[serde(skip)]
    is_used: bool,
}

impl Constraints {
    /// These, in order.
    pub fn new(list: impl IntoIterator<Item = Constraint>) -> Self {
        Self { list: list.into_iter().collect(), is_dirty: true, ..Self::default() }
    }

    /// Whether it is attached, through any others, to itself. Its attachments then do nothing.
    #[doc(hidden)]
    pub fn is_in_circle(&self) -> bool {
        self.is_in_circle
    }

    /// Ends a round of solving.
    fn finish(&mut self) {
        self.sightings.retain_mut(|it| std::mem::take(&mut it.is_used));
        self.is_dirty = false;
    }

    fn note_losses(&mut self, ecs: &hecs::World, now: Time) {
        self.sightings
            .iter_mut()
            .filter(|it| !ecs.contains(it.entity))
            .for_each(|it| _ = it.lost_at.get_or_insert(now));
    }
}

/// The constraints of some kinds, as a property. Each is kept or given back by itself.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConstraintLayer {
    Attachments,
    Joints,
    /// Strides, looks and reaches.
    Acting,
}

impl ConstraintLayer {
    const ALL: [(Self, &str); 3] =
        [(Self::Attachments, "@attachments"), (Self::Joints, "@joints"), (Self::Acting, "@acting")];

    fn has(self, constraint: &Constraint) -> bool {
        self == match constraint {
            Constraint::Attach { .. } => Self::Attachments,
            Constraint::Joint { .. } => Self::Joints,
            _ => Self::Acting,
        }
    }
}

impl Storage for ConstraintLayer {
    fn get(&self, world: &mut World, entity: Entity) -> Option<Value> {
        let all = world.ecs.query_one_mut::<Option<&Constraints>>(entity).ok()?;
        Some(Value::Constraints(
            all.iter().flat_map(|it| &it.list).filter(|it| self.has(it)).cloned().collect(),
        ))
    }

    fn set(&self, world: &mut World, entity: Entity, value: &Value) {
        let Value::Constraints(list) = value else { return };
        let Some(own) = world.get_mut::<Constraints>(entity) else {
            return list.iter().take(1).for_each(|_| {
                _ = world.ecs.insert_one(entity, Constraints::new(list.iter().cloned()))
            });
        };
        // Between its fades, a track gives the same on every step.
        if !own.list.iter().filter(|it| self.has(it)).eq(list) {
            own.list.retain(|it| !self.has(it));
            own.list.extend_from_slice(list);
        }
        own.is_dirty = true;
        // The end of the step would be a later instant, which differs with the step's size.
        if !own.sightings.is_empty()
            && let Ok(mut own) = world.ecs.get::<&mut Constraints>(entity)
        {
            own.note_losses(&world.ecs, world.clock.now());
        }
    }
}

impl World {
    /// Ends an entity's attachments, and leaves it where it is.
    pub fn detach(&mut self, entity: Entity) {
        if let Some((placed, own)) = self.local_transform(entity).zip(self.get_mut(entity)) {
            *own = placed;
        }
        ConstraintLayer::Attachments.set(self, entity, &Value::Constraints(Vec::new()));
        self.solve_constraints();
    }

    /// What an entity is attached to, if anything.
    pub fn attached_to(&self, entity: Entity) -> Option<Entity> {
        let holder = |it: &Constraint| {
            if let Constraint::Attach { to, .. } = it { to.targets[0] } else { None }
        };
        self.get::<Constraints>(entity)?
            .list
            .iter()
            .rev()
            .find_map(holder)
            .filter(|&it| self.ecs.contains(it))
    }

    /// Solves the constraints that may have changed since the last step did.
    #[doc(hidden)]
    pub fn solve_constraints(&mut self) {
        solve(self, |own, skeleton: Option<&Skeleton>| {
            own.is_dirty
                || skeleton.is_none_or(|it| !it.is_constrained)
                || own.list.iter().any(|it| ConstraintLayer::Attachments.has(it))
        });
    }

    /// Some of an entity's [`Constraints`], as a property.
    #[doc(hidden)]
    pub fn constraint_property(&self, layer: ConstraintLayer) -> Property {
        self.properties.reserved(ConstraintLayer::ALL[layer as usize].1)
    }
}

pub(super) fn install(world: &mut World) {
    world.save_component::<Constraints>("@constraints");
    for (layer, name) in ConstraintLayer::ALL {
        world.properties.define(name, Some(Kind::Constraints), Arc::new(layer));
    }
}
