//! How much a scene may ask of the sequencer.

/// How deep directors, and prefabs, may nest.
pub(crate) const MAX_DEPTH: usize = 64;
/// Timelines that each play several others can double at each level.
pub(crate) const MAX_NESTED_PLAYERS: u32 = 100_000;
/// Each event of a director looks at all its live players, so their cost grows with the square.
pub(crate) const MAX_LIVE_NESTED_PLAYERS: u32 = 4096;
/// The same explosion may happen under any number of directors.
pub(crate) const MAX_NESTED_PLAYERS_IN_WORLD: u32 = 250_000;

/// No clip spawns into a world larger than this.
pub(crate) const MAX_ENTITIES: u32 = 1_000_000;
/// Prefabs that spawn prefabs can double at each level, which the limit on depth does not stop. So
/// they spawn only into a world within these, each of which is reached in about the same time.
pub(crate) const NESTED_MAX_ENTITIES: u32 = 250_000;
pub(crate) const NESTED_MAX_INSTANCES: usize = 10_000;
pub(crate) const NESTED_MAX_EFFECTS: usize = 1024;

/// How many wraps, jumps, starts and seeks one player may make in a step.
pub(super) const MAX_ITERATIONS: u32 = 1024;
/// The same for all the players within a director, and for the wraps of one seek or skip. Loops
/// within loops multiply, so the first limit alone would not stop them.
pub(super) const MAX_NESTED_TURNS: u32 = 100_000;
