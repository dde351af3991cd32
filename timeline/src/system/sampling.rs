//! The end of a step: every playhead's time, in one pass, for the ledger to sample at.

use cueline_engine::Time;
use cueline_engine::time::Anchor;

use crate::playback::{DirectorClock, Id, Players};

/// All that it takes to read one director's playhead, packed close to the next one's.
#[derive(Clone, Copy)]
struct Gauge {
    anchor: Anchor,
    earliest: Time,
    latest: Time,
    root: Id,
    /// Whether the long way is needed: it has children, or a clock or a hold of its own.
    is_involved: bool,
}

/// The directors that write something which changes between their events.
#[derive(Default)]
pub(super) struct Gauges {
    gauges: Vec<Gauge>,
    /// By id: its index in `gauges`, and its time when last read.
    indices: Vec<Option<u32>>,
    times: Vec<Time>,
}

impl Gauges {
    #[inline]
    pub fn update(&mut self, players: &Players, root: Id) {
        let player = &players[root];
        let is_sampled = player.timeline.is_sampled && player.is_live();
        if !is_sampled && self.gauges.is_empty() {
            return;
        }
        self.indices.resize(self.indices.len().max(players.id_limit()), None);
        let transport = &players.transports[root];
        let gauge = Gauge {
            anchor: transport.anchor,
            earliest: player.time.min(transport.horizon),
            latest: player.time.max(transport.horizon),
            root,
            is_involved: transport.nested > 0
                || transport.short
                || transport.clock == DirectorClock::Manual,
        };
        match (self.indices[root.0 as usize], is_sampled) {
            (Some(index), true) => self.gauges[index as usize] = gauge,
            (None, true) => {
                self.indices[root.0 as usize] = Some(self.gauges.len() as u32);
                self.gauges.push(gauge);
            }
            (Some(index), false) => {
                self.gauges.swap_remove(index as usize);
                self.gauges
                    .get(index as usize)
                    .into_iter()
                    .for_each(|moved| self.indices[moved.root.0 as usize] = Some(index));
                self.indices[root.0 as usize] = None;
            }
            (None, false) => {}
        }
    }

    /// The time at which to sample each live player that is sampled, by id.
    pub fn read(&mut self, players: &Players, now: Time) -> &[Time] {
        self.times.resize(players.id_limit(), Time::ZERO);
        for gauge in &self.gauges {
            if gauge.is_involved {
                read_tree(
                    players,
                    gauge.root,
                    players.time_at(gauge.root, now),
                    players.transports[gauge.root].short,
                    &mut self.times,
                );
            } else {
                self.times[gauge.root.0 as usize] =
                    gauge.anchor.time_at(now).max(gauge.earliest).min(gauge.latest);
            }
        }
        &self.times
    }
}

fn read_tree(players: &Players, id: Id, time: Time, short: bool, times: &mut [Time]) {
    times[id.0 as usize] = players[id].shown_time(time, short);
    for &child in &players[id].live {
        read_tree(players, child, players[child].time_under(time), short, times);
    }
}
