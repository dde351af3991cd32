use cueline_engine::glam::Vec3;
use cueline_engine::scene::View;
use egui::{Painter, Pos2, Rect, Stroke, vec2};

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

    /// The way from the eye through a place on the screen, one metre deep.
    pub fn ray(self, at: Pos2) -> Vec3 {
        let offset = (at - self.rect.center()) / self.rect.height()
            * 2.0
            * (self.view.fov.to_radians() / 2.0).tan();
        self.view.rotation * Vec3::new(offset.x, -offset.y, -1.0)
    }

    /// Where that meets the plane through `point` that faces along `normal`.
    pub fn on_plane(self, at: Pos2, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let along = (point - self.view.position).dot(normal) / self.ray(at).dot(normal);
        (0.0..1e3).contains(&along).then(|| self.view.position + self.ray(at) * along)
    }

    /// Draws a line through points of the world, as far as it is ahead of the eye.
    pub fn line(self, painter: &Painter, points: &[Vec3], stroke: Stroke) {
        let depth = |point: Vec3| (point - self.view.position).dot(self.view.forward()) - 0.02;
        let seen = |from: Vec3, to: Vec3| match depth(from) {
            own if own < 0.0 && depth(to) > 0.0 => {
                self.project(from.lerp(to, own / (own - depth(to))))
            }
            _ => self.project(from),
        };
        for ends in points.windows(2).filter_map(|it| seen(it[0], it[1]).zip(seen(it[1], it[0]))) {
            painter.line_segment(ends.into(), stroke);
        }
    }
}
