//! From a sequencer at rest to its records.

use std::sync::Arc;

use cueline_engine::World;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::address::Address;
use super::records::*;
use crate::compile::{ItemIndex, Timeline};
use crate::playback::{ClipClock, Id, RecentHold};
use crate::sequencer::{ItemClock, Open, Sequencer};

struct Capture<'a> {
    sequencer: &'a Sequencer,
    /// The number of each player's director, and its own within that.
    numbers: FxHashMap<Id, (usize, usize)>,
    timelines: IndexMap<*const Timeline, SavedTimeline, FxBuildHasher>,
}

impl Sequencer {
    pub(super) fn capture(&self, world: &World) -> Saved {
        let mut roots: Vec<_> = self.directors.iter().map(|(root, _)| root).collect();
        roots.sort_unstable_by_key(|&root| self.players.order(root));
        let numbers = roots.iter().enumerate().flat_map(|(director, &root)| {
            let family = self.players.family(root).into_iter().enumerate();
            family.map(move |(at, id)| (id, (director, at)))
        });
        let mut capture =
            Capture { sequencer: self, numbers: numbers.collect(), timelines: IndexMap::default() };
        Saved {
            directors: roots.iter().map(|&root| capture.director(root)).collect(),
            undirected: Some(self.undirected.clone()),
            contested: self.contests.losers().iter().map(|root| capture.numbers[root].0).collect(),
            presenting: self.active.presenting(world),
            ledger: self.properties.save(|owner| capture.span_of(owner)),
            serial: self.serial,
            timelines: capture.timelines.into_values().collect(),
        }
    }
}

impl Capture<'_> {
    fn timeline(&mut self, timeline: &Arc<Timeline>) -> usize {
        let entry = self.timelines.entry(Arc::as_ptr(timeline));
        let number = entry.index();
        entry.or_insert_with(|| SavedTimeline {
            file: timeline.handle.clone(),
            text: timeline.place.text().to_owned(),
        });
        number
    }

    fn address(&self, id: Id, item: ItemIndex) -> Address {
        Address::of(&self.sequencer.players[id].timeline, item)
    }

    fn span_of(&self, (id, span): (Id, u32)) -> ItemOf {
        let (director, player) = self.numbers[&id];
        (director, player, self.address(id, ItemIndex::Span(span)))
    }

    fn director(&mut self, root: Id) -> SavedDirector {
        let (record, players) = (&self.sequencer.directors[root], &self.sequencer.players);
        let done_early = self.sequencer.done_early.of(root).iter().map(|&(ref timeline, item)| {
            let kind = match item {
                ItemIndex::Point(_) => Done::Marker,
                ItemIndex::Span(_) => Done::Instance,
                ItemIndex::Flow(_) => Done::Hold,
            };
            (self.timeline(timeline), kind(Address::of(timeline, item)))
        });
        SavedDirector {
            done_early: done_early.collect(),
            carrier: record.carrier,
            order: players.order(root),
            first: record.first.clone(),
            is_passing: record.is_passing,
            is_authored: record.is_authored,
            bindings: record.bindings.clone(),
            refuses_conflicts: record.refuses_conflicts,
            is_wanted: record.is_wanted,
            selected_option: record.selected_option,
            muted: record.muted.to_vec(),
            waits: self.sequencer.waits.on(root).to_vec(),
            warned: record.warned.to_vec(),
            transport: self.transport(root),
            players: players.family(root).into_iter().map(|id| self.player(id)).collect(),
        }
    }

    fn transport(&self, root: Id) -> SavedTransport {
        let own = &self.sequencer.players.transports[root];
        let flow = |id, index| self.address(id, ItemIndex::Flow(index));
        let hold = |&RecentHold { at, run, released }| SavedHold { at, run, released };
        let clock = |&ClipClock { clip, age, start, end, is_reversing, is_effect }| {
            SavedClipClock { clip: self.span_of(clip), age, start, end, is_reversing, is_effect }
        };
        SavedTransport {
            anchor: own.anchor,
            pacing: own.pacing.clone(),
            speed: own.speed,
            clock: own.clock,
            looping: own.looping,
            laps: own.laps,
            laps_done: own.laps_done,
            manual_now: own.manual_now,
            start_order: own.start_order,
            playing: own.playing,
            started: own.started,
            setting_off: own.setting_off,
            short: own.short,
            flipped: own.flipped,
            chaining: own.chaining,
            hold: own.hold.map(|(id, index)| (self.numbers[&id].1, flow(id, index))),
            recent_holds: own.recent_holds.iter().map(hold).collect(),
            branches: own.branches.iter().map(|it| (flow(root, it.jump), it.overshoots)).collect(),
            clip_clock: own.clip_clock.as_deref().map(clock),
        }
    }

    fn player(&mut self, id: Id) -> SavedPlayer {
        let Sequencer { players, states, directors, .. } = self.sequencer;
        let (player, state, timeline) =
            (&players[id], &states[id], self.timeline(&players[id].timeline));
        let span = |index| self.address(id, ItemIndex::Span(index));
        let point = |index| self.address(id, ItemIndex::Point(index));
        let following = |&ItemClock { key, age, is_disabled }: &_| SavedFollowing {
            key: key.0,
            age,
            is_disabled,
        };
        let open = |open: &Open| SavedOpen {
            item: span(open.span),
            told: open.told,
            target: open.target,
            instance: open.instance,
            samples: open.samples.clone(),
            following: open.clock.as_deref().map(following),
        };
        let clip = player.link.as_ref().map(|link| SavedClip {
            parent: self.numbers[&link.parent].1,
            item: self.address(link.parent, ItemIndex::Span(link.span)),
            lap: link.lap,
            parent_time: link.parent_time,
            director: state.director.and_then(|it| {
                Some((self.numbers.get(&it)?.0, directors.get(it)?.driven_by == Some(id)))
            }),
        });
        let tracks = player.timeline.tracks.iter().zip(&state.tracks);
        SavedPlayer {
            timeline,
            entity: state.entity,
            clip,
            life: player.life,
            time: player.time,
            met: player.edges_here().0.len() as u32,
            side: player.side,
            backward: player.backward,
            passed: player.passed.map(|it| point(it.into())),
            passed_before_turn: player.passed_before_turn.map(|it| point(it.into())),
            is_told: state.is_told,
            cast: state.cast.clone(),
            tracks: tracks
                .map(|(track, it)| (track.number, it.target, it.is_on, it.is_reported))
                .collect(),
            open: state.open.iter().map(open).collect(),
            spent: state.spent.iter().copied().map(point).collect(),
            ousted: player.children.ousted().iter().map(|(&at, &end)| (span(at), end)).collect(),
        }
    }
}
