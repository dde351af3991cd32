//! Where each lane and item lies in this frame.

use std::collections::BTreeSet;
use std::rc::Rc;

use cueline_engine::Time;
use cueline_timeline::document::Document;
use egui::{Pos2, Rangef, Rect};

use super::axis::Axis;
use super::curves::Plot;
use super::rows::{Bar, Row, Rows, title};
use crate::Workbench;

pub const LANE_HEIGHT: f32 = 26.0;
const CURVE_HEIGHT: f32 = 130.0;
/// How near the pointer has to be to an edge or a diamond, in points.
pub const REACH: f32 = 6.0;

/// The top of each track, and last the bottom of all.
pub struct Layout(Vec<f32>);

impl Layout {
    pub fn new(bench: &Workbench, curves: &BTreeSet<String>) -> Self {
        let mut tops = vec![0.0];
        for track in bench.timeline().into_iter().flat_map(Document::tracks) {
            let is_tall = !curves.is_empty()
                && track.kind() == "property"
                && curves.contains(&title(track.value()));
            tops.push(tops[tops.len() - 1] + if is_tall { CURVE_HEIGHT } else { LANE_HEIGHT });
        }
        Self(tops)
    }

    pub fn is_empty(&self) -> bool {
        self.0.len() == 1
    }

    /// With a spare lane's room at the end, in which to start a box or open a menu.
    pub fn height(&self) -> f32 {
        self.0[self.0.len() - 1] + LANE_HEIGHT
    }

    pub fn span(&self, track: usize) -> Option<Rangef> {
        Some(Rangef::new(self.0[track], *self.0.get(track.checked_add(1)?)?))
    }

    pub fn sheet(
        &self,
        area: Rect,
        scroll: f32,
        axis: Axis,
        rows: &mut Rows,
        bench: &Workbench,
    ) -> Sheet {
        let first = self.0.partition_point(|&top| top <= scroll).saturating_sub(1);
        let lane = |track| {
            let span = self.span(track).filter(|span| span.min < scroll + area.height())?;
            let top = area.top() + span.min - scroll;
            let rect = Rect::from_x_y_ranges(area.x_range(), top..=top + span.span() - 1.0);
            let row = rows.get(bench, track);
            let plot = (span.span() > LANE_HEIGHT).then(|| Plot::fit(&row, rect));
            Some(Lane { track, rect, row, plot })
        };
        Sheet { area, axis, lanes: (first..self.0.len()).map_while(lane).collect() }
    }
}

#[derive(Clone)]
pub struct Lane {
    pub track: usize,
    pub rect: Rect,
    pub row: Rc<Row>,
    pub plot: Option<Plot>,
}

/// The lanes that show.
#[derive(Clone)]
pub struct Sheet {
    pub area: Rect,
    pub axis: Axis,
    pub lanes: Vec<Lane>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Body,
    Start,
    End,
    /// A key's dot on the curve of one component.
    Dot(usize),
}

impl Sheet {
    pub fn bottom(&self) -> f32 {
        self.lanes.last().map_or(self.area.top(), |lane| lane.rect.bottom())
    }

    pub fn lane_at(&self, y: f32) -> Option<&Lane> {
        self.lanes.iter().find(|lane| lane.rect.y_range().expand(0.5).contains(y))
    }

    pub fn times(&self, span: Rangef) -> (Time, Time) {
        (self.axis.time(span.min), self.axis.time(span.max))
    }

    pub fn bars_in<'a>(
        &self,
        lane: &'a Lane,
        span: Rangef,
    ) -> impl DoubleEndedIterator<Item = &'a Bar> + Clone + use<'a> {
        let (from, to) = self.times(span.expand(REACH));
        lane.row.between(from, to)
    }

    /// Dots come first, then diamonds, edges and bodies; and among those, what is selected.
    pub fn hit(&self, at: Pos2, bench: &Workbench) -> Option<(&Bar, Part)> {
        let lane = self.lane_at(at.y)?;
        let touch = |bar: &Bar| {
            let [start, end] = [bar.start, bar.end].map(|time| self.axis.x(time) - at.x);
            let is_dot = |dot: &(usize, f32)| (dot.1 - at.y).abs() <= REACH;
            let mut dots = lane.plot.iter().flat_map(|plot| plot.dots(bar));
            // A short clip keeps a middle to be moved by.
            let grip = REACH.min((end - start) / 3.0);
            match dots.find(is_dot) {
                Some((channel, _)) => Some((0, start.abs(), Part::Dot(channel))),
                None if lane.plot.is_some() && at.y > lane.rect.top() + LANE_HEIGHT => None,
                None if bar.has_diamond && start.abs() <= REACH => {
                    Some((1, start.abs(), Part::Body))
                }
                None if (-grip..=0.0).contains(&start) => Some((2, -start, Part::Start)),
                None if (0.0..=grip).contains(&end) => Some((2, end, Part::End)),
                None if start <= 0.0 && end >= 0.0 => Some((3, 0.0, Part::Body)),
                None if -end > 0.0 => {
                    Some((4, -end, if grip > 2.0 { Part::End } else { Part::Body }))
                }
                None => Some((4, start, if grip > 2.0 { Part::Start } else { Part::Body })),
            }
        };
        let near = self
            .bars_in(lane, Rangef::point(at.x))
            .rev()
            .filter_map(|bar| Some((bar, touch(bar)?)));
        let rank = |&(bar, (kind, distance, _)): &(&Bar, (u8, f32, Part))| {
            (kind, distance.round() as i32, !bench.selection.items.contains(&bar.at))
        };
        near.min_by_key(rank).map(|(bar, (.., part))| (bar, part))
    }
}
