//! Commanding a director from code.

use std::sync::Arc;

use cueline_engine::{Entity, Time, World};
use serde_json::Value;

use crate::binding::Binding;
use crate::director::{Command, Position, Status, bounded_speed};
use crate::events::Wait;
use crate::playback::DirectorClock;

/// Commands one director.
///
/// A command takes effect at the present instant: at once, or, if it is given by an action or a
/// subscriber, as soon as that returns. A driven director ignores all but
/// [`bind`](Self::bind) and [`set_muted`](Self::set_muted).
pub struct DirectorHandle<'a> {
    pub(super) world: &'a mut World,
    pub(super) entity: Entity,
}

impl DirectorHandle<'_> {
    fn give(&mut self, command: Command) -> &mut Self {
        crate::sequencer::give(self.world, self.entity, command);
        self
    }

    /// The entity that it is on.
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// Where it stands. `None` if it has been despawned, or was added by the action now running.
    pub fn status(&self) -> Option<Status> {
        crate::sequencer::status(self.world, self.entity)
    }

    /// Lets it move. It does nothing to one that has finished.
    pub fn play(&mut self) -> &mut Self {
        self.give(Command::Play)
    }

    /// Stops its playhead where it is. It goes on showing its state.
    pub fn pause(&mut self) -> &mut Self {
        self.give(Command::Pause)
    }

    /// Cancels it, giving back all that it held, and leaves it paused at 0.
    /// It does nothing to one that has finished.
    pub fn stop(&mut self) -> &mut Self {
        self.give(Command::Stop)
    }

    /// Cancels it, clears what a finished play left spawned, and plays from 0.
    pub fn restart(&mut self) -> &mut Self {
        self.give(Command::Restart)
    }

    /// Runs to the end at once, delivering lasting markers, unless its timeline is not skippable.
    /// It stops at a hold that is required or has a variable.
    pub fn skip(&mut self) -> &mut Self {
        self.give(Command::Skip)
    }

    /// Moves to a time or a label at once. Going forward, it delivers the lasting markers on the way.
    pub fn seek(&mut self, to: impl Into<Position>) -> &mut Self {
        self.give(Command::Seek(to.into()))
    }

    /// Shows the state at a time or a label, with no journal entry and no action.
    pub fn scrub(&mut self, to: impl Into<Position>) -> &mut Self {
        self.give(Command::Scrub(to.into()))
    }

    /// Lets go of the hold of that name, or of any with `None`, and sets its variable to `value`.
    pub fn release(&mut self, name: Option<&str>, value: Option<Value>) -> &mut Self {
        self.give(Command::Release { name: name.map(str::to_owned), value })
    }

    /// Has one of [`Status::options`] shown as selected, or none. Each hold begins with none.
    pub fn select_option(&mut self, index: Option<usize>) -> &mut Self {
        self.give(Command::SelectOption(index))
    }

    /// Plays `dt` further, with all its events, if its clock is the manual one.
    pub fn advance(&mut self, dt: Time) -> &mut Self {
        self.give(Command::Advance(dt))
    }

    /// Sets its speed, within ±1,000,000. Turning a finished director round starts it again.
    pub fn set_speed(&mut self, speed: f64) -> &mut Self {
        self.give(Command::SetSpeed(bounded_speed(speed)))
    }

    /// Sets what moves its playhead from now on.
    pub fn set_clock(&mut self, clock: DirectorClock) -> &mut Self {
        self.give(Command::SetClock(clock))
    }

    /// Waits for it to finish, with whatever `next` leads to.
    pub fn wait_for_end(&mut self) -> Wait {
        self.wait(None)
    }

    /// Waits for the next marker that has this `action` or `id`, in its timeline or a nested one.
    pub fn wait_for_marker(&mut self, name: &str) -> Wait {
        self.wait(Some(name.into()))
    }

    fn wait(&mut self, marker: Option<Arc<str>>) -> Wait {
        // A game that asks anew in each frame would otherwise pile them up.
        if let Some(same) = crate::sequencer::open_wait(self.world, self.entity, marker.as_deref())
        {
            return same;
        }
        let wait = Wait::new(self.world, marker.is_some());
        self.give(Command::Wait(wait, marker));
        wait
    }

    /// Mutes or unmutes, for this director alone, the tracks that have this `id` or `name`.
    pub fn set_muted(&mut self, track: &str, muted: bool) -> &mut Self {
        self.give(Command::SetMuted { track: track.to_owned(), muted })
    }

    /// Fills a slot with an entity, or empties it.
    pub fn bind(&mut self, slot: &str, entity: Option<Entity>) -> &mut Self {
        self.give(Command::Bind { slot: slot.to_owned(), to: entity.map(Binding::Entity) })
    }
}

impl std::fmt::Debug for DirectorHandle<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("DirectorHandle").field("entity", &self.entity).finish_non_exhaustive()
    }
}
