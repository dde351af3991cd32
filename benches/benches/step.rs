//! One step of each workload, through Cueline and through its bare loop.

use criterion::{BenchmarkId, Criterion, Throughput};
use cueline_benches::Workload;
use cueline_engine::Diagnostic;

fn main() -> Result<(), Diagnostic> {
    let mut criterion = Criterion::default().configure_from_args();
    for workload in Workload::ALL {
        let size = workload.usual_size();
        let mut group = criterion.benchmark_group(workload.name());
        group.throughput(Throughput::Elements(workload.items(size) as u64));
        for (name, mut side) in
            [("cueline", workload.cueline(size)?), ("bare", workload.bare(size))]
        {
            // The first step starts every director, which is not the steady state.
            side.step();
            group.bench_function(BenchmarkId::new(name, size), |timer| timer.iter(|| side.step()));
        }
        group.finish();
    }
    criterion.final_summary();
    Ok(())
}
