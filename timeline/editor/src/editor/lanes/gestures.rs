//! What the pointer does in the lanes.

use std::collections::BTreeSet;
use std::rc::Rc;

use cueline_engine::Time;
use cueline_timeline::document::ItemAt;
use egui::{CursorIcon, Key, PointerButton, Pos2, Rect, Response, StrokeKind, Ui, pos2};

use super::drag::Drag;
use super::rows::{Bar, Rows};
use super::sheet::{Part, Sheet};
use super::snapping::snap;
use super::{curves, paint};
use crate::Workbench;
use crate::editor::commands::Command;
use crate::editor::desk::Desk;
use crate::editor::{look, transport};
use crate::workbench::{Mode, Subject};

#[derive(Default)]
pub struct Gestures {
    /// With the revision at which it began, since it knows items by their places.
    drag: Option<(Drag, u64)>,
    /// Where a box began, and what stays selected beside what it takes in.
    marquee: Option<(Time, f32, BTreeSet<ItemAt>)>,
    /// The track and the time at which the menu was opened.
    menu: Option<(usize, Time)>,
}

impl Gestures {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some() || self.marquee.is_some()
    }

    pub fn preview(&self, sheet: &Sheet, rows: &mut Rows, bench: &Workbench) -> Sheet {
        let mut sheet = sheet.clone();
        for lane in &mut sheet.lanes {
            if let Some(row) =
                self.drag.as_ref().and_then(|it| it.0.preview(lane.track, rows, bench))
            {
                lane.row = Rc::new(row);
            }
        }
        sheet
    }

    pub fn read(&mut self, ui: &Ui, surface: &Response, sheet: &Sheet, desk: &mut Desk) {
        let (origin, at) =
            ui.input(|input| (input.pointer.press_origin(), input.pointer.latest_pos()));
        if let Some(origin) = origin.filter(|_| surface.drag_started_by(PointerButton::Primary)) {
            self.begin(ui, origin, sheet, desk);
        }
        let is_stale = self.drag.as_ref().is_some_and(|it| it.1 != desk.bench.files.revision());
        if is_stale || ui.input(|input| input.key_pressed(Key::Escape)) {
            (self.drag, self.marquee) = (None, None);
        }
        match at {
            Some(at) if self.is_dragging() => self.follow(ui, at, sheet, &mut desk.bench),
            Some(at) if surface.hovered() => self.point(ui, surface, at, sheet, desk),
            _ => {}
        }
        if !surface.dragged() {
            self.marquee = None;
            if let Some((drag, _)) = self.drag.take() {
                desk.attempt(|bench| drag.commit(bench));
                ui.ctx().request_repaint();
            }
        }
        surface.context_menu(|ui| self.menu(ui, desk));
    }

    fn begin(&mut self, ui: &Ui, at: Pos2, sheet: &Sheet, Desk { bench, mode, .. }: &mut Desk) {
        let drag = match (curves::handle_at(sheet, at, bench), sheet.hit(at, bench)) {
            (Some((bar, handle, points)), _) => Drag::of_ease(bar, handle, points),
            (None, Some((bar, part))) => {
                let is_edge = matches!(part, Part::Start | Part::End);
                if is_edge || !bench.selection.items.contains(&bar.at) {
                    let kept = if is_edge { BTreeSet::new() } else { kept(ui, bench) };
                    bench.select_items(kept.into_iter().chain([bar.at]));
                }
                if *mode == Mode::Ripple && part == Part::Body {
                    let later =
                        bench.spans_on(bar.at.track).into_iter().filter(|it| it.1.0 >= bar.start);
                    bench.select_items(later.map(|it| it.0));
                }
                Drag::of_part(bar, part, at, sheet, bench, *mode)
            }
            (None, None) => {
                return self.marquee = Some((sheet.axis.time(at.x), at.y, kept(ui, bench)));
            }
        };
        self.drag = Some((drag, bench.files.revision()));
    }

    fn follow(&mut self, ui: &Ui, at: Pos2, sheet: &Sheet, bench: &mut Workbench) {
        let painter = ui.painter_at(sheet.area);
        ui.ctx().request_repaint();
        if let Some((drag, _)) = &mut self.drag {
            drag.follow(ui, at, sheet, bench);
            if let Some(guide) = drag.guide {
                painter.vline(sheet.axis.x(guide), sheet.area.y_range(), (1.0, look::GUIDE));
            }
        }
        if let Some((time, y, kept)) = &self.marquee {
            let rect = Rect::from_two_pos(pos2(sheet.axis.x(*time), *y), at);
            painter.rect(
                rect,
                0.0,
                look::GUIDE.gamma_multiply(0.1),
                (1.0, look::GUIDE),
                StrokeKind::Inside,
            );
            let (from, to) = sheet.times(rect.x_range());
            let lanes =
                sheet.lanes.iter().filter(|lane| lane.rect.y_range().intersects(rect.y_range()));
            let inside = lanes.flat_map(|lane| lane.row.between(from, to)).map(|bar| bar.at);
            bench.select_items(inside.chain(kept.iter().copied()));
        }
    }

    fn point(&mut self, ui: &Ui, surface: &Response, at: Pos2, sheet: &Sheet, desk: &mut Desk) {
        let bench = &mut desk.bench;
        if curves::handle_at(sheet, at, bench).is_some() {
            return ui.ctx().set_cursor_icon(CursorIcon::Grab);
        }
        let (hit, track) = (sheet.hit(at, bench), sheet.lane_at(at.y).map(|lane| lane.track));
        let pointed = sheet.axis.time(at.x);
        let time = snap(ui, sheet, bench, &[Time::ZERO], pointed, |_| false).0.max(Time::ZERO);
        if let Some((bar, part)) = hit {
            if matches!(part, Part::Start | Part::End) {
                ui.ctx().set_cursor_icon(CursorIcon::ResizeHorizontal);
            }
            surface.clone().on_hover_ui_at_pointer(|ui| paint::tooltip(ui, bar, bench));
        }
        let item = hit.map(|(bar, _): (&Bar, _)| bar.at);
        if surface.secondary_clicked() {
            self.menu = track.map(|track| (track, time));
        }
        let hits = sheet.hits(at, bench).into_iter().filter(|it| it.1 == Part::Body);
        let mut stacked = Vec::from_iter(hits.filter(|it| !it.0.has_diamond).map(|it| it.0.at));
        stacked.sort_unstable();
        let beneath =
            stacked.iter().position(|&it| bench.selected_items() == [it] && item == Some(it));
        match (item, track) {
            _ if let Some((bar, Part::Key(key))) = hit.filter(|_| surface.clicked()) => {
                bench.select_items([bar.at]);
                bench.scrub(bar.keys[key]);
            }
            (Some(item), _) if surface.double_clicked() => _ = bench.enter(item),
            (None, Some(track)) if surface.double_clicked() => {
                desk.attempt(|bench| bench.add_item(track, time));
            }
            _ if let Some(top) =
                beneath.filter(|_| surface.clicked() && kept(ui, bench).is_empty()) =>
            {
                bench.select_items([stacked[(top + 1) % stacked.len()]]);
            }
            (Some(item), _) if surface.clicked() => {
                let mut items = kept(ui, bench);
                _ = items.remove(&item) || items.insert(item);
                bench.select_items(items);
            }
            (Some(item), _)
                if surface.secondary_clicked() && !bench.selection.items.contains(&item) =>
            {
                bench.select_items([item]);
            }
            (None, Some(track)) if surface.clicked() || surface.secondary_clicked() => {
                // The track takes the next paste, but Delete must not remove it.
                bench.select_file(Subject::Timeline);
                bench.selection.track = Some(track);
            }
            (None, None) if surface.clicked() => bench.select_file(Subject::Timeline),
            _ => {}
        }
    }

    fn menu(&self, ui: &mut Ui, desk: &mut Desk) {
        let Some((track, time)) = self.menu else { return transport::track_picker(ui, desk) };
        if ui.button("Add here").clicked() {
            desk.attempt(|bench| bench.add_item(track, time));
        }
        ui.separator();
        for command in [
            Command::Cut,
            Command::Copy,
            Command::Paste,
            Command::Duplicate,
            Command::Split,
            Command::Fit,
            Command::Nest,
        ] {
            command.menu_item(ui, desk);
        }
        if !desk.bench.selection.items.is_empty() {
            Command::Remove.menu_item(ui, desk);
        }
    }
}

/// With Shift or Ctrl held, a gesture adds to the selection.
fn kept(ui: &Ui, bench: &Workbench) -> BTreeSet<ItemAt> {
    let is_adding = ui.input(|input| input.modifiers.shift || input.modifiers.command);
    if is_adding { bench.selection.items.clone() } else { BTreeSet::new() }
}
