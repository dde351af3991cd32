//! The camera component, and the view that it gives.

use std::ops::RangeInclusive;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::Diagnostic;
use crate::assets::Fields;
use crate::format::{self, AMOUNT, Record};

/// A point of view, looking down its entity's −Z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Record)]
#[record(default, lenient, check = Camera::check)]
#[non_exhaustive]
pub struct Camera {
    /// The vertical field of view, in degrees.
    #[field(Camera::FOV)]
    pub fov: f32,
    /// In place of `fov`: the focal length in millimetres, for a sensor 24 mm high.
    #[field(1.0..=1000.0)]
    #[serde(skip)]
    lens: Option<f32>,
    /// The aperture, which with a `focus` gives a depth of field. At 0 all is sharp.
    #[field(AMOUNT)]
    #[serde(default, skip_serializing_if = "is_zero")]
    pub f_stop: f32,
    /// How far ahead the subject is, in metres; 0 for none.
    #[field(AMOUNT)]
    #[serde(default, skip_serializing_if = "is_zero")]
    pub focus: f32,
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

    /// What it sees from this place in the world.
    pub fn view(&self, position: Vec3, rotation: Quat) -> View {
        let [focus, f_stop] = [self.focus, self.f_stop].map(|it| (it > 0.0).then_some(it));
        View { focus, f_stop, ..View::new(position, rotation, self.fov) }
    }

    fn check(&self, fields: &mut Fields<'_>) -> Result<(), Diagnostic> {
        match fields.json("fov").filter(|_| self.lens.is_some()) {
            Some(fov) => Err(fov.fault("a camera has a `fov` or a `lens`, not both")),
            None => Ok(()),
        }
    }

    /// Turns a file's `lens` into `fov`, so that tracks have one value to animate.
    pub(super) fn with_lens_as_fov(self) -> Self {
        let fov_of = |lens: f32| 2.0 * libm::atanf(View::SENSOR_HEIGHT / 2.0 / lens).to_degrees();
        Self { fov: self.lens.map_or(self.fov, fov_of), lens: None, ..self }
    }
}

/// Keeps a field that is not in use out of snapshots.
pub(crate) fn is_zero(number: &f32) -> bool {
    *number == 0.0
}

impl Default for Camera {
    fn default() -> Self {
        Self { fov: 50.0, lens: None, f_stop: 0.0, focus: 0.0, main: false }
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
    /// How far ahead the picture is sharpest, in metres.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub focus: Option<f32>,
    /// With a `focus`, the aperture that gives it a depth of field.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub f_stop: Option<f32>,
    /// Lights that follow its subject.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lights: Option<SubjectLights>,
}

/// A key light and a rim light, placed against a view so that they flatter its subject.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SubjectLights {
    /// The middle of what they light, in world space.
    pub center: Vec3,
    /// The size of that, in metres.
    pub radius: f32,
    /// The key light's strength; 1 is a usual one.
    pub key: f32,
    /// The rim light's.
    pub rim: f32,
    /// 1 puts the key light on the picture's right and the rim on its left, and −1 the other way.
    pub side: f32,
}

impl View {
    /// The height of the sensor that lenses are given for, in millimetres.
    pub const SENSOR_HEIGHT: f32 = 24.0;

    /// The view from `position`, with a vertical field of `fov` degrees.
    pub const fn new(position: Vec3, rotation: Quat, fov: f32) -> Self {
        Self { position, rotation, fov, focus: None, f_stop: None, lights: None }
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
