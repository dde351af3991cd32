//! The evaluator: it moves playheads, and makes the world agree with them.
//!
//! [`Sequencer::work`] takes what is due in turn. [`moves`] is the one routine that moves a playhead;
//! play, seek and skip are its policies. [`reconcile`] makes the spans agree with a playhead that has been
//! put somewhere, as by a scrub.

mod active;
mod binding;
mod branches;
mod carrying;
mod children;
mod clip_clocks;
mod commands;
mod contests;
mod cosmetic;
mod departed;
mod dependencies;
mod done_early;
mod flow;
mod instances;
mod item_clock;
mod items;
mod iterations;
mod journal;
mod life;
mod limits;
mod lingering;
mod lone_markers;
mod moves;
mod pacing;
mod params;
mod patching;
mod profiling;
mod reconcile;
mod records;
mod registration;
mod rehearsal;
mod reload;
mod resource;
mod scheduling;
mod spans;
mod status;
mod steps;
mod survey;
mod sync;
mod task;
mod tracker;
mod waiting;
mod wrappers;

use std::collections::BTreeSet;

use cueline_engine::profile::Source;
use cueline_engine::{Entity, Time, World};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::active::ActiveSpans;
use self::contests::Contests;
use self::done_early::DoneEarly;
pub(crate) use self::instances::Instance;
pub(crate) use self::limits::*;
use self::lingering::Lingering;
pub(crate) use self::records::{
    DirectorRecord, ItemClock, JournalState, Open, PlayerState, Renewal, TrackState,
};
pub(crate) use self::registration::Registered;
pub(crate) use self::rehearsal::Rehearsal;
pub use self::resource::played_time;
pub(crate) use self::resource::*;
pub(crate) use self::spans::claims_of;
use self::task::Task;
use self::tracker::ChangeTracker;
pub(crate) use self::wrappers::{News, Wrappers};
use crate::director::Command;
use crate::events::{Counters, EventQueue, Outbox, Pending, Waits};
use crate::playback::{Id, Mode, Players, PlayheadCache, Slots};
use crate::stack::PropertyStack;

/// Owns every playhead. The modules within this one each add the methods for one job.
pub(crate) struct Sequencer {
    pub players: Players,
    /// For every player.
    pub states: Slots<PlayerState>,
    /// For the outermost players, of which each `Director` has one, even while it is driven.
    pub directors: Slots<Box<DirectorRecord>>,
    pub by_entity: FxHashMap<Entity, Id>,
    /// The entities that the game has taken a `Director` off, which a patch must not give back.
    pub undirected: Vec<Entity>,
    /// Hands out orders of creation and of starting, and the keys of items.
    pub serial: u64,
    pub properties: PropertyStack,
    pub active: ActiveSpans,
    pub changes: ChangeTracker,
    pub contests: Contests,
    pub done_early: DoneEarly,
    pub waits: Waits,

    // The rest is not saved: a restore works it out again, or it is empty between steps.
    queue: EventQueue,
    cache: PlayheadCache,
    lingering: Lingering,
    /// A director, and the time at which a transition of its last began.
    scene_start: Option<(Id, Time)>,
    /// What rehearsals have found since a playhead last took a step.
    rehearsed: rehearsal::Findings,
    outbox: Outbox,
    counters: Counters,
    wrappers: &'static dyn Wrappers,
    /// Directors, each after its order, that have been held since the step began.
    held: BTreeSet<(u64, Id)>,
    /// Commands in the order given, on their way to `tasks`.
    inbox: Vec<(Entity, Command)>,
    /// What is under way, innermost last. An action's commands go on top of the move that ran it.
    tasks: Vec<Task>,
    mode: Mode,
    /// How many wraps, jumps and starts carried directors have made during the present move.
    carried_turns: u32,
    /// Directors, each with its order, whose item clocks may need an update.
    unfollowed: Vec<(Id, u64)>,
    /// Directors, each with its order, that play a clip backward which has directors on its clock.
    reversing: Vec<(Id, u64)>,
    /// The entities of directors played from code that may be over.
    retiring: Vec<Entity>,
}

enum Work {
    /// The game's code is to get the first event of the outbox.
    Deliver,
    /// A director has something due at this instant.
    Play(Id, Time),
}

impl Sequencer {
    fn new(world: &mut World, wrappers: &'static dyn Wrappers) -> Self {
        Self {
            players: Players::default(),
            states: Slots::default(),
            directors: Slots::default(),
            by_entity: FxHashMap::default(),
            undirected: Vec::new(),
            serial: 0,
            properties: PropertyStack::new(world),
            active: ActiveSpans::default(),
            changes: ChangeTracker::new(world),
            contests: Contests::default(),
            done_early: DoneEarly::default(),
            waits: Waits::default(),
            queue: EventQueue::default(),
            cache: PlayheadCache::default(),
            lingering: Lingering::default(),
            scene_start: None,
            rehearsed: Default::default(),
            outbox: Outbox::default(),
            counters: Counters::default(),
            wrappers,
            held: BTreeSet::new(),
            inbox: Vec::new(),
            tasks: Vec::new(),
            mode: Mode::default(),
            carried_turns: 0,
            unfollowed: Vec::new(),
            reversing: Vec::new(),
            retiring: Vec::new(),
        }
    }

    /// Works until the game's code has to be called, or until a director is due. `None` if there is
    /// nothing left to do.
    ///
    /// The game's code runs only after this has returned, so it is never re-entered.
    #[inline(always)]
    fn work(&mut self, world: &mut World) -> Option<Work> {
        loop {
            let is_busy = self.changes.has_news(world)
                || !(self.outbox.is_empty() && self.inbox.is_empty() && self.tasks.is_empty())
                || self.is_mid_instant()
                || !(self.unfollowed.is_empty() && self.retiring.is_empty());
            if is_busy && let Some(pending) = self.finish_instant(world) {
                self.outbox.put_back(pending);
                return Some(Work::Deliver);
            }
            self.mode = Mode::default();
            if self.queue.needs_warming() {
                self.warm_caches();
            }
            let (root, instant) = self.next_due(world)?;
            world.advance_to(instant);
            let transport = &self.players.transports[root];
            if transport.hold.is_none() {
                return Some(Work::Play(root, instant));
            }
            // The span that it waits for is done.
            self.unfollowed.push((root, transport.order));
        }
    }

    /// As [`work`](Self::work), but only on what is already under way.
    #[inline(never)]
    fn finish_instant(&mut self, world: &mut World) -> Option<Pending> {
        loop {
            if !self.rehearsed.is_empty() {
                self.rehearsed.clear();
            }
            if self.changes.has_news(world) {
                world.begin_zone("follow the scene", |_| [Source::new("sequencer", "binding")]);
                self.sync(world);
                world.end_zone();
            }
            if let Some(pending) = self.outbox.pop() {
                self.prepare(world, &pending);
                return Some(pending);
            }
            while let Some((entity, command)) = self.inbox.pop() {
                self.tasks.push(Task::Command(entity, command));
            }
            match self.tasks.last() {
                Some(&Task::Move(current)) => self.advance(world, current),
                Some(Task::Command(..)) => {
                    if let Some(Task::Command(entity, command)) = self.tasks.pop() {
                        self.execute(world, entity, command);
                    }
                }
                None if self.is_mid_instant() => self.end_instant(world, None),
                None if let Some(carrier) = self.retiring.pop() => self.retire(world, carrier),
                None => {
                    self.carried_turns = 0;
                    let (root, order) = self.unfollowed.pop()?;
                    if self.exists(root, order) {
                        self.update_items(world, root);
                        self.review_awaited_span(world, root);
                    }
                }
            }
        }
    }

    /// Reads what the next directors will need. In a crowd all of it is out of the cache, and in
    /// these short loops the misses overlap, where one event after another would wait for each.
    #[inline(never)]
    fn warm_caches(&mut self) {
        let roots = self.queue.upcoming();
        let (players, transports) = (&self.players, &self.players.transports);
        let live = roots.clone().filter_map(|root| players.get(root)).filter(|it| it.is_live());
        let started = roots.clone().filter_map(|root| transports.get(root)).filter(|it| it.started);
        let tracks = roots.clone().filter_map(|root| self.states.get(root)?.tracks.first());
        std::hint::black_box(live.count() ^ started.count() ^ tracks.count());
        // The end of a lap reads more of each record.
        for root in roots.filter(|&root| players.get(root).is_some_and(|it| it.ahead().is_empty()))
        {
            let (transport, state) = (transports.get(root), self.states.get(root));
            std::hint::black_box(transport.map(|it| (it.moves, it.pacing.is_some())));
            std::hint::black_box(state.map(|it| it.turns));
        }
    }

    /// Takes the next director off the event queue, and keeps the buses' volumes moving until then.
    #[inline(always)]
    fn next_due(&mut self, world: &mut World) -> Option<(Id, Time)> {
        let sweeps = self.properties.has_moving_globals() && self.queue.is_in_step();
        let due = self.queue.pop();
        if sweeps {
            let until = due.map_or(Time::FOREVER, |(_, instant)| instant);
            self.properties.sweep_globals(world, &self.players, until);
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
        self.open_spans_where(id, |_| true)
    }

    /// The same, less the instances that are in the scene and in the journal. There may be thousands.
    fn unsettled_spans(&self, world: &World, id: Id) -> SmallVec<[u32; 16]> {
        self.open_spans_where(id, |open| {
            open.told != JournalState::Yes || open.instance.is_none() || open.is_taken(world)
        })
    }

    fn open_spans_where(&self, id: Id, is_wanted: impl Fn(&Open) -> bool) -> SmallVec<[u32; 16]> {
        let open = self.states[id].open.iter().filter(|it| is_wanted(it)).map(|open| open.span);
        let mut spans: SmallVec<_> =
            open.chain(self.players[id].children.keys().copied()).collect();
        spans.sort_unstable();
        spans
    }

    pub fn child_at(&self, id: Id, span: u32) -> Option<Id> {
        self.players[id].children.get(&span).copied()
    }
}
