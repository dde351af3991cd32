//! A blend out that `next` carries into the following timeline, whose playhead it then follows.

use cueline_engine::{Entity, Time, World};

use super::CameraTrack;
use super::blend_out::{BlendOut, played};
use super::memory::Memory;
use crate::tracks::Playhead;

/// Takes up what is left of a director's blend out, as its next timeline begins.
pub(super) fn pick_up(director: Entity, world: &mut World) {
    let Some(out) = BlendOut::of(world).filter(|it| it.director == director) else { return };
    let carried = Some(BlendOut { lead: Some(out.now(world) - out.since), ..out });
    let memory = world.resource_or_default::<Memory>();
    (memory.blend_out, memory.carried) = (carried, carried);
    memory.held.forget(|cut| cut.0 == director);
}

/// Leaves it to the clock.
pub(super) fn let_go(director: Entity, world: &mut World) {
    if let Some(memory) = world.resource_mut::<Memory>() {
        memory.carried.take_if(|it| it.director == director);
    }
}

/// Keeps the lead that it has gained at a hold which is being released.
pub(super) fn release(root: Playhead<'_>, world: &mut World) {
    let gained = root.held(world);
    *held(root, world) += gained;
}

/// Puts it where the playhead has it, unless a newer blend out has taken its place.
pub(super) fn follow_playhead(root: Playhead<'_>, world: &mut World) {
    let Memory { carried, blend_out, .. } = *world.resource_or_default();
    let Some(carried) = carried.filter(|it| it.director == root.director()) else { return };
    let out = blend_out.unwrap_or(carried);
    let Some(lead) = out.lead.filter(|_| out.director == carried.director) else { return };
    let at = root.time(world);
    let is_taken_over = root.tracks::<CameraTrack>().iter().any(|(playhead, track)| {
        track.ends.first().is_some_and(|it| playhead.root_time(it.0) <= at)
    });
    let elapsed = lead + played(&root.gaps(), Time::ZERO..at) + root.held(world);
    let since = out.now(world) - elapsed - *held(root, world);
    world.resource_or_default::<Memory>().blend_out =
        (!is_taken_over).then_some(BlendOut { since, ..out });
}

/// How long it has run on through holds. Its shot ended before this timeline began.
fn held<'w>(root: Playhead<'_>, world: &'w mut World) -> &'w mut Time {
    let (now, cut) = (world.clock().now(), (root.director(), -Time::FLICK));
    world.resource_or_default::<Memory>().held.entry(cut, now, Time::ZERO)
}
