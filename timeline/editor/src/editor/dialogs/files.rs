//! Asking for a file or a name.

use std::path::PathBuf;

use cueline_timeline::schema::FileKind;
use egui::{Button, ScrollArea, TextEdit, Ui};

use super::{Dialog, buttons, confirms};
use crate::editor::desk::Desk;

/// What a name is asked for.
pub enum Naming {
    Scene,
    Timeline,
    File(PathBuf),
    Group(Vec<usize>),
}

pub fn open(ui: &mut Ui, typed: &mut String, desk: &mut Desk) {
    use FileKind::{Effect, Scene, Timeline};
    ui.heading(if desk.bench.has_unsaved_work() { "Save, and open" } else { "Open" });
    let is_editable = |file: &str| matches!(FileKind::of(file), Some(Scene | Timeline | Effect));
    if let Some(file) = choose(ui, typed, desk, is_editable) {
        let path = desk.bench.library.folder().join(file);
        desk.attempt(|bench| bench.open_timeline(&path).or_else(|_| bench.switch_to(&path)))
            .inspect(|()| ui.close());
    }
}

pub fn choose_to_rename(ui: &mut Ui, typed: &mut String, desk: &mut Desk) {
    ui.heading("Rename which file?");
    if let Some(file) = choose(ui, typed, desk, |_| true) {
        desk.dialog = Some(Dialog::Name(Naming::File(file.clone().into()), file));
    }
}

/// Lists the project's files that have what is typed in their paths. Enter takes the first, or
/// else the typed path itself.
fn choose(
    ui: &mut Ui,
    typed: &mut String,
    desk: &Desk,
    is_listed: fn(&str) -> bool,
) -> Option<String> {
    field(ui, typed, "A part of its name, or its path");
    let mut files = desk.bench.library.all();
    files.retain(|it| is_listed(it) && it.to_lowercase().contains(&typed.to_lowercase()));
    let (mut chosen, height) = (None, ui.spacing().interact_size.y);
    ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
    let list =
        ScrollArea::vertical().min_scrolled_height(320.0).max_height(320.0).auto_shrink(false);
    list.max_width(WIDTH).show_rows(ui, height, files.len(), |ui, rows| {
        chosen = files[rows]
            .iter()
            .filter(|it| ui.add(Button::selectable(false, *it)).clicked())
            .last()
            .cloned();
    });
    buttons(ui, |ui| {
        if confirms(ui, "Choose") && !typed.is_empty() {
            chosen = files.first().or(Some(typed)).cloned();
        }
    });
    chosen
}

pub fn name(ui: &mut Ui, naming: &Naming, typed: &mut String, desk: &mut Desk) {
    let (title, about) = match naming {
        Naming::Scene => {
            ("Save the scene as", "The copy lies beside it, and plays the same timelines.")
        }
        Naming::Timeline => {
            ("Save the timeline as", "Its director or clip plays the copy from now on.")
        }
        Naming::File(_) => {
            ("Rename the file", "All that refers to it follows, and every file is saved.")
        }
        Naming::Group(_) => ("Group the tracks", "With no name, they leave their group."),
    };
    ui.heading(title);
    ui.label(about);
    field(ui, typed, "Name");
    let name = typed.trim();
    buttons(ui, |ui| {
        let done = confirms(ui, "OK").then(|| {
            desk.attempt(|bench| match naming {
                Naming::Scene => bench.save_scene_as(name),
                Naming::Timeline => bench.save_timeline_as(name),
                Naming::File(from) => bench.rename_file(from, name.as_ref()),
                Naming::Group(tracks) => {
                    bench.set_on_tracks(tracks, "group", (!name.is_empty()).then(|| name.into()))
                }
            })
        });
        done.flatten().inspect(|()| ui.close());
    });
}

const WIDTH: f32 = 440.0;

fn field(ui: &mut Ui, typed: &mut String, hint: &str) {
    let field = ui.add(TextEdit::singleline(typed).hint_text(hint).desired_width(WIDTH));
    if ui.memory(|it| it.focused().is_none()) {
        field.request_focus();
    }
    field.accessible_name("Typed name");
}
