//! Stages screenplays in scratch folders, and plays and checks what comes out.
#![cfg(test)]

mod acting;
mod coverage;
mod directions;
mod restaging;

use std::fs;
use std::path::{Path, PathBuf};

use cueline_engine::assets::parse_value;
use cueline_screenplay::Staging;
use cueline_timeline::document::Document;
use cueline_timeline::lint::check_paths;
use cueline_timeline::testing::Headless;
use serde_json::{Value, json};

/// A folder whose scene has the director `Talk`.
struct Project(tempfile::TempDir);

fn actor(name: &str, [x, z]: [f64; 2], heading: f64) -> Value {
    let models = Path::new(env!("CARGO_MANIFEST_DIR")).join("stand-ins");
    json!({ "name": name, "model": models.join("a.glb"), "animator": { "clipsFrom": [models.join("moves.glb")] },
        "transform": { "position": [x, 0, z], "rotation": [0, heading, 0] } })
}

/// A screenplay of so many speeches, in which some of `cast` take turns.
fn talk(cast: &[&str], speeches: usize, seed: u64) -> String {
    let (mut luck, mut who) = (fastrand::Rng::with_seed(seed), 0);
    let words = ["river", "north", "never", "gold", "the", "was", "told", "before", "night", "old"];
    let speeches = (0..speeches).map(|number| {
        who = (who + luck.usize(1..cast.len())) % cast.len();
        let text =
            Vec::from_iter((0..luck.usize(1..16)).map(|_| words[luck.usize(..10)])).join(" ");
        format!("@{}\nLine {number} {text}{}\n\n", cast[who], [".", "?", "!"][luck.usize(..3)])
    });
    speeches.collect()
}

impl Project {
    fn with(children: Vec<Value>) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        let director = json!({ "name": "Talk", "director": { "timeline": "talk.timeline.json" }, "children": children });
        fs::write(project.path("main.scene.json"), json!({ "entities": [director] }).to_string())
            .unwrap();
        project
    }

    /// Ann faces Bob along X.
    fn of_two(more: &[Value]) -> Self {
        Self::with(
            [&[actor("Ann", [0.0, 0.0], 90.0), actor("Bob", [1.4, 0.0], -90.0)], more].concat(),
        )
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// What it says, or on a failure all that and the error.
    fn try_stage(&self, text: &str, choose: impl FnOnce(&mut Staging)) -> Result<String, String> {
        fs::write(self.path("talk.fountain"), text).unwrap();
        let mut staging =
            Staging::in_scene(self.path("talk.fountain"), self.path("main.scene.json"), None);
        choose(&mut staging);
        let mut said = String::new();
        match staging.run(|fault| said += &format!("{fault}\n")).and_then(|it| it.save()) {
            Ok(()) => Ok(said),
            Err(fault) => Err(format!("{said}{fault}")),
        }
    }

    #[track_caller]
    fn stage(&self, text: &str) -> &Self {
        assert_eq!(self.try_stage(text, |_| {}), Ok(String::new()));
        self
    }

    fn text(&self) -> String {
        fs::read_to_string(self.path("talk.timeline.json")).unwrap()
    }

    /// The items of the track that has an id.
    fn items(&self, track: &str) -> Vec<Value> {
        let timeline =
            Document::from_value("a.timeline.json", &parse_value(&self.text()).unwrap()).unwrap();
        timeline
            .tracks()
            .filter(|it| it.value()["id"] == track)
            .flat_map(|it| it.items().to_vec())
            .collect()
    }

    /// The start and the end of the line that begins with some words.
    #[track_caller]
    fn line(&self, words: &str) -> [f64; 2] {
        span(
            self.items("lines")
                .iter()
                .find(|it| it["text"].as_str().unwrap().starts_with(words))
                .unwrap(),
        )
    }

    #[track_caller]
    fn assert_clean(&self) {
        let report = check_paths([self.path("main.scene.json")]);
        let found = Vec::from_iter(
            report.findings().iter().chain(report.advice()).map(ToString::to_string),
        );
        assert_eq!(found, [""; 0], "{}", self.text());
    }

    fn game(&self) -> Headless {
        Headless::load(self.path("main.scene.json")).unwrap()
    }
}

fn span(item: &Value) -> [f64; 2] {
    ["start", "end"].map(|it| item[it].as_f64().unwrap())
}
