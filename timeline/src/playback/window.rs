//! The map between a parent's time and its child's.

use cueline_engine::Time;

use crate::compile::{Nest, Span};

/// How a child timeline lies within its parent.
///
/// Child times here are *unwrapped*: a looping child's run on past its duration, lap after lap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Window {
    /// In the parent's time. The end is the clip's or the child's own, whichever is first.
    pub start: Time,
    pub end: Time,
    /// The child's times at `start` and at `end`.
    pub first: Time,
    pub last: Time,
    pub speed: f64,
    pub loops: bool,
}

impl Window {
    /// Whether the child passes this unwrapped time within the window.
    pub fn plays(&self, child_time: Time) -> bool {
        (self.first.min(self.last)..=self.first.max(self.last)).contains(&child_time)
    }

    pub fn new(clip: &Span, nest: &Nest, child_duration: Time) -> Self {
        let (start, speed) = (clip.start, nest.speed);
        let loops = nest.looping && child_duration > Time::ZERO;
        let within = |time: Time| if loops { time } else { time.clamp(Time::ZERO, child_duration) };
        let first = within(nest.clip_in);
        let own_last = if speed > 0.0 { child_duration } else { Time::ZERO };
        let own_end = (!loops && speed != 0.0).then(|| start + (own_last - first).divided(speed));
        let (end, last) = match own_end {
            Some(own_end) if own_end <= clip.end => (own_end, own_last),
            _ => (clip.end, within(first + (clip.end - start).scaled(speed))),
        };
        Self { start, end, first, last, speed, loops }
    }

    #[inline]
    pub fn child_time(&self, parent_time: Time) -> Time {
        if parent_time >= self.end {
            return self.last;
        }
        let time = self.first + (parent_time - self.start).scaled(self.speed);
        time.clamp(self.first.min(self.last), self.first.max(self.last))
    }

    #[inline]
    pub fn parent_time(&self, child_time: Time) -> Time {
        if child_time == self.last && self.first != self.last {
            return self.end;
        }
        (self.start + (child_time - self.first).divided(self.speed)).clamp(self.start, self.end)
    }

    /// Where a parent going this way leaves the window: in its own time, and in the child's.
    #[inline]
    pub fn exit(&self, parent_backward: bool) -> (Time, Time) {
        if parent_backward { (self.start, self.first) } else { (self.end, self.last) }
    }
}
