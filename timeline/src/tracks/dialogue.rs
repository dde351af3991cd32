//! `dialogue` tracks: lines and their voices.

mod line;

use std::collections::BTreeMap;
use std::sync::Arc;

use cueline_engine::assets::{Fields, Handle, Loader};
use cueline_engine::audio::Sound;
use cueline_engine::{Diagnostic, World};
use serde::{Deserialize, Serialize};

pub(crate) use self::line::Line;
use super::audio::voices;
use super::{ItemKey, Schedule, Track, TrackContext};

/// Lines. Subtitles are read from the open spans, so all that this keeps in step is the voices.
pub(super) struct DialogueTrack {
    lines: Vec<Arc<Line>>,
}

/// Each line that is open, with the sound that it has in the present language.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct OpenLines(BTreeMap<ItemKey, Option<Handle<Sound>>>);

impl OpenLines {
    pub fn any(world: &World) -> bool {
        world.resource::<Self>().is_some_and(|open| !open.0.is_empty())
    }
}

impl Track for DialogueTrack {
    fn read(
        track: &mut Fields<'_>,
        schedule: &mut Schedule,
        loader: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        let mut count = 0;
        let lines = track.items("lines", |fields| {
            let line = Arc::new(Line::read(fields, schedule.duration(), loader)?);
            let translations = line.id.as_deref().zip(schedule.strings.as_deref());
            let translations = translations.into_iter().flat_map(|(id, table)| table.entries(id));
            for wording in std::iter::once(&line.written).chain(translations) {
                line.cut_voice(wording).into_iter().for_each(|fault| loader.warn(fault));
            }
            schedule.add_line(&line, count, fields.whole().place());
            count += 1;
            Ok(line)
        });
        Ok(Self { lines })
    }

    fn begin(&self, item: usize, context: &mut TrackContext<'_>) {
        self.follow(item, context);
    }

    fn follow(&self, item: usize, context: &mut TrackContext<'_>) {
        let line = &self.lines[item];
        let wording = line.wording(context.world, context.strings.as_ref());
        let sound = wording.voice.as_ref().map(|voice| voice.playback.sound.clone());
        let open = &mut context.world.resource_or_default::<OpenLines>().0;
        let is_new = open.insert(context.key, sound.clone()) != Some(sound);
        if is_new {
            // A driver's table, or a reloaded one, was not there to check when the line was read.
            let faults = context.world.diagnostics_mut();
            line.cut_voice(&wording).into_iter().for_each(|fault| faults.report(fault));
            voices::end(context);
        }
        match wording.voice {
            Some(voice) if is_new => voices::begin(&voice.playback, context),
            Some(voice) => voices::follow(&voice.playback, context),
            None => {}
        }
    }

    fn end(&self, _: usize, context: &mut TrackContext<'_>) {
        context.world.resource_or_default::<OpenLines>().0.remove(&context.key);
        voices::end(context);
    }
}
