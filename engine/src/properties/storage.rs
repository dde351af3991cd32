//! The places where a property's value can be kept.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::sync::Arc;

use hecs::{Component, Entity, PreparedQuery, PreparedView};
use rustc_hash::FxHashMap;

use super::curve::Curve;
use super::values::Values;
use super::{Animatable, BatchTarget, Value};
use crate::{Diagnostic, Time, World};

/// Where a property's value is kept.
#[doc(hidden)]
pub trait Storage: Send + Sync {
    /// `None` if the entity has no such field.
    fn get(&self, world: &mut World, entity: Entity) -> Option<Value>;

    fn set(&self, world: &mut World, entity: Entity, value: &Value);

    fn follows_pose(&self) -> bool {
        false
    }

    fn while_unset(&self, _: &World, _: Entity, _pose: Option<&Value>) -> Option<f32> {
        None
    }

    /// Adds to `fault` why the entity has no such field, where there is more to say.
    fn explain_absence(&self, _: &World, _: Entity, fault: Diagnostic) -> Diagnostic {
        fault
    }

    /// Whether the world has one value for all entities.
    fn is_global(&self) -> bool {
        false
    }

    /// The type of the component that it is a field of, if it is just that.
    fn component(&self) -> Option<TypeId> {
        None
    }

    fn follow(
        &self,
        world: &mut World,
        curve: &Curve,
        followers: &mut [BatchTarget],
        times: &[Time],
    ) {
        follow_one_by_one(self, world, curve, followers, times);
    }
}

fn follow_one_by_one(
    storage: &(impl Storage + ?Sized),
    world: &mut World,
    curve: &Curve,
    followers: &mut [BatchTarget],
    times: &[Time],
) {
    for follower in followers {
        let value = curve.sample_from(&mut follower.cursors[0], times[follower.time as usize]);
        storage.set(world, follower.entity, &value);
    }
}

/// A field of a component.
pub(super) struct Field<C, T, F>(pub F, pub PhantomData<fn(&mut C) -> T>);

/// Calls `work` with random access to every `C`.
///
/// A plain view allocates. A prepared query does not, but cannot cross threads, so each thread
/// keeps its own; it holds no state that outlives a call.
pub(crate) fn with_view<C: Component>(
    ecs: &mut hecs::World,
    work: impl FnOnce(PreparedView<'_, &'static mut C>),
) {
    thread_local! {
        static QUERIES: RefCell<FxHashMap<TypeId, Box<dyn Any>>> = RefCell::default();
    }
    QUERIES.with_borrow_mut(|queries| {
        let query = queries
            .entry(TypeId::of::<C>())
            .or_insert_with(|| Box::new(PreparedQuery::<&'static mut C>::new()));
        if let Some(query) = query.downcast_mut::<PreparedQuery<&'static mut C>>() {
            work(query.view_mut(ecs));
        }
    });
}

impl<C: Component, T: Animatable, F: Fn(&mut C) -> &mut T + Send + Sync> Storage
    for Field<C, T, F>
{
    fn get(&self, world: &mut World, entity: Entity) -> Option<Value> {
        world.get_mut(entity).map(|component| (self.0)(component).to_value())
    }

    fn set(&self, world: &mut World, entity: Entity, value: &Value) {
        if let (Some(component), Some(value)) = (world.get_mut(entity), T::from_value(value)) {
            *(self.0)(component) = value;
        }
    }

    fn component(&self) -> Option<TypeId> {
        Some(TypeId::of::<C>())
    }

    fn follow(
        &self,
        world: &mut World,
        curve: &Curve,
        followers: &mut [BatchTarget],
        times: &[Time],
    ) {
        const WORTH_A_VIEW: usize = 4;
        if followers.len() < WORTH_A_VIEW {
            return follow_one_by_one(self, world, curve, followers, times);
        }
        with_view::<C>(&mut world.ecs, |mut view| {
            curve.sample_each(followers, times, |entity, value: T| {
                if let Some(component) = view.get_mut(entity) {
                    *(self.0)(component) = value;
                }
            });
        });
    }
}

/// Another storage, with what is written kept within a range.
pub(super) struct Clamped(pub Arc<dyn Storage>, pub RangeInclusive<f64>);

impl Storage for Clamped {
    fn component(&self) -> Option<TypeId> {
        self.0.component()
    }

    fn get(&self, world: &mut World, entity: Entity) -> Option<Value> {
        self.0.get(world, entity)
    }

    fn set(&self, world: &mut World, entity: Entity, value: &Value) {
        let (low, high) = (*self.1.start(), *self.1.end());
        let mut value = value.clone();
        match &mut value {
            Value::Number(number) => *number = number.clamp(low, high),
            Value::Integer(whole) => {
                *whole = (*whole).min(high.floor() as i64).max(low.ceil() as i64)
            }
            other => {
                let lanes = other.lanes_mut().unwrap_or_default();
                lanes.iter_mut().for_each(|lane| *lane = lane.clamp(low as f32, high as f32));
            }
        }
        self.0.set(world, entity, &value);
    }
}

/// One of an entity's [`Values`], which is made when it is first written.
pub(super) struct NamedValue(pub Arc<str>);

impl Storage for NamedValue {
    fn get(&self, world: &mut World, entity: Entity) -> Option<Value> {
        let value = world.get_mut::<Values>(entity).and_then(|values| values.get(&self.0).cloned());
        world.ecs.contains(entity).then(|| value.unwrap_or_default())
    }

    fn set(&self, world: &mut World, entity: Entity, value: &Value) {
        if !world.ecs.satisfies::<&Values>(entity) {
            world.ecs.insert_one(entity, Values::default()).ok();
        }
        if let Some(values) = world.get_mut::<Values>(entity) {
            values.set(&self.0, value.clone());
        }
    }
}

/// A named value in place of a field of the game's, with what it holds until it is written.
pub(super) struct StandIn(pub NamedValue, pub Value);

impl Storage for StandIn {
    fn get(&self, world: &mut World, entity: Entity) -> Option<Value> {
        let value = self.0.get(world, entity)?;
        Some(if value == Value::Unset { self.1.clone() } else { value })
    }

    fn set(&self, world: &mut World, entity: Entity, value: &Value) {
        self.0.set(world, entity, value);
    }
}

/// An entity's active flag.
pub(super) struct Active;

impl Storage for Active {
    fn get(&self, world: &mut World, entity: Entity) -> Option<Value> {
        world.ecs.contains(entity).then(|| Value::Flag(world.is_active(entity)))
    }

    fn set(&self, world: &mut World, entity: Entity, value: &Value) {
        world.set_active(entity, *value == Value::Flag(true));
    }
}
