//! Text fields, with completion. What is typed is one edit, made when the field is left.

use std::path::PathBuf;

use cueline_engine::assets::parse_value;
use cueline_timeline::document::{Document, escape};
use egui::text::{CCursor, CCursorRange};
use egui::{Button, Id, Key, Modifiers, Popup, Response, ScrollArea, TextEdit, TextWrapMode, Ui};
use serde_json::Value;

use super::change::{Change, ChangeKind};
use super::form::Field;

const MOST_OFFERED: usize = 200;

pub enum Purpose {
    Text,
    /// What is not JSON is taken as a string.
    Json,
    /// The text is the name under which this value is added.
    NewEntry(Value),
}

struct Draft {
    id: Id,
    file: PathBuf,
    pointer: String,
    twins: Vec<String>,
    purpose: Purpose,
    is_required: bool,
    text: String,
    is_edited: bool,
    offered: Vec<String>,
    highlighted: Option<usize>,
    was_shown: bool,
}

#[derive(Default)]
pub struct Typing {
    draft: Option<Draft>,
    entered: Vec<Change>,
}

impl Typing {
    pub fn text(
        &mut self,
        ui: &mut Ui,
        (file, twins): (&Document, Vec<String>),
        field: &Field<'_>,
        purpose: Purpose,
        (written, hint): (&str, &str),
        offered: impl FnOnce() -> Vec<String>,
    ) {
        let id = ui.scope_id().with("text");
        let draft = self.draft.as_mut().filter(|draft| draft.id == id);
        let steps = draft.as_ref().map_or(0, |_| arrow_steps(ui));
        let mut text = draft.map_or(written, |draft| &draft.text).to_owned();
        let edit = TextEdit::singleline(&mut text).id(id).hint_text(hint);
        let mut output = edit.desired_width(ui.available_width() - 8.0).show(ui);
        let response = Response::clone(&output.response).accessible_name(&field.label);
        if response.has_focus() && self.draft.as_ref().is_none_or(|draft| draft.id != id) {
            self.enter();
            let offered = offered();
            // A name is mostly replaced whole.
            if !offered.is_empty() {
                let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
                output.state.cursor.set_char_range(Some(all));
                output.state.store(ui.ctx(), id);
            }
            self.draft = Some(Draft {
                id,
                file: file.path().into(),
                pointer: field.pointer.clone(),
                twins,
                purpose,
                is_required: field.is_required,
                text: written.into(),
                is_edited: false,
                offered,
                highlighted: None,
                was_shown: true,
            });
        }
        let Some(draft) = self.draft.as_mut().filter(|draft| draft.id == id) else { return };
        if text != draft.text {
            (draft.text, draft.is_edited, draft.highlighted) = (text, true, None);
        }
        draft.was_shown = true;
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.draft = None;
        } else if draft.complete(ui, &response, steps) {
            response.surrender_focus();
            self.enter();
            ui.ctx().request_repaint();
        }
    }

    /// What was entered in this frame. A field that no longer shows counts as left.
    pub fn end_frame(&mut self) -> Vec<Change> {
        if self.draft.as_mut().is_some_and(|draft| !std::mem::take(&mut draft.was_shown)) {
            self.enter();
        }
        std::mem::take(&mut self.entered)
    }

    pub fn finish(&mut self) -> Option<Change> {
        let Draft { file, mut pointer, mut twins, purpose, is_required, text, .. } =
            self.draft.take().filter(|draft| draft.is_edited)?;
        let kind = match purpose {
            Purpose::NewEntry(_) if text.is_empty() => return None,
            Purpose::NewEntry(blank) => {
                twins
                    .iter_mut()
                    .chain([&mut pointer])
                    .for_each(|it| *it += &format!("/{}", escape(&text)));
                ChangeKind::Add(blank)
            }
            _ if text.is_empty() && !is_required => ChangeKind::Unset,
            Purpose::Text => ChangeKind::Set(text.into()),
            Purpose::Json => ChangeKind::Set(parse_value(&text).unwrap_or(text.into())),
        };
        Some(Change { file, pointer, twins, kind })
    }

    fn enter(&mut self) {
        let change = self.finish();
        self.entered.extend(change);
    }
}

impl Draft {
    /// Shows what is offered. True once the user is done with the field.
    fn complete(&mut self, ui: &Ui, field: &Response, steps: isize) -> bool {
        let typed = if self.is_edited { self.text.to_lowercase() } else { String::new() };
        let matches = self.offered.iter().filter(|it| it.to_lowercase().contains(&typed));
        let matches: Vec<_> = matches.take(MOST_OFFERED).collect();
        if steps != 0 && !matches.is_empty() {
            let from = self.highlighted.map_or(if steps > 0 { -1 } else { 0 }, |it| it as isize);
            self.highlighted = Some((from + steps).rem_euclid(matches.len() as isize) as usize);
        }
        let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
        let mut picked = self.highlighted.filter(|_| is_entered);
        let popup = Popup::from_response(field).open(!matches.is_empty()).width(field.rect.width());
        let popup = popup.layout(egui::Layout::top_down_justified(egui::Align::Min)).show(|ui| {
            ScrollArea::vertical().max_height(260.0).min_scrolled_height(260.0).show(ui, |ui| {
                for (index, name) in matches.iter().enumerate() {
                    let is_highlighted = self.highlighted == Some(index);
                    let line = ui.add(
                        Button::selectable(is_highlighted, name.as_str())
                            .wrap_mode(TextWrapMode::Extend),
                    );
                    picked = line.clicked().then_some(index).or(picked);
                    if is_highlighted && steps != 0 {
                        line.scroll_to_me(None);
                    }
                }
            });
        });
        if let Some(&name) = picked.and_then(|index| matches.get(index)) {
            (self.text, self.is_edited) = (name.clone(), true);
            return true;
        }
        let pointer = ui.input(|input| input.pointer.clone());
        let is_over = |rect: egui::Rect| pointer.latest_pos().is_some_and(|at| rect.contains(at));
        let is_in_list = popup.is_some_and(|it| is_over(it.response.rect));
        let is_pointing = pointer.any_down() || pointer.any_released();
        let is_pressed_away = pointer.any_pressed() && !is_over(field.rect);
        !(is_in_list && is_pointing) && (is_pressed_away || !field.has_focus())
    }
}

fn arrow_steps(ui: &Ui) -> isize {
    let presses =
        |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as isize;
    presses(Key::ArrowDown) - presses(Key::ArrowUp)
}
