//! Props again, where a few directors play among many that have played and now stand still.

use cueline_engine::Diagnostic;
use cueline_timeline::{DirectorState, Sequencing};

use crate::checks::ensure;
use crate::stage::director;
use crate::{Simulation, Stage, props};

/// How many directors go on playing, so that a step cannot tell at a glance that nothing moves.
pub const PLAYING: usize = 100;

/// Why a director stands still.
#[derive(Clone, Copy, Debug)]
pub enum Idle {
    /// It was paused in mid-play, and goes on showing its state.
    Paused,
    /// It has reached its end.
    Finished,
}

/// [`PLAYING`] directors that play, and `count` more that are `idle`.
pub fn stage(idle: Idle, count: usize) -> Result<Stage, Diagnostic> {
    let mut stage = props::stage(PLAYING + count)?;
    stage.step();
    let instances = stage.instances().to_vec();
    for &entity in &instances[PLAYING..] {
        let mut director = director(stage.world_mut(), entity)?;
        match idle {
            Idle::Paused => director.pause(),
            Idle::Finished => director.skip(),
        };
    }
    stage.step();

    let world = stage.world_mut();
    let count_of = |state| {
        let statuses = instances.iter().filter_map(|&entity| world.director_status(entity));
        statuses.filter(|status| status.state == state).count()
    };
    let state = match idle {
        Idle::Paused => DirectorState::Paused,
        Idle::Finished => DirectorState::Finished,
    };
    ensure(count_of(state) == count, "not all of the idle directors stand still")?;
    ensure(count_of(DirectorState::Playing) == PLAYING, "the other directors have stopped too")?;
    Ok(stage)
}
