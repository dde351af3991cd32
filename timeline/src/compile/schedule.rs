//! Collects the items of a timeline while its tracks are read.

use std::ops::Range;
use std::sync::Arc;

use cueline_engine::Time;

use super::{Direction, Flow, FlowKind, Follows, Hold, Point, Rate, Role, Span};
use crate::strings::Strings;

/// Where a [`Track`](crate::tracks::Track) that is being read puts its items on the time axis.
///
/// Each call takes an `item` number of the track's choosing, which it is given back later.
/// Items of one instant happen in the order that they were added.
#[derive(Default)]
pub struct Schedule {
    pub(super) duration: Time,
    pub(super) track: u32,
    /// The names of the slots that the timeline declares.
    pub(crate) slots: Vec<Arc<str>>,
    /// The timeline's own string table.
    pub(crate) strings: Option<Arc<Strings>>,
    pub(super) spans: Vec<Span>,
    pub(super) points: Vec<Point>,
    pub(super) flow: Vec<Flow>,
    pub(super) rates: Vec<Rate>,
}

impl Schedule {
    /// How long the timeline lasts. If that is `auto`, tracks are read twice, first with [`Time::LIMIT`].
    pub fn duration(&self) -> Time {
        self.duration
    }

    /// Has [`Track::drive`](crate::tracks::Track::drive) write properties within `range`.
    pub fn drive(&mut self, range: Range<Time>, item: usize) {
        self.add_span(range.start, Some(range.end), item, Role::Drive);
    }

    /// As [`drive`](Self::drive), for as long as the timeline plays.
    pub fn drive_throughout(&mut self, item: usize) {
        self.drive(-Time::FOREVER..Time::FOREVER, item);
    }

    /// As [`drive`](Self::drive) from `start` on, for an item that depends on where its target and
    /// `others` are at that time. However the playhead comes, [`Drives::samples`](super::Drives::samples) tells.
    pub fn drive_from(
        &mut self,
        start: Time,
        item: usize,
        others: impl IntoIterator<Item = Arc<str>>,
    ) {
        self.add_span(start, None, item, Role::Drive).sampled = Some(others.into_iter().collect());
    }

    /// Has [`Track::begin`](crate::tracks::Track::begin) called when the playhead comes into a span
    /// and [`Track::end`](crate::tracks::Track::end) when it leaves, however it moves. A span with
    /// no `end` outlives its timeline, until that is stopped or restarted.
    pub fn span(&mut self, start: Time, end: Option<Time>, item: usize) -> &mut Span {
        self.add_span(start, end, item, Role::Effect)
    }

    /// Has [`Track::fire`](crate::tracks::Track::fire) called when forward play reaches `time`.
    pub fn point(&mut self, time: Time, item: usize) -> &mut Point {
        let (track, item) = (self.track, item as u32);
        self.points.push_mut(Point {
            time,
            track,
            item,
            direction: Direction::Forward,
            once: false,
            lasting: None,
            event: None,
            has_params: false,
            linked: None,
            action: None,
        })
    }

    pub(crate) fn add_span(
        &mut self,
        start: Time,
        end: Option<Time>,
        item: usize,
        role: Role,
    ) -> &mut Span {
        let end = end.unwrap_or(Time::FOREVER).max(start);
        self.spans.push_mut(Span {
            start,
            end,
            track: self.track,
            item: item as u32,
            role,
            sampled: None,
            rings_out: false,
            is_free: false,
            is_cosmetic: false,
            is_beat: false,
            stretches: false,
            follows: Follows::Playhead,
            wait: None,
            begin_event: None,
            end_event: None,
            identity: None,
        })
    }

    /// Gives each span that waits its hold. These come before the other flow items of their instants,
    /// so that a voice is heard out before a choice or a jump, and a label there passes it.
    pub(super) fn add_waits(&mut self) {
        let holds = (0..).zip(&mut self.spans).filter_map(|(index, span)| {
            let ((name, place), time) = (*span.wait.take()?, span.end.min(self.duration));
            let identity = span.identity.as_ref().or(span.begin_event.as_ref());
            let id = identity.and_then(|it| Some(it.get("item")?.as_str()?.to_owned()));
            let kind = FlowKind::Hold(Hold { awaited: Some(index), ..Hold::default() });
            (span.start.max(Time::ZERO) < time).then_some(Flow {
                time,
                track: span.track,
                name,
                id,
                kind,
                place,
            })
        });
        self.flow.splice(..0, holds);
    }

    pub(crate) fn add_rate(&mut self, range: Range<Time>, rate: f64, leads_world: bool) {
        self.rates.push(Rate { range, track: self.track, rate, leads_world });
    }

    pub(crate) fn add_flow(&mut self, item: Flow) {
        self.flow.push(Flow { track: self.track, ..item });
    }

    /// Takes back what a track added before it turned out to be malformed.
    pub(super) fn forget_track(&mut self) {
        let track = self.track;
        self.spans.truncate(self.spans.partition_point(|span| span.track < track));
        self.points.truncate(self.points.partition_point(|point| point.track < track));
        self.flow.truncate(self.flow.partition_point(|item| item.track < track));
        self.rates.truncate(self.rates.partition_point(|it| it.track < track));
    }
}
