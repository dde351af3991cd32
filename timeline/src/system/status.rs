//! What a director is doing, as the game is told of it.

use std::sync::Arc;

use cueline_engine::{Entity, Time, World};

use super::sequencer::Sequencer;
use crate::compile::{Choice, Condition, Timeline};
use crate::playback::{DirectorClock, Id, Life, Looping};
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
#[derive(Clone, Debug)]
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
    pub(crate) has_gone_round: bool,
    /// The name of the hold that it waits at.
    pub hold: Option<Arc<str>>,
    /// That hold's timeline, and its index among the flow items there.
    pub(crate) held_at: Option<(Arc<Timeline>, u32)>,
    /// Whether that hold is the end of a line, and so lets go by itself when the voice ends.
    pub is_waiting_for_voice: bool,
    /// Whether it takes its time from a clip, and waits at a hold that a skip of that would pass.
    pub(crate) is_held_in_passing: bool,
    /// That hold's options whose `if` holds, in the world's language.
    pub options: Vec<Choice>,
    /// The index of the option that the game has [selected](crate::DirectorHandle::select_option).
    pub selected_option: Option<usize>,
    /// How long its own clock has to run until its next event, unless it stands still.
    pub(crate) until_next_event: Option<Time>,
}

impl Sequencer {
    /// How long a director's own clock has to run until its next event, unless it stands still.
    pub(super) fn until_next_event(&self, world: &World, root: Id) -> Option<Time> {
        let (transport, now) = (&self.players.transports[root], world.clock().now());
        if transport.anchor.rate() == 0.0 {
            return self.release_instant(world, root).map(|end| end - now);
        }
        let own = transport.arrival(transport.horizon).0 - transport.now(now);
        // On the manual clock, nothing else would stop at the events of the directors that it carries.
        let carried = (transport.clock == DirectorClock::Manual && transport.anchor.rate() > 0.0)
            .then(|| Some(self.until_carried_event(root)?.divided(transport.anchor.rate())));
        Some(carried.flatten().map_or(own, |it| it.min(own)).max(Time::FLICK))
    }

    pub(super) fn status(&self, world: &World, entity: Entity) -> Option<Status> {
        let root = *self.by_entity.get(&entity)?;
        let (transport, shown) =
            (&self.players.transports[root], self.directors[root].driven_by.unwrap_or(root));
        let hold =
            transport.hold.map(|(id, index)| &self.players[id].timeline.flow[index as usize]);
        let options = hold.and_then(|item| item.hold()).into_iter().flat_map(|hold| &hold.options);
        let table = transport.hold.and_then(|(id, _)| self.playhead(id).strings());
        let options: Vec<_> = options
            .filter(|(_, condition)| Condition::allows(condition, world.variables()))
            .map(|(choice, _)| match look_up(world, table, choice.id.as_deref()).text {
                Some(text) => Choice { text: text.to_string(), ..choice.clone() },
                None => choice.clone(),
            })
            .collect();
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
            until_next_event: self.until_next_event(world, root),
            hold: hold.map(|item| item.name.clone()),
            held_at: transport.hold.map(|(id, index)| (self.players[id].timeline.clone(), index)),
            is_held_in_passing: transport.clip_clock.is_some()
                && hold.and_then(|item| item.hold()).is_some_and(|it| !it.stops_a_skip()),
            is_waiting_for_voice: self.awaited_span(root).is_some(),
            selected_option: self.directors[root].selected_option.filter(|&it| it < options.len()),
            options,
        })
    }
}
