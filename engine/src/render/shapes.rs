//! The meshes of shapes, each filling a cube of one metre.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use crate::visual::ShapeKind;
use crate::visual::mesh::{Mesh, Surface, Vertex};

pub(super) fn mesh(kind: ShapeKind, segments: u32) -> Mesh {
    let mut builder = Builder { vertices: Vec::new(), indices: Vec::new(), segments };
    let (top, bottom) = (Vec2::new(0.0, 0.5), Vec2::new(0.0, -0.5));
    let (top_rim, bottom_rim) = (Vec2::new(0.5, 0.5), Vec2::new(0.5, -0.5));
    match kind {
        ShapeKind::Box => {
            for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
                builder.square(normal / 2.0, normal);
            }
        }
        ShapeKind::Plane => builder.square(Vec3::ZERO, Vec3::Y),
        ShapeKind::Sphere => {
            let rings = segments.div_ceil(2);
            let normals = (0..=rings).map(|ring| (PI * ring as f32 / rings as f32).sin_cos());
            builder.lathe(normals.map(Vec2::from).map(|normal| (normal / 2.0, normal)));
        }
        ShapeKind::Cylinder => {
            builder.band(top, top_rim);
            builder.band(top_rim, bottom_rim);
            builder.band(bottom_rim, bottom);
        }
        ShapeKind::Cone => {
            // With no normal at the tip, each face takes its rim's, and shows no seams.
            builder.lathe([(top, Vec2::ZERO), (bottom_rim, (bottom_rim - top).perp().normalize())]);
            builder.band(bottom_rim, bottom);
        }
    }
    let surface = Surface { double_sided: kind == ShapeKind::Plane, ..Default::default() };
    Mesh::new(builder.vertices, builder.indices, surface)
}

struct Builder {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    segments: u32,
}

impl Builder {
    fn square(&mut self, centre: Vec3, normal: Vec3) {
        let across = Vec3::new(normal.y, normal.z, normal.x) / 2.0;
        let up = normal.cross(across);
        let first = self.vertices.len() as u32;
        let corners = [-across - up, across - up, across + up, up - across];
        self.vertices.extend(corners.map(|corner| Vertex::new(centre + corner, normal)));
        self.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }

    fn band(&mut self, from: Vec2, to: Vec2) {
        let normal = (to - from).perp().normalize();
        self.lathe([(from, normal), (to, normal)]);
    }

    /// Turns an outline round Y. It runs from the top down, as points with their normals.
    fn lathe(&mut self, outline: impl IntoIterator<Item = (Vec2, Vec2)>) {
        let segments = self.segments;
        for (ring, (point, normal)) in outline.into_iter().enumerate() {
            let first = self.vertices.len() as u32;
            for segment in 0..segments {
                let (sin, cos) = (TAU * segment as f32 / segments as f32).sin_cos();
                let turned = |flat: Vec2| Vec3::new(flat.x * sin, flat.y, flat.x * cos);
                self.vertices.push(Vertex::new(turned(point), turned(normal)));
                if ring > 0 {
                    let (here, next) = (first + segment, first + (segment + 1) % segments);
                    let (above, above_next) = (here - segments, next - segments);
                    self.indices.extend([above, here, next, above, next, above_next]);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_solid_faces_outward_and_has_its_volume() {
        for (kind, volume) in [
            (ShapeKind::Box, 1.0),
            (ShapeKind::Sphere, PI / 6.0),
            (ShapeKind::Cylinder, PI / 4.0),
            (ShapeKind::Cone, PI / 12.0),
        ] {
            let Mesh { vertices, indices, .. } = mesh(kind, 128);
            let tetrahedra = indices.chunks(3).map(|corners| {
                let [a, b, c] = [0, 1, 2].map(|corner| vertices[corners[corner] as usize].position);
                a.dot(b.cross(c)) / 6.0
            });
            assert!((tetrahedra.sum::<f32>() - volume).abs() < 0.002, "{kind:?}");
            assert!(vertices.iter().all(|vertex| vertex.normal.dot(vertex.position) >= 0.0));
        }
    }
}
