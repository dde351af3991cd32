//! Finding the shots of a run, for a storyboard.

use std::ops::Range;

use cueline_engine::{App, Diagnostic, Time};

use super::subtitles::Transcript;
use super::{Export, Progress, Take};
use crate::unattended::Output;

/// One frame of a storyboard.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "render"), allow(dead_code))]
pub(super) struct Panel {
    pub instant: Time,
    pub heading: String,
    pub line: String,
}

/// The instant at which a shot began, and its size.
type Beginning = (Time, Option<String>);

impl Export {
    /// Makes a `.png` a storyboard, with a frame for each shot that begins within the stretch or
    /// shows at its start. It steps `rehearsal` to find them, so write from a fresh app afterwards.
    ///
    /// Fails if there is no shot.
    pub fn with_shots_of(self, rehearsal: &mut App) -> Result<Self, Diagnostic> {
        let (mut shots, mut changes) = (Vec::<Beginning>::new(), Vec::new());
        let mut note = |progress| {
            if let Progress::Output(Output::Entry(entry)) = progress
                && entry.kind() == "@shot"
            {
                changes.push(entry.at());
                if entry.text("phase") == Some("begin") {
                    // Of shots that begin together, one shows.
                    shots.pop_if(|last| last.0 == entry.at());
                    shots.push((entry.at(), entry.text("size").map(str::to_owned)));
                }
            }
        };
        let mut take = Take::new(&self, rehearsal, &mut note);
        take.begin(false)?;
        for frame in 0..=self.frames()?.end {
            take.advance_to(self.rate.frame_start(frame).min(self.until));
            self.check_stop_flag()?;
        }
        let transcript = take.transcript;
        changes.sort_unstable();
        shots.sort_by_key(|shot| shot.0);
        let panels = (1..).zip(shots).filter_map(|(number, (start, size))| {
            // Until the next shot begins or any ends, it is surely this one that shows.
            let next = changes.get(changes.partition_point(|&at| at <= start));
            let span = start.max(self.from)..next.map_or(self.until, |&at| at.min(self.until));
            let size = size.map(|size| format!(" · {size}")).unwrap_or_default();
            let heading = format!("{number} · {:.2} s{size}", start.as_seconds());
            (!span.is_empty()).then(|| Panel::new(span, heading, &transcript))
        });
        let panels = Vec::from_iter(panels);
        if panels.is_empty() {
            let fault = Diagnostic::error("there is no shot to draw a storyboard of");
            return Err(fault.with_help("a storyboard shows the shots of camera tracks"));
        }
        Ok(Self { panels: Some(panels), ..self })
    }
}

impl Panel {
    /// In the middle of the line that takes up most of `span`, or else of all of it.
    fn new(span: Range<Time>, heading: String, transcript: &Transcript) -> Self {
        let (span, line) = transcript.longest_within(&span).unwrap_or((span, String::new()));
        Self { instant: span.start + (span.end - span.start).scaled(0.5), heading, line }
    }
}
