//! Subtitles that are gone before they can be read.

use cueline_engine::Time;
use unicode_width::UnicodeWidthStr;

use crate::compile::{Shown, Timeline};
use crate::strings::{Strings, Wording};

/// The most characters that are read in a second. A wide one, as in Chinese, counts as two.
const FASTEST: f64 = 25.0;

/// The times at which a timeline waits for the player, sorted.
pub(super) fn holds(timeline: &Timeline) -> Vec<Time> {
    let holds = timeline.flow.iter().filter(|it| it.hold().is_some_and(|it| it.awaited.is_none()));
    let mut times: Vec<_> = holds.map(|it| it.time).collect();
    times.sort_unstable();
    times
}

/// The message and the help for each language in which a line is too fast.
pub(super) fn too_fast(
    Shown { noun, id, during, written }: &Shown,
    table: Option<&Strings>,
    holds: &[Time],
) -> Vec<(String, String)> {
    // A line stays up through a hold, even one at its very end.
    let next_hold = holds.get(holds.partition_point(|&it| it <= during.start));
    if *noun != "line" || during.is_empty() || next_hold.is_some_and(|&it| it <= during.end) {
        return Vec::new();
    }
    let line = id.as_ref().map_or("this line".to_owned(), |id| format!("the line `{id}`"));
    let fault = |language: Option<&str>, wording: &Wording| {
        let voice = wording.voice.as_ref().map_or(Time::ZERO, |it| it.length);
        let time = (during.end - during.start).max(voice).as_seconds();
        let needed = wording.text.as_deref()?.trim().width() as f64 / FASTEST;
        (needed > time).then(|| {
            let language = language.map(|it| format!(" in `{it}`")).unwrap_or_default();
            let message = format!("{line} shows for {time:.2} s, too short to read it{language}");
            (message, format!("shorten the text, or give the line {needed:.2} s"))
        })
    };
    let mut faults = Vec::from_iter(fault(None, written));
    if let Some((table, id)) = table.zip(id.as_deref()) {
        for (language, _) in table.entries_by_language(id).filter(|(_, it)| it.text.is_some()) {
            faults.extend(fault(Some(language), &table.wording(language, id).or(written)));
        }
    }
    faults
}
