//! What the number of directors adds to a step.

use cueline_benches::checks::ensure;
use cueline_benches::idle::{self, Idle};
use cueline_benches::report::{self, Limit};
use cueline_benches::timing::race;
use cueline_benches::{Workload, agree};
use cueline_engine::Diagnostic;

use crate::Options;

const IDLE: usize = 100_000;

pub fn idle(options: &Options) -> Result<(), Diagnostic> {
    for (name, idle) in [("paused", Idle::Paused), ("finished", Idle::Finished)] {
        let (mut with, mut without) = (idle::stage(idle, IDLE)?, idle::stage(idle, 0)?);
        let [with, without] = race([&mut with, &mut without], options.rounds_or(30), 8)?;
        let measure = format!("step: each of {IDLE} {name} directors adds");
        let from = format!("{} - {}", report::time(with), report::time(without));
        report::figure(&measure, (with - without) / IDLE as f64, "ns", Limit::Under(2.0), &from);
    }
    Ok(())
}

pub fn growth(options: &Options) -> Result<(), Diagnostic> {
    for workload in [Workload::Props, Workload::Events] {
        for (few, many, limit) in [(2_000, 20_000, 15.0), (10_000, 100_000, 25.0)] {
            let (mut large, mut small) = (workload.cueline(many)?, workload.cueline(few)?);
            let (rounds, steps) = (options.rounds_or(30), workload.steps_per_round());
            let [slow, fast] = race([&mut large, &mut small], rounds, steps)?;
            // The larger side is the one that could gain by dropping work.
            let mut bare = workload.bare(many);
            (0..large.world_mut().clock().tick()).for_each(|_| bare.step());
            ensure(agree(&large, &*bare), "Cueline and the bare loop computed different results")?;
            let measure = format!("{}: {many} directors against {few}", workload.name());
            report::ratio(&measure, slow, fast, Limit::AtMost(limit));
        }
    }
    Ok(())
}
