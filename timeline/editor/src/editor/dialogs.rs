//! Questions that have to be answered before anything else is done.

mod files;

use std::path::Path;

use cueline_engine::seconds;
use egui::{Context, DragValue, Grid, Id, Key, Modal, Ui};

pub use self::files::Naming;
use super::commands::KEYS;
use super::desk::Desk;
use super::{Editor, problems};
use crate::Workbench;

pub enum Dialog {
    Close,
    /// By how many seconds.
    Ripple(f64),
    /// To how many seconds.
    Retime(f64),
    /// Each with what has been typed.
    Open(String),
    RenameFile(String),
    Name(Naming, String),
    Help,
}

const GESTURES: [(&str, &str); 20] = [
    ("Scrub", "Drag on the ruler"),
    ("Zoom the lanes", "Wheel"),
    ("Pan the lanes", "Right drag"),
    ("Scroll the tracks", "Wheel over their names"),
    ("Add an item", "Double-click an empty lane"),
    ("Enter a nested timeline", "Double-click its clip"),
    ("Retime or trim", "Drag an item or its edge"),
    ("Do not snap", "Hold Alt"),
    ("Select many", "Drag a box, or Shift-click"),
    ("Reorder tracks", "Drag a track's name"),
    ("Orbit the view", "Drag in the viewport"),
    ("Pan the view", "Shift-drag, or middle drag"),
    ("Turn the view on the spot", "Right drag"),
    ("Go nearer", "Wheel in the viewport"),
    ("Select what lies beneath", "Click a selected clip again"),
    ("Move a point", "Drag it; with Shift, up and down"),
    ("Place a framed subject", "Drag its ring in the shot view"),
    ("Draw a path, or aim", "Select the item, Pick, and click"),
    ("Reparent an entity", "Drag it onto another in the tree"),
    ("Unset a field", "Empty it, or press its ×"),
];

impl Editor {
    pub(super) fn show_dialog(&mut self, ctx: &Context) {
        if let Some(file) = self.desk.bench.conflict().map(Path::to_owned) {
            Modal::new(Id::unique("conflict")).show(ctx, |ui| conflict(ui, &file, &mut self.desk));
            return;
        }
        let Some(mut dialog) = self.desk.dialog.take() else { return };
        let modal = Modal::new(Id::unique("dialog")).show(ctx, |ui| {
            match &mut dialog {
                Dialog::Close => self.ask_to_save(ui),
                Dialog::Ripple(length) => ripple(ui, length, &mut self.desk),
                Dialog::Retime(duration) => retime(ui, duration, &mut self.desk),
                Dialog::Open(typed) => files::open(ui, typed, &mut self.desk),
                Dialog::RenameFile(typed) => files::choose_to_rename(ui, typed, &mut self.desk),
                Dialog::Name(naming, typed) => files::name(ui, naming, typed, &mut self.desk),
                Dialog::Help => help(ui),
            }
            show_notice(ui, &self.desk);
        });
        // One may lead to another.
        self.desk.dialog = self.desk.dialog.take().or((!modal.should_close()).then_some(dialog));
    }

    fn ask_to_save(&mut self, ui: &mut Ui) {
        ui.heading("Save before closing?");
        for file in self.desk.bench.files.all().filter(|it| it.is_modified()) {
            ui.label(file.path().file_name().unwrap_or_default().to_string_lossy());
        }
        buttons(ui, |ui| {
            let is_saved =
                confirms(ui, "Save and close") && self.desk.attempt(Workbench::save).is_some();
            if ui.button("Discard and close").clicked() || is_saved {
                self.close();
                ui.close();
            }
        });
    }
}

fn conflict(ui: &mut Ui, file: &Path, desk: &mut Desk) {
    let name = file.file_name().unwrap_or_default().display();
    ui.heading(format!("{name} has changed on disk"));
    ui.label("It has unsaved edits here too. Nothing is lost either way.");
    if ui.button("Reload").clicked() {
        desk.attempt(Workbench::reload_theirs);
    }
    ui.weak("Takes the file from the disk. Undo brings your edits back.");
    if ui.button("Keep mine").clicked() {
        desk.attempt(Workbench::keep_mine);
    }
    ui.weak(format!("What is on disk is first copied to {name}.theirs."));
    show_notice(ui, desk);
}

fn ripple(ui: &mut Ui, length: &mut f64, desk: &mut Desk) {
    let at = desk.bench.frame();
    ui.heading("Insert or remove time");
    ui.label(format!(
        "On every track, nested ones too, from the playhead at {:.3} s.",
        at.as_seconds()
    ));
    ask_seconds(ui, "Length", length);
    buttons(ui, |ui| {
        let is_inserted = confirms(ui, "Insert");
        if ui.button("Remove").clicked() || is_inserted {
            let by = seconds(if is_inserted { *length } else { -*length });
            desk.attempt(|bench| bench.ripple(at, by)).inspect(|()| ui.close());
            desk.bench.select_items([]);
        }
    });
}

fn retime(ui: &mut Ui, duration: &mut f64, desk: &mut Desk) {
    ui.heading("Retime the timeline");
    ui.label("Everything is stretched or squeezed to fit.");
    ask_seconds(ui, "New duration", duration);
    buttons(ui, |ui| {
        if confirms(ui, "Retime") {
            desk.attempt(|bench| bench.edit(|it| it.retime(seconds(*duration))))
                .inspect(|()| ui.close());
        }
    });
}

fn help(ui: &mut Ui) {
    let mut commands: Vec<_> = KEYS.iter().map(|it| it.0).collect();
    commands.dedup();
    let keys: Vec<_> = commands.iter().map(|it| (it.label(), it.key(ui.ctx()))).collect();
    let gestures = GESTURES.map(|(what, how)| (what, how.to_owned()));
    ui.horizontal_top(|ui| {
        let (first, second) = keys.split_at(keys.len() / 2);
        for (column, lines) in [first, second, &gestures].into_iter().enumerate() {
            Grid::new(column).striped(true).show(ui, |ui| {
                for (what, how) in lines {
                    ui.label(*what);
                    ui.strong(how);
                    ui.end_row();
                }
            });
        }
    });
    if confirms(ui, "Done") {
        ui.close();
    }
}

fn ask_seconds(ui: &mut Ui, label: &str, value: &mut f64) {
    ui.horizontal(|ui| {
        let label = ui.label(label);
        let field = ui.add(DragValue::new(value).range(0.001..=1e8).speed(0.02).suffix(" s"));
        field.labelled_by(label.id);
    });
}

fn confirms(ui: &mut Ui, label: &str) -> bool {
    ui.button(label).clicked() || ui.input(|input| input.key_pressed(Key::Enter))
}

fn buttons(ui: &mut Ui, choices: impl FnOnce(&mut Ui)) {
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        choices(ui);
        if ui.button("Cancel").clicked() {
            ui.close();
        }
    });
}

fn show_notice(ui: &mut Ui, desk: &Desk) {
    if let Some(fault) = &desk.notice {
        ui.set_max_width(480.0_f32.max(ui.min_rect().width()));
        ui.label(problems::colored(ui, fault));
    }
}
