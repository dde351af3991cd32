//! Clips that ease in and out, and crossfade where they overlap.

use std::ops::Range;

pub(super) use cueline_engine::animation::smooth;
use cueline_engine::assets::Fields;
use cueline_engine::format::{self, LENGTH, Record};
use cueline_engine::{Diagnostic, Time};

/// When a clip is on, and how much of it.
#[derive(Clone, Copy, Record)]
#[record(check = Fade::check)]
pub(super) struct Fade {
    /// When it begins.
    pub start: Time,
    /// When it ends. Without it, with the timeline.
    end: Option<Time>,
    /// Seconds to fade in.
    #[field(LENGTH, default)]
    ease_in: Time,
    /// Seconds to fade out.
    #[field(LENGTH, default)]
    ease_out: Time,
    /// Its share over what is underneath.
    #[field(format::SHARE, default = 1.0)]
    pub weight: f32,
}

impl Fade {
    fn check(&self, fields: &mut Fields<'_>) -> Result<(), Diagnostic> {
        if self.end() < self.start {
            return Err(fields.at("end").fault("the clip ends before it starts"));
        }
        Ok(())
    }

    pub fn end(&self) -> Time {
        self.end.unwrap_or(Time::FOREVER)
    }

    /// The part in which it is wholly on, or else its middle.
    pub fn whole(&self) -> Range<Time> {
        let end = self.end() - self.ease_out;
        (self.start + self.ease_in).min(end)..end
    }
}

/// A track's clips, by rising start.
pub(super) struct Fades<T> {
    pub clips: Vec<(Fade, T)>,
    /// By clip: the latest end so far, and whether it fades into the next.
    links: Vec<(Time, bool)>,
    /// The first and last instants of each stretch in which a share changes, in order and apart.
    changes: Vec<[Time; 2]>,
    duration: Time,
}

/// How far a clip has faded in, and how far from faded out it is. Both are from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Share {
    rise: f32,
    fall: f32,
    weight: f32,
    /// The weight of the clip that it is fading into.
    next: Option<f32>,
}

impl<T> Fades<T> {
    pub fn new(mut clips: Vec<(Fade, T)>, duration: Time) -> Self {
        clips.sort_by_key(|(fade, _)| fade.start);
        let (mut links, mut latest) = (Vec::new(), -Time::FOREVER);
        for at in 0..clips.len() {
            let end = clips[at].0.end();
            let next = clips
                .get_mut(at + 1)
                .map(|next| &mut next.0)
                .filter(|next| next.start < end && end < next.end());
            let overlap = next.map(|next| next.ease_in = end - next.start);
            latest = latest.max(end);
            links.push((latest, overlap.is_some()));
        }
        let mut fades = Self { clips, links, changes: Vec::new(), duration };
        fades.changes = fades.find_changes();
        fades
    }

    fn find_changes(&self) -> Vec<[Time; 2]> {
        let of_clip = |(at, (fade, _)): (usize, &(Fade, T))| {
            let (end, fall) = self.ending(at);
            [[fade.start, fade.start + fade.ease_in], [end - fall, end]]
        };
        let mut changes = Vec::from_iter(self.clips.iter().enumerate().flat_map(of_clip));
        changes.sort_unstable();
        changes.dedup_by(|next, kept| {
            let touches = next[0] <= kept[1];
            if touches {
                kept[1] = kept[1].max(next[1]);
            }
            touches
        });
        changes
    }

    /// The clip that one fades into.
    fn next(&self, at: usize) -> Option<&Fade> {
        self.links[at].1.then(|| &self.clips[at + 1].0)
    }

    /// When a clip has faded out, and how long that takes.
    fn ending(&self, at: usize) -> (Time, Time) {
        let fade = &self.clips[at].0;
        (fade.end.unwrap_or(self.duration), self.next(at).map_or(fade.ease_out, |it| it.ease_in))
    }

    /// When the changes before and after `time` end and begin, unless one is under way.
    pub fn steady_between(&self, time: Time) -> Option<[Time; 2]> {
        let (past, rest) = self.changes.split_at(self.changes.partition_point(|it| it[1] < time));
        let before = rest.first().map_or(Time::FOREVER, |it| it[0]);
        (time < before).then(|| [past.last().map_or(-Time::FOREVER, |it| it[1]), before])
    }

    /// The index and the share of each clip that is on at `time`, lowest first.
    pub fn at(&self, time: Time) -> impl Iterator<Item = (usize, Share)> {
        let first = self.links.partition_point(|link| link.0 <= time);
        let begun = (first..self.clips.len()).take_while(move |&at| self.clips[at].0.start <= time);
        begun.filter(move |&at| time < self.clips[at].0.end()).map(move |at| {
            let (fade, next, (end, fall)) = (&self.clips[at].0, self.next(at), self.ending(at));
            let fall = ramp(end - time, fall);
            (
                at,
                Share {
                    rise: ramp(time - fade.start, fade.ease_in),
                    fall,
                    weight: fade.weight,
                    next: next.map(|it| it.weight),
                },
            )
        })
    }
}

impl Share {
    /// Its weight over those before it. `curve` shapes each change, from 0 to 1.
    pub fn weight(self, curve: impl Fn(f32) -> f32) -> f32 {
        let gone = curve(1.0 - self.fall);
        // The next clip covers its own share of this one.
        let uncovered = 1.0 - gone * self.next.unwrap_or(0.0);
        self.weight
            * curve(self.rise)
            * if uncovered > 0.0 { (1.0 - gone) / uncovered } else { 1.0 }
    }
}

pub(super) fn ramp(elapsed: Time, length: Time) -> f32 {
    if elapsed >= length { 1.0 } else { elapsed.fraction_of(length).clamp(0.0, 1.0) as f32 }
}

/// Gives the builder of a clip the methods for its [`Fade`].
macro_rules! fade_builder {
    ($name:ident) => {
        impl $name {
            /// Fades it in and out over so many seconds.
            pub fn eased(self, ease_in: f64, ease_out: f64) -> Self {
                Self(self.0.set("easeIn", ease_in).set("easeOut", ease_out))
            }

            /// Sets its share over what is underneath.
            pub fn weight(self, weight: f64) -> Self {
                Self(self.0.set("weight", weight))
            }
        }
    };
}
pub(super) use fade_builder;
