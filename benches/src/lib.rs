//! The scenes that Cueline is measured on, and the timing that its programs share. Each [`Workload`]
//! stands beside a bare loop that computes the same result.
//!
//! Cueline's side uses the public API alone and times the whole of `App::step_simulation`, with the
//! journal on. A bare loop has no entities, binding, speed or journal: it is the floor.

pub mod cast;
pub mod checks;
pub mod crowd;
pub mod cutscene;
pub mod events;
pub mod hitch;
pub mod idle;
pub mod inputs;
pub mod large_file;
pub mod long_timeline;
mod model;
pub mod nesting;
pub mod props;
pub mod report;
mod stage;
pub mod timing;

use cueline_engine::Diagnostic;

pub use self::checks::agree;
pub use self::stage::{Stage, new_app, step_length};

/// One way of running a workload.
pub trait Simulation {
    /// Moves on by a 60th of a second.
    fn step(&mut self);

    /// Every number that the steps so far have produced, in an order that the workload fixes.
    fn results(&self) -> Vec<f64>;

    /// The results as one number, weighted by place so that a swap shows.
    fn checksum(&self) -> f64 {
        self.results().iter().zip((1..=7).cycle()).map(|(x, weight)| x * f64::from(weight)).sum()
    }
}

/// A scene in steady state, with every instance at its own phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workload {
    /// Entities that each loop three property tracks of 32 keys onto their transform.
    Props,
    /// Directors that each loop 16 markers, delivered to a counter.
    Events,
    /// Characters of 64 joints that each blend two clips, through to model-space matrices.
    Crowd,
}

impl Workload {
    /// Every workload.
    pub const ALL: [Self; 3] = [Self::Props, Self::Events, Self::Crowd];

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Props => "props",
            Self::Events => "events",
            Self::Crowd => "crowd",
        }
    }

    /// How many instances the published figures are for.
    pub fn usual_size(self) -> usize {
        match self {
            Self::Props | Self::Events => 10_000,
            Self::Crowd => 1_000,
        }
    }

    /// What the time of a step of `size` instances is divided by: entities, or for Crowd, joints.
    pub fn items(self, size: usize) -> usize {
        if self == Self::Crowd { size * crowd::JOINTS } else { size }
    }

    /// Enough steps that no round is lucky in how few events it holds, and few enough to run unbroken.
    pub fn steps_per_round(self) -> u32 {
        match self {
            Self::Props => 8,
            Self::Events => 40,
            Self::Crowd => 2,
        }
    }

    /// `size` instances, played by Cueline. Any diagnostic in setting them up is an error.
    pub fn cueline(self, size: usize) -> Result<Stage, Diagnostic> {
        match self {
            Self::Props => props::stage(size),
            Self::Events => events::stage(size),
            Self::Crowd => crowd::stage(size),
        }
    }

    /// `size` instances, played by the bare loop.
    pub fn bare(self, size: usize) -> Box<dyn Simulation> {
        match self {
            Self::Props => Box::new(props::Bare::new(size)),
            Self::Events => Box::new(events::Bare::new(size)),
            Self::Crowd => Box::new(crowd::Bare::new(size)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cueline_and_the_bare_loops_agree_on_every_step_of_more_than_a_lap() {
        for (workload, size, steps) in
            [(Workload::Props, 20, 650), (Workload::Events, 100, 650), (Workload::Crowd, 3, 130)]
        {
            let (mut cueline, mut bare) = (workload.cueline(size).unwrap(), workload.bare(size));
            for step in 0..steps {
                cueline.step();
                bare.step();
                assert!(agree(&cueline, &*bare), "{workload:?} at step {step}");
            }
            (0..5).for_each(|_| bare.step());
            assert!(!agree(&cueline, &*bare), "{workload:?} stands still");
        }
    }
}
