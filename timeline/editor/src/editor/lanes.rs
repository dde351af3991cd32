//! The tracks, side by side on the time axis.

mod axis;
mod curves;
mod drag;
mod gestures;
mod headers;
mod layout;
mod marks;
mod paint;
mod rows;
mod ruler;
mod sheet;
mod snapping;
mod thumbnails;
mod waveforms;

use std::path::PathBuf;

use cueline_engine::Time;
use egui::{CursorIcon, PointerButton, Rect, Response, Sense, TextEdit, Ui, pos2, vec2};

use self::axis::Axis;
use self::gestures::Gestures;
use self::layout::{Folds, Layout};
use self::rows::Rows;
#[cfg(test)]
pub use self::sheet::Sheet;
use self::thumbnails::Thumbnails;
use self::waveforms::Waveforms;
use super::desk::Desk;
use super::surface::surface;
use super::{look, transport};
use crate::Workbench;

const RULER_HEIGHT: f32 = 22.0;
const SCROLL_BAR_WIDTH: f32 = 10.0;

pub struct Lanes {
    axis: Axis,
    /// The file that the axis was last fitted to.
    framed: Option<PathBuf>,
    last_playhead: Time,
    scroll: f32,
    header_width: f32,
    folds: Folds,
    /// The track that was last scrolled into view.
    revealed: Option<usize>,
    rows: Rows,
    gestures: Gestures,
    waveforms: Waveforms,
    pub thumbnails: Thumbnails,
    #[cfg(test)]
    pub sheet: Option<Sheet>,
}

impl Default for Lanes {
    fn default() -> Self {
        Self {
            axis: Axis::default(),
            framed: None,
            last_playhead: Time::ZERO,
            scroll: 0.0,
            header_width: 280.0,
            folds: Folds::default(),
            revealed: None,
            rows: Rows::default(),
            gestures: Gestures::default(),
            waveforms: Waveforms::default(),
            thumbnails: Thumbnails::default(),
            #[cfg(test)]
            sheet: None,
        }
    }
}

impl Lanes {
    pub fn is_dragging(&self) -> bool {
        self.gestures.is_dragging()
    }

    pub fn frame_all(&mut self) {
        self.framed = None;
    }

    /// For another workbench, whose revisions begin again.
    pub fn forget(&mut self) {
        (self.rows, self.folds) = Default::default();
        self.thumbnails.forget();
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let whole = ui.available_rect_before_wrap();
        ui.allocate_rect(whole, Sense::hover());
        ui.painter().rect_filled(whole, 0.0, look::BACKDROP);
        if desk.bench.timeline().is_none() {
            return paint::hint(ui, whole, "Select a director in the scene, or add one.");
        }
        let (side, rest) = whole.split_left_right_at_x(whole.left() + self.header_width);
        let (rest, bar) = rest.split_left_right_at_x(rest.right() - SCROLL_BAR_WIDTH);
        let (ruler, area) = rest.split_top_bottom_at_y(rest.top() + RULER_HEIGHT);
        let corner = side.with_max_y(area.top()).shrink2(vec2(5.0, 2.0));
        let filter = TextEdit::singleline(&mut self.folds.filter).hint_text("Filter the tracks");
        ui.place(corner, filter.margin(vec2(4.0, 1.0))).accessible_name("Filter");
        let (side, bar) = (side.with_min_y(area.top()), bar.with_min_y(area.top()));
        if !area.is_positive() {
            return;
        }
        let surface = surface(ui, area, "Lanes");
        self.rows.catch_up(&desk.bench);
        self.steer_axis(ui, &surface, rest, &desk.bench);
        let layout = Layout::new(&desk.bench, &self.folds);
        self.steer_scroll(ui, &surface, [side, bar], &layout, &desk.bench);

        let sheet = layout.sheet(area, self.scroll, self.axis, &mut self.rows, &desk.bench);
        let shown = self.gestures.preview(&sheet, &mut self.rows, &desk.bench);
        paint::lanes(ui, &shown, &desk.bench, (&mut self.waveforms, &mut self.thumbnails));
        ruler::show(ui, ruler, &sheet, desk);
        headers::show(ui, side, &sheet, &mut self.folds, desk);
        self.gestures.read(ui, &surface, &sheet, desk);
        if desk.bench.timeline().is_some_and(|it| it.tracks().len() == 0) {
            paint::hint(ui, area, "Add a track, then double-click its lane to add to it.");
        }
        let menu =
            ui.interact(side.with_min_y(sheet.bottom()), ui.scope_id().with("below"), Sense::CLICK);
        menu.context_menu(|ui| transport::track_picker(ui, desk));
        self.splitter(ui, whole);
        #[cfg(test)]
        self.sheet.replace(sheet);
    }

    fn steer_axis(&mut self, ui: &Ui, surface: &Response, rect: Rect, bench: &Workbench) {
        self.axis.place(rect.x_range());
        let file = bench.timeline().map(|it| it.path());
        if self.framed.as_deref() != file {
            self.framed = file.map(Into::into);
            let ends = bench.spans(&bench.all_items()).into_iter().flatten().map(|span| span.1);
            self.axis.frame(ends.fold(bench.duration(), Time::max));
        }
        let pointer = ui.input(|input| input.pointer.latest_pos());
        if let Some(at) = pointer.filter(|_| ui.rect_contains_pointer(rect)) {
            let (wheel, pinch) = ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta()));
            self.axis.zoom(at.x, f64::from(pinch * (wheel.y / 200.0).exp()));
            self.axis.pan(wheel.x);
        }
        if is_panning(surface) {
            self.axis.pan(surface.drag_delta().x);
        }
        if let Some(at) = pointer.filter(|_| self.is_dragging()) {
            self.axis.pan((rect.x_range().clamp(at.x) - at.x) * 0.2);
        }
        if std::mem::replace(&mut self.last_playhead, bench.playhead()) != bench.playhead() {
            self.axis.reveal(bench.playhead());
        }
    }

    fn steer_scroll(
        &mut self,
        ui: &Ui,
        surface: &Response,
        [side, bar]: [Rect; 2],
        layout: &Layout,
        bench: &Workbench,
    ) {
        let (room, height) = (bar.height(), layout.height());
        let thumb = ui.interact(bar, ui.scope_id().with("scroll"), Sense::DRAG);
        self.scroll += thumb.drag_delta().y * height / room;
        if ui.rect_contains_pointer(side) || ui.rect_contains_pointer(bar) {
            self.scroll -= ui.input(|input| input.smooth_scroll_delta.y);
        }
        if is_panning(surface) {
            self.scroll -= surface.drag_delta().y;
        }
        let chosen = bench.selection.track.filter(|_| bench.selection.items.len() < 2);
        if std::mem::replace(&mut self.revealed, chosen) != chosen
            && let Some(span) = chosen.and_then(|track| layout.span(track))
            && !self.is_dragging()
        {
            self.scroll = self.scroll.max(span.max - room).min(span.min);
        }
        self.scroll = self.scroll.min(height - room).max(0.0);
        if height > room {
            let length = (room * room / height).max(16.0);
            let top = bar.top() + (room - length) * self.scroll / (height - room);
            let rect = Rect::from_min_size(pos2(bar.left(), top), vec2(bar.width(), length));
            ui.painter().rect_filled(rect.shrink(2.0), 3.0, look::FAINT.gamma_multiply(0.6));
        }
    }

    fn splitter(&mut self, ui: &Ui, whole: Rect) {
        let x = whole.left() + self.header_width;
        let grip = Rect::from_x_y_ranges(x - 4.0..=x, whole.y_range());
        let grip = ui.interact(grip, ui.scope_id().with("splitter"), Sense::DRAG);
        let moved = grip.on_hover_cursor(CursorIcon::ResizeHorizontal).drag_delta().x;
        self.header_width = (self.header_width + moved).min(whole.width() * 0.6).max(120.0);
    }
}

fn is_panning(surface: &Response) -> bool {
    surface.dragged_by(PointerButton::Secondary) || surface.dragged_by(PointerButton::Middle)
}
