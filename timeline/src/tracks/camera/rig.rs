//! Cameras that are written within their shots.

use std::ops::Range;
use std::sync::Arc;

use cueline_engine::animation::{Curve, Ease, Key};
use cueline_engine::assets::Fields;
use cueline_engine::format::Record;
use cueline_engine::glam::{Affine3A, Quat, Vec3};
use cueline_engine::properties::{Animatable, Value};
use cueline_engine::scene::{Camera, View};
use cueline_engine::{Diagnostic, Time, Transform};

use super::Framing;
use super::format::{Dolly, RigFormat, TetherFormat};
use super::path::Path;

/// What a rig may ask of the scene.
pub(super) trait Set {
    /// From the director's space to the world's.
    fn space(&mut self) -> Affine3A;

    /// Where a target is in the world, lagging by `damping`; `None` if it cannot be found.
    fn locate(&mut self, target: &str, damping: Time) -> Option<Vec3>;
}

/// A camera written in place, in its director's space.
pub(super) struct Rig {
    range: Range<Time>,
    mount: Mount,
    aim: Aim,
    fov: f32,
    ease: Ease,
    positions: Keys,
    points: Keys,
    fovs: Keys,
}

enum Mount {
    Fixed(Vec3),
    Dolly(Path),
    Follow(Tether),
}

enum Aim {
    Rotation(Quat),
    Point(Vec3),
    Entity(Tether),
    /// Along a dolly's path.
    Ahead,
}

/// A point that keeps to an entity.
#[derive(Clone)]
struct Tether {
    target: Arc<str>,
    offset: Vec3,
    damping: Time,
}

/// The keys for one of a rig's three channels, and the time of the first.
struct Keys(Option<(Time, Curve)>);

impl Rig {
    pub fn read(fields: &mut Fields<'_>, range: Range<Time>) -> Result<Self, Diagnostic> {
        let rig = RigFormat::from_fields(fields)?;
        let mount = match (rig.position, rig.dolly, rig.follow) {
            (position, None, None) => Mount::Fixed(position.unwrap_or_default()),
            (None, Some(Dolly { points, closed, tension }), None) => Mount::Dolly(Path::new(
                points.iter().map(|it| it.as_dvec3()).collect(),
                closed,
                tension,
            )),
            (None, None, Some(tether)) => {
                Mount::Follow(Tether::new(tether, Vec3::new(0.0, 3.0, 8.0)))
            }
            _ => {
                let message = "a rig has only one of `position`, `dolly` and `follow`";
                return Err(fields.whole().fault(message));
            }
        };
        let aim = match (rig.look_at, rig.rotation, &mount) {
            (Some(both), Some(_), _) => {
                return Err(both.fault("a rig has `lookAt` or `rotation`, not both"));
            }
            (Some(point), ..) if point.list().is_ok() => Aim::Point(point.read()?),
            (Some(entity), ..) => Aim::Entity(Tether::new(entity.read()?, Vec3::ZERO)),
            (None, None, Mount::Follow(tether)) => {
                Aim::Entity(Tether { offset: Vec3::ZERO, ..tether.clone() })
            }
            (None, None, Mount::Dolly(_)) => Aim::Ahead,
            (None, rotation, _) => Aim::Rotation(rotation.unwrap_or_default()),
        };
        let keys = rig.keys.read(|key, _| {
            let [position, point] = [key.position, key.look_at].map(|it| it.map(Value::Vec3));
            Ok((key.at.t, [position, point, key.fov.map(|fov| fov.to_value())], key.ease))
        });
        let [positions, points, fovs] = [0, 1, 2].map(|channel| {
            let own = keys
                .iter()
                .filter_map(|(time, values, ease)| Some((*time, values[channel].clone()?, *ease)));
            let first = own.clone().map(|(time, ..)| time).min();
            Keys(first.zip(Curve::new(
                own.map(|(time, value, ease)| Key::new(time, value, ease)).collect(),
            )))
        });
        Ok(Self { range, mount, aim, fov: rig.fov, ease: rig.ease, positions, points, fovs })
    }

    pub fn targets(&self) -> impl Iterator<Item = &str> {
        let followed = if let Mount::Follow(tether) = &self.mount { Some(tether) } else { None };
        let watched = if let Aim::Entity(tether) = &self.aim { Some(tether) } else { None };
        followed.into_iter().chain(watched).map(|tether| &*tether.target)
    }

    /// `None` if an entity that it follows or looks at cannot be found.
    pub fn framing(&self, time: Time, set: &mut impl Set) -> Option<Framing> {
        let space = set.space();
        let share = self
            .ease
            .apply((time - self.range.start).fraction_of(self.range.end - self.range.start));
        let mut locate = |tether: &Tether| {
            Some(
                set.locate(&tether.target, tether.damping)?
                    + space.transform_vector3(tether.offset),
            )
        };
        let in_world = |point| space.transform_point3(point);
        let mounted = match &self.mount {
            Mount::Fixed(position) => in_world(*position),
            Mount::Dolly(path) => in_world(path.at(share)),
            Mount::Follow(tether) => locate(tether)?,
        };
        let position = self.keyed(&self.positions, time, Some(mounted), in_world)?;
        let aimed = match (&self.aim, &self.mount) {
            (Aim::Point(point), _) => Some(in_world(*point)),
            (Aim::Entity(tether), _) => Some(locate(tether)?),
            (Aim::Ahead, Mount::Dolly(path)) => {
                let ahead =
                    space.transform_vector3(path.at(share + 0.005) - path.at(share - 0.005));
                Some(position + ahead.normalize_or(Vec3::NEG_Z))
            }
            _ => None,
        };
        let fov = Camera::clamp_fov(self.keyed(&self.fovs, time, Some(self.fov), |fov| fov)?);
        Some(match (self.keyed(&self.points, time, aimed, in_world), &self.aim) {
            (Some(point), _) => Framing::looking_at(position, point, fov),
            (None, aim) => {
                let own =
                    if let Aim::Rotation(rotation) = aim { *rotation } else { Quat::IDENTITY };
                View::new(position, Transform::from_affine(space).rotation * own, fov).into()
            }
        })
    }

    /// What a channel's keys make of the rig's `own` value. From the shot's start it moves toward
    /// the first key, and from then on only the keys count.
    fn keyed<T: Animatable>(
        &self,
        keys: &Keys,
        time: Time,
        own: Option<T>,
        place: impl Fn(T) -> T,
    ) -> Option<T> {
        let Some((first, curve)) = &keys.0 else { return own };
        let keyed = place(T::from_value(&curve.sample(time))?);
        let Some(own) = own.filter(|_| time < *first) else { return Some(keyed) };
        let mut value = own.to_value();
        value.blend(
            &keyed.to_value(),
            self.ease.apply((time - self.range.start).fraction_of(*first - self.range.start)),
        );
        T::from_value(&value)
    }
}

impl Tether {
    fn new(TetherFormat { target, offset, damping }: TetherFormat, usual_offset: Vec3) -> Self {
        Self { target, offset: offset.unwrap_or(usual_offset), damping }
    }
}
