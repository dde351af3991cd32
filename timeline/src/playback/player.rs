//! One timeline's playhead.

use std::num::NonZeroU32;

use std::sync::Arc;

use cueline_engine::Time;
use serde::{Deserialize, Serialize};
use thin_vec::ThinVec;

use super::children::Children;
use super::{Id, Window};
use crate::compile::{CompiledTrack, Direction, Edge, Flow, Phase, Role, Span, Timeline};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Life {
    /// It shows nothing.
    Idle,
    Live,
    /// It has stopped writing, but what it left can still be undone.
    Ended,
}

/// How far through its present instant a player is, which decides the spans that begin or end there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Side {
    /// Just short of the instant.
    Before,
    /// What ends here has ended; what begins here is left to its edge.
    Across,
    /// Every span is as the instant leaves it.
    After,
}

impl From<Phase> for Side {
    fn from(phase: Phase) -> Self {
        match phase {
            Phase::Flow => Self::Before,
            Phase::Show | Phase::End => Self::Across,
            _ => Self::After,
        }
    }
}

/// What ties a child to its parent.
#[derive(Clone)]
pub(crate) struct Link {
    pub parent: Id,
    pub span: u32,
    pub track: u32,
    pub window: Window,
    pub lap: i64,
    /// The parent's time when the child's was last set. While it stands, no rounding can move the child.
    pub parent_time: Time,
}

/// The index of a point, kept so that an `Option` of it takes no more room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Passed(NonZeroU32);

impl From<u32> for Passed {
    #[inline]
    fn from(point: u32) -> Self {
        Self(NonZeroU32::MIN.saturating_add(point))
    }
}

impl From<Passed> for u32 {
    fn from(passed: Passed) -> Self {
        passed.0.get() - 1
    }
}

/// One timeline's place among its edges.
// It fills one cache line.
#[repr(align(64))]
pub(crate) struct Player {
    pub timeline: Arc<Timeline>,
    /// As of its last event or command. An outermost player's transport knows the present time.
    pub time: Time,
    /// Its live children, by rising span.
    pub live: ThinVec<Id>,
    /// The index of the next edge, in the list for its direction.
    pub cursor: u32,
    /// The last point passed at this instant, and the same as it stood before a turn.
    pub passed: Option<Passed>,
    pub passed_before_turn: Option<Passed>,
    pub side: Side,
    pub life: Life,
    pub backward: bool,
    /// Whether it has reached its limit, and is ending its spans one by one.
    pub is_closing: bool,
    /// Whether it was cancelled while live, so that it leaves just what it showed.
    pub is_cancelled: bool,
    pub root: Id,
    pub link: Option<Box<Link>>,
    /// Its children, live or ended, by span.
    pub children: Children,
}

impl Player {
    pub fn new(timeline: Arc<Timeline>, root: Id, time: Time) -> Self {
        Self {
            time: timeline.clamp(time),
            timeline,
            cursor: 0,
            root,
            side: Side::Before,
            life: Life::Idle,
            backward: false,
            is_closing: false,
            is_cancelled: false,
            passed: None,
            passed_before_turn: None,
            link: None,
            live: ThinVec::new(),
            children: Children::default(),
        }
    }

    #[inline]
    pub fn is_live(&self) -> bool {
        self.life == Life::Live
    }

    #[inline]
    pub fn parent(&self) -> Option<Id> {
        self.link.as_ref().map(|link| link.parent)
    }

    /// Its parent, and the span of the parent's clip that plays it.
    #[inline]
    pub fn clip(&self) -> Option<(Id, u32)> {
        self.link.as_ref().map(|link| (link.parent, link.span))
    }

    #[inline]
    pub fn span(&self, index: u32) -> &Span {
        &self.timeline.spans[index as usize]
    }

    #[inline]
    pub fn track(&self, index: u32) -> &CompiledTrack {
        &self.timeline.tracks[index as usize]
    }

    #[inline]
    pub fn flow(&self, index: u32) -> &Flow {
        &self.timeline.flow[index as usize]
    }

    /// Sets a child's lap, and the parent's time that its own time corresponds to.
    pub fn set_lap(&mut self, lap: i64, parent_time: Time) {
        if let Some(link) = &mut self.link {
            (link.lap, link.parent_time) = (lap, parent_time);
        }
    }

    /// Whether it meets `one` before `other`.
    #[inline]
    pub fn is_sooner(&self, one: Time, other: Time) -> bool {
        if self.backward { one > other } else { one < other }
    }

    /// The edges that it has yet to meet.
    #[inline]
    pub fn ahead(&self) -> &[Edge] {
        self.timeline.edges(self.backward).get(self.cursor as usize..).unwrap_or_default()
    }

    /// Moves on to `time`, meeting nothing on the way.
    #[inline]
    pub fn move_on(&mut self, time: Time) {
        if time != self.time {
            (self.time, self.side, self.passed, self.passed_before_turn) =
                (time, Side::Before, None, None);
        }
    }

    /// Puts it at `time`, with every edge of that instant still ahead.
    pub fn relocate(&mut self, time: Time, side: Side) {
        let edges = self.timeline.edges(self.backward);
        self.cursor = edges.partition_point(|edge| self.is_sooner(edge.time, time)) as u32;
        (self.time, self.side, self.passed, self.passed_before_turn) = (time, side, None, None);
        self.is_closing = false;
    }

    /// Leaves behind the flow items of this instant, up to and including `label`.
    pub fn pass_label(&mut self, label: u32) {
        let behind = |edge: &&Edge| {
            edge.time == self.time && edge.phase == Phase::Flow && edge.index <= label
        };
        self.cursor += self.ahead().iter().take_while(behind).count() as u32;
    }

    /// The edges of its present instant that it has met, and those that it has yet to.
    pub fn edges_here(&self) -> (&[Edge], &[Edge]) {
        let edges = self.timeline.edges(self.backward);
        let (behind, ahead) = edges.split_at(edges.len().min(self.cursor as usize));
        let is_here = |edge: &&Edge| edge.time == self.time;
        let met = behind.iter().rev().take_while(is_here).count();
        (&behind[behind.len() - met..], &ahead[..ahead.iter().take_while(is_here).count()])
    }

    /// Whether a point that fires both ways has just fired here, going the other way.
    pub fn is_echo(&self, point: u32) -> bool {
        self.passed_before_turn.is_some_and(|last| {
            Passed::from(point) <= last
                && self.timeline.points[point as usize].direction == Direction::Both
        })
    }

    /// Whether it has reached the `start` and the `end` of a span. `is_open` is the span's present
    /// state. In reverse, what begins at an instant is what ends there going forward.
    pub fn has_reached(&self, side: Side, start: Time, end: Time, is_open: bool) -> (bool, bool) {
        let (at_start, at_end) = match (self.backward, side) {
            (false, Side::Before) | (true, Side::After) => (false, false),
            (false, Side::After) | (true, Side::Before) => (true, true),
            (false, Side::Across) => (is_open, true),
            (true, Side::Across) => (false, !is_open),
        };
        (
            start < self.time || start == self.time && at_start,
            end < self.time || end == self.time && at_end,
        )
    }

    /// Whether a span should be open now. A child's counts as open from its start on.
    pub fn covers(&self, span: &Span, is_open: bool) -> bool {
        let is_drive = matches!(span.role, Role::Drive);
        let side = if is_drive && self.side == Side::Across { Side::After } else { self.side };
        let (begun, over) = self.has_reached(side, span.start, span.end, is_open);
        match span.role {
            Role::Child(_) => begun,
            _ => begun && !over && (self.is_live() || !span.is_timed_effect()),
        }
    }

    /// `time`, or one flick earlier in the direction of play if `short` is set, as at a hold.
    #[inline]
    pub fn shown_time(&self, time: Time, short: bool) -> Time {
        match (short && (self.is_live() || self.is_cancelled), self.backward) {
            (false, _) => time,
            (true, false) => time - Time::FLICK,
            (true, true) => time + Time::FLICK,
        }
    }

    /// The start of its present lap, in its window's unwrapped time.
    #[inline]
    pub fn lap_start(&self) -> Time {
        self.link.as_ref().map_or(Time::ZERO, |link| self.timeline.duration() * link.lap)
    }

    /// A live child's time when its parent's is `parent_time`, short of its next wrap.
    #[inline]
    pub fn time_under(&self, parent_time: Time) -> Time {
        match &self.link {
            Some(link) if link.parent_time != parent_time => {
                let time =
                    self.timeline.clamp(link.window.child_time(parent_time) - self.lap_start());
                if self.is_sooner(time, self.time) { self.time } else { time }
            }
            _ => self.time,
        }
    }
}
