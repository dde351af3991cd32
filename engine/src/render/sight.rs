//! What a view can see, and the view of a scene that has no camera.

use glam::{EulerRot, Mat4, Quat, Vec3, Vec3A, Vec4};

use super::frame::Frame;
use crate::World;
use crate::scene::View;
use crate::visual::Bounds;

/// The planes that bound a projection, facing inward: its sides, and the one at a depth of 1.
pub(super) struct Frustum([Vec4; 5]);

impl Frustum {
    pub fn new(world_to_clip: Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| world_to_clip.row(row));
        Self([w + x, w - x, w + y, w - y, w - z])
    }

    /// False only if nothing within `bounds` can be seen.
    pub fn may_see(&self, bounds: Bounds) -> bool {
        let (centre, half_size) = (bounds.centre(), bounds.half_size());
        self.0.iter().all(|&plane| {
            let normal = Vec3A::from_vec4(plane);
            normal.dot(centre) + plane.w + normal.abs().dot(half_size) >= 0.0
        })
    }
}

/// A view of all `meshes` from the front, a little above and to the right. With no mesh, it shows
/// the places where entities are.
pub(super) fn overview(world: &World, meshes: Bounds, [width, height]: [u32; 2]) -> View {
    const FOV: f32 = 40.0;
    let places = || {
        let enabled = world.entities().filter(|&entity| world.is_enabled(entity));
        let places = enabled.map(|entity| Bounds::point(world.world_transform(entity).translation));
        places.collect::<Bounds>().grown(2.0)
    };
    let bounds = if meshes.is_real() { meshes } else { places() };
    let bounds = if bounds.is_real() { bounds } else { Bounds::point(Vec3::ZERO) };
    let rotation = Quat::from_euler(EulerRot::YXZ, 0.45, -0.3, 0.0);
    let rise = 0.9 * (FOV.to_radians() / 2.0).tan();
    let spread = rise * width as f32 / height as f32;
    let needed = (0..8).map(|corner| {
        let signs = Vec3A::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
        let corner = rotation.inverse() * (bounds.half_size() * signs);
        corner.z + (corner.x.abs() / spread).max(corner.y.abs() / rise).max(2.0 * Frame::NEAR)
    });
    let back = rotation * Vec3::Z * needed.fold(0.0, f32::max);
    View::new(Vec3::from(bounds.centre()) + back, rotation, FOV)
}
