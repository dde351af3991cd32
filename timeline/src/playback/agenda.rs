//! What is due in each child of a player that has many, so that an event need not ask them all.

use std::cell::RefCell;
use std::collections::BTreeSet;

use cueline_engine::Time;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::next::Order;
use super::{Id, Players};

/// Up to so many live children are simply all asked.
const FEW: usize = 8;

/// By parent. It is only a cache, and is brought up to date as it is read.
#[derive(Default)]
pub(super) struct Agendas(RefCell<FxHashMap<Id, Agenda>>);

#[derive(Default)]
struct Agenda {
    soonest_first: BTreeSet<((Time, Order), Id)>,
    entries: FxHashMap<Id, (Time, Order)>,
    /// The children that may have changed since they were entered.
    changed: FxHashSet<Id>,
}

impl Agendas {
    #[inline]
    pub fn is_empty(&mut self) -> bool {
        self.0.get_mut().is_empty()
    }

    pub fn note_change(&mut self, parent: Id, child: Id) {
        self.0.get_mut().entry(parent).and_modify(|agenda| _ = agenda.changed.insert(child));
    }

    pub fn remove(&mut self, parent: Id) {
        self.0.get_mut().remove(&parent);
    }
}

impl Players {
    /// Some of a player's live children, among which is the one whose step comes first.
    pub(super) fn foremost_children(&self, id: Id) -> SmallVec<[Id; FEW]> {
        let player = &self[id];
        // It is taken out, since the children may have agendas of their own.
        let agenda = self.agendas.0.borrow_mut().remove(&id);
        if player.live.len() <= FEW || player.backward {
            return player.live[..].into();
        }
        let all = || Agenda { changed: player.live.iter().copied().collect(), ..Agenda::default() };
        let mut agenda = agenda.unwrap_or_else(all);
        for child in std::mem::take(&mut agenda.changed) {
            if let Some(old) = agenda.entries.remove(&child) {
                agenda.soonest_first.remove(&(old, child));
            }
            if self.get(child).is_some_and(|it| it.is_live() && it.parent() == Some(id)) {
                let due = self.lift(child, self.next(child));
                agenda.entries.insert(child, (due.at, due.order));
                agenda.soonest_first.insert(((due.at, due.order), child));
            }
        }
        // Rounding may leave some behind their parent. Those count as due now, in another order.
        let late = agenda.soonest_first.iter().take_while(|it| it.0.0 < player.time).count();
        let foremost = agenda.soonest_first.iter().take(late + 1).map(|it| it.1).collect();
        self.agendas.0.borrow_mut().insert(id, agenda);
        foremost
    }
}
