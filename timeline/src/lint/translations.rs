//! Translations that are missing, out of date or without their voice.

use cueline_engine::assets::Place;

use super::{Context, reading, texts};
use crate::compile::Shown;
use crate::strings::Strings;

/// A code, a message and a help.
type Lack = (&'static str, String, String);

pub(super) fn check(context: &mut Context<'_>) {
    for (timeline, handle) in texts::timelines(context.stage) {
        let table = handle.and_then(|handle| context.world.assets().get(handle));
        let file = handle.map(|it| it.path().to_string_lossy()).unwrap_or_default();
        let holds = reading::holds(timeline);
        for (track, check) in texts::by_track(timeline, table.as_deref()) {
            for shown in &check.texts {
                let mut lacks = Vec::new();
                if let Some(table) = &table {
                    lacks.extend(no_text(table, shown, &file));
                    lacks.extend(no_voice(table, shown, &file));
                    for (message, help, place) in stale(table, shown) {
                        context.warn("stale-translation", &message, place, &help);
                    }
                }
                for (message, help) in reading::too_fast(shown, table.as_deref(), &holds) {
                    lacks.push(("fast-subtitle", message, help));
                }
                for (code, message, help) in lacks {
                    let (start, id) = (shown.during.start, shown.id.as_deref());
                    let place = context.places.item(timeline, track, start, id);
                    context.warn(code, &message, &place, &help);
                }
            }
            context.faults.extend(check.faults.into_iter().filter(|_| table.is_some()));
        }
    }
}

fn no_text(table: &Strings, Shown { noun, id, .. }: &Shown, file: &str) -> Option<Lack> {
    let Some(id) = id else {
        let message = format!("this {noun} has no `id`, so it can have no translation");
        let help = format!("give it an `id`, and add that to {file}");
        // A title with no id is taken for a name, which every language leaves as it is.
        let is_wanted = *noun != "title" && table.languages().next().is_some();
        return is_wanted.then_some(("missing-translation", message, help));
    };
    let lacking = table.languages_without(id).collect::<Vec<_>>().join("`, `");
    let message = format!("the {noun} `{id}` has no translation into `{lacking}`");
    let help = format!("add `{id}` to each of these languages in {file}");
    (!lacking.is_empty()).then_some(("missing-translation", message, help))
}

fn no_voice(table: &Strings, shown: &Shown, file: &str) -> Option<Lack> {
    let id = shown.id.as_deref().filter(|_| shown.written.voice.is_some())?;
    let lacking = table.languages_without_voice(id).collect::<Vec<_>>().join("`, `");
    let message = format!("the line `{id}` has no voice in `{lacking}`, though other lines have");
    let help = format!("give it a `voice` in {file}; to keep the written one, name that file");
    (!lacking.is_empty()).then_some(("missing-voice", message, help))
}

/// The message, the help and the place of each translation that was made from other words.
fn stale<'a>(table: &'a Strings, shown: &Shown) -> Vec<(String, String, &'a Place)> {
    let written = shown.written.text.as_deref().filter(|it| !it.is_empty());
    let Some((id, now)) = shown.id.as_deref().zip(written) else { return Vec::new() };
    let entries = table.entries_by_language(id).filter(|(_, entry)| entry.text.is_some());
    let changed = entries.filter_map(|(language, entry)| {
        let then = entry.source.as_deref().filter(|then| then.trim() != now.trim())?;
        let message =
            format!("the {} `{id}` has changed since it was put into `{language}`", shown.noun);
        let help =
            format!("it was `{then}` and is `{now}`; translate it again, and update `source`");
        Some((message, help, &entry.place))
    });
    changed.collect()
}
