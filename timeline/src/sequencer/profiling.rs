//! Telling a profiler what the sequencer's work is for.

use cueline_engine::World;
use cueline_engine::profile::Source;

use super::Sequencer;
use super::task::Next;
use crate::compile::{EdgeKind, Role};
use crate::playback::{Id, Players, Slots, Step};
use crate::stack::Owner;

/// Names the track of a span.
pub(super) fn source_of(
    world: &World,
    players: &Players,
    states: &Slots<super::PlayerState>,
    (id, span): Owner,
) -> Source {
    let source = track_source(players, id, players[id].span(span).track);
    source.of(world.path(states[id].entity))
}

/// By its name, or else its target, after its number in the file.
fn track_source(players: &Players, id: Id, track: u32) -> Source {
    let (timeline, track) = (players[id].timeline.name(), players[id].track(track));
    let name = track.name.as_ref().or(track.id.as_ref()).unwrap_or(&track.target);
    Source::new(&track.type_name, format!("{timeline} #{} {name}", track.number + 1).trim_end())
}

impl Sequencer {
    /// Begins the zone of what a director does next.
    #[inline]
    pub(super) fn begin_zone(&self, world: &mut World, root: Id, next: Next) {
        if world.profiler().is_none() {
            return;
        }
        let (id, edge) = match next {
            Next::Step(due) if let Step::Edge(edge) = due.step => (due.player, Some(edge)),
            Next::Step(due) => (due.player, None),
            _ => (root, None),
        };
        let deed = match edge.map(|it| (it.kind, it.index)) {
            Some((EdgeKind::Open, span))
                if matches!(self.players[id].span(span).role, Role::Spawn(_)) =>
            {
                "spawn"
            }
            Some((EdgeKind::Open, _)) => "begin",
            Some((EdgeKind::Close, _)) => "end",
            Some(_) => "fire",
            None if matches!(next, Next::Step(_)) => "finish a lap",
            None => "start",
        };
        world.begin_zone(deed, |world| {
            let own = || Source::new("sequencer", self.players[id].timeline.name());
            let source = edge.map_or_else(own, |it| track_source(&self.players, id, it.track));
            [source.of(world.path(self.states[id].entity))]
        });
    }
}
