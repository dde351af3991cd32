//! Where a camera stands to frame its subjects.

use std::sync::Arc;

use cueline_engine::Time;
use cueline_engine::glam::{EulerRot, Quat, Vec2, Vec3};
use cueline_engine::scene::{Camera, SubjectLights, View};
use smallvec::SmallVec;

use super::Framing;
use super::keys::Keys;
use super::subject::{Set, Subject};

/// That of a 50 mm lens.
const FOV: f32 = 27.0;
/// How far round from the front a single is taken, in degrees.
const THREE_QUARTERS: f32 = 22.0;
/// How far from the middle a face sits, to leave it room to look into.
const LOOKING_ROOM: f32 = 0.13;

/// Whom a shot is of.
#[derive(Clone, Default)]
pub(super) struct Subjects {
    pub frame: Vec<Arc<str>>,
    pub over: Option<Arc<str>>,
    pub toward: Option<Arc<str>>,
    /// 1 for the left of the picture, and −1 for its right.
    pub side: Option<f32>,
    /// For a single: with whom the nearest shot of two has it, so that it keeps to their side of the line.
    pub partner: Option<Arc<str>>,
}

pub(super) struct Composition {
    pub start: Time,
    pub subjects: Keys<Subjects>,
    pub size: Keys<f32>,
    pub screen: Keys<Vec2>,
    pub angle: Keys<f32>,
    pub height: Keys<f32>,
    pub orbit: f32,
}

impl Subjects {
    /// The other end of its line, if it has one.
    pub fn other(&self) -> Option<&Arc<str>> {
        self.over.as_ref().or(self.frame.get(1)).or(self.toward.as_ref()).or(self.partner.as_ref())
    }

    pub fn usual_size(&self) -> f32 {
        if self.over.is_some() { 1.4 } else { 2.0 }
    }

    /// The level direction from the line between two subjects to the camera's side of it.
    fn across(&self, own: &Subject, other: &Subject) -> Vec3 {
        let across = (other.point - own.point).cross(Vec3::Y).normalize_or(own.facing);
        let faced = across.dot(own.facing + other.facing);
        let is_first = self.other().is_none_or(|other| self.frame[0] <= *other);
        across
            * self.side.unwrap_or(match faced.abs() > 0.5 {
                true => faced.signum(),
                false if is_first => 1.0,
                false => -1.0,
            })
    }
}

impl Composition {
    /// `fov` gives the shot's own field of view, with the usual one that it is passed.
    pub fn framing(
        &self,
        time: Time,
        set: &mut impl Set,
        fov: impl Fn(f32) -> f32,
    ) -> Option<Framing> {
        let solve = |subjects: &Subjects| self.solve(subjects, time, set, &fov);
        self.subjects.mixed(time, None, solve, |from, to, share| from.blend(to, share, None))
    }

    fn solve(
        &self,
        subjects: &Subjects,
        time: Time,
        set: &mut impl Set,
        fov: &impl Fn(f32) -> f32,
    ) -> Option<Framing> {
        let all: SmallVec<[Subject; 4]> =
            subjects.frame.iter().map(|it| set.subject(it)).collect::<Option<_>>()?;
        let (mut own, other) = (all[0], subjects.other().and_then(|it| set.subject(it)));
        let (over, picture) = (other.filter(|_| subjects.over.is_some()), set.picture());
        let across = other.map(|other| subjects.across(&own, &other));
        if let Some(other) = other.filter(|_| subjects.toward.is_some()) {
            own.facing = (other.point - own.point).with_y(0.0).normalize_or(own.facing);
        }
        let size = self.size.at(time, Some(subjects.usual_size()))?.clamp(0.0, 4.0);
        let [above, below] = own.extent(size);
        let mut height = (above + below).max(own.radius * (2.2 + 0.6 * size) / picture.aspect);
        let apart = other.map_or(1.0, |it| it.point.distance(own.point).max(1e-3));
        let nearest = over.map_or(0.0, |over| apart + apart.max(14.0 * over.radius));
        // The width from the subject's eyes to the edge that the near head lies across.
        let past =
            |smaller: f32| over.map_or(0.0, |over| 1.1 * own.radius + 1.3 * over.radius / smaller);
        if over.is_some() {
            // A narrow picture goes wider than its size, to hold both.
            height = height.max((1.4 * own.radius + past(1.0 - apart / nearest)) / picture.aspect);
        }
        let (width, usual_y) = (height * picture.aspect, above / (above + below));
        let usual_fov =
            FOV.min(2.0 * libm::atanf(height / nearest / 2.0 / picture.share).to_degrees());
        let fov = Camera::clamp_fov(fov(usual_fov));
        let slope = 2.0 * libm::tanf(fov.to_radians() / 2.0) * picture.share;
        // The picture's size where the other one stands, against that at the subject.
        let smaller = (1.0 - apart / (height / slope).max(nearest)).max(0.0);
        let room = LOOKING_ROOM * f32::from(own.has_face) * (picture.aspect - 0.5).clamp(0.0, 1.0);
        let room = room.max(past(smaller) / width - 0.5);
        // The angle at which the other one stands so far from the picture's middle.
        let clearing = |aside: f32| {
            libm::asinf(((aside + room * width) / apart).clamp(-0.8, 0.8)).to_degrees()
        };
        let (front, usual_angle, usual_height) = match (over, across) {
            (Some(over), Some(across)) => {
                let line = over.point - own.point;
                let aside = (0.3 * width * smaller)
                    .max(1.6 * over.radius + (1.2 * own.radius - room * width) * smaller)
                    .min(0.5 * width * smaller - 0.2 * over.radius);
                let rise = (line.y + (0.5 - usual_y) * height * (1.0 - smaller)) / apart;
                (
                    line,
                    clearing(aside).copysign(line.cross(across).y),
                    libm::asinf(rise.clamp(-0.5, 0.5)).to_degrees(),
                )
            }
            (None, Some(across)) if all.len() > 1 => {
                let facing = all.iter().map(|it| it.facing).sum::<Vec3>() / all.len() as f32;
                (
                    if all.len() > 2 && facing.length() > 0.3 { facing } else { across },
                    0.0,
                    2.0 * size,
                )
            }
            _ => {
                let side = across
                    .map_or(-subjects.side.unwrap_or(-1.0), |it| own.facing.cross(it).y.signum());
                let clean =
                    other.map_or(0.0, |it| clearing(0.5 * width * smaller + 2.2 * it.radius));
                (
                    own.facing,
                    THREE_QUARTERS.max(clean) * side,
                    if own.has_face { 2.0 * size } else { 15.0 },
                )
            }
        };
        let angle = self.angle.at(time, Some(usual_angle))?
            + self.orbit * (time - self.start).as_seconds() as f32;
        let (yaw, pitch) = (
            libm::atan2f(front.x, front.z) + angle.to_radians(),
            -self.height.at(time, Some(usual_height))?.to_radians(),
        );
        let rotation = Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.0);

        let looking = over
            .map_or(own.facing * 3.0, |over| (over.point - own.point) * 1e3)
            .dot(rotation * Vec3::X)
            .clamp(-1.0, 1.0);
        let (mut point, mut usual) = (own.point, Vec2::new(0.5 - room * looking, usual_y));
        if all.len() > 1 {
            (point, height) = fit(&all, size, rotation, slope, picture.aspect);
            usual = Vec2::splat(0.5);
        }
        let screen = self.screen.mixed(time, Some(usual), |it| Some(*it), Vec2::lerp)?;
        let distance = (height / slope).max(nearest);
        let aside = (0.5 - screen) * Vec2::new(picture.aspect, -1.0) * distance * slope;
        let middle = point + rotation * aside.extend(0.0);
        let mut view = View::new(middle + rotation * Vec3::Z * distance, rotation, fov);
        let nearest_face = all
            .iter()
            .map(|it| (it.point - view.position).dot(view.forward()))
            .fold(f32::MAX, f32::min);
        view.focus = Some(nearest_face);
        view.lights = Some(SubjectLights {
            center: point,
            radius: height / 2.0,
            key: 0.0,
            rim: 0.0,
            side: looking.signum(),
        });
        Some(Framing::aimed(view, distance))
    }
}

/// The middle of a group, and the height of the picture there that holds all of it.
fn fit(all: &[Subject], size: f32, rotation: Quat, slope: f32, aspect: f32) -> (Vec3, f32) {
    let corners = || {
        all.iter().flat_map(|it| {
            let ([above, below], wide) = (it.extent(size), it.radius * (1.6 + 0.8 * size));
            [(above, wide), (above, -wide), (-below, wide), (-below, -wide)]
                .map(|(up, right)| rotation.inverse() * (it.point + Vec3::Y * up) + Vec3::X * right)
        })
    };
    let middle =
        corners().fold(Vec3::MAX, Vec3::min).midpoint(corners().fold(Vec3::MIN, Vec3::max));
    let needed = |it: Vec3| 2.0 * it.y.abs().max(it.x.abs() / aspect) + it.z * slope;
    (rotation * middle, corners().map(|it| needed(it - middle)).fold(0.0, f32::max))
}
