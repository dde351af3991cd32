//! Blending and shaking views.

use cueline_engine::animation::slerp;
use cueline_engine::glam::{Mat3, Quat, Vec3};
use cueline_engine::scene::{Camera, View};

/// A view, and the point that it is aimed at if it is aimed at one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Framing {
    pub view: View,
    point: Option<Vec3>,
}

impl From<View> for Framing {
    fn from(view: View) -> Self {
        Self { view, point: None }
    }
}

impl Framing {
    /// An upright view of `point`. Straight up or down, the top of the picture is toward −Z.
    pub fn looking_at(position: Vec3, point: Vec3, fov: f32) -> Self {
        let back = (position - point).normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        let rotation = Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back));
        Self { view: View::new(position, rotation.normalize(), fov), point: Some(point) }
    }

    /// Moves and turns it, and its point with it.
    pub fn shake(&mut self, shake: impl FnOnce(&mut View)) {
        let distance = self.point.map(|point| point.distance(self.view.position));
        shake(&mut self.view);
        self.point = distance.map(|distance| self.view.position + self.view.forward() * distance);
    }

    /// Two that are aimed at points blend by those, so that a subject of both stays in the middle.
    pub fn blend(self, to: Self, weight: f32) -> Self {
        let position = self.view.position.lerp(to.view.position, weight);
        let fov = Camera::clamp_fov(self.view.fov + (to.view.fov - self.view.fov) * weight);
        match self.point.zip(to.point) {
            Some((from, to)) => Self::looking_at(position, from.lerp(to, weight), fov),
            None => {
                View::new(position, slerp(self.view.rotation, to.view.rotation, weight), fov).into()
            }
        }
    }
}
