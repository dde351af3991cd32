//! Gathers the lines of a run, for a subtitle file.

use std::io::Write;
use std::path::Path;

use cueline_engine::journal::Entry;
use cueline_engine::{App, Diagnostic, Time, World};

use super::cues::{self, Cue};
use super::files::write_whole;
use super::{Export, Kind, Progress};
use crate::Subtitles;
use crate::unattended::Output;

impl Export {
    pub(super) fn write_subtitles(
        &self,
        app: &mut App,
        path: &Path,
        kind: Kind,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<(), Diagnostic> {
        let draft = self.begin_file(app.world(), path)?;
        let frames = self.frames()?;
        let mut transcript = Transcript::default();
        let mut take = self.begin(app, false, &mut |it| progress(transcript.note(it)))?;
        for frame in 0..=frames.end {
            let end = self.rate.frame_start(frame);
            // A command may change the language, which the journal does not show.
            while take.world().clock().now() < end {
                let stop = take.next_command().map_or(end, |command| command.min(end));
                take.advance_to(stop, &mut |it| progress(transcript.note(Progress::Output(it))));
                transcript.match_screen(take.world());
            }
            self.note_frame(
                frame.saturating_sub(frames.start),
                frames.end - frames.start,
                progress,
            )?;
        }
        let since_start = |at: Time| ms(at.clamp(self.from, self.until)) - ms(self.from);
        let cues = transcript.lines.iter().map(|line| Cue {
            start: since_start(line.start),
            end: since_start(line.end),
            speaker: &line.speaker,
            text: &line.text,
        });
        let text = cues::print(kind, cues);
        write_whole(take.finish(progress), draft, path, |file| file.write_all(text.as_bytes()))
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
struct Transcript {
    /// In the order they began.
    lines: Vec<Line>,
    /// Those of `lines` that have not ended.
    open: Vec<usize>,
}

impl Transcript {
    /// The journal has the exact instants, even of a line that falls between two frames.
    fn note(&mut self, progress: Progress) -> Progress {
        if let Progress::Output(Output::Entry(entry)) = &progress
            && entry.kind() == "@line"
        {
            self.note_line(entry);
        }
        progress
    }

    fn note_line(&mut self, entry: &Entry) {
        let [speaker, text] = ["speaker", "text"].map(|key| entry.text(key).unwrap_or_default());
        if entry.text("phase") == Some("begin") {
            self.begin(entry.at(), speaker, text);
        } else if let Some(at) = self.find(&self.open, speaker, text) {
            self.lines[self.open.remove(at)].end = entry.at();
        }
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
