//! Lines, options and titles that a language of their string table lacks.

use cueline_engine::Time;
use rustc_hash::FxHashSet;

use super::{Context, fault};
use crate::compile::Timeline;
use crate::strings::Strings;
use crate::tracks::screen::ScreenTrack;

/// Something that the player reads.
struct Text<'a> {
    noun: &'static str,
    id: Option<&'a str>,
    track: u32,
    time: Time,
}

pub(super) fn check(context: &mut Context<'_>) {
    let (stage, mut seen) = (context.stage, FxHashSet::default());
    for tree in &stage.trees {
        for (index, playing) in tree.playings.iter().enumerate() {
            let timeline = &playing.timeline;
            let handle = tree.lineage(index).find_map(|it| it.timeline.strings.as_ref());
            if let Some(handle) = handle.filter(|&handle| seen.insert((&timeline.handle, handle)))
                && let Some(table) = context.world.assets().get(handle)
            {
                check_against(context, timeline, &table, &handle.path().to_string_lossy());
            }
        }
    }
}

fn check_against(context: &mut Context<'_>, timeline: &Timeline, table: &Strings, file: &str) {
    let is_on = |track: u32| !timeline.tracks[track as usize].muted;
    for Text { noun, id, track, time } in texts(timeline).into_iter().filter(|it| is_on(it.track)) {
        let (message, help) = match id {
            None if table.languages().next().is_none() => continue,
            None => (
                format!("this {noun} has no `id`, so it can have no translation"),
                format!("give it an `id`, and add that to {file}"),
            ),
            Some(id) => match table.languages_without(id).collect::<Vec<_>>().join("`, `") {
                lacking if lacking.is_empty() => continue,
                lacking => (
                    format!("the {noun} `{id}` has no translation into `{lacking}`"),
                    format!("add `{id}` to each of these languages in {file}"),
                ),
            },
        };
        let place = context.places.item(timeline, track, time, id);
        context.faults.push(fault("missing-translation", message, &place).with_help(help));
    }
    // A timeline's own table is measured against its lines when it loads, but not a driver's.
    for line in timeline.spans.iter().filter_map(|span| span.line.as_deref()) {
        let wordings = line.id.iter().flat_map(|id| table.entries(id));
        context.faults.extend(wordings.filter_map(|wording| line.cut_voice(wording)));
    }
}

fn texts(timeline: &Timeline) -> Vec<Text<'_>> {
    let mut texts = Vec::new();
    for span in &timeline.spans {
        let (track, time) = (span.track, span.start);
        let line = span.line.as_deref();
        texts.extend(line.map(|line| Text { noun: "line", id: line.id.as_deref(), track, time }));
    }
    for item in &timeline.flow {
        let (track, time) = (item.track, item.time);
        let options = item.hold().into_iter().flat_map(|hold| &hold.options);
        texts.extend(options.map(|(it, _)| Text {
            noun: "option",
            id: it.id.as_deref(),
            track,
            time,
        }));
    }
    for track in 0..timeline.tracks.len() as u32 {
        for scene in timeline.track::<ScreenTrack>(track).into_iter().flat_map(|it| &it.scenes) {
            // A title with no id is taken for a name, which every language leaves as it is.
            let id = scene.title.as_ref().and_then(|title| title.id.as_deref());
            texts.extend(id.map(|_| Text { noun: "title", id, track, time: scene.start }));
        }
    }
    texts
}
