//! `dialogue` tracks: lines and their voices.

mod drawing;
mod faces;
pub(super) mod format;
mod line;
mod slowed;
mod spelling;
mod subtitles;

use std::collections::BTreeMap;

use cueline_engine::assets::{Fields, Handle, Loader};
use cueline_engine::audio::Sound;
use cueline_engine::format::{Definitions, Record};
use cueline_engine::journal::Details;
use cueline_engine::{App, Diagnostic, Stage, Time, World};
use serde::{Deserialize, Serialize};

pub use self::drawing::SubtitleStyle;
use self::faces::Speaker;
use self::format::DialogueTrackFormat;
use self::line::{Line, Overrun};
pub use self::subtitles::{Subtitle, Subtitles};
use super::audio::voices;
use super::{BuiltIn, Check, ItemKey, Playhead, Playheads, Schedule, Track, TrackContext};
use crate::compile::Item;
use crate::strings::Strings;

pub(super) const KIND: BuiltIn = BuiltIn { install, ..BuiltIn::new::<DialogueTrack>("dialogue") };

/// Subtitles and faces are read from the active lines, so all that this keeps in step is the voices.
struct DialogueTrack {
    /// With `speakers`, one more item follows these, in which they blink.
    lines: Vec<Line>,
    speakers: Vec<Speaker>,
    seed: u32,
}

/// Each line that is active, with the sound that it has in the present language.
#[derive(Default, Serialize, Deserialize)]
struct OpenLines(BTreeMap<ItemKey, Option<Handle<Sound>>>);

fn install(app: &mut App) {
    app.world_mut().save_resource::<OpenLines>("@openLines");
    slowed::install(app.world_mut());
    app.add_system(Stage::Late, drawing::draw);
}

impl Track for DialogueTrack {
    fn read(
        track: &mut Fields<'_>,
        schedule: &mut Schedule,
        loader: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        let mut count = 0;
        let DialogueTrackFormat { speakers, seed, lines } = Record::from_fields(track)?;
        let lines = lines.read(|line, fields| {
            let line = Line::read(line, fields, schedule.duration(), loader)?;
            let translations = line.id.as_deref().zip(schedule.strings.as_deref());
            let translations = translations.into_iter().flat_map(|(id, table)| table.entries(id));
            for wording in std::iter::once(line.written.clone()).chain(translations) {
                line.cut_voice(&wording).into_iter().for_each(|fault| loader.warn(fault));
            }
            let span =
                schedule.span(line.start, Some(line.end), count).cosmetic().beat(line.identity());
            match line.overrun {
                Overrun::Stretch => span.stretch(),
                Overrun::Cut => span.real_time(),
                Overrun::Hold => span
                    .real_time()
                    .wait(line.id.as_deref().unwrap_or("voice"), fields.whole().place()),
            };
            count += 1;
            Ok(line)
        });
        if !speakers.is_empty() {
            schedule
                .span(Time::ZERO, Some(schedule.duration()), count)
                .cosmetic()
                .identify(Details::event("blinks"));
        }
        Ok(Self { lines, speakers, seed })
    }

    fn describe(definitions: &mut Definitions) -> serde_json::Value {
        DialogueTrackFormat::describe(definitions)
    }

    fn begin(&self, item: usize, context: &mut TrackContext<'_>) {
        for speaker in self.speakers.iter().filter(|_| item == self.lines.len()) {
            let lost = context.playhead.why_not_found(context.world, &speaker.target);
            lost.into_iter().for_each(|fault| context.warn(fault.at(speaker.place.clone())));
        }
        if !self.speakers.is_empty() {
            faces::look_ahead(self, item, context);
        }
        self.follow(item, context);
    }

    fn follow(&self, item: usize, context: &mut TrackContext<'_>) {
        let Some(line) = self.lines.get(item) else { return };
        let wording = line.wording(context.world, context.playhead.strings());
        let sound = wording.voice.as_ref().map(|voice| voice.playback.sound.clone());
        let open = &mut context.world.resource_or_default::<OpenLines>().0;
        let is_new = open.insert(context.key, sound.clone()) != Some(sound);
        let is_new = slowed::has_changed(context, wording.voice.as_deref()) || is_new;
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
        slowed::has_changed(context, None);
        voices::end(context);
    }

    fn present(playheads: Playheads<'_>, world: &mut World) {
        faces::present(playheads, world);
    }

    fn overrun(&self, item: usize, playhead: Playhead<'_>, world: &World) -> Option<Time> {
        self.length(item, playhead.strings(), world)
    }

    fn length(
        &self,
        item: usize,
        strings: Option<&Handle<Strings>>,
        world: &World,
    ) -> Option<Time> {
        Some(self.lines[item].wording(world, strings).voice?.length)
    }

    fn event(
        &self,
        item: usize,
        is_begin: bool,
        playhead: Playhead<'_>,
        world: &World,
    ) -> Option<Details> {
        let line = self.lines.get(item)?;
        Some(line.event(
            if is_begin { "begin" } else { "end" },
            &line.wording(world, playhead.strings()),
        ))
    }

    fn check(&self, check: &mut Check<'_>) {
        self.speakers.iter().for_each(|it| check.target(&it.target, &it.place));
        for line in &self.lines {
            check.subtitle(line.id.as_deref(), line.start..line.last_time, &line.written);
            let wordings = check
                .strings
                .zip(line.id.as_deref())
                .into_iter()
                .flat_map(|(table, id)| table.entries(id));
            let wordings = wordings.chain([line.written.clone()]);
            check.faults.extend(wordings.filter_map(|it| line.long_voice(&it, &check.time_map)));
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
