//! Stacks of texts.

use super::{Spot, Text};

/// Texts stacked downward, as subtitles are. Each wraps into lines of even length.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    spot: Spot,
    rows: Vec<(f32, Text)>,
    uses_bar: bool,
}

impl Column {
    /// An empty column, hung at `spot` as a text is. The spot is measured within what a letterbox
    /// leaves of the picture.
    pub fn new(spot: Spot) -> Self {
        Self { spot, rows: Vec::new(), uses_bar: false }
    }

    /// Lets a column at the top or the bottom sit in the letterbox's bar there, if it fits.
    #[must_use]
    pub fn using_bar(self, uses_bar: bool) -> Self {
        Self { uses_bar, ..self }
    }

    /// Whether it may sit in a letterbox's bar.
    pub fn uses_bar(&self) -> bool {
        self.uses_bar
    }

    /// Adds a text, `gap` overlay units below the one before it. Its own spot is ignored.
    pub fn push(&mut self, gap: f32, text: Text) {
        self.rows.push((if self.rows.is_empty() { 0.0 } else { gap }, text));
    }

    /// Where it hangs.
    pub fn spot(&self) -> Spot {
        self.spot
    }

    /// Each text, with the gap above it.
    pub fn rows(&self) -> &[(f32, Text)] {
        &self.rows
    }
}
