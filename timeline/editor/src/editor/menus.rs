//! The menu bar.

use egui::{MenuBar, RichText, Ui};

use super::commands::Command::{self, *};
use super::desk::Desk;
use super::{look, story};

const MENUS: [(&str, &[Command]); 4] = [
    ("Edit", &[Undo, Redo, Cut, Copy, Paste, Duplicate, Remove, SelectAll]),
    ("Timeline", &[Key, Record, Shot, KeyShot, Split, Fit, Nest, Group, Ripple, Retime]),
    ("View", &[FrameAll, LookAt, LastCut, NextCut, LoopFrom, LoopTo, NoLoop, Profile]),
    ("Help", &[Help]),
];

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| {
            [Open, Save, SaveAs, SaveTimelineAs, RenameFile]
                .iter()
                .for_each(|it| it.menu_item(ui, desk));
            story::screenplays(ui, desk);
            let mut is_autosaving = desk.bench.is_autosaving();
            ui.checkbox(&mut is_autosaving, "Save as I work");
            desk.bench.set_autosaving(is_autosaving);
            Close.menu_item(ui, desk);
        });
        for (title, commands) in MENUS {
            ui.menu_button(title, |ui| commands.iter().for_each(|it| it.menu_item(ui, desk)));
        }
        ui.separator();
        story::languages(ui, desk);
        story::branches(ui, desk);
        let bench = &desk.bench;
        ui.label(match (bench.has_unsaved_work(), bench.scene().is_modified()) {
            (true, _) => RichText::new("Unsaved changes").color(ui.visuals().warn_fg_color),
            (false, true) => RichText::new("New, and not on disk yet").color(look::FAINT),
            (false, false) => RichText::new("Saved").color(look::FAINT),
        });
    });
}
