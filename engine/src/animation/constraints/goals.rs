//! Finding the goals of an entity's constraints in the world.

use glam::{Affine3A, Vec3};
use hecs::Entity;

use super::Sighting;
use super::limbs::Grasp;
use super::look::Aim;
use crate::animation::{Constraint, Goal, Skeleton, smooth};
use crate::{Time, Transform, World};

/// How long a constraint takes to ease off when its target has gone.
const EASE_OFF: Time = Time::from_flicks(Time::SECOND.flicks() * 3 / 10);

/// What a goal means by a character.
#[derive(Clone, Copy)]
pub(super) enum Meant {
    Anchor,
    Eyes,
    /// Its eyes before its own looks, so that it does not matter who is solved first.
    UnturnedEyes,
}

pub(super) struct Goals<'a> {
    pub world: &'a World,
    pub list: &'a [Constraint],
    pub sightings: &'a mut Vec<Sighting>,
    /// The last space that was asked for, since goals mostly share one.
    pub space: Option<(Entity, Affine3A)>,
}

impl Goals<'_> {
    /// The look at an index of the list, with its point in the world.
    #[inline]
    pub fn aim(&mut self, at: usize, meant: Meant) -> Option<Aim> {
        let Constraint::Look { at: goal, weights, limit, joint } = &self.list[at] else {
            return None;
        };
        let is_same =
            |it: &_| matches!(it, Constraint::Look { joint: other, .. } if other == joint);
        let (place, left) = self.locate(goal, meant)?;
        Some(Aim {
            first: self.list[..at].iter().position(is_same).unwrap_or(at),
            point: place.position.into(),
            weights: weights.map(|it| it * left),
            limit: limit.clamp(1.0, 150.0).to_radians(),
        })
    }

    /// The reach at an index of the list, given what [`locate`](Self::locate) says of its goal.
    #[inline]
    pub fn grasp(
        &mut self,
        at: usize,
        (goal, left): (Transform, f32),
        to_model: &Affine3A,
    ) -> Option<Grasp> {
        let Constraint::Reach { limb, weight, hint, turns, .. } = &self.list[at] else {
            return None;
        };
        let is_same = |it: &_| matches!(it, Constraint::Reach { limb: other, .. } if other == limb);
        let hint = hint.as_ref().and_then(|it| self.locate(it, Meant::Anchor));
        let turned = |way: Vec3| to_model.transform_vector3(goal.rotation * way);
        Some(Grasp {
            first: self.list[..at].iter().position(is_same).unwrap_or(at),
            point: to_model.transform_point3a(goal.position.into()),
            weight: weight * left,
            hint: hint.map(|it| to_model.transform_point3(it.0.position)),
            axes: turns.then(|| [turned(Vec3::Z), turned(Vec3::Y)]),
        })
    }

    /// A goal's place in the world, and how much of its constraint is left if its target has gone.
    #[inline]
    pub fn locate(&mut self, goal: &Goal, meant: Meant) -> Option<(Transform, f32)> {
        let space = match (goal.space, &self.space) {
            (None, _) => &Affine3A::IDENTITY,
            (Some(space), Some((known, matrix))) if space == *known => matrix,
            (Some(space), _) => &self.space.insert((space, self.world.world_transform(space))).1,
        };
        match goal.targets[0] {
            None => Some((Transform::at(space.transform_point3(goal.offset)), 1.0)),
            Some(first) => {
                let offset = space.transform_vector3(goal.offset);
                self.follow(goal, first, offset, meant)
            }
        }
    }

    fn follow(
        &mut self,
        goal: &Goal,
        first: Entity,
        offset: Vec3,
        meant: Meant,
    ) -> Option<(Transform, f32)> {
        let (world, sightings) = (self.world, &mut *self.sightings);
        if let Some(gone) = goal.targets.into_iter().flatten().find(|&it| !world.ecs.contains(it)) {
            let is_meant = |it: &&mut Sighting| {
                it.lost_at.is_some() && [it.entity, Entity::DANGLING].contains(&gone)
            };
            let last = sightings.iter_mut().rfind(is_meant)?;
            let left =
                1.0 - smooth((world.clock.now() - last.lost_at?).fraction_of(EASE_OFF) as f32);
            last.is_used = left > 0.0;
            return Some((last.place, left));
        }
        let mut place = meant.place(world, first);
        if let Some(second) = goal.targets[1] {
            place.position = meant.place(world, second).position.midpoint(place.position);
        }
        place.position += offset;
        let sighting = Sighting { entity: first, place, lost_at: None, is_used: true };
        match sightings.iter_mut().find(|it| it.entity == first) {
            _ if goal.cuts || !place.to_affine().is_finite() => {}
            Some(known) => *known = sighting,
            None => sightings.push(sighting),
        }
        Some((place, 1.0))
    }
}

impl Meant {
    fn place(self, world: &World, entity: Entity) -> Transform {
        let unturned = || {
            let eyes = world.get::<Skeleton>(entity)?.unturned_eyes?;
            Some(world.world_transform(entity).transform_point3a(eyes.into()).into())
        };
        let eyes = match self {
            Self::Anchor => None,
            Self::Eyes => world.eyes(entity),
            Self::UnturnedEyes => unturned().or_else(|| world.eyes(entity)),
        };
        eyes.map_or_else(|| world.anchor(entity), Transform::at)
    }
}
