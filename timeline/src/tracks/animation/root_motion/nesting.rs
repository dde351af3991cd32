//! Where a nested timeline's layers lie in its parent's time.

use cueline_engine::Time;

use crate::playback::Window;

/// Changes in the laps of a looping timeline count up to this many.
const MAX_CHANGES: usize = 16_384;

/// One sub-director clip on the way to a layer.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Nesting {
    /// Tells it from the parent's other clips.
    pub span: u32,
    pub window: Window,
    /// Of the nested timeline.
    pub duration: Time,
    /// The end of the window, or of the parent if that is first.
    pub end: Time,
}

impl Nesting {
    pub fn overlaps(&self, other: &Self) -> bool {
        self.window.start < other.end && other.window.start < self.end
    }

    /// The nested timeline's time, once its clip has started. It stands still after the clip.
    pub(super) fn time(&self, parent_time: Time) -> Option<Time> {
        let window = &self.window;
        let unwrapped = (parent_time >= window.start).then(|| window.child_time(parent_time))?;
        if !window.loops {
            return Some(unwrapped);
        }
        // On a seam it is at the start of the lap ahead, unless there is to be no such lap.
        let is_last = parent_time >= window.end && window.first != window.last;
        let time = unwrapped.wrapped(self.duration);
        let is_at_duration = time == Time::ZERO && (window.speed < 0.0) != is_last;
        Some(if is_at_duration { self.duration } else { time })
    }

    /// As [`time`](Self::time), but only while the clip plays.
    pub(super) fn time_within(&self, parent_time: Time) -> Option<Time> {
        self.time(parent_time).filter(|_| parent_time < self.end)
    }

    /// The parent's time from which the nested timeline has been at or past `time`, in the lap
    /// that it is in at `now`.
    pub(super) fn reached(&self, time: Time, now: Time) -> Time {
        let lap_start = self.window.child_time(now) - self.time(now).unwrap_or_default();
        let time = if self.window.speed < 0.0 { self.duration } else { time.max(Time::ZERO) };
        self.window.parent_time(lap_start + time).min(now)
    }

    /// The parent's times at which the clip starts, wraps, ends, or meets one of `changes`.
    pub(super) fn changes(&self, changes: &[Time]) -> Vec<Time> {
        let window = &self.window;
        let last = window.child_time(self.end);
        let (earliest, latest) = (window.first.min(last), window.first.max(last));
        let laps = match window.loops {
            true => [earliest, latest].map(|time| time.flicks().div_euclid(self.duration.flicks())),
            false => [0, 0],
        };
        let within = |time: &&Time| (Time::ZERO..=self.duration).contains(time);
        let unwrapped = (laps[0]..=laps[1])
            .flat_map(|lap| changes.iter().filter(within).map(move |&it| self.duration * lap + it))
            .filter(|time| (earliest..=latest).contains(time));
        let mut times = vec![window.start - Time::FLICK, window.start, self.end];
        for time in unwrapped.take(changes.len().max(MAX_CHANGES)) {
            // Travel is discontinuous at a start or a wrap, so those get a stretch of their own.
            let is_seam = window.loops && time.wrapped(self.duration) == Time::ZERO;
            let time = window.parent_time(time);
            times.push(time);
            if is_seam {
                times.extend([time - Time::FLICK, time + Time::FLICK]);
            }
        }
        times
    }
}
