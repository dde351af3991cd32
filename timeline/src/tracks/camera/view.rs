//! Which shot has the camera, and what it shows.
//!
//! A view is worked out from the active shots and their playheads, so it is the same however they
//! got there.

use cueline_engine::scene::View;
use cueline_engine::screen::Screen;
use cueline_engine::{Time, World};

use super::blend_out::{BlendOut, Tail};
use super::memory::{self, Memory};
use super::scene::{Places, SceneAt};
use super::{ActiveShot, CameraTrack, Framing, Source, carried, motion};
use crate::tracks::{Playhead, Playheads};

/// Blends that begin within blends count this deep.
const MAX_DEPTH: usize = 8;

/// Sets the view that takes the place of the game's own, if there is one.
pub(super) fn present(playheads: Playheads<'_>, world: &mut World) {
    for root in playheads.lingering() {
        motion::watch(root, world);
        carried::follow_playhead(root, world);
    }
    let shot = topmost(world, playheads.active());
    let mut out = BlendOut::of(world);
    // A shot that lay beneath the one that ended stands in for the game's view.
    let is_out = out.is_some_and(|out| shot.as_ref().is_none_or(|shot| shot.key <= out.newest));
    if let Some(out) = out.as_mut().filter(|_| is_out) {
        let to = match &shot {
            Some(shot) => frame_at(world, shot, None, 0),
            None => world.main_view().map(Framing::from),
        };
        to.iter().for_each(|to| out.follow(to));
    }
    world.resource_or_default::<Memory>().blend_out = out;
    let tail = playheads.lingering().rev().find_map(|root| Tail::at(world, root, root.time(world)));
    let tail = tail.filter(|tail| shot.as_ref().is_none_or(|shot| tail.leads_to(shot)));
    let root = tail.as_ref().map(Tail::root);
    let beneath = |world: &mut World, past: Option<Time>| match &shot {
        Some(shot) => {
            let is_own = root.is_some_and(|it| it.director() == shot.playhead.director());
            let framing = frame_at(world, shot, past.filter(|_| is_own), 0);
            framing.map(|to| if is_out { BlendOut::over(world, to) } else { to })
        }
        None => frame_of_game(world, root, past),
    };
    let framing = match &tail {
        Some(tail) => tail.over(world, None, 0, beneath),
        None if shot.is_some() || is_out => beneath(world, None),
        None => None,
    };
    memory::drop_unused(world);
    world.resource_or_default::<Screen>().shot = framing.map(|framing| framing.view);
}

/// Composes a framed shot again, for the letterbox that a later kind has set.
pub(crate) fn reframe(playheads: Playheads<'_>, world: &mut World) {
    if playheads.active().iter().any(|it: &ActiveShot<'_>| it.written().composition().is_some()) {
        present(playheads, world);
    }
}

/// What showed just before `start` of a playing timeline, as it looks now.
pub(crate) fn view_before(world: &mut World, playhead: Playhead<'_>, start: Time) -> Option<View> {
    frame_before(world, playhead, start, None, 1).map(|framing| framing.view)
}

/// Whether a director has a shot at a time of its outermost timeline.
pub(crate) fn has_shot(playhead: Playhead<'_>, at: Time) -> bool {
    !playhead.active_at::<CameraTrack>(at).is_empty()
}

/// Whether a shot at such a time needs an entity that is gone.
pub(crate) fn has_lost_shot(world: &mut World, playhead: Playhead<'_>, at: Time) -> bool {
    playhead.active_at(at).iter().any(|shot: &ActiveShot<'_>| !has_targets(world, shot))
}

fn has_targets(world: &mut World, shot: &ActiveShot<'_>) -> bool {
    shot.written().targets().all(|target| shot.playhead.find(world, target).is_some())
}

/// The last of `shots` that can be shown.
pub(super) fn topmost<'a>(world: &mut World, shots: Vec<ActiveShot<'a>>) -> Option<ActiveShot<'a>> {
    shots.into_iter().rfind(|shot| !shot.playhead.is_disabled(world) && has_targets(world, shot))
}

/// What a shot shows at a time of the outermost timeline, or now.
pub(super) fn frame_at(
    world: &mut World,
    shot: &ActiveShot<'_>,
    past: Option<Time>,
    depth: usize,
) -> Option<Framing> {
    let time = past.map_or(Some(shot.playhead.time(world)), |it| shot.playhead.local_time(it))?;
    frame(world, shot, time, past, depth)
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
    let own = |world: &mut World, time, past| {
        let mut scene = SceneAt { world, shot, past };
        match &written.camera {
            Source::Entity(target) => scene.view_of(target).map(Framing::from),
            Source::Rig(rig) => rig.framing(time, &mut scene),
        }
    };
    let mut framing = own(world, time, past)?;
    if let Some(weight) = written.blend.progress(time - start).filter(|_| depth < MAX_DEPTH)
        && let Some(from) = frame_before(world, shot.playhead, start, past, depth + 1)
    {
        // It keeps to the way round that was shorter when it set out.
        let cut = (shot.playhead.director(), shot.playhead.root_time(start));
        let then = Some(cut.1);
        let ends =
            frame_before(world, shot.playhead, start, then, MAX_DEPTH).zip(own(world, start, then));
        let turn = ends.map(|(from, to)| memory::unwind(world, (cut, false), from.turn_to(&to)));
        let to = framing;
        framing = from.blend(to, weight, turn);
        if written.is_straight {
            framing.straighten(from, to, weight);
        }
    }
    written.shake.iter().for_each(|shake| shake.apply(time, &mut framing.view));
    Some(framing)
}

/// What showed just before `start`, as it looks at `past` or now: the shot of that instant, held
/// once it has ended.
fn frame_before(
    world: &mut World,
    playhead: Playhead<'_>,
    start: Time,
    past: Option<Time>,
    depth: usize,
) -> Option<Framing> {
    let before = playhead.root_time(start) - Time::FLICK;
    let Some(shot) = topmost(world, playhead.active_at(before)) else {
        return frame_between_shots(world, playhead, before, past, depth);
    };
    let (present, last) =
        (playhead.root().time(world), shot.playhead.root_time(shot.range.end) - Time::FLICK);
    let within =
        |at| Some((at, shot.playhead.local_time(at).filter(|it| shot.range.contains(it))?));
    let (at, time) =
        within(past.unwrap_or(present).min(last).max(before)).or_else(|| within(before))?;
    frame(world, &shot, time, Some(at).filter(|&at| at != present), depth)
}

/// What showed at `before`, when the director of `playhead` had no shot: another director's, or
/// else the game's view, under any blend out.
fn frame_between_shots(
    world: &mut World,
    playhead: Playhead<'_>,
    before: Time,
    past: Option<Time>,
    depth: usize,
) -> Option<Framing> {
    let mut others = playhead.all().active();
    others.retain(|it| depth < MAX_DEPTH && it.playhead.director() != playhead.director());
    let other = topmost(world, others);
    let (tail, past) = match Tail::at(world, playhead.root(), before) {
        None if depth < MAX_DEPTH => {
            let all = playhead.all().lingering().rev();
            let mut others = all.filter(|it| it.director() != playhead.director());
            let tail = others.find_map(|root| Tail::at(world, root, root.time(world)));
            let past = past.filter(|_| tail.is_none());
            (tail, past)
        }
        own => (own, past),
    };
    let root = tail.as_ref().map_or(playhead, Tail::root);
    let beneath = |world: &mut World, past| match &other {
        // Its own blend must not lead back here.
        Some(other) => frame_at(world, other, None, MAX_DEPTH),
        None => frame_of_game(world, Some(root), past),
    };
    match tail {
        Some(tail) => tail.over(world, past, depth, beneath),
        None => beneath(world, past),
    }
}

/// The game's own view, under whatever is blending back to it. With `past`, its camera is where the
/// tracks of `playhead` had it then.
pub(super) fn frame_of_game(
    world: &mut World,
    playhead: Option<Playhead<'_>>,
    past: Option<Time>,
) -> Option<Framing> {
    let view = match playhead.filter(|_| past.is_some()) {
        Some(playhead) => {
            let camera = world.main_camera()?;
            Places { world, playhead, past }.view(camera)
        }
        None => world.main_view()?,
    };
    Some(BlendOut::over(world, view.into()))
}
