//! Drawing the lanes.

use std::collections::{HashMap, HashSet};

use cueline_engine::{Time, seconds};
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, pos2, vec2,
};

use super::rows::Bar;
use super::sheet::{LANE_HEIGHT, Lane, Sheet};
use super::thumbnails::Thumbnails;
use super::waveforms::Waveforms;
use super::{curves, marks, ruler};
use crate::Workbench;
use crate::editor::{look, problems};

const DIAMOND: f32 = 5.5;

/// What is drawn inside clips.
type Pictures<'a> = (&'a mut Waveforms, &'a mut Thumbnails);

pub fn lanes(ui: &Ui, sheet: &Sheet, bench: &Workbench, mut pictures: Pictures<'_>) {
    let (painter, area) = (ui.painter_at(sheet.area), sheet.area);
    for lane in &sheet.lanes {
        let is_chosen =
            bench.selection.track == Some(lane.track) && bench.selection.items.is_empty();
        painter.rect_filled(lane.rect, 0.0, if is_chosen { look::CHOSEN_LANE } else { look::LANE });
    }
    for group in &sheet.groups {
        painter.rect_filled(group.rect, 0.0, look::GROUP);
    }
    for tick in sheet.axis.ticks(ruler::LABEL_GAP) {
        painter.vline(sheet.axis.x(seconds(tick)), area.top()..=sheet.bottom(), (1.0, look::GRID));
    }
    let faulty = faulty(bench);
    for lane in &sheet.lanes {
        let mut painter = painter.with_clip_rect(lane.rect);
        let is_silent = lane.row.is_muted || bench.solo_of(lane.track) == Some(false);
        painter.set_opacity(if is_silent {
            0.35
        } else if lane.row.is_locked {
            0.65
        } else {
            1.0
        });
        items(&painter, sheet, lane, bench, &mut pictures);
        for bar in sheet.bars_in(lane, area.x_range()) {
            if faulty.contains(&(bar.at.track, Some(bar.at.index))) {
                let corner = pos2(
                    sheet.axis.x(bar.start).max(area.left()) + bar.fan + 3.0,
                    lane.rect.top() + 5.0,
                );
                painter.circle(corner, 3.5, look::WARNING, (1.0, look::BACKDROP));
            }
        }
        lane.plot.into_iter().for_each(|plot| curves::paint(&painter, sheet, lane, plot, bench));
    }
    marks::passed_over(&painter, sheet, bench);
    let end = sheet.axis.x(bench.duration()).max(area.left());
    painter.rect_filled(area.with_min_x(end), 0.0, Color32::from_black_alpha(110));
}

/// The tracks and items that have a diagnostic.
pub fn faulty(bench: &Workbench) -> HashSet<(usize, Option<usize>)> {
    let Some(timeline) = bench.timeline() else { return HashSet::new() };
    problems::in_file(bench, timeline.path())
        .filter_map(|it| problems::lane_of(timeline, it.0))
        .collect()
}

pub fn tooltip(ui: &mut Ui, bar: &Bar, bench: &Workbench) {
    let [start, end] = [bar.start, bar.end].map(Time::as_seconds);
    let times =
        if start == end { format!("{start:.3} s") } else { format!("{start:.3} to {end:.3} s") };
    ui.set_max_width(420.0);
    ui.label(format!("{} {times}", bar.label).trim());
    let Some(timeline) = bench.timeline() else { return };
    for (pointer, finding) in problems::in_file(bench, timeline.path()) {
        if problems::lane_of(timeline, pointer) == Some((bar.at.track, Some(bar.at.index))) {
            ui.label(problems::colored(ui, finding.diagnostic()));
        }
    }
}

pub fn hint(ui: &Ui, area: Rect, words: &str) {
    ui.painter_at(area).text(
        area.center(),
        Align2::CENTER_CENTER,
        words,
        FontId::proportional(13.0),
        look::FAINT,
    );
}

/// One line from its left middle, cut short at `right`. It says where it ends, if it shows.
pub fn text(painter: &Painter, from: Pos2, right: f32, words: &str, color: Color32) -> Option<f32> {
    (right - from.x > 18.0 && !words.is_empty()).then(|| {
        let mut job = LayoutJob::simple_singleline(words.into(), FontId::proportional(12.0), color);
        // In steps, so that a zoom does not lay every label out anew in each frame.
        job.wrap = TextWrapping::truncate_at_width(((right - from.x).min(1e3) / 6.0).floor() * 6.0);
        let galley = painter.layout_job(job);
        let size = galley.size();
        painter.galley(from - vec2(0.0, size.y / 2.0), galley, color);
        from.x + size.x
    })
}

fn items(
    painter: &Painter,
    sheet: &Sheet,
    lane: &Lane,
    bench: &Workbench,
    (waveforms, thumbnails): &mut Pictures<'_>,
) {
    let bottom = lane.plot.map_or(lane.rect.bottom(), |_| lane.rect.top() + LANE_HEIGHT - 1.0);
    let (strip, is_camera) =
        (lane.rect.with_max_y(bottom).shrink2(vec2(0.0, 2.0)), lane.row.kind == "camera");
    let (color, axis) = (lane.row.color, sheet.axis);
    let is_selected = |bar: &Bar| bench.selection.items.contains(&bar.at);
    let whole =
        |bar: &Bar| Rect::from_x_y_ranges(axis.x(bar.start)..=axis.x(bar.end), strip.y_range());
    // What ends within the same few points as the item before it adds nothing to the picture.
    let mut last = (f32::NEG_INFINITY, false);
    let stands_out = |bar: &&Bar| {
        let this = (axis.x(bar.end) + bar.fan, is_selected(bar));
        let is_new = (this.0 - last.0).abs() >= 2.0 || this.1 != last.1 || whole(bar).width() > 2.0;
        last = if is_new { this } else { last };
        is_new
    };
    let bars: Vec<_> = sheet.bars_in(lane, strip.x_range()).filter(stands_out).collect();
    let shown = |bar: &Bar| whole(bar).intersect(strip.expand(8.0));
    let clips = || bars.iter().copied().filter(|bar| bar.end > bar.start);
    let mut label_starts = HashMap::new();
    for bar in clips() {
        let fill = color.lerp_to_gamma(look::BACKDROP, if is_selected(bar) { 0.35 } else { 0.55 });
        let rect = shown(bar).with_max_x(shown(bar).right().max(shown(bar).left() + 1.5));
        painter.rect(rect, 3.0, fill, (1.0, color), StrokeKind::Inside);
        waveforms.paint(painter, rect.shrink(1.0), axis, bar, bench);
        marks::source(painter, rect, axis, bar);
        if is_camera {
            marks::blend_out(painter, strip, axis, bar, &lane.row);
            label_starts.extend(
                thumbnails.paint(painter, rect.intersect(strip), bar, bench).map(|it| (bar.at, it)),
            );
        }
        let ramps = [(bar.start, bar.start + bar.fades[0]), (bar.end, bar.end - bar.fades[1])];
        for (edge, full) in ramps.into_iter().filter(|(edge, full)| edge != full) {
            let [edge, full] = [edge, full.clamp(bar.start, bar.end)].map(|time| axis.x(time));
            let corners =
                [pos2(edge, strip.bottom()), pos2(edge, strip.top()), pos2(full, strip.top())];
            painter.add(Shape::convex_polygon(
                corners.into(),
                Color32::from_black_alpha(90),
                Stroke::NONE,
            ));
        }
    }
    // Of shots that overlap the later one shows, and so it is simply drawn on top.
    let blends = matches!(lane.row.kind.as_str(), "animation" | "look" | "reach");
    let mut covered = f32::NEG_INFINITY;
    for (index, bar) in bars.iter().enumerate() {
        let rect = shown(bar);
        let overlap = whole(bar).with_max_x(covered.min(axis.x(bar.end)));
        if blends && overlap.width() > 1.0 {
            painter.rect_filled(
                overlap.intersect(rect).shrink(1.0),
                0.0,
                Color32::from_black_alpha(70),
            );
            painter.line_segment([overlap.left_top(), overlap.right_bottom()], (1.0, look::TEXT));
            painter.line_segment([overlap.left_bottom(), overlap.right_top()], (1.0, look::TEXT));
        }
        let next =
            bars.get(index + 1).map_or(strip.right(), |next| axis.x(next.start) + next.fan - 4.0);
        let right = if bar.end > bar.start { rect.right().min(next) } else { next - DIAMOND };
        let left = if blends { overlap.right() } else { rect.left() + bar.fan };
        let left = label_starts.get(&bar.at).copied().unwrap_or(left);
        let left =
            left.max(rect.left()).max(strip.left()) + if bar.has_diamond { 9.0 } else { 5.0 };
        text(painter, pos2(left, strip.center().y), right, &bar.label, look::TEXT);
        covered = covered.max(axis.x(bar.end));
    }
    for bar in clips().filter(|bar| is_selected(bar)) {
        painter.rect_stroke(shown(bar), 3.0, (1.5, look::SELECTED), StrokeKind::Inside);
    }
    for bar in &bars {
        let fill = if is_selected(bar) { look::SELECTED } else { color };
        let keys =
            bar.keys.iter().map(|&it| (pos2(axis.x(it), strip.bottom() - DIAMOND), look::TEXT));
        let own =
            bar.has_diamond.then(|| (pos2(axis.x(bar.start) + bar.fan, strip.center().y), fill));
        for (centre, fill) in keys.chain(own) {
            let corners = [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)];
            let corners = corners.map(|(x, y)| centre + vec2(x, y) * DIAMOND);
            painter.add(Shape::convex_polygon(corners.into(), fill, (1.0, look::BACKDROP)));
        }
    }
}
