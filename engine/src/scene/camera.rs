//! The camera component, and which view is shown.

use std::ops::RangeInclusive;

use glam::{Quat, Vec3};
use hecs::Entity;
use serde::{Deserialize, Serialize};

use crate::format::{self, Record};
use crate::{Transform, World};

/// A point of view, looking down its entity's −Z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Record)]
#[record(default, lenient)]
#[non_exhaustive]
pub struct Camera {
    /// The vertical field of view, in degrees.
    #[field(Camera::FOV)]
    pub fov: f32,
    /// Whether this is the game's own view.
    pub main: bool,
}

impl Camera {
    /// The fields of view that files and animations are held to, in degrees.
    pub const FOV_RANGE: RangeInclusive<f32> = 1.0..=179.0;

    /// The nearest angle to `degrees` in [`FOV_RANGE`](Self::FOV_RANGE).
    #[doc(hidden)]
    #[inline]
    pub fn clamp_fov(degrees: f32) -> f32 {
        degrees.clamp(*Self::FOV_RANGE.start(), *Self::FOV_RANGE.end())
    }

    /// [`FOV_RANGE`](Self::FOV_RANGE), as a codec.
    #[doc(hidden)]
    pub const FOV: RangeInclusive<f64> =
        *Self::FOV_RANGE.start() as f64..=*Self::FOV_RANGE.end() as f64;
}

impl Default for Camera {
    fn default() -> Self {
        Self { fov: 50.0, main: false }
    }
}

/// Where a picture is taken from, in world space. It looks down its −Z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct View {
    /// The eye.
    pub position: Vec3,
    /// The rotation, of unit length.
    pub rotation: Quat,
    /// The vertical field of view, in degrees.
    pub fov: f32,
}

impl View {
    /// The view from `position`, with a vertical field of `fov` degrees.
    pub const fn new(position: Vec3, rotation: Quat, fov: f32) -> Self {
        Self { position, rotation, fov }
    }

    /// The direction in which it looks.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }
}

impl Default for View {
    fn default() -> Self {
        Self::new(Vec3::ZERO, Quat::IDENTITY, Camera::default().fov)
    }
}

impl World {
    /// The view to show: that of a cutscene's shot, or else the [game's own](Self::main_view).
    pub fn view(&self) -> Option<View> {
        self.screen().shot.or_else(|| self.main_view())
    }

    /// The game's own view: that of the first enabled `main` camera, or else of the first enabled
    /// camera. With neither, the renderer shows the scene whole.
    pub fn main_view(&self) -> Option<View> {
        let mut cameras = self.ecs.query::<(Entity, &Camera)>();
        let enabled = cameras.iter().filter(|&(entity, _)| self.is_enabled(entity));
        let (entity, camera) =
            enabled.min_by_key(|&(entity, camera)| (!camera.main, self.spawn_order(entity)))?;
        let pose = Transform::from_affine(self.world_transform(entity));
        Some(View::new(pose.position, pose.rotation, camera.fov))
    }
}
