//! The limit on how often a playhead may wrap, jump, start or seek, so that no step is endless.

use cueline_engine::time::Anchor;
use cueline_engine::{Diagnostic, Time, World};

use super::Sequencer;
use super::limits::{MAX_ITERATIONS, MAX_NESTED_TURNS};
use super::task::{Goal, Move, Task, TooManyIterations};
use crate::playback::{DirectorClock, Id, Policy, Side};

impl Sequencer {
    /// Counts a wrap, jump, start or seek of a player, unless it has made too many.
    pub fn count_iteration(&mut self, world: &mut World, id: Id) -> Result<(), TooManyIterations> {
        let (root, tick) = (self.players[id].root, world.clock().tick());
        let (spent, limit) = match self.tasks.last_mut() {
            Some(Task::Move(Move { goal: Goal::Age(_), .. })) => {
                self.carried_turns += 1;
                (self.carried_turns, MAX_NESTED_TURNS)
            }
            Some(Task::Move(current)) if self.mode.policy != Policy::Play => {
                current.wraps += 1;
                (current.wraps, MAX_NESTED_TURNS)
            }
            _ => {
                let own = self.states[id].turns.spend(tick);
                let nested =
                    if id == root { 0 } else { self.directors[root].nested_turns.spend(tick) };
                if own <= MAX_ITERATIONS {
                    (nested, MAX_NESTED_TURNS)
                } else {
                    (own, MAX_ITERATIONS)
                }
            }
        };
        if spent == limit + 1 {
            let message = match self.mode.policy {
                Policy::Play => format!(
                    "more than {limit} wraps, jumps, starts and seeks in one step; the rest of the step is dropped"
                ),
                _ => format!("more than {limit} wraps on the way; the rest of them are left out"),
            };
            let fault = Diagnostic::warning(message).at(self.players[id].timeline.place.clone());
            self.journal_warning(world, id, "turn-limit", fault);
        }
        self.counters.drops += u64::from(spent > limit);
        if spent <= limit { Ok(()) } else { Err(TooManyIterations) }
    }

    /// Abandons the rest of a move that has passed the iteration limit.
    pub fn cut_short(&mut self, world: &mut World, current: Move) {
        let root = current.root;
        let (player, transport) = (&self.players[root], &self.players.transports[root]);
        let (time, backward) = (player.time, player.backward);
        let place = match current.goal {
            Goal::Instant(until) => {
                let is_manual = transport.clock == DirectorClock::Manual;
                let resume = if is_manual { until } else { world.clock().step_end() };
                let transport = &mut self.players.transports[root];
                (transport.anchor, transport.setting_off) =
                    (Anchor::new(resume, time, transport.anchor.rate()), true);
                return;
            }
            Goal::Age(_) => return,
            Goal::Time(time, label) => (time, label),
            Goal::End => (if backward { Time::ZERO } else { player.timeline.duration() }, None),
        };
        if let (Goal::End, Some(laps)) = (current.goal, transport.laps) {
            self.players.transports[root].laps_done = laps;
        }
        self.put_at(world, root, place.0, place.1, Side::Across);
        if let Some(Task::Move(current)) = self.tasks.last_mut() {
            current.wraps = 0;
        }
    }
}
