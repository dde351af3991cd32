//! Groups that time one step in steady state.

use criterion::{Bencher, Criterion, Throughput};
use cueline_benches::checks::ensure;
use cueline_benches::cutscene::Cutscene;
use cueline_benches::long_timeline::{Items, LongTimeline};
use cueline_benches::{Simulation, Workload, agree, cast, nesting};

use crate::lazy::{bench, sizes};

fn step(timer: &mut Bencher<'_>, simulation: &mut impl Simulation) {
    timer.iter(|| simulation.step());
}

/// The published size is the middle one: 100,000 characters would take gigabytes.
pub fn workloads(criterion: &mut Criterion) {
    for workload in Workload::ALL {
        let mut group = criterion.benchmark_group(workload.name());
        for size in sizes(workload.usual_size() / 10) {
            group.throughput(Throughput::Elements(workload.items(size) as u64));
            let cueline = || {
                let (mut cueline, mut bare) = (workload.cueline(size)?, workload.bare(size));
                // The first step starts every director, which is not the steady state.
                for _ in 0..2 {
                    cueline.step();
                    bare.step();
                }
                ensure(agree(&cueline, &*bare), "Cueline and the bare loop differ")?;
                Ok(cueline)
            };
            bench(&mut group, ("cueline", size), cueline, step);
            let bare = || Ok(workload.bare(size));
            bench(&mut group, ("bare", size), bare, |timer, bare| timer.iter(|| bare.step()));
        }
        group.finish();
    }
}

pub fn cast(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("cast");
    for size in sizes(10) {
        group.throughput(Throughput::Elements(size as u64));
        for (name, acts) in [("acting", true), ("plain", false)] {
            bench(&mut group, (name, size), || cast::stage(size, acts, None), step);
        }
    }
    group.finish();
}

/// Timelines nest 64 deep at most, so it is the number of directors that grows a hundredfold.
pub fn nesting(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("nesting");
    for depth in [1, 8, 60] {
        for size in sizes(10) {
            group.throughput(Throughput::Elements(size as u64));
            let name = format!("depth_{depth}");
            bench(&mut group, (&name, size), || nesting::stage(depth, size), step);
        }
    }
    group.finish();
}

pub fn long_timeline(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("long_timeline");
    group.throughput(Throughput::Elements(1));
    for items in Items::ALL {
        for size in sizes(1_000) {
            bench(&mut group, (items.name(), size), || LongTimeline::new(items, size), step);
        }
    }
    group.finish();
}

pub fn cutscene(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("cutscene");
    for copies in sizes(1) {
        group.throughput(Throughput::Elements(copies as u64));
        bench(&mut group, ("guardian", copies), || Cutscene::new(copies), step);
    }
    group.finish();
}
