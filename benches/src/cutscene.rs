//! The demo's heaviest cutscene, the guardian's: three levels of timelines, two skinned characters
//! with layers and root motion, cameras, lines, sounds and spawned dust.

use std::path::Path;

use cueline_engine::{App, Diagnostic, Entity, Time, Transform, seconds};
use cueline_timeline::{DirectorState, Sequencing, manifest};
use serde_json::{Value, json};

use crate::checks::{ensure, no_diagnostics};
use crate::inputs::numbers;
use crate::stage::director;
use crate::{Simulation, new_app, step_length};

pub(crate) const SCENES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/scenes");

/// Copies of the gate and of the hero, as the demo's scene has them, that loop the cutscene.
pub struct Cutscene {
    app: App,
    step: Time,
    guardians: Vec<Entity>,
}

impl Cutscene {
    /// `copies` of it, at phases spread evenly over its length.
    pub fn new(copies: usize) -> Result<Self, Diagnostic> {
        let mut app = new_app();
        let world = app.world_mut();
        manifest::read(world, SCENES)?;
        let path = Path::new(SCENES).join("copies.scene.json");
        world.assets_mut().add_file(&path, scene(copies)?.to_string().into_bytes());
        world.spawn_scene(&path)?;

        let (mut gates, mut guardians) = (Vec::new(), Vec::new());
        for copy in 0..copies {
            gates.push(world.find(&format!("Gate{copy}"))?);
            guardians.push(world.find(&format!("Gate{copy}/Guardian"))?);
            let mut director = director(world, gates[copy])?;
            let length = director.status().map_or(0.0, |it| it.timeline.duration().as_seconds());
            director.seek(seconds(length * (copy as f64 + 0.5) / copies as f64));
        }

        let mut cutscene = Self { app, step: step_length(), guardians };
        cutscene.step();
        let before = cutscene.results();
        cutscene.step();
        let world = cutscene.app.world();
        no_diagnostics(world)?;
        let state = |&gate| world.director_status(gate).map(|status| status.state);
        let all_play = gates.iter().all(|gate| state(gate) == Some(DirectorState::Playing));
        ensure(all_play, "not every copy of the cutscene plays")?;
        ensure(cutscene.results() != before, "no guardian walks")?;
        Ok(cutscene)
    }
}

fn scene(copies: usize) -> Result<Value, Diagnostic> {
    let fault = |why: String| Diagnostic::error(format!("cannot read the demo's scene: {why}"));
    let text = std::fs::read(Path::new(SCENES).join("island.scene.json"));
    let text = text.map_err(|why| fault(why.to_string()))?;
    let mut scene: Value = serde_json::from_slice(&text).map_err(|why| fault(why.to_string()))?;
    let entity = |name: &str| {
        let found =
            scene["entities"].as_array().into_iter().flatten().find(|it| it["name"] == name);
        found.cloned().ok_or_else(|| fault(format!("it has no `{name}`")))
    };
    let (mut hero, mut gate) = (entity("Player")?, entity("Gate")?);
    let mut entities = vec![entity("View")?];
    gate["director"]["playing"] = json!(true);
    gate["director"]["loop"] = json!(true);
    for copy in 0..copies {
        hero["name"] = json!(format!("Player{copy}"));
        gate["name"] = json!(format!("Gate{copy}"));
        gate["director"]["bindings"]["hero"] = hero["name"].clone();
        entities.extend([hero.clone(), gate.clone()]);
    }
    scene["entities"] = entities.into();
    Ok(scene)
}

impl Simulation for Cutscene {
    fn step(&mut self) {
        self.app.step_simulation(self.step);
    }

    fn results(&self) -> Vec<f64> {
        let world = self.app.world();
        let places = self.guardians.iter().filter_map(|&it| world.get::<Transform>(it));
        places.flat_map(|place| numbers(*place)).map(f64::from).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_play_a_whole_lap_with_no_diagnostic() {
        let mut cutscene = Cutscene::new(3).unwrap();
        (0..42 * 60).for_each(|_| cutscene.step());
        no_diagnostics(cutscene.app.world()).unwrap();
    }
}
