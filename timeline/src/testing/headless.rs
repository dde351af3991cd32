//! An app to step with no window.

mod until;

use std::path::Path;

use cueline_engine::time::FrameRate;
use cueline_engine::{App, Diagnostic, Time, Transform, World};

use super::{JournalView, Output, Script, Trace};
use crate::unattended::no_director;
use crate::{DirectorHandle, Sequencing, Status};

/// An app with the sequencer installed, and a journal that drops nothing.
pub struct Headless {
    app: App,
    step: Time,
    script: Trace,
    dumps: Vec<serde_json::Value>,
}

impl Default for Headless {
    fn default() -> Self {
        Self::new()
    }
}

impl Headless {
    /// An empty world. Register the game's own actions and components, then spawn a scene.
    pub fn new() -> Self {
        Self::with_app(App::new())
    }

    /// Runs an app of your own, with its systems.
    pub fn with_app(mut app: App) -> Self {
        crate::install(&mut app);
        app.world_mut().journal_mut().set_capacity(usize::MAX);
        let (step, script) = (FrameRate::SIXTY.frame_start(1), Trace::new(Script::default()));
        Self { app, step, script, dumps: Vec::new() }
    }

    /// A world that holds the scene at `path`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let mut game = Self::new();
        game.spawn_scene(path)?;
        Ok(game)
    }

    /// Supplies a file from memory, so that a test needs none on disk.
    pub fn add_file(&mut self, path: impl AsRef<Path>, content: impl Into<Vec<u8>>) {
        self.world_mut().assets_mut().add_file(path, content.into());
    }

    /// Spawns the scene at `path` and checks its directors against it. What does not stop it from
    /// playing is left in the world's diagnostics.
    pub fn spawn_scene(&mut self, path: impl AsRef<Path>) -> Result<(), Diagnostic> {
        let world = self.world_mut();
        world.spawn_scene(path)?;
        world.settle_directors();
        world.diagnostics().iter().find(|fault| fault.is_error()).cloned().map_or(Ok(()), Err)
    }

    /// The app, to step by hand or to add systems to.
    pub fn app_mut(&mut self) -> &mut App {
        &mut self.app
    }

    /// The world.
    pub fn world(&self) -> &World {
        self.app.world()
    }

    /// The world, to change.
    pub fn world_mut(&mut self) -> &mut World {
        self.app.world_mut()
    }

    /// Sets the length of the steps that [`run_for`](Self::run_for) takes: a 60th of a second by
    /// default, and at least a flick.
    pub fn set_step(&mut self, step: Time) {
        self.step = step.max(Time::FLICK);
    }

    /// Steps the simulation for `length`, with the last step cut to fit.
    pub fn run_for(&mut self, length: Time) {
        self.run_until(self.now() + length);
    }

    /// Steps the simulation until `instant` since the world began, with the last step cut to fit.
    pub fn run_until(&mut self, instant: Time) {
        self.give_commands();
        while self.now() < instant {
            let end = instant.min(self.now() + self.step);
            self.take_part_of_step(end, true);
            while self.now() < end {
                self.take_part_of_step(end, false);
            }
        }
    }

    /// Has the `run_…` methods give the commands of `script`, each at its instant since the world
    /// began, in place of any earlier script's. Its faults go to the world's diagnostics.
    pub fn set_script(&mut self, script: Script) {
        for fault in script.warnings() {
            self.world_mut().diagnostics_mut().report(fault.clone());
        }
        self.script = Trace::new(script);
    }

    /// As [`set_script`](Self::set_script), then runs until its last command has been given.
    pub fn run_script(&mut self, script: Script) {
        self.set_script(script);
        self.run_until(self.script.last_instant().unwrap_or_default());
    }

    /// What each `dump` of a script has found so far: see [`state`](super::state).
    pub fn dumps(&self) -> &[serde_json::Value] {
        &self.dumps
    }

    pub(super) fn now(&self) -> Time {
        self.world().clock().now()
    }

    /// Goes on to `end` or to the script's next command, whichever is first.
    fn take_part_of_step(&mut self, end: Time, is_first_part: bool) {
        let dt = self.script.next_instant().map_or(end, |command| command.min(end)) - self.now();
        if is_first_part {
            self.app.step_simulation(dt)
        } else {
            self.app.continue_step(dt)
        }
        self.give_commands();
    }

    fn give_commands(&mut self) {
        let (world, mut outputs) = (self.app.world_mut(), Vec::new());
        while self.script.give_next(world, &mut |output| outputs.push(output)) {}
        for output in outputs {
            match output {
                Output::State(state) => self.dumps.push(state),
                Output::Diagnostic(fault) => world.diagnostics_mut().report(fault),
                Output::Entry(_) => {}
            }
        }
    }

    /// The director on the entity at `path`, to command.
    pub fn director(&mut self, path: &str) -> Result<DirectorHandle<'_>, Diagnostic> {
        let entity = self.world().find(path)?;
        self.world_mut().director(entity).ok_or_else(|| no_director(path))
    }

    /// Where the director on the entity at `path` stands.
    pub fn status(&self, path: &str) -> Result<Status, Diagnostic> {
        self.world().director_status(self.world().find(path)?).ok_or_else(|| no_director(path))
    }

    /// The local transform of the entity at `path`.
    pub fn transform(&self, path: &str) -> Result<Transform, Diagnostic> {
        let transform = self.world().local_transform(self.world().find(path)?);
        Ok(transform.unwrap_or_default())
    }

    /// What has happened so far.
    pub fn journal(&self) -> JournalView<'_> {
        JournalView::new(self.world().journal())
    }
}

impl std::fmt::Debug for Headless {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Headless").field("now", &self.now()).finish_non_exhaustive()
    }
}
