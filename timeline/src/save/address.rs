//! How a snapshot names an item of a timeline's text.

use serde::{Deserialize, Serialize};

use crate::compile::{ItemIndex, Timeline};

/// A track's place in the file, and which of its spans, points or flow items is meant. It stays
/// true if another track can no longer be read.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Address(u32, usize);

impl Address {
    pub const NOWHERE: Self = Self(u32::MAX, 0);

    pub fn of(timeline: &Timeline, item: ItemIndex) -> Self {
        let Timeline { spans, points, flow, .. } = timeline;
        let (track, nth) = match item {
            ItemIndex::Span(index) => {
                let track = spans[index as usize].track;
                (track, index as usize - spans.partition_point(|it| it.track < track))
            }
            ItemIndex::Point(index) => {
                let track = points[index as usize].track;
                (track, index as usize - points.partition_point(|it| it.track < track))
            }
            ItemIndex::Flow(index) => {
                let track = flow[index as usize].track;
                (track, flow[..index as usize].iter().filter(|it| it.track == track).count())
            }
        };
        Self(timeline.tracks[track as usize].number, nth)
    }

    pub fn span(self, timeline: &Timeline) -> Option<u32> {
        self.among(timeline, &timeline.spans, |it| it.track)
    }

    pub fn point(self, timeline: &Timeline) -> Option<u32> {
        self.among(timeline, &timeline.points, |it| it.track)
    }

    pub fn flow(self, timeline: &Timeline) -> Option<u32> {
        let track = track_index(timeline, self.0)? as u32;
        (0..).zip(&timeline.flow).filter(|(_, it)| it.track == track).nth(self.1).map(|it| it.0)
    }

    /// `items` are in track order.
    fn among<T>(self, timeline: &Timeline, items: &[T], track_of: fn(&T) -> u32) -> Option<u32> {
        let track = track_index(timeline, self.0)? as u32;
        let index = items.partition_point(|it| track_of(it) < track).checked_add(self.1)?;
        (track_of(items.get(index)?) == track).then_some(index as u32)
    }
}

/// The index of the track that has this place in the file.
pub(super) fn track_index(timeline: &Timeline, number: u32) -> Option<usize> {
    timeline.tracks.binary_search_by_key(&number, |it| it.number).ok()
}
