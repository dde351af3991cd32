//! Cueline's side of every workload: an app, and entities that each loop one shared timeline.

use cueline_engine::scene::Prefab;
use cueline_engine::{App, Diagnostic, Entity, Time, World, seconds};
use cueline_timeline::{Director, Looping, Sequencing};
use serde_json::{Value, json};

use crate::Simulation;
use crate::inputs::{STEP, in_seconds, phase};

/// Reads a workload's results from the world, given its instances.
type Reader = fn(&World, &[Entity]) -> Vec<f64>;

pub struct Stage {
    app: App,
    step: Time,
    instances: Vec<Entity>,
    read: Reader,
}

impl Stage {
    pub fn new(read: Reader) -> Self {
        let mut app = App::new();
        cueline_timeline::install(&mut app);
        Self { app, step: seconds(in_seconds(STEP)), instances: Vec::new(), read }
    }

    pub fn world_mut(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn add_file(&mut self, path: &str, json: &Value) {
        self.world_mut().assets_mut().add_file(path, json.to_string().into_bytes());
    }

    /// Spawns `size` copies of `entity`, each with a director that loops `tracks` every `period` ticks.
    pub fn fill(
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
        // A track that was left out would only look fast.
        let fault = world.diagnostics().iter().next().cloned();
        fault.map_or(Ok(self), Err)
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
