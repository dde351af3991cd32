//! Staging a feature film, and a tenth of one.

use std::fmt::Write;

use cueline_benches::checks::ensure;
use cueline_benches::report::{self, Limit};
use cueline_benches::timing::{best_of, timed};
use cueline_engine::Diagnostic;
use cueline_screenplay::Staging;

use crate::Options;

const SPEECHES: [usize; 2] = [150, 1500];

/// Scenes of ten speeches, for two to six of thirty characters, in each of which someone walks.
fn film(speeches: usize) -> String {
    let mut text = String::new();
    for speech in 0..speeches {
        let scene = speech / 10;
        let who = |turn: usize| (scene * 7 + turn % (2 + scene % 5)) % 30;
        let words = "and then some more ".repeat(speech * 5 % 7);
        if speech % 10 == 0 {
            writeln!(text, "INT. ROOM {scene} - DAY\n\nThey are all there.\n").ok();
        }
        writeln!(text, "MAN {}\nSpeech {speech} has {words}words.\n", who(speech)).ok();
        if speech % 10 == 6 {
            writeln!(text, "[[Man {} walks to Door]]\n", who(speech)).ok();
        }
    }
    text
}

pub fn staging(options: &Options) -> Result<(), Diagnostic> {
    let failed = |why: std::io::Error| Diagnostic::error(why.to_string());
    let folder = tempfile::tempdir().map_err(failed)?;
    let [short, long] = best_of(options.rounds_or(3), |side| {
        let path = folder.path().join("film.fountain");
        std::fs::write(&path, film(SPEECHES[side])).map_err(failed)?;
        let (time, staged) = timed(|| Staging::previz(path, folder.path()).run(|_| {}));
        ensure(staged?.lines >= SPEECHES[side], "speeches were lost").map(|()| time)
    })?;
    report::figure("stage: 1,500 speeches", long / 1e9, "s", Limit::Under(10.0), "");
    report::ratio("stage: 1,500 speeches against 150", long, short, Limit::AtMost(12.0));
    Ok(())
}
