//! The `shape` component.

use std::ops::RangeInclusive;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::format::{self, Custom, Record};
use crate::transform::SCALE;

/// The form of a [`Shape`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ShapeKind {
    /// Six flat faces.
    Box,
    /// A ball.
    Sphere,
    /// Upright, and closed at both ends.
    Cylinder,
    /// With its tip up.
    Cone,
    /// Level, and seen from both sides.
    Plane,
}

/// A simple solid, centred on its entity.
///
/// It is white unless the entity has a [`Material`](super::Material).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Record)]
#[record(default = Shape::new(ShapeKind::Box), lenient, short = "type")]
#[non_exhaustive]
pub struct Shape {
    /// Its form.
    #[field(KINDS, key = "type", strict)]
    pub kind: ShapeKind,
    /// Its width, height and depth in metres. Children are not scaled by it.
    #[field(SIZE)]
    pub size: Vec3,
    /// How many faces go round a round shape, from 3 to 256.
    #[field(Shape::SEGMENTS)]
    pub segments: u32,
    /// Whether each face is shaded flat, for a low-poly look.
    pub flat: bool,
}

impl Shape {
    pub(crate) const SEGMENTS: RangeInclusive<u32> = 3..=256;

    /// A shape of this kind, with the defaults.
    pub const fn new(kind: ShapeKind) -> Self {
        Self { kind, size: Vec3::ONE, segments: 32, flat: false }
    }
}

const KINDS: [(&str, ShapeKind); 5] = [
    ("box", ShapeKind::Box),
    ("sphere", ShapeKind::Sphere),
    ("cylinder", ShapeKind::Cylinder),
    ("cone", ShapeKind::Cone),
    ("plane", ShapeKind::Plane),
];

const SIZE: Custom<Vec3> = Custom {
    read: |json| {
        let size = Some((SCALE.read)(json)?).filter(|size| size.min_element() >= 0.0);
        size.ok_or_else(|| json.expected("a size that is not negative"))
    },
    ..SCALE
};
