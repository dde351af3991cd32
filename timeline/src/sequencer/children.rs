//! The players of sub-director clips.

use std::sync::Arc;

use cueline_engine::{Diagnostic, Entity, World};
use rustc_hash::FxHashMap;

use super::Sequencer;
use super::limits::*;
use super::records::JournalState;
use super::task::{Entry, Outcome, Scope};
use crate::compile::{Nest, Passage, Role, Timeline};
use crate::playback::{Id, Life, Side, Stand, Window};

/// What a clip plays, and where.
struct Casting {
    entity: Entity,
    timeline: Arc<Timeline>,
    director: Option<Id>,
}

impl Sequencer {
    /// Gives a clip its child. One that can have none for now is noted as open, to be tried again.
    pub(super) fn open_child(&mut self, world: &mut World, id: Id, index: u32, entry: Entry) {
        self.players[id].children.forget_ousted(index);
        let timeline = self.players[id].timeline.clone();
        let span = &timeline.spans[index as usize];
        let Role::Child(nest) = &span.role else { return };
        if entry == Entry::Placed && !self.players[id].covers(span, false) {
            return;
        }
        self.note_open(id, index, JournalState::Yes);
        let Some(target) = self.retarget(world, id, span.track) else { return };
        let casting = self.cast_child(world, id, nest, target).unwrap_or_else(|(code, why)| {
            let fault = Diagnostic::warning(why).with_outcome("the clip is ignored");
            self.warn(world, id, code, fault.at(nest.place.clone()));
            None
        });
        let Some(Casting { entity, timeline, director }) = casting else { return };
        let window = Window::new(span, nest, timeline.duration());
        let is_live =
            entry == Entry::Edge || self.players.stand(id, &window, false) == Stand::Within;
        if director.is_some_and(|director| {
            !self.take_director(world, director, (id, index), &window, is_live)
        }) {
            if !is_live {
                self.players[id].children.note_ousted(index, window.end);
            }
            return;
        }
        let child = self.players.add_child(id, index, window, timeline);
        self.add_state(world, child, entity, director);
        self.bind(world, child);
        if self.refuse_for_slot(world, child) {
            return self.discard(world, child);
        }
        self.close(world, id, index, Passage::Played);
        director.into_iter().for_each(|director| self.directors[director].driven_by = Some(child));
        self.report_lost_targets(world, child);
        self.players.set_life(child, if is_live { Life::Live } else { Life::Ended });
        let side = if entry == Entry::Edge { Side::Across } else { self.players[id].side };
        self.place_child(world, child, side);
        self.open_active(world, child, Scope::ALL);
    }

    /// `Ok(None)` if its timeline failed to load, which has been reported.
    fn cast_child(
        &self,
        world: &World,
        id: Id,
        nest: &Nest,
        entity: Entity,
    ) -> Result<Option<Casting>, (&'static str, String)> {
        let (timeline, director) = match (&nest.timeline, self.by_entity.get(&entity)) {
            (Some(handle), _) => (world.assets().get(handle), None),
            (None, Some(&director)) => {
                (Some(self.players[director].timeline.clone()), Some(director))
            }
            (None, None) => {
                let path = world.path(entity);
                let why = format!("`{path}` has no director, and the clip names no `timeline`");
                return Err(("no-director", why));
            }
        };
        let Some(timeline) = timeline else { return Ok(None) };
        let plays_it = |outer: Id| {
            self.states[outer].entity == entity
                && Arc::ptr_eq(&self.players[outer].timeline, &timeline)
        };
        let runs_itself =
            director.is_some_and(|director| self.players[director].life != Life::Idle);
        if runs_itself || self.players.lineage(id).any(plays_it) {
            let (name, path) = (timeline.name(), world.path(entity));
            return Err(("cycle", format!("playing `{name}` on `{path}` would close a cycle")));
        }
        if self.players.lineage(id).count() > MAX_DEPTH {
            let why = format!("directors are nested deeper than the limit of {MAX_DEPTH}");
            return Err(("depth-limit", why));
        }
        if self.players[id].root == id
            && descendants(world, &timeline, 0, &mut FxHashMap::default()) > MAX_NESTED_PLAYERS
        {
            let why = format!(
                "`{}` would play more than the limit of {MAX_NESTED_PLAYERS} nested timelines",
                timeline.name()
            );
            return Err(("depth-limit", why));
        }
        let transport = self.players.transport_of(id);
        for (count, limit, whose, what) in [
            (transport.live_nested, MAX_LIVE_NESTED_PLAYERS, "one director", " playing at once"),
            (transport.nested, MAX_NESTED_PLAYERS, "one director", ""),
            (self.players.nested, MAX_NESTED_PLAYERS_IN_WORLD, "the world", ""),
        ] {
            if count >= limit {
                let why =
                    format!("{whose} has more than the limit of {limit} nested timelines{what}");
                return Err(("depth-limit", why));
            }
        }
        Ok(Some(Casting { entity, timeline, director }))
    }

    /// Decides whether a clip gets a director that another may have, and undoes the other if so.
    ///
    /// A clip that is playing beats one that has ended. Of two that are playing, the first in
    /// depth-first order wins; of two that have ended, the last to end.
    fn take_director(
        &mut self,
        world: &mut World,
        director: Id,
        (id, index): (Id, u32),
        window: &Window,
        is_live: bool,
    ) -> bool {
        let Some(holder) = self.directors[director].driven_by else { return true };
        let Some((parent, span)) = self.players[holder].clip() else { return true };
        let (root, holder_root, is_holder_live) =
            (self.players[id].root, self.players[holder].root, self.players[holder].is_live());
        let rank =
            |id: Id, span| (self.players.transport_of(id).order, self.players.route(id, span));
        let is_first = rank(id, index) < rank(parent, span);
        let wins = match (is_live, is_holder_live) {
            (true, true) => is_first,
            (false, false) => {
                let end = self.players.outermost_time(id, window.end.min(self.players[id].time));
                let holder_end = self.players.end_time(holder);
                // A clip of no length plays after one that ends there.
                let is_empty = |it: &Window| it.start == it.end;
                let its = self.players[holder].link.as_ref().is_some_and(|it| is_empty(&it.window));
                root == holder_root && (end, is_empty(window), is_first) > (holder_end, its, false)
            }
            _ => is_live,
        };
        let loser = if wins { holder_root } else { root };
        self.contests.add_loser(loser);
        if wins {
            if holder_root != root {
                self.catch_up(world, holder_root);
            } else {
                // Only the players on the way to an event are brought to its instant.
                self.players.move_on(root, self.players[root].time);
            }
            let had_vacancy =
                self.contests.has_vacancy || !self.players[holder].children.is_empty();
            let end = self.players[holder].link.as_ref().map(|link| link.window.end);
            self.take_child_away(world, holder, Outcome::End);
            if let Some(end) = end.filter(|_| !is_holder_live) {
                self.players[parent].children.note_ousted(span, end);
            }
            self.contests.has_vacancy = had_vacancy;
            if holder_root != root {
                self.retime(world, holder_root);
            }
        }
        self.directors[director].is_wanted |= is_holder_live;
        wins
    }

    /// Undoes a child but leaves its clip open, so that the clip tries again for a child later.
    pub(super) fn take_child_away(&mut self, world: &mut World, child: Id, outcome: Outcome) {
        let clip = self.players[child].clip();
        self.undo(world, child, outcome);
        if let Some((parent, span)) = clip {
            self.note_open(parent, span, JournalState::Yes);
        }
    }

    pub(super) fn place_child(&mut self, world: &World, child: Id, side: Side) {
        self.players.place(child, if self.players[child].is_live() { side } else { Side::After });
        self.stop_short_of_wrap(child);
        self.stop_short_of_hold(world, child);
    }

    /// Makes a child that exists agree with its parent's playhead.
    pub(super) fn reconcile_child(
        &mut self,
        world: &mut World,
        child: Id,
        is_on: bool,
        moved: bool,
    ) {
        let Some(link) = &self.players[child].link else { return };
        let (is_live, side) = (self.players[child].is_live(), self.players[link.parent].side);
        let stand = self.players.stand(link.parent, &link.window, is_live);
        match (if is_on { stand } else { Stand::Ahead }, is_live) {
            (Stand::Ahead, _) => self.undo(world, child, Outcome::End),
            (Stand::Within, false) => self.revive_child(world, child, side),
            (Stand::Within, true) if moved => {
                self.place_child(world, child, side);
                self.close_inactive(world, child, Scope::MOVED);
            }
            (Stand::Past, _) if moved || is_live => {
                self.conclude(world, child, Outcome::End);
                self.place_child(world, child, Side::After);
                self.set_life(world, child, Life::Ended);
                self.close_inactive(world, child, Scope::MOVED);
            }
            _ => self.close_inactive(world, child, Scope::ALL),
        }
    }

    /// Starts an ended child again, from where its parent now is. The caller opens its spans.
    pub(super) fn revive_child(&mut self, world: &mut World, child: Id, side: Side) {
        self.set_life(world, child, Life::Live);
        self.states[child].is_told = false;
        self.states[child].spent.clear();
        self.place_child(world, child, side);
        self.close_inactive(world, child, Scope::MOVED);
    }

    /// Tries again each clip of a player, or of those within it, that has no child.
    pub(super) fn retry_children(&mut self, world: &mut World, id: Id) {
        // Two clips of one child would hand it back and forth for ever, as each in turn was ended.
        if self.players[id].is_closing {
            return;
        }
        for span in self.unsettled_spans(world, id) {
            match self.child_at(id, span) {
                Some(child) => self.retry_children(world, child),
                None if self.states[id].find_open(span).is_ok() => {
                    self.open_child(world, id, span, Entry::Placed)
                }
                None => {}
            }
        }
    }

    /// Lets clips take the directors that they were denied, now that some may be free.
    pub(super) fn fill_vacancies(&mut self, world: &mut World) {
        for root in self.contests.losers().to_vec() {
            if self.players[root].is_live() {
                self.catch_up(world, root);
                self.retry_children(world, root);
                self.announce(world, root);
                self.retime(world, root);
            }
        }
    }
}

/// How many timelines are sure to be played within `timeline`, counted from the files alone, so
/// that an explosion is refused before it costs anything.
fn descendants(
    world: &World,
    timeline: &Timeline,
    depth: usize,
    counted: &mut FxHashMap<*const Timeline, u32>,
) -> u32 {
    let is_child = |&index: &u32| matches!(timeline.spans[index as usize].role, Role::Child(_));
    if depth > MAX_DEPTH || !timeline.distinct_spans.iter().any(is_child) {
        return 0;
    }
    if let Some(&count) = counted.get(&std::ptr::from_ref(timeline)) {
        return count;
    }
    // Noted first, so that a cycle adds nothing.
    counted.insert(timeline, 0);
    let mut count = 0u32;
    for span in &timeline.spans {
        let track = &timeline.tracks[span.track as usize];
        if let Role::Child(nest) = &span.role
            && !track.muted
            && track.condition.is_none()
            && let Some(child) = nest.timeline.as_ref().and_then(|it| world.assets().get(it))
        {
            let within = descendants(world, &child, depth + 1, counted);
            count = count.saturating_add(within).saturating_add(1);
        }
    }
    counted.insert(timeline, count);
    count
}
