//! Gathers the lines of a run, for a subtitle file.

use std::io::Write;
use std::ops::Range;
use std::path::Path;

use cueline_engine::journal::Entry;
use cueline_engine::{Diagnostic, Time, World};

use super::cues::{self, Cue};
use super::files::write_whole;
use super::{Kind, Take};
use crate::Subtitles;

impl Take<'_> {
    pub(super) fn write_subtitles(&mut self, path: &Path, kind: Kind) -> Result<(), Diagnostic> {
        let (export, draft) = (self.export, self.begin_file(path)?);
        let Range { start, end } = export.frames()?;
        self.begin(false)?;
        for frame in 0..=end {
            let instant = export.rate.frame_start(frame);
            // A command may change the language, which the journal does not show.
            while self.app.world().clock().now() < instant {
                self.advance_to(self.trace.next_instant().map_or(instant, |it| it.min(instant)));
                self.transcript.match_screen(self.app.world());
            }
            self.end_frame(frame.saturating_sub(start), end - start)?;
        }
        self.finish();
        let since_start = |at: Time| ms(at.clamp(export.from, export.until)) - ms(export.from);
        let cues = self.transcript.lines.iter().map(|line| Cue {
            start: since_start(line.start),
            end: since_start(line.end),
            speaker: &line.speaker,
            text: &line.text,
        });
        let text = cues::print(kind, cues);
        write_whole(self.app.world(), draft, path, |file| file.write_all(text.as_bytes()))
    }
}

fn ms(instant: Time) -> i64 {
    let one = Time::SECOND.flicks() / 1000;
    (instant.flicks() + one / 2) / one
}

struct Line {
    start: Time,
    end: Time,
    speaker: String,
    text: String,
}

/// What has been on screen, and when.
#[derive(Default)]
pub(super) struct Transcript {
    /// In the order they began.
    lines: Vec<Line>,
    /// Those of `lines` that have not ended.
    open: Vec<usize>,
}

impl Transcript {
    /// The journal has the exact instants, even of a line that falls between two frames.
    pub fn note(&mut self, entry: &Entry) {
        if entry.kind() != "@line" {
            return;
        }
        let [speaker, text] = ["speaker", "text"].map(|key| entry.text(key).unwrap_or_default());
        if entry.text("phase") == Some("begin") {
            self.begin(entry.at(), speaker, text);
        } else if let Some(at) = self.find(&self.open, speaker, text) {
            self.lines[self.open.remove(at)].end = entry.at();
        }
    }

    /// The line that takes up most of `span`, with its speaker, and the part that it takes up.
    pub fn longest_within(&self, span: &Range<Time>) -> Option<(Range<Time>, String)> {
        let parts =
            self.lines.iter().map(|it| (it.start.max(span.start)..it.end.min(span.end), it));
        let said = parts.filter(|(part, _)| !part.is_empty());
        let (part, Line { speaker, text, .. }) =
            said.min_by_key(|(part, _)| part.start - part.end)?;
        Some((part, if speaker.is_empty() { text.clone() } else { format!("{speaker}: {text}") }))
    }

    /// Ends the open lines that are not on screen, and begins those that only the screen has.
    fn match_screen(&mut self, world: &World) {
        let now = world.clock().now();
        let mut gone = std::mem::take(&mut self.open);
        for line in world.subtitles() {
            let (speaker, text) = (line.speaker.as_deref().unwrap_or_default(), &*line.text);
            match self.find(&gone, speaker, text) {
                Some(at) => self.open.push(gone.remove(at)),
                None => self.begin(now, speaker, text),
            }
        }
        gone.into_iter().for_each(|index| self.lines[index].end = now);
    }

    fn begin(&mut self, start: Time, speaker: &str, text: &str) {
        self.open.push(self.lines.len());
        let (speaker, text) = (speaker.to_owned(), text.to_owned());
        self.lines.push(Line { start, end: Time::FOREVER, speaker, text });
    }

    fn find(&self, among: &[usize], speaker: &str, text: &str) -> Option<usize> {
        let mut lines = among.iter().map(|&index| &self.lines[index]);
        lines.position(|line| line.speaker == speaker && line.text == text)
    }
}
