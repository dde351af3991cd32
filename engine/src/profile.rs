//! Where the time and the memory of steps go.
//!
//! ```
//! use cueline_engine::profile::Profiler;
//! use cueline_engine::{App, seconds};
//!
//! let mut app = App::new();
//! app.world_mut().set_profiler(Some(Profiler::new()));
//! app.step_simulation(seconds(0.1));
//! assert_eq!(app.world().profiler().map(Profiler::step_count), Some(1));
//! ```

mod report;

use std::sync::OnceLock;
use std::time::Duration;

use web_time::Instant;

use rustc_hash::FxHashMap;
use serde::Serialize;

pub use self::report::{By, Cost, SlowStep};
use crate::World;

/// A trace ends after so many zones.
const MAX_ZONES: usize = 1_000_000;

static HEAP: OnceLock<fn() -> i64> = OnceLock::new();

/// Gives all profilers a way to ask how many bytes of the heap are in use, which only the program's
/// allocator knows. Without it they measure only time.
pub fn count_heap_with(bytes_in_use: fn() -> i64) {
    HEAP.get_or_init(|| bytes_in_use);
}

/// What some work is done for. Parts that do not apply are empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Source {
    /// The path of the entity that a timeline plays on.
    pub director: String,
    /// A track, an action, a system or a file.
    pub name: String,
    /// A kind of track, or else `action`, `system`, `file` or `sequencer`.
    pub kind: String,
}

impl Source {
    /// Work that is done for no director.
    pub fn new(kind: &str, name: impl Into<String>) -> Self {
        Self { director: String::new(), name: name.into(), kind: kind.into() }
    }

    /// The same, for the director at this path.
    #[must_use]
    pub fn of(self, director: String) -> Self {
        Self { director, ..self }
    }
}

/// A stretch of work.
#[derive(Clone)]
struct Zone {
    deed: &'static str,
    /// They share its cost evenly.
    sources: Vec<Source>,
    began: Duration,
    /// With the zones within it, and without.
    length: Duration,
    own: Duration,
    bytes: i64,
}

#[derive(Default)]
struct Total {
    time: Duration,
    bytes: i64,
    most_bytes: i64,
}

/// Measures a world's work. Its clock stands still while it does its own.
pub struct Profiler {
    clock: Duration,
    /// When it last went back to the world's work, and the heap then.
    resumed: (Instant, i64),
    /// Innermost last.
    open: Vec<Zone>,
    /// Those that have ended in the present step.
    recent: Vec<Zone>,
    totals: FxHashMap<Source, Total>,
    steps: Vec<Duration>,
    slowest: Vec<SlowStep>,
    trace: Option<Vec<Zone>>,
}

impl Default for Profiler {
    fn default() -> Self {
        Self::new()
    }
}

fn now() -> (Instant, i64) {
    (Instant::now(), HEAP.get().map_or(0, |bytes| bytes()))
}

impl Profiler {
    /// One that keeps totals and the slowest steps.
    pub fn new() -> Self {
        let (clock, open, recent, totals, steps, slowest, trace) = Default::default();
        Self { clock, resumed: now(), open, recent, totals, steps, slowest, trace }
    }

    /// One that also keeps each piece of work, for a [`trace`](Self::trace).
    pub fn tracing() -> Self {
        Self { trace: Some(Vec::new()), ..Self::new() }
    }

    /// Gives what has been spent since it resumed to the innermost zone.
    fn pause(&mut self) {
        let (instant, bytes) = now();
        if let Some(zone) = self.open.last_mut() {
            let time = instant - self.resumed.0;
            (zone.own, zone.bytes) = (zone.own + time, zone.bytes + bytes - self.resumed.1);
            self.clock += time;
        }
    }

    fn resume(&mut self) {
        self.resumed.1 = now().1;
        self.resumed.0 = Instant::now();
    }

    fn close(&mut self, world: &World) {
        let Some(mut zone) = self.open.pop() else { return };
        zone.length = self.clock - zone.began;
        for source in &zone.sources {
            let (total, count) =
                (self.totals.entry(source.clone()).or_default(), zone.sources.len());
            total.time += zone.own / count as u32;
            total.bytes += zone.bytes / count as i64;
            total.most_bytes = total.most_bytes.max(total.bytes);
        }
        // Two sources are enough for a trace to tell that a zone is shared.
        let trace = self.trace.as_mut().filter(|it| it.len() < MAX_ZONES);
        trace.into_iter().for_each(|it| {
            it.push(Zone { sources: zone.sources.iter().take(2).cloned().collect(), ..zone })
        });
        let (is_step, length) = (zone.deed == STEP, zone.length);
        self.recent.push(zone);
        if is_step {
            self.note_step(world, length);
        }
        if self.open.is_empty() {
            self.recent.clear();
        }
    }
}

pub(crate) const STEP: &str = "step";

impl World {
    /// Starts profiling or, with `None`, stops. It gives the profiler that the world had.
    pub fn set_profiler(&mut self, profiler: Option<Profiler>) -> Option<Profiler> {
        std::mem::replace(&mut self.profiler, profiler.map(Box::new)).map(|it| *it)
    }

    /// The profiler, if the world has one.
    #[inline]
    pub fn profiler(&self) -> Option<&Profiler> {
        self.profiler.as_deref()
    }

    /// Counts the work from here to [`end_zone`](Self::end_zone) as a `deed`, such as `"spawn"`, of
    /// some `sources`. With no profiler this is one comparison.
    #[inline(always)]
    pub fn begin_zone<S: IntoIterator<Item = Source>>(
        &mut self,
        deed: &'static str,
        sources: impl FnOnce(&Self) -> S,
    ) {
        if self.profiler.is_some() {
            self.profile(|profiler, world| {
                let (sources, (length, own, bytes)) =
                    (sources(world).into_iter().collect(), Default::default());
                profiler.open.push(Zone {
                    deed,
                    sources,
                    began: profiler.clock,
                    length,
                    own,
                    bytes,
                });
            });
        }
    }

    /// Ends the latest zone.
    #[inline(always)]
    pub fn end_zone(&mut self) {
        if self.profiler.is_some() {
            self.profile(Profiler::close);
        }
    }

    #[cold]
    #[inline(never)]
    fn profile(&mut self, work: impl FnOnce(&mut Profiler, &Self)) {
        let Some(mut profiler) = self.profiler.take() else { return };
        profiler.pause();
        work(&mut profiler, self);
        profiler.resume();
        self.profiler = Some(profiler);
    }
}
