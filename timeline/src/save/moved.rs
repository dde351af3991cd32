//! Finding the timelines and prefabs of a snapshot that have moved, through what plays them now.

use std::sync::Arc;

use cueline_engine::World;
use cueline_engine::assets::Handle;
use cueline_engine::snapshot::MovedFiles;
use rustc_hash::FxHashMap;

use super::address::Address;
use super::records::Saved;
use crate::compile::{ItemIndex, Role, Timeline};
use crate::director::Director;
use crate::patch::Matching;

pub(super) fn find(
    world: &mut World,
    saved: &Saved,
    timelines: &[Arc<Timeline>],
    moved: &mut MovedFiles,
) {
    let authored: Vec<_> = saved.directors.iter().filter(|it| it.is_authored).collect();
    let carriers: Vec<_> = authored.iter().map(|it| it.carrier).collect();
    let written = moved.authored(world, &carriers, |it: &Director| it.timeline().clone());
    for (director, written) in authored.iter().zip(written) {
        written.into_iter().for_each(|new| moved.note(world, director.first.path(), new.path()));
    }

    let mut matchings = FxHashMap::default();
    // The file that a clip of one of the saved timelines names now.
    let mut file_of = |timeline: usize, item: Address| {
        let (old, new) = (&timelines[timeline], world.assets().get(&timelines[timeline].handle)?);
        let matching = matchings.entry(timeline).or_insert_with(|| Matching::new(old, &new));
        match &new.spans[matching.new_index(ItemIndex::Span(item.span(old)?))? as usize].role {
            Role::Child(nest) => Some(nest.timeline.as_ref()?.path().to_owned()),
            Role::Spawn(spawn) => Some(spawn.prefab.as_ref()?.path().to_owned()),
            _ => None,
        }
    };
    for director in &saved.directors {
        for player in &director.players {
            let own = &timelines[player.timeline];
            let new = match &player.clip {
                Some(clip) => file_of(director.players[clip.parent].timeline, clip.item),
                None => {
                    find_in_chain(world, &director.first, own).map(|it| it.handle.path().to_owned())
                }
            };
            new.into_iter().for_each(|new| moved.note(world, own.handle.path(), &new));
            for open in &player.open {
                if let Some(old) = open.instance.and_then(|it| moved.file_of(it))
                    && let Some(new) = file_of(player.timeline, open.item)
                {
                    moved.note(world, &old, &new);
                }
            }
        }
    }
}

/// Of the timelines that `next` leads to from `first`, the one that a `lost` one has become.
fn find_in_chain(
    world: &World,
    first: &Handle<Timeline>,
    lost: &Timeline,
) -> Option<Arc<Timeline>> {
    let first = world.assets().get(first).filter(|_| world.assets().get(&lost.handle).is_none())?;
    let scored =
        first.chain(world).into_iter().skip(1).map(|it| {
            (Matching::new(lost, &it).likeness + f64::from(it.name() == lost.name()), it)
        });
    scored.filter(|it| it.0 > 0.5).max_by(|one, other| one.0.total_cmp(&other.0)).map(|it| it.1)
}
