//! Cameras that are written within their shots.

use std::ops::Range;
use std::sync::Arc;

use cueline_engine::animation::Ease;
use cueline_engine::assets::Fields;
use cueline_engine::format::Record;
use cueline_engine::glam::{Quat, Vec3};
use cueline_engine::scene::{Camera, SubjectLights, View};
use cueline_engine::{Diagnostic, Time, Transform};

use super::composition::{Composition, Subjects};
use super::format::{Dolly, Focus, RigFormat, RigKey, Settings, TetherFormat};
use super::framing::{Framing, level_right, mix_reciprocals};
use super::keys::Keys;
use super::shake::Shake;
use super::subject::Set;
use crate::tracks::spline::Spline;

/// A camera written in place, in its director's space.
pub(super) struct Rig {
    range: Range<Time>,
    mount: Mount,
    aim: Aim,
    ease: Ease,
    positions: Keys<Vec3>,
    points: Keys<Vec3>,
    fov: Keys<f32>,
    roll: Keys<f32>,
    f_stop: Keys<f32>,
    focus: Keys<Focus>,
    drift: Option<Shake>,
    /// The strengths of its key light and its rim light.
    lights: [f32; 2],
}

enum Mount {
    Fixed(Vec3),
    Dolly(Spline),
    Follow(Tether),
    Frame(Box<Composition>),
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

impl Rig {
    pub fn read(fields: &mut Fields<'_>, range: Range<Time>) -> Result<Self, Diagnostic> {
        let rig = RigFormat::from_fields(fields)?;
        let (start, own) = ((range.start, rig.ease), &rig.settings);
        let mut keys = rig.keys.read(|key, fields| check(&key.settings, own, fields).map(|()| key));
        keys.sort_by_key(|key| key.at.t);
        check(own, own, fields)?;
        let is_framed = own.frame.is_some();
        let mount = match (rig.position, rig.dolly, rig.follow) {
            (None, None, None) if is_framed && rig.look_at.is_none() && rig.rotation.is_none() => {
                Mount::Frame(Box::new(composition(own, &keys, start, rig.orbit)))
            }
            _ if is_framed => {
                let message = "a rig with `frame` has no `position`, `dolly`, `follow`, `lookAt` or `rotation`";
                return Err(fields.whole().fault(message));
            }
            (position, None, None) => Mount::Fixed(position.unwrap_or_default()),
            (None, Some(Dolly { points, closed, tension }), None) => Mount::Dolly(Spline::new(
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
        let vectors = |read: fn(&RigKey) -> Option<Vec3>| {
            Keys::new(None, start, keys.iter().map(|key| (key.at.t, read(key), key.ease)))
        };
        let fov = |it: &Settings| {
            it.fov.or(it
                .lens
                .map(|lens| 2.0 * libm::atanf(View::SENSOR_HEIGHT / 2.0 / lens).to_degrees()))
        };
        Ok(Self {
            positions: vectors(|key| key.position),
            points: vectors(|key| key.look_at),
            fov: keyed(own, &keys, start, fov),
            roll: keyed(own, &keys, start, |it| it.roll),
            f_stop: keyed(own, &keys, start, |it| it.f_stop),
            focus: keyed(own, &keys, start, |it| it.focus.clone()),
            drift: (rig.handheld > 0.0).then(|| Shake::drift(rig.handheld, rig.seed)),
            lights: [rig.key_light, rig.rim_light],
            ease: rig.ease,
            range,
            mount,
            aim,
        })
    }

    pub fn composition(&self) -> Option<&Composition> {
        if let Mount::Frame(composition) = &self.mount { Some(composition) } else { None }
    }

    pub fn composition_mut(&mut self) -> Option<&mut Composition> {
        if let Mount::Frame(composition) = &mut self.mount { Some(composition) } else { None }
    }

    /// What it looks at, if that is an entity.
    pub fn watched(&self) -> Option<&Arc<str>> {
        if let Aim::Entity(tether) = &self.aim { Some(&tether.target) } else { None }
    }

    /// The targets that it trails.
    pub fn damped(&self) -> impl Iterator<Item = &Arc<str>> {
        let followed = if let Mount::Follow(tether) = &self.mount { Some(tether) } else { None };
        let watched = if let Aim::Entity(tether) = &self.aim { Some(tether) } else { None };
        followed
            .into_iter()
            .chain(watched)
            .filter(|it| it.damping > Time::ZERO)
            .map(|it| &it.target)
    }

    pub fn targets(&self) -> impl Iterator<Item = &str> {
        let followed =
            if let Mount::Follow(tether) = &self.mount { Some(&tether.target) } else { None };
        let subjects = self.composition().into_iter().flat_map(|it| it.subjects.values());
        let focused = self
            .focus
            .values()
            .filter_map(|it| if let Focus::Target(it) = it { Some(it) } else { None });
        let framed = subjects.flat_map(|it| it.frame.iter().chain(&it.over).chain(&it.toward));
        followed.into_iter().chain(self.watched()).chain(framed).chain(focused).map(|it| &**it)
    }

    /// `None` if one of its targets cannot be found.
    pub fn framing(&self, time: Time, set: &mut impl Set) -> Option<Framing> {
        let fov = |usual| Camera::clamp_fov(self.fov.at(time, Some(usual)).unwrap_or(usual));
        let mut framing = match &self.mount {
            Mount::Frame(composition) => composition.framing(time, set, fov)?,
            _ => self.mounted(time, set, fov(Camera::default().fov))?,
        };
        let (subject, view, [key, rim]) =
            (framing.view.focus.or(framing.distance()), &mut framing.view, self.lights);
        view.f_stop = self.f_stop.at(time, None);
        let depth = |focus: &Focus| match focus {
            Focus::Distance(distance) => Some(*distance),
            Focus::Target(target) => {
                Some((set.subject(target)?.point - view.position).dot(view.forward()).max(0.01))
            }
        };
        let rack = |from, to, share| mix_reciprocals(Some(from), Some(to), share).unwrap_or(to);
        let is_focused = view.focus.is_some() || view.f_stop.is_some();
        view.focus = self.focus.mixed(time, subject.filter(|_| is_focused), depth, rack);
        view.lights =
            view.lights.filter(|_| key + rim > 0.0).map(|it| SubjectLights { key, rim, ..it });
        view.rotation *= Quat::from_rotation_z(self.roll.at(time, Some(0.0))?.to_radians());
        self.drift.iter().for_each(|drift| drift.apply(time, view));
        Some(framing)
    }

    fn mounted(&self, time: Time, set: &mut impl Set, fov: f32) -> Option<Framing> {
        let (position, point) = self.line_of_sight(time, set)?;
        let Some(point) = point else {
            let own =
                if let Aim::Rotation(rotation) = self.aim { rotation } else { Quat::IDENTITY };
            let rotation = Transform::from_affine(set.space()).rotation * own;
            return Some(View::new(position, rotation, fov).into());
        };
        // Straight up or down, it keeps the heading that it came with, or else will leave with.
        let heading = || {
            let near = (0..16).map(|it| (Time::SECOND * (1 << it)).divided(100.0));
            let mut times = near.clone().map(|it| time - it).chain(near.map(|it| time + it));
            let mut right = |time: Time| {
                let (position, point) =
                    self.line_of_sight(time.clamp(self.range.start, self.range.end), set)?;
                level_right((position - point?).normalize_or_zero())
            };
            times.find_map(&mut right).unwrap_or(Vec3::X)
        };
        Some(Framing::looking_at(position, point, fov, heading))
    }

    /// Where it stands, and the point that it looks at if it has one.
    fn line_of_sight(&self, time: Time, set: &mut impl Set) -> Option<(Vec3, Option<Vec3>)> {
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
        let in_world = |point: &Vec3| Some(space.transform_point3(*point));
        let mounted = match &self.mount {
            Mount::Fixed(position) => in_world(position),
            Mount::Dolly(path) => in_world(&path.at(share)),
            Mount::Follow(tether) => Some(locate(tether)?),
            Mount::Frame(_) => None,
        };
        let position = self.positions.mixed(time, mounted, in_world, Vec3::lerp)?;
        let aimed = match (&self.aim, &self.mount) {
            (Aim::Point(point), _) => in_world(point),
            (Aim::Entity(tether), _) => Some(locate(tether)?),
            (Aim::Ahead, Mount::Dolly(path)) => {
                let ahead =
                    space.transform_vector3(path.at(share + 0.005) - path.at(share - 0.005));
                Some(position + ahead.normalize_or(Vec3::NEG_Z))
            }
            _ => None,
        };
        Some((position, self.points.mixed(time, aimed, in_world, Vec3::lerp)))
    }
}

/// Refuses the settings of a rig or of a key that cannot all count.
fn check(it: &Settings, rig: &Settings, fields: &mut Fields<'_>) -> Result<(), Diagnostic> {
    let numbers = [it.side, it.size, it.angle, it.height];
    let names = it.frame.is_some() || it.over.is_some() || it.toward.is_some();
    let frames = names || it.screen.is_some() || numbers != [None; 4];
    match () {
        _ if it.fov.is_some() && it.lens.is_some() => {
            Err(fields.at("lens").fault("a rig has `fov` or `lens`, not both"))
        }
        _ if frames && rig.frame.is_none() => {
            Err(fields.whole().fault("only a rig with `frame` has a subject to compose"))
        }
        _ => Ok(()),
    }
}

fn keyed<T>(
    own: &Settings,
    keys: &[RigKey],
    start: (Time, Ease),
    read: impl Fn(&Settings) -> Option<T>,
) -> Keys<T> {
    Keys::new(read(own), start, keys.iter().map(|key| (key.at.t, read(&key.settings), key.ease)))
}

fn composition(own: &Settings, keys: &[RigKey], start: (Time, Ease), orbit: f32) -> Composition {
    let mut latest = Subjects::default();
    // A key that names other subjects names its own `over` or `toward`, if it wants one.
    let mut subjects = |it: &Settings| {
        if let Some(frame) = &it.frame {
            (latest.frame, latest.over, latest.toward) = (frame.clone(), None, None);
        }
        latest.over = it.over.clone().or(latest.over.take());
        latest.toward = it.toward.clone().or(latest.toward.take());
        latest.side = it.side.or(latest.side);
        let names = it.frame.is_some() || it.over.is_some() || it.toward.is_some();
        (names || it.side.is_some()).then(|| latest.clone())
    };
    let first = subjects(own);
    Composition {
        start: start.0,
        subjects: Keys::new(
            first,
            start,
            keys.iter().map(|key| (key.at.t, subjects(&key.settings), key.ease)),
        ),
        size: keyed(own, keys, start, |it| it.size),
        screen: keyed(own, keys, start, |it| it.screen),
        angle: keyed(own, keys, start, |it| it.angle),
        height: keyed(own, keys, start, |it| it.height),
        orbit,
    }
}

impl Tether {
    fn new(TetherFormat { target, offset, damping }: TetherFormat, usual_offset: Vec3) -> Self {
        Self { target, offset: offset.unwrap_or(usual_offset), damping }
    }
}
