//! Everything that a playhead meets, in the order that it does.

use cueline_engine::Time;

use super::{Direction, ItemIndex, Role, Span, Timeline};

/// The order of what happens at one instant of one timeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    /// Labels, holds and jumps.
    Flow,
    /// Tracks begin to write: first, so that a target is on for all that follows.
    Show,
    /// Spans end.
    End,
    /// Spans begin.
    Begin,
    /// Tracks cease to write.
    Hide,
    /// Markers and cues.
    Point,
    /// The timeline wraps, turns or ends.
    Limit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum EdgeKind {
    Open,
    Close,
    Fire,
    Flow,
    Hold,
}

/// Something that a playhead meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Edge {
    pub time: Time,
    pub phase: Phase,
    pub kind: EdgeKind,
    /// Whether it is a marker that fires every time, with nothing after it at its instant.
    pub is_lone_marker: bool,
    pub track: u32,
    /// Into the timeline's spans, points or flow items. Each list is in track order, then file order.
    pub index: u32,
}

impl Edge {
    pub fn item(&self) -> ItemIndex {
        match self.kind {
            EdgeKind::Open | EdgeKind::Close => ItemIndex::Span(self.index),
            EdgeKind::Fire => ItemIndex::Point(self.index),
            EdgeKind::Flow | EdgeKind::Hold => ItemIndex::Flow(self.index),
        }
    }

    /// Whether a track begins or ceases to write here, which the journal never hears of.
    pub fn is_of_drive(&self) -> bool {
        matches!(self.phase, Phase::Show | Phase::Hide)
    }
}

/// The edges within `[0, duration]`, in the order that a playhead going one way meets them.
pub(super) fn sorted_edges(timeline: &Timeline, backward: bool) -> Box<[Edge]> {
    let mut edges = Vec::new();
    for (index, span) in (0..).zip(&timeline.spans) {
        let edge = |(time, phase, kind)| Edge {
            time,
            phase,
            kind,
            is_lone_marker: false,
            track: span.track,
            index,
        };
        edges.extend(span_edges(span, backward).into_iter().flatten().map(edge));
    }
    let silent = if backward { Direction::Forward } else { Direction::Reverse };
    for (index, point) in (0..).zip(&timeline.points).filter(|(_, point)| point.direction != silent)
    {
        edges.push(Edge {
            time: point.time,
            phase: Phase::Point,
            kind: EdgeKind::Fire,
            is_lone_marker: point.action.is_some() && !point.once && point.linked.is_none(),
            track: point.track,
            index,
        });
    }
    for (index, item) in (0..).zip(&timeline.flow).filter(|_| !backward) {
        let kind = if item.hold().is_some() { EdgeKind::Hold } else { EdgeKind::Flow };
        edges.push(Edge {
            time: item.time,
            phase: Phase::Flow,
            kind,
            is_lone_marker: false,
            track: item.track,
            index,
        });
    }
    edges.retain(|edge| (Time::ZERO..=timeline.duration()).contains(&edge.time));
    edges.sort_unstable_by_key(|edge| {
        (if backward { -edge.time } else { edge.time }, edge.phase, edge.index, edge.kind)
    });
    let mut following = timeline.duration();
    for edge in edges.iter_mut().rev() {
        edge.is_lone_marker &= edge.time < following && !timeline.is_paced();
        following = edge.time;
    }
    edges.into()
}

fn span_edges(span: &Span, backward: bool) -> [Option<(Time, Phase, EdgeKind)>; 2] {
    let (entry, exit) = if backward { (span.end, span.start) } else { (span.start, span.end) };
    let open = |phase| Some((entry, phase, EdgeKind::Open));
    let close = |phase| Some((exit, phase, EdgeKind::Close));
    match span.role {
        Role::Drive if entry == exit => [None, None],
        Role::Drive => [open(Phase::Show), close(Phase::Hide)],
        // Where a child ends depends on the child, so its player reports that edge.
        Role::Child(_) if backward => [None, close(Phase::End)],
        Role::Child(_) => [open(Phase::Begin), None],
        _ if entry == exit => [open(Phase::Begin), close(Phase::Begin)],
        _ => [open(Phase::Begin), close(Phase::End)],
    }
}
