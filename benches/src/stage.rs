//! Cueline's side of every workload: an app, and entities that each loop one shared timeline.

use cueline_engine::scene::Prefab;
use cueline_engine::{App, Diagnostic, Entity, Time, World, seconds};
use cueline_timeline::{Director, DirectorHandle, Looping, Sequencing};
use serde_json::{Value, json};

use crate::Simulation;
use crate::checks::no_diagnostics;
use crate::inputs::{STEP, in_seconds, phase};

/// Reads a workload's results from the world, given its instances.
type Reader = fn(&World, &[Entity]) -> Vec<f64>;

/// An app with the sequencer installed.
pub fn new_app() -> App {
    let mut app = App::new();
    cueline_timeline::install(&mut app);
    app
}

/// The step that every workload takes: a 60th of a second.
pub fn step_length() -> Time {
    seconds(in_seconds(STEP))
}

pub fn director(world: &mut World, entity: Entity) -> Result<DirectorHandle<'_>, Diagnostic> {
    world.director(entity).ok_or_else(|| Diagnostic::error("a director is missing"))
}

/// A workload as Cueline plays it.
pub struct Stage {
    app: App,
    step: Time,
    instances: Vec<Entity>,
    read: Reader,
}

impl Stage {
    pub(crate) fn new(read: Reader) -> Self {
        Self { app: new_app(), step: step_length(), instances: Vec::new(), read }
    }

    /// The entities that have the directors.
    pub(crate) fn instances(&self) -> &[Entity] {
        &self.instances
    }

    /// The world, to command between steps.
    pub fn world_mut(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub(crate) fn add_file(&mut self, path: &str, json: &Value) {
        self.world_mut().assets_mut().add_file(path, json.to_string().into_bytes());
    }

    /// Spawns `size` copies of `entity`, each with a director that loops `tracks` every `period` ticks.
    pub(crate) fn fill(
        mut self,
        size: usize,
        entity: &Value,
        tracks: &Value,
        period: u32,
    ) -> Result<Self, Diagnostic> {
        let timeline = json!({ "duration": in_seconds(period), "tracks": tracks });
        self.add_file("loop.timeline.json", &timeline);
        self.add_file("instance.prefab.json", &json!({ "root": entity }));
        let world = self.app.world_mut();
        let timeline = world.load("loop.timeline.json")?;
        let prefab = world.load::<Prefab>("instance.prefab.json")?;
        let prefab = world
            .assets()
            .get(&prefab)
            .ok_or_else(|| Diagnostic::error("the prefab is missing"))?;
        for index in 0..size {
            let instance = prefab.spawn(world, &format!("Instance{index}"), None);
            let start = seconds(in_seconds(phase(index, period)));
            let director = Director::new(timeline.clone()).looping(Looping::Wrap);
            world.insert(instance, director.starting_at(start));
            self.instances.push(instance);
        }
        world.settle_directors();
        no_diagnostics(world)?;
        Ok(self)
    }
}

impl Simulation for Stage {
    fn step(&mut self) {
        self.app.step_simulation(self.step);
    }

    fn results(&self) -> Vec<f64> {
        (self.read)(self.app.world(), &self.instances)
    }
}
