//! Each gesture, made with the pointer and the keys, and what it leaves in the document.

mod inspector;
mod lanes;
mod safety;
mod staging;

use std::fs;
use std::path::{Path, PathBuf};

use cueline_engine::seconds;
use cueline_timeline::document::Document;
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

fn project(tracks: Value) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets");
    for file in ["sounds/chime.ogg", "sounds/lever.ogg"].map(|it| assets.join(it)) {
        fs::copy(&file, folder.path().join(file.file_name().unwrap())).unwrap();
    }
    let write = |name: &str, json: Value| {
        Document::from_value(folder.path().join(name), &json).unwrap().save().unwrap();
    };
    let clips = ["Idle", "Walk"].map(|name| json!({ "name": name, "frames": [0, 1] }));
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

    fn place(&self, label: &str) -> Pos2 {
        self.ui.get_all_by_label(label).last().unwrap().rect().center()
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
