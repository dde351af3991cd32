//! Where each lane and item lies in this frame.

use std::ops::Range;
use std::rc::Rc;

use cueline_engine::Time;
use egui::{Pos2, Rangef, Rect};

use super::axis::Axis;
use super::curves::Plot;
use super::rows::{Bar, Row};
use crate::Workbench;

pub const LANE_HEIGHT: f32 = 26.0;
/// How near the pointer has to be to an edge or a diamond, in points.
pub const REACH: f32 = 6.0;
/// How far apart the diamonds of one instant are drawn.
pub const FAN: f32 = 12.0;

/// The header of a run of tracks that have the same `group`.
#[derive(Clone)]
pub struct Group {
    pub name: String,
    pub tracks: Range<usize>,
    pub rect: Rect,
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
    pub groups: Vec<Group>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Body,
    Start,
    End,
    /// A key's dot on the curve of one component.
    Dot(usize),
    /// One of a shot's keys.
    Key(usize),
}

impl Sheet {
    pub fn bottom(&self) -> f32 {
        let last = [self.lanes.last().map(|it| it.rect), self.groups.last().map(|it| it.rect)];
        last.into_iter().flatten().fold(self.area.top(), |bottom, it| it.bottom().max(bottom))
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
        let fanned = Rangef::new(span.min - lane.row.widest_fan, span.max);
        let (from, to) = self.times(fanned.expand(REACH));
        lane.row.between(from, to)
    }

    pub fn hit(&self, at: Pos2, bench: &Workbench) -> Option<(&Bar, Part)> {
        self.hits(at, bench).into_iter().next()
    }

    /// Dots come first, then diamonds, edges and bodies; and among those, what is selected.
    pub fn hits(&self, at: Pos2, bench: &Workbench) -> Vec<(&Bar, Part)> {
        let Some(lane) = self.lane_at(at.y).filter(|lane| !lane.row.is_locked) else {
            return Vec::new();
        };
        let touch = |bar: &Bar| {
            let [start, end] = [bar.start, bar.end].map(|time| self.axis.x(time) - at.x);
            let is_dot = |dot: &(usize, f32)| (dot.1 - at.y).abs() <= REACH;
            let mut dots = lane.plot.iter().flat_map(|plot| plot.dots(bar));
            // A short clip keeps a middle to be moved by.
            let grip = REACH.min((end - start) / 3.0);
            let (diamond, is_low) =
                ((start + bar.fan).abs(), at.y > lane.rect.bottom() - 2.5 * REACH);
            let key =
                bar.keys.iter().position(|&it| is_low && (self.axis.x(it) - at.x).abs() <= REACH);
            match dots.find(is_dot) {
                _ if let Some(key) = key => Some((0, 0.0, Part::Key(key))),
                Some((channel, _)) => Some((0, start.abs(), Part::Dot(channel))),
                None if lane.plot.is_some() && at.y > lane.rect.top() + LANE_HEIGHT => None,
                None if bar.has_diamond && diamond <= REACH => Some((1, diamond, Part::Body)),
                None if start > REACH || end < -REACH => None,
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
        let mut near = Vec::from_iter(near);
        near.sort_by_key(rank);
        near.into_iter().map(|(bar, (.., part))| (bar, part)).collect()
    }
}
