//! What a framed shot is of, and how much of the picture each size gives it.

use cueline_engine::animation::{Figure, Skeleton};
use cueline_engine::glam::{Affine3A, Vec3};
use cueline_engine::screen::Letterbox;
use cueline_engine::visual::Bounds;
use cueline_engine::{Entity, Time, World};

/// For a thing that is no character: the picture's height at each size, against the thing's own.
const THING_SIZES: [f32; 5] = [0.6, 1.05, 1.4, 1.9, 4.5];

/// What a rig may ask of the scene.
pub(super) trait Set {
    /// From the director's space to the world's.
    fn space(&mut self) -> Affine3A;

    /// Where a target is in the world, lagging by `damping`; `None` if it cannot be found.
    fn locate(&mut self, target: &str, damping: Time) -> Option<Vec3>;

    fn subject(&mut self, target: &str) -> Option<Subject>;

    fn picture(&self) -> Picture;
}

/// The part of the picture that a letterbox leaves.
#[derive(Clone, Copy)]
pub(super) struct Picture {
    pub aspect: f32,
    /// Its share of the whole height.
    pub share: f32,
}

impl Picture {
    pub fn new(aspect: f32, letterbox: Option<Letterbox>) -> Self {
        let share =
            letterbox.map_or(1.0, |it| 1.0 - it.amount * (1.0 - aspect / it.aspect).max(0.0));
        Self { aspect: aspect / share, share }
    }
}

/// In the world.
#[derive(Clone, Copy)]
pub(super) struct Subject {
    /// A character's eyes, a joint, or the middle of anything else.
    pub point: Vec3,
    /// Level, and of unit length.
    pub facing: Vec3,
    /// Half the width of its head, or of the whole of a thing.
    pub radius: f32,
    pub has_face: bool,
    /// For each size, how far the picture goes above its point, and below.
    extents: [[f32; 2]; 5],
}

impl Subject {
    /// `body` is `entity`, or the model whose joint that is. It is at `matrix`, and counts as facing as
    /// it does in `facing`. `eyes` are in its own space, if not where its clips now have them.
    pub fn of(
        world: &World,
        (entity, body): (Entity, Entity),
        matrix: Affine3A,
        facing: Affine3A,
        eyes: Option<Vec3>,
    ) -> Self {
        let facing =
            facing.transform_vector3(world.forward(body)).with_y(0.0).normalize_or(Vec3::Z);
        let from_now = matrix * world.world_transform(body).inverse();
        let figure = world.get::<Skeleton>(body).and_then(|it| it.model().figure());
        let animated = figure.and_then(|_| world.animated_pose(body)?.eyes());
        let whole = match figure.zip(eyes.or(animated)) {
            Some((figure, eyes)) => {
                let floor = matrix.transform_point3(Vec3::Y * figure.soles).y;
                Self::character(
                    matrix.transform_point3(eyes),
                    facing,
                    figure,
                    matrix.y_axis.length(),
                    floor,
                )
            }
            None => {
                let placed = |it| {
                    Some(world.own_bounds(it)?.transformed(&(from_now * world.world_transform(it))))
                };
                let bounds = Some(world.subtree(body).filter_map(placed).collect::<Bounds>());
                Self::thing(
                    bounds
                        .filter(|it| it.is_real())
                        .unwrap_or(Bounds::point(matrix.translation).grown(0.5)),
                    facing,
                )
            }
        };
        if entity == body {
            return whole;
        }
        let bob = eyes
            .zip(animated)
            .map_or(Vec3::ZERO, |(steady, now)| matrix.transform_vector3(now - steady));
        whole.at_joint(Vec3::from((from_now * world.world_transform(entity)).translation) - bob)
    }

    /// `floor` is the height of the ground under it.
    fn character(eyes: Vec3, facing: Vec3, figure: Figure, scale: f32, floor: f32) -> Self {
        let drop = |height: f32| (figure.eyes - height).abs() * scale;
        let (crown, chin, hips) = (drop(figure.crown), drop(figure.chin), drop(figure.hips));
        let chest = drop(figure.shoulders) + 0.36 * (hips - drop(figure.shoulders));
        let feet = (eyes.y - floor).max(hips);
        // The eyes go on the upper third, unless a large head needs more room.
        let thirds =
            |below: f32, most: f32| [(below / 2.0).max((1.15 * crown).min(most * below)), below];
        let extents = [
            thirds(1.5 * chin, 0.6),
            thirds(chest, 0.8),
            [(0.36 * hips).max(1.25 * crown), 1.04 * hips],
            [crown + 0.14 * (crown + feet), feet + 0.09 * (crown + feet)],
            [crown + 0.85 * (crown + feet), feet + 0.6 * (crown + feet)],
        ];
        Self { point: eyes, facing, radius: 0.45 * (crown + chin), has_face: true, extents }
    }

    /// A joint of a character, which is framed at that character's sizes.
    fn at_joint(self, point: Vec3) -> Self {
        let extents = self.extents.map(|[above, below]| [(above + below) / 2.0; 2]);
        Self { point, has_face: false, extents, ..self }
    }

    fn thing(bounds: Bounds, facing: Vec3) -> Self {
        let half = bounds.half_size().max(Vec3::splat(1e-3).into());
        let radius = libm::hypotf(half.x, half.z) * 0.8;
        let extents = THING_SIZES.map(|size| [size * half.y.max(0.6 * radius); 2]);
        Self { point: bounds.centre().into(), facing, radius, has_face: false, extents }
    }

    /// At a size from 0, extremely close, to 4, wide.
    pub fn extent(&self, size: f32) -> [f32; 2] {
        let at = (size as usize).min(3);
        let (from, to) = (self.extents[at], self.extents[at + 1]);
        [0, 1].map(|it| (from[it] + (to[it] - from[it]) * (size - at as f32)).max(1e-4))
    }
}
