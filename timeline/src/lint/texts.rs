//! The lines, options and titles of timelines, for checks and for translators.

use std::path::PathBuf;
use std::sync::Arc;

use cueline_engine::assets::Handle;
use cueline_engine::{Diagnostic, Time, World};
use rustc_hash::FxHashSet;

use super::stage::Stage;
use crate::compile::{Check, Shown, Timeline};
use crate::strings::Strings;

/// All that one timeline has to translate, from [`Lint::texts`](super::Lint::texts).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Texts {
    /// The timeline's file.
    pub file: PathBuf,
    /// The table that it uses: its own, or its driver's.
    pub table: Option<PathBuf>,
    /// In order of time. Muted tracks have none.
    pub phrases: Vec<Phrase>,
}

/// A line, an option or a title, as it is written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Phrase {
    /// `line`, `option` or `title`, or what a game's own track calls it.
    pub kind: &'static str,
    /// What string tables know it by.
    pub id: Option<Arc<str>>,
    /// Who says it; empty if nobody is named.
    pub speaker: Arc<str>,
    /// The words; empty for a line that has only a voice.
    pub text: Arc<str>,
    /// The file of its voice.
    pub voice: Option<PathBuf>,
    /// How long it shows. An option has no limit.
    pub length: Option<Time>,
}

/// Each timeline that plays, once for each table that it plays with.
pub(super) fn timelines(stage: &Stage) -> Vec<(&Timeline, Option<&Handle<Strings>>)> {
    let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
    for tree in &stage.trees {
        for (index, playing) in tree.playings.iter().enumerate() {
            let table = tree.lineage(index).find_map(|it| it.timeline.strings.as_ref());
            if seen.insert((&playing.timeline.handle, table)) {
                found.push((&*playing.timeline, table));
            }
        }
    }
    found
}

/// What each track that is not muted declares, with the options of its holds.
pub(super) fn by_track<'a>(
    timeline: &'a Timeline,
    strings: Option<&'a Strings>,
) -> impl Iterator<Item = (u32, Check<'a>)> {
    (0..).zip(&timeline.tracks).filter(|(_, it)| !it.muted).map(move |(number, track)| {
        let mut check = Check { strings, time_map: timeline.time_map(), ..Check::default() };
        track.kind.check(&mut check);
        for item in timeline.flow.iter().filter(|item| item.track == number) {
            for (option, _) in item.hold().into_iter().flat_map(|hold| &hold.options) {
                check.words("option", option.id.as_deref(), item.time..item.time, &option.text);
            }
        }
        (number, check)
    })
}

/// Adds the texts of all that `world` may play. Gives an error for each table that failed to load.
pub(super) fn collect(world: &mut World, all: &mut Vec<Texts>) -> Vec<Diagnostic> {
    let (stage, mut faults) = (Stage::spawn_all(world), Vec::new());
    for (timeline, table) in timelines(&stage) {
        if let Some(table) = table.filter(|it| world.assets().get(it).is_none()) {
            let message = format!("cannot read the string table `{}`", table.path().display());
            faults.push(Diagnostic::error(message).at(timeline.place.clone()));
        }
        let mut shown: Vec<_> = by_track(timeline, None).flat_map(|(_, it)| it.texts).collect();
        shown.sort_by_key(|it| (it.during.start, it.noun != "option"));
        all.push(Texts {
            file: timeline.place.path().to_owned(),
            table: table.map(|it| it.path().to_owned()),
            phrases: shown.into_iter().map(phrase).collect(),
        });
    }
    faults
}

fn phrase(Shown { noun, id, during, written }: Shown) -> Phrase {
    Phrase {
        kind: noun,
        id,
        speaker: written.speaker.unwrap_or_default(),
        text: written.text.unwrap_or_default(),
        voice: written.voice.map(|it| it.playback.sound.path().to_owned()),
        length: (!during.is_empty()).then(|| during.end - during.start),
    }
}
