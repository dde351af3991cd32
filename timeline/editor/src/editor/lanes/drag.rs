//! A drag of items. It changes only what is drawn, until it is let go.

use cueline_engine::animation::Ease;
use cueline_engine::{Diagnostic, Time};
use egui::{Pos2, Ui};
use serde_json::Value;

use super::curves;
use super::rows::{Bar, Row, Rows};
use super::sheet::{Part, Sheet};
use super::snapping::{on_grid, snap};
use crate::Workbench;
use crate::workbench::{Edge, Mode, rounded};
use cueline_timeline::document::write_time;

pub struct Drag {
    /// The item that was grabbed, as it was then.
    bar: Bar,
    from: (Time, f32),
    change: Change,
    mode: Mode,
    /// What it has snapped to.
    pub guide: Option<Time>,
}

enum Change {
    Move { by: Time, to: Option<usize>, earliest: Time },
    Start(Time),
    End(Time),
    Slip(Time),
    Key { index: usize, time: Time },
    Value { by: Time, channel: usize, value: f64 },
    Ease { handle: usize, points: [f32; 4] },
}

impl Drag {
    pub fn of_part(
        bar: &Bar,
        part: Part,
        at: Pos2,
        sheet: &Sheet,
        bench: &Workbench,
        mode: Mode,
    ) -> Self {
        let starts = bench.spans(&bench.selected_items()).into_iter().flatten().map(|span| span.0);
        let value = |channel: usize| {
            bar.key.as_ref().filter(|it| it.is_numeric).map(|it| it.channels[channel])
        };
        let change = match part {
            Part::Start => Change::Start(bar.start),
            Part::End => Change::End(bar.end),
            Part::Key(index) => Change::Key { index, time: bar.keys[index] },
            Part::Body if mode == Mode::Slip && bar.end > bar.start => Change::Slip(Time::ZERO),
            Part::Dot(channel)
                if let (Some(value), 1) = (value(channel), bench.selection.items.len()) =>
            {
                Change::Value { by: Time::ZERO, channel, value }
            }
            _ => Change::Move {
                by: Time::ZERO,
                to: None,
                earliest: starts.min().unwrap_or(bar.start),
            },
        };
        Self { bar: bar.clone(), from: (sheet.axis.time(at.x), at.y), change, mode, guide: None }
    }

    pub fn of_ease(bar: &Bar, handle: usize, points: [f32; 4]) -> Self {
        let change = Change::Ease { handle, points };
        Self { bar: bar.clone(), from: (Time::ZERO, 0.0), change, mode: Mode::Trim, guide: None }
    }

    pub fn follow(&mut self, ui: &Ui, at: Pos2, sheet: &Sheet, bench: &Workbench) {
        let Self { bar, from, change, mode, guide } = self;
        let dragged = sheet.axis.time(at.x) - from.0;
        let home = sheet.lanes.iter().find(|lane| lane.track == bar.at.track);
        // What follows the edge must not catch it.
        let follows = |it: &Bar| *mode != Mode::Trim && it.at.track == bar.at.track;
        let is_selected = |it: &Bar| bench.selection.items.contains(&it.at) || follows(it);
        let mut shift = |edges: &[Time]| {
            let by;
            (by, *guide) = snap(ui, sheet, bench, edges, dragged, is_selected);
            by
        };
        let shortest = bench.frame_length().min(bar.end - bar.start);
        match change {
            Change::Move { by, to, earliest } => {
                *by = shift(&[bar.start, bar.end]).max(-(*earliest).max(Time::ZERO));
                let kind =
                    bench.timeline().and_then(|it| it.track(bar.at.track).ok()).map(|it| it.kind());
                let lane = sheet.lane_at(at.y).filter(|it| Some(&it.row.kind) == kind.as_ref());
                let can_cross =
                    |&it: &usize| it != bar.at.track && bench.selected_tracks().len() == 1;
                *to = lane.map(|lane| lane.track).filter(can_cross);
            }
            Change::Start(time) => {
                *time = (bar.start + shift(&[bar.start])).max(Time::ZERO).min(bar.end - shortest);
            }
            Change::End(time) => *time = (bar.end + shift(&[bar.end])).max(bar.start + shortest),
            Change::Slip(by) => *by = on_grid(ui, bench, dragged),
            Change::Key { index, time } => {
                // Keys keep their order.
                let (own, frame) = (bar.keys[*index], bench.frame_length());
                let first = index.checked_sub(1).map_or(bar.start, |it| bar.keys[it] + frame);
                let last = bar.keys.get(*index + 1).map_or(bar.end.max(own), |&it| it - frame);
                *time = (own + shift(&[own])).min(last).max(first);
            }
            Change::Value { by, channel, value } => {
                // A drag straight up or down leaves the time alone.
                let is_upright = dragged.max(-dragged) < sheet.axis.length(4.0);
                *by = if is_upright { Time::ZERO } else { shift(&[bar.start]).max(-bar.start) };
                if let Some((plot, key)) = home.and_then(|lane| lane.plot).zip(bar.key.as_ref()) {
                    *value = key.channels[*channel] + plot.value(at.y) - plot.value(from.1);
                }
            }
            Change::Ease { handle, points } => {
                if let Some(frame) = home.and_then(|lane| curves::ease_frame(sheet, lane, bar)) {
                    let point = (at - frame.min) / frame.size();
                    points[*handle * 2] = point.x.clamp(0.0, 1.0);
                    points[*handle * 2 + 1] = point.y;
                }
            }
        }
    }

    /// A track's row as it would be if the drag ended here; `None` if it has no part in it.
    pub fn preview(&self, track: usize, rows: &mut Rows, bench: &Workbench) -> Option<Row> {
        let (row, selected) = (rows.get(bench, track), &bench.selection.items);
        let moved = |bar: &Bar, by| {
            let keys = bar.keys.iter().map(|&it| it + by).collect();
            Bar { start: bar.start + by, end: bar.end + by, keys, ..bar.clone() }
        };
        if let Change::Move { by, to, .. } = self.change {
            let source = match to {
                Some(to) if to == track => Some(rows.get(bench, self.bar.at.track)),
                Some(_) => None,
                None => Some(row.clone()),
            };
            let staying = row.bars().iter().filter(|bar| !selected.contains(&bar.at)).cloned();
            let moving =
                source.iter().flat_map(|it| it.bars()).filter(|bar| selected.contains(&bar.at));
            return Some(row.with_bars(staying.chain(moving.map(|bar| moved(bar, by))).collect()));
        }
        let mut bar = Some(self.bar.clone()).filter(|bar| bar.at.track == track)?;
        match (&self.change, &mut bar.key) {
            (&Change::Start(time), _) => {
                bar.sound.iter_mut().for_each(|sound| sound.skip(time - bar.start));
                bar.start = time;
            }
            (&Change::End(time), _) => bar.end = time,
            (&Change::Key { index, time }, _) => bar.keys[index] = time,
            (&Change::Slip(by), _) => {
                bar.sound.iter_mut().for_each(|sound| sound.skip(-by));
                bar.source.iter_mut().for_each(|source| source.length += by);
                bar.keys.iter_mut().for_each(|key| *key += by);
            }
            (&Change::Value { by, channel, value }, Some(key)) => {
                key.channels[channel] = value;
                bar = moved(&bar, by);
            }
            (&Change::Ease { points, .. }, Some(key)) => key.ease = Ease::Bezier(points),
            _ => {}
        }
        let old = &self.bar;
        let follow = |it: &Bar| match (self.mode, &self.change) {
            (Mode::Roll, &Change::Start(end)) if it.end == old.start => Bar { end, ..it.clone() },
            (Mode::Roll, &Change::End(start)) if it.start == old.end => Bar { start, ..it.clone() },
            (Mode::Ripple, &Change::End(end)) if it.start > old.start => moved(it, end - old.end),
            _ => it.clone(),
        };
        let others = row.bars().iter().filter(|it| it.at != bar.at).map(follow);
        Some(row.with_bars(others.chain([bar.clone()]).collect()))
    }

    pub fn commit(self, bench: &mut Workbench) -> Result<(), Diagnostic> {
        let (at, bar) = (self.bar.at, &self.bar);
        match self.change {
            Change::Move { by: Time::ZERO, to: None, .. } => Ok(()),
            Change::Move { by, to, .. } => bench.move_selected(by, to),
            Change::Start(time) if time != bar.start => {
                bench.trim(at, Edge::Start, time, self.mode)
            }
            Change::End(time) if time != bar.end => bench.trim(at, Edge::End, time, self.mode),
            Change::Start(_) | Change::End(_) | Change::Slip(Time::ZERO) => Ok(()),
            Change::Slip(by) => bench.slip(at, by),
            Change::Key { index, time } => bench.edit(|timeline| {
                timeline.set(
                    &format!("{}/camera/keys/{index}/t", timeline.item_pointer(at)?),
                    write_time(time),
                )
            }),
            Change::Value { by, channel, value } => bench.edit(|timeline| {
                let part = if timeline.item(at)?["value"].is_array() {
                    format!("/{channel}")
                } else {
                    String::new()
                };
                timeline
                    .set(&format!("{}/value{part}", timeline.item_pointer(at)?), rounded(value))?;
                timeline.move_items(&[at], by)
            }),
            Change::Ease { points, .. } => bench.edit(|timeline| {
                let points: Value = points.into_iter().map(|it| rounded(it.into())).collect();
                timeline.set(&format!("{}/ease", timeline.item_pointer(at)?), points)
            }),
        }
    }
}
