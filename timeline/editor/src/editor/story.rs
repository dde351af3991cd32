//! The menus of languages, branches and screenplays.

use cueline_timeline::Subtitles;
use egui::Ui;

use super::desk::Desk;

pub fn languages(ui: &mut Ui, desk: &mut Desk) {
    let chosen = desk.bench.world().language().unwrap_or_default().to_owned();
    let label = |name: &str| if name.is_empty() { "as written" } else { name }.to_owned();
    let menu = ui.menu_button(format!("Language: {}", label(&chosen)), |ui| {
        let all = [String::new()]
            .into_iter()
            .chain(desk.bench.world().languages())
            .chain(["pseudo".into()]);
        for language in all.filter(|it| ui.selectable_label(*it == chosen, label(it)).clicked()) {
            desk.bench.set_language(&language);
        }
    });
    menu.response.accessible_name("Language");
}

pub fn branches(ui: &mut Ui, desk: &mut Desk) {
    let questions = desk.bench.questions();
    ui.add_enabled_ui(!questions.is_empty(), |ui| {
        ui.menu_button("Branch", |ui| {
            for question in questions {
                ui.weak(&question.variable);
                for (text, value) in question.options {
                    let is_taken =
                        desk.bench.world().variables().get(&question.variable) == Some(&value);
                    if ui.radio(is_taken, text).clicked() {
                        desk.bench.choose(&question.variable, value);
                    }
                }
            }
        });
    });
}

pub fn screenplays(ui: &mut Ui, desk: &mut Desk) {
    ui.menu_button("Stage a screenplay", |ui| {
        let scene = desk.bench.scene().path().to_owned();
        let files = desk.bench.library.references("screenplay", &scene);
        if files.is_empty() {
            ui.weak("There is no .fountain file in the project's folder");
        }
        let hint = "Saves, and stages it on the open director. Your edits are kept.";
        for file in files.into_iter().filter(|it| ui.button(it).on_hover_text(hint).clicked()) {
            desk.attempt(|bench| bench.stage_screenplay(&scene.with_file_name(file)));
        }
    });
}
