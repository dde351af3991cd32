//! How fast a playhead runs at each time, under time clips and stretched spans.

use std::ops::Range;

use cueline_engine::Time;
use serde::{Deserialize, Serialize};

/// How far time clips together may slow a playhead, or hasten it.
pub(crate) const MAX_RATE: f64 = 1000.0;
/// A span's length is often its voice's, rounded to the millisecond.
pub(crate) const TOLERANCE: Time = Time::from_flicks(Time::SECOND.flicks() / 1000);

/// A part of a timeline in which a track has the playhead run at another rate.
#[derive(Clone)]
pub(crate) struct Rate {
    pub range: Range<Time>,
    pub track: u32,
    pub rate: f64,
    /// Whether the track slows the game's world to match.
    pub leads_world: bool,
}

/// Which changes of pace the age of a span follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Follows {
    /// All of them.
    Playhead,
    /// Those of time clips, but no stretch.
    TimeClips,
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pace {
    clips: f64,
    stretch: f64,
}

impl Pace {
    pub const NORMAL: Self = Self { clips: 1.0, stretch: 1.0 };

    #[inline]
    pub fn rate(self, follows: Follows) -> f64 {
        // A snapshot may hold any numbers.
        let clips = self.clips.clamp(1.0 / MAX_RATE, MAX_RATE);
        match follows {
            Follows::Playhead => clips * self.stretch.clamp(1e-6, 1.0),
            Follows::TimeClips => clips,
            Follows::Nothing => 1.0,
        }
    }
}

/// A rising, piecewise-linear map from a timeline's time to the time that it takes to play.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TimeMap(Vec<Piece>);

/// It lasts until the next one starts. The pace is normal before the first, and in the last.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Piece {
    start: Time,
    pace: Pace,
    /// The [gain](TimeMap::gain) up to its start, of what follows time clips, and of what follows nothing.
    gained: [Time; 2],
}

impl TimeMap {
    /// Each of `fits` is a range, and the least time that it must take.
    pub fn new(rates: &[(Range<Time>, f64)], fits: &[(Range<Time>, Time)]) -> Self {
        let clips = Self::of(rates, &[]);
        let stretch = |(range, need): &(Range<Time>, Time)| {
            let room = clips.played(range.clone());
            (*need - room >= TOLERANCE).then(|| (range.clone(), room.fraction_of(*need)))
        };
        Self::of(rates, &Vec::from_iter(fits.iter().filter_map(stretch)))
    }

    fn of(rates: &[(Range<Time>, f64)], stretches: &[(Range<Time>, f64)]) -> Self {
        let edges = rates.iter().chain(stretches).flat_map(|(range, _)| [range.start, range.end]);
        let piece = |start| Piece { start, pace: Pace::NORMAL, gained: [Time::ZERO; 2] };
        let mut pieces = Vec::from_iter(edges.map(piece));
        pieces.sort_unstable_by_key(|it| it.start);
        pieces.dedup();
        let mut change = |changes: &[(Range<Time>, f64)], apply: fn(&mut Pace, f64)| {
            for (range, rate) in changes {
                let first = pieces.partition_point(|it| it.start < range.start);
                let within = pieces[first..].iter_mut().take_while(|it| it.start < range.end);
                within.for_each(|it| apply(&mut it.pace, *rate));
            }
        };
        change(rates, |pace, rate| pace.clips = (pace.clips * rate).clamp(1e-100, 1e100));
        change(stretches, |pace, rate| pace.stretch = pace.stretch.min(rate));
        for at in 1..pieces.len() {
            let (before, start) = (pieces[at - 1], pieces[at].start);
            pieces[at].gained =
                [Follows::TimeClips, Follows::Nothing].map(|it| before.gain(start, it));
        }
        Self(pieces)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The pace of a playhead that leaves `time`, and where that next changes.
    pub fn leaving(&self, time: Time, backward: bool) -> (Pace, Option<Time>) {
        let after = self.0.partition_point(|it| it.start < time || it.start == time && !backward);
        let own = after.checked_sub(1).map(|at| &self.0[at]);
        let change = if backward { own } else { self.0.get(after) };
        (own.map_or(Pace::NORMAL, |it| it.pace), change.map(|it| it.start))
    }

    /// How much more than its length an item ages while the playhead goes through `range`.
    pub fn gain(&self, range: Range<Time>, follows: Follows) -> Time {
        let until = |time: Time| {
            let begun = &self.0[..self.0.partition_point(|it| it.start <= time)];
            begun.last().map_or(Time::ZERO, |it| it.gain(time, follows))
        };
        until(range.end) - until(range.start)
    }

    /// How long `range` takes to play, at a speed of 1.
    pub fn played(&self, range: Range<Time>) -> Time {
        range.end - range.start + self.gain(range, Follows::Nothing)
    }
}

impl Piece {
    fn gain(&self, until: Time, follows: Follows) -> Time {
        let before = match follows {
            Follows::Playhead => return Time::ZERO,
            Follows::TimeClips => self.gained[0],
            Follows::Nothing => self.gained[1],
        };
        let (length, slope) = (until - self.start, self.pace.rate(Follows::Playhead));
        before + length.divided(slope / self.pace.rate(follows)) - length
    }
}
