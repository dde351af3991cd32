//! Lines, options and titles that a language of their string table lacks.

use rustc_hash::FxHashSet;

use super::Context;
use crate::compile::{Check, Timeline};
use crate::strings::Strings;

pub(super) fn check(context: &mut Context<'_>) {
    let mut seen = FxHashSet::default();
    for tree in &context.stage.trees {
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
    for (number, track) in (0..).zip(&timeline.tracks).filter(|(_, it)| !it.muted) {
        let mut check = Check { strings: Some(table), ..Check::default() };
        track.kind.check(&mut check);
        for item in timeline.flow.iter().filter(|item| item.track == number) {
            let options = item.hold().into_iter().flat_map(|hold| &hold.options);
            options.for_each(|(it, _)| check.text("option", it.id.as_deref(), item.time));
        }
        for (noun, id, time) in check.texts {
            if let Some((message, help)) = lack(table, noun, id.as_deref(), file) {
                let place = context.places.item(timeline, number, time, id.as_deref());
                context.warn("missing-translation", &message, &place, &help);
            }
        }
        context.faults.extend(check.faults);
    }
}

/// The message and the help for a text that some language of `table` lacks.
fn lack(table: &Strings, noun: &str, id: Option<&str>, file: &str) -> Option<(String, String)> {
    let Some(id) = id else {
        let message = format!("this {noun} has no `id`, so it can have no translation");
        let help = format!("give it an `id`, and add that to {file}");
        return table.languages().next().map(|_| (message, help));
    };
    let lacking = table.languages_without(id).collect::<Vec<_>>().join("`, `");
    let message = format!("the {noun} `{id}` has no translation into `{lacking}`");
    (!lacking.is_empty())
        .then(|| (message, format!("add `{id}` to each of these languages in {file}")))
}
