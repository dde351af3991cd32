//! Records, lists and maps, as rows of fields.

use cueline_timeline::document::escape;
use cueline_timeline::schema::Shape;
use egui::collapsing_header::CollapsingState;
use egui::{Align, Button, Label, Layout, RichText, Ui, vec2};
use serde_json::Value;

use super::change::{Change, ChangeKind};
use super::names::Names;
use super::typing::{Purpose, Typing};
use crate::editor::look;

const LABEL_WIDTH: f32 = 84.0;
/// The groups that show even while they are not in the file.
const ALWAYS_SHOWN: [&str; 3] = ["params", "bindings", "slots"];
/// Any other field of an entity is a component, which shows once it is added.
const OF_EVERY_ENTITY: [&str; 4] = ["name", "active", "transform", "id"];
const MOST_ELEMENTS_OPEN: usize = 8;

pub struct Form<'a> {
    pub names: Names<'a>,
    /// The fields that have a track, by their pointers, as they are at the playhead.
    pub keyed: &'a [(String, Value)],
    /// The pointer of what it shows, and those of the other items that are edited with that.
    pub page: (&'a str, &'a [String]),
    pub typing: &'a mut Typing,
    pub changes: Vec<Change>,
}

#[derive(Clone)]
pub struct Field<'a> {
    pub label: String,
    pub pointer: String,
    pub shape: Shape<'a>,
    pub is_required: bool,
}

impl<'a> Form<'a> {
    pub fn value(&self, pointer: &str) -> Option<&'a Value> {
        let keyed = self.keyed.iter().find(|it| it.0 == pointer);
        keyed.map(|it| &it.1).or_else(|| self.names.file.value().pointer(pointer))
    }

    /// The same field of each of the other items.
    pub fn twins(&self, pointer: &str) -> Vec<String> {
        let field = pointer.strip_prefix(self.page.0).unwrap_or_default();
        self.page.1.iter().map(|other| format!("{other}{field}")).collect()
    }

    fn label(&self, field: &Field<'_>) -> RichText {
        let own = self.value(&field.pointer);
        if self.keyed.iter().any(|it| it.0 == field.pointer) {
            RichText::new(format!("{} ⏺", field.label)).color(look::PLAYHEAD)
        } else if self.twins(&field.pointer).iter().any(|it| self.value(it) != own) {
            RichText::new(format!("{} *", field.label)).color(look::WARNING)
        } else {
            RichText::new(&field.label).color(if own.is_some() { look::TEXT } else { look::FAINT })
        }
    }

    pub fn change(&mut self, pointer: &str, kind: ChangeKind) {
        self.changes.push(Change {
            file: self.names.file.path().into(),
            pointer: pointer.into(),
            twins: self.twins(pointer),
            kind,
        });
    }

    pub fn record(&mut self, ui: &mut Ui, shape: &Shape<'_>, pointer: &str, hidden: &[&str]) {
        let value = self.value(pointer).unwrap_or(&Value::Null);
        if shape.name == "ControlClip" || shape.name == "FlowItem" {
            row(ui, RichText::new("Kind"), "", |ui| self.variant_menu(ui, shape, pointer, true));
        }
        let shape = shape.settle(value);
        let known = shape.fields();
        let others = value.as_object().into_iter().flatten().map(|it| it.0.as_str());
        let mut names: Vec<_> =
            known.iter().copied().chain(others.filter(|it| !known.contains(it))).collect();
        names.retain(|name| !hidden.contains(name) && shape.child(name).get("const").is_null());
        // An id is seldom what a record is opened for.
        names.sort_by_key(|&name| name == "id");
        let (mut absent, is_entity) = (Vec::new(), shape.name.ends_with("Entity"));
        for name in names {
            let field = Field {
                label: if known.contains(&name) { spaced(name) } else { name.into() },
                pointer: format!("{pointer}/{}", escape(name)),
                shape: shape.child(name),
                is_required: shape.requires(name),
            };
            let plain = field.shape.settle(field.shape.get("default"));
            let is_group =
                matches!(plain.kind(), "object" | "array") && plain.get("default").is_null();
            let waits = match is_entity {
                true => !OF_EVERY_ENTITY.contains(&name),
                false => is_group && !ALWAYS_SHOWN.contains(&name),
            };
            if waits && value.get(name).is_none() {
                absent.push(field);
            } else {
                self.field(ui, field);
            }
        }
        if !absent.is_empty() {
            ui.menu_button(if is_entity { "Add component" } else { "Add field" }, |ui| {
                for Field { label, pointer, shape, .. } in absent {
                    if ui.button(label).on_hover_text(description(&shape)).clicked() {
                        self.change(&pointer, ChangeKind::Set(shape.blank()));
                    }
                }
            });
        }
        if known.is_empty() || !is_entity && shape.get("additionalProperties") != false {
            let field = Field {
                label: "New entry".into(),
                pointer: pointer.into(),
                shape: shape.child(""),
                is_required: false,
            };
            let offered = || self.names.keys(pointer);
            let purpose = Purpose::NewEntry(field.shape.blank());
            self.typing.text(
                ui,
                (self.names.file, self.twins(pointer)),
                &field,
                purpose,
                ("", "Add by name…"),
                offered,
            );
        }
    }

    fn field(&mut self, ui: &mut Ui, field: Field<'_>) {
        let written = self.value(&field.pointer);
        let value = written.unwrap_or(field.shape.get("default"));
        let shape = field.shape.settle(value);
        let is_odd = !value.is_null() && !shape.takes(value);
        let is_group =
            !is_odd && matches!(shape.kind(), "object" | "array") && shape.lanes().is_none();
        let label = self.label(&field);
        let buttons = |form: &mut Self, ui: &mut Ui| {
            let clear = ui.add_visible(
                written.is_some() && !field.is_required,
                Button::new("×").frame(false),
            );
            if clear
                .accessible_name(format!("Clear {}", field.label))
                .on_hover_text("Unset")
                .clicked()
            {
                form.change(&field.pointer, ChangeKind::Unset);
            }
            form.variant_menu(ui, &field.shape, &field.pointer, false);
        };
        ui.push_id(&field.pointer, |ui| {
            if !is_group {
                return row(ui, label, description(&shape), |ui| {
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        buttons(self, ui);
                        let field = Field { shape: shape.clone(), ..field.clone() };
                        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                            self.leaf(ui, &field, is_odd)
                        });
                    });
                });
            }
            let count = value.as_array().map_or(0, Vec::len);
            let state = CollapsingState::load_with_default_open(
                ui.ctx(),
                ui.scope_id(),
                count <= MOST_ELEMENTS_OPEN,
            );
            let header = state.show_header(ui, |ui| {
                ui.label(label).on_hover_text(description(&shape));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| buttons(self, ui));
            });
            header.body(|ui| match shape.kind() {
                "object" => self.record(ui, &shape, &field.pointer, &[]),
                _ => self.list(ui, &field, &shape, value),
            });
        });
    }

    fn list(&mut self, ui: &mut Ui, field: &Field<'_>, shape: &Shape<'_>, value: &Value) {
        let (elements, shape) = (value.as_array().map_or(&[][..], Vec::as_slice), shape.child("0"));
        for index in 0..elements.len() {
            let (label, pointer) = ((index + 1).to_string(), format!("{}/{index}", field.pointer));
            self.field(ui, Field { label, pointer, shape: shape.clone(), is_required: false });
        }
        if ui.button("+").accessible_name(format!("Add to {}", field.label)).clicked() {
            self.change(&field.pointer, ChangeKind::Append(shape.blank()));
        }
    }

    fn variant_menu(&mut self, ui: &mut Ui, shape: &Shape<'_>, pointer: &str, shows_name: bool) {
        let (variants, value) =
            (shape.variants(), self.value(pointer).unwrap_or(shape.get("default")));
        if variants.len() < 2 {
            return;
        }
        let current = form_name(&shape.settle(value));
        let menu = ui.menu_button(if shows_name { current.as_str() } else { "⏷" }, |ui| {
            for variant in variants {
                let name = form_name(&variant);
                if ui.selectable_label(name == current, &name).clicked() && name != current {
                    self.change(pointer, ChangeKind::Set(variant.converted(value)));
                }
            }
        });
        menu.response.on_hover_text("Write it in another form");
    }
}

fn row(ui: &mut Ui, label: RichText, hint: &str, rest: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            let label = ui.add(Label::new(label).truncate().selectable(false));
            if !hint.is_empty() {
                label.on_hover_text(hint);
            }
        });
        rest(ui);
    });
}

fn description<'a>(shape: &Shape<'a>) -> &'a str {
    shape.get("description").as_str().unwrap_or_default()
}

fn form_name(shape: &Shape<'_>) -> String {
    match (shape.kind(), shape.lanes()) {
        (_, Some(lanes)) => format!("{lanes} numbers"),
        ("object", _) => spaced(shape.get("title").as_str().unwrap_or(shape.name)),
        ("array", _) => "List".into(),
        ("boolean", _) => "On or off".into(),
        ("string", _) => spaced(shape.get("x-names").as_str().unwrap_or("text")),
        _ => "Number".into(),
    }
}

/// `easeIn` as "Ease in".
pub fn spaced(name: &str) -> String {
    let mut words = String::new();
    for letter in if name == "t" { "time" } else { name }.chars() {
        match (words.is_empty(), letter.is_uppercase()) {
            (true, _) => words.extend(letter.to_uppercase()),
            (false, true) => words.extend(std::iter::once(' ').chain(letter.to_lowercase())),
            (false, false) => words.push(letter),
        }
    }
    words
}
