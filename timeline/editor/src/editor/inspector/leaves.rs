//! The widgets of single values.

use std::cell::Cell;

use cueline_engine::properties::Color;
use cueline_timeline::schema::Shape;
use egui::{Checkbox, ComboBox, DragValue, Ui};
use serde_json::Value;

use super::change::ChangeKind;
use super::form::{Field, Form};
use super::typing::Purpose;
use crate::workbench::rounded;

impl Form<'_> {
    /// A value that is odd, in that its schema does not allow for it, shows as JSON.
    pub fn leaf(&mut self, ui: &mut Ui, field: &Field<'_>, is_odd: bool) {
        let (shape, written) = (&field.shape, self.value(&field.pointer));
        let value = written.unwrap_or(shape.get("default"));
        let place = (self.names.file, self.twins(&field.pointer));
        if written.is_none() {
            ui.multiply_opacity(0.7);
        }
        let change = match if is_odd { "" } else { shape.kind() } {
            "boolean" => flag(ui, field, value),
            "number" | "integer" => number(ui, &field.label, shape, value, ui.available_width()),
            "array" => vector(ui, field, value),
            "string" if !shape.list("enum").is_empty() => choice(ui, field, value),
            "string" => {
                let picked =
                    value.as_str().filter(|_| shape.name == "Color").and_then(|it| color(ui, it));
                let texts = [written.unwrap_or(&Value::Null), shape.get("default")];
                let [text, hint] = texts.map(|it| it.as_str().unwrap_or_default());
                let offered = || self.names.values(shape);
                self.typing.text(ui, place, field, Purpose::Text, (text, hint), offered);
                picked
            }
            _ => {
                let text = written.map(Value::to_string).unwrap_or_default();
                self.typing.text(ui, place, field, Purpose::Json, (&text, "JSON"), Vec::new);
                None
            }
        };
        if let Some(change) =
            change.filter(|it| !field.is_required || !matches!(it, ChangeKind::Unset))
        {
            self.change(&field.pointer, change);
        }
    }
}

fn flag(ui: &mut Ui, field: &Field<'_>, value: &Value) -> Option<ChangeKind> {
    let mut is_on = value == true;
    let check = ui.add(Checkbox::without_text(&mut is_on).indeterminate(value.is_null()));
    check.accessible_name(&field.label).changed().then(|| ChangeKind::Set(is_on.into()))
}

fn number(
    ui: &mut Ui,
    label: &str,
    shape: &Shape<'_>,
    value: &Value,
    width: f32,
) -> Option<ChangeKind> {
    let old = value.as_f64().unwrap_or(0.0);
    let (mut new, is_whole) = (old, shape.kind() == "integer");
    let limit = |keyword| shape.get(keyword).as_f64();
    let least = limit("minimum").or(limit("exclusiveMinimum").map(|it| it + 1e-3));
    let typed = Cell::new(None);
    let parse = |text: &str| {
        typed.set(Some(text.trim().is_empty()));
        text.trim().replace(',', ".").parse().ok().filter(|it: &f64| it.is_finite())
    };
    let format = |number: f64, _| match value.is_null() && number == old {
        true => String::new(),
        false => shown(number).to_string(),
    };
    let drag = DragValue::new(&mut new)
        .speed(if is_whole { 0.2 } else { (old.abs() * 0.005).clamp(0.01, 1.0) })
        .range(least.unwrap_or(f64::NEG_INFINITY)..=limit("maximum").unwrap_or(f64::INFINITY))
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .custom_formatter(format)
        .custom_parser(parse)
        .suffix(if shape.get("x-unit") == "seconds" && !value.is_null() { " s" } else { "" });
    ui.add_sized([width, ui.spacing().interact_size.y], drag).accessible_name(label);
    // Passing through a field enters the digits that it shows, which may be fewer than it has.
    let is_same = (new == old || typed.get().is_some() && new == shown(old))
        && (!value.is_null() || typed.get().is_none());
    match typed.get() {
        Some(true) => Some(ChangeKind::Unset),
        _ if is_same => None,
        _ if is_whole => Some(ChangeKind::Set(rounded(new.round()))),
        Some(false) if new.fract() != 0.0 => Some(ChangeKind::Set(new.into())),
        _ => Some(ChangeKind::Set(rounded(new))),
    }
}

/// To a thousandth, unless it is too small to show so.
fn shown(number: f64) -> f64 {
    if number.abs() < 0.01 { number } else { (number * 1e3).round() / 1e3 }
}

fn vector(ui: &mut Ui, field: &Field<'_>, value: &Value) -> Option<ChangeKind> {
    let (count, mut new) = (field.shape.lanes()?, field.shape.converted(value));
    let (shape, mut is_changed) = (field.shape.child("0"), false);
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.spacing_mut().interact_size.x = 10.0;
    ui.spacing_mut().button_padding.x = 1.0;
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    let width = (ui.available_width() + 2.0) / count as f32 - 2.0;
    for (index, axis) in ["x", "y", "z", "w"].into_iter().enumerate().take(count) {
        let label = format!("{} {axis}", field.label);
        if let Some(ChangeKind::Set(part)) = number(ui, &label, &shape, &new[index], width) {
            (new[index], is_changed) = (part, true);
        }
    }
    is_changed.then_some(ChangeKind::Set(new))
}

fn choice(ui: &mut Ui, field: &Field<'_>, value: &Value) -> Option<ChangeKind> {
    let list = ComboBox::from_id_salt("choice").width(ui.available_width()).height(400.0);
    let list = list.selected_text(value.as_str().unwrap_or_default()).show_ui(ui, |ui| {
        let is_picked = |option: &&Value| {
            ui.selectable_label(*option == value, option.as_str().unwrap_or_default()).clicked()
        };
        field.shape.list("enum").iter().filter(is_picked).fold(None, |_, it| Some(it.clone()))
    });
    list.response.accessible_name(&field.label);
    list.inner?.map(ChangeKind::Set)
}

fn color(ui: &mut Ui, text: &str) -> Option<ChangeKind> {
    let mut bytes = Color::parse(text)?.srgba().to_array().map(|it| (it * 255.0).round() as u8);
    let is_changed = ui.color_edit_button_srgba_unmultiplied(&mut bytes).changed();
    let shown = if bytes[3] == u8::MAX { &bytes[..3] } else { &bytes };
    let digits: Vec<_> = shown.iter().map(|byte| format!("{byte:02x}")).collect();
    is_changed.then(|| ChangeKind::Set(format!("#{}", digits.concat()).into()))
}
