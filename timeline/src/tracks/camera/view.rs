//! Which shot has the camera, and what it shows.
//!
//! A view is worked out from the active shots and their playheads, so it is the same however they
//! got there. Only damping and a blend out have a memory.

use cueline_engine::glam::{Affine3A, Vec3};
use cueline_engine::properties::Value;
use cueline_engine::scene::{Camera, View};
use cueline_engine::screen::Screen;
use cueline_engine::{Entity, Time, Transform, World};

use super::rig::Set;
use super::{Blend, CameraTrack, Framing, Shot, Source};
use crate::tracks::{ActiveItem, ItemKey, Passage, Playhead, Playheads, TrackContext};

/// Blends that begin within blends count this deep.
const MAX_DEPTH: usize = 8;

type ActiveShot<'a> = ActiveItem<'a, CameraTrack>;

/// The resource that holds what the camera remembers. A scrub, a seek or a load clears it, so the
/// view then snaps.
#[derive(Default)]
struct Memory {
    blend_out: Option<BlendOut>,
    lagging: Vec<Lag>,
}

#[derive(Clone, Copy)]
struct BlendOut {
    from: Framing,
    blend: Blend,
    since: Time,
    is_on_game_time: bool,
    director: Entity,
    /// The keys of the shot that ended, and of the newest that was active then.
    ended: ItemKey,
    newest: ItemKey,
}

/// Where a damped rig takes a target to be.
struct Lag {
    /// The entity that the shot plays on, the shot's address, the target and the damping.
    owner: (Entity, usize, Entity, Time),
    position: Vec3,
    /// In game time.
    updated: Time,
    is_used: bool,
}

impl BlendOut {
    fn of(world: &World) -> Option<Self> {
        world.resource::<Memory>()?.blend_out
    }

    fn elapsed(&self, world: &World) -> Time {
        let clock = world.clock();
        (if self.is_on_game_time { clock.game_time() } else { clock.now() }) - self.since
    }

    /// `to`, under what is left of the blend, if one is under way.
    fn over(world: &World, to: Framing) -> Framing {
        let blend = |out: Self| Some(out.from.blend(to, out.blend.progress(out.elapsed(world))?));
        Self::of(world).and_then(blend).unwrap_or(to)
    }
}

/// Whether the view depends on more than the playheads: on damping, or on a blend out.
pub(crate) fn is_lagging(world: &World) -> bool {
    world.resource::<Memory>().is_some_and(|it| it.blend_out.is_some() || !it.lagging.is_empty())
}

pub(super) fn forget(director: Option<Entity>, world: &mut World) {
    let memory = world.resource_or_default::<Memory>();
    memory.lagging.clear();
    memory.blend_out.take_if(|out| director.is_none_or(|it| it == out.director));
}

/// Sets the view that takes the place of the game's own, if there is one.
pub(super) fn present(playheads: Playheads<'_>, world: &mut World) {
    let out = BlendOut::of(world).filter(|out| out.blend.progress(out.elapsed(world)).is_some());
    world.resource_or_default::<Memory>().blend_out = out;
    let framing = match topmost(world, playheads.active()) {
        Some(shot) => {
            let framing = frame(world, &shot, shot.playhead.time(world), None, 0);
            // A shot that lay beneath the one that ended stands in for the game's view.
            let was_beneath = out.is_some_and(|out| shot.key <= Some(out.newest));
            framing.map(|to| if was_beneath { BlendOut::over(world, to) } else { to })
        }
        None => out.and_then(|_| frame_of_game(world)),
    };
    world
        .resource_or_default::<Memory>()
        .lagging
        .retain_mut(|lag| std::mem::take(&mut lag.is_used));
    world.resource_or_default::<Screen>().shot = framing.map(|framing| framing.view);
}

/// Begins the blend out of a shot that ends, if it has the camera.
pub(super) fn begin_blend_out(context: &mut TrackContext<'_>) {
    let TrackContext { ref mut world, playhead, key, passage, .. } = *context;
    let active = playhead.all().active();
    let newest = active.iter().filter_map(|it| it.key).fold(key, Ord::max);
    let Some(shot) = topmost(world, active).filter(|it| it.key == Some(key)) else { return };
    // A shot that lay beneath one which has just ended was never seen.
    if BlendOut::of(world).is_some_and(|out| out.elapsed(world) == Time::ZERO && key < out.ended) {
        return;
    }
    let (blend, is_on_game_time) = (shot.written().blend_out, playhead.is_on_game_time());
    let (time, root_time) = (playhead.time(world), playhead.root().time(world));
    let is_seen = passage != Passage::Sought && blend.duration > Time::ZERO;
    let from = is_seen.then(|| frame(world, &shot, time, Some(root_time), 0)).flatten();
    let since = if is_on_game_time { world.clock().game_time() } else { world.clock().now() };
    let director = playhead.director();
    world.resource_or_default::<Memory>().blend_out = from.map(|from| BlendOut {
        from,
        blend,
        since,
        is_on_game_time,
        director,
        ended: key,
        newest,
    });
}

/// What showed just before `start` of a playing timeline, as it looks now.
pub(crate) fn view_before(world: &mut World, playhead: Playhead<'_>, start: Time) -> Option<View> {
    frame_before(world, playhead, start, None, 1).map(|framing| framing.view)
}

impl<'a> ActiveShot<'a> {
    fn written(&self) -> &'a Shot {
        &self.track.shots[self.item]
    }
}

/// The last of `shots` that can be shown.
fn topmost<'a>(world: &mut World, shots: Vec<ActiveShot<'a>>) -> Option<ActiveShot<'a>> {
    shots.into_iter().rfind(|shot| {
        !shot.playhead.is_disabled(world)
            && shot.written().targets().all(|target| shot.playhead.find(world, target).is_some())
    })
}

/// What a shot shows at `time` of its own timeline, its blend included. `past` is the outermost
/// timeline's time then, unless that is the present.
fn frame(
    world: &mut World,
    shot: &ActiveShot<'_>,
    time: Time,
    past: Option<Time>,
    depth: usize,
) -> Option<Framing> {
    let (written, start) = (shot.written(), shot.range.start);
    let mut scene = SceneAt { world, shot, past };
    let mut framing = match &written.camera {
        Source::Entity(target) => scene.view_of(target)?.into(),
        Source::Rig(rig) => rig.framing(time, &mut scene)?,
    };
    if let Some(weight) = written.blend.progress(time - start).filter(|_| depth < MAX_DEPTH)
        && let Some(from) = frame_before(world, shot.playhead, start, past, depth + 1)
    {
        framing = from.blend(framing, weight);
    }
    if let Some(shake) = &written.shake {
        framing.shake(|view| shake.apply(time, view));
    }
    Some(framing)
}

/// What showed just before `start`, as it looks at `past` or now: the shot of that instant, held
/// once it has ended; else another director's; else the game's view.
fn frame_before(
    world: &mut World,
    playhead: Playhead<'_>,
    start: Time,
    past: Option<Time>,
    depth: usize,
) -> Option<Framing> {
    let before = playhead.root_time(start) - Time::FLICK;
    let Some(shot) = topmost(world, playhead.active_at(before)) else {
        let mut others = playhead.all().active();
        others.retain(|it| depth < MAX_DEPTH && it.playhead.director() != playhead.director());
        return match topmost(world, others) {
            // Its own blend must not lead back here.
            Some(other) => frame(world, &other, other.playhead.time(world), None, MAX_DEPTH),
            None => frame_of_game(world),
        };
    };
    let (present, last) =
        (playhead.root().time(world), shot.playhead.root_time(shot.range.end) - Time::FLICK);
    let within =
        |at| Some((at, shot.playhead.local_time(at).filter(|it| shot.range.contains(it))?));
    let (at, time) =
        within(past.unwrap_or(present).min(last).max(before)).or_else(|| within(before))?;
    frame(world, &shot, time, Some(at).filter(|&at| at != present), depth)
}

/// The game's own view, under whatever is blending back to it.
fn frame_of_game(world: &World) -> Option<Framing> {
    world.main_view().map(|view| BlendOut::over(world, view.into()))
}

/// The scene as one shot sees it: now, or at an earlier time of its outermost timeline.
struct SceneAt<'a> {
    world: &'a mut World,
    shot: &'a ActiveShot<'a>,
    past: Option<Time>,
}

impl SceneAt<'_> {
    /// What tracks gave a property at the earlier time, if they are writing it.
    fn past_value(&mut self, entity: Entity, property: &str) -> Option<Value> {
        let (past, property) = (self.past?, self.world.property(property).ok()?);
        self.shot.playhead.value_at(self.world, entity, &property, past)
    }

    fn matrix(&mut self, entity: Entity) -> Affine3A {
        let Some(mut local) = self.world.get::<Transform>(entity).map(|it| *it) else {
            return Affine3A::IDENTITY;
        };
        for (name, part) in
            [("transform.position", &mut local.position), ("transform.scale", &mut local.scale)]
        {
            if let Some(Value::Vec3(earlier)) = self.past_value(entity, name) {
                *part = earlier;
            }
        }
        let rotation = self.past_value(entity, "transform.rotation").and_then(|it| it.rotation());
        local.rotation = rotation.unwrap_or(local.rotation);
        self.world.parent(entity).map_or(Affine3A::IDENTITY, |parent| self.matrix(parent))
            * local.to_affine()
    }

    fn view_of(&mut self, target: &str) -> Option<View> {
        let entity = self.shot.playhead.find(self.world, target)?;
        let pose = Transform::from_affine(self.matrix(entity));
        let fov = match self.past_value(entity, "camera.fov") {
            Some(Value::Number(fov)) => Camera::clamp_fov(fov as f32),
            _ => self.world.get::<Camera>(entity).map_or(Camera::default().fov, |it| it.fov),
        };
        Some(View::new(pose.position, pose.rotation, fov))
    }
}

impl Set for SceneAt<'_> {
    fn space(&mut self) -> Affine3A {
        self.matrix(self.shot.playhead.entity())
    }

    fn locate(&mut self, target: &str, damping: Time) -> Option<Vec3> {
        let entity = self.shot.playhead.find(self.world, target)?;
        let position = Vec3::from(self.matrix(entity).translation);
        if damping == Time::ZERO {
            return Some(position);
        }
        let shot = std::ptr::from_ref(self.shot.written()).addr();
        let (owner, now) =
            ((self.shot.playhead.entity(), shot, entity, damping), self.world.clock().game_time());
        let lagging = &mut self.world.resource_or_default::<Memory>().lagging;
        let lag = match lagging.iter().position(|lag| lag.owner == owner) {
            Some(known) => &mut lagging[known],
            None => lagging.push_mut(Lag { owner, position, updated: now, is_used: true }),
        };
        if self.past.is_none() {
            let left = (-(now - lag.updated).fraction_of(damping)).exp();
            (lag.position, lag.updated) = (position.lerp(lag.position, left as f32), now);
        }
        lag.is_used = true;
        Some(lag.position)
    }
}
