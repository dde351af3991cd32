//! The way back from a shot. It follows the playhead while its timeline plays, and the clock once
//! that has stopped.

use std::cmp::Reverse;
use std::ops::Range;

use cueline_engine::{Entity, Time, World};
use serde::{Deserialize, Serialize};

use super::framing::nearest;
use super::memory::{self, Cut, Memory};
use super::view::{frame_at, frame_of_game, topmost};
use super::{ActiveShot, Blend, CameraTrack, Framing, motion};
use crate::tracks::{ItemKey, Playhead};

/// The blend out of a shot whose timeline is still playing.
pub(super) struct Tail<'a> {
    shot: ActiveShot<'a>,
    /// When the shot ended, in the outermost timeline.
    end: Time,
    /// What jumps have left out of that timeline.
    gaps: Vec<Range<Time>>,
    /// How long it has run on through holds.
    held: Time,
}

impl<'a> Tail<'a> {
    /// The one that is under way at a time of an outermost timeline.
    pub fn at(world: &mut World, root: Playhead<'a>, at: Time) -> Option<Self> {
        Self::find(world, root, at, Time::FOREVER)
    }

    /// No shot lasts beyond `limit`.
    fn find(world: &mut World, root: Playhead<'a>, at: Time, limit: Time) -> Option<Self> {
        let (tracks, gaps) = (root.tracks::<CameraTrack>(), root.gaps());
        let longest = tracks.iter().map(|it| it.1.longest_blend_out).max()?;
        let earliest = gaps.iter().fold(at - longest, |time, gap| time - (gap.end - gap.start));
        let shots = tracks.iter().flat_map(|&(playhead, track)| {
            let before = |time| track.ends.partition_point(|it| playhead.root_time(it.0) <= time);
            let is_forward = playhead.root_time(Time::ZERO) < playhead.root_time(Time::SECOND);
            let near = if is_forward && limit > at {
                before(earliest)..before(at)
            } else {
                0..track.ends.len()
            };
            track.ends.get(near).into_iter().flatten().map(move |it| (playhead, &track.shots[it.1]))
        });
        let ends = shots.filter_map(|(playhead, shot)| {
            // A nested timeline may run backward.
            let end = playhead.root_time(shot.range.start).max(playhead.root_time(shot.range.end));
            // A jump ends a shot that it does not land in.
            let cut =
                |end, gap: &Range<Time>| if end <= gap.end { gap.start.min(end) } else { end };
            let end = gaps.iter().rev().fold(Some(end.min(limit)).filter(|&it| it <= at)?, cut);
            (played(&gaps, end..at) < longest).then_some((end, shot))
        });
        let mut ends = Vec::from_iter(ends);
        ends.sort_by_key(|it| Reverse(it.0));
        let (end, shot) = ends.into_iter().find_map(|(end, written)| {
            let shown = topmost(world, root.active_at(end - Time::FLICK))?;
            std::ptr::eq(shown.written(), written).then_some((end, shown))
        })?;
        let (now, memory) = (world.clock().now(), world.resource_or_default::<Memory>());
        let held = *memory.held.entry((root.director(), end), now, Time::ZERO) + root.held(world);
        Some(Self { shot, end, gaps, held }).filter(|it| it.progress(at).is_some())
    }

    fn cut(&self) -> Cut {
        (self.shot.playhead.director(), self.end)
    }

    fn elapsed(&self, at: Time) -> Time {
        played(&self.gaps, self.end..at) + self.held
    }

    fn progress(&self, at: Time) -> Option<f32> {
        self.shot.written().blend_out.progress(self.elapsed(at))
    }

    /// Whether a shot lay beneath the one that ended, and so stands in for the game's view.
    pub fn leads_to(&self, shot: &ActiveShot<'_>) -> bool {
        let (own, other) = (self.shot.playhead, shot.playhead);
        other.start_order() < own.start_order()
            || other.director() == own.director() && other.root_time(shot.range.start) < self.end
    }

    pub fn root(&self) -> Playhead<'a> {
        self.shot.playhead.root()
    }

    /// What is left of it at `past` or now, over the view that `to` gives for such a time.
    pub fn over(
        &self,
        world: &mut World,
        past: Option<Time>,
        depth: usize,
        to: impl Fn(&mut World, Option<Time>) -> Option<Framing>,
    ) -> Option<Framing> {
        let target = to(world, past)?;
        let weight = self.progress(past.unwrap_or(self.root().time(world)));
        let blended = weight.and_then(|weight| {
            let from = frame_at(world, &self.shot, Some(self.end - Time::FLICK), depth)?;
            let then = to(world, Some(self.end));
            Some(from.blend(target, weight, self.turn(world, from, then)))
        });
        blended.or(Some(target))
    }

    /// The way round that was shorter when it set out.
    fn turn(&self, world: &mut World, from: Framing, to: Option<Framing>) -> Option<f32> {
        Some(memory::unwind(world, (self.cut(), true), from.turn_to(&to?)))
    }
}

/// How much of a range of the outermost timeline is outside its `gaps`.
pub(super) fn played(gaps: &[Range<Time>], Range { start, end }: Range<Time>) -> Time {
    let within = gaps.iter().map(|gap| (gap.end.min(end) - gap.start.max(start)).max(Time::ZERO));
    within.fold(end - start, |left, gap| left - gap)
}

/// Keeps the lead that a blend out has gained at a hold which is being released.
pub(super) fn release(root: Playhead<'_>, world: &mut World) {
    if let Some(tail) = Tail::at(world, root, root.time(world)) {
        let (now, held) = (world.clock().now(), &mut world.resource_or_default::<Memory>().held);
        *held.entry(tail.cut(), now, Time::ZERO) = tail.held;
    }
}

/// The blend out of a shot whose timeline has stopped.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BlendOut {
    pub from: Framing,
    pub blend: Blend,
    /// How far it has to turn.
    pub turn: Option<f32>,
    pub since: Time,
    pub is_on_game_time: bool,
    pub director: Entity,
    /// The key of the newest shot that was active when it began.
    pub newest: Option<ItemKey>,
    /// Whether the game was accelerating something that `from` depends on.
    #[serde(default)]
    pub is_estimated: bool,
    /// How long it had run when `next` carried it into another timeline.
    #[serde(default)]
    pub lead: Option<Time>,
}

impl BlendOut {
    pub fn of(world: &World) -> Option<Self> {
        world.resource::<Memory>()?.blend_out.filter(|it| it.progress(world).is_some())
    }

    /// Takes over the blend out of a timeline that is stopping, or begins that of its present shot.
    pub fn begin(root: Playhead<'_>, world: &mut World) -> Option<Self> {
        let active: Vec<ActiveShot<'_>> = root.all().active();
        let newest = active.iter().filter_map(|it| it.key).max();
        if topmost(world, active).is_some_and(|it| it.playhead.start_order() > root.start_order()) {
            return None;
        }
        let at = root.time(world).max(Time::FLICK);
        let tail = Tail::find(world, root, at, at)?;
        let (from, is_uneven) = motion::in_mid_step(world, root, |world| {
            frame_at(world, &tail.shot, Some(tail.end - Time::FLICK), 0)
        });
        let (to, is_on_game_time) =
            (frame_of_game(world, Some(root), Some(tail.end)), root.is_on_game_time());
        Some(Self {
            from: from?,
            blend: tail.shot.written().blend_out,
            turn: tail.turn(world, from?, to),
            since: now(world, is_on_game_time) - tail.elapsed(at),
            is_on_game_time,
            director: root.director(),
            newest,
            is_estimated: is_uneven || memory::is_estimated(world),
            lead: None,
        })
    }

    /// The time on the clock that it runs by.
    pub fn now(&self, world: &World) -> Time {
        now(world, self.is_on_game_time)
    }

    fn progress(&self, world: &World) -> Option<f32> {
        self.blend.progress(self.now(world) - self.since)
    }

    /// `to`, under what is left of the blend, if one is under way.
    pub fn over(world: &World, to: Framing) -> Framing {
        let blend = |out: Self| Some(out.from.blend(to, out.progress(world)?, out.turn));
        Self::of(world).and_then(blend).unwrap_or(to)
    }

    /// Goes on round the same way, however the game has turned the view that it leads `to`.
    pub fn follow(&mut self, to: &Framing) {
        self.turn = Some(nearest(self.from.turn_to(to), self.turn.unwrap_or(0.0)));
    }
}

fn now(world: &World, is_on_game_time: bool) -> Time {
    if is_on_game_time { world.clock().game_time() } else { world.clock().now() }
}
