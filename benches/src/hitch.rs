//! The slowest step of each of the demo's cutscenes, against its median.

use cueline_engine::Diagnostic;
use cueline_timeline::{DirectorState, Sequencing, manifest};

use crate::checks::{ensure, no_diagnostics};
use crate::cutscene::SCENES;
use crate::stage::director;
use crate::timing::timed;
use crate::{new_app, step_length};

/// The entities whose directors play them.
pub const CUTSCENES: [&str; 5] = ["Opening", "Cottage", "Bridge", "Gate", "Lighthouse"];

/// The worst step and the median, in nanoseconds. Each round loads the island anew, so that all that
/// is done once is done in each, and each step counts with its best round.
pub fn worst_and_median(cutscene: &str, rounds: u32) -> Result<[f64; 2], Diagnostic> {
    let mut best = steps(cutscene)?;
    for _ in 1..rounds {
        best.iter_mut().zip(steps(cutscene)?).for_each(|(best, time)| *best = best.min(time));
    }
    ensure(best.len() > 60, "a cutscene did not play")?;
    best.sort_by(f64::total_cmp);
    Ok([best[best.len() - 1], best[best.len() / 2]])
}

/// The first includes the command that starts it.
fn steps(cutscene: &str) -> Result<Vec<f64>, Diagnostic> {
    let mut app = new_app();
    manifest::read(app.world_mut(), SCENES)?;
    app.world_mut().spawn_scene(format!("{SCENES}/island.scene.json"))?;
    app.step_simulation(step_length());
    let (entity, mut times) = (app.world().find(cutscene)?, Vec::new());
    while let Some(status) =
        app.world().director_status(entity).filter(|it| it.state != DirectorState::Finished)
    {
        let (time, outcome) = timed(|| {
            if times.is_empty() {
                director(app.world_mut(), entity)?.play();
            } else if status.hold.is_some() {
                director(app.world_mut(), entity)?
                    .release(None, status.options.first().map(|it| it.value.clone()));
            }
            app.step_simulation(step_length());
            Ok::<_, Diagnostic>(())
        });
        outcome.and_then(|()| ensure(times.len() < 60 * 600, "a cutscene does not end"))?;
        times.push(time);
        // In a game, another thread analyses the coming voices between frames.
        while rayon::yield_now() == Some(rayon::Yield::Executed) {}
    }
    no_diagnostics(app.world()).map(|()| times)
}
