//! Finding the next thing to happen in a tree of players.

use cueline_engine::Time;

use super::{Id, Life, Players, Side};
use crate::compile::{Edge, EdgeKind, Phase};

/// What a player does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Edge(Edge),
    /// It reaches the end of a lap, or of its clip.
    Limit,
    /// Going backward, it comes to where this child ended.
    Revive(Id),
    /// Going backward, it comes to the end of this span, whose child another clip has.
    Reclaim(u32),
}

/// The next thing to happen within a player, which may be a step of one of its children.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Due {
    /// The player that takes the step, and the step's time in that player's timeline.
    pub player: Id,
    pub time: Time,
    pub step: Step,
    /// When it is for the player that was asked, and its place within that instant.
    pub at: Time,
    pub(super) order: Order,
}

/// A step's place within its instant: its phase, its track and its item.
pub(super) type Order = (Phase, u32, u32);

impl Due {
    /// A step of the player that was asked.
    #[inline]
    fn own(player: Id, time: Time, step: Step, order: Order) -> Self {
        Self { player, time, step, at: time, order }
    }

    #[inline]
    fn limit(player: Id, time: Time) -> Self {
        Self::own(player, time, Step::Limit, (Phase::Limit, 0, 0))
    }
}

impl Players {
    /// Where a player's present lap ends, and whether that is the end of its clip too.
    #[inline]
    pub fn limit(&self, id: Id) -> (Time, bool) {
        let player = &self[id];
        let lap_end = if player.backward { Time::ZERO } else { player.timeline.duration() };
        let Some(link) = &player.link else { return (lap_end, false) };
        let exit = link.window.exit(self[link.parent].backward).1 - player.lap_start();
        if player.is_sooner(lap_end, exit) { (lap_end, false) } else { (exit, true) }
    }

    /// The next thing to happen within a live player.
    #[inline]
    pub fn next(&self, id: Id) -> Due {
        let player = &self[id];
        let (limit, _) = self.limit(id);
        let own = match player.ahead().first() {
            Some(edge) if !player.is_sooner(limit, edge.time) => {
                Due::own(id, edge.time, Step::Edge(*edge), (edge.phase, edge.track, edge.index))
            }
            _ => Due::limit(id, limit),
        };
        if player.children.is_bare() { own } else { self.next_among_children(id, own) }
    }

    fn next_among_children(&self, id: Id, own: Due) -> Due {
        let player = &self[id];
        let from_live =
            self.foremost_children(id).into_iter().map(|child| self.lift(child, self.next(child)));
        let children = player.children.values().take_while(|_| player.backward);
        let ended = children.filter(|&&child| self[child].life == Life::Ended);
        let revivals = ended.filter_map(|&child| {
            let link = self[child].link.as_ref()?;
            let (time, order) =
                (link.window.end.min(player.time), (Phase::Begin, link.track, link.span));
            (link.window.start <= player.time).then_some(Due::own(
                id,
                time,
                Step::Revive(child),
                order,
            ))
        });
        let ousted = player.children.ousted().iter().take_while(|_| player.backward);
        let reclaims = ousted.map(|(&span, &end)| {
            let order = (Phase::Begin, player.span(span).track, span);
            Due::own(id, end.min(player.time), Step::Reclaim(span), order)
        });
        // On a tie the child goes first: its last events come before the edge that closes its clip.
        let is_first = |one: &Due, other: &Due| {
            player.is_sooner(one.at, other.at) || one.at == other.at && one.order <= other.order
        };
        from_live
            .chain(revivals)
            .chain(reclaims)
            .fold(own, |first, due| if is_first(&due, &first) { due } else { first })
    }

    /// What is due within a child, as its parent sees it.
    pub(super) fn lift(&self, id: Id, due: Due) -> Due {
        let child = &self[id];
        let Some(link) = &child.link else { return due };
        let parent = &self[link.parent];
        let (exit, _) = link.window.exit(parent.backward);
        let is_exit = due.player == id && due.step == Step::Limit && self.limit(id).1;
        let at = match () {
            _ if is_exit => exit,
            _ if due.at == child.time => link.parent_time,
            _ => link.window.parent_time(child.lap_start() + due.at),
        };
        let at = if parent.is_sooner(at, parent.time) { parent.time } else { at };
        let phase = match due.step {
            _ if at == exit => Phase::End,
            Step::Edge(Edge { kind: EdgeKind::Hold | EdgeKind::Flow, .. })
                if due.order.0 == Phase::Flow =>
            {
                Phase::Flow
            }
            _ => Phase::Begin,
        };
        Due { at, order: (phase, link.track, link.span), ..due }
    }

    /// The next step of any child, however deep, that ends (or, if `wraps` count, wraps) at this
    /// player's present time. Whoever moves the player away lets these finish first.
    pub fn next_closing(&self, id: Id, wraps: bool) -> Option<Due> {
        self[id].live.iter().find_map(|&child| {
            let (limit, is_exit) = self.limit(child);
            let closing = self.lift(child, Due::limit(child, limit));
            let due = if closing.at == self[id].time && (is_exit || wraps) {
                self.next(child)
            } else {
                self.next_closing(child, wraps)?
            };
            Some(self.lift(child, due))
        })
    }

    /// Brings the player whose step is due, and those around it, to that step's instant.
    #[inline]
    pub fn arrive(&mut self, due: &Due) {
        let phase = match due.step {
            Step::Edge(edge) => edge.phase,
            Step::Limit => Phase::Limit,
            Step::Revive(_) | Step::Reclaim(_) => Phase::Begin,
        };
        let (mut id, mut seen) = (due.player, Due { at: due.time, order: (phase, 0, 0), ..*due });
        loop {
            let outer = self[id].parent().map(|parent| (parent, self.lift(id, seen)));
            let player = &mut self[id];
            player.move_on(seen.at);
            player.side = player.side.max(Side::from(seen.order.0));
            let Some(outer) = outer else { return };
            player.link.iter_mut().for_each(|link| link.parent_time = outer.1.at);
            (id, seen) = outer;
        }
    }
}
