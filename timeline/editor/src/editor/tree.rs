//! The scene's entities, or an effect's layers.

use std::collections::HashSet;

use cueline_timeline::effects::preset_names;
use egui::{Button, Grid, Response, RichText, ScrollArea, Sense, StrokeKind, Ui, vec2};
use serde_json::json;

use super::commands::Command;
use super::desk::Desk;
use super::{look, problems};
use crate::NewEntity;
use crate::library::stem;
use crate::outline::{Node, is_effect};
use crate::workbench::Subject;

const INDENT: f32 = 14.0;
/// How many files a picker lists before it takes another column.
const ROWS: usize = 14;

#[derive(Default)]
pub struct Tree {
    /// The paths of the entities whose children show.
    unfolded: HashSet<String>,
    /// The entity that was last brought into view.
    revealed: Option<String>,
}

impl Tree {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        ui.add_space(4.0);
        ui.horizontal(|ui| heading(ui, desk));
        ui.separator();
        let is_new = self.reveal_selected(desk);
        let shown = self.shown(desk.bench.outline.nodes());
        let height = ui.spacing().interact_size.y;
        let mut area = ScrollArea::vertical().auto_shrink(false);
        let selected = shown.iter().position(|it| Some(&it.pointer) == self.revealed.as_ref());
        if let Some(row) = selected.filter(|_| is_new) {
            let top = row as f32 * (height + ui.spacing().item_spacing.y);
            area = area.vertical_scroll_offset((top - ui.available_height() / 2.0).max(0.0));
        }
        area.show_rows(ui, height, shown.len(), |ui, rows| {
            for node in &shown[rows] {
                ui.push_id(&node.pointer, |ui| ui.horizontal(|ui| self.row(ui, node, desk)));
            }
        });
    }

    /// Unfolds the way to an entity that was selected elsewhere.
    fn reveal_selected(&mut self, desk: &Desk) -> bool {
        let selected = desk.bench.selected_node();
        let Some(node) = selected.filter(|it| Some(&it.pointer) != self.revealed.as_ref()) else {
            return false;
        };
        self.revealed = Some(node.pointer.clone());
        self.unfolded.extend(node.path.match_indices('/').map(|(end, _)| node.path[..end].into()));
        true
    }

    fn shown(&self, nodes: &[Node]) -> Vec<Node> {
        let mut deepest = 0;
        let is_shown = |node: &&Node| {
            let is_shown = node.depth <= deepest;
            if is_shown {
                deepest = node.depth + usize::from(self.unfolded.contains(&node.path));
            }
            is_shown
        };
        nodes.iter().filter(is_shown).cloned().collect()
    }

    fn row(&mut self, ui: &mut Ui, node: &Node, desk: &mut Desk) {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.add_space(node.depth as f32 * INDENT);
        let arrow = if self.unfolded.contains(&node.path) { "⏷" } else { "⏵" };
        let fold = Button::new(arrow).frame(false).min_size(vec2(INDENT, 0.0));
        let fold = ui
            .add_visible(node.has_children, fold)
            .accessible_name(format!("Unfold {}", node.name));
        if fold.clicked() && !self.unfolded.remove(&node.path) {
            self.unfolded.insert(node.path.clone());
        }
        let bench = &desk.bench;
        let is_own = |pointer| {
            problems::below(pointer, &node.pointer).is_some_and(|it| !it.starts_with("/children"))
        };
        let fault = problems::in_file(bench, bench.scene().path()).find(|it| is_own(it.0));
        let name = if node.name.is_empty() { "(unnamed)" } else { &node.name };
        let mut text =
            RichText::new(if node.has_director { format!("🎬 {name}") } else { name.into() });
        if !node.entity.is_some_and(|it| bench.world().is_enabled(it)) {
            text = text.weak();
        }
        let is_selected = bench.selection.entity.as_ref() == Some(&node.pointer);
        let mut label = ui
            .add(Button::selectable(is_selected, text).truncate().sense(Sense::click_and_drag()))
            .accessible_name(&node.path);
        // Painted, so that a finding that arrives during a click neither moves the name nor changes
        // its id.
        if let Some((_, finding)) = fault {
            let x = (label.rect.right() + 5.0).min(ui.max_rect().right() - 4.0);
            ui.painter().circle_filled(egui::pos2(x, label.rect.center().y), 3.5, look::WARNING);
            label = label.on_hover_text(problems::wording(finding.diagnostic()));
        }
        label.dnd_set_drag_payload(Dragged(node.path.clone()));
        take_drop(ui, &label, Some(&node.path), desk);
        if label.clicked() || label.secondary_clicked() {
            desk.bench.select_node(&node.pointer);
            self.revealed = Some(node.pointer.clone());
        }
        if label.double_clicked() {
            desk.commands.push(Command::LookAt);
        }
        label.context_menu(|ui| {
            ui.menu_button("Add a child", |ui| entity_picker(ui, Some(&node.path), desk));
            [Command::LookAt, Command::Key, Command::Duplicate, Command::Remove]
                .iter()
                .for_each(|it| it.menu_item(ui, desk));
        });
    }
}

/// The path of an entity that is being dragged.
struct Dragged(String);

fn take_drop(ui: &Ui, target: &Response, parent: Option<&str>, desk: &mut Desk) {
    let is_other = |it: &Dragged| Some(it.0.as_str()) != parent;
    if target.dnd_hover_payload().is_some_and(|it| is_other(&it)) {
        ui.painter().rect_stroke(target.rect, 3.0, (1.5, look::GUIDE), StrokeKind::Inside);
    }
    if let Some(dragged) = target.dnd_release_payload().filter(|it| is_other(it)) {
        desk.attempt(|bench| bench.reparent(&dragged.0, parent));
    }
}

fn heading(ui: &mut Ui, desk: &mut Desk) {
    let is_effect = is_effect(desk.bench.scene());
    ui.menu_button(if is_effect { "Add layer" } else { "Add entity" }, |ui| {
        entity_picker(ui, None, desk)
    });
    if is_effect {
        ui.menu_button("Presets", |ui| {
            for name in preset_names() {
                if ui.button(name).on_hover_text("Replaces the layers and the timeline").clicked() {
                    desk.attempt(|bench| bench.use_preset(name));
                }
            }
        });
    }
    let is_selected = desk.bench.selection.subject == Subject::Scene;
    let file = ui.add(Button::selectable(is_selected, stem(desk.bench.scene().path())).truncate());
    take_drop(ui, &file, None, desk);
    if file
        .accessible_name("File's fields")
        .on_hover_text("Show the file's own fields. An entity dropped here goes to the top.")
        .clicked()
    {
        desk.bench.select_file(Subject::Scene);
    }
}

fn entity_picker(ui: &mut Ui, parent: Option<&str>, desk: &mut Desk) {
    let mut choices = vec![
        ("Emitter", NewEntity::With("emitter", json!({}))),
        ("Sprite", NewEntity::With("sprite", json!({}))),
        ("Light", NewEntity::With("light", json!({ "type": "point" }))),
        ("Shape", NewEntity::With("shape", json!({ "type": "box" }))),
    ];
    let mut from_files: &[_] = &[];
    if !is_effect(desk.bench.scene()) {
        let view = desk.view.unwrap_or_default();
        let staging = [
            ("Empty", NewEntity::Empty),
            ("Camera", NewEntity::Camera(view)),
            ("Director", NewEntity::Director),
        ];
        choices.splice(..0, staging);
        from_files = &[("Model", "model"), ("Effect", "effect")];
    }
    let mut picked = None;
    for (label, new) in choices {
        if ui.button(label).accessible_name(format!("Add {label}")).clicked() {
            picked = Some(new);
        }
    }
    for &(label, kind) in from_files {
        ui.menu_button(label, |ui| {
            let mut files = desk.bench.library.references(kind, desk.bench.scene().path());
            files.extend(preset_names().filter(|_| kind == "effect").map(String::from));
            if files.is_empty() {
                ui.weak("There is no .glb or .gltf file in the project's folder");
            }
            // In columns, and where even those do not fit, with a bar that says so.
            let columns = files.len().div_ceil(ROWS).clamp(1, 4);
            ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ScrollArea::vertical().min_scrolled_height(400.0).max_height(400.0).show(ui, |ui| {
                Grid::new(kind).show(ui, |ui| {
                    for row in files.chunks(columns) {
                        let mut clicked = row.iter().filter(|it| {
                            ui.button(stem(it)).accessible_name(*it).on_hover_text(*it).clicked()
                        });
                        picked = clicked
                            .next()
                            .map(|it| NewEntity::With(kind, it.as_str().into()))
                            .or(picked.take());
                        ui.end_row();
                    }
                });
            });
        });
    }
    if let Some(new) = picked {
        desk.attempt(|bench| bench.add_entity(parent, new));
    }
}
