//! The menu bar.

use egui::{MenuBar, RichText, Ui};

use super::commands::Command::{self, *};
use super::desk::Desk;
use super::look;

const MENUS: [(&str, &[Command]); 4] = [
    ("Edit", &[Undo, Redo, Cut, Copy, Paste, Duplicate, Remove, SelectAll]),
    ("Timeline", &[Key, Shot, Split, Ripple, Retime]),
    ("View", &[FrameAll, LookAt]),
    ("Help", &[Help]),
];

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| {
            Save.menu_item(ui, desk);
            let mut is_autosaving = desk.bench.is_autosaving();
            ui.checkbox(&mut is_autosaving, "Save after each pause");
            desk.bench.set_autosaving(is_autosaving);
            Close.menu_item(ui, desk);
        });
        for (title, commands) in MENUS {
            ui.menu_button(title, |ui| commands.iter().for_each(|it| it.menu_item(ui, desk)));
        }
        ui.separator();
        let bench = &desk.bench;
        ui.label(match (bench.has_unsaved_work(), bench.scene().is_modified()) {
            (true, _) => RichText::new("Unsaved changes").color(ui.visuals().warn_fg_color),
            (false, true) => RichText::new("New, and not on disk yet").color(look::FAINT),
            (false, false) => RichText::new("Saved").color(look::FAINT),
        });
    });
}
