//! The picture that a transition comes from: what was showing just before its scene.

use cueline_engine::scene::View;
use cueline_engine::screen::{Looks, OldSet};
use cueline_engine::{Entity, Time, World};
use serde::{Deserialize, Serialize};

use crate::tracks::Playhead;
use crate::tracks::activation::active_before;
use crate::tracks::camera::{has_lost_shot, has_shot, view_before};

/// A resource: what the engine's [`OldSet`] is about.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct OldPicture {
    /// A director, and the time in its outermost timeline at which the scene starts.
    scene: Option<(Entity, Time)>,
    /// Whether the prefabs that ended at its start are in the old set.
    #[serde(skip)]
    pub has_prefabs: bool,
    /// The view of a shot that needed one of them.
    #[serde(skip)]
    view: Option<View>,
}

fn scene(playhead: Playhead<'_>, start: Time) -> Option<(Entity, Time)> {
    Some((playhead.director(), playhead.root_time(start)))
}

/// Makes the old set that of the scene at `start`, if it is not.
pub(super) fn begin(world: &mut World, playhead: Playhead<'_>, start: Time) {
    let (scene, own) = (scene(playhead, start), world.resource_or_default::<OldPicture>());
    if own.scene != scene {
        *own = OldPicture { scene, ..OldPicture::default() };
        world.insert_resource(OldSet::default());
    }
}

pub(super) fn end(world: &mut World, playhead: Playhead<'_>, start: Time) {
    if world.resource::<OldPicture>().is_some_and(|it| it.scene == scene(playhead, start)) {
        world.remove_resource::<OldPicture>();
        world.remove_resource::<OldSet>();
    }
}

/// Leaves the old set in the world for the renderer, and gives its view. `None` if the two pictures
/// would be one, so that nothing would be seen to change.
pub(super) fn view(world: &mut World, playhead: Playhead<'_>, start: Time) -> Option<View> {
    begin(world, playhead, start);
    let (mut own, mut old) = (
        world.remove_resource::<OldPicture>()?,
        world.remove_resource::<OldSet>().unwrap_or_default(),
    );
    let before = playhead.root_time(start) - Time::FLICK;
    if !std::mem::replace(&mut own.has_prefabs, true) {
        let (is_lost, mut departed) = (has_lost_shot(world, playhead, before), Looks::default());
        own.view = None;
        playhead.with_departed(world, before, &mut |world, instances| {
            own.view = is_lost
                .then(|| old.with_old_places(world, |it| view_before(it, playhead, start)))
                .flatten();
            departed = Looks::take(world, instances);
        });
        old.departed = departed;
    }
    old.was_active = active_before(world, playhead, start);
    old.was_active.extend(playhead.spawned_after(world, before).into_iter().map(|it| (it, false)));
    let (view, games_own) = old.with_old_places(world, |world| {
        (own.view.or_else(|| view_before(world, playhead, start)), world.main_view())
    });
    old.was_shot = view != games_own || has_shot(playhead, before);
    // What a cutscene sets up at its very start is no reason not to open from black.
    let is_same_set = old.is_empty() || before < Time::ZERO;
    let view = match view == games_own {
        true if world.screen().shot.is_none() && is_same_set => None,
        // The game's camera may have been switched off with its set.
        true => old.main_view(world),
        false => view,
    };
    world.insert_resource(own);
    world.insert_resource(old);
    view
}
