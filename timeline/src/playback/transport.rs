//! An outermost player's clock, speed and looping.

use cueline_engine::Time;
use cueline_engine::time::{Anchor, Clock};
use serde::{Deserialize, Serialize};
use thin_vec::ThinVec;

use super::hold_elapsed::RecentHold;
use super::{Branch, Id, Player};
use crate::compile::{Follows, Pace, TimeMap};

/// What a director does on reaching the end of its timeline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Looping {
    /// It ends.
    #[default]
    Once,
    /// It goes on from the other end.
    Wrap,
    /// It turns round. Each pass is a lap.
    PingPong,
}

/// What moves a director's playhead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum DirectorClock {
    /// The world's time, under its time scale.
    #[default]
    Game,
    /// The world's time, whatever its time scale.
    Unscaled,
    /// The sound device's time, so that the picture catches up with the sound after a long frame.
    /// Where there is no device it is the same as [`Unscaled`](Self::Unscaled).
    Audio,
    /// Only [`advance`](crate::DirectorHandle::advance).
    Manual,
}

/// What ties an outermost player to a clock.
#[derive(Clone, Debug, Default)]
// What every event reads comes first, within one cache line.
#[repr(C, align(64))]
pub(crate) struct Transport {
    pub anchor: Anchor,
    /// The time of the next event, which rounding must not carry the playhead past.
    pub horizon: Time,
    /// Directors made earlier go first within an instant. No two share one.
    pub order: u64,
    /// The player and the flow item that hold it.
    pub hold: Option<(Id, u32)>,
    /// How many players there are within it.
    pub nested: u32,
    /// How many of those are live.
    pub live_nested: u32,
    pub started: bool,
    /// Whether what lies at the anchor's instant waits for the playhead to leave it.
    pub setting_off: bool,
    /// Whether it shows the state from just short of its instant, as at a hold.
    pub short: bool,
    pub playing: bool,
    /// How many moves are under way. While any is, the playhead is exactly on its last event.
    pub moves: u32,
    pub speed: f64,
    /// Grows when a command overrules the seek or skip under way.
    pub generation: u32,
    /// How many spans are open within it whose tracks follow its time.
    pub active_items: u32,
    pub enabled: bool,
    /// Whether another timeline drives this director, so that its own clock is off.
    pub driven: bool,
    /// Whether ping-pong has turned it against its speed.
    pub flipped: bool,
    /// Whether it has ended, and has yet to look at its timeline's `next`.
    pub chaining: bool,
    pub clock: DirectorClock,
    pub looping: Looping,
    pub laps: Option<u32>,
    pub laps_done: u32,
    /// What a manual clock reads.
    pub manual_now: Time,
    /// Directors started later go over those started earlier.
    pub start_order: u64,
    /// The holds whose time looping animation still shows, oldest first.
    pub recent_holds: ThinVec<RecentHold>,
    /// The forward jumps that it has chosen in this lap, earliest first.
    pub branches: ThinVec<Branch>,
    pub clip_clock: Option<Box<ClipClock>>,
    /// Only if something within it changes its pace.
    pub pacing: Option<Box<Pacing>>,
}

/// The time map of a whole tree of players, in the time of the outermost one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Pacing {
    pub map: TimeMap,
    /// The pace that its anchor has.
    pub pace: Pace,
    /// Whether it puts the world in slow motion, which then must not slow it a second time.
    pub leads_world: bool,
}

impl Pacing {
    /// Where the pace has to change before the outermost `player` comes to its next `event`.
    pub fn change_before(&self, player: &Player, event: Time) -> Option<Time> {
        let (pace, change) = self.map.leaving(player.time, player.backward);
        let change = if pace == self.pace { change } else { Some(player.time) };
        change.filter(|&time| player.is_sooner(time, event))
    }
}

/// The clock of a director that a clip has spawned or started: the age of that clip.
#[derive(Clone, Debug)]
pub(crate) struct ClipClock {
    /// The clip's player and span.
    pub clip: (Id, u32),
    /// How much time it has been given, against the world's clock.
    pub age: Anchor,
    /// Its age and its playhead when it started, to play it again from.
    pub start: (Time, Time),
    /// Its age when it ended, if it has.
    pub end: Time,
    /// Whether the clip was running backward when last looked at.
    pub is_reversing: bool,
    /// An effect's director keeps up with its particles, even while it is disabled.
    pub is_effect: bool,
}

impl Transport {
    /// What its clock reads when the world's reads `now`.
    #[inline]
    pub fn now(&self, now: Time) -> Time {
        if self.clock == DirectorClock::Manual { self.manual_now } else { now }
    }

    /// The playhead at the world's instant `now`, given the time of its `last` event.
    #[inline]
    pub fn playhead(&self, now: Time, last: Time) -> Time {
        if self.moves > 0 || self.anchor.rate() == 0.0 {
            return last;
        }
        self.anchor.time_at(self.now(now)).clamp(last.min(self.horizon), last.max(self.horizon))
    }

    /// How fast its clock runs, which may be a clip's.
    pub fn scale(&self, clock: &Clock) -> f64 {
        self.clip_clock.as_ref().map_or_else(|| self.own_scale(clock), |it| it.age.rate())
    }

    /// How fast its own clock runs.
    pub fn own_scale(&self, clock: &Clock) -> f64 {
        match self.clock {
            DirectorClock::Game if self.pacing.as_ref().is_some_and(|it| it.leads_world) => {
                clock.scale()
            }
            DirectorClock::Game => clock.rate(),
            DirectorClock::Audio => clock.audio_rate(),
            DirectorClock::Unscaled | DirectorClock::Manual => 1.0,
        }
    }

    /// How fast the playhead should be moving, under its clock's [`scale`](Self::scale).
    pub fn wanted_rate(&self, scale: f64) -> f64 {
        if self.hold.is_some() { 0.0 } else { self.unheld_rate(scale) }
    }

    /// The same, were it not at a hold.
    pub fn unheld_rate(&self, scale: f64) -> f64 {
        self.item_rate(scale, Follows::Playhead)
    }

    /// How fast its items age.
    pub fn item_rate(&self, scale: f64, follows: Follows) -> f64 {
        if !self.playing || !(self.enabled || self.is_clip_effect()) || self.driven {
            return 0.0;
        }
        let speed = if self.flipped { -self.speed } else { self.speed };
        speed * scale * self.pacing.as_ref().map_or(1.0, |it| it.pace.rate(follows))
    }

    /// Whether it is the director of an effect that a clip plays.
    pub fn is_clip_effect(&self) -> bool {
        self.clip_clock.as_ref().is_some_and(|it| it.is_effect)
    }

    /// Which way it would go, if it could.
    pub fn heads_backward(&self) -> bool {
        (self.speed < 0.0) != self.flipped
    }

    /// The instant on its clock at which the playhead reaches `time`, and whether what lies there
    /// waits until everything else at that instant is done.
    #[inline]
    pub fn arrival(&self, time: Time) -> (Time, bool) {
        let instant = self.anchor.instant_of(time);
        (instant, self.setting_off && instant <= self.anchor.instant())
    }

    /// Whether another lap follows this one. A skip finishes the present lap of an endless loop.
    pub fn has_laps_left(&self, skipping: bool) -> bool {
        self.looping != Looping::Once
            && self.laps.map_or(!skipping, |laps| self.laps_done.saturating_add(1) < laps)
    }
}
