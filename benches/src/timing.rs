//! Timing by turns: the sides alternate in short rounds and the best round of each counts, so a
//! busy machine spoils little.

use std::time::Instant;

use cueline_engine::Diagnostic;
use rayon::ThreadPoolBuilder;

use crate::Simulation;

/// Makes the calling thread the whole of rayon's global pool. Call it before anything uses that.
pub fn keep_to_one_thread() -> Result<(), Diagnostic> {
    let pool = ThreadPoolBuilder::new().num_threads(1).use_current_thread();
    pool.build_global().map_err(|why| Diagnostic::error(why.to_string()))
}

/// How many nanoseconds `work` takes, and what it gives, which is dropped off the clock.
pub fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let outcome = std::hint::black_box(work());
    (start.elapsed().as_secs_f64() * 1e9, outcome)
}

/// Nanoseconds a step, once as many steps again have filled the caches.
pub fn round(simulation: &mut dyn Simulation, steps: u32) -> f64 {
    let mut run = || (0..steps).for_each(|_| simulation.step());
    run();
    timed(run).0 / f64::from(steps)
}

/// The least that `measure` gives for each of `N` sides, which it is asked about by index.
pub fn best_of<const N: usize>(
    rounds: u32,
    mut measure: impl FnMut(usize) -> Result<f64, Diagnostic>,
) -> Result<[f64; N], Diagnostic> {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (side, best) in best.iter_mut().enumerate() {
            *best = best.min(measure(side)?);
        }
    }
    Ok(best)
}

/// The nanoseconds of a step in each side's best round. All sides take the same number of steps.
pub fn race<const N: usize>(
    sides: [&mut dyn Simulation; N],
    rounds: u32,
    steps: u32,
) -> Result<[f64; N], Diagnostic> {
    best_of(rounds, |side| Ok(round(sides[side], steps)))
}
