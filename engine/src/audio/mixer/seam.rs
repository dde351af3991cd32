//! Hides the click where a voice is cut.

use kira::Frame;

/// Spreads the step that a cut makes in the wave over a few milliseconds, so that it does not click.
#[derive(Clone, Copy, Default)]
pub(super) struct Seam {
    last: Option<Frame>,
    offset: Frame,
    pub is_torn: bool,
}

impl Seam {
    /// `decay` is the share of a step that is left after one sample.
    #[inline]
    pub fn smooth(&mut self, sample: Option<Frame>, decay: f32) -> Frame {
        let level = sample.unwrap_or_default();
        if std::mem::take(&mut self.is_torn) || sample.is_some() != self.last.is_some() {
            self.offset += self.last.unwrap_or_default() - level;
        }
        let is_audible = self.offset.left.abs() + self.offset.right.abs() > 1e-6;
        self.offset = if is_audible { self.offset * decay } else { Frame::ZERO };
        self.last = sample;
        level + self.offset
    }
}
