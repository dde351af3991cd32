//! The end of a step: every playhead's time, in one pass, for the property stack to sample at.

use cueline_engine::Time;
use cueline_engine::time::Anchor;

use super::{DirectorClock, Id, Players};

/// How a playhead is read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reading {
    /// It runs with the world's clock, at a fixed offset.
    Offset,
    Anchor,
    /// It has children, or a clock or a hold of its own.
    LongWay,
}

/// All that it takes to read most playheads, packed close to the next one's.
#[derive(Clone, Copy)]
struct CachedPlayhead {
    offset: i64,
    earliest: Time,
    latest: Time,
    root: Id,
    reading: Reading,
}

/// The moving directors that write something which changes between their events.
#[derive(Default)]
pub(crate) struct PlayheadCache {
    entries: Vec<CachedPlayhead>,
    /// Parallel to `entries`.
    anchors: Vec<Anchor>,
    /// By id: its index in `entries`, and its time when last read.
    indices: Vec<Option<u32>>,
    times: Vec<Time>,
}

impl PlayheadCache {
    #[inline]
    pub fn update(&mut self, players: &Players, root: Id) {
        let player = &players[root];
        let is_sampled =
            player.timeline.is_sampled && player.is_live() && !players.stands_still(root);
        if !is_sampled && self.entries.is_empty() {
            return;
        }
        self.indices.resize(self.indices.len().max(players.id_limit()), None);
        let transport = &players.transports[root];
        let anchor = transport.anchor;
        let is_involved =
            transport.nested > 0 || transport.short || transport.clock == DirectorClock::Manual;
        let entry = CachedPlayhead {
            offset: anchor.time_at(Time::ZERO).flicks(),
            earliest: player.time.min(transport.horizon),
            latest: player.time.max(transport.horizon),
            root,
            reading: match is_involved {
                true => Reading::LongWay,
                false if anchor.rate() == 1.0 => Reading::Offset,
                false => Reading::Anchor,
            },
        };
        match (self.indices[root.0 as usize], is_sampled) {
            (Some(index), true) => {
                (self.entries[index as usize], self.anchors[index as usize]) = (entry, anchor)
            }
            (None, true) => {
                self.indices[root.0 as usize] = Some(self.entries.len() as u32);
                self.entries.push(entry);
                self.anchors.push(anchor);
            }
            (Some(index), false) => {
                self.entries.swap_remove(index as usize);
                self.anchors.swap_remove(index as usize);
                if let Some(moved) = self.entries.get(index as usize) {
                    self.indices[moved.root.0 as usize] = Some(index);
                }
                self.indices[root.0 as usize] = None;
            }
            (None, false) => {}
        }
    }

    /// The time at which to sample each live player that is sampled, by id.
    pub fn read(&mut self, players: &Players, now: Time) -> &[Time] {
        self.times.resize(players.id_limit(), Time::ZERO);
        let times = self.times.as_mut_slice();
        for (entry, anchor) in self.entries.iter().zip(&self.anchors) {
            let root = entry.root;
            let time = match entry.reading {
                Reading::Offset => Time::from_flicks(now.flicks().wrapping_add(entry.offset)),
                Reading::Anchor => anchor.time_at(now),
                Reading::LongWay => {
                    let (time, short) =
                        (players.time_at(root, now), players.transports[root].short);
                    read_tree(players, root, time, short, times);
                    continue;
                }
            };
            times[root.0 as usize] = time.max(entry.earliest).min(entry.latest);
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
