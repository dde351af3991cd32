//! The order of solving: what a constraint depends on comes first.
//!
//! All looks come first, and read their targets before any is solved. If one looks at something that a pose moves, all is solved twice.

use std::ops::Range;

use glam::{Affine3A, Quat, Vec3A};
use hecs::Entity;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::goals::{Goals, Meant};
use super::limbs::{self, Grasp};
use super::look::{self, Aim};
use super::posed::{Posed, facing};
use super::{Constraints, alone, stride};
use crate::animation::{Animator, Constraint, Skeleton, socket};
use crate::transform::Constrained;
use crate::{Transform, World};

/// How long a chain of dependencies is followed.
const MAX_DEPTH: usize = 64;
/// The depth that a search gives if it met nothing that was under way.
const NO_CIRCLE: usize = usize::MAX;

/// A resource, kept so that a step allocates nothing.
#[derive(Default)]
struct Solver {
    actors: Vec<Actor>,
    indices: FxHashMap<Entity, usize>,
    /// Those that were solved [`alone`], and are no actors.
    solved: Vec<Entity>,
    /// One for each look, in order, with its point in the world.
    aims: Vec<Option<Aim>>,
    is_posing: bool,
    /// Grows whenever joints move, which is when an attachment has to be placed again.
    epoch: u64,
}

struct Actor {
    entity: Entity,
    /// Taken out of the world meanwhile.
    own: Constraints,
    aims: Range<usize>,
    has_face: bool,
    is_placed: bool,
    to_model: Affine3A,
    reach: Progress,
    place: Progress,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Waiting,
    /// At this depth of the search.
    UnderWay(usize),
    /// In this epoch.
    Done(u64),
}

/// Solves the constraints of the entities that are `chosen`.
pub(in crate::animation) fn solve(
    world: &mut World,
    chosen: impl Fn(&Constraints, Option<&Skeleton>) -> bool,
) {
    while let Some((entity, _)) =
        world.ecs.query_mut::<(Entity, &Constrained)>().without::<&Constraints>().into_iter().next()
    {
        world.ecs.remove_one::<Constrained>(entity).ok();
    }
    if world.ecs.query_mut::<&Constraints>().into_iter().len() == 0 {
        return;
    }
    let mut solver: Solver = std::mem::take(world.resource_or_default());
    solver.indices.clear();
    type Rig<'a> = (&'a mut Skeleton, Option<&'a Animator>);
    for (entity, own, rig, moved) in
        &mut world.ecs.query::<(Entity, &mut Constraints, Option<Rig<'_>>, Option<&Constrained>)>()
    {
        let skeleton = rig.as_ref().map(|it| &*it.0);
        if (own.is_dirty || !own.list.is_empty() || moved.is_some()) && chosen(own, skeleton) {
            let has_joint = |it: &Constraint| matches!(it, Constraint::Look { joint: Some(_), .. });
            let has_face = skeleton
                .is_some_and(|it| it.model.body().head.is_some() || own.list.iter().any(has_joint));
            if let Some((skeleton, Some(animator))) = rig.filter(|_| has_face && moved.is_none())
                && alone::solve(world, entity, own, skeleton, animator)
            {
                solver.solved.push(entity);
                continue;
            }
            let is_placed = moved.is_some()
                || !has_face
                || own.list.iter().any(|it| matches!(it, Constraint::Attach { .. }));
            let (own, reach, place) = (std::mem::take(own), Progress::Waiting, Progress::Waiting);
            solver.indices.insert(entity, solver.actors.len());
            solver.actors.push(Actor {
                entity,
                own,
                aims: 0..0,
                has_face,
                is_placed,
                to_model: Affine3A::IDENTITY,
                reach,
                place,
            });
        }
    }
    solver.solved.drain(..).for_each(|entity| socket::follow(world, entity));
    solver.actors.iter_mut().for_each(|actor| actor.own.note_losses(&world.ecs, world.clock.now()));
    solver.animate_all(world);
    if solver.aim_all(world, false) {
        solver.pose_all(world);
        solver.aim_all(world, true);
        solver.animate_all(world);
    }
    solver.pose_all(world);
    for Actor { entity, mut own, .. } in solver.actors.drain(..) {
        own.finish();
        world.get_mut(entity).into_iter().for_each(|slot| *slot = std::mem::take(&mut own));
    }
    *world.resource_or_default() = solver;
}

impl Solver {
    fn animate_all(&mut self, world: &mut World) {
        for Actor { entity, own, reach, .. } in &mut self.actors {
            (*reach, own.is_in_circle) = (Progress::Waiting, false);
            let Ok((skeleton, animator)) =
                world.ecs.query_one_mut::<(&mut Skeleton, &Animator)>(*entity)
            else {
                continue;
            };
            if skeleton.stale || own.list.iter().any(stride::changes_animation) {
                let clips = animator.clips().clone();
                world
                    .ecs
                    .get::<&mut Skeleton>(*entity)
                    .into_iter()
                    .for_each(|mut it| stride::animate(world, &mut it, &clips, &own.list));
                socket::follow(world, *entity);
            }
        }
        self.place_all(world);
    }

    fn place_all(&mut self, world: &mut World) {
        self.epoch += 1;
        (0..self.actors.len()).for_each(|index| _ = self.place(world, index, 0));
    }

    fn pose_all(&mut self, world: &mut World) {
        for Actor { entity, own, aims, has_face, to_model, .. } in &mut self.actors {
            *to_model = world.world_transform(*entity).inverse();
            if let Some(skeleton) =
                world.get_mut::<Skeleton>(*entity).filter(|_| *has_face && !own.list.is_empty())
            {
                let aims = self.aims[aims.clone()].iter().flatten().copied();
                look::solve(
                    skeleton,
                    &own.list,
                    &mut SmallVec::<[_; 4]>::from_iter(aims),
                    to_model,
                );
                socket::follow(world, *entity);
            }
        }
        (self.is_posing, self.epoch) = (true, self.epoch + 1);
        (0..self.actors.len()).for_each(|index| _ = self.reach(world, index, 0));
        self.place_all(world);
        self.is_posing = false;
    }

    /// Reads the points of looks, and says whether a pose may move any. `again` reads only those.
    fn aim_all(&mut self, world: &World, again: bool) -> bool {
        let (mut count, mut is_moved) = (0, false);
        for index in 0..self.actors.len() {
            let first = count;
            for at in 0..self.actors[index].own.list.len() {
                let Constraint::Look { at: goal, .. } = self.actors[index].own.list[at] else {
                    continue;
                };
                let is_carried = |it| {
                    world.is_socket(it)
                        || self.indices.get(&it).is_some_and(|&at| self.actors[at].is_placed)
                };
                let follows_pose =
                    goal.targets.iter().flatten().any(|&it| world.lineage(it).any(is_carried));
                self.aims.resize(self.aims.len().max(count + 1), None);
                if follows_pose || !again {
                    let meant = if again { Meant::Eyes } else { Meant::UnturnedEyes };
                    self.aims[count] = self.goals(world, index).aim(at, meant);
                }
                (count, is_moved) =
                    (count + 1, is_moved || follows_pose && self.actors[index].has_face);
            }
            self.actors[index].aims = first..count;
        }
        is_moved
    }

    /// Solves what the places of these entities depend on. This and the next two give the least depth
    /// at which they met something under way.
    fn settle(&mut self, world: &mut World, entities: [Option<Entity>; 2], depth: usize) -> usize {
        let mut met = NO_CIRCLE;
        for entity in entities.into_iter().flatten().filter(|_| depth < MAX_DEPTH) {
            let mut next = Some(entity);
            while let Some(entity) = next {
                next = world.parent(entity);
                if let Some(&index) = self.indices.get(&entity) {
                    met = met.min(self.place(world, index, depth));
                }
                let owner = next.and_then(|it| self.indices.get(&it)).filter(|_| self.is_posing);
                if let Some(&index) =
                    owner.filter(|&&index| is_on_limb(world, entity, &self.actors[index].own.list))
                {
                    met = met.min(self.reach(world, index, depth));
                }
            }
        }
        met
    }

    fn place(&mut self, world: &mut World, index: usize, depth: usize) -> usize {
        let Actor { entity, place, has_face, is_placed, .. } = self.actors[index];
        match place {
            _ if !is_placed || place == Progress::Done(self.epoch) => return NO_CIRCLE,
            Progress::UnderWay(depth) => return depth,
            _ => self.actors[index].place = Progress::UnderWay(depth),
        }
        let mut met = self.settle(world, [world.parent(entity), None], depth + 1);
        let own = world.get::<Transform>(entity).map_or(Transform::IDENTITY, |it| *it);
        let (mut local, list) = (None, std::mem::take(&mut self.actors[index].own.list));
        for constraint in &list {
            let Constraint::Attach { to, offset, weight } = constraint else { continue };
            met = met.min(self.settle(world, to.targets, depth + 1));
            self.actors[index].own.is_in_circle |= met <= depth && !self.is_posing;
            let Some((holder, left)) = self.goals(world, index).locate(to, Meant::Anchor) else {
                continue;
            };
            let (space, local) = (parent_space(world, entity), local.get_or_insert(own));
            local.position = local.position.lerp(
                space.transform_point3(holder.position + holder.rotation * offset.0),
                weight * left,
            );
            local.rotation = local.rotation.slerp(
                Transform::from_affine(space).rotation * holder.rotation * offset.1,
                weight * left,
            );
        }
        local.take_if(|_| self.actors[index].own.is_in_circle);
        for constraint in list.iter().filter(|_| !has_face) {
            let Constraint::Look { at, weights, .. } = constraint else { continue };
            let Some((target, left)) = self.goals(world, index).locate(at, Meant::Eyes) else {
                continue;
            };
            let (space, local) = (parent_space(world, entity), local.get_or_insert(own));
            let way = space.transform_point3(target.position) - local.position;
            let turn = facing(way.into(), space.transform_vector3a(Vec3A::Y))
                * facing(world.forward(entity).into(), Vec3A::Y).transpose();
            local.rotation = local.rotation.slerp(Quat::from_mat3a(&turn), weights[1] * left);
        }
        match (local.filter(|it| it.to_affine().is_finite()), world.get_mut::<Constrained>(entity))
        {
            (Some(local), Some(Constrained(placed))) => *placed = local,
            (Some(local), None) => _ = world.ecs.insert_one(entity, Constrained(local)),
            (None, Some(_)) => _ = world.ecs.remove_one::<Constrained>(entity),
            (None, None) => {}
        }
        (self.actors[index].own.list, self.actors[index].place) =
            (list, Progress::Done(self.epoch));
        if met < depth { met } else { NO_CIRCLE }
    }

    fn reach(&mut self, world: &mut World, index: usize, depth: usize) -> usize {
        let Actor { entity, reach, .. } = self.actors[index];
        match reach {
            Progress::Waiting => self.actors[index].reach = Progress::UnderWay(depth),
            Progress::UnderWay(depth) => return depth,
            Progress::Done(_) => return NO_CIRCLE,
        }
        let mut met = self.settle(world, [Some(entity), None], depth + 1);
        let is_carried = world
            .lineage(entity)
            .any(|it| self.indices.get(&it).is_some_and(|&at| self.actors[at].is_placed));
        let to_model = if is_carried {
            world.world_transform(entity).inverse()
        } else {
            self.actors[index].to_model
        };
        let mut grasps = SmallVec::<[Grasp; 4]>::new();
        for at in 0..self.actors[index].own.list.len() {
            let Constraint::Reach { to, .. } = self.actors[index].own.list[at] else {
                continue;
            };
            let mut found = self.goals(world, index).locate(&to, Meant::Anchor);
            if to.targets[0].is_some() {
                // In a circle, targets are read before any of it is solved.
                let circle = self.settle(world, to.targets, depth + 1);
                if circle > depth {
                    found = self.goals(world, index).locate(&to, Meant::Anchor);
                }
                met = met.min(circle);
            }
            grasps.extend(found.and_then(|it| self.goals(world, index).grasp(at, it, &to_model)));
        }
        if !grasps.is_empty()
            && let Some(skeleton) = world.get_mut::<Skeleton>(entity)
        {
            limbs::solve(&mut Posed::new(skeleton), &self.actors[index].own.list, &mut grasps);
            socket::follow(world, entity);
            self.epoch += 1;
        }
        self.actors[index].reach = Progress::Done(self.epoch);
        if met < depth { met } else { NO_CIRCLE }
    }

    fn goals<'a>(&'a mut self, world: &'a World, index: usize) -> Goals<'a> {
        let Constraints { list, sightings, .. } = &mut self.actors[index].own;
        Goals { world, list, sightings, space: None }
    }
}

/// Whether an entity follows a joint that one of these reaches moves.
fn is_on_limb(world: &World, entity: Entity, list: &[Constraint]) -> bool {
    let Some((owner, node)) = world.socket_node(entity) else { return false };
    let Some(skeleton) = world.get::<Skeleton>(owner) else { return false };
    let (model, body) = (skeleton.model(), skeleton.model().body());
    let limbs = list.iter().filter_map(|it| {
        if let Constraint::Reach { limb, .. } = it { body.limb(model, limb) } else { None }
    });
    let mut moved = limbs.flat_map(|limb| [limb.joints[1], limb.joints[2]]);
    moved.any(|joint| body.subtrees[joint].contains(&body.subtrees[model.nodes[node].joint].start))
}

/// From the world's space to that of an entity's parent.
fn parent_space(world: &World, entity: Entity) -> Affine3A {
    world
        .parent(entity)
        .map_or(Affine3A::IDENTITY, |parent| world.world_transform(parent).inverse())
}
