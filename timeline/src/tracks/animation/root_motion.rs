//! Gives the travel and turn of clips' root joints to the entity.

mod carriers;
mod nesting;
mod route;
mod stack;
mod travel;

use std::sync::{Arc, Mutex, Weak};

use cueline_engine::animation::{ClipSet, JointMask, Model};
use cueline_engine::assets::{Json, Place};
use cueline_engine::glam::{Affine3A, DQuat, Quat, Vec3};
use cueline_engine::properties::Value;
use cueline_engine::{Diagnostic, Entity, Time, Transform};
use rustc_hash::FxHashMap;

pub(super) use self::carriers::BLENDER;
use self::route::{ClipRoute, Route};
use self::stack::{Arrival, BlendedTravel, SharedStack};
use self::travel::Travel;
use super::block::Block;
use super::mix::Mix;
use crate::compile::{Driver, Drives, Heading, Layer, Sampling};

/// The entity that a track's root motion sets out from.
pub(super) struct Origin(Arc<str>, Place);

impl Origin {
    pub fn read(name: Json<'_>, blocks: &[Block]) -> Result<Self, Diagnostic> {
        if blocks.iter().all(|block| block.root_motion.is_none()) {
            name.report(name.fault("`origin` does nothing, since no clip has `rootMotion`"));
        }
        Ok(Self(name.read()?, name.place()))
    }

    fn find(&self, drives: &mut Drives<'_>) -> Option<Entity> {
        let (Self(name, place), target) = (self, drives.target());
        let message = match drives.find(name) {
            Some(origin) if origin == target => return None,
            Some(origin) if drives.world().lineage(origin).any(|above| above == target) => {
                format!("the origin `{name}` moves with the track's target")
            }
            None => format!("cannot find the origin `{name}`"),
            found => return found,
        };
        let fault = Diagnostic::warning(message).at(place.clone());
        drives.report(fault.with_outcome("root motion sets out from where the entity stands"));
        None
    }
}

/// The two drivers that carry an entity along a track's route.
pub(super) struct Carrier {
    pub journey: Arc<Journey>,
    position: Arc<dyn Driver>,
    rotation: Arc<dyn Driver>,
}

impl Carrier {
    /// `None` if no block travels but those `left_out`. Each block that asks to and cannot adds to `faults`.
    pub fn new(
        mix: &Arc<Mix>,
        clips: &ClipSet,
        model: Option<&Model>,
        mask: Option<&JointMask>,
        left_out: &[usize],
        faults: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let mut known = FxHashMap::default();
        let mut routes = Vec::new();
        for block in &mix.blocks {
            routes.push(block.root_motion.as_ref().and_then(|place| {
                let clip = &clips.clips()[block.clip];
                let root = match model.and_then(|model| model.root_motion(clip)) {
                    Some(root) if mask.is_none_or(|mask| root.is_within(mask)) => Ok(root),
                    Some(_) => Err("has its root joint outside the track's `mask`"),
                    None if clip.keyframes().is_some() => {
                        Err("is a keyframe clip, which has no root joint")
                    }
                    None => Err("moves no joint from its place"),
                };
                let report = |why| {
                    let fault = Diagnostic::warning(format!("`{}` {why}", clip.name()));
                    faults
                        .push(fault.at(place.clone()).with_outcome("it plays without root motion"));
                };
                let root = root.map_err(report).ok()?;
                let route = || Arc::new(ClipRoute::new(root.clone(), clip.duration(), mix.weight));
                Some(known.entry(block.clip).or_insert_with(route).clone())
            }));
        }
        left_out.iter().for_each(|&block| routes[block] = None);
        let first = &mix.blocks[routes.iter().position(Option::is_some)?];
        let journey = Arc::new(Journey {
            start: first.start,
            ease_in: first.ease_in.unwrap_or_default(),
            route: Route::new(mix.clone(), routes),
            stacks: Mutex::default(),
        });
        (mix.weight > 0.0).then(|| Self {
            position: Arc::new(PositionDriver(journey.clone())),
            rotation: Arc::new(RotationDriver(journey.clone())),
            journey,
        })
    }

    pub fn drive(&self, origin: Option<&Origin>, drives: &mut Drives<'_>) {
        let origin = origin.and_then(|origin| origin.find(drives));
        for (name, driver, heading) in [
            ("transform.position", &self.position, Heading::Follows(None)),
            ("transform.rotation", &self.rotation, Heading::Turns),
        ] {
            let Ok(property) = drives.world.property(name) else { continue };
            let claim = drives.add(drives.target(), &property, driver.clone()).relative_to(origin);
            (claim.layer, claim.heading) = (Layer::Animation, heading);
        }
    }
}

/// One track's root motion.
pub(super) struct Journey {
    route: Route,
    /// Of the first block that travels, which brings the entity to the origin.
    start: Time,
    ease_in: Time,
    /// The stacks in use in which it is the lowest to travel.
    stacks: Mutex<Vec<Weak<SharedStack>>>,
}

impl Journey {
    fn arrival(&self, origin: Option<Entity>, time: Time) -> Option<Arrival> {
        let origin = origin.filter(|_| time >= self.start)?;
        let arrived = (time - self.start).fraction_of(self.ease_in).min(1.0);
        Some(Arrival { origin, arrived, so_far: Travel::default(), since: self.start })
    }

    /// Where an entity that sets out from this position and rotation has got to.
    fn follow(&self, at: &Sampling<'_>, mut place: (Vec3, Quat)) -> (Vec3, Quat) {
        let (arrivals, whole) = match at.travel.and_then(|it| it.downcast_ref::<BlendedTravel>()) {
            Some(blended) => blended.at(at.time),
            None => {
                (self.arrival(at.origin, at.time).into_iter().collect(), self.route.at(at.time))
            }
        };
        let scale = at.world.get::<Transform>(at.entity).map_or(Vec3::ONE, |own| own.scale);
        let moved = |(position, heading): (Vec3, Quat), travel: Travel| {
            let offset = heading.as_dquat() * (travel.offset * scale.as_dvec3());
            // A mirrored entity turns the other way.
            let turn = travel.turn * f64::from((scale.x * scale.z).signum());
            (position + offset.as_vec3(), heading * DQuat::from_rotation_y(turn).as_quat())
        };
        let mut passed = Travel::default();
        for Arrival { origin, arrived, so_far, .. } in arrivals {
            let Some(origin) = within_parent(at, origin) else { continue };
            let (position, heading) = moved(place, passed.to(so_far));
            let arrived = arrived as f32;
            place =
                (position.lerp(origin.position, arrived), heading.slerp(origin.rotation, arrived));
            passed = so_far;
        }
        moved(place, passed.to(whole))
    }
}

/// The transform of `origin` in the space of the parent of the entity that is written.
fn within_parent(at: &Sampling<'_>, origin: Entity) -> Option<Transform> {
    let parent = at.world.parent(at.entity);
    let parent = parent.map_or(Affine3A::IDENTITY, |parent| at.world.world_transform(parent));
    let origin = Transform::from_affine(parent.inverse() * at.world.world_transform(origin));
    (origin.position.is_finite() && origin.rotation.is_finite()).then_some(origin)
}

struct PositionDriver(Arc<Journey>);

impl Driver for PositionDriver {
    fn apply(&self, at: &Sampling<'_>, value: &mut Value) {
        let own = || at.world.get::<Transform>(at.entity).map(|own| own.rotation);
        if let (Value::Vec3(position), Some(heading)) = (value, at.heading.or_else(own)) {
            *position = self.0.follow(at, (*position, heading)).0;
        }
    }
}

struct RotationDriver(Arc<Journey>);

impl Driver for RotationDriver {
    fn apply(&self, at: &Sampling<'_>, value: &mut Value) {
        if let Some(heading) = value.rotation() {
            *value = Value::Rotation(self.0.follow(at, (Vec3::ZERO, heading)).1);
        }
    }
}
