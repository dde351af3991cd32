//! The bar above the lanes: adding a track, the playhead, and the way to the open timeline.

use cueline_engine::seconds;
use cueline_timeline::schema::track_styles;
use egui::{Button, DragValue, RichText, Ui, vec2};

use super::commands::Command;
use super::desk::Desk;
use super::look;
use crate::library::stem;
use crate::workbench::{Mode, Subject};

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    ui.horizontal(|ui| {
        if desk.bench.timeline().is_none() {
            ui.disable();
        }
        ui.menu_button("Add track", |ui| track_picker(ui, desk));
        ui.separator();
        let play = if desk.bench.is_playing() { "⏸" } else { "⏵" };
        for (command, face) in
            [(Command::ToStart, "⏮"), (Command::Play, play), (Command::ToEnd, "⏭")]
        {
            command.button(ui, desk, Button::new(face).min_size(vec2(28.0, 0.0)));
        }
        playhead(ui, desk);
        ui.separator();
        Command::Key.button(ui, desk, Button::new("Key"));
        let dot = RichText::new("⏺").color(look::PLAYHEAD);
        Command::Record.button(ui, desk, Button::new(dot).selected(desk.bench.is_recording));
        Command::Shot.button(ui, desk, Button::new("Shot"));
        ui.separator();
        for mode in [Mode::Trim, Mode::Roll, Mode::Ripple, Mode::Slip] {
            let command = Command::Edit(mode);
            command.button(ui, desk, Button::selectable(desk.mode == mode, command.label()));
        }
        ui.separator();
        let lock = ui.toggle_value(&mut desk.bench.selection.is_locked, "🔒");
        lock.accessible_name("Lock")
            .on_hover_text("Stay on this timeline when another director is selected");
        breadcrumbs(ui, desk);
        sequels(ui, desk);
    });
}

pub fn track_picker(ui: &mut Ui, desk: &mut Desk) {
    for style in track_styles(desk.bench.world()) {
        let (color, kind) = (look::of_kind(Some(&style)), style.kind);
        let button = Button::new((RichText::new("⏺").color(color), kind.as_str()));
        if ui.add(button).accessible_name(format!("Add {kind} track")).clicked() {
            desk.attempt(|bench| bench.add_track(&kind));
        }
    }
}

fn playhead(ui: &mut Ui, desk: &mut Desk) {
    let bench = &mut desk.bench;
    let mut time = bench.playhead().as_seconds();
    let field = DragValue::new(&mut time).speed(0.01).fixed_decimals(3).suffix(" s");
    let field = ui.add_sized([66.0, 18.0], field.update_while_editing(false));
    if field.accessible_name("Playhead").changed() {
        bench.scrub(seconds(time));
    }
    let fps = bench.timeline().map_or(0.0, |it| it.frame_rate().fps());
    ui.label(
        RichText::new(format!("frame {:<4}", (time * fps).round())).monospace().color(look::FAINT),
    );
}

fn breadcrumbs(ui: &mut Ui, desk: &mut Desk) {
    let bench = &mut desk.bench;
    let names: Vec<_> = bench.levels.iter().map(|level| stem(&level.file)).collect();
    for (depth, name) in names.iter().enumerate() {
        let is_open = depth + 1 == names.len();
        let hint =
            if is_open { "Show its duration, slots and other fields" } else { "Go back to it" };
        let crumb = ui.selectable_label(is_open, name).accessible_name(format!("Timeline {name}"));
        match (crumb.on_hover_text(hint).clicked(), is_open) {
            (true, true) => bench.select_file(Subject::Timeline),
            (true, false) => return bench.leave(depth),
            (false, true) => {}
            (false, false) => _ = ui.weak("›"),
        }
    }
}

fn sequels(ui: &mut Ui, desk: &mut Desk) {
    let files = desk.bench.sequels();
    if files.len() > 1 {
        let menu = ui.menu_button("Next", |ui| {
            let open = desk.bench.levels.first().map(|it| it.file.clone());
            let is_picked =
                |file: &_| ui.selectable_label(open.as_ref() == Some(file), stem(file)).clicked();
            files.into_iter().filter(is_picked).for_each(|file| desk.bench.open_sequel(file));
        });
        menu.response.on_hover_text("This director's timeline, and those that it leads to");
    }
}
