//! The three workloads against their bare loops, and Crowd against itself on more threads.

use cueline_benches::checks::ensure;
use cueline_benches::report::{self, Limit};
use cueline_benches::timing::{best_of, race, round};
use cueline_benches::{Simulation, Workload, agree};
use cueline_engine::Diagnostic;
use rayon::ThreadPoolBuilder;

use crate::Options;

pub fn against_bare_loop(workload: Workload, options: &Options) -> Result<(), Diagnostic> {
    let size = options.size_of(workload);
    let (mut cueline, mut bare) = (workload.cueline(size)?, workload.bare(size));
    let steps =
        race([&mut cueline, &mut *bare], options.rounds_or(200), workload.steps_per_round())?;
    ensure(agree(&cueline, &*bare), "Cueline and the bare loop computed different results")?;
    let [ours, floor] = steps.map(|step| step / workload.items(size) as f64);
    let measure = format!("{}, {size} instances: against the bare loop", workload.name());
    report::ratio(&measure, ours, floor, Limit::None);
    Ok(())
}

pub fn on_two_threads(options: &Options) -> Result<(), Diagnostic> {
    let (crowd, size) = (Workload::Crowd, options.size_of(Workload::Crowd));
    let side = |threads| {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|why| Diagnostic::error(why.to_string()))?;
        let stage = pool.install(|| crowd.cueline(size))?;
        Ok::<_, Diagnostic>((pool, stage))
    };
    let mut sides = [side(1)?, side(2)?];
    let [one, two] = best_of(options.rounds_or(200), |side| {
        let (pool, stage) = &mut sides[side];
        Ok(pool.install(|| round(stage, crowd.steps_per_round())))
    })?;
    let [alone, shared] = sides.map(|(_, stage)| stage.results().into_iter().map(f64::to_bits));
    ensure(alone.eq(shared), "two threads computed other bits than one")?;
    report::ratio("crowd: speed on 2 threads against 1", one, two, Limit::AtLeast(1.4));
    Ok(())
}
