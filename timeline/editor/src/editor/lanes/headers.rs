//! The list of tracks beside the lanes.

use std::collections::BTreeSet;

use cueline_engine::Diagnostic;
use egui::{Button, CursorIcon, Rect, Response, Ui, UiBuilder, pos2, vec2};

use super::paint::{faulty, text};
use super::sheet::{LANE_HEIGHT, Lane, Sheet};
use crate::Workbench;
use crate::editor::desk::Desk;
use crate::editor::look;
use crate::editor::surface::surface;

const BUTTON: f32 = 20.0;

pub fn show(
    ui: &mut Ui,
    side: Rect,
    sheet: &Sheet,
    curves: &mut BTreeSet<String>,
    desk: &mut Desk,
) {
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(side));
    ui.shrink_clip_rect(side);
    let faulty: BTreeSet<_> = faulty(&desk.bench).into_iter().map(|(track, _)| track).collect();
    for lane in &sheet.lanes {
        let rect = Rect::from_x_y_ranges(side.left()..=side.right() - 2.0, lane.rect.y_range());
        let header = surface(ui, rect, &format!("Track {}", lane.track + 1));
        paint(ui, rect, lane, faulty.contains(&lane.track), &desk.bench);
        if header.clicked() || header.drag_started() || header.secondary_clicked() {
            desk.bench.select_track(lane.track);
        }
        reorder(ui, &header, lane.track, sheet, desk);
        buttons(ui, rect, lane, curves, desk);
        header.on_hover_text(format!("{} {}", lane.row.kind, lane.row.title)).context_menu(|ui| {
            if ui.button("Add at the playhead").clicked() {
                desk.attempt(|bench| bench.add_item(lane.track, bench.frame()));
            }
            if ui.button("Remove the track").clicked() {
                desk.attempt(|bench| remove(bench, lane.track));
            }
        });
    }
}

fn paint(ui: &Ui, rect: Rect, lane: &Lane, is_faulty: bool, bench: &Workbench) {
    let (painter, color) = (ui.painter(), lane.row.color);
    let is_chosen = bench.selection.track == Some(lane.track);
    painter.rect_filled(rect, 0.0, if is_chosen { look::CHOSEN_LANE } else { look::LANE });
    painter.rect_filled(rect.with_max_x(rect.left() + 3.0), 0.0, color);
    let (left, y) = (rect.left() + 8.0, rect.top() + LANE_HEIGHT / 2.0);
    text(painter, pos2(left, y), left + 62.0, &lane.row.kind, color);
    let buttons = if lane.row.kind == "property" { 3.0 } else { 2.0 };
    let ink = if is_faulty {
        look::WARNING
    } else if lane.row.is_muted {
        look::FAINT
    } else {
        look::TEXT
    };
    text(painter, pos2(left + 62.0, y), rect.right() - buttons * BUTTON, &lane.row.title, ink);
    if is_faulty {
        painter.circle_filled(pos2(left - 1.0, rect.top() + 5.0), 3.5, look::WARNING);
    }
}

fn buttons(ui: &mut Ui, rect: Rect, lane: &Lane, curves: &mut BTreeSet<String>, desk: &mut Desk) {
    let mut right = rect.right() - 2.0;
    let mut button = |face: &str, is_on: bool, job: &str| {
        right -= BUTTON;
        let place = Rect::from_min_size(pos2(right, rect.top() + 3.0), vec2(BUTTON, BUTTON - 1.0));
        let name = format!("{job} track {}", lane.track + 1);
        let ui = &mut ui.new_child(UiBuilder::new().id_salt(&name).max_rect(place));
        ui.spacing_mut().button_padding.x = 2.0;
        ui.put(place, Button::selectable(is_on, face))
            .accessible_name(name)
            .on_hover_text(job)
            .clicked()
    };
    if button("×", false, "Remove") {
        desk.attempt(|bench| remove(bench, lane.track));
    }
    if button(if lane.row.is_muted { "🔇" } else { "🔉" }, lane.row.is_muted, "Mute") {
        desk.attempt(|bench| {
            bench.edit(|timeline| {
                let pointer = timeline.track_pointer(lane.track) + "/muted";
                if lane.row.is_muted {
                    timeline.remove(&pointer)
                } else {
                    timeline.set(&pointer, true)
                }
            })
        });
    }
    if lane.row.kind == "property" && button("📈", lane.plot.is_some(), "Curves of") {
        _ = curves.remove(&lane.row.title) || curves.insert(lane.row.title.clone());
    }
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
        desk.attempt(|bench| bench.edit(|timeline| timeline.move_track(from, lane.track)))?;
        desk.bench.select_track(lane.track);
    }
    Some(())
}
