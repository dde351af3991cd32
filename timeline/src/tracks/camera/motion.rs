//! What the game moves. A camera sees that only at the end of each step, and takes it to move
//! evenly in between.

use cueline_engine::glam::{Quat, Vec3};
use cueline_engine::time::Clock;
use cueline_engine::{Entity, Time, Transform, World};
use serde::{Deserialize, Serialize};

use super::CameraTrack;
use super::memory::{Cut, Memory};
use crate::tracks::Playhead;

/// How a damped rig trails its subject.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Lag {
    /// The game time at which its shot began.
    pub since: Option<Time>,
    /// Where the subject last was, and at what game time.
    seen: Option<(Vec3, Time)>,
    /// The mean of its velocities, in which the older count for less, and the sum of their weights.
    velocity: Vec3,
    weight: f32,
    is_accelerated: bool,
}

impl Lag {
    pub fn is_estimated(&self, clock: &Clock) -> bool {
        self.is_accelerated || self.weight == 0.0 && self.since != Some(clock.game_time())
    }

    fn see(&mut self, position: Vec3, now: Time, damping: Time) {
        let (last, then) = *self.seen.get_or_insert((position, now));
        if now > then {
            let (seconds, share) = ((now - then).as_seconds() as f32, caught(now - then, damping));
            let expected = last + self.velocity * seconds;
            self.is_accelerated |= self.weight > 0.0 && !is_near(position, expected);
            self.weight += (1.0 - self.weight) * share;
            let share = share / self.weight.max(f32::MIN_POSITIVE);
            self.velocity = self.velocity.lerp((position - last) / seconds, share);
            self.seen = Some((position, now));
        }
    }
}

/// Where a rig takes a `target` at `position` to be, in a shot that began `age` ago in game time.
pub(super) fn lag(
    world: &mut World,
    (shot, target, damping): (Cut, Entity, Time),
    position: Vec3,
    age: Time,
) -> Vec3 {
    let clock = world.clock().clone();
    let (memory, now) = (world.resource_or_default::<Memory>(), clock.game_time());
    let watched = memory.watched.iter().find(|it| *it.0 == target);
    let seen = watched.and_then(|(_, it)| if it.last.1 < now { Some(it.last) } else { it.before });
    let lag =
        memory.lags.entry((shot, target, damping), clock.now(), Lag { seen, ..Lag::default() });
    if clock.now() == clock.step_end() {
        lag.see(position, now, damping);
    }
    let since = *lag.since.get_or_insert(now - age);
    position - lag.velocity * damping.as_seconds() as f32 * caught(now - since, damping)
}

/// Where a subject was at the end of the last two steps, and at what game times. With that, a shot
/// knows its speed from its very first step.
#[derive(Serialize, Deserialize)]
pub(super) struct Watched {
    last: (Vec3, Time),
    before: Option<(Vec3, Time)>,
    speed: Option<f32>,
}

/// Notes where the subjects are that a timeline's rigs trail, now or later.
pub(super) fn watch(root: Playhead<'_>, world: &mut World) {
    let clock = world.clock().clone();
    for (playhead, track) in root.tracks::<CameraTrack>() {
        for target in track.damped.iter().filter(|_| clock.now() == clock.step_end()) {
            let Some(entity) = playhead.find(world, target) else { continue };
            let last = (world.world_transform(entity).translation.into(), clock.game_time());
            let watched = &mut world.resource_or_default::<Memory>().watched;
            let it =
                watched.entry(entity, clock.now(), Watched { last, before: None, speed: None });
            if last != it.last {
                let seconds = (last.1 - it.last.1).as_seconds() as f32;
                let speed = (seconds > 0.0).then(|| last.0.distance(it.last.0) / seconds);
                // A leap is the game putting the subject in place, and no motion.
                let is_steady =
                    speed.is_some_and(|new| it.speed.is_none_or(|old| new <= 2.0 * old));
                *it = Watched { last, before: is_steady.then_some(it.last), speed };
            }
        }
    }
}

/// The share of a gap that a damped rig closes in so long.
pub(super) fn caught(elapsed: Time, damping: Time) -> f32 {
    -libm::expm1(-elapsed.as_seconds() / damping.as_seconds()) as f32
}

/// An entity's own place at the end of the last two steps, the later one first.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Seen([Option<(Vec3, Quat, Time)>; 2]);

/// Notes where an entity is that the view depends on.
pub(super) fn see(world: &mut World, entity: Entity) {
    let (now, step_end) = (world.clock().now(), world.clock().step_end());
    let place = world.get::<Transform>(entity).map(|it| (it.position, it.rotation, now));
    let Seen(seen) = world.resource_or_default::<Memory>().seen.entry(entity, now, Seen::default());
    if now == step_end && seen[0].is_none_or(|last| last.2 < now) {
        *seen = [place, seen[0]];
    }
}

/// What `read` makes of the scene at the present instant, though the game has already moved its
/// entities to the step's end. The flag says that some of them may not have moved evenly.
pub(super) fn in_mid_step<T>(
    world: &mut World,
    root: Playhead<'_>,
    read: impl FnOnce(&mut World) -> T,
) -> (T, bool) {
    let (now, end) = (world.clock().now(), world.clock().step_end());
    let known = |world: &World| {
        let seen = world.resource::<Memory>().into_iter().flat_map(|it| it.seen.iter());
        Vec::from_iter(seen.map(|(&entity, &seen)| (entity, seen)))
    };
    let (mut moved, mut is_uneven) = (Vec::new(), false);
    for (entity, Seen([last, earlier])) in known(world) {
        let live = world.get::<Transform>(entity).map(|it| *it);
        let Some((live, last)) = live.zip(last).filter(|_| !is_timelines(world, root, entity))
        else {
            continue;
        };
        if (live.position, live.rotation) == (last.0, last.1) {
            world.catch_up_animators(entity);
        } else if now < end {
            let between = |(position, rotation, then): (Vec3, Quat, Time), at: Time| {
                let share = (at - then).fraction_of(end - then) as f32;
                (position.lerp(live.position, share), rotation.slerp(live.rotation, share))
            };
            is_uneven |=
                earlier.map(|it| between(it, last.2)).is_none_or(|(position, rotation)| {
                    !is_near(position, last.0) || !is_near(rotation * Vec3::ONE, last.1 * Vec3::ONE)
                });
            let (position, rotation) = between(last, now);
            set(world, entity, Transform { position, rotation, ..live });
            moved.push((entity, live));
        }
    }
    let answer = read(world);
    moved.into_iter().for_each(|(entity, live)| set(world, entity, live));
    (answer, is_uneven || now < end && known(world).iter().any(|(_, seen)| seen.0[0].is_none()))
}

/// Whether tracks or a pose place an entity, which is then at the present instant already.
fn is_timelines(world: &mut World, root: Playhead<'_>, entity: Entity) -> bool {
    let properties = ["transform.position", "transform.rotation"].map(|it| world.property(it).ok());
    let is_written = |it| root.value_at(world, entity, it, root.time(world)).is_some();
    world.is_socket(entity) || properties.iter().flatten().any(is_written)
}

fn set(world: &mut World, entity: Entity, transform: Transform) {
    world.get_mut(entity).into_iter().for_each(|own| *own = transform);
}

/// Within the rounding that a difference of two positions has.
fn is_near(one: Vec3, other: Vec3) -> bool {
    one.distance(other) <= 1e-4 * one.length().max(1.0)
}
