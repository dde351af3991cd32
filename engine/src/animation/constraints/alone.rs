//! Characters whose goals no constraint can move.
//!
//! They need no order, so each is posed and solved in one visit, while its joints are in the cache.

use hecs::{Entity, Or};
use smallvec::SmallVec;

use super::goals::{Goals, Meant};
use super::limbs::{self, Grasp};
use super::look::{self, Aim};
use super::posed::Posed;
use super::{Constraints, stride};
use crate::World;
use crate::animation::socket::Socket;
use crate::animation::{Animator, Constraint, Goal, Skeleton};

/// Solves a character, or answers false if it has to wait on another.
///
/// It reads no `Skeleton` or `Constraints` of an entity that has `Constraints`, so those may be borrowed.
pub(super) fn solve(
    world: &World,
    entity: Entity,
    own: &mut Constraints,
    skeleton: &mut Skeleton,
    animator: &Animator,
) -> bool {
    if !is_alone(world, entity, &own.list) {
        return false;
    }
    own.note_losses(&world.ecs, world.clock.now());
    stride::animate(world, skeleton, animator.clips(), &own.list);
    let (list, to_world) = (&own.list, world.world_transform(entity));
    let (to_model, space) = (to_world.inverse(), Some((entity, to_world)));
    let mut goals = Goals { world, list, sightings: &mut own.sightings, space };

    let (mut aims, mut grasps) = (SmallVec::<[Aim; 4]>::new(), SmallVec::<[Grasp; 4]>::new());
    for at in 0..list.len() {
        if let Some(aim) = goals.aim(at, Meant::Eyes) {
            aims.push(aim);
        }
    }
    for (at, constraint) in list.iter().enumerate() {
        if let Constraint::Reach { to, .. } = constraint
            && let Some(found) = goals.locate(to, Meant::Anchor)
            && let Some(grasp) = goals.grasp(at, found, &to_model)
        {
            grasps.push(grasp);
        }
    }
    look::solve(skeleton, list, &mut aims, &to_model);
    limbs::solve(&mut Posed::new(skeleton), list, &mut grasps);
    own.is_in_circle = false;
    own.finish();
    true
}

fn is_alone(world: &World, entity: Entity, list: &[Constraint]) -> bool {
    let may_move = |it| world.ecs.satisfies::<Or<&Socket, &Constraints>>(it);
    let is_still = |it: Option<Entity>| it.is_none_or(|it| !world.lineage(it).any(may_move));
    let parent = world.parent(entity);
    let is_fixed = |&Goal { targets, space, .. }: &Goal| {
        is_still(targets[0])
            && is_still(targets[1])
            && (space == Some(entity) || space == parent || is_still(space))
    };
    let waits = |constraint: &Constraint| match constraint {
        Constraint::Look { at, .. } => !is_fixed(at),
        Constraint::Reach { to, hint, .. } => !(is_fixed(to) && hint.as_ref().is_none_or(is_fixed)),
        Constraint::Attach { .. } => true,
        Constraint::Joint { .. } | Constraint::Stride(_) => false,
    };
    !list.is_empty() && !list.iter().any(waits) && is_still(parent)
}
