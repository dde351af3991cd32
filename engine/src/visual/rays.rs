//! Where a ray meets a model.

use glam::{Vec3, Vec3A};
use hecs::Entity;

use super::Bounds;
use crate::World;

/// Where a ray meets a surface.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// In lengths of the ray's direction.
    pub along: f32,
    /// Whether it is the back of a surface that is drawn only from its front.
    pub is_unseen: bool,
}

impl Bounds {
    /// Where a ray first is within it, in lengths of `way`.
    #[doc(hidden)]
    pub fn entry(self, from: Vec3A, way: Vec3A) -> Option<f32> {
        let way = way.map(|it| if it.abs() < 1e-12 { 1e-12 } else { it });
        let [one, other] = [self.min, self.max].map(|side| (side - from) / way);
        Some(one.min(other).max_element().max(0.0)).filter(|&it| it <= one.max(other).min_element())
    }
}

impl World {
    /// Where a ray meets the opaque meshes of an entity's model that have no skin, in no order.
    #[doc(hidden)]
    #[cfg(feature = "render")]
    pub fn hits(&self, entity: Entity, from: Vec3, way: Vec3) -> Vec<Hit> {
        use gltf::material::AlphaMode;
        let Some(skeleton) = self.get::<crate::animation::Skeleton>(entity) else {
            return Vec::new();
        };
        let (hidden, mut hits) = (self.hidden_nodes(entity), Vec::new());
        let rigid = skeleton
            .model()
            .parts
            .iter()
            .filter(|it| it.joints.is_empty() && hidden.binary_search(&it.node).is_err());
        for part in rigid.filter(|it| it.mesh.surface.alpha == AlphaMode::Opaque) {
            let (mesh, matrix) = (
                &part.mesh,
                (self.world_transform(entity) * skeleton.node_matrix(part.node) * part.offset)
                    .inverse(),
            );
            let (from, way) = (matrix.transform_point3(from), matrix.transform_vector3(way));
            let triangles = mesh
                .bounds
                .entry(from.into(), way.into())
                .into_iter()
                .flat_map(|_| mesh.indices.as_chunks().0);
            hits.extend(triangles.filter_map(|corners: &[u32; 3]| {
                let [a, b, c] = corners.map(|it| mesh.vertices[it as usize].position - from);
                let (sides, normal) = (
                    [a.cross(b), b.cross(c), c.cross(a)].map(|it| it.dot(way)),
                    (b - a).cross(c - a),
                );
                let (along, is_back) = (a.dot(normal) / way.dot(normal), way.dot(normal) > 0.0);
                let is_within =
                    sides.iter().all(|&it| it >= 0.0) || sides.iter().all(|&it| it <= 0.0);
                (is_within && along > 0.0 && along.is_finite())
                    .then_some(Hit { along, is_unseen: is_back && !mesh.surface.double_sided })
            }));
        }
        hits
    }

    /// Without the `render` feature, a model has no meshes.
    #[doc(hidden)]
    #[cfg(not(feature = "render"))]
    pub fn hits(&self, _: Entity, _: Vec3, _: Vec3) -> Vec<Hit> {
        Vec::new()
    }
}
