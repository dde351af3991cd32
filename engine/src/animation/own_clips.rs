//! What an animator plays by itself: its clip, over those that it is still fading from.

use std::sync::Arc;

use hecs::Entity;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{ClipChannel, ClipSet, Pose, PoseSample, Skeleton};
use crate::properties::{ComponentMask, Value};
use crate::time::Anchor;
use crate::{Time, World};

/// How many fades may be under way at once. The oldest clip then counts for next to nothing.
const MAX_PLAYS: usize = 32;

/// How [`World::play_clip_with`] plays a clip.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct PlayOptions {
    fade: Option<Time>,
    pub(super) speed: f64,
    restarts: bool,
}

impl Default for PlayOptions {
    fn default() -> Self {
        Self { fade: None, speed: 1.0, restarts: true }
    }
}

impl PlayOptions {
    /// Fades for so long, in place of the entry's or the animator's `fadeDuration`. Zero cuts.
    pub fn fade(self, length: Time) -> Self {
        Self { fade: Some(length.max(Time::ZERO)), ..self }
    }

    /// Sets the clip seconds for each game second: 1 by default. Below 0 it plays from its end.
    pub fn speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }

    /// If the clip is the animator's own already, only sets its speed. Safe to ask on every step.
    pub fn unless_playing(self) -> Self {
        Self { restarts: false, ..self }
    }
}

/// One playing of a clip. Its instants are on the animator's clock.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Play {
    clip: usize,
    playhead: Anchor,
    start: Time,
    fade: Time,
}

/// What some lanes of a field held before the clips that are fading over them.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Beneath {
    path: Arc<str>,
    field: Arc<str>,
    lanes: ComponentMask,
    value: Value,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct OwnClips {
    /// The animator's clock against game time. It is paused while the animator is driven.
    clock: Anchor,
    /// Oldest first.
    plays: SmallVec<[Play; 1]>,
    pub pose_beneath: Option<Pose>,
    fields_beneath: Vec<Beneath>,
}

impl Default for OwnClips {
    fn default() -> Self {
        Self {
            clock: Anchor::new(Time::ZERO, Time::ZERO, 1.0),
            plays: SmallVec::new(),
            pose_beneath: None,
            fields_beneath: Vec::new(),
        }
    }
}

/// A clip's index, the time within it, and its weight over those before it.
type Shown = (usize, Time, f64);

impl Play {
    fn shown(&self, clips: &ClipSet, now: Time) -> Shown {
        let (clip, time) = (&clips.clips()[self.clip], self.playhead.time_at(now));
        let time = match clip.looping() {
            Some(false) => time.clamp(Time::ZERO, clip.duration()),
            _ => clip.looped(time),
        };
        (self.clip, time, (now - self.start).fraction_of(self.fade).clamp(0.0, 1.0))
    }
}

impl OwnClips {
    /// The index of the clip that was last asked for.
    pub fn latest(&self) -> Option<usize> {
        self.plays.last().map(|play| play.clip)
    }

    /// The index of each clip that shows, oldest first.
    pub fn clips(&self) -> impl Iterator<Item = usize> {
        self.plays.iter().map(|play| play.clip)
    }

    /// Gives each of its [`clips`](Self::clips) a new index, or forgets it.
    pub fn renumber(&mut self, mut indices: impl Iterator<Item = Option<usize>>) {
        self.plays.retain(|play| indices.next().flatten().map(|clip| play.clip = clip).is_some());
    }

    pub fn set_running(&mut self, game_time: Time, is_running: bool) {
        self.clock = self.clock.with_rate(game_time, f64::from(is_running));
    }

    pub fn play(&mut self, clips: &ClipSet, clip: usize, options: PlayOptions, game_time: Time) {
        let (now, speed) = (self.clock.time_at(game_time), options.speed);
        let kept = self.plays.last_mut().filter(|last| last.clip == clip && !options.restarts);
        if let Some(Play { playhead, .. }) = kept {
            if playhead.rate() != speed {
                // A clip that has stopped at one end must turn round there, not far beyond it.
                let mut time = playhead.time_at(now);
                if clips.clips()[clip].looping() == Some(false) {
                    time = time.clamp(Time::ZERO, clips.clips()[clip].duration());
                }
                *playhead = Anchor::new(now, time, speed);
            }
            return;
        }
        // One that has had no time to fade in has never shown.
        self.plays.retain(|play| play.start < now || play.fade == Time::ZERO);
        if self.plays.len() >= MAX_PLAYS {
            self.plays.remove(0);
            self.plays[0].fade = Time::ZERO;
        }
        let entry = &clips.clips()[clip];
        let first = if speed < 0.0 { entry.duration() } else { Time::ZERO };
        let (playhead, fade) =
            (Anchor::new(now, first, speed), options.fade.unwrap_or(entry.fade()));
        if self.clock.rate() == 0.0 && fade == Time::ZERO {
            self.plays.clear();
        }
        self.plays.push(Play { clip, playhead, start: now, fade });
    }

    /// The only clip that shows, and the time within it. `None` during a fade.
    pub fn alone(&self, clips: &ClipSet, game_time: Time) -> Option<(usize, Time)> {
        let [play] = &*self.plays else { return None };
        let (clip, time, weight) = play.shown(clips, self.clock.time_at(game_time));
        let is_settled = self.pose_beneath.is_none() && self.fields_beneath.is_empty();
        (weight == 1.0 && is_settled).then_some((clip, time))
    }

    /// Writes the mix of its clips, and forgets those that have been faded over.
    pub fn show_fade(&mut self, world: &mut World, entity: Entity, clips: &ClipSet) {
        let now = self.clock.time_at(world.clock.game_time());
        // A clip stops where a later one has covered it, so what it leaves is the same at any step size.
        let (mut shown, mut until) = (SmallVec::<[Shown; 4]>::new(), now);
        for play in self.plays.iter().rev() {
            shown.push(play.shown(clips, until));
            until = until.min(play.start + play.fade);
        }
        shown.reverse();
        let whole = self.plays.iter().rposition(|play| play.start + play.fade <= now);
        let covered = whole.unwrap_or(0);
        if let Some(skeleton) = world.get_mut::<Skeleton>(entity) {
            self.show_pose(skeleton, clips, &shown, covered);
        }
        self.show_fields(world, entity, clips, &shown, covered);
        self.plays.drain(..covered);
        if whole.is_some() && self.plays.len() == 1 {
            self.pose_beneath = None;
            self.fields_beneath.clear();
        }
    }

    /// The first `covered` of `shown` become part of what lies beneath the others.
    fn show_pose(
        &mut self,
        skeleton: &mut Skeleton,
        clips: &ClipSet,
        shown: &[Shown],
        covered: usize,
    ) {
        let beneath = self.pose_beneath.get_or_insert_with(|| skeleton.pose());
        let push = |pose: &mut Pose, shown: &[Shown]| {
            for &(clip, time, weight) in shown {
                if clips.clips()[clip].keyframes().is_none() {
                    pose.push_layer(weight as f32, [PoseSample::new(clip, time, 1.0)]);
                }
            }
        };
        push(beneath, &shown[..covered]);
        skeleton.change_pose(|pose| {
            pose.clone_from(beneath);
            push(pose, &shown[covered..]);
        });
    }

    fn show_fields(
        &mut self,
        world: &mut World,
        entity: Entity,
        clips: &ClipSet,
        shown: &[Shown],
        covered: usize,
    ) {
        let channels =
            |clip: usize| clips.clips()[clip].keyframes().map_or(&[][..], |it| it.channels());
        let all = || shown.iter().flat_map(|&(clip, ..)| channels(clip));
        for channel in all() {
            if !self.fields_beneath.iter().any(|beneath| beneath.is_under(channel)) {
                let (path, field) = (channel.path().into(), channel.property().field_name().into());
                let (lanes, value) = (ComponentMask::NONE, Value::Unset);
                self.fields_beneath.push(Beneath { path, field, lanes, value });
            }
        }
        self.fields_beneath.retain_mut(|beneath| {
            let Some(channel) = all().find(|channel| beneath.is_under(channel)) else {
                return false;
            };
            let field = channel.property().whole();
            let Ok(target) = world.resolve(Some(entity), &beneath.path) else { return true };
            let Some(mut current) = field.get(world, target) else { return true };
            let (mut value, mut written) = (current.clone(), ComponentMask::NONE);
            std::mem::take(&mut beneath.lanes).copy(&beneath.value, &mut value);
            for (index, &(clip, time, weight)) in shown.iter().enumerate() {
                if index == covered {
                    beneath.value.assign(&value);
                }
                let (mut own, mut lanes) = (value.clone(), ComponentMask::NONE);
                for channel in channels(clip).iter().filter(|channel| beneath.is_under(channel)) {
                    channel.apply(time, &mut own);
                    lanes = lanes | channel.property().lanes();
                }
                if lanes != ComponentMask::NONE {
                    if value == Value::Unset
                        && let Some(posed) = field.while_unset(world, target, None)
                    {
                        value = Value::Number(posed.into());
                    }
                    value.blend(&own, weight);
                }
                written = written | lanes;
                if index >= covered {
                    beneath.lanes = beneath.lanes | lanes;
                }
            }
            written.copy(&value, &mut current);
            field.set(world, target, &current);
            beneath.lanes != ComponentMask::NONE
        });
    }
}

impl Beneath {
    fn is_under(&self, channel: &ClipChannel) -> bool {
        *self.path == *channel.path() && *self.field == *channel.property().field_name()
    }
}
