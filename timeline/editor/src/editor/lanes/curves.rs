//! The curve view of a property track.

use cueline_engine::animation::Ease;
use cueline_engine::properties::Color;
use cueline_timeline::document::read_number;
use egui::{Painter, Pos2, Rangef, Rect, Shape, Stroke, pos2, vec2};
use serde_json::Value;

use super::paint::text;
use super::rows::{Bar, Row};
use super::sheet::{LANE_HEIGHT, Lane, REACH, Sheet};
use crate::Workbench;
use crate::editor::look;

#[derive(Clone)]
pub struct Key {
    pub channels: Vec<f64>,
    /// From this key to the next.
    pub ease: Ease,
    /// Whether the file has the channels as they are, so that one can be dragged.
    pub is_numeric: bool,
}

impl Key {
    pub fn of(item: &Value) -> Self {
        let value = &item["value"];
        let ease = Ease::parse(&item["ease"]).unwrap_or_default();
        let color = value.as_str().and_then(Color::parse);
        let (channels, ease, is_numeric) = match (value, color) {
            (&Value::Bool(flag), _) => (vec![f64::from(flag)], Ease::Step, false),
            (Value::Array(parts), _) => {
                (parts.iter().map_while(read_number).take(4).collect(), ease, true)
            }
            (_, Some(color)) => (color.srgba().to_array().map(f64::from).into(), ease, false),
            _ => (read_number(value).into_iter().collect(), ease, true),
        };
        Self { channels, ease, is_numeric }
    }
}

/// Between values and heights on the screen.
#[derive(Clone, Copy)]
pub struct Plot {
    heights: Rangef,
    least: f64,
    most: f64,
}

impl Plot {
    pub fn fit(row: &Row, lane: Rect) -> Self {
        let values =
            row.bars().iter().flat_map(|bar| &bar.key).flat_map(|key| &key.channels).copied();
        let least = values.clone().reduce(f64::min).unwrap_or(0.0);
        let most = values.fold(least, f64::max);
        let spare = if most - least < 1e-6 { 0.5 } else { 0.0 };
        let heights = Rangef::new(lane.top() + LANE_HEIGHT + 8.0, lane.bottom() - 12.0);
        Self { heights, least: least - spare, most: most + spare }
    }

    pub fn y(self, value: f64) -> f32 {
        let share = ((value - self.least) / (self.most - self.least)).clamp(-1e3, 1e3);
        self.heights.max - share as f32 * self.heights.span()
    }

    pub fn value(self, y: f32) -> f64 {
        self.least
            + f64::from((self.heights.max - y) / self.heights.span()) * (self.most - self.least)
    }

    pub fn dots(self, bar: &Bar) -> impl Iterator<Item = (usize, f32)> {
        bar.key.iter().flat_map(|key| &key.channels).map(move |&value| self.y(value)).enumerate()
    }
}

/// From a key's dot to the next one's, on the curve that changes most. Its ease is drawn in that.
pub fn ease_frame(sheet: &Sheet, lane: &Lane, bar: &Bar) -> Option<Rect> {
    let (plot, next) = (lane.plot?, lane.row.after(bar.start)?);
    let rises = plot.dots(bar).zip(plot.dots(next)).map(|(from, to)| (from.1, to.1));
    let (from, to) = rises.max_by(|a, b| (a.1 - a.0).abs().total_cmp(&(b.1 - b.0).abs()))?;
    let frame =
        Rect { min: pos2(sheet.axis.x(bar.start), from), max: pos2(sheet.axis.x(next.start), to) };
    ((to - from).abs() > 1.0 && frame.width() > 4.0 * REACH).then_some(frame)
}

/// The selected key whose handle is at a place, which handle, and the points of its ease.
pub fn handle_at<'a>(
    sheet: &'a Sheet,
    at: Pos2,
    bench: &Workbench,
) -> Option<(&'a Bar, usize, [f32; 4])> {
    let lane = sheet.lane_at(at.y)?;
    eased(sheet, lane, bench).find_map(|(bar, frame, points)| {
        let handle = handles(frame, points).iter().position(|it| it.distance(at) <= REACH)?;
        Some((bar, handle, points))
    })
}

pub fn paint(painter: &Painter, sheet: &Sheet, lane: &Lane, plot: Plot, bench: &Workbench) {
    for value in [plot.least, plot.most] {
        painter.hline(lane.rect.x_range(), plot.y(value), (1.0, look::GRID));
        let corner = pos2(lane.rect.right() - 44.0, plot.y(value) - 7.0);
        text(painter, corner, lane.rect.right(), &format!("{value:.2}"), look::FAINT);
    }
    // One point for each two on the screen, however many keys there are.
    let mut lines: [Vec<Pos2>; 4] = Default::default();
    for x in (lane.rect.left() as i32..=lane.rect.right() as i32).step_by(2) {
        let (time, bars) = (sheet.axis.time(x as f32), lane.row.bars());
        let next = bars.partition_point(|bar| bar.start <= time);
        let Some(from) = bars.get(next.saturating_sub(1)) else { return };
        let to = bars.get(next).unwrap_or(from);
        let share =
            (time - from.start).as_seconds() / (to.start - from.start).as_seconds().max(1e-9);
        let share = from.key.as_ref().map_or(0.0, |key| key.ease.apply(share)) as f32;
        for ((channel, from), (_, to)) in plot.dots(from).zip(plot.dots(to)) {
            lines[channel].push(pos2(x as f32, egui::lerp(from..=to, share)));
        }
    }
    let is_single = lines[1].is_empty();
    let color = |channel: usize| if is_single { lane.row.color } else { look::AXES[channel] };
    for (channel, line) in lines.into_iter().enumerate() {
        painter.add(Shape::line(line, Stroke::new(1.5, color(channel))));
    }
    let mut last = f32::NEG_INFINITY;
    for bar in sheet.bars_in(lane, lane.rect.x_range()) {
        let (x, is_selected) = (sheet.axis.x(bar.start), bench.selection.items.contains(&bar.at));
        if x - last >= 3.0 {
            last = x;
            for (channel, y) in plot.dots(bar) {
                painter.circle_filled(
                    pos2(x, y),
                    3.0,
                    if is_selected { look::SELECTED } else { color(channel) },
                );
            }
        }
    }
    for (_, frame, points) in eased(sheet, lane, bench) {
        for (handle, anchor) in handles(frame, points).into_iter().zip([frame.min, frame.max]) {
            painter.line_segment([anchor, handle], (1.0, look::FAINT));
            painter.circle(handle, 3.5, look::BACKDROP, (1.5, look::GUIDE));
        }
    }
}

fn eased<'a>(
    sheet: &'a Sheet,
    lane: &'a Lane,
    bench: &Workbench,
) -> impl Iterator<Item = (&'a Bar, Rect, [f32; 4])> {
    let bars = lane.plot.map_or(&[][..], |_| lane.row.bars()).iter();
    bars.filter(|bar| bench.selection.items.contains(&bar.at)).filter_map(|bar| {
        let frame = ease_frame(sheet, lane, bar)
            .filter(|it| it.x_range().intersects(lane.rect.x_range()))?;
        Some((bar, frame, control_points(bar.key.as_ref()?.ease)?))
    })
}

fn handles(frame: Rect, [x1, y1, x2, y2]: [f32; 4]) -> [Pos2; 2] {
    [vec2(x1, y1), vec2(x2, y2)].map(|point| frame.min + point * frame.size())
}

/// For a named ease, the Bézier that agrees with it at each third.
fn control_points(ease: Ease) -> Option<[f32; 4]> {
    let [early, late] = [1.0 / 3.0, 2.0 / 3.0].map(|x| ease.apply(x) as f32);
    match ease {
        Ease::Step => None,
        Ease::Bezier(points) => Some(points),
        _ => {
            let heights = [18.0 * early - 9.0 * late + 2.0, 18.0 * late - 9.0 * early - 5.0];
            Some([1.0 / 3.0, heights[0] / 6.0, 2.0 / 3.0, heights[1] / 6.0])
        }
    }
}
