//! What plays otherwise than an item's span would say: sources that run out, blends that come after
//! a shot, and branches that are not taken.

use std::ops::Range;

use cueline_engine::Time;
use egui::{Color32, Painter, Rect, Shape, Stroke, pos2};

use super::axis::Axis;
use super::rows::{Bar, Row};
use super::sheet::Sheet;
use crate::Workbench;
use crate::editor::look;

/// A line wherever a clip's source loops; or from where it runs out, a shade.
pub fn source(painter: &Painter, rect: Rect, axis: Axis, bar: &Bar) {
    let Some(source) = bar.source else { return };
    let end = axis.x(bar.start + source.length);
    let lap = source.lap.map(|lap| axis.x(bar.start + source.length + lap) - end);
    if lap.is_none() && end < rect.right() - 1.0 {
        painter.rect_filled(
            rect.with_min_x(end.max(rect.left())).shrink(1.0),
            0.0,
            Color32::from_black_alpha(110),
        );
    }
    let lap = lap.filter(|&it| it > 4.0).unwrap_or(f32::MAX);
    let first = end + ((rect.left() - end) / lap).ceil().max(0.0) * lap;
    for x in std::iter::successors(Some(first), |x| Some(x + lap))
        .take_while(|&x| x < rect.right() - 1.0)
    {
        let ends = [pos2(x, rect.top() + 1.0), pos2(x, rect.bottom() - 1.0)];
        painter.add(Shape::dashed_line(&ends, (1.0, look::TEXT.gamma_multiply(0.6)), 3.0, 2.0));
    }
}

/// When a shot blends back. It does not if a later one takes over.
pub fn tail_of(bar: &Bar, row: &Row) -> Option<Range<Time>> {
    let is_cut_off =
        row.between(bar.end, bar.end).any(|it| it.start > bar.start && it.end > bar.end);
    (bar.tail > Time::ZERO && !is_cut_off).then(|| bar.end..bar.end + bar.tail)
}

pub fn blend_out(painter: &Painter, strip: Rect, axis: Axis, bar: &Bar, row: &Row) {
    let Some([from, to]) = tail_of(bar, row).map(|it| [axis.x(it.start), axis.x(it.end)]) else {
        return;
    };
    let corners =
        vec![pos2(from, strip.top()), pos2(to, strip.bottom()), pos2(from, strip.bottom())];
    painter.add(Shape::convex_polygon(corners, row.color.gamma_multiply(0.45), Stroke::NONE));
}

/// Hatches what the jumps of the present branch leave out.
pub fn passed_over(painter: &Painter, sheet: &Sheet, bench: &Workbench) {
    for Range { start, end } in bench.passed_over() {
        let rect = Rect::from_x_y_ranges(
            sheet.axis.x(start)..=sheet.axis.x(end),
            sheet.area.top()..=sheet.bottom(),
        );
        let (rect, stroke) = (rect.intersect(sheet.area), (1.0, Color32::from_white_alpha(26)));
        let painter = painter.with_clip_rect(rect);
        painter.rect_filled(rect, 0.0, Color32::from_black_alpha(130));
        for x in (rect.left() as i32..(rect.right() + rect.height()) as i32).step_by(12) {
            painter.line_segment(
                [pos2(x as f32, rect.top()), pos2(x as f32 - rect.height(), rect.bottom())],
                stroke,
            );
        }
    }
}
