//! Gives the travel and turn of clips' root joints to the entity.

mod route;
mod travel;

use std::sync::Arc;

use cueline_engine::animation::{ClipSet, JointMask, Model};
use cueline_engine::assets::{Fields, Json, Place};
use cueline_engine::glam::{Affine3A, DQuat};
use cueline_engine::properties::Value;
use cueline_engine::{Diagnostic, Entity, Time, Transform};
use rustc_hash::FxHashMap;

use self::route::{ClipRoute, Route};
use super::block::Block;
use super::mix::Mix;
use crate::tracks::{Driver, Drives, Heading, Layer, Sampling};

/// The entity that a track's root motion sets out from.
pub(super) struct Origin(Arc<str>, Place);

impl Origin {
    pub fn read(track: &mut Fields<'_>, blocks: &[Block]) -> Result<Option<Self>, Diagnostic> {
        let Some(name): Option<Json<'_>> = track.json("origin") else { return Ok(None) };
        if blocks.iter().all(|block| block.root_motion.is_none()) {
            name.report(name.fault("`origin` does nothing, since no block has `rootMotion`"));
        }
        Ok(Some(Self(name.read()?, name.place())))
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
    position: Arc<dyn Driver>,
    rotation: Arc<dyn Driver>,
}

impl Carrier {
    /// `None` if no block travels. Each block that asks to and cannot adds to `faults`.
    pub fn new(
        mix: &Arc<Mix>,
        clips: &ClipSet,
        model: Option<&Model>,
        mask: Option<&JointMask>,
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
        let first = &mix.blocks[routes.iter().position(Option::is_some)?];
        let journey = Arc::new(Journey {
            start: first.start,
            ease_in: first.ease_in.unwrap_or_default(),
            route: Route::new(mix.clone(), routes),
        });
        (mix.weight > 0.0).then(|| Self {
            position: Arc::new(PositionDriver(journey.clone())),
            rotation: Arc::new(RotationDriver(journey)),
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

struct Journey {
    route: Route,
    /// Of the first block that travels, which brings the entity to the origin.
    start: Time,
    ease_in: Time,
}

impl Journey {
    /// The origin in the space of the entity's parent, and how far the entity has been brought to it.
    fn origin(&self, at: &Sampling<'_>) -> Option<(Transform, f64)> {
        let origin = at.origin.filter(|_| at.time >= self.start)?;
        let parent = at.world.parent(at.entity);
        let parent = parent.map_or(Affine3A::IDENTITY, |parent| at.world.world_transform(parent));
        let origin = Transform::from_affine(parent.inverse() * at.world.world_transform(origin));
        let arrived = (at.time - self.start).fraction_of(self.ease_in).min(1.0);
        (origin.position.is_finite() && origin.rotation.is_finite()).then_some((origin, arrived))
    }
}

struct PositionDriver(Arc<Journey>);

impl Driver for PositionDriver {
    fn apply(&self, at: &Sampling<'_>, value: &mut Value) {
        let (Value::Vec3(position), Some(own)) = (value, at.world.get::<Transform>(at.entity))
        else {
            return;
        };
        let mut heading = at.heading.unwrap_or(own.rotation);
        if let Some((origin, arrived)) = self.0.origin(at) {
            *position = position.lerp(origin.position, arrived as f32);
            heading = heading.slerp(origin.rotation, arrived as f32);
        }
        let offset = self.0.route.at(at.time).offset * own.scale.as_dvec3();
        *position += (heading.as_dquat() * offset).as_vec3();
    }
}

struct RotationDriver(Arc<Journey>);

impl Driver for RotationDriver {
    fn apply(&self, at: &Sampling<'_>, value: &mut Value) {
        let Some(mut heading) = value.rotation() else { return };
        if let Some((origin, arrived)) = self.0.origin(at) {
            heading = heading.slerp(origin.rotation, arrived as f32);
        }
        // A mirrored entity turns the other way.
        let scale = at.world.get::<Transform>(at.entity).map_or(1.0, |it| it.scale.x * it.scale.z);
        let turn = self.0.route.at(at.time).turn * f64::from(scale.signum());
        *value = Value::Rotation(heading * DQuat::from_rotation_y(turn).as_quat());
    }
}
