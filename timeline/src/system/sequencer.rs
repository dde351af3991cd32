//! The sequencer's state, and the loop that works through what is due.

use std::collections::{BTreeSet, VecDeque};

use cueline_engine::{Entity, Time, World};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::active::ActiveSpans;
use super::agenda::Agenda;
use super::changes::Changes;
use super::commands::Command;
use super::counters::Counters;
use super::moves::{Goal, Mode, Move};
use super::records::{DirectorRecord, Run};
use super::sampling::Gauges;
use super::sinks::{Pending, Sinks};
use crate::ledger::Ledger;
use crate::playback::{Id, Players, Slots};

/// Owns every playhead. The modules beside this one each add the methods for one job.
pub(crate) struct Sequencer {
    pub players: Players,
    /// For every player.
    pub runs: Slots<Run>,
    /// For the outermost players, of which each `Director` has one, even while it is driven.
    pub directors: Slots<Box<DirectorRecord>>,
    pub by_entity: FxHashMap<Entity, Id>,
    pub ledger: Ledger,
    pub agenda: Agenda,
    pub gauges: Gauges,
    pub changes: Changes,
    pub sinks: Sinks,
    /// Commands in the order given, on their way to `stack`.
    pub inbox: Vec<(Entity, Command)>,
    /// What is under way, innermost last. An action's commands go on top of the move that ran it.
    pub stack: Vec<Work>,
    pub pending: VecDeque<Pending>,
    pub mode: Mode,
    /// Directors with a clip whose child another clip has taken.
    pub contested: Vec<Id>,
    /// Whether such a child may have become free.
    pub has_vacancy: bool,
    /// Directors, each with its order, whose open spans may have to be told of a change.
    pub unfollowed: Vec<(Id, u64)>,
    /// Directors, each with its order, that play a clip backward which has directors on its clock.
    pub reversing: Vec<(Id, u64)>,
    /// The wraps, jumps and starts that directors have been carried through by the move under way.
    pub carried_turns: u32,
    /// Directors, each after its order, that have been held since the step began.
    pub held: BTreeSet<(u64, Id)>,
    /// The entities of directors played from code that may be over.
    pub retiring: Vec<Entity>,
    /// The entities that the game has taken a `Director` off, which a patch must not give back.
    pub undirected: Vec<Entity>,
    /// The entities of restored directors whose timelines are no longer in the game.
    pub orphans: Vec<Entity>,
    /// Whether any director has ever had something [done early](DirectorRecord::done_early).
    pub has_done_early: bool,
    /// How many waits there are, so that a marker need not look when there are none.
    pub waits: usize,
    /// The director whose event the game's code is being told of, with its order.
    pub delivering: Option<(Id, u64)>,
    pub counters: Counters,
    pub active: ActiveSpans,
    /// Hands out orders of creation and of starting, and the keys of items.
    pub serial: u64,
}

pub(crate) enum Work {
    Command(Entity, Command),
    Move(Move),
}

impl Sequencer {
    pub fn new(world: &mut World) -> Self {
        Self {
            players: Players::default(),
            runs: Slots::default(),
            directors: Slots::default(),
            by_entity: FxHashMap::default(),
            ledger: Ledger::new(world),
            agenda: Agenda::default(),
            gauges: Gauges::default(),
            changes: Changes::new(world),
            sinks: Sinks::default(),
            inbox: Vec::new(),
            stack: Vec::new(),
            pending: VecDeque::new(),
            mode: Mode::default(),
            contested: Vec::new(),
            has_vacancy: false,
            unfollowed: Vec::new(),
            reversing: Vec::new(),
            carried_turns: 0,
            held: BTreeSet::new(),
            retiring: Vec::new(),
            undirected: Vec::new(),
            orphans: Vec::new(),
            has_done_early: false,
            waits: 0,
            delivering: None,
            counters: Counters::default(),
            active: ActiveSpans::default(),
            serial: 0,
        }
    }

    /// Works until the game's code has to be called, or until there is nothing left to do.
    ///
    /// The game's code runs with this out of the way, so it is never re-entered.
    #[inline(always)]
    pub fn work(&mut self, world: &mut World) -> Option<Pending> {
        loop {
            let is_busy = self.changes.has_news(world)
                || !(self.pending.is_empty() && self.inbox.is_empty() && self.stack.is_empty())
                || self.is_mid_instant()
                || !(self.unfollowed.is_empty() && self.retiring.is_empty());
            if is_busy && let Some(pending) = self.finish_instant(world) {
                return Some(pending);
            }
            self.mode = Mode::default();
            if self.agenda.needs_warming() {
                self.warm_caches();
            }
            let (root, instant) = self.next_due(world)?;
            world.advance_to(instant);
            let transport = &self.players.transports[root];
            if transport.hold.is_some() {
                // The span that it waits for is done.
                self.unfollowed.push((root, transport.order));
                continue;
            }
            if let Some(pending) = self.pass_lone_marker(world, root, instant) {
                return Some(pending);
            }
            self.players.transports[root].setting_off = false;
            self.begin_move(root, Goal::Instant(instant), Mode::default());
        }
    }

    /// As [`work`](Self::work), but only on what is already under way.
    #[inline(never)]
    fn finish_instant(&mut self, world: &mut World) -> Option<Pending> {
        loop {
            if self.changes.has_news(world) {
                self.absorb(world);
            }
            if let Some(pending) = self.pending.pop_front() {
                self.prepare(world, &pending);
                return Some(pending);
            }
            while let Some((entity, command)) = self.inbox.pop() {
                self.stack.push(Work::Command(entity, command));
            }
            match self.stack.last() {
                Some(&Work::Move(current)) => self.advance(world, current),
                Some(Work::Command(..)) => {
                    if let Some(Work::Command(entity, command)) = self.stack.pop() {
                        self.obey(world, entity, command);
                    }
                }
                None if self.is_mid_instant() => self.end_instant(world, None),
                None if let Some(carrier) = self.retiring.pop() => self.retire(world, carrier),
                None => {
                    self.carried_turns = 0;
                    let (root, order) = self.unfollowed.pop()?;
                    if self.exists(root, order) {
                        self.update_followers(world, root);
                        self.mind_awaited_span(world, root);
                    }
                }
            }
        }
    }

    /// Reads what the next directors will need. In a crowd all of it is out of the cache, and in
    /// these short loops the misses overlap, where one event after another would wait for each.
    #[inline(never)]
    fn warm_caches(&mut self) {
        let roots = self.agenda.upcoming();
        let mut sum = roots
            .clone()
            .filter(|&root| self.players.get(root).is_some_and(|it| it.is_live()))
            .count();
        sum ^= roots
            .clone()
            .filter(|&root| self.players.transports.get(root).is_some_and(|it| it.started))
            .count();
        let runs = roots.filter_map(|root| self.runs.get(root));
        std::hint::black_box(sum ^ runs.map(|run| run.tracks.len()).sum::<usize>());
    }

    /// Takes the next director off the agenda, and keeps the buses' volumes moving until then.
    #[inline(always)]
    fn next_due(&mut self, world: &mut World) -> Option<(Id, Time)> {
        let sweeps = self.ledger.has_moving_globals() && self.agenda.is_in_step();
        let due = self.agenda.pop();
        if sweeps {
            let until = due.map_or(Time::FOREVER, |(_, instant)| instant);
            self.ledger.sweep_globals(world, &self.players, until);
        }
        due
    }

    /// Whether the director that had this id and this order of creation is still here.
    #[inline]
    pub fn exists(&self, root: Id, order: u64) -> bool {
        self.players.transports.get(root).is_some_and(|transport| transport.order == order)
    }

    /// The open spans and the children of a player, in track order.
    pub fn open_spans(&self, id: Id) -> SmallVec<[u32; 16]> {
        let open = self.runs[id].open.iter().map(|open| open.span);
        let mut spans: SmallVec<_> =
            open.chain(self.players[id].children.keys().copied()).collect();
        spans.sort_unstable();
        spans
    }

    pub fn child_at(&self, id: Id, span: u32) -> Option<Id> {
        self.players[id].children.get(&span).copied()
    }
}
