//! What takes over the picture from the game's own camera: a shot, a transition, a letterbox.

mod in_force;
mod old_set;
mod set;

use self::old_set::Look;
#[doc(hidden)]
pub use self::old_set::{Looks, OldSet};
pub(crate) use self::set::Set;
use crate::World;
use crate::properties::Color;
use crate::scene::View;

/// The resource that says how this step's picture is framed. The sequencer fills it in on every
/// step in which a cutscene has anything to say, and the renderer obeys it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Screen {
    /// The view to show in place of the game's own.
    pub shot: Option<View>,
    /// A change from another picture that is under way.
    pub transition: Option<Transition>,
    /// Bars above and below the picture.
    pub letterbox: Option<Letterbox>,
    /// Whether the game should ignore the player's controls.
    pub is_input_locked: bool,
}

/// A change from one picture to the present one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Transition {
    /// The pattern in which the present picture comes through.
    pub pattern: Pattern,
    /// What it comes through.
    pub from: Backdrop,
    /// How much of the present picture shows, from 0 to 1.
    pub progress: f32,
}

impl Transition {
    /// A transition that has got this far.
    pub fn new(pattern: Pattern, from: Backdrop, progress: f32) -> Self {
        Self { pattern, from, progress }
    }
}

/// How one picture gives way to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pattern {
    /// Everywhere at once, evenly.
    Fade,
    /// From left to right.
    Wipe,
    /// In a circle that grows from the middle.
    Radial,
    /// In drifts, as if burning through.
    Noise,
    /// Cell by cell.
    Cells,
}

/// The other picture of a [`Transition`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Backdrop {
    /// A flat colour.
    Color(Color),
    /// The world from another view, and as it was before the transition began.
    View(View),
}

/// Black bars that crop the picture to a wider shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Letterbox {
    /// The width of what is left, over its height. A picture that is already wider gets no bars.
    pub aspect: f32,
    /// How far the bars have slid in, from 0 to 1.
    pub amount: f32,
}

impl Letterbox {
    /// Bars for this `aspect` that have slid in this far.
    pub fn new(aspect: f32, amount: f32) -> Self {
        Self { aspect, amount }
    }
}

impl World {
    /// How the picture is framed, as of the latest step or command.
    pub fn screen(&self) -> Screen {
        self.resource().copied().unwrap_or_default()
    }
}
