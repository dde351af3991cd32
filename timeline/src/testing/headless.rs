use std::path::Path;

use cueline_engine::time::FrameRate;
use cueline_engine::{App, Diagnostic, Time, Transform, World};

use super::JournalView;
use crate::{DirectorHandle, Sequencing, Status};

/// An app with the sequencer installed, and a journal that drops nothing.
pub struct Headless {
    app: App,
    step: Time,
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
        Self { app, step: FrameRate::SIXTY.frame_start(1) }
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
        self.run_until(self.world().clock().now() + length);
    }

    /// Steps the simulation until `instant` since the world began, with the last step cut to fit.
    pub fn run_until(&mut self, instant: Time) {
        while let Some(left) =
            Some(instant - self.world().clock().now()).filter(|&left| left > Time::ZERO)
        {
            self.app.step_simulation(left.min(self.step));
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
        Ok(self
            .world()
            .get::<Transform>(self.world().find(path)?)
            .map_or(Transform::IDENTITY, |transform| *transform))
    }

    /// What has happened so far.
    pub fn journal(&self) -> JournalView<'_> {
        JournalView::new(self.world().journal())
    }
}

pub(super) fn no_director(path: &str) -> Diagnostic {
    Diagnostic::error(format!("`{path}` has no director"))
}
