//! Euler angles, and spherical interpolation with no trigonometry.

use std::ops::{Add, Mul, Sub};

use glam::{EulerRot, Quat, Vec3, Vec4};

/// The rotation by these angles in degrees: about X, then the new Y, then the new Z.
pub fn euler_to_rotation(degrees: Vec3) -> Quat {
    let [x, y, z] = degrees.to_array().map(f32::to_radians);
    Quat::from_euler(EulerRot::XYZ, x, y, z)
}

/// The inverse of [`euler_to_rotation`].
///
/// Of the two answers it gives that with the lesser X and Z, so a turn about Y alone stays one.
pub fn rotation_to_euler(rotation: Quat) -> Vec3 {
    let (x, y, z) = rotation.as_dquat().normalize().to_euler(EulerRot::XYZ);
    let [x, y, z] = [x, y, z].map(|angle| angle.to_degrees() as f32);
    let half_turn = |angle: f32| 180f32.copysign(angle);
    if x.abs() + z.abs() > 180.0 {
        Vec3::new(x - half_turn(x), half_turn(y) - y, z - half_turn(z))
    } else {
        Vec3::new(x, y, z)
    }
}

/// `rotation` at unit length, or no rotation if it has no direction.
pub(crate) fn unit(rotation: Quat) -> Quat {
    Vec4::from(rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

/// Turns from `from` toward `to` at an even speed, along the shorter arc.
///
/// Within `[0, 1]` it needs no trigonometry, and each component is within 4e-5 of the exact one.
#[doc(hidden)]
pub fn slerp(from: Quat, to: Quat, weight: f32) -> Quat {
    let (from, to) = (Vec4::from(from), Vec4::from(to));
    Quat::from_vec4(along_arc(
        from,
        near_side(from, to) - from,
        Pace::new(from.dot(to).abs(), |x| x),
        weight,
    ))
}

/// Whichever of `to` and its negation, which are one rotation, is nearer to `from`.
pub(crate) fn near_side(from: Vec4, to: Vec4) -> Vec4 {
    if from.dot(to) < 0.0 { -to } else { to }
}

/// The point `weight` of the way round the arc whose chord runs from `from` by `chord`.
#[inline]
fn along_arc(from: Vec4, chord: Vec4, pace: Pace<f32>, weight: f32) -> Vec4 {
    if (0.0..=1.0).contains(&weight) {
        (from + chord * pace.along_chord(weight, |x| x)).normalize()
    } else {
        Quat::from_vec4(from).slerp(unit(Quat::from_vec4(from + chord)), weight).into()
    }
}

/// How to move along the chord between two rotations so as to turn at an even speed.
///
/// With `u = 2w − 1` and `φ` half the angle between the quaternions, the exact place on the chord
/// is `(1 + tan(uφ) / tan(φ)) / 2`. This is a minimax fit of it by a polynomial in `u` and the
/// cosine of that angle. It is generic so that one joint and sixteen share it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pace<F>([F; 3]);

impl<F: Copy + Add<Output = F> + Sub<Output = F> + Mul<Output = F>> Pace<F> {
    #[inline(always)]
    pub fn new(cosine: F, splat: impl Fn(f32) -> F) -> Self {
        let gap = splat(1.0) - cosine;
        let squared = gap * gap;
        Self([
            gap * (splat(0.170_517_9) + gap * (splat(0.018_277_96) + gap * splat(0.026_069_62))),
            squared * (splat(0.029_202_47) + gap * splat(0.021_306_64)),
            squared * squared * splat(0.018_953_87),
        ])
    }

    #[inline(always)]
    pub fn along_chord(self, weight: F, splat: impl Fn(f32) -> F) -> F {
        let [a, b, c] = self.0;
        let u = weight + weight - splat(1.0);
        let squared = u * u;
        weight + (weight - splat(0.5)) * (squared - splat(1.0)) * (a + squared * (b + squared * c))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slerp_keeps_its_stated_accuracy_at_every_angle_and_overshoots_exactly() {
        let about =
            |degrees: f32| Quat::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), degrees.to_radians());
        for degrees in (0..180).map(|whole| whole as f32) {
            for weight in (-4..=44).map(|step| step as f32 / 40.0) {
                let found = slerp(about(10.0), -about(10.0 + degrees), weight);
                assert!(
                    found.abs_diff_eq(about(10.0 + degrees * weight), 4e-5),
                    "{degrees}° at {weight}"
                );
            }
        }
    }

    #[test]
    fn a_turn_about_y_alone_comes_back_as_one() {
        for degrees in [-170.0, -120.0, -90.0, 0.0, 45.0, 90.0, 120.0, 179.0] {
            let angles = Vec3::new(0.0, degrees, 0.0);
            assert!(
                rotation_to_euler(euler_to_rotation(angles)).abs_diff_eq(angles, 0.05),
                "{degrees}°"
            );
        }
    }
}
