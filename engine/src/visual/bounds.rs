//! Bounding boxes, for culling, shadows and framing.

use glam::{Affine3A, Vec3A};

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// Its least corner.
    pub min: Vec3A,
    /// Its greatest corner.
    pub max: Vec3A,
}

impl Bounds {
    /// Round nothing.
    pub const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    /// Round one point.
    pub fn point(point: impl Into<Vec3A>) -> Self {
        let point = point.into();
        Self { min: point, max: point }
    }

    /// Whether it holds something, and is finite.
    pub fn is_real(self) -> bool {
        (self.max - self.min).is_finite()
    }

    /// Its middle.
    pub fn centre(self) -> Vec3A {
        (self.min + self.max) / 2.0
    }

    /// From its middle to its greatest corner.
    pub fn half_size(self) -> Vec3A {
        (self.max - self.min) / 2.0
    }

    /// Round both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// With each side moved outward.
    pub fn grown(self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// Around each of its points plus `weight` times each point of `offsets`.
    pub fn plus(self, offsets: Self, weight: f32) -> Self {
        let (one, other) = (offsets.min * weight, offsets.max * weight);
        Self { min: self.min + one.min(other), max: self.max + one.max(other) }
    }

    /// The box around this one once it is moved by `matrix`.
    pub fn transformed(self, matrix: &Affine3A) -> Self {
        let centre = matrix.transform_point3a(self.centre());
        let half_size = matrix.matrix3.abs() * self.half_size();
        Self { min: centre - half_size, max: centre + half_size }
    }
}

impl FromIterator<Self> for Bounds {
    fn from_iter<I: IntoIterator<Item = Self>>(boxes: I) -> Self {
        boxes.into_iter().fold(Self::EMPTY, Self::union)
    }
}
