//! The workloads against their bare loops, and against themselves with more threads or more to do.

use cueline_benches::checks::ensure;
use cueline_benches::hitch;
use cueline_benches::inputs::corpus_model;
use cueline_benches::report::{self, Limit};
use cueline_benches::timing::{best_of, race, round, timed};
use cueline_benches::{Simulation, Workload, agree, cast};
use cueline_engine::Diagnostic;
use cueline_engine::animation::Model;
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

pub fn acting(options: &Options) -> Result<(), Diagnostic> {
    let size = options.size_of(Workload::Crowd);
    let model = options.model.clone().or_else(|| corpus_model(cast::MANNEQUIN));
    let stage = |acts| cast::stage(size, acts, model.as_deref());
    let (mut acting, mut plain) = (stage(true)?, stage(false)?);
    let [with, without] = race([&mut acting, &mut plain], options.rounds_or(100), 2)?;
    ensure(!agree(&acting, &plain), "acting changed nothing")?;
    report::ratio("cast: a look and two reaches, against none", with, without, Limit::AtMost(2.0));
    Ok(())
}

pub fn worst_steps(options: &Options) -> Result<(), Diagnostic> {
    for cutscene in hitch::CUTSCENES {
        let [worst, median] = hitch::worst_and_median(cutscene, options.rounds_or(5))?;
        report::ratio(
            &format!("{cutscene}: worst step, against median"),
            worst,
            median,
            Limit::AtMost(10.0),
        );
    }
    Ok(())
}

pub fn retargeting(options: &Options) -> Result<(), Diagnostic> {
    let [fit] = best_of(options.rounds_or(5), |_| {
        let mut stage = cast::empty_stage();
        for file in ["actor.gltf", "child.gltf"] {
            stage.world_mut().load::<Model>(file)?;
        }
        let (time, stage) = timed(|| cast::retargeted(stage));
        stage.map(|_| time)
    })?;
    let (each, from) = (fit / 1e6 / cast::SECONDS, report::time(fit));
    report::figure("retargeting a second of a clip", each, "ms", Limit::Under(1.0), &from);
    Ok(())
}
