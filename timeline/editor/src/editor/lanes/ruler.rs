//! The ruler and the playhead.

use cueline_engine::seconds;
use egui::{Color32, Rect, Shape, Stroke, Ui, pos2};

use super::paint::text;
use super::sheet::Sheet;
use super::snapping::on_grid;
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
        let time = on_grid(ui, bench, axis.time(rect.x_range().clamp(at.x)));
        if time != bench.playhead() || bench.stage.is_spent {
            bench.scrub(time);
            ui.ctx().request_repaint();
        }
    }
    let painter = ui.painter_at(rect.union(sheet.area));
    painter.rect_filled(rect, 0.0, Color32::from_gray(27));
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
