use std::sync::Arc;

use cueline_engine::{Entity, Time, World};
use serde_json::Value;

use super::commands::{Command, Position};
use super::director::bounded_speed;
use super::sequencer::Sequencer;
use super::waits::Wait;
use crate::bind::Binding;
use crate::compile::{Choice, Condition, Timeline};
use crate::playback::{DirectorClock, Life, Looping};
use crate::strings::look_up;

/// What a director is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DirectorState {
    /// Its `playing` flag is set. It may yet be disabled, frozen, or waiting for its driver.
    Playing,
    /// Its `playing` flag is clear.
    Paused,
    /// It waits at a hold.
    Held,
    /// It has reached its end, and has stopped writing.
    Finished,
}

impl DirectorState {
    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Playing => "playing",
            Self::Paused => "paused",
            Self::Held => "held",
            Self::Finished => "finished",
        }
    }
}

/// A director as it stood when asked.
#[derive(Clone)]
#[non_exhaustive]
pub struct Status {
    /// The timeline that it plays, which `next` may have changed.
    pub timeline: Arc<Timeline>,
    /// Its playhead. A driven director's is where its driver has put it.
    pub time: Time,
    /// What it is doing.
    pub state: DirectorState,
    /// Its own speed.
    pub speed: f64,
    /// Whether another timeline drives it, so that it ignores commands.
    pub is_driven: bool,
    /// Whether its own playhead has set off since it was made or last stopped.
    pub has_started: bool,
    /// Whether its own clock is carrying it toward a next event.
    pub is_moving: bool,
    /// Whether it is on an endless loop, and has been all the way round: once along for a wrap,
    /// there and back for ping-pong.
    pub has_gone_round: bool,
    /// The name of the hold that it waits at.
    pub hold: Option<Arc<str>>,
    /// Whether that hold is the end of a line, and so lets go by itself when the voice ends.
    pub is_waiting_for_voice: bool,
    /// That hold's options whose `if` holds, in the world's language.
    pub options: Vec<Choice>,
    /// The index of the option that the game has [selected](DirectorHandle::select_option).
    pub selected_option: Option<usize>,
    /// How long its own clock has to run until its next event, unless it stands still.
    pub(crate) until_next_event: Option<Time>,
}

impl Sequencer {
    pub(super) fn status(&self, world: &World, entity: Entity) -> Option<Status> {
        let root = *self.by_entity.get(&entity)?;
        let (transport, shown) =
            (&self.players.transports[root], self.directors[root].driven_by.unwrap_or(root));
        let hold =
            transport.hold.map(|(id, index)| &self.players[id].timeline.flow[index as usize]);
        let options = hold.and_then(|item| item.hold()).into_iter().flat_map(|hold| &hold.options);
        let table = transport.hold.and_then(|(id, _)| self.strings_of(id));
        let options: Vec<_> = options
            .filter(|(_, condition)| Condition::allows(condition, world.variables()))
            .map(|(choice, _)| match look_up(world, table, choice.id.as_deref()).text {
                Some(text) => Choice { text: text.to_string(), ..choice.clone() },
                None => choice.clone(),
            })
            .collect();
        let until_release = self.release_instant(world, root).map(|end| end - world.clock().now());
        let state = match () {
            _ if self.players[shown].life == Life::Ended
                && (shown != root || transport.started) =>
            {
                DirectorState::Finished
            }
            _ if hold.is_some() => DirectorState::Held,
            _ if transport.playing => DirectorState::Playing,
            _ => DirectorState::Paused,
        };
        Some(Status {
            timeline: self.players[root].timeline.clone(),
            time: self.players.time_at(shown, world.clock().now()),
            state,
            speed: transport.speed,
            is_driven: transport.driven || crate::effects::is_led(world, entity),
            has_started: transport.started,
            is_moving: self.agenda.has_due(root) || transport.moves > 0,
            has_gone_round: transport.laps.is_none()
                && transport.laps_done > u32::from(transport.looping == Looping::PingPong),
            until_next_event: (transport.anchor.rate() != 0.0)
                .then(|| {
                    (transport.arrival(transport.horizon).0 - transport.now(world.clock().now()))
                        .max(Time::FLICK)
                })
                .or(until_release),
            hold: hold.map(|item| item.name.clone()),
            is_waiting_for_voice: self.awaited_line(root).is_some(),
            selected_option: self.directors[root].selected_option.filter(|&it| it < options.len()),
            options,
        })
    }
}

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
        super::host::give(self.world, self.entity, command);
        self
    }

    /// The entity that it is on.
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// Where it stands. `None` if it has been despawned, or was added by the action now running.
    pub fn status(&self) -> Option<Status> {
        super::host::status(self.world, self.entity)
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

    /// Cancels it, clears what a finished run left spawned, and plays from 0.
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
        let wait = Wait::new(self.world);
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
