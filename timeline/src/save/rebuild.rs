//! From records to a sequencer that plays the saved texts, in a world whose entities are in place.
//!
//! An item that its text no longer gives, as when a kind of track has left the game, is left out.

use std::sync::Arc;

use cueline_engine::{Time, World};
use rustc_hash::FxHashMap;

use super::address::track_index;
use super::records::*;
use crate::compile::{ItemIndex, ItemKey, Role, Timeline};
use crate::director::{Director, bounded_speed};
use crate::playback::{ClipClock, Id, Life, RecentHold, Transport, Window};
use crate::sequencer::{DirectorRecord, ItemClock, Open, Renewal, Sequencer, TrackState};
use crate::stack::SavedChannel;

struct Rebuild<'a> {
    sequencer: Sequencer,
    timelines: &'a [Arc<Timeline>],
    roots: Vec<Id>,
    /// By the number of the director, and of the player within it.
    ids: FxHashMap<(usize, usize), Id>,
}

impl Sequencer {
    pub(super) fn rebuild(
        mut self,
        world: &mut World,
        saved: Saved,
        timelines: &[Arc<Timeline>],
    ) -> Self {
        self.serial = saved.serial;
        let mut rebuild =
            Rebuild { sequencer: self, timelines, roots: Vec::new(), ids: FxHashMap::default() };
        saved.directors.iter().for_each(|director| rebuild.add_director(world, director));
        for (number, director) in saved.directors.iter().enumerate() {
            for (at, player) in director.players.iter().enumerate() {
                rebuild.add_player(world, (number, at), player);
            }
        }
        for (number, director) in saved.directors.iter().enumerate() {
            rebuild.link_transport(number, &director.transport);
        }
        rebuild.restore_properties(world, saved.ledger);

        let Rebuild { mut sequencer, roots, .. } = rebuild;
        saved.contested.iter().for_each(|&number| sequencer.contests.add_loser(roots[number]));
        sequencer.active.go_on_presenting(world, &saved.presenting);
        sequencer.update_directors(world, saved.undirected);
        roots.iter().for_each(|&root| sequencer.find_dependencies(world, root));
        for root in roots {
            // The voices may have changed since, even if no timeline has.
            let leads = sequencer.leads(world, root);
            sequencer.remap_time(world, root);
            sequencer.retime(world, root);
            sequencer.keep_leads(world, leads);
            sequencer.update_timelines(world, root);
        }
        sequencer
    }
}

impl Rebuild<'_> {
    fn add_director(&mut self, world: &mut World, saved: &SavedDirector) {
        let (this, own, kept) = (&mut self.sequencer, &saved.players[0], &saved.transport);
        let timeline = self.timelines[own.timeline].clone();
        let hold = |&SavedHold { at, run, released }| RecentHold { at, run, released };
        let transport = Transport {
            order: saved.order,
            enabled: world.is_enabled(saved.carrier),
            horizon: if kept.anchor.rate() < 0.0 { Time::ZERO } else { timeline.duration() },
            anchor: kept.anchor,
            pacing: kept.pacing.clone(),
            speed: bounded_speed(kept.speed),
            clock: kept.clock,
            looping: kept.looping,
            laps: kept.laps,
            laps_done: kept.laps_done,
            manual_now: kept.manual_now,
            start_order: kept.start_order,
            playing: kept.playing,
            started: kept.started,
            setting_off: kept.setting_off,
            short: kept.short,
            flipped: kept.flipped,
            chaining: kept.chaining,
            recent_holds: kept.recent_holds.iter().map(hold).collect(),
            ..Transport::default()
        };
        let root = this.players.add_root(timeline, own.time, transport);
        let done_early = saved.done_early.iter().filter_map(|(timeline, done)| {
            let timeline = &self.timelines[*timeline];
            let item = match done {
                Done::Marker(item) => ItemIndex::Point(item.point(timeline)?),
                Done::Instance(item) => ItemIndex::Span(item.span(timeline)?),
                Done::Hold(item) => ItemIndex::Flow(item.flow(timeline)?),
            };
            Some((timeline.clone(), item))
        });
        let component = Director::new(saved.first.clone());
        let mut record = DirectorRecord {
            is_passing: saved.is_passing,
            is_authored: saved.is_authored,
            bindings: saved.bindings.clone(),
            refuses_conflicts: saved.refuses_conflicts,
            is_wanted: saved.is_wanted,
            selected_option: saved.selected_option,
            muted: saved.muted[..].into(),
            warned: saved.warned[..].into(),
            ..DirectorRecord::new(saved.carrier, component.settings.clone())
        };
        // Its faults were reported before it was saved.
        record.dependencies.are_known = true;
        saved.waits.iter().for_each(|(wait, marker)| this.waits.add(root, *wait, marker.clone()));
        done_early.for_each(|item| this.done_early.add(root, item));
        this.directors.insert(root, Box::new(record));
        this.add_state(world, root, own.entity, Some(root));
        world.insert(saved.carrier, component);
        this.tie_to_component(world, root);
        self.roots.push(root);
    }

    fn add_player(&mut self, world: &mut World, number: (usize, usize), saved: &SavedPlayer) {
        let (root, timeline) = (self.roots[number.0], &self.timelines[saved.timeline]);
        let clip = saved.clip.as_ref();
        let id = clip.map_or(Some(root), |clip| self.add_child(world, number.0, saved, clip));
        let Some(id) = id else { return self.note_loss(root) };
        self.ids.insert(number, id);
        let this = &mut self.sequencer;
        this.players.set_life(id, saved.life);
        this.note_lingering(id);

        let player = &mut this.players[id];
        player.backward = saved.backward;
        player.relocate(timeline.clamp(saved.time), saved.side);
        player.cursor += saved.met.min(player.edges_here().1.len() as u32);
        [player.passed, player.passed_before_turn] =
            [saved.passed, saved.passed_before_turn].map(|it| Some(it?.point(timeline)?.into()));
        for &(item, end) in &saved.ousted {
            item.span(timeline).into_iter().for_each(|span| player.children.note_ousted(span, end));
        }

        let state = &mut this.states[id];
        (state.is_told, state.cast) = (saved.is_told, saved.cast.clone());
        state.spent = saved.spent.iter().filter_map(|item| item.point(timeline)).collect();
        state.tracks.resize(timeline.tracks.len(), TrackState::default());
        for &(track, target, is_on, is_reported) in &saved.tracks {
            if let Some(track) = track_index(timeline, track) {
                state.tracks[track] = TrackState { target, author: None, is_on, is_reported };
                state.sign_track_early(world, timeline, track);
            }
        }
        // So that the scene tells of the entities that its targets wait for.
        timeline.tracks.iter().for_each(|track| world.seek(&track.target));
        saved.cast.filled().for_each(|(_, entity)| world.seek_entity(entity));
        state.open = saved.open.iter().filter_map(|open| open.rebuild(timeline)).collect();
        state.open.sort_by_key(|open| open.span);
        state.open.dedup_by_key(|open| open.span);
        for (open, clock) in state.open.iter().filter_map(|it| Some((it, it.clock.as_ref()?))) {
            let track = timeline.spans[open.span as usize].track;
            this.active.insert(timeline.tracks[track as usize].statics, clock.key, id);
            this.players.transports[root].active_items += 1;
        }
        let is_idle = saved.life == Life::Idle;
        if state.open.len() != saved.open.len()
            || !is_idle && state.tracks.len() != saved.tracks.len()
        {
            self.note_loss(root);
        }
    }

    fn add_child(
        &mut self,
        world: &mut World,
        director: usize,
        saved: &SavedPlayer,
        clip: &SavedClip,
    ) -> Option<Id> {
        let (parent, span) = self.span_of((director, clip.parent, clip.item))?;
        let (this, timeline) = (&mut self.sequencer, self.timelines[saved.timeline].clone());
        let item = &this.players[parent].timeline.spans[span as usize];
        let (Role::Child(nest), None) = (&item.role, this.child_at(parent, span)) else {
            return None;
        };
        let window = Window::new(item, nest, timeline.duration());
        let id = this.players.add_child(parent, span, window, timeline);
        this.players[id].set_lap(clip.lap, clip.parent_time);
        let director = clip.director.map(|(driven, _)| self.roots[driven]);
        this.add_state(world, id, saved.entity, director);
        if let Some((driven, true)) = clip.director {
            this.directors[self.roots[driven]].driven_by = Some(id);
        }
        Some(id)
    }

    /// Marks a director whose records did not all apply, so that it is patched.
    fn note_loss(&mut self, root: Id) {
        self.sequencer.directors[root].renewal = Renewal::Restore;
    }

    fn span_of(&self, (director, player, item): ItemOf) -> Option<(Id, u32)> {
        let id = *self.ids.get(&(director, player))?;
        Some((id, item.span(&self.sequencer.players[id].timeline)?))
    }

    /// Gives a transport the parts that refer to items.
    fn link_transport(&mut self, director: usize, saved: &SavedTransport) {
        let (root, players) = (self.roots[director], &self.sequencer.players);
        let hold = saved.hold.and_then(|(player, item)| {
            let id = *self.ids.get(&(director, player))?;
            let index = item.flow(&players[id].timeline)?;
            players[id].flow(index).hold().map(|_| (id, index))
        });
        let clock = saved.clip_clock.as_ref().and_then(|saved| {
            let &SavedClipClock { clip, age, start, end, is_reversing, is_effect } = saved;
            let clip = self.span_of(clip)?;
            let mut leaders =
                std::iter::successors(Some(players[clip.0].root), |&it| self.sequencer.leader(it));
            let is_sound = self.sequencer.states[clip.0].find_open(clip.1).is_ok()
                && leaders.all(|it| it != root);
            is_sound.then(|| Box::new(ClipClock { clip, age, start, end, is_reversing, is_effect }))
        });
        let (timeline, this) = (players[root].timeline.clone(), &mut self.sequencer);
        (this.players.transports[root].hold, this.players.transports[root].clip_clock) =
            (hold, clock);
        this.list_clip_director(root);
        for &(item, overshoots) in &saved.branches {
            let jump = item.flow(&timeline).and_then(|index| timeline.forward_jump(index));
            jump.into_iter().for_each(|jump| this.note_branch(root, jump, overshoots));
        }
    }

    fn restore_properties(&mut self, world: &mut World, saved: Vec<SavedChannel<ItemOf>>) {
        let saved =
            saved.into_iter().map(|channel| channel.with_owners(|it| self.span_of(it))).collect();
        let (this, mut claims) = (&mut self.sequencer, FxHashMap::default());
        for (id, state) in this.states.iter() {
            for open in &state.open {
                let span = &this.players[id].timeline.spans[open.span as usize];
                if let Role::Drive = span.role {
                    let target = state.tracks[span.track as usize].target;
                    claims.insert((id, open.span), this.claims(world, (id, open.span), target).0);
                }
            }
        }
        for ((id, span), key) in this.properties.restore(world, &this.players, saved, claims) {
            if let Ok(at) = this.states[id].find_open(span) {
                this.states[id].open[at].keys.push(key);
            }
        }
    }
}

impl SavedOpen {
    fn rebuild(&self, timeline: &Timeline) -> Option<Open> {
        let (span, &Self { told, target, instance, .. }) = (self.item.span(timeline)?, self);
        let saved = self.following.as_ref().filter(|_| timeline.spans[span as usize].is_effect());
        let clock = saved.map(|&SavedFollowing { key, age, is_disabled }| {
            Box::new(ItemClock { key: ItemKey(key), age, is_disabled })
        });
        let count = timeline.spans[span as usize].sampled.as_ref().map(|others| others.len());
        let samples = self.samples.clone().filter(|it| Some(it.others.len()) == count);
        Some(Open { span, told, target, instance, keys: Default::default(), samples, clock })
    }
}
