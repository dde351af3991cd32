//! Benchmarks that are set up only if they run, so that a filter pays for no others.

use criterion::measurement::WallTime;
use criterion::{Bencher, BenchmarkGroup, BenchmarkId};
use cueline_engine::Diagnostic;

/// `size`, ten times that and a hundred times that.
pub fn sizes(size: usize) -> [usize; 3] {
    [size, size * 10, size * 100]
}

/// Stops the run on a fault, since criterion's closures cannot return one.
pub fn or_stop<T>(outcome: Result<T, Diagnostic>) -> T {
    outcome.unwrap_or_else(|fault| panic!("{fault}"))
}

/// Adds `name/size` to `group`. What `set_up` gives serves all its samples, and is then dropped.
pub fn bench<T>(
    group: &mut BenchmarkGroup<'_, WallTime>,
    (name, size): (&str, usize),
    set_up: impl Fn() -> Result<T, Diagnostic>,
    mut measure: impl FnMut(&mut Bencher<'_>, &mut T),
) {
    let mut state = None;
    group.bench_function(BenchmarkId::new(name, size), |timer| {
        measure(timer, state.get_or_insert_with(|| or_stop(set_up())));
    });
}
