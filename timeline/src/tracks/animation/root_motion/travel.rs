//! Moves over the ground, and how they add up.

use cueline_engine::glam::{DQuat, DVec3};

/// A move over the ground, in the space of whoever makes it as they set out.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Travel {
    pub offset: DVec3,
    /// About Y, in radians. Whole turns count, so that a share of it means something.
    pub turn: f64,
}

impl Travel {
    /// This move, and then `next` from where it ends.
    pub fn then(self, next: Self) -> Self {
        Self { offset: self.offset + turned(next.offset, self.turn), turn: self.turn + next.turn }
    }

    /// The move from where this one ends to where `other` does.
    pub fn to(self, other: Self) -> Self {
        Self {
            offset: turned(other.offset - self.offset, -self.turn),
            turn: other.turn - self.turn,
        }
    }

    /// This move made `count` times over, or undone so often if that is negative.
    pub fn repeated(self, count: i64) -> Self {
        // The ends of the laps lie on a circle, and this is the chord across `count` of them.
        let (count, half) = (count as f64, shortest(self.turn) / 2.0);
        let chord = if half == 0.0 { count } else { libm::sin(count * half) / libm::sin(half) };
        Self { offset: turned(self.offset, (count - 1.0) * half) * chord, turn: self.turn * count }
    }

    /// This plus a share of `other`, both made at once. It is only true for short moves.
    pub fn plus(self, other: Self, share: f64) -> Self {
        Self { offset: self.offset + other.offset * share, turn: self.turn + other.turn * share }
    }
}

/// The same heading, from −π to π.
pub(super) fn shortest(turn: f64) -> f64 {
    turn - std::f64::consts::TAU * (turn / std::f64::consts::TAU).round()
}

fn turned(offset: DVec3, turn: f64) -> DVec3 {
    if turn == 0.0 { offset } else { DQuat::from_rotation_y(turn) * offset }
}
