//! How tall each track is, and which are folded or filtered away.

use std::collections::BTreeSet;
use std::ops::Range;

use cueline_timeline::document::{Document, WrittenTrack};
use egui::{Rangef, Rect};

use super::axis::Axis;
use super::curves::Plot;
use super::rows::{Rows, title};
use super::sheet::{Group, LANE_HEIGHT, Lane, Sheet};
use crate::Workbench;

const CURVE_HEIGHT: f32 = 130.0;
/// With room for thumbnails.
const CAMERA_HEIGHT: f32 = 48.0;
const GROUP_HEIGHT: f32 = 22.0;

/// What shows of the tracks. They go by names here, since places would shift with each edit.
#[derive(Default)]
pub struct Folds {
    /// The titles of the tracks that show their curves.
    pub curves: BTreeSet<String>,
    pub closed_groups: BTreeSet<String>,
    pub filter: String,
}

impl Folds {
    fn height(&self, track: WrittenTrack<'_>, group: &str) -> f32 {
        let (kind, value) = (track.kind(), track.value());
        let is_shown = match self.filter.trim() {
            "" => !self.closed_groups.contains(group),
            words => {
                let text = format!("{kind} {group} {}", title(value)).to_lowercase();
                words.split_whitespace().all(|word| text.contains(&word.to_lowercase()))
            }
        };
        match kind.as_str() {
            _ if !is_shown => 0.0,
            "camera" => CAMERA_HEIGHT,
            "property" if !self.curves.is_empty() && self.curves.contains(&title(value)) => {
                CURVE_HEIGHT
            }
            _ => LANE_HEIGHT,
        }
    }
}

#[derive(Default)]
pub struct Layout {
    /// By track, from the top of the first. One that does not show has no height.
    spans: Vec<Rangef>,
    /// Each run of tracks that have the same group, with the top of its header.
    groups: Vec<(String, Range<usize>, f32)>,
}

impl Layout {
    pub fn new(bench: &Workbench, folds: &Folds) -> Self {
        let (mut layout, mut top) = (Self::default(), 0.0);
        for (index, track) in bench.timeline().into_iter().flat_map(Document::tracks).enumerate() {
            let group = track.value()["group"].as_str().unwrap_or_default();
            match layout.groups.last_mut().filter(|it| it.0 == group && it.1.end == index) {
                Some((_, tracks, _)) => tracks.end += 1,
                None if group.is_empty() || !folds.filter.trim().is_empty() => {}
                None => {
                    layout.groups.push((group.into(), index..index + 1, top));
                    top += GROUP_HEIGHT;
                }
            }
            top = layout.spans.push_mut(Rangef::new(top, top + folds.height(track, group))).max;
        }
        layout
    }

    /// With a spare lane's room at the end, in which to start a box or open a menu.
    pub fn height(&self) -> f32 {
        self.spans.last().map_or(0.0, |it| it.max) + LANE_HEIGHT
    }

    pub fn span(&self, track: usize) -> Option<Rangef> {
        self.spans.get(track).copied()
    }

    pub fn sheet(
        &self,
        area: Rect,
        scroll: f32,
        axis: Axis,
        rows: &mut Rows,
        bench: &Workbench,
    ) -> Sheet {
        let place = |span: Rangef| {
            let top = area.top() + span.min - scroll;
            let rect = Rect::from_x_y_ranges(area.x_range(), top..=top + span.span() - 1.0);
            (span.span() > 0.0 && rect.intersects(area)).then_some(rect)
        };
        let lane = |(track, &span): (usize, &Rangef)| {
            let (rect, row) = (place(span)?, rows.get(bench, track));
            let plot = (span.span() == CURVE_HEIGHT).then(|| Plot::fit(&row, rect));
            Some(Lane { track, rect, row, plot })
        };
        let group = |(name, tracks, top): &(String, Range<usize>, f32)| {
            Some(Group {
                name: name.clone(),
                tracks: tracks.clone(),
                rect: place(Rangef::new(*top, top + GROUP_HEIGHT))?,
            })
        };
        let lanes = self.spans.iter().enumerate().filter_map(lane).collect();
        Sheet { area, axis, lanes, groups: self.groups.iter().filter_map(group).collect() }
    }
}
