use cueline_engine::glam::Vec3;
use cueline_engine::scene::View;
use egui::{Pos2, Rect, vec2};

/// A view, and the part of the screen that shows it.
#[derive(Clone, Copy)]
pub struct Lens {
    pub view: View,
    pub rect: Rect,
}

impl Lens {
    /// Where a point of the world shows. `None` if it is behind the eye.
    pub fn project(self, point: Vec3) -> Option<Pos2> {
        let seen = self.view.rotation.inverse() * (point - self.view.position);
        let scale = self.rect.height() / 2.0 / (self.view.fov.to_radians() / 2.0).tan() / -seen.z;
        (seen.z < -0.01).then(|| self.rect.center() + vec2(seen.x, -seen.y) * scale)
    }
}
