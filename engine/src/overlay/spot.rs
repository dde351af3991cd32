//! Places in the picture, whatever its size.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// A place in the picture: a part of the way across it, or where a point of the world shows, and
/// then an offset.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spot {
    /// From (0, 0) at the picture's top left to (1, 1) at its bottom right. Text is hung by the
    /// same point of its own box, so text in a corner lies inside the picture.
    pub fraction: Vec2,
    /// A point of the world to follow instead. `fraction` then only says how text hangs there.
    pub world: Option<Vec3>,
    /// Overlay units to the right and down.
    pub offset: Vec2,
}

impl Spot {
    /// The top left corner.
    pub const TOP_LEFT: Self = Self::fraction(0.0, 0.0);
    /// The middle of the top edge.
    pub const TOP: Self = Self::fraction(0.5, 0.0);
    /// The top right corner.
    pub const TOP_RIGHT: Self = Self::fraction(1.0, 0.0);
    /// The middle of the left edge.
    pub const LEFT: Self = Self::fraction(0.0, 0.5);
    /// The middle of the picture.
    pub const CENTER: Self = Self::fraction(0.5, 0.5);
    /// The middle of the right edge.
    pub const RIGHT: Self = Self::fraction(1.0, 0.5);
    /// The bottom left corner.
    pub const BOTTOM_LEFT: Self = Self::fraction(0.0, 1.0);
    /// The middle of the bottom edge.
    pub const BOTTOM: Self = Self::fraction(0.5, 1.0);
    /// The bottom right corner.
    pub const BOTTOM_RIGHT: Self = Self::fraction(1.0, 1.0);

    /// So much of the way across and down the picture, each from 0 to 1.
    pub const fn fraction(across: f32, down: f32) -> Self {
        Self { fraction: Vec2::new(across, down), world: None, offset: Vec2::ZERO }
    }

    /// Where `point` shows, with text standing on it. On an entity's [`Text`](super::Text) the
    /// point is in that entity's space. What is behind the camera is not drawn.
    pub const fn world(point: Vec3) -> Self {
        Self { world: Some(point), ..Self::BOTTOM }
    }

    /// This, moved by so many overlay units.
    #[must_use]
    pub fn offset(self, right: f32, down: f32) -> Self {
        Self { offset: self.offset + Vec2::new(right, down), ..self }
    }
}
