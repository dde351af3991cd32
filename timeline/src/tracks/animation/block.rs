//! One clip on the track, and its time within that clip.

use std::ops::Range;
use std::sync::Arc;

use cueline_engine::animation::{ClipSet, Ease};
use cueline_engine::assets::{Fields, Json, Length, Place, Speed};
use cueline_engine::{Diagnostic, Time};

use crate::compile::Item;

/// A clip on an animation track, as its file says.
pub(super) struct Block {
    pub start: Time,
    end: Time,
    clip: Arc<str>,
    clip_in: Time,
    clip_out: Option<Time>,
    speed: f64,
    looping: Option<bool>,
    ease_in: Option<Time>,
    ease_out: Time,
    ease: Ease,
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
    pub fn read(block: &mut Fields<'_>) -> Result<Self, Diagnostic> {
        block.allow(&["id", "scrub"]);
        let (start, clip): (Time, Json<'_>) = (block.need("start")?, block.need("clip")?);
        let mut length =
            |key| block.get::<Length>(key).map(|length| length.map(|Length(time)| time));
        let (duration, ease_in, ease_out) =
            (length("duration")?, length("easeIn")?, length("easeOut")?);
        let (clip_in, clip_out) = (length("clipIn")?.unwrap_or_default(), length("clipOut")?);
        if let Some(written) = block.json("clipOut").filter(|_| clip_out < Some(clip_in)) {
            return Err(written.fault("`clipOut` comes before `clipIn`"));
        }
        let travels = block.get_or("rootMotion", false)?;
        Ok(Self {
            start,
            end: duration.map_or(Time::FOREVER, |duration| start + duration),
            clip: clip.read()?,
            clip_in,
            clip_out,
            speed: block.get_or("speed", Speed(1.0))?.0,
            looping: block.get("loop")?,
            ease_in,
            ease_out: ease_out.unwrap_or_default(),
            ease: block.get_or("ease", Ease::Linear)?,
            root_motion: block.json("rootMotion").filter(|_| travels).map(|json| json.place()),
            place: clip.place(),
        })
    }

    pub fn item(&self) -> Item {
        Item::stretch(self.start, self.end, self.clip.clone())
    }

    pub fn bind(&self, clips: &ClipSet) -> Result<BoundBlock, Diagnostic> {
        let index = clips
            .find(&self.clip)
            .map_err(|fault| fault.at(self.place.clone()).with_outcome("the block is left out"))?;
        let clip = &clips.clips()[index];
        let loops = self.looping.or(clip.looping()).unwrap_or(false);
        Ok(BoundBlock {
            start: self.start,
            end: self.end,
            clip: index,
            ease_in: self.ease_in,
            usual_fade: clip.fade(),
            ease_out: self.ease_out,
            ease: self.ease,
            root_motion: self.root_motion.clone(),
            clip_in: self.clip_in,
            clip_out: self.clip_out.unwrap_or(clip.duration()),
            speed: self.speed,
            wraps_to: loops.then_some(if self.clip_out.is_some() {
                self.clip_in
            } else {
                Time::ZERO
            }),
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
            let played = self.clip_in + (time - self.start).scaled(self.speed) - lap.start;
            played.flicks().div_euclid((lap.end - lap.start).flicks())
        });
        Some((lap, to - from))
    }

    /// The time within its clip at this time of the timeline.
    #[inline]
    pub fn clip_time(&self, time: Time) -> Time {
        let unbounded = self.clip_in + (time - self.start).scaled(self.speed);
        match self.wraps_to {
            Some(first) => first + (unbounded - first).wrapped(self.clip_out - first),
            None => unbounded.clamp(Time::ZERO, self.clip_out),
        }
    }
}
