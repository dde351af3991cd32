//! Taking a snapshot of Props in mid-play, and going back to it.

use criterion::{BatchSize, Criterion, Throughput};
use cueline_benches::checks::{agree, ensure, no_diagnostics};
use cueline_benches::{Simulation, Stage, Workload};
use cueline_engine::Diagnostic;
use cueline_engine::snapshot::Snapshot;

use crate::lazy::{bench, or_stop, sizes};

/// Props and a snapshot of it, once a restore has been seen to turn back time.
fn saved(size: usize) -> Result<(Stage, Snapshot), Diagnostic> {
    let (mut stage, mut bare) = (Workload::Props.cueline(size)?, Workload::Props.bare(size));
    stage.step();
    let snapshot = stage.world_mut().snapshot()?;
    (0..10).for_each(|_| stage.step());
    stage.world_mut().restore(&snapshot)?;
    stage.step();
    (0..2).for_each(|_| bare.step());
    no_diagnostics(stage.world_mut())?;
    ensure(agree(&stage, &*bare), "the props do not play on from the snapshot")?;
    Ok((stage, snapshot))
}

pub fn group(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("snapshot");
    for size in sizes(100) {
        group.throughput(Throughput::Elements(size as u64));
        bench(
            &mut group,
            ("take", size),
            || saved(size),
            |timer, (stage, _)| {
                let take = |()| or_stop(stage.world_mut().snapshot());
                timer.iter_batched(|| (), take, BatchSize::PerIteration);
            },
        );
        bench(
            &mut group,
            ("restore", size),
            || saved(size),
            |timer, (stage, snapshot)| {
                // With the step after it, so that no work can be put off unseen.
                timer.iter(|| {
                    or_stop(stage.world_mut().restore(snapshot));
                    stage.step();
                });
            },
        );
    }
    group.finish();
}
