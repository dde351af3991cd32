//! Where a dragged time comes to rest.

use cueline_engine::{Time, seconds};
use egui::Ui;

use super::rows::Bar;
use super::sheet::Sheet;
use crate::Workbench;

/// How near an edge has to come to another to be caught, in points.
pub const PULL: f32 = 7.0;

/// On a frame, or with Alt held, on a millisecond.
pub fn on_grid(ui: &Ui, bench: &Workbench, time: Time) -> Time {
    match bench.timeline().filter(|_| !is_free(ui)) {
        Some(timeline) => timeline.nearest_frame(time),
        None => seconds((time.as_seconds() * 1e3).round() / 1e3),
    }
}

/// How far `edges` move when they are dragged `by` a time, and what one of them was caught by.
/// If none is, the first lands on the grid.
pub fn snap(
    ui: &Ui,
    sheet: &Sheet,
    bench: &Workbench,
    edges: &[Time],
    by: Time,
    is_moving: impl Fn(&Bar) -> bool,
) -> (Time, Option<Time>) {
    let pull = sheet.axis.length(PULL);
    let catches = edges.iter().filter(|_| !is_free(ui)).flat_map(|&edge| {
        let (from, to) = (edge + by - pull, edge + by + pull);
        let bars = sheet.lanes.iter().flat_map(move |lane| lane.row.between(from, to));
        let others = bars.filter(|bar| !is_moving(bar)).flat_map(|bar| [bar.start, bar.end]);
        let targets = others.chain([Time::ZERO, bench.frame(), bench.duration()]);
        targets.filter(move |it| (from..=to).contains(it)).map(move |it| (it - edge, Some(it)))
    });
    let nearest = catches.min_by_key(|&(shift, _)| (shift - by).max(by - shift));
    nearest.unwrap_or_else(|| (on_grid(ui, bench, edges[0] + by) - edges[0], None))
}

pub fn is_free(ui: &Ui) -> bool {
    ui.input(|input| input.modifiers.alt)
}
