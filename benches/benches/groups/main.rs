//! The criterion groups, each at three sizes that are ten times apart.
//!
//! They run on one thread, unless `RAYON_NUM_THREADS` says otherwise.

mod files;
mod lazy;
mod moves;
mod particles;
mod snapshots;
mod steps;

use criterion::Criterion;
use cueline_engine::Diagnostic;

fn main() -> Result<(), Diagnostic> {
    if std::env::var_os("RAYON_NUM_THREADS").is_none() {
        cueline_benches::timing::keep_to_one_thread()?;
    }
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    steps::workloads(&mut criterion);
    steps::cast(&mut criterion);
    steps::nesting(&mut criterion);
    steps::long_timeline(&mut criterion);
    moves::groups(&mut criterion);
    files::group(&mut criterion);
    snapshots::group(&mut criterion);
    particles::group(&mut criterion);
    steps::cutscene(&mut criterion);
    criterion.final_summary();
    Ok(())
}
