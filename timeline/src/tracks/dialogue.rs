//! `dialogue` tracks: lines and their voices.

mod drawing;
pub(super) mod format;
mod line;
mod subtitles;

use std::collections::BTreeMap;

use cueline_engine::assets::{Fields, Handle, Loader};
use cueline_engine::audio::Sound;
use cueline_engine::format::{Definitions, Record};
use cueline_engine::journal::Details;
use cueline_engine::{App, Diagnostic, Stage, Time, World};
use serde::{Deserialize, Serialize};

pub use self::drawing::SubtitleStyle;
use self::format::DialogueTrackFormat;
use self::line::Line;
pub use self::subtitles::{Subtitle, Subtitles};
use super::audio::voices;
use super::{BuiltIn, Check, ItemKey, Playhead, Schedule, Track, TrackContext};
use crate::compile::Item;

pub(super) const KIND: BuiltIn = BuiltIn { install, ..BuiltIn::new::<DialogueTrack>("dialogue") };

/// Subtitles are read from the active lines, so all that this keeps in step is the voices.
struct DialogueTrack {
    lines: Vec<Line>,
}

/// Each line that is active, with the sound that it has in the present language.
#[derive(Default, Serialize, Deserialize)]
struct OpenLines(BTreeMap<ItemKey, Option<Handle<Sound>>>);

fn install(app: &mut App) {
    app.world_mut().save_resource::<OpenLines>("@openLines");
    app.add_system(Stage::Late, drawing::draw);
}

impl Track for DialogueTrack {
    fn read(
        track: &mut Fields<'_>,
        schedule: &mut Schedule,
        loader: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        let mut count = 0;
        let lines = DialogueTrackFormat::from_fields(track)?.lines.read(|line, fields| {
            let line = Line::read(line, schedule.duration(), loader)?;
            let translations = line.id.as_deref().zip(schedule.strings.as_deref());
            let translations = translations.into_iter().flat_map(|(id, table)| table.entries(id));
            for wording in std::iter::once(&line.written).chain(translations) {
                line.cut_voice(wording).into_iter().for_each(|fault| loader.warn(fault));
            }
            let span =
                schedule.span(line.start, Some(line.end), count).cosmetic().beat(line.identity());
            if line.holds {
                span.wait(line.id.as_deref().unwrap_or("voice"), fields.whole().place());
            }
            count += 1;
            Ok(line)
        });
        Ok(Self { lines })
    }

    fn describe(definitions: &mut Definitions) -> serde_json::Value {
        DialogueTrackFormat::describe(definitions)
    }

    fn begin(&self, item: usize, context: &mut TrackContext<'_>) {
        self.follow(item, context);
    }

    fn follow(&self, item: usize, context: &mut TrackContext<'_>) {
        let line = &self.lines[item];
        let wording = line.wording(context.world, context.playhead.strings());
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

    fn overrun(&self, item: usize, playhead: Playhead<'_>, world: &World) -> Option<Time> {
        let line = &self.lines[item];
        line.overrun(&line.wording(world, playhead.strings()))
    }

    fn event(
        &self,
        item: usize,
        is_begin: bool,
        playhead: Playhead<'_>,
        world: &World,
    ) -> Option<Details> {
        let line = &self.lines[item];
        Some(line.event(
            if is_begin { "begin" } else { "end" },
            &line.wording(world, playhead.strings()),
        ))
    }

    fn check(&self, check: &mut Check<'_>) {
        for line in &self.lines {
            check.text("line", line.id.as_deref(), line.start);
            // A timeline's own table is measured against its lines when it loads, but not a parent's.
            let wordings = check
                .strings
                .zip(line.id.as_deref())
                .into_iter()
                .flat_map(|(table, id)| table.entries(id));
            check.faults.extend(wordings.filter_map(|wording| line.cut_voice(wording)));
        }
    }

    fn items(&self) -> Option<Vec<Item>> {
        let label = |line: &Line| line.id.clone().or(line.written.text.clone()).unwrap_or_default();
        Some(
            self.lines
                .iter()
                .map(|line| Item::stretch(line.start, line.end, label(line)))
                .collect(),
        )
    }
}
