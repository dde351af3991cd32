//! The sequencer in a snapshot.
//!
//! It is saved as plain [records], with the text of each timeline in play. A restore
//! [rebuilds](rebuild) it on those texts, and then [brings it up to date](updates) as a live reload would.

mod address;
mod capture;
mod moved;
mod rebuild;
mod records;
mod updates;
mod version_1;

use std::sync::Arc;

use cueline_engine::World;
use cueline_engine::snapshot::{Commit, MovedFiles, Part};
use serde::Deserialize;
use serde_json::Value;

use self::records::{Saved, SavedTimeline};
use crate::compile::Timeline;
use crate::sequencer;

pub(crate) struct SequencerPart;

impl Part for SequencerPart {
    fn save(&self, world: &mut World) -> Result<Value, String> {
        sequencer::come_to_rest(world)?;
        let saved = sequencer::sequencer(world).ok_or("the sequencer is missing")?.capture(world);
        serde_json::to_value(saved).map_err(|why| why.to_string())
    }

    fn load(&self, world: &mut World, saved: &Value) -> Result<Commit, String> {
        sequencer::check_is_idle(world)?;
        let (saved, timelines) = read(world, saved)?;
        Ok(Box::new(move |world| {
            sequencer::replace_sequencer(world, |world, new| new.rebuild(world, saved, &timelines));
        }))
    }

    fn find_moved_files(&self, world: &mut World, saved: &Value, moved: &mut MovedFiles) {
        if let Ok((saved, timelines)) = read(world, saved) {
            moved::find(world, &saved, &timelines, moved);
        }
    }

    fn settle(&self, world: &mut World) {
        sequencer::run(world, false);
        updates::finish_orphans(world);
    }
}

/// The records of any version, and their timelines as they read when they were saved.
fn read(world: &mut World, saved: &Value) -> Result<(Saved, Vec<Arc<Timeline>>), String> {
    if saved.is_null() {
        return Ok(Default::default());
    }
    let texts =
        Vec::<SavedTimeline>::deserialize(&saved["timelines"]).map_err(|why| why.to_string())?;
    let timelines = texts.iter().map(|it| open(world, it)).collect::<Result<Vec<_>, _>>()?;
    let upgraded = version_1::is_its_form(saved).then(|| version_1::upgrade(saved, &timelines));
    let saved =
        Saved::deserialize(upgraded.as_ref().unwrap_or(saved)).map_err(|why| why.to_string())?;
    saved.check().map(|()| (saved, timelines))
}

fn open(world: &mut World, saved: &SavedTimeline) -> Result<Arc<Timeline>, String> {
    match world.assets().get(&saved.file) {
        Some(current) if current.place.text() == saved.text => Ok(current),
        _ => world
            .load_apart(&saved.file, saved.text.as_bytes())
            .map_err(|it| it.message().to_owned()),
    }
}
