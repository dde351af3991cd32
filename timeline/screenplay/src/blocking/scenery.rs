//! Ways round the things that stand on a set.

use cueline_engine::animation::Skeleton;
use cueline_engine::glam::{Affine3A, Vec3, Vec3A};
use cueline_engine::visual::Bounds;
use cueline_engine::{Entity, World};

use crate::set::Set;

/// A way is looked for among this many things, the nearest first.
const MAX_OBSTACLES: usize = 32;

/// What may stand in one walker's way.
pub(super) struct Scenery<'a> {
    world: &'a World,
    obstacles: Vec<Obstacle>,
    /// The heights above the ground at which it bumps into things.
    heights: [f32; 2],
}

struct Obstacle {
    entity: Entity,
    /// From the world to a level space that is turned as it is.
    to_own: Affine3A,
    bounds: Bounds,
    /// How far the walker keeps from it.
    room: f32,
}

impl<'a> Scenery<'a> {
    /// Leaves out characters, the goal, and whatever surrounds either of the walk's `ends`.
    pub fn new(set: &'a Set, who: usize, goal: usize, ends: [Vec3; 2]) -> Self {
        let (world, walker, goal) = (set.world(), &set.parts[who], set.parts[goal].entity);
        let heights = [0.25, 0.9].map(|it| it * walker.eyes.unwrap_or(1.6));
        let moves = |it| it == goal || it == walker.entity || world.eyes(it).is_some();
        let obstacle = |entity| {
            let (own, matrix) = (world.own_bounds(entity)?, world.world_transform(entity));
            let yaw = libm::atan2f(matrix.x_axis.z, matrix.x_axis.x);
            let to_own = Affine3A::from_rotation_y(yaw);
            let bounds = own.transformed(&(to_own * matrix));
            let [one, other] = ends.map(|end| {
                let end = to_own.transform_point3a(end.into());
                (bounds.min - end).max(end - bounds.max).with_y(0.0).max_element()
            });
            let is_level = bounds.max.y > ends[0].y.max(ends[1].y) + heights[0]
                && bounds.min.y < ends[0].y.min(ends[1].y) + heights[1];
            let room = walker.radius.min(0.9 * one.min(other));
            (is_level
                && room > 0.0
                && world.is_enabled(entity)
                && !world.lineage(entity).any(moves))
            .then_some((one + other, Obstacle { entity, to_own, bounds, room }))
        };
        let mut all = Vec::from_iter(world.entities().filter_map(obstacle));
        all.sort_by(|one, other| one.0.total_cmp(&other.0));
        let obstacles = all.into_iter().take(MAX_OBSTACLES).map(|it| it.1).collect();
        Self { world, obstacles, heights }
    }

    /// The shortest way, with both its ends. It is straight if there is no clear one.
    pub fn way(&self, from: Vec3, to: Vec3) -> Vec<Vec3> {
        let corners = self.obstacles.iter().flat_map(|it| it.corners(from.y));
        // Dijkstra's search, from the end back. Each open point has its way on and that way's length.
        let mut open = Vec::from_iter(corners.chain([from]).map(|it| (it, Vec::new(), f32::MAX)));
        let (mut way, mut length) = (vec![to], 0.0);
        while way.len() == 1 || way[0] != from {
            for (point, onward, best) in &mut open {
                let through = length + point.distance(way[0]);
                if through < *best && self.is_clear(*point, way[0]) {
                    (*onward, *best) = ([&[*point], &way[..]].concat(), through);
                }
            }
            let estimate = |at: usize| open[at].2 + open[at].0.distance(from);
            let reached = (0..open.len()).filter(|&at| open[at].2 < f32::MAX);
            let Some(next) = reached.min_by(|&a, &b| estimate(a).total_cmp(&estimate(b))) else {
                return vec![from, to];
            };
            (_, way, length) = open.swap_remove(next);
        }
        way
    }

    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let aside = (to - from).cross(Vec3::Y).normalize_or_zero();
        !self.obstacles.iter().any(|it| {
            // A model's box may be mostly air, as an arch's or a tree's is.
            let is_hit = |height: f32, side: f32| {
                let start = from + Vec3::Y * height + aside * side * it.room;
                self.world.hits(it.entity, start, to - from).iter().any(|hit| hit.along < 1.0)
            };
            it.is_crossed(from, to)
                && (self.world.get::<Skeleton>(it.entity).is_none()
                    || self
                        .heights
                        .iter()
                        .any(|&up| [-1.0, 0.0, 1.0].iter().any(|&by| is_hit(up, by))))
        })
    }
}

impl Obstacle {
    fn footprint(&self, room: f32) -> Bounds {
        let margin = Vec3A::new(room, 1e6, room);
        Bounds { min: self.bounds.min - margin, max: self.bounds.max + margin }
    }

    fn is_crossed(&self, from: Vec3, to: Vec3) -> bool {
        let [from, to] = [from, to].map(|it| self.to_own.transform_point3a(it.into()));
        self.footprint(self.room).entry(from, to - from).is_some_and(|along| along < 1.0)
    }

    /// They stand off a little, since a path curves between its points.
    fn corners(&self, ground: f32) -> [Vec3; 4] {
        let (Bounds { min, max }, to_world) =
            (self.footprint(1.4 * self.room), self.to_own.inverse());
        [(min.x, min.z), (min.x, max.z), (max.x, min.z), (max.x, max.z)]
            .map(|(x, z)| to_world.transform_point3(Vec3::new(x, ground, z)))
    }
}
