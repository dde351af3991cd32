//! Running totals, for profiling.

/// What the sequencer has done since it was installed. Restoring a snapshot does not set these back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Outermost directors that are showing their timeline now, whether or not they are moving.
    pub active_directors: usize,
    /// The most that have been active at once.
    pub peak_directors: usize,
    /// Property values worked out at the ends of steps.
    pub samples: u64,
    /// Entries made in the journal.
    pub events: u64,
    /// Skips executed.
    pub skips: u64,
    /// Properties claimed while another director wrote them, and starts refused for that.
    pub conflicts: u64,
    /// Moves cut short, and instances not spawned, because of a limit.
    pub drops: u64,
}
