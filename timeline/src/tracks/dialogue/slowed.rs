//! Which voices the pseudo-language plays slowly. Their sounds are the written ones, so a change
//! of sound does not show when they must begin again.

use std::collections::BTreeSet;

use cueline_engine::World;
use serde::{Deserialize, Serialize};

use crate::strings::Recording;
use crate::tracks::{ItemKey, TrackContext};

#[derive(Default, Serialize, Deserialize)]
struct SlowedLines(BTreeSet<ItemKey>);

pub(super) fn install(world: &mut World) {
    world.save_resource::<SlowedLines>("@slowedLines");
}

/// Notes the voice that a line has now, and says whether its pace is another than before.
pub(super) fn has_changed(context: &mut TrackContext<'_>, voice: Option<&Recording>) -> bool {
    let TrackContext { world, key, .. } = context;
    match voice.is_some_and(|voice| voice.playback.pitch != 1.0) {
        true => world.resource_or_default::<SlowedLines>().0.insert(*key),
        false => world.resource_mut::<SlowedLines>().is_some_and(|it| it.0.remove(key)),
    }
}
