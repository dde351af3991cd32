//! The `shape` component.

use std::ops::RangeInclusive;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Diagnostic;
use crate::assets::ranges::whole;
use crate::assets::{FromJson, Json};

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

/// A simple solid, centred on its entity. It is white unless the entity has a
/// [`Material`](super::Material).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shape {
    /// Its form.
    pub kind: ShapeKind,
    /// Its width, height and depth in metres, 1 each by default. Children are not scaled by it.
    pub size: Vec3,
    /// How many faces go round a round shape, from 3 to 256. 32 by default.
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

impl FromJson<'_> for Shape {
    fn from_json(json: Json<'_>) -> Result<Self, Diagnostic> {
        let kinds = [
            ("box", ShapeKind::Box),
            ("sphere", ShapeKind::Sphere),
            ("cylinder", ShapeKind::Cylinder),
            ("cone", ShapeKind::Cone),
            ("plane", ShapeKind::Plane),
        ];
        if json.as_str().is_some() {
            return json.word(&kinds).map(Self::new);
        }
        let size = |json: Json<'_>| {
            Some(json.read().map(Vec3::splat).or_else(|_| json.read())?)
                .filter(|size: &Vec3| size.min_element() >= 0.0)
                .ok_or_else(|| json.expected("a size that is not negative"))
        };
        let segments = |json| whole(json, Self::SEGMENTS);
        json.object(|fields| {
            let usual = Self::new(fields.word("type", &kinds)?);
            Ok(Self {
                kind: usual.kind,
                size: fields.lenient_with("size", size).unwrap_or(usual.size),
                segments: fields.lenient_with("segments", segments).unwrap_or(usual.segments),
                flat: fields.lenient("flat").unwrap_or(usual.flat),
            })
        })
    }
}
