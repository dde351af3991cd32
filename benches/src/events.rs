//! Events: markers, each of which goes to the journal and to an action that counts it.

use cueline_engine::actions::Action;
use cueline_engine::{Diagnostic, World};
use serde_json::{Value, json};

use crate::Simulation;
use crate::inputs::{STEP, TICKS_PER_SECOND, in_seconds, phase};
use crate::stage::Stage;

/// The length of the loop, in ticks.
pub const PERIOD: u32 = 10 * TICKS_PER_SECOND;
const MARKERS: u32 = 16;

/// When the markers fire, in ticks.
pub fn marker_times() -> impl Iterator<Item = u32> {
    (0..MARKERS).map(|index| (2 * index + 1) * PERIOD / (2 * MARKERS))
}

#[derive(Default)]
struct Counter(u64);

/// Registers the action `count`.
pub fn add_counter(world: &mut World) {
    let count = Action::new("count", |call| call.world.resource_or_default::<Counter>().0 += 1);
    world.add_action(count);
}

/// How many times `count` has run.
pub(crate) fn counted(world: &World) -> f64 {
    world.resource::<Counter>().map_or(0, |counter| counter.0) as f64
}

/// The signal track, whose markers call `count`.
pub fn track() -> Value {
    let markers: Vec<_> =
        marker_times().map(|time| json!({ "t": in_seconds(time), "action": "count" })).collect();
    json!({ "type": "signal", "markers": markers })
}

pub(crate) fn stage(size: usize) -> Result<Stage, Diagnostic> {
    let mut stage = Stage::new(|world, _| vec![counted(world)]);
    add_counter(stage.world_mut());
    stage.fill(size, &json!({ "name": "Player" }), &json!([track()]), PERIOD)
}

struct Player {
    time: u32,
    cursor: u32,
}

/// A cursor for each player. Markers are counted player by player, not in the order of their instants.
pub(crate) struct Bare {
    /// The markers, then the end of the lap.
    edges: Vec<u32>,
    players: Vec<Player>,
    count: u64,
}

impl Bare {
    pub fn new(size: usize) -> Self {
        let edges: Vec<_> = marker_times().chain([PERIOD]).collect();
        let player = |index| {
            let time = phase(index, PERIOD);
            Player { time, cursor: edges.partition_point(|&edge| edge < time) as u32 }
        };
        Self { players: (0..size).map(player).collect(), edges, count: 0 }
    }
}

impl Simulation for Bare {
    fn step(&mut self) {
        let edges = self.edges.as_slice();
        for player in &mut self.players {
            player.time += STEP;
            while player.time >= edges[player.cursor as usize] {
                if player.cursor == MARKERS {
                    (player.time, player.cursor) = (player.time - PERIOD, 0);
                } else {
                    player.cursor += 1;
                    self.count += 1;
                }
            }
        }
    }

    fn results(&self) -> Vec<f64> {
        vec![self.count as f64]
    }
}
