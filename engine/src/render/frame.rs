//! The view and size that a picture's passes share.

use glam::camera::rh::proj::directx::perspective_infinite_reverse;
use glam::{Mat4, Vec2, Vec3};

use crate::scene::View;

/// What every pass of one picture knows about it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub view: View,
    /// In pixels.
    pub size: [u32; 2],
    pub world_to_clip: Mat4,
    /// The same for an offset from the eye, which keeps its precision far from the origin.
    pub from_eye_to_clip: Mat4,
    /// Whether it is a cutscene's, and so worth finer shadows.
    pub is_shot: bool,
}

impl Frame {
    /// How close to the eye things are cut off, in metres. There is no far plane.
    pub const NEAR: f32 = 0.02;

    pub fn new(view: View, size: [u32; 2]) -> Self {
        let aspect = size[0] as f32 / size[1] as f32;
        let projection = perspective_infinite_reverse(view.fov.to_radians(), aspect, Self::NEAR);
        let to_view = Mat4::from_rotation_translation(view.rotation, view.position).inverse();
        let from_eye_to_clip = projection * Mat4::from_quat(view.rotation).inverse();
        Self { view, size, world_to_clip: projection * to_view, from_eye_to_clip, is_shot: false }
    }

    /// Half the picture's width and height, a metre ahead of the eye.
    pub fn half_extent(&self) -> Vec2 {
        let aspect = self.size[0] as f32 / self.size[1] as f32;
        Vec2::new(aspect, 1.0) * (self.view.fov.to_radians() / 2.0).tan()
    }

    /// How far ahead the subject is, if the view says.
    pub fn focus(&self) -> Option<f32> {
        self.view.focus.filter(|&focus| focus > 0.0).map(|focus| focus.clamp(Self::NEAR, 1e6))
    }

    /// The picture's rightward direction, in the world.
    pub fn right(&self) -> Vec3 {
        self.view.rotation * Vec3::X
    }

    /// The picture's upward direction, in the world.
    pub fn up(&self) -> Vec3 {
        self.view.rotation * Vec3::Y
    }
}
