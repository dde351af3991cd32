//! The list of tracks beside the lanes.

use cueline_engine::Diagnostic;
use egui::{Button, CursorIcon, Rect, Response, Ui, UiBuilder, pos2, vec2};
use serde_json::Value;

use super::layout::Folds;
use super::paint::{faulty, text};
use super::sheet::{Group, LANE_HEIGHT, Lane, Sheet};
use crate::Workbench;
use crate::editor::commands::Command;
use crate::editor::desk::Desk;
use crate::editor::dialogs::{Dialog, Naming};
use crate::editor::look;
use crate::editor::surface::surface;

const BUTTON: f32 = 20.0;

pub fn show(ui: &mut Ui, side: Rect, sheet: &Sheet, folds: &mut Folds, desk: &mut Desk) {
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(side));
    ui.shrink_clip_rect(side);
    let beside =
        |rect: Rect| Rect::from_x_y_ranges(side.left()..=side.right() - 2.0, rect.y_range());
    let faulty = faulty(&desk.bench);
    sheet.groups.iter().for_each(|it| group(ui, beside(it.rect), it, folds, desk));
    for lane in &sheet.lanes {
        let rect = beside(lane.rect);
        let header = surface(ui, rect, &format!("Track {}", lane.track + 1));
        let is_chosen = desk.bench.selection.track == Some(lane.track);
        ui.painter().rect_filled(rect, 0.0, if is_chosen { look::CHOSEN_LANE } else { look::LANE });
        if header.clicked() || header.drag_started() || header.secondary_clicked() {
            desk.bench.select_track(lane.track);
        }
        reorder(ui, &header, lane.track, sheet, desk);
        let mut buttons = Buttons::new(ui, rect, format!("track {}", lane.track + 1));
        if buttons.show("×", false, "Remove") {
            desk.attempt(|bench| remove(bench, lane.track));
        }
        buttons.switches(&[lane.track], desk);
        if lane.row.kind == "property" && buttons.show("📈", lane.plot.is_some(), "Curves of") {
            _ = folds.curves.remove(&lane.row.title) || folds.curves.insert(lane.row.title.clone());
        }
        let right = buttons.right;
        name(ui, rect.with_max_x(right), lane, faulty.iter().any(|it| it.0 == lane.track));
        header.on_hover_text(format!("{} {}", lane.row.kind, lane.row.title)).context_menu(|ui| {
            if ui.button("Add at the playhead").clicked() {
                desk.attempt(|bench| bench.add_item(lane.track, bench.frame()));
            }
            Command::Group.menu_item(ui, desk);
            if ui.button("Remove the track").clicked() {
                desk.attempt(|bench| remove(bench, lane.track));
            }
        });
    }
}

fn group(
    ui: &mut Ui,
    rect: Rect,
    Group { name, tracks, .. }: &Group,
    folds: &mut Folds,
    desk: &mut Desk,
) {
    let (header, tracks) = (
        surface(ui, rect, &format!("Group {name} at {}", tracks.start + 1)),
        Vec::from_iter(tracks.clone()),
    );
    ui.painter().rect_filled(rect, 0.0, look::GROUP);
    if header.clicked() && !folds.closed_groups.remove(name) {
        folds.closed_groups.insert(name.clone());
    }
    let mut buttons = Buttons::new(ui, rect, format!("group {name} at {}", tracks[0] + 1));
    buttons.switches(&tracks, desk);
    let (right, arrow) =
        (buttons.right, if folds.closed_groups.contains(name) { "⏵" } else { "⏷" });
    text(
        ui.painter(),
        rect.left_center() + vec2(5.0, 0.0),
        right,
        &format!("{arrow} {name}  ({})", tracks.len()),
        look::TEXT,
    );
    header.context_menu(|ui| {
        if ui.button("Rename or ungroup…").clicked() {
            desk.dialog = Some(Dialog::Name(Naming::Group(tracks), name.clone()));
        }
    });
}

/// The title has the room first, and the kind what is left: its colour tells it too.
fn name(ui: &Ui, rect: Rect, Lane { row, .. }: &Lane, is_faulty: bool) {
    let (painter, from) = (ui.painter(), pos2(rect.left() + 9.0, rect.top() + LANE_HEIGHT / 2.0));
    painter.rect_filled(rect.with_max_x(rect.left() + 4.0), 0.0, row.color);
    let ink = if is_faulty {
        look::WARNING
    } else if row.is_muted {
        look::FAINT
    } else {
        look::TEXT
    };
    let left = text(painter, from, rect.right(), &row.title, ink).map_or(from.x, |end| end + 8.0);
    if rect.right() - left > 7.0 * row.kind.len() as f32 {
        text(painter, pos2(left, from.y), rect.right(), &row.kind, row.color);
    }
}

/// Those of one header, from its right. One that is off shows only while the pointer is on the header.
struct Buttons<'a> {
    ui: &'a mut Ui,
    rect: Rect,
    right: f32,
    owner: String,
}

impl<'a> Buttons<'a> {
    fn new(ui: &'a mut Ui, rect: Rect, owner: String) -> Self {
        Self { ui, rect, right: rect.right() - 2.0, owner }
    }

    fn show(&mut self, face: &str, is_on: bool, job: &str) -> bool {
        if !is_on && !self.ui.rect_contains_pointer(self.rect) {
            return false;
        }
        self.right -= BUTTON;
        let place = Rect::from_min_size(
            pos2(self.right, self.rect.top() + 2.0),
            vec2(BUTTON, BUTTON - 1.0),
        );
        let name = format!("{job} {}", self.owner);
        let ui = &mut self.ui.new_child(UiBuilder::new().id_salt(&name).max_rect(place));
        ui.spacing_mut().button_padding.x = 2.0;
        ui.put(place, Button::selectable(is_on, face))
            .accessible_name(name)
            .on_hover_text(job)
            .clicked()
    }

    fn switches(&mut self, tracks: &[usize], desk: &mut Desk) {
        for (field, face, job) in [("locked", "🔒", "Lock"), ("muted", "🔇", "Mute")] {
            let is_on =
                tracks.iter().all(|&it| field_of(&desk.bench, it, field) == Some(true.into()));
            if self.show(face, is_on, job) {
                desk.attempt(|bench| {
                    bench.set_on_tracks(tracks, field, (!is_on).then_some(true.into()))
                });
            }
        }
        let is_solo = tracks.iter().all(|&it| desk.bench.solo_of(it) == Some(true));
        if self.show("S", is_solo, "Solo") {
            desk.bench.set_solo(tracks, !is_solo);
        }
    }
}

fn field_of(bench: &Workbench, track: usize, field: &str) -> Option<Value> {
    bench.timeline()?.track(track).ok()?.value().get(field).cloned()
}

fn remove(bench: &mut Workbench, track: usize) -> Result<(), Diagnostic> {
    bench.select_track(track);
    bench.remove_selected()
}

fn reorder(ui: &Ui, header: &Response, from: usize, sheet: &Sheet, desk: &mut Desk) -> Option<()> {
    let at = header.interact_pointer_pos().filter(|_| header.dragged() || header.drag_stopped())?;
    let nearest = sheet.lanes.iter().rfind(|lane| lane.rect.top() <= at.y).or(sheet.lanes.first());
    let lane = nearest.filter(|lane| lane.track != from)?;
    let y = if lane.track < from { lane.rect.top() } else { lane.rect.bottom() };
    ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
    let above_all = egui::LayerId::new(egui::Order::Foreground, header.id);
    ui.ctx().layer_painter(above_all).hline(
        header.rect.left()..=sheet.area.right(),
        y,
        (2.0, look::GUIDE),
    );
    if header.drag_stopped() {
        // It joins the group of the track whose place it takes.
        let group = field_of(&desk.bench, lane.track, "group");
        desk.attempt(|bench| {
            bench.in_one_step(|bench| {
                bench.edit(|timeline| timeline.move_track(from, lane.track))?;
                bench.set_on_tracks(&[lane.track], "group", group)
            })
        })?;
        desk.bench.select_track(lane.track);
    }
    Some(())
}
