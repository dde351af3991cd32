//! One clip on the track, and its time within that clip.

use std::ops::Range;

use cueline_engine::animation::{ClipSet, Ease};
use cueline_engine::assets::{Fields, Place};
use cueline_engine::{Diagnostic, Time};

use super::format::AnimationClipFormat;
use crate::compile::Item;

/// A clip on an animation track, as its file says.
pub(super) struct Block {
    pub written: AnimationClipFormat,
    /// Where it asks for root motion, if it does.
    pub root_motion: Option<Place>,
    place: Place,
}

/// A block, with what its animator says of its clip.
pub(super) struct BoundBlock {
    pub start: Time,
    /// [`Time::FOREVER`] if it has no duration.
    pub end: Time,
    /// Its index in the clip set.
    pub clip: usize,
    pub ease_in: Option<Time>,
    pub usual_fade: Time,
    pub ease_out: Time,
    pub ease: Ease,
    pub root_motion: Option<Place>,
    clip_in: Time,
    clip_out: Time,
    speed: f64,
    wraps_to: Option<Time>,
}

impl Block {
    pub fn new(written: AnimationClipFormat, fields: &mut Fields<'_>) -> Self {
        let root_motion = written.root_motion.then(|| fields.at("rootMotion").place());
        Self { written, root_motion, place: fields.at("clip").place() }
    }

    fn end(&self) -> Time {
        self.written.duration.map_or(Time::FOREVER, |duration| self.written.start + duration)
    }

    pub fn item(&self) -> Item {
        Item::stretch(self.written.start, self.end(), self.written.clip.clone())
    }

    pub fn bind(&self, clips: &ClipSet) -> Result<BoundBlock, Diagnostic> {
        let written = &self.written;
        let index = clips
            .find(&written.clip)
            .map_err(|fault| fault.at(self.place.clone()).with_outcome("the clip is left out"))?;
        let clip = &clips.clips()[index];
        let loops = written.r#loop.or(clip.looping()).unwrap_or(false);
        let loop_start =
            if written.clip_out.is_some() { written.clip_in } else { clip.loop_start() };
        Ok(BoundBlock {
            start: written.start,
            end: self.end(),
            clip: index,
            ease_in: written.ease_in,
            usual_fade: clip.fade(),
            ease_out: written.ease_out,
            ease: written.ease,
            root_motion: self.root_motion.clone(),
            clip_in: written.clip_in,
            clip_out: written.clip_out.unwrap_or(clip.duration()),
            speed: written.speed,
            wraps_to: loops.then_some(loop_start),
        })
    }
}

impl BoundBlock {
    pub fn loops(&self) -> bool {
        self.wraps_to.is_some()
    }

    /// The time of the timeline at which it comes to the end of its clip, unless it loops.
    pub fn played_out(&self) -> Option<Time> {
        let last = if self.speed < 0.0 { Time::ZERO } else { self.clip_out };
        (!self.loops()).then(|| self.start + (last - self.clip_in).divided(self.speed))
    }

    /// The part of its clip that it loops, and how often it wraps between two times of the
    /// timeline: a negative count if it plays backward.
    pub fn wraps_between(&self, from: Time, to: Time) -> Option<(Range<Time>, i64)> {
        let lap = self.wraps_to.map(|first| first..self.clip_out).filter(|lap| !lap.is_empty())?;
        let [from, to] = [from, to].map(|time| {
            let played = self.clip_in + (time - self.start).scaled(self.speed);
            let laps = (played - lap.start).flicks().div_euclid((lap.end - lap.start).flicks());
            if self.leads_in(played, lap.start) { 0 } else { laps }
        });
        Some((lap, to - from))
    }

    /// Whether a time of its clip is on the way to the `first` of the part that loops.
    #[inline]
    fn leads_in(&self, time: Time, first: Time) -> bool {
        (self.clip_in..first).contains(&time) && (self.speed >= 0.0 || time == self.clip_in)
    }

    /// The time within its clip at this time of the timeline.
    #[inline]
    pub fn clip_time(&self, time: Time) -> Time {
        let unbounded = self.clip_in + (time - self.start).scaled(self.speed);
        match self.wraps_to {
            Some(first) if self.leads_in(unbounded, first) => unbounded,
            Some(first) => first + (unbounded - first).wrapped(self.clip_out - first),
            None => unbounded.clamp(Time::ZERO, self.clip_out),
        }
    }
}
