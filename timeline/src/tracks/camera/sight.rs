//! What a shot sees at one time, for the supervisor.

use cueline_engine::animation::Skeleton;
use cueline_engine::glam::{Affine3A, Vec3, Vec3A};
use cueline_engine::scene::{Camera, View};
use cueline_engine::visual::{Bounds, Material, Shape, ShapeKind};
use cueline_engine::{Entity, Time, Transform, World};

use super::Source;
use super::subject::{Picture, Set, Subject};
use crate::tracks::Drives;

/// What lies this far along the way to a subject, or further, is a part of it.
const NEARLY: f32 = 0.98;

pub(super) struct Sight {
    pub view: View,
    /// The subjects that the shot names, or else the character nearest to the middle of its picture.
    pub subjects: Vec<(Entity, Subject)>,
    /// The character whose shoulder it looks past.
    pub over: Option<(Entity, Subject)>,
    /// The path of a subject that is out of the picture; of one that is hidden, with that of what hides
    /// it; and of what the camera is inside.
    pub outside: Option<String>,
    pub hidden: Option<[String; 2]>,
    pub within: Option<String>,
}

/// A scene that stands still.
struct Still<'a, 'b>(&'a mut Drives<'b>);

impl Still<'_, '_> {
    fn named(&mut self, target: &str) -> Option<(Entity, Subject)> {
        let entity = self.0.find(target)?;
        Some((entity, subject(self.0.world, entity)))
    }
}

impl Set for Still<'_, '_> {
    fn space(&mut self) -> Affine3A {
        self.0.world.world_transform(self.0.director)
    }

    fn locate(&mut self, target: &str, _: Time) -> Option<Vec3> {
        self.0.find(target).map(|it| self.0.world.world_transform(it).translation.into())
    }

    fn subject(&mut self, target: &str) -> Option<Subject> {
        self.named(target).map(|it| it.1)
    }

    fn picture(&self) -> Picture {
        Picture::new(self.0.world.aspect(), None)
    }
}

fn subject(world: &World, entity: Entity) -> Subject {
    let body = world.parent(entity).filter(|_| world.is_socket(entity)).unwrap_or(entity);
    let matrix = world.world_transform(body);
    Subject::of(world, (entity, body), matrix, matrix, None)
}

impl Sight {
    pub fn new(
        camera: &Source,
        time: Time,
        drives: &mut Drives<'_>,
        switched: &[Entity],
    ) -> Option<Self> {
        let mut set = Still(drives);
        let (view, named) = match camera {
            Source::Rig(rig) => (
                rig.framing(time, &mut set)?.view,
                rig.composition().and_then(|it| it.subjects.latest(time)),
            ),
            Source::Entity(target) => {
                let (entity, world) = (set.0.find(target)?, &*set.0.world);
                let Transform { position, rotation, .. } =
                    Transform::from_affine(world.world_transform(entity));
                (
                    View::new(
                        position,
                        rotation,
                        world.field_of_view(entity).unwrap_or(Camera::default().fov),
                    ),
                    None,
                )
            }
        };
        let watched = if let Source::Rig(rig) = camera { rig.watched() } else { None };
        let names = named.iter().flat_map(|it| &it.frame).chain(watched);
        let mut subjects = Vec::from_iter(names.filter_map(|it| set.named(it)));
        let (over, world) = (named.and_then(|it| set.named(it.over.as_ref()?)), &*set.0.world);

        // 1 is the picture's edge.
        let off_centre = |point: Vec3| {
            let Vec3 { x, y, z } = view.rotation.inverse() * (point - view.position);
            (x.abs() / world.aspect()).max(y.abs())
                / (-z * libm::tanf(view.fov.to_radians() / 2.0)).max(1e-9)
        };
        let is_there = |&it: &Entity| {
            world.is_enabled(it) && world.lineage(it).all(|it| !switched.contains(&it))
        };
        let solids = Vec::from_iter(
            world
                .entities()
                .filter_map(|it| Some((it, solid(world, it)?)))
                .filter(|it| is_there(&it.0)),
        );
        let models =
            Vec::from_iter(world.entities().filter(|&it| is_scenery(world, it)).filter(is_there));
        let in_the_way = |to: Vec3, own: Option<Entity>| {
            let is_other = |&it: &Entity| {
                own.is_none_or(|own| {
                    world.lineage(it).all(|it| it != own)
                        && world.lineage(own).all(|above| above != it)
                })
            };
            let boxes = solids.iter().filter(|it| {
                is_other(&it.0) && meets(it.1, world.world_transform(it.0), [view.position, to])
            });
            let covers = |&it: &Entity| match own {
                Some(_) => world
                    .hits(it, view.position, to - view.position)
                    .iter()
                    .any(|it| !it.is_unseen && it.along < NEARLY),
                None => encloses(world, it, view.position),
            };
            boxes
                .map(|it| it.0)
                .chain(models.iter().copied().filter(is_other).filter(covers))
                .next()
                .map(|it| world.path(it))
        };
        let outside = subjects.iter().find(|it| {
            off_centre(it.1.point) > 1.0
                && (named.is_some()
                    || off_centre(world.world_transform(it.0).translation.into()) > 1.0)
        });
        let (outside, within) =
            (outside.map(|it| world.path(it.0)), in_the_way(view.position, None));
        let hidden = subjects.iter().find_map(|(entity, it)| {
            Some([world.path(*entity), in_the_way(it.point, Some(*entity))?])
        });
        if subjects.is_empty() {
            let cast = solids
                .iter()
                .filter(|it| world.get::<Skeleton>(it.0).is_some())
                .map(|it| (it.0, subject(world, it.0)));
            let faces = cast.filter(|(_, it)| {
                off_centre(it.point) < 1.0 && it.facing.dot(view.forward()) < 0.3
            });
            subjects.extend(faces.min_by(|one, other| {
                off_centre(one.1.point).total_cmp(&off_centre(other.1.point))
            }));
        }
        Some(Self { view, subjects, over, outside, hidden, within })
    }

    /// The picture's height at a point.
    pub fn height_at(&self, point: Vec3) -> f32 {
        point.distance(self.view.position) * libm::tanf(self.view.fov.to_radians() / 2.0)
    }
}

/// A box in an entity's own space that is surely inside it: that of an opaque shape, or a character's trunk and head.
fn solid(world: &World, entity: Entity) -> Option<Bounds> {
    if let Some(shape) = world.get::<Shape>(entity) {
        let half = Vec3A::from(shape.size.abs() / 2.0)
            * match shape.kind {
                ShapeKind::Box => Vec3A::ONE,
                ShapeKind::Plane => Vec3A::new(1.0, 0.0, 1.0),
                ShapeKind::Cylinder => Vec3A::new(0.7, 1.0, 0.7),
                ShapeKind::Sphere => Vec3A::splat(0.57),
                _ => Vec3A::new(0.18, 0.5, 0.18),
            };
        return is_opaque(world, entity).then_some(Bounds { min: -half, max: half });
    }
    let (figure, eyes) =
        (world.get::<Skeleton>(entity)?.model().figure()?, world.animated_pose(entity)?.eyes()?);
    let (radius, middle) = (0.35 * (figure.crown - figure.chin), Vec3A::from(eyes));
    let middle = middle - Vec3A::Z * radius;
    Some(
        Bounds::point(middle)
            .union(Bounds::point(middle - Vec3A::Y * (figure.eyes - figure.hips)))
            .grown(radius),
    )
}

/// Whether the line between two points of the world passes through a box that is at `matrix`.
fn meets(bounds: Bounds, matrix: Affine3A, ends: [Vec3; 2]) -> bool {
    let [from, to] = ends.map(|it| matrix.inverse().transform_point3a(it.into()));
    bounds.entry(from, to - from).is_some_and(|along| along <= NEARLY)
}

/// Whether a point sees only the backs of a model's surfaces, whichever way it looks.
fn encloses(world: &World, model: Entity, point: Vec3) -> bool {
    [Vec3::Y, Vec3::X, Vec3::Z].into_iter().flat_map(|way| [way, -way]).all(|way| {
        let nearest = world
            .hits(model, point, way)
            .into_iter()
            .min_by(|one, other| one.along.total_cmp(&other.along));
        nearest.is_some_and(|it| it.is_unseen)
    })
}

fn is_opaque(world: &World, entity: Entity) -> bool {
    world
        .get::<Material>(entity)
        .is_none_or(|it| !it.additive && it.opacity >= 1.0 && it.color.srgba().w >= 1.0)
}

fn is_scenery(world: &World, entity: Entity) -> bool {
    world.get::<Skeleton>(entity).is_some_and(|it| !it.model().is_humanoid())
        && is_opaque(world, entity)
}
