//! Each gesture, made with the pointer and the keys, and what it leaves in the document.

mod acting;
mod cameras;
mod editing;
mod files;
mod inspector;
mod lanes;
mod safety;
mod staging;
mod story;
mod tracks;

use std::fs;
use std::path::{Path, PathBuf};

use cueline_engine::animation::Skeleton;
use cueline_engine::glam::Vec3;
use cueline_engine::seconds;
use cueline_timeline::document::{ItemAt, tidy};
use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase, pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::lanes::Sheet;
use crate::{Editor, Setup, Workbench};

const CONTROL: Modifiers = Modifiers::COMMAND;

/// Someone at the editor, with a scene of a hero and a crate under one director.
struct User {
    folder: TempDir,
    ui: Harness<'static, Editor>,
}

/// Copies some of the demo's assets.
fn bring(folder: &TempDir, files: &[&str]) {
    for file in files {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets").join(file);
        fs::copy(&file, folder.path().join(file.file_name().unwrap())).unwrap();
    }
}

fn write(folder: &TempDir, name: &str, json: Value) {
    fs::write(folder.path().join(name), tidy(&json.to_string())).unwrap();
}

/// As [`project`], with two people and a gem, who face the camera.
fn cast(tracks: Value) -> TempDir {
    let folder = project(tracks);
    bring(&folder, &["models/keeper.glb", "models/traveller.glb"]);
    let scene = json!({ "entities": [
        { "name": "Camera", "transform": { "position": [0, 2, 6], "rotation": [-12, 0, 0] }, "camera": { "main": true } },
        { "name": "Show", "director": { "timeline": "show.timeline.json" }, "children": [
            { "name": "Ann", "transform": { "position": [-1.5, 0, 0] }, "model": "traveller.glb" },
            { "name": "Bo", "transform": { "position": [1.5, 0, 0] }, "model": "keeper.glb" },
            { "name": "Gem", "transform": { "position": [0, 1, 0], "scale": 0.1 }, "shape": "box" },
        ] },
    ] });
    write(&folder, "show.scene.json", scene);
    folder
}

fn project(tracks: Value) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    bring(&folder, &["sounds/chime.ogg", "sounds/lever.ogg"]);
    let write = |name: &str, json: Value| write(&folder, name, json);
    let clips = ["Idle", "Walk"].map(|name| json!({ "name": name, "frames": [0, 0] }));
    write(
        "show.scene.json",
        json!({ "entities": [
        { "name": "Camera", "transform": { "position": [0, 2, 8] }, "camera": { "main": true } },
        { "name": "Show", "director": { "timeline": "show.timeline.json" }, "children": [
            { "name": "Hero", "transform": { "position": [-3, 0, 0] }, "sprite": {}, "animator": { "clips": clips } },
            { "name": "Crate", "transform": { "position": [0, 1, 0] }, "shape": "box" },
            { "name": "Inner", "transform": { "position": [3, 0, 0] }, "director": { "timeline": "inner.timeline.json", "playing": false } },
        ] },
    ] }),
    );
    write("show.timeline.json", json!({ "duration": 10, "frameRate": 10, "tracks": tracks }));
    write(
        "inner.timeline.json",
        json!({ "duration": 3, "tracks": [{ "type": "signal", "markers": [] }] }),
    );
    write("spark.prefab.json", json!({ "name": "Spark", "shape": "sphere" }));
    folder
}

fn usual_tracks() -> Value {
    json!([
        { "type": "animation", "target": "Hero", "clips": [
            { "id": "idle", "start": 1, "duration": 2, "clip": "Idle" },
            { "id": "walk", "start": 5.05, "duration": 2, "clip": "Walk" },
        ] },
        { "type": "signal", "markers": [{ "t": 4, "action": "setVariable", "params": { "name": "rang", "value": true } }] },
        { "type": "property", "target": "Crate", "property": "transform.position.x",
          "keys": [{ "t": 2, "value": 0 }, { "t": 8, "value": 6 }] },
    ])
}

impl User {
    fn new() -> Self {
        Self::with(usual_tracks())
    }

    fn with(tracks: Value) -> Self {
        Self::opening(project(tracks), "show.scene.json")
    }

    fn opening(folder: TempDir, file: &str) -> Self {
        let mut bench = Workbench::open(folder.path().join(file), Setup::new()).unwrap();
        bench.set_autosaving(false);
        let builder = Harness::builder().with_size(vec2(1400.0, 900.0)).with_step_dt(0.02);
        let ui =
            builder.build_ui_state(|ui, editor: &mut Editor| editor.ui(ui), Editor::new(bench));
        let mut user = Self { folder, ui };
        user.wait(0.1);
        user
    }

    fn bench(&mut self) -> &mut Workbench {
        self.ui.state_mut().workbench_mut()
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// What the open timeline has at a pointer.
    fn sees(&self, pointer: &str) -> Value {
        self.ui.state().workbench().timeline().unwrap().get(pointer).unwrap_or_default()
    }

    fn scene(&self, pointer: &str) -> Value {
        self.ui.state().workbench().scene().get(pointer).unwrap_or_default()
    }

    /// One field of each element of a list.
    fn column(&self, list: &str, field: &str) -> Value {
        self.sees(list).as_array().unwrap().iter().map(|it| it[field].clone()).collect()
    }

    fn text(&mut self) -> String {
        self.bench().timeline().unwrap().text().into()
    }

    fn sheet(&self) -> &Sheet {
        self.ui.state().lanes.sheet.as_ref().unwrap()
    }

    fn at(&self, track: usize, time: f64) -> Pos2 {
        let lane = self.sheet().lanes.iter().find(|lane| lane.track == track).unwrap();
        pos2(self.sheet().axis.x(seconds(time)), lane.rect.top() + 12.0)
    }

    fn ruler(&self, time: f64) -> Pos2 {
        pos2(self.sheet().axis.x(seconds(time)), self.place("Ruler").y)
    }

    fn on_screen(&self, point: impl Into<Vec3>) -> Pos2 {
        self.ui.state().viewport.lens.unwrap().project(point.into()).unwrap()
    }

    /// Where an entity or a joint is in the world.
    fn locate(&self, path: &str) -> Vec3 {
        let world = self.ui.state().workbench().world();
        let joint = || {
            let (actor, role) = path.rsplit_once('/')?;
            let actor = world.find(actor).ok()?;
            let skeleton = world.get::<Skeleton>(actor)?;
            let node = skeleton.model().roles().find(|it| it.0 == role)?.1;
            Some(world.world_transform(actor) * skeleton.node_matrix(node))
        };
        joint()
            .unwrap_or_else(|| world.world_transform(world.find(path).unwrap()))
            .translation
            .into()
    }

    /// What is painted within a track's lane.
    fn painted(&self, track: usize) -> Vec<egui::Shape> {
        let lane = self.sheet().lanes.iter().find(|lane| lane.track == track).unwrap().rect;
        let shapes = self.ui.output().shapes.iter().flat_map(|it| match &it.shape {
            egui::Shape::Vec(shapes) => shapes.clone(),
            shape => vec![shape.clone()],
        });
        shapes.filter(|it| lane.expand(1.0).contains_rect(it.visual_bounding_rect())).collect()
    }

    /// Asserts that `cueline check` would find nothing.
    #[track_caller]
    fn checks_clean(&mut self) {
        let found =
            Vec::from_iter(self.bench().findings().iter().map(|it| it.diagnostic().to_string()));
        assert_eq!(found, [""; 0]);
    }

    fn notice(&self) -> String {
        self.ui.state().desk.notice.as_ref().map(ToString::to_string).unwrap_or_default()
    }

    fn place(&self, label: &str) -> Pos2 {
        let found = self.ui.query_all_by_label(label).last();
        found.unwrap_or_else(|| panic!("nothing is called `{label}`")).rect().center()
    }

    fn shows(&self, words: &str) -> bool {
        self.ui.query_all_by_label_contains(words).next().is_some()
    }

    fn wait(&mut self, time: f32) {
        self.ui.run_steps((time / 0.02).round() as usize);
    }

    fn send(&mut self, event: Event) {
        self.ui.event(event);
        self.ui.step();
    }

    fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        let modifiers = self.ui.ctx.input(|input| input.modifiers);
        self.send(Event::PointerButton { pos, button, pressed, modifiers });
    }

    fn holding(&mut self, modifiers: Modifiers, gesture: impl FnOnce(&mut Self)) {
        self.send(Event::ModifiersChanged(modifiers));
        gesture(self);
        self.send(Event::ModifiersChanged(Modifiers::NONE));
    }

    fn clicks(&mut self, at: Pos2, button: PointerButton, count: usize) {
        self.send(Event::PointerMoved(at));
        for pressed in [true, false].repeat(count) {
            self.button(at, button, pressed);
        }
        // So that the next is not taken for a double click.
        self.wait(0.7);
    }

    fn click(&mut self, at: Pos2) {
        self.clicks(at, PointerButton::Primary, 1);
    }

    fn double_click(&mut self, at: Pos2) {
        self.clicks(at, PointerButton::Primary, 2);
    }

    fn choose(&mut self, label: &str) {
        self.click(self.place(label));
    }

    /// A header shows its buttons while the pointer is on it.
    fn switch(&mut self, job: &str, track: usize) {
        self.send(Event::PointerMoved(self.place(&format!("Track {track}"))));
        self.wait(0.06);
        self.choose(&format!("{job} track {track}"));
    }

    fn pull(&mut self, from: Pos2, to: Pos2, button: PointerButton) {
        self.send(Event::PointerMoved(from));
        self.button(from, button, true);
        for step in 1..=5 {
            self.send(Event::PointerMoved(from.lerp(to, step as f32 / 5.0)));
        }
    }

    fn drag_with(&mut self, from: Pos2, to: Pos2, button: PointerButton) {
        self.pull(from, to, button);
        self.button(to, button, false);
        self.wait(0.1);
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.drag_with(from, to, PointerButton::Primary);
    }

    fn wheel(&mut self, at: Pos2, points: f32) {
        self.send(Event::PointerMoved(at));
        let (unit, phase, modifiers) = (MouseWheelUnit::Point, TouchPhase::Move, Modifiers::NONE);
        self.send(Event::MouseWheel {
            unit,
            delta: vec2(0.0, points),
            phase,
            modifiers,
            source: egui::MouseWheelSource::Wheel,
        });
        self.wait(1.0);
    }

    fn press(&mut self, key: Key) {
        self.press_with(Modifiers::NONE, key);
    }

    fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.ui.key_press_modifiers(modifiers, key);
        self.wait(0.06);
    }

    /// Replaces what a field has, and stays in it.
    fn type_in(&mut self, label: &str, text: &str) {
        self.choose(label);
        self.press_with(CONTROL, Key::A);
        self.press(Key::Backspace);
        self.send(Event::Text(text.into()));
        self.wait(0.06);
    }

    fn enter(&mut self, label: &str, text: &str) {
        self.type_in(label, text);
        self.press(Key::Enter);
    }

    /// Asserts that the gesture edits the timeline, and that one undo takes all of it back.
    fn in_one_step(&mut self, gesture: impl FnOnce(&mut Self)) {
        let before = self.text();
        gesture(self);
        let after = self.text();
        assert_ne!(after, before, "{:?}", self.ui.state().desk.notice);
        self.press_with(CONTROL, Key::Z);
        assert_eq!(self.text(), before);
        self.press_with(CONTROL, Key::Y);
        assert_eq!(self.text(), after);
    }
}
