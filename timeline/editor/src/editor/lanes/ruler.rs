//! The ruler and the playhead.

use cueline_engine::{Time, seconds};
use egui::{Color32, Rect, Shape, Stroke, Ui, pos2};

use super::paint::text;
use super::sheet::Sheet;
use super::snapping::{PULL, is_free, on_grid};
use crate::editor::desk::Desk;
use crate::editor::look;
use crate::editor::surface::surface;

/// The least room between two labels, in points.
pub const LABEL_GAP: f32 = 60.0;

pub fn show(ui: &Ui, rect: Rect, sheet: &Sheet, desk: &mut Desk) {
    let (axis, bench) = (sheet.axis, &mut desk.bench);
    let ruler = surface(ui, rect, "Ruler");
    let is_pressed = ruler.clicked() || ui.input(|input| input.pointer.primary_down());
    if let Some(at) = ruler.interact_pointer_pos().filter(|_| is_pressed) {
        let x = rect.x_range().clamp(at.x);
        let gap = |cut: &Time| (axis.x(*cut) - x).abs();
        // A drag has to be able to reach the frames beside a cut.
        let cuts = bench.cuts().into_iter().filter(|it| {
            gap(it) <= PULL && !is_free(ui) && !ui.input(|it| it.pointer.is_decidedly_dragging())
        });
        let cut = cuts.min_by(|one, other| gap(one).total_cmp(&gap(other)));
        let time = cut.unwrap_or_else(|| on_grid(ui, bench, axis.time(x)));
        if time != bench.playhead() || bench.stage.is_spent {
            bench.scrub(time);
            ui.ctx().request_repaint();
        }
    }
    let painter = ui.painter_at(rect.union(sheet.area));
    painter.rect_filled(rect, 0.0, Color32::from_gray(27));
    if let Some(range) = &bench.loop_range {
        let band = Rect::from_x_y_ranges(axis.x(range.start)..=axis.x(range.end), rect.y_range());
        painter.rect_filled(band, 0.0, look::GUIDE.gamma_multiply(0.3));
    }
    for tick in axis.ticks(LABEL_GAP / 8.0) {
        painter.vline(
            axis.x(seconds(tick)),
            rect.bottom() - 4.0..=rect.bottom(),
            (1.0, Color32::from_gray(80)),
        );
    }
    for tick in axis.ticks(LABEL_GAP) {
        let (x, label) = (axis.x(seconds(tick)), (tick * 1e4).round() / 1e4);
        painter.vline(x, rect.top() + 8.0..=rect.bottom(), (1.0, look::FAINT));
        text(
            &painter,
            pos2(x + 4.0, rect.top() + 9.0),
            x + LABEL_GAP,
            &label.to_string(),
            look::FAINT,
        );
    }
    let height = rect.top()..=sheet.area.bottom();
    painter.vline(axis.x(bench.duration()), height.clone(), (1.0, look::GUIDE.gamma_multiply(0.6)));
    let x = axis.x(bench.playhead());
    painter.vline(x, height, (1.5, look::PLAYHEAD));
    let head = vec![
        pos2(x - 6.0, rect.center().y),
        pos2(x + 6.0, rect.center().y),
        pos2(x, rect.bottom()),
    ];
    painter.add(Shape::convex_polygon(head, look::PLAYHEAD, Stroke::NONE));
}
