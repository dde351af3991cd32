//! Working out a director's status.

use cueline_engine::{Entity, Time, World};

use super::Sequencer;
use crate::compile::{Choice, Condition};
use crate::director::{DirectorState, Status};
use crate::events::Counters;
use crate::playback::{DirectorClock, Id, Life, Looping};
use crate::strings::Wording;

impl Sequencer {
    pub(super) fn counters(&self) -> Counters {
        Counters {
            active_directors: self.players.live_roots,
            peak_directors: self.players.peak_live_roots.max(self.counters.peak_directors),
            ..self.counters
        }
    }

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
        let hold = self.players.held_at(root);
        let options = hold.and_then(|item| item.hold()).into_iter().flat_map(|hold| &hold.options);
        let table = transport.hold.and_then(|(id, _)| self.playhead(id).strings());
        let options: Vec<_> = options
            .filter(|(_, condition)| Condition::allows(condition, world.variables()))
            .map(|(choice, _)| {
                let said =
                    Wording::plain(&*choice.text).translated(world, table, choice.id.as_deref());
                Choice { text: said.text.unwrap_or_default().to_string(), ..choice.clone() }
            })
            .collect();
        let has_ended = self.players[shown].life == Life::Ended;
        let state = match () {
            _ if has_ended && (shown != root || transport.started) => DirectorState::Finished,
            _ if hold.is_some() => DirectorState::Held,
            _ if transport.playing => DirectorState::Playing,
            _ => DirectorState::Paused,
        };
        Some(Status {
            timeline: self.players[root].timeline.clone(),
            time: self.players.time_at(shown, world.clock().now()),
            state,
            speed: transport.speed,
            is_driven: transport.driven || self.wrappers.is_led(world, entity),
            has_started: transport.started,
            is_moving: self.queue.has_due(root) || transport.moves > 0,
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
