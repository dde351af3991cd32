use cueline_engine::glam::{EulerRot, Quat, Vec3};
use cueline_engine::scene::View;
use egui::Vec2;

const RADIANS_PER_POINT: f32 = 0.006;
const STEEPEST: f32 = 1.55;
const USUAL_DISTANCE: f32 = 6.0;

/// A free view that turns about a point.
#[derive(Clone, Copy)]
pub struct Orbit {
    focus: Vec3,
    pub distance: f32,
    yaw: f32,
    pitch: f32,
    fov: f32,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { focus: Vec3::Y, distance: 10.0, yaw: 0.5, pitch: -0.35, fov: View::default().fov }
    }
}

impl Orbit {
    /// It turns about the depth of a `subject` that is ahead, or else where `view` meets near ground.
    pub fn from_view(view: View, subject: Option<Vec3>) -> Self {
        let (yaw, pitch, _) = view.rotation.to_euler(EulerRot::YXZ);
        let to_ground = Some(view.position.y / -view.forward().y);
        let to_ground = to_ground.filter(|it| (1.0..15.0).contains(it));
        let to_subject = subject.map(|point| (point - view.position).dot(view.forward()));
        let distance = to_subject.filter(|&it| it > 1.0).or(to_ground).unwrap_or(USUAL_DISTANCE);
        Self {
            focus: view.position + view.forward() * distance,
            distance,
            yaw,
            pitch,
            fov: view.fov,
        }
    }

    pub fn view(self) -> View {
        let rotation = Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0);
        View::new(self.focus + rotation * Vec3::Z * self.distance, rotation, self.fov)
    }

    pub fn look_at(&mut self, focus: Vec3) {
        (self.focus, self.distance) = (focus, USUAL_DISTANCE);
    }

    pub fn turn(&mut self, points: Vec2) {
        self.yaw -= points.x * RADIANS_PER_POINT;
        self.pitch = (self.pitch - points.y * RADIANS_PER_POINT).clamp(-STEEPEST, STEEPEST);
    }

    /// Turns on the spot.
    pub fn look_round(&mut self, points: Vec2) {
        let eye = self.view().position;
        self.turn(points * 0.3);
        self.focus += eye - self.view().position;
    }

    /// Slides by a part of the picture's height, so that the focus stays under the pointer.
    pub fn pan(&mut self, by: Vec2) {
        let height = 2.0 * self.distance * (self.fov.to_radians() / 2.0).tan();
        self.focus += self.view().rotation * Vec3::new(-by.x, by.y, 0.0) * height;
    }

    pub fn approach(&mut self, wheel: f32) {
        self.distance = (self.distance * (-wheel * 0.003).exp()).clamp(0.2, 5000.0);
    }
}
