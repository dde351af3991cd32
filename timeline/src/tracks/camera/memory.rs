//! All that a camera remembers. It is about what the game does, which no playhead can tell.

use std::f32::consts::PI;

use cueline_engine::time::Clock;
use cueline_engine::{Entity, Time, World};
use serde::{Deserialize, Serialize};

use super::blend_out::BlendOut;
use super::framing::nearest;
use super::motion::{Lag, Seen, Watched};

/// A director, and the time in its outermost timeline at which a shot starts or ends.
pub(super) type Cut = (Entity, Time);

/// A resource, which snapshots keep.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Memory {
    pub blend_out: Option<BlendOut>,
    /// What `next` carried into a timeline that is still there. A scrub may bring it back.
    pub carried: Option<BlendOut>,
    /// By shot, target and damping.
    pub lags: Recent<(Cut, Entity, Time), Lag>,
    pub seen: Recent<Entity, Seen>,
    pub watched: Recent<Entity, Watched>,
    /// How long a blend out has run on through holds.
    pub held: Recent<Cut, Time>,
    /// How far a blend has to turn, by its start and whether it is a blend out.
    turns: Recent<(Cut, bool), f32>,
}

/// Values that are dropped once a whole step has not asked for them.
#[derive(Serialize, Deserialize)]
pub(super) struct Recent<K, V>(Vec<(K, V, Time)>);

impl<K, V> Default for Recent<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: PartialEq, V> Recent<K, V> {
    pub fn entry(&mut self, key: K, now: Time, first: V) -> &mut V {
        let entry = match self.0.iter().position(|it| it.0 == key) {
            Some(known) => &mut self.0[known],
            None => self.0.push_mut((key, first, now)),
        };
        entry.2 = now;
        &mut entry.1
    }

    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> {
        self.0.iter().map(|(key, value, _)| (key, value))
    }

    pub fn forget(&mut self, is_stale: impl Fn(&K) -> bool) {
        self.0.retain(|it| !is_stale(&it.0));
    }

    fn drop_unused(&mut self, clock: &Clock) {
        self.0.retain(|it| it.2 >= clock.step_end() - clock.unscaled_delta());
    }
}

pub(super) fn drop_unused(world: &mut World) {
    let (clock, memory) = (world.clock().clone(), world.resource_or_default::<Memory>());
    memory.lags.drop_unused(&clock);
    memory.seen.drop_unused(&clock);
    memory.watched.drop_unused(&clock);
    memory.held.drop_unused(&clock);
    memory.turns.drop_unused(&clock);
}

/// After a seek or a scrub. How fast the game moves a subject is still true.
pub(super) fn forget(director: Entity, world: &mut World) {
    let memory = world.resource_or_default::<Memory>();
    memory.lags.0.iter_mut().filter(|it| it.0.0.0 == director).for_each(|it| it.1.since = None);
    memory.held.forget(|cut| cut.0 == director);
    memory.turns.forget(|(cut, _)| cut.0 == director);
    memory.blend_out.take_if(|out| out.director == director);
}

/// A blend's `turn`, give or take whole turns, so that it does not change sides when the game
/// turns one of its two cameras through the heading opposite the other.
pub(super) fn unwind(world: &mut World, blend: (Cut, bool), turn: f32) -> f32 {
    let now = world.clock().now();
    let last = world.resource_or_default::<Memory>().turns.entry(blend, now, turn);
    *last = nearest(turn, *last);
    *last
}

/// Whether the view lags behind a subject whose speed has changed, or has not been measured yet; or
/// a blend has been turned the long way round. Only then can it depend on the step size.
pub(crate) fn is_estimated(world: &World) -> bool {
    let is_long = |turn: f32| turn.abs() > PI + 1e-4;
    world.resource::<Memory>().is_some_and(|memory| {
        memory.blend_out.is_some_and(|it| it.is_estimated || it.turn.is_some_and(is_long))
            || memory.turns.iter().any(|(_, &turn)| is_long(turn))
            || memory.lags.iter().any(|(_, lag)| lag.is_estimated(world.clock()))
    })
}

/// Lets what runs on the world's clock run out, as if the world had stood still for long. It
/// leaves the blend out of `except`.
pub(crate) fn come_to_rest(world: &mut World, except: Option<Entity>) {
    let Some(memory) = world.resource_mut::<Memory>() else { return };
    memory.lags.0.clear();
    if let Some(out) = memory.blend_out.as_mut().filter(|it| Some(it.director) != except) {
        out.since -= out.blend.duration;
    }
}
