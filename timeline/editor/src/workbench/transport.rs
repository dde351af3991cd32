//! The playhead: scrubs and previews.

use cueline_engine::{Time, World};
use cueline_timeline::effects::{EffectState, Effects};
use cueline_timeline::{DirectorState, Sequencing, Status};
use serde_json::Value;

use super::Workbench;
use crate::outline::is_effect;

impl Workbench {
    /// Where the playhead is, in the time of the timeline being edited.
    pub fn playhead(&self) -> Time {
        self.playhead
    }

    /// Poses the scene at a time, silently and with no action. It ends a preview, and undoes it.
    pub fn scrub(&mut self, time: Time) {
        (self.playhead, self.is_playing) = (time, false);
        self.refresh();
    }

    /// Previews from the playhead, or from the start if that is at the end: with sound and actions,
    /// while the scene's other directors stand still. An effect goes round and round.
    pub fn play(&mut self) {
        self.settle();
        let range = self.loop_range.clone().unwrap_or(Time::ZERO..self.duration());
        if !range.contains(&self.playhead) {
            self.scrub(range.start);
        }
        self.is_playing = !self.levels.is_empty();
        self.pose();
    }

    /// Halts a preview where it is.
    pub fn pause(&mut self) {
        self.is_playing = false;
    }

    /// Whether a preview is running.
    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    /// Moves the playhead by a time, onto a frame.
    pub(crate) fn nudge(&mut self, by: Time) {
        self.playhead += by;
        self.scrub(self.frame());
    }

    /// Has a preview go round from the playhead on, or up to it.
    pub(crate) fn loop_at_playhead(&mut self, is_start: bool) {
        let (time, whole) = (self.frame(), Time::ZERO..self.duration());
        let within = |range: std::ops::Range<Time>| {
            if is_start { time..range.end } else { range.start..time }
        };
        let mut ranges = [self.loop_range.take(), Some(whole)].into_iter().flatten().map(within);
        self.loop_range = ranges.find(|it| !it.is_empty());
    }

    /// Shows the scene at another time to `look`, and leaves all as it was. `None` during a preview.
    pub(crate) fn glimpse<T>(&mut self, time: Time, look: impl FnOnce(&World) -> T) -> Option<T> {
        let (driver, level) =
            (self.stage.driver.filter(|_| !self.stage.is_spent)?, self.levels.last()?);
        let stamp = self.stage.stamp;
        self.stage.scrub(driver, level.to_outer(time));
        let seen = look(self.world());
        self.pose();
        self.stage.stamp = stamp;
        Some(seen)
    }

    pub(crate) fn duration(&self) -> Time {
        let Some((timeline, level)) = self.timeline().zip(self.levels.last()) else {
            return Time::ZERO;
        };
        let played = || self.stage.loaded(&level.file).map(|it| it.duration());
        timeline
            .has_auto_duration()
            .then(played)
            .flatten()
            .unwrap_or_else(|| timeline.duration())
            .max(Time::ZERO)
    }

    pub(crate) fn frame_length(&self) -> Time {
        self.timeline().map_or(Time::FLICK, |it| it.frame_rate().frame_start(1))
    }

    /// The playhead, on a frame.
    pub(crate) fn frame(&self) -> Time {
        self.timeline().map_or(self.playhead, |it| it.nearest_frame(self.playhead))
    }

    pub(crate) fn status(&self) -> Option<Status> {
        self.world().director_status(self.stage.driver?)
    }

    /// Lets a preview go on from a hold.
    pub(crate) fn release(&mut self, value: Option<Value>) {
        let driver = self.stage.driver.and_then(|it| self.stage.world_mut().director(it));
        driver.into_iter().for_each(|mut director| _ = director.release(None, value.clone()));
    }

    pub(super) fn pose(&mut self) {
        self.playhead = self.playhead.clamp(Time::ZERO, self.duration());
        let (Some(outermost), Some(level)) = (self.levels.first(), self.levels.last()) else {
            self.is_playing = false;
            return;
        };
        let (driver, time) = (outermost.entity, level.to_outer(self.playhead));
        match (self.is_playing, self.stage.is_spent) {
            (true, true) => {}
            (true, false) => {
                self.tell_story();
                self.stage.start_preview(driver, time);
            }
            (false, _) => {
                self.tell_story();
                self.stage.scrub(driver, time);
            }
        }
    }

    pub(super) fn advance_preview(&mut self, dt: Time) {
        if !self.is_playing {
            return;
        }
        self.stage.step(dt);
        let duration = self.duration();
        // Once its `next` has begun, a director's time is that of another timeline.
        let is_own =
            |status: &Status| self.stage.has_loaded(&self.levels[0].file, &status.timeline);
        let running = self.status().filter(|it| it.state != DirectorState::Finished && is_own(it));
        let time = running.zip(self.levels.last()).map(|(status, level)| level.to_own(status.time));
        self.playhead = time.unwrap_or(duration).clamp(Time::ZERO, duration);
        if is_effect(self.scene()) {
            self.restart_drained_effect();
        } else if let Some(range) = self.loop_range.clone().filter(|it| self.playhead >= it.end) {
            self.scrub(range.start);
            self.play();
        } else {
            self.is_playing = time.is_some_and(|time| time <= duration);
        }
    }

    fn restart_drained_effect(&mut self) {
        let owner = self.stage.driver.and_then(|it| self.world().parent(it));
        let Some(mut effect) = owner.and_then(|it| self.stage.world_mut().effect(it)) else {
            return;
        };
        if !matches!(effect.state(), Some(EffectState::Playing | EffectState::Draining)) {
            effect.restart();
        }
    }
}
