//! A place that a clip names: a point, a target, or half way between two targets.

use std::ops::Range;
use std::sync::Arc;

use cueline_engine::animation::Goal;
use cueline_engine::assets::Place;
use cueline_engine::format::{self, Custom};
use cueline_engine::glam::Vec3;
use cueline_engine::{Entity, Time};
use serde_json::json;

use super::fade::{ramp, smooth};
use super::{Check, Drives};

/// How long before a spawned target goes a constraint lets go of it, and how long it takes to take hold.
const EASE: Time = Time::from_flicks(Time::SECOND.flicks() * 3 / 10);

#[derive(Clone)]
pub(super) struct Spot {
    /// None, one or two.
    pub targets: Vec<Arc<str>>,
    /// In the director's space.
    pub offset: Vec3,
    pub place: Place,
}

pub(super) const SPOT: Custom<Spot> = Custom {
    read: |json| {
        let (place, offset) = (json.place(), Vec3::ZERO);
        let pair =
            json.list().is_ok_and(|list| list.len() == 2).then(|| json.read().ok()).flatten();
        match json.as_str().map(|target| vec![target.into()]).or(pair) {
            Some(targets) => Ok(Spot { targets, offset, place }),
            None => match json.read() {
                Ok(offset) => Ok(Spot { targets: Vec::new(), offset, place }),
                Err(_) => Err(json.expected("a target, a point of 3 numbers, or two targets")),
            },
        }
    },
    schema: |all| {
        let pair = json!({ "type": "array", "items": format::name("target"), "minItems": 2, "maxItems": 2 });
        let forms = [format::name("target"), format::schema_of::<Vec3>(all), pair];
        format::choice(
            all,
            "Spot",
            "A target, a point in the director's space, or half way between two targets.",
            forms,
        )
    },
    write: |_| None,
};

/// A spot in one scene.
#[derive(Clone)]
pub(super) struct BoundSpot {
    pub goal: Goal,
    /// When its target is there, if a clip spawns that.
    lifetime: Option<Range<Time>>,
}

impl Spot {
    pub fn bind(&self, drives: &mut Drives<'_>) -> BoundSpot {
        let mut goal = Goal::point(self.offset);
        goal.space =
            (self.targets.is_empty() || self.offset != Vec3::ZERO).then(|| drives.director());
        for (slot, target) in goal.targets.iter_mut().zip(&self.targets) {
            *slot = Some(drives.need(target, &self.place).unwrap_or(Entity::DANGLING));
        }
        let lifetime =
            goal.targets.into_iter().flatten().find_map(|target| drives.lifetime(target));
        goal.cuts = lifetime.is_some();
        BoundSpot { goal, lifetime }
    }

    pub fn check(&self, check: &mut Check<'_>) {
        self.targets.iter().for_each(|target| check.target(target, &self.place));
    }

    pub fn label(&self) -> String {
        if self.targets.is_empty() { self.offset.to_string() } else { self.targets.join(", ") }
    }
}

impl BoundSpot {
    /// How much of a clip that began at `start` is left. It eases round the life of a spawned target,
    /// so that a scrub needs no memory of that.
    pub fn presence(&self, start: Time, time: Time) -> f32 {
        self.lifetime.as_ref().map_or(1.0, |life| {
            let arriving = if life.start > start { ramp(time - life.start, EASE) } else { 1.0 };
            smooth(arriving) * smooth(ramp(life.end - time, EASE))
        })
    }

    /// Whether its [`presence`](Self::presence) is always whole.
    pub fn is_lasting(&self) -> bool {
        self.lifetime.is_none()
    }

    /// What tells it from the same spot in another scene.
    pub fn key(&self) -> ([Option<Entity>; 2], Option<Range<Time>>) {
        (self.goal.targets, self.lifetime.clone())
    }
}
