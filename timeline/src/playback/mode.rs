//! The ways in which a playhead can be moved.

/// Which of the things that a playhead passes are delivered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Policy {
    /// Everything.
    #[default]
    Play,
    /// Spans, lasting markers and forward jumps.
    Seek,
    /// As `Seek`, and the holds that need an answer.
    Skip,
    /// Lasting markers alone: a jump that says `deliver`.
    Deliver,
    /// No marker: any other jump.
    Pass,
    /// Nothing.
    Scrub,
}

impl Policy {
    /// Whether lasting markers fire.
    pub fn delivers(self) -> bool {
        !matches!(self, Self::Pass | Self::Scrub)
    }

    /// Whether the journal hears only of the spans that are open where the move ends.
    pub fn is_jump(self) -> bool {
        matches!(self, Self::Deliver | Self::Pass)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mode {
    pub policy: Policy,
    /// The command that is being executed.
    pub cause: Option<&'static str>,
}
