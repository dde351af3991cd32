//! The list of systems, and what one step does.

use crate::profile::{STEP, Source};
use crate::{Time, World};

/// When a system runs within a step. Systems of one stage run in the order they were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Stage {
    /// The game's own logic, at the instant the step starts.
    Game,
    /// Events, each at its own instant inside the step.
    Events,
    /// Animated values, at the instant the step ends.
    Animation,
    /// Skeletons are posed from their clips. Then your systems may [edit](World::edit_local_pose) them.
    Constraints,
    /// Joints and what hangs from them are final, and the view is worked out.
    Transforms,
    /// Whatever reads the finished step.
    Late,
}

struct System {
    stage: Stage,
    /// For profilers: the path of its function.
    name: &'static str,
    run: Box<dyn FnMut(&mut World) + Send>,
}

/// A [`World`] and the systems that step it.
pub struct App {
    world: World,
    systems: Vec<System>,
    runner: Option<Runner>,
}

/// Takes a step of this length, which is a new tick or a part of the latest.
type Runner = fn(&mut World, Time, bool);

impl Default for App {
    fn default() -> Self {
        Self::new()
    }
}

impl App {
    /// An empty world with the engine's own systems.
    pub fn new() -> Self {
        Self::with_world(World::new())
    }

    /// The engine's own systems over a world that you made.
    pub fn with_world(world: World) -> Self {
        let mut app = Self { world, systems: Vec::new(), runner: None };
        app.add_system(Stage::Animation, World::show_own_clips);
        app.add_system(Stage::Constraints, World::pose_skeletons);
        app.add_system(Stage::Late, crate::particles::system());
        app
    }

    /// An app with no systems, for a host whose own frame steps the world: `runner` runs one.
    #[doc(hidden)]
    pub fn with_runner(world: World, runner: Runner) -> Self {
        Self { world, systems: Vec::new(), runner: Some(runner) }
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, to change between steps.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Adds a system after those already in its stage. It runs in a `tracing` span called `system`.
    pub fn add_system(&mut self, stage: Stage, system: impl FnMut(&mut World) + Send + 'static) {
        let at = self.systems.partition_point(|other| other.stage <= stage);
        let name = std::any::type_name_of_val(&system);
        self.systems.insert(at, System { stage, name, run: Box::new(system) });
    }

    /// Runs every system once, over exactly `dt` of unscaled time. A negative `dt` counts as zero.
    pub fn step_simulation(&mut self, dt: Time) {
        self.run(dt, true);
    }

    /// As [`step_simulation`](Self::step_simulation), but as a further part of the latest tick.
    ///
    /// This is how a command is given in mid-step: step up to it, give it, and continue.
    pub fn continue_step(&mut self, dt: Time) {
        self.run(dt, false);
    }

    fn run(&mut self, dt: Time, new_tick: bool) {
        if let Some(runner) = self.runner {
            return runner(&mut self.world, dt, new_tick);
        }
        let _step = tracing::debug_span!("step").entered();
        self.world.begin_zone(STEP, |_| [Source::new("system", "the step's upkeep")]);
        self.world.begin_step(dt, new_tick);
        self.world.read_mapped_transforms(None);
        for System { stage, name, run } in &mut self.systems {
            if *stage > Stage::Events {
                self.world.advance_to(Time::FOREVER);
            }
            let _system = tracing::debug_span!("system", name = *name, ?stage).entered();
            self.world.begin_zone("run", |_| [Source::new("system", short_name(name))]);
            run(&mut self.world);
            self.world.end_zone();
        }
        self.world.write_mapped_transforms();
        self.world.take_requested_snapshot();
        self.world.end_zone();
    }
}

/// The last two names of a function's path.
fn short_name(path: &str) -> String {
    let names = path.split("::").filter(|it| !it.contains(['{', '<', '>']));
    let names = Vec::from_iter(names);
    names[names.len().saturating_sub(2)..].join("::")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seconds;

    #[test]
    fn systems_run_by_stage_then_in_the_order_added() {
        let mut app = App::new();
        app.world_mut().insert_resource(Vec::<(&str, Time)>::new());
        for (stage, name) in
            [(Stage::Late, "late"), (Stage::Game, "first"), (Stage::Game, "second")]
        {
            app.add_system(stage, move |world| {
                let now = world.clock().now();
                world.resource_mut::<Vec<(&str, Time)>>().unwrap().push((name, now));
            });
        }
        app.step_simulation(seconds(2.0));
        let seen = app.world().resource::<Vec<(&str, Time)>>().unwrap();
        assert_eq!(seen, &[("first", Time::ZERO), ("second", Time::ZERO), ("late", seconds(2.0))]);
    }

    #[test]
    fn game_time_follows_the_scale_and_a_continued_step_keeps_its_tick() {
        let mut app = App::new();
        app.step_simulation(seconds(1.0));
        app.world_mut().set_time_scale(0.5);
        app.continue_step(seconds(2.0));
        let clock = app.world().clock();
        assert_eq!((clock.tick(), clock.now(), clock.game_time()), (1, seconds(3.0), seconds(2.0)));
    }
}
