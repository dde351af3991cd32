//! The tree of playheads.

use cueline_engine::animation::Animator;
use cueline_engine::{Entity, Time, World};

use super::{Lane, Weight, lanes_with};
use crate::compile::{Nest, Span, Timeline};
use crate::director::DirectorState;
use crate::playback::{Id, Looping};
use crate::sequencer::Sequencer;
use crate::tracks::animation::clip_weights;

/// One timeline and its playhead: a director's own, or one that a sub-director clip plays.
#[derive(Clone, Copy)]
pub struct Player<'a> {
    world: &'a World,
    sequencer: &'a Sequencer,
    id: Id,
}

/// The outermost directors that are showing their timelines, oldest first: those that have started
/// or been scrubbed, and have not finished or been stopped. A paused one counts.
pub fn players(world: &World) -> Vec<Player<'_>> {
    let Some(sequencer) = crate::sequencer::sequencer(world) else { return Vec::new() };
    let transports = &sequencer.players.transports;
    let mut roots: Vec<_> =
        transports.iter().map(|(id, _)| id).filter(|&id| sequencer.players[id].is_live()).collect();
    roots.sort_unstable_by_key(|&id| transports[id].order);
    roots.into_iter().map(|id| Player { world, sequencer, id }).collect()
}

impl<'a> Player<'a> {
    /// The entity that it plays on, from which its targets are found.
    pub fn entity(self) -> Entity {
        self.sequencer.states[self.id].entity
    }

    /// What it plays.
    pub fn timeline(self) -> &'a Timeline {
        &self.sequencer.players[self.id].timeline
    }

    /// Its playhead, in its own timeline's time.
    pub fn time(self) -> Time {
        self.sequencer.players.time_at(self.id, self.world.clock().now())
    }

    /// Whether its outermost director is playing, paused or held.
    pub fn state(self) -> DirectorState {
        let players = &self.sequencer.players;
        let transport = &players.transports[players[self.id].root];
        match (transport.hold, transport.playing) {
            (Some(_), _) => DirectorState::Held,
            (None, true) => DirectorState::Playing,
            (None, false) => DirectorState::Paused,
        }
    }

    /// Whether it is going backward.
    pub fn is_reversed(self) -> bool {
        self.sequencer.players[self.id].backward
    }

    /// Whether its outermost director loops with no limit of laps.
    pub fn is_endless(self) -> bool {
        let players = &self.sequencer.players;
        let transport = &players.transports[players[self.id].root];
        transport.looping != Looping::Once && transport.laps.is_none()
    }

    /// The timelines that its sub-director clips are playing now, in track order.
    pub fn children(self) -> impl DoubleEndedIterator<Item = Player<'a>> {
        self.sequencer.players[self.id].live.iter().map(move |&id| Self { id, ..self })
    }

    /// Its timeline's tracks, in order. Each call builds them anew.
    pub fn lanes(self) -> Vec<Lane> {
        let tracks = &self.sequencer.states[self.id].tracks;
        let child_of = |span: &Span, nest: &Nest| match &nest.timeline {
            Some(timeline) => self.world.assets().get(timeline),
            None => {
                let target = tracks.get(span.track as usize)?.target?;
                let director = *self.sequencer.by_entity.get(&target)?;
                Some(self.sequencer.players[director].timeline.clone())
            }
        };
        let mut lanes = lanes_with(self.timeline(), child_of);
        lanes.iter_mut().zip(tracks).for_each(|(lane, track)| lane.is_on = track.is_on);
        lanes
    }

    /// The blocks that one of its [`lanes`](Self::lanes) shows now, the outgoing before the
    /// incoming. There are none unless that is an animation track which is on and has an animator.
    pub fn weights(self, lane: usize) -> Vec<Weight> {
        let weights = || {
            let track = self.sequencer.states[self.id].tracks.get(lane).filter(|it| it.is_on)?;
            let animator = self.world.get::<Animator>(track.target?)?;
            let time = self.sequencer.players.sample_time(self.id, self.world.clock().now());
            clip_weights(&*self.timeline().tracks.get(lane)?.kind, animator.clips(), time)
        };
        weights().unwrap_or_default()
    }
}

impl std::fmt::Debug for Player<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Player")
            .field("entity", &self.entity())
            .field("time", &self.time())
            .finish_non_exhaustive()
    }
}
