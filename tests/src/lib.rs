//! What the headless tests share: scenes made from text, short questions about a world, and the
//! way to third-party files.

pub mod desktop;
pub mod gltf;
#[cfg(doctest)]
mod manual;
pub mod recipes;
pub mod twins;

use std::io::Write;
use std::path::{Path, PathBuf};

use cueline_engine::scene::Values;
use cueline_engine::{Diagnostic, seconds};
use cueline_timeline::testing::Headless;

/// A world with a scene of these `entities` (a JSON list), which may refer to `files` by name.
///
/// # Panics
/// If loading finds any fault, so that a slip in a test's JSON cannot pass for behaviour.
#[track_caller]
pub fn scene(entities: &str, files: &[(&str, &str)]) -> Headless {
    scene_in(Headless::new(), entities, files)
}

/// As [`scene`], in a game that has its own actions and properties.
#[track_caller]
pub fn scene_in(game: Headless, entities: &str, files: &[(&str, &str)]) -> Headless {
    let game = try_scene(game, entities, files).unwrap_or_else(|fault| panic!("{fault}"));
    assert!(game.world().diagnostics().is_empty(), "{:#?}", game.world().diagnostics());
    game
}

/// As [`scene_in`], for input with faults: warnings are left in the world's diagnostics.
pub fn try_scene(
    mut game: Headless,
    entities: &str,
    files: &[(&str, &str)],
) -> Result<Headless, Diagnostic> {
    for (name, text) in files {
        game.add_file(name, *text);
    }
    game.add_file("main.scene.json", format!(r#"{{ "entities": {entities} }}"#));
    game.spawn_scene("main.scene.json").map(|()| game)
}

/// The entities of [`stage`].
pub const STAGE: &str = r#"[{ "name": "Stage", "director": { "timeline": "main.timeline.json" },
    "children": [{ "name": "Prop" }] }]"#;

/// A world in which `Stage` plays `timeline`, and has one child, `Prop`.
#[track_caller]
pub fn stage(timeline: &str) -> Headless {
    scene(STAGE, &[("main.timeline.json", timeline)])
}

/// Short questions about a world. Each panics if the entity at `path` is missing, except
/// [`has`](Self::has).
pub trait Probe {
    /// Runs until `instant` seconds since the world began.
    fn at(&mut self, instant: f64) -> &mut Self;
    /// Whether there is such an entity.
    fn has(&self, path: &str) -> bool;
    /// Its own active flag.
    fn is_active(&self, path: &str) -> bool;
    /// Its local position, to four places.
    fn position(&self, path: &str) -> [f32; 3];
    /// The first number of its [`position`](Self::position).
    fn x(&self, path: &str) -> f32 {
        self.position(path)[0]
    }
    /// One of its named values; null if that is not set.
    fn value(&self, path: &str, name: &str) -> serde_json::Value;
    /// Its director's playhead, in seconds.
    fn playhead(&self, path: &str) -> f64;
}

impl Probe for Headless {
    fn at(&mut self, instant: f64) -> &mut Self {
        self.run_until(seconds(instant));
        self
    }

    fn has(&self, path: &str) -> bool {
        self.world().find(path).is_ok()
    }

    fn is_active(&self, path: &str) -> bool {
        self.world().is_active(found(self.world().find(path)))
    }

    fn position(&self, path: &str) -> [f32; 3] {
        found(self.transform(path)).position.to_array().map(rounded)
    }

    fn value(&self, path: &str, name: &str) -> serde_json::Value {
        let values = self.world().get::<Values>(found(self.world().find(path)));
        values.and_then(|values| Some(values.get(name)?.to_json())).unwrap_or_default()
    }

    fn playhead(&self, path: &str) -> f64 {
        found(self.status(path)).time.as_seconds()
    }
}

fn found<T>(answer: Result<T, Diagnostic>) -> T {
    answer.unwrap_or_else(|fault| panic!("{fault}"))
}

/// `number` to four places, so that a test can compare it with `==`.
pub fn rounded(number: f32) -> f32 {
    (number * 1e4).round() / 1e4
}

/// Says that a test is skipped, or fails it if `CUELINE_NO_SKIP` is set.
#[track_caller]
pub fn skip(why: &str) {
    assert!(std::env::var_os("CUELINE_NO_SKIP").is_none(), "{why}");
    note_skip(why);
}

fn note_skip(why: &str) {
    // `eprintln!` would be captured, and shown only for a test that fails.
    std::io::stderr().write_all(format!("skipped: {why}\n").as_bytes()).ok();
}

/// The third-party file or folder at `path` within `$CUELINE_CORPUS`, or else within
/// `../shared/corpus` beside the checkout. If it is absent, this prints that the test is skipped.
pub fn corpus(path: &str) -> Option<PathBuf> {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus");
    let path = std::env::var_os("CUELINE_CORPUS").map_or_else(beside, PathBuf::from).join(path);
    if path.exists() {
        return Some(path);
    }
    note_skip(&format!("there is no `{}`; set CUELINE_CORPUS", path.display()));
    None
}
