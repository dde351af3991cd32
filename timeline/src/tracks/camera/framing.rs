//! Blending and shaking views.

use std::f32::consts::{PI, TAU};

use cueline_engine::glam::{EulerRot, Mat3, Quat, Vec3};
use cueline_engine::scene::{Camera, SubjectLights, View};
use serde::{Deserialize, Serialize};

/// A view, and how far ahead the point is that it is aimed at, if it is aimed at one.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Framing {
    pub view: View,
    distance: Option<f32>,
}

impl From<View> for Framing {
    fn from(view: View) -> Self {
        Self { view, distance: None }
    }
}

impl Framing {
    pub fn aimed(view: View, distance: f32) -> Self {
        Self { view, distance: Some(distance) }
    }

    /// An upright view of `point`. Straight up or down, the picture's right is `right`.
    pub fn looking_at(position: Vec3, point: Vec3, fov: f32, right: impl FnOnce() -> Vec3) -> Self {
        let back = (position - point).normalize_or(Vec3::Z);
        let right = level_right(back).unwrap_or_else(right);
        let rotation = Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back));
        Self::aimed(View::new(position, rotation.normalize(), fov), position.distance(point))
    }

    /// How far ahead its subject is, if it has one.
    pub fn distance(&self) -> Option<f32> {
        self.distance
    }

    /// The shorter way round from its heading to that of `to`, in radians.
    pub fn turn_to(&self, to: &Self) -> f32 {
        nearest(to.angles().x - self.angles().x, 0.0)
    }

    /// Blends by heading, pitch and roll, so that a level horizon stays level. It goes round the way
    /// that is nearest to `turn`. Views of one subject go round that, and keep it where it is.
    pub fn blend(self, to: Self, weight: f32, turn: Option<f32>) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * weight;
        let (one, other) = (self.view, to.view);
        let (angles, change) = (self.angles(), to.angles() - self.angles());
        let change =
            Vec3::new(nearest(change.x, turn.unwrap_or(0.0)), change.y, nearest(change.z, 0.0));
        let [yaw, pitch, roll] = (angles + change * weight).to_array();
        let rotation = Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll);
        let mut view = View::new(
            one.position.lerp(other.position, weight),
            rotation,
            Camera::clamp_fov(mix(one.fov, other.fov)),
        );
        let distance = self.distance.zip(to.distance).map(|(near, far)| {
            let (from, to) =
                (one.position + one.forward() * near, other.position + other.forward() * far);
            let shared = (2.0 - 2.0 * from.distance(to) / near.min(far).max(1e-6)).clamp(0.0, 1.0);
            let round = from.lerp(to, weight) - view.forward() * mix(near, far);
            view.position = view.position.lerp(round, shared);
            mix(near, far)
        });
        view.focus = mix_reciprocals(one.focus.or(other.focus), other.focus.or(one.focus), weight);
        view.f_stop = mix_reciprocals(one.f_stop, other.f_stop, weight);
        view.lights = one.lights.or(other.lights).map(|any| {
            let [from, to] = [one, other]
                .map(|it| it.lights.unwrap_or(SubjectLights { key: 0.0, rim: 0.0, ..any }));
            SubjectLights {
                center: from.center.lerp(to.center, weight),
                radius: mix(from.radius, to.radius),
                key: mix(from.key, to.key),
                rim: mix(from.rim, to.rim),
                side: mix(from.side, to.side),
            }
        });
        Self { view, distance }
    }

    /// A blend of two views that are aimed at points, with the eye and the point on straight lines.
    pub fn straighten(&mut self, from: Self, to: Self, weight: f32) {
        let point = |it: Self| Some(it.view.position + it.view.forward() * it.distance?);
        let Some(point) = point(from).zip(point(to)).map(|(from, to)| from.lerp(to, weight)) else {
            return;
        };
        let (position, right) =
            (from.view.position.lerp(to.view.position, weight), self.view.rotation * Vec3::X);
        let Self { view, distance } = Self::looking_at(position, point, self.view.fov, || right);
        (self.view.position, self.view.rotation, self.distance) =
            (position, view.rotation, distance);
    }

    /// Its heading, pitch and roll. Straight up or down, it has no roll.
    fn angles(&self) -> Vec3 {
        let (back, own) = (self.view.rotation * Vec3::Z, self.view.rotation * Vec3::X);
        let right = if own.y.abs() < 1e-4 && (own.dot(Vec3::Y.cross(back)) > -1e-3) {
            own
        } else {
            level_right(back).unwrap_or(own)
        };
        let pitch = libm::atan2f(-back.y, libm::hypotf(back.x, back.z));
        Vec3::new(
            libm::atan2f(-right.z, right.x),
            pitch,
            libm::atan2f(own.dot(back.cross(right)), own.dot(right)),
        )
    }
}

/// The right of an upright picture whose back is `back`, unless that points straight up or down.
pub(super) fn level_right(back: Vec3) -> Option<Vec3> {
    Some(Vec3::Y.cross(back)).filter(|it| it.length() > 1e-5).map(Vec3::normalize)
}

/// Blur follows the reciprocals of a focus and of an f-stop. One that is missing is infinite.
pub(super) fn mix_reciprocals(from: Option<f32>, to: Option<f32>, weight: f32) -> Option<f32> {
    let [from, to] = [from, to].map(|it| it.map_or(0.0, f32::recip));
    Some((from + (to - from) * weight).recip()).filter(|it| it.is_finite() && *it > 0.0)
}

/// `angle`, give or take whole turns.
pub(super) fn nearest(angle: f32, to: f32) -> f32 {
    to + (angle - to + PI).rem_euclid(TAU) - PI
}
